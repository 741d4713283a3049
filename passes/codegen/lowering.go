package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// An entryPoint is a function that tests the assumptions, runs the new loops, and returns whether it did.
type entryPoint struct {
	fn *ir.Func
	// arguments are the values of the caller that fn takes, before one pointer for each of results.
	arguments []ir.Value
	results   []*scop.Array
}

// A lowering turns one SCoP into an entry point, for one level of the processor.
type lowering struct {
	*region
	entryPoint
	level  platform.Level
	target cost.Target

	frame *frame
	// invariant holds the values that statements take as inputs, as fn sees them.
	invariant map[ir.Value]ir.Value
	arrays    map[*scop.Array]*placement
	// scopes is the metadata that tells LLVM that no other array overlaps one.
	scopes map[*scop.Array][]ir.Attachment
	// allScopes lists the alias scopes of all arrays.
	allScopes string
	workers   int
}

// lower builds the function.
func (l *lowering) lower(name string) {
	g := l.newFunction(name, ir.IntType(1))
	l.fn = g.Func
	refuse := g.NewBlock("refuse")
	g.Fail = refuse
	l.frame = newFrame(g.Builder, l.a, l.s, l.parameterFor, nest.Exprs(l.loops...))
	l.probe.blame(g.Builder, "the sizes can be loaded ahead of the loops")
	l.frame.compute(len(l.s.Invariants))
	l.guard()
	l.probe.blame(g.Builder, "there is memory for the buffers of the new code")
	l.bindInputs()
	heap := l.placeArrays()
	g.Fail = nil
	l.withHeap(heap, refuse, func() {
		g.versions(place{names: l.frame.names})
		l.storeResults(g)
	})
	g.Return(emit.Truth(true))
	g.Enter(refuse)
	g.Return(emit.Truth(false))
	promote.Slots(g.Func)
}

// guard leaves the function unless all assumptions hold.
func (l *lowering) guard() {
	f := l.frame
	if l.probe != nil {
		l.probe.blame(f.Builder, nest.DescribeAssumed(l.a, l.s))
	}
	f.Require(f.Holds(l.assumed(), f.names))
	context := l.s.Context(l.a)
	for _, check := range l.s.Checks {
		if l.probe.blame(f.Builder, check.Text); check.Cond.Op == scop.OpApart {
			l.requireApart(check.Cond, context)
			continue
		}
		f.Require(f.holds(check.Cond, context))
	}
}

func (l *lowering) assumed() *isl.Expr { return nest.Test(l.a.Set(l.s.Assumed), l.a.Set(l.s.Known)) }

func (l *lowering) bindInputs() {
	l.invariant = map[ir.Value]ir.Value{}
	for _, site := range nest.Sites(l.loops...) {
		for _, input := range site.Stmt.Inputs {
			if l.frame.defineAddresses(input.Index); input.Value != nil {
				l.invariant[input.Value] = l.frame.value(input.Value)
			}
		}
	}
}

// parameterFor returns the parameter through which the function gets v, a value of the caller.
func (l *lowering) parameterFor(v ir.Value) ir.Value {
	if i := slices.Index(l.arguments, v); i >= 0 {
		return l.fn.Params[i]
	}
	l.arguments = append(l.arguments, v)
	return addParam(l.fn, v.Type())
}

// storeResults hands the caller the scalars that it uses after the region.
func (l *lowering) storeResults(g *generator) {
	for _, array := range l.s.Arrays {
		if array.Class == scop.Register && array.LiveOut && array.Value != nil {
			l.results = append(l.results, array)
			v := g.Load(array.Elem, g.register(array, place{}).base, 0)
			g.Store(v, addParam(l.fn, l.module.PointerTo(array.Elem)), 0)
		}
	}
}

// newFunction starts a function for loops.
func (l *lowering) newFunction(name string, result *ir.Type) *generator {
	b, debug := l.startFunction(name, result, l.attributes())
	return &generator{Builder: b, lowering: l, slots: map[slotKey]*ir.Instr{}, debug: debug}
}
