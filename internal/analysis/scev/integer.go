package scev

import (
	"math/bits"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// describeInteger describes v, which in computes.
func (e *Evolution) describeInteger(v ir.Value, in *ir.Instr) (Expr, bool) {
	width := v.Type().Bits
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul:
		return arithmetic(in.Op, e.Of(in.Args[0]), e.Of(in.Args[1]), in.Flags), true
	case ir.Shl:
		n, ok := shiftAmount(in)
		return arithmetic(ir.Mul, e.Of(in.Args[0]), constant(1<<n), in.Flags), ok
	case ir.Trunc, ir.SExt, ir.ZExt, ir.PtrToInt, ir.Freeze:
		return e.describeCast(in, width), Describes(in.Args[0].Type())
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.AShr, ir.LShr:
		return e.describeDivision(v, in)
	case ir.And, ir.Or, ir.Xor:
		return e.describeBits(v, in)
	case ir.Select:
		return e.describeSelect(v, in)
	case ir.Call:
		return e.describeIntrinsic(in)
	case ir.ExtractValue:
		return e.checkedArithmetic(in, 0)
	}
	return Expr{}, false
}

func shiftAmount(in *ir.Instr) (int64, bool) {
	n, ok := ir.IntValue(in.Args[1])
	if !ok || n < 0 || n > 62 || n >= int64(in.Args[0].Type().Bits) {
		return 0, false
	}
	return n, true
}

func arithmetic(op ir.Opcode, a, b Expr, flags ir.Attrs) Expr {
	var p Poly
	scales := slices.Concat(a.Scales, b.Scales)
	switch op {
	case ir.Add:
		p = a.Add(b.Poly)
	case ir.Sub:
		p = a.Sub(b.Poly)
	default:
		if !a.IsConst() && !b.IsConst() {
			a, b = asSize(a), asSize(b)
		}
		p, scales = a.Mul(b.Poly), slices.Concat(a.scaledBy(b.Poly), b.scaledBy(a.Poly))
	}
	return Expr{
		Poly: p, Premises: a.with(b.Premises), Scales: distinct(scales),
		signed:   a.signed && b.signed && flags.Has("nsw"),
		unsigned: a.unsigned && b.unsigned && flags.Has("nuw"),
	}
}

func (x Expr) scaledBy(factor Poly) []Poly {
	if x.Invariant() || !factor.Invariant() || factor.IsZero() {
		return nil
	}
	scales := []Poly{factor.Size()}
	for _, s := range x.Scales {
		scales = append(scales, s.Mul(scales[0]))
	}
	return scales
}

// maxScales bounds the scales of one value; more would only be those of a hash.
const maxScales = 12

func distinct(polys []Poly) []Poly {
	var kept []Poly
	for _, p := range polys {
		if !p.Overflow && len(kept) < maxScales && !slices.ContainsFunc(kept, p.Equal) {
			kept = append(kept, p)
		}
	}
	return kept
}

// asSize takes max(n, 0) for n. As a factor it is the extent of an array, which is rarely empty.
func asSize(x Expr) Expr {
	for _, a := range x.Factors() {
		if a.Kind == Max && !a.Varies && a.Args[1].IsConst() && a.Args[1].Range().within(Range{0, 1}) {
			x.Premises = x.needing(a.Args[0], Range{a.Args[1].Constant(), Huge})
			x.Poly = x.Substitute(a, a.Args[0])
		}
	}
	return x
}

func (e *Evolution) describeCast(in *ir.Instr, width int) Expr {
	x, from := e.Of(in.Args[0]), e.bits(in.Args[0])
	x.Base = nil
	switch {
	case in.Op == ir.SExt && from == 1:
		x = e.asUnsigned(x, 1)
		return Expr{Poly: x.Scale(-1), Premises: x.Premises, signed: true}
	case in.Op == ir.SExt:
		x = asSigned(x, from)
		x.unsigned = x.Range().Lo >= 0
	case in.Op == ir.ZExt, in.Op == ir.PtrToInt && width > from:
		if !in.Flags.Has("nneg") || !x.signed {
			x = e.asUnsigned(x, from)
		}
		x.signed, x.unsigned = true, true
	case in.Op == ir.Freeze && x.Atom() != nil:
	default:
		x.signed = x.signed && in.Flags.Has("nsw") || x.Range().within(SignedRange(width))
		x.unsigned = x.unsigned && in.Flags.Has("nuw") || x.Range().within(UnsignedRange(width))
	}
	return x
}

func isAddress(a *Atom) bool { return a.Kind == Param && a.Class.Value.Type().Kind == ir.Pointer }

// smallDivisor is the largest by which a parameter is divided in the model rather than ahead of it.
const smallDivisor = 256

func (e *Evolution) describeDivision(v ir.Value, in *ir.Instr) (Expr, bool) {
	width := v.Type().Bits
	divisor, ok := ir.IntValue(in.Args[1])
	if in.Op == ir.AShr || in.Op == ir.LShr {
		divisor, ok = shiftAmount(in)
		divisor = 1 << divisor
	}
	if !ok && (in.Op == ir.SRem || in.Op == ir.URem) {
		return e.describePeriodic(in)
	}
	if !ok || divisor <= 0 {
		return Expr{}, false
	}
	x := e.Linear(in.Args[0])
	signed := in.Op == ir.SDiv || in.Op == ir.SRem || in.Op == ir.AShr
	if whole, ok := x.Shrink(divisor); ok && (in.Op == ir.AShr || in.Op == ir.LShr) {
		// Shifting up and down again narrows a value and widens it.
		narrow := width - bits.TrailingZeros64(uint64(divisor))
		x = Expr{Poly: whole, Premises: x.Premises, signed: x.signed, unsigned: x.unsigned}
		return e.read(x, narrow, signed), true
	}
	x = e.read(x, width, signed)
	kind := Floor
	if in.Op == ir.SDiv || in.Op == ir.SRem {
		kind = Quot
	}
	isRemainder := in.Op == ir.SRem || in.Op == ir.URem
	if e.ClassOf(v) != nil && !x.IsConst() && x.Content()%divisor != 0 && (isRemainder || divisor > smallDivisor || in.Flags.Has("exact") || x.Has(isAddress)) {
		return Expr{}, false
	}
	p := e.divide(kind, x.Poly, divisor)
	if isRemainder {
		p = e.remainder(kind, x.Poly, divisor)
	}
	return Expr{Poly: p, Premises: x.Premises, signed: signed || divisor > 1, unsigned: !signed}, true
}

// describePeriodic describes a neighbour on a ring of n cells, (i + 1) % n or (i + n - 1) % n, on the
// premise that it is less than one turn away from the ring.
func (e *Evolution) describePeriodic(in *ir.Instr) (Expr, bool) {
	width, signed := in.Typ.Bits, in.Op == ir.SRem
	x, n := e.read(e.Linear(in.Args[0]), width, signed), e.read(e.Linear(in.Args[1]), width, signed)
	if !x.Affine() || x.Invariant() || x.Atom() != nil || !n.Affine() || !n.Invariant() || n.IsConst() {
		return Expr{}, false
	}
	turns, near := x.DivMod(n.Poly)
	isFar := func(t Term) bool { return len(t.Atoms) > 0 && (t.Atoms[0].Kind != Counter || t.Coef != 1) }
	if !turns.IsZero() && !turns.Equal(Const(1)) || slices.ContainsFunc(near.Terms, isFar) {
		return Expr{}, false
	}
	p := e.choice(AtLeast(near, n.Poly), near.Sub(n.Poly), e.choice(AtLeast(near, Poly{}), near, near.Add(n.Poly)))
	premises := x.with(n.Premises).needing(x.Poly, Range{0, Huge}).needing(n.Scale(2).Sub(near), Range{1, Huge})
	return Expr{Poly: p, Premises: premises.needing(n.Poly, Range{1, Huge}), signed: true, unsigned: true}, true
}

// read makes sure that the polynomial of x is its value, read with a sign or without.
func (e *Evolution) read(x Expr, width int, signed bool) Expr {
	if signed {
		return asSigned(x, width)
	}
	return e.asUnsigned(x, width)
}

func (e *Evolution) describeBits(v ir.Value, in *ir.Instr) (Expr, bool) {
	x := e.Of(in.Args[0])
	mask, isConst := ir.IntValue(in.Args[1])
	noWrap := ir.Attrs{"nsw", "nuw"}
	switch {
	case in.Op == ir.Or && (in.Flags.Has("disjoint") || !isConst && (e.fitsBelow(in.Args[0], in.Args[1]) || e.fitsBelow(in.Args[1], in.Args[0]))):
		return arithmetic(ir.Add, x, e.Of(in.Args[1]), noWrap), true
	case !isConst:
		return Expr{}, false
	case in.Op == ir.Xor && mask == -1:
		return arithmetic(ir.Sub, constant(-1), x, ir.Attrs{"nsw"}), true
	case in.Op != ir.And:
		// The bits of the mask are known to be clear.
		return arithmetic(ir.Add, x, constant(mask), noWrap), mask >= 0 && mask < x.Content()&-x.Content()
	}
	return e.describeMask(v, e.Linear(in.Args[0]), mask)
}

// fitsBelow reports whether small has only bits that are clear in large. LLVM 14 has no flag to say so.
func (e *Evolution) fitsBelow(small, large ir.Value) bool {
	r, multiple := e.signedRangeOf(small, rangeDepth), e.Of(large).Content()
	return r.Lo >= 0 && r.Hi < multiple&-multiple
}

// wideMask is the number of low bits from which a mask is taken to be a conversion that loses nothing.
const wideMask = 31

// describeMask describes x & mask for a mask that is one run of ones.
func (e *Evolution) describeMask(v ir.Value, x Expr, mask int64) (Expr, bool) {
	low := mask & -mask
	high := mask + low
	if mask == 0 || high&(high-1) != 0 || low < 0 {
		return Expr{}, false
	}
	kept := bits.TrailingZeros64(uint64(high))
	narrows := high != 0 && kept < wideMask
	if e.ClassOf(v) != nil && (narrows || low > smallDivisor || x.Has(isAddress)) {
		return Expr{}, false
	}
	if high != 0 {
		x.Poly = x.wrapped(kept)
	}
	p := x.Sub(e.remainder(Floor, x.Poly, low))
	switch {
	case high == 0:
		return Expr{Poly: p, Premises: x.Premises, signed: x.signed, unsigned: x.unsigned}, true
	case narrows:
		p = p.Sub(e.divide(Floor, x.Poly, high).Scale(high))
	default:
		x.Premises = x.needing(x.Poly, UnsignedRange(kept))
	}
	return Expr{Poly: p, Premises: x.Premises, Scales: x.Scales, signed: true, unsigned: true}, true
}

func (e *Evolution) describeSelect(v ir.Value, in *ir.Instr) (Expr, bool) {
	t, a, b := e.Test(in.Args[0]), e.Of(in.Args[1]), e.Of(in.Args[2])
	if t.Op == Not {
		t, a, b = t.negate(), b, a
	}
	// C++ passes a size of -1 to mean "all the rest"; the size is taken to be a real one.
	if size := t.A.Plus(-1).Atom(); t.Op == Zero && size != nil && size.Kind == Param && e.bits(size.Class.Value) == 64 && b.Atom() == size {
		b.Premises = b.with(t.Premises).needing(b.Poly, Range{0, Huge})
		return b, true
	}
	x := e.selection(t, a, b)
	return x, e.worthPieces(v, x)
}

// selection is a where t holds and b elsewhere.
func (e *Evolution) selection(t Test, a, b Expr) Expr {
	x := Expr{
		Poly: e.choice(t.Cond, a.Poly, b.Poly), Base: a.Base, signed: a.signed && b.signed, unsigned: a.unsigned && b.unsigned,
		Premises: t.with(a.onlyIf(t.Cond), b.onlyIf(t.Negate())), Scales: distinct(slices.Concat(a.Scales, b.Scales)),
	}
	x.Overflow = x.Overflow || a.Base != b.Base
	return x
}

// worthPieces reports whether x should describe v. Of invariants, only a size that is kept from going
// under a constant is worth the pieces that it gives every set.
func (e *Evolution) worthPieces(v ir.Value, x Expr) bool {
	a := x.Atom()
	return e.ClassOf(v) == nil || a != nil && (a.Kind == Param || a.Kind == Max && a.Args[1].IsConst())
}

func (e *Evolution) describeIntrinsic(in *ir.Instr) (Expr, bool) {
	name, width := effect.Intrinsic(in), in.Typ.Bits
	operand := func(i int) Expr { return e.read(e.Of(in.Args[i]), width, name[0] != 'u') }
	if size, left := e.chunk(in); left != nil {
		x, rest := e.asUnsigned(e.Of(size), width), e.Of(left)
		x.Premises = x.with(rest.Premises).needing(rest.Sub(x.Poly), Range{0, Huge})
		return x, true
	}
	if name == "umin" && e.Inside(in) {
		if x, whole := e.wholeChunk(operand(0), operand(1)); whole {
			return x, true
		}
	}
	var p Poly
	switch name {
	case "expect":
		return e.Of(in.Args[0]), true
	case "smin", "umin":
		p = e.extreme(Min, operand(0).Poly, operand(1).Poly)
	case "smax", "umax":
		p = e.extreme(Max, operand(0).Poly, operand(1).Poly)
	case "usub.sat":
		p = e.extreme(Max, operand(0).Sub(operand(1).Poly), Poly{})
	case "abs":
		a := operand(0)
		x := Expr{Poly: e.extreme(Max, a.Poly, a.Scale(-1)), Premises: a.Premises, unsigned: true}
		return x, e.worthPieces(in, x)
	default:
		return Expr{}, false
	}
	a, b := operand(0), operand(1)
	x := Expr{Poly: p, Premises: a.with(b.Premises), signed: a.signed && b.signed, unsigned: name[0] == 'u'}
	return x, e.worthPieces(in, x)
}

// checkedArithmetic describes the sum or product of which extract takes the given part, on the premise
// that it does not overflow.
func (e *Evolution) checkedArithmetic(extract *ir.Instr, part int64) (Expr, bool) {
	call, ok := extract.Args[0].(*ir.Instr)
	if !ok || len(extract.Indices) != 1 || extract.Indices[0] != part || !e.transparent(call) {
		return Expr{}, false
	}
	name := effect.Intrinsic(call)
	if len(name) < 4 || name[4:] != ".with.overflow" || !Describes(call.Args[0].Type()) {
		return Expr{}, false
	}
	width, signed := call.Args[0].Type().Bits, name[0] == 's'
	a, b := e.read(e.Of(call.Args[0]), width, signed), e.read(e.Of(call.Args[1]), width, signed)
	return e.read(arithmetic(ir.Opcode(name[1:4]), a, b, nil), width, signed), true
}
