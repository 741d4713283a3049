package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// An access that computes its own address is still a whole vector if the lanes are neighbours. Its address is
// taken apart, so that this shows:
//
//	x[col[p] * k + c]      uniform + strided: one load
//	q[up ? i - 1 : i]      a choice among strided subscripts: one masked load for each, and a blend
//	table[bin[i]]          anything else: one load for each lane

// A spread is an integer in each lane, modulo 2^64.
type spread []emit.Int

// An address is the state of taking one apart.
type address struct {
	*instance
	// chosen gives the operand that stands for each PHI or select, and choices lists those that were met without one.
	chosen  map[*ir.Instr]ir.Value
	choices []*ir.Instr
}

// gather emits a load that computes its own address.
func (x *instance) gather(load *ir.Instr, mask laneMask) ir.Value {
	a := &address{instance: x}
	x.Aside(func() { a.cell(load, load.Args[0]) })
	if len(a.choices) != 1 || !x.masksLanesOf(load.Typ) {
		return x.loadEach(load, mask)
	}
	choice := a.choices[0]
	candidates, dense := spmd.Candidates(choice), true
	for _, candidate := range candidates {
		x.Aside(func() {
			stride, regular := (&address{x, map[*ir.Instr]ir.Value{choice: candidate}, nil}).cell(load, load.Args[0]).stride()
			dense = dense && regular && (stride == 0 || x.isDense(stride, load.Typ))
		})
	}
	if !dense {
		return x.loadEach(load, mask)
	}
	var v ir.Value
	for _, candidate := range candidates {
		a := &address{x, map[*ir.Instr]ir.Value{choice: candidate}, nil}
		lanes := x.Both(mask.bits, x.Compare("eq", x.value(choice), x.wide(x.recompute(candidate))))
		if part := x.wide(x.load(a.cell(load, load.Args[0]), load.Typ, laneMask{lanes, true, true}, nil)); v == nil {
			v = part
		} else {
			v = x.Select(lanes, part, v)
		}
	}
	return v
}

func (x *instance) loadEach(load *ir.Instr, mask laneMask) ir.Value {
	c := x.cellAt(load, load.Args[0])
	if _, regular := c.stride(); regular || !mask.byData {
		return x.load(c, load.Typ, mask, nil)
	}
	x.noteTransfer(&transfer{cell: c, elem: load.Typ, mask: mask})
	// The test around a subscript that is data is one of its range, and mostly holds in all lanes.
	under := func(mask laneMask) func() ir.Value {
		return func() ir.Value { return x.loadApart(c, load.Typ, mask, nil) }
	}
	return x.Choose(x.Any(x.Freeze(x.Not(mask.bits))), under(mask), under(laneMask{}))
}

// recompute returns a formula, which may lie in a block that has not run. It is never poison.
func (x *instance) recompute(v ir.Value) ir.Value {
	in, ok := v.(*ir.Instr)
	if !ok {
		return x.Freeze(x.value(v))
	}
	c := &ir.Instr{Op: in.Op, Typ: in.Typ}
	for _, arg := range in.Args {
		c.Args = append(c.Args, x.recompute(arg))
	}
	if slices.ContainsFunc(c.Args, isVector) {
		x.widen(c, in, laneMask{})
	}
	return x.Freeze(x.Pure(c))
}

// cellAt returns the memory that in reaches through pointer.
func (x *instance) cellAt(in *ir.Instr, pointer ir.Value) cell {
	return (&address{instance: x}).cell(in, pointer)
}

func (a *address) cell(in *ir.Instr, pointer ir.Value) cell {
	c := cell{array: a.arrayOf(in), align: max(in.Align, 1), meta: a.scopes[a.arrayOf(in)], offsets: a.same(emit.Number(0))}
	for isVector(a.value(pointer)) {
		def := a.visible(pointer)
		if offsets := a.indices[pointer]; offsets != nil {
			c.base, c.offsets = a.invariant[a.site.Stmt.InputOf(pointer.(*ir.Param)).Value], a.sum(c.offsets, offsets, 1)
			return c
		}
		if def == nil || def.Op != ir.GetElementPtr && def.Op != ir.BitCast {
			c.bases = a.value(pointer)
			return c
		}
		if def.Op == ir.GetElementPtr {
			steps, ok := alias.Steps(a.module.Layout, def)
			if !ok {
				c.bases = a.value(pointer)
				return c
			}
			for _, step := range steps {
				index := a.same(emit.Number(1))
				if step.Index != nil {
					index = a.extended(step.Index, false, false)
				}
				c.offsets = a.sum(c.offsets, index, step.Bytes)
			}
		}
		pointer = def.Args[0]
	}
	c.base = a.value(pointer)
	return c
}

// visible returns the instruction of v if its operands still have the values that it saw.
func (a *address) visible(v ir.Value) *ir.Instr {
	in, _ := v.(*ir.Instr)
	if m := a.masked; in != nil && m != nil && !m.Loops.Holds(m.Loops.Of(in.Block), m.current) {
		return nil
	}
	return in
}

func (a *address) same(v emit.Int) spread { return slices.Repeat(spread{v}, a.at.width()) }

// sum returns x + factor·y.
func (a *address) sum(x, y spread, factor int64) spread {
	total := make(spread, len(x))
	for lane := range x {
		total[lane] = a.WrappingSum(x[lane], a.WrappingProduct(y[lane], emit.Number(factor)))
	}
	return total
}

func (s spread) isRegular() bool {
	_, regular := cell{offsets: s}.stride()
	return regular
}

func (s spread) isFlat() bool {
	stride, regular := cell{offsets: s}.stride()
	return regular && stride == 0
}

// extended returns the integer v, extended to 64 bits. Arithmetic that cannot wrap is done after the
// extension, which is right for each lane that is on. If anywhere is set, v is a formula.
func (a *address) extended(v ir.Value, unsigned, anywhere bool) spread {
	if n, ok := ir.IntValue(v); ok && (n >= 0 || !unsigned) {
		return a.same(emit.Number(n))
	}
	if indices := a.indices[v]; indices != nil && a.neverWraps(v.(*ir.Param), 0, unsigned) {
		return indices
	}
	in := a.visible(v)
	if anywhere {
		in, _ = v.(*ir.Instr)
	}
	if candidate := a.chosen[in]; candidate != nil {
		return a.extended(candidate, unsigned, true)
	}
	if in != nil && (anywhere || isVector(a.value(v))) {
		if parts := a.distributed(in, unsigned, anywhere); parts != nil {
			return parts
		}
		if spmd.Candidates(in) != nil && !slices.Contains(a.choices, in) {
			a.choices = append(a.choices, in)
		}
	}
	whole := a.recomputeIf(anywhere, v)
	if !isVector(whole) {
		return a.same(a.Word(whole, unsigned))
	}
	lanes := make(spread, a.at.width())
	for lane := range lanes {
		lanes[lane] = a.Word(a.Extract(whole, lane), unsigned)
	}
	return lanes
}

func (a *address) recomputeIf(anywhere bool, v ir.Value) ir.Value {
	if anywhere {
		return a.recompute(v)
	}
	return a.value(v)
}

// distributed returns the extension of in from those of its operands, or nil where that is wrong or gains nothing.
func (a *address) distributed(in *ir.Instr, unsigned, anywhere bool) spread {
	operand := func(i int) spread { return a.extended(in.Args[i], unsigned, anywhere) }
	switch exact := in.Typ.Bits == 64 || in.Flags.Has(map[bool]string{false: "nsw", true: "nuw"}[unsigned]); {
	case in.Op == ir.SExt && (!unsigned || in.Typ.Bits == 64):
		return a.extended(in.Args[0], false, anywhere)
	case in.Op == ir.ZExt:
		return a.extended(in.Args[0], !in.Flags.Has("nneg"), anywhere)
	case a.staysInRange(in, unsigned):
		// The constant has a sign even where the sum has none.
		return a.sum(operand(0), a.extended(in.Args[1], false, anywhere), map[ir.Opcode]int64{ir.Add: 1, ir.Sub: -1}[in.Op])
	// A formula that stands in for a choice may have been computed only in other lanes, but gives the same low bits.
	case !exact || !spmd.IsAddressArithmetic(in) || len(in.Args) != 2:
		return nil
	}
	n, constant := ir.IntValue(in.Args[1])
	constant = constant && (n >= 0 || !unsigned)
	switch {
	case in.Op == ir.Add || in.Op == ir.Sub:
		if x, y := operand(0), operand(1); constant || x.isRegular() && y.isRegular() {
			return a.sum(x, y, map[ir.Opcode]int64{ir.Add: 1, ir.Sub: -1}[in.Op])
		}
	case in.Op == ir.Mul && constant:
		return a.sum(a.same(emit.Number(0)), operand(0), n)
	case in.Op == ir.Mul:
		if x, y := operand(0), operand(1); x.isFlat() && y.isFlat() {
			return a.same(a.WrappingProduct(x[0], y[0]))
		}
	case in.Op == ir.Shl && constant && 0 <= n && n < 32:
		return a.sum(a.same(emit.Number(0)), operand(0), 1<<n)
	}
	return nil
}

// staysInRange reports whether in adds a constant to a counter, and the guard keeps that from wrapping.
// flang puts no flag on such a sum.
func (a *address) staysInRange(in *ir.Instr, unsigned bool) bool {
	if in.Op != ir.Add && in.Op != ir.Sub || a.indices[in.Args[0]] == nil {
		return false
	}
	n, constant := ir.IntValue(in.Args[1])
	p := in.Args[0].(*ir.Param)
	if in.Op == ir.Sub {
		n = -n
	}
	return constant && a.neverWraps(p, 0, unsigned) && a.neverWraps(p, n, unsigned)
}

// neverWraps reports whether the index that a parameter stands for, plus a constant, always fits its type.
func (x *instance) neverWraps(p *ir.Param, plus int64, unsigned bool) bool {
	st := x.site.Stmt
	index := st.InputOf(p).Index
	// The lanes of a wave may run other statements than this one.
	if r := x.at.registers; p.Typ.Bits == 64 || index.Op != scop.OpAffine || r != nil && len(r.kinds) > 1 {
		return p.Typ.Bits == 64
	}
	key := wrapQuestion{index, plus, p.Typ.Bits, unsigned}
	if _, known := x.fitting[key]; !known {
		instances := x.a.Set(st.Domain).IntersectParams(x.s.Context(x.a))
		for _, check := range x.s.Checks {
			if check.Cond.Op == scop.OpHolds {
				instances = instances.IntersectParams(x.a.Set(check.Cond.Text))
			}
		}
		for _, param := range x.s.Params {
			if bits := param.Value.Type().Bits; bits > 0 && bits < 64 {
				instances = instances.IntersectParams(x.a.Set(isl.Text(fmt.Sprintf("[%s] -> { : %s }", param.Name, rangeOf(param.Name, bits, param.Unsigned)))))
			}
		}
		f := x.a.PwAff(index.Text)
		x.fitting[key] = !f.Domain().IsParams() &&
			f.ToMap().IntersectDomain(instances).Range().IsSubset(x.a.Set(isl.Text("{ [v] : "+rangeOf(fmt.Sprintf("v + (%d)", plus), p.Typ.Bits, unsigned)+" }")))
	}
	return x.fitting[key]
}

type wrapQuestion struct {
	index    *scop.Expr
	plus     int64
	bits     int
	unsigned bool
}

func rangeOf(name string, bits int, unsigned bool) string {
	if unsigned {
		return fmt.Sprintf("0 <= %s < %d", name, uint64(1)<<bits)
	}
	return fmt.Sprintf("-%d <= %s < %[1]d", uint64(1)<<(bits-1), name)
}
