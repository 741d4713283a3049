package scev

import (
	"math"
	"strconv"
	"strings"

	tables "github.com/polly-go/polly-go/internal/analysis/constant"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// A Range is the integers from Lo to Hi.
type Range struct{ Lo, Hi int64 }

// As the bound of an atom or a polynomial, Huge stands for any number from there on.
const Huge = math.MaxInt64

// SignedRange returns the values of a signed integer, or for 64 bits all but the least.
func SignedRange(bits int) Range {
	if bits >= 64 {
		return Range{-Huge, Huge}
	}
	return Range{-1 << (bits - 1), 1<<(bits-1) - 1}
}

// UnsignedRange returns the values of an unsigned integer, or for 64 bits the lower half of them.
func UnsignedRange(bits int) Range {
	if bits >= 63 {
		return Range{0, Huge}
	}
	return Range{0, 1<<bits - 1}
}

// Bounded reports whether both ends are known.
func (r Range) Bounded() bool { return -Huge < r.Lo && r.Hi < Huge }

func (r Range) within(outer Range) bool { return r.Bounded() && outer.Lo <= r.Lo && r.Hi <= outer.Hi }

func (r Range) hull(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

func (r Range) add(s Range) Range {
	sum := func(a, b, unknown int64) int64 {
		if n, ok := checkedAdd(a, b); ok && a != unknown && b != unknown {
			return n
		}
		return unknown
	}
	return Range{sum(r.Lo, s.Lo, -Huge), sum(r.Hi, s.Hi, Huge)}
}

func (r Range) mul(s Range) Range {
	product := func(a, b int64) int64 {
		n, ok := checkedMul(a, b)
		switch {
		case ok:
			return n
		case (a < 0) != (b < 0):
			return -Huge
		}
		return Huge
	}
	a, b, c, d := product(r.Lo, s.Lo), product(r.Lo, s.Hi), product(r.Hi, s.Lo), product(r.Hi, s.Hi)
	return Range{min(a, b, c, d), max(a, b, c, d)}
}

// Range returns bounds on p that hold wherever it is evaluated.
func (p Poly) Range() Range {
	if p.Overflow {
		return SignedRange(64)
	}
	var sum Range
	for _, t := range p.Terms {
		product := Range{t.Coef, t.Coef}
		for _, a := range t.Atoms {
			product = product.mul(a.Range)
		}
		sum = sum.add(product)
	}
	return sum
}

// signedRangeOf returns what the type, the annotations and the operation of v say about its signed value.
func (e *Evolution) signedRangeOf(v ir.Value, depth int) Range {
	if v.Type().Kind != ir.Int || v.Type().Bits > 64 {
		return SignedRange(64)
	}
	full := SignedRange(e.bits(v))
	if n, ok := ir.IntValue(v); ok && n != math.MinInt64 {
		return Range{n, n}
	}
	r, known := full, false
	switch v := v.(type) {
	case *ir.Param:
		text, _ := v.Attrs.Arg("range")
		r, known = parseRange(strings.Split(text, ","))
	case *ir.Instr:
		if node := e.Func.Module.Node(v.Metadata("range")); node != nil {
			r, known = parseRange(node.Operands)
		} else if table := e.tableOf(v); table != nil {
			r.Lo, r.Hi, known = table.Bounds(v)
		} else if depth > 0 {
			r, known = e.operationRange(v, depth-1)
		}
	}
	if !known || r.Lo < full.Lo || r.Hi > full.Hi {
		return full
	}
	return r
}

func (e *Evolution) tableOf(in *ir.Instr) tables.Table {
	if in.Op != ir.Load {
		return nil
	}
	return tables.TableAt(e.Func.Module, in.Args[0])
}

// parseRange reads the two ends of a half-open range, such as "i64 0" and "10".
func parseRange(ends []string) (Range, bool) {
	if len(ends) != 2 {
		return Range{}, false
	}
	lo, err1 := strconv.ParseInt(ends[0][strings.LastIndex(ends[0], " ")+1:], 10, 64)
	hi, err2 := strconv.ParseInt(ends[1][strings.LastIndex(ends[1], " ")+1:], 10, 64)
	if lo >= 0 && hi == math.MinInt64 {
		return Range{lo, Huge}, err1 == nil && err2 == nil
	}
	return Range{lo, hi - 1}, err1 == nil && err2 == nil && lo < hi
}

func (e *Evolution) operationRange(in *ir.Instr, depth int) (Range, bool) {
	if in.Opaque != nil || len(in.Args) == 0 || in.Op == ir.Phi || in.Args[0].Type().Kind != ir.Int {
		return Range{}, false
	}
	a, b := e.signedRangeOf(in.Args[0], depth), e.signedRangeOf(in.Args[len(in.Args)-1], depth)
	switch in.Op {
	case ir.SExt:
		return a, true
	case ir.ZExt:
		if a.Lo < 0 {
			a = UnsignedRange(in.Args[0].Type().Bits)
		}
		return a, true
	case ir.And:
		if a.Lo >= 0 && (b.Lo < 0 || a.Hi < b.Hi) {
			b = a
		}
		return Range{0, b.Hi}, b.Lo >= 0
	case ir.URem:
		return Range{0, b.Hi - 1}, b.Lo > 0
	case ir.SRem:
		return Range{max(min(a.Lo, 0), 1-b.Hi), b.Hi - 1}, b.Lo > 0
	case ir.LShr:
		return Range{0, UnsignedRange(in.Typ.Bits - int(min(max(b.Lo, 0), int64(in.Typ.Bits)))).Hi}, b.Lo > 0
	case ir.Select:
		return b.hull(e.signedRangeOf(in.Args[1], depth)), true
	}
	switch effect.Intrinsic(in) {
	case "smax":
		return Range{max(a.Lo, b.Lo), max(a.Hi, b.Hi)}, true
	case "smin":
		return Range{min(a.Lo, b.Lo), min(a.Hi, b.Hi)}, true
	case "umin":
		if a.Lo >= 0 && (b.Lo < 0 || a.Hi < b.Hi) {
			b = a
		}
		return Range{0, b.Hi}, b.Lo >= 0
	}
	return Range{}, false
}
