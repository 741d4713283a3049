package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// parameterBits bounds the parameters that loops count with. That is more than any address space
// holds, and leaves room to scale and add them in 64 bits.
const parameterBits = 48

// A frame holds what is fixed while a region runs, as one function sees it.
type frame struct {
	*emit.Builder
	a *isl.Arena
	s *scop.Scop
	// outside returns a value that is defined before the region.
	outside    func(ir.Value) ir.Value
	invariants map[ir.Value]ir.Value
	names      emit.Names
	// counted are the expressions whose parameters must stay under parameterBits.
	counted []*isl.Expr
}

func newFrame(b *emit.Builder, a *isl.Arena, s *scop.Scop, outside func(ir.Value) ir.Value, counted []*isl.Expr) *frame {
	return &frame{b, a, s, outside, map[ir.Value]ir.Value{}, emit.Names{}, counted}
}

// value returns an invariant value of the working copy.
func (f *frame) value(v ir.Value) ir.Value {
	if computed, ok := f.invariants[v]; ok {
		return computed
	}
	switch v.(type) {
	case *ir.Const, *ir.Global:
		return v
	}
	return f.outside(v)
}

// compute defines the parameters and the first count invariants.
func (f *frame) compute(count int) {
	pending := map[ir.Value]bool{}
	for _, inv := range f.s.Invariants {
		for _, in := range copies(inv) {
			pending[in] = true
		}
	}
	f.defineParams(func(v ir.Value) bool { return !pending[v] })
	for _, inv := range f.s.Invariants[:count] {
		v := f.invariant(inv)
		for _, in := range copies(inv) {
			f.invariants[in] = v
			if in.Typ.Kind == ir.Pointer {
				f.invariants[in] = f.Cast(ir.BitCast, v, in.Typ)
			}
			f.defineParams(func(v ir.Value) bool { return v == in })
		}
	}
}

func copies(inv *scop.Invariant) []*ir.Instr { return append([]*ir.Instr{inv.Instr}, inv.Same...) }

func (f *frame) defineParams(ready func(ir.Value) bool) {
	for _, p := range f.s.Params {
		if !ready(p.Value) {
			continue
		}
		x := f.Integer(f.value(p.Value), p.Unsigned)
		if nest.Mentions(p.Name, f.counted...) {
			x = f.Clamp(x, parameterBits)
		}
		f.names[p.Name] = x
	}
}

func (f *frame) invariant(inv *scop.Invariant) ir.Value {
	if inv.Provided != nil {
		f.Require(f.holds(inv.Provided, f.anything()))
	}
	compute := func() ir.Value { return f.early(inv.Instr) }
	if inv.Result != nil {
		compute = f.firstInteger(inv.Result)
	}
	if inv.When == "" {
		return compute()
	}
	safe := f.Holds(nest.Test(f.a.Set(inv.When), f.anything()), f.names)
	return f.Choose(safe, compute, func() ir.Value { return ir.Zero(inv.Instr.Typ) })
}

// early copies an instruction of the region. It may now run where it did not, so it must promise nothing.
func (f *frame) early(original *ir.Instr) ir.Value {
	in := original.Clone()
	in.Meta, in.Flags = nil, in.Flags.Without("nsw", "nuw", "nusw", "exact", "inbounds", "nneg", "disjoint", "samesign")
	if effect.Intrinsic(in) != "" {
		in.Call.ResultAttrs, in.Call.ArgAttrs = nil, nil
	}
	for operand := range in.Operands {
		*operand = f.value(*operand)
	}
	return f.Add(in)
}

// anything is the context that says nothing of the parameters.
func (f *frame) anything() isl.Set { return f.a.Set("{ : }") }

func (f *frame) holds(e *scop.Expr, context isl.Set) ir.Value {
	return f.Holds(f.formula(e, context), f.names)
}

func (f *frame) eval(e *scop.Expr, context isl.Set) emit.Int {
	return f.Eval(f.formula(e, context), f.names)
}

// formula lowers e and defines the addresses and the results of scans that it names.
func (f *frame) formula(e *scop.Expr, context isl.Set) *isl.Expr {
	f.defineAddresses(e)
	f.defineScans(e, context)
	return nest.Formula(f.a, e, context)
}

func (f *frame) defineAddresses(e *scop.Expr) {
	if e == nil {
		return
	}
	if e.Op == scop.OpAddress {
		f.names[nest.AddressName(e.Value)] = f.Integer(f.value(e.Value), true)
	}
	for _, arg := range e.Args {
		f.defineAddresses(arg)
	}
}

// invariantsFor returns how many of the invariants must be computed before some parameters are known.
func invariantsFor(s *scop.Scop, params []*scop.Param) int {
	count := 0
	for i, inv := range s.Invariants {
		if slices.ContainsFunc(params, func(p *scop.Param) bool {
			in, _ := p.Value.(*ir.Instr)
			return slices.Contains(copies(inv), in)
		}) {
			count = i + 1
		}
	}
	return count
}
