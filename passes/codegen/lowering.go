package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// namePrefix starts the names of new values and blocks.
const namePrefix = "pg."

// A lowering turns one SCoP into a function of its own. That function tests the assumptions, runs
// the new loops, and returns whether it did.
type lowering struct {
	a      *isl.Arena
	s      *scop.Scop
	module *ir.Module
	patch  *ir.Patch
	// caller is the function that holds the region.
	caller *ir.Func
	target cost.Target
	loops  []*nest.Node

	fn    *ir.Func
	frame *frame
	// arguments are the values of the caller that fn takes, before one pointer for each of results.
	arguments []ir.Value
	results   []*scop.Array
	// invariant holds the values that statements take as inputs, as fn sees them.
	invariant map[ir.Value]ir.Value
	arrays    map[*scop.Array]*placement
	// allScopes lists the alias scopes of all arrays.
	allScopes string
	workers   int
}

// lower builds the function and adds it to the patch.
func (l *lowering) lower(name string) {
	g := l.newFunction(name, ir.IntType(1))
	l.fn = g.Func
	refuse := g.NewBlock("refuse")
	g.Fail = refuse
	l.frame = newFrame(g.Builder, l.a, l.s, l.parameterFor, nest.Exprs(l.loops...))
	l.frame.compute(len(l.s.Invariants))
	l.guard()
	l.bindInputs()
	heap := l.placeArrays()
	g.Fail = nil
	l.withHeap(heap, refuse, func() {
		g.nodes(l.loops, place{names: l.frame.names})
		l.storeResults(g)
	})
	g.Return(emit.Truth(true))
	g.Enter(refuse)
	g.Return(emit.Truth(false))
	g.finish()
}

// guard leaves the function unless all assumptions hold.
func (l *lowering) guard() {
	f := l.frame
	f.Require(f.Holds(l.assumed(), f.names))
	context := l.s.Context(l.a)
	for _, check := range l.s.Checks {
		if check.Cond.Op == scop.OpApart {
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

func addParam(f *ir.Func, t *ir.Type) *ir.Param {
	p := &ir.Param{Name: namePrefix + "arg" + strconv.Itoa(len(f.Params)), Typ: t}
	f.Params = append(f.Params, p)
	return p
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

// newFunction starts an internal function that is compiled like the caller.
func (l *lowering) newFunction(name string, result *ir.Type) *generator {
	f := &ir.Func{Name: name, Prefix: ir.Attrs{"internal"}, Result: result, Attrs: ir.Attrs{l.patch.Group(l.attributes())}}
	b := emit.New(l.module, l.patch, f, nil, namePrefix)
	b.Enter(b.NewBlock("entry"))
	g := &generator{Builder: b, lowering: l, slots: map[slotKey]*ir.Instr{}, debug: newDebugScope(l, f)}
	b.Location = g.debug.base
	return g
}

// firstWithoutGathers is the version of LLVM from which x86 code can be asked to have none.
const firstWithoutGathers = 18

// attributes keeps those of the caller that say how to compile, and drops those that describe it.
func (l *lowering) attributes() ir.Attrs {
	// Inlined, the guard would burden the small sizes that run the original.
	attrs := ir.Attrs{"noinline", `"polly-go-generated"`, `"min-legal-vector-width"="` + strconv.Itoa(8*l.target.VectorBytes) + `"`}
	kept := []string{`"`, "nounwind", "uwtable", "sanitize_", "ssp", "null_pointer_is_valid", "vscale_range", "denormal_fpenv",
		"nonlazybind", "noimplicitfloat", "noredzone", "shadowcallstack", "speculative_load_hardening", "nocf_check"}
	inherited := l.module.Expand(l.caller.Attrs).Without("min-legal-vector-width", "alloc-family")
	if features, _ := inherited.Arg("target-features"); l.target.Masks && l.module.Version() >= firstWithoutGathers {
		// LLVM would turn jammed rows into gathers, which are slower than the loads that they replace.
		features = strings.TrimPrefix(features+",+prefer-no-gather,+prefer-no-scatter", ",")
		inherited = append(inherited.Without("target-features"), `"target-features"="`+features+`"`)
	}
	for _, attr := range inherited {
		if slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(attr, prefix) }) {
			attrs = append(attrs, attr)
		}
	}
	return attrs
}

// suffixed returns the name of a global with a suffix.
func suffixed(name, suffix string) string { return ir.Spell(ir.Unquote(name) + suffix) }
