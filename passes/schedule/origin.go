package schedule

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// An origin is a statement in source order, described in the coordinates that its subscripts use.
// A loop `for (k = i+1; …)` counts k-i-1 in the model, but its coordinate is k.
type origin struct {
	*dataflow.Run
	// index is its place among the origins.
	index int
	// source has the iteration of each source loop, and coords the coordinates; both are { Stmt[] -> [x] }.
	source, coords []isl.Aff
	// falling has the coordinates that are a subscript negated, since their loop counts down.
	falling cost.Coords
	params  isl.Space
	touches []dataflow.Touch
	work    cost.Work
	hints   scop.Hints
	// clamps are its subscripts that have several cases.
	clamps []clamp
}

// newOrigin reports false unless run has one loop for each of its dimensions, as in the source.
func newOrigin(a *isl.Arena, s *scop.Scop, run *dataflow.Run, index int) (*origin, bool) {
	o := &origin{Run: run, index: index, touches: dataflow.Touches(a, s, []*dataflow.Run{run})}
	o.params = parameters(a, s)
	domain := run.Times.Domain().AlignParams(o.params)
	depth := domain.Dim(isl.Out)
	if depth > cost.MaxLoops || len(run.Loops) != depth || !run.Times.IsEqual(domain.Identity().ResetTupleID(isl.Out)) {
		return nil, false
	}
	for d := range depth {
		o.source = append(o.source, domain.Space().Var(isl.Out, d))
	}
	for _, loop := range run.Stmt.Loops {
		o.hints.NoVectorize = o.hints.NoVectorize || loop.Keep.NoVectorize
		o.hints.NoJam = o.hints.NoJam || loop.Keep.NoJam
		o.hints.NoUnroll = o.hints.NoUnroll || loop.Keep.NoUnroll
	}
	return o, true
}

// parameters returns the space of all parameters of s. Functions can be added only if they have the same.
func parameters(a *isl.Arena, s *scop.Scop) isl.Space {
	space := a.Set("{ : }").Space().AddDims(isl.Param, len(s.Params))
	for i, p := range s.Params {
		space = space.SetDimName(isl.Param, i, p.Name)
	}
	return space
}

// describe works out the coordinates and the profile of o.
func (p *planner) describe(o *origin, reductions []dataflow.Reduction) {
	var refs []*cost.Ref
	var subscripts []subscript
	for _, t := range o.touches {
		if cost.IsLibraryRoot(o.Stmt, t.Access.Instr) || slices.ContainsFunc(refs, func(r *cost.Ref) bool { return r.Access == t.Ref.Access }) {
			continue
		}
		r, exact := p.shape(o, t)
		if refs = append(refs, r); r.Write {
			subscripts = append(exact, subscripts...)
		} else {
			subscripts = append(subscripts, exact...)
		}
	}
	o.coords = slices.Clone(o.source)
	for d := range o.coords {
		o.rebase(d, subscripts)
	}
	for _, r := range refs {
		joinShortRows(r)
		for _, coefs := range r.Coefs {
			for c, coef := range coefs {
				if coef != 0 {
					r.Uses |= 1 << c
				}
			}
		}
	}
	o.work = cost.Work{Profile: cost.NewProfile(o.Stmt, refs), Origin: o.index}
	o.work.Reorderable = slices.ContainsFunc(reductions, func(r dataflow.Reduction) bool { return r.Stmt == o.Stmt && r.Reorderable })
	if o.hints.NoVectorize {
		o.work.LaneBytes = 0
	}
}

// maySkew reports whether loop d may be described by a subscript that other loops move too. That suits
// a triangle, and gathers the terms of a sum. A window would merely look as long as the row.
func (o *origin) maySkew(d int, s subscript) bool {
	domain := o.Times.Domain()
	counters := domain.ProjectOut(isl.Out, d+1, len(o.source)-d-1)
	if width(counters.ProjectOut(isl.Out, 0, d)) <= cost.TinyLoop {
		return false
	}
	box := counters.ProjectOut(isl.Out, d, 1).FlatProduct(counters.ProjectOut(isl.Out, 0, d))
	return s.written || !box.IsSubset(counters.ResetTupleID())
}

// rebase makes coordinate d the subscript that leaves the fewest terms in all subscripts.
func (o *origin) rebase(d int, subscripts []subscript) {
	terms := func(shift [cost.MaxLoops]int64) int {
		n := 0
		for _, s := range subscripts {
			for e := range d {
				if s.coefs[e] != s.coefs[d]*shift[e] {
					n++
				}
			}
		}
		return n
	}
	var shift [cost.MaxLoops]int64
	var offset int64
	// A skew must save terms, while a mere offset, which aligns statements, need not.
	fewest := 2*terms(shift) + 1
	for _, s := range subscripts {
		sign := s.coefs[d]
		if sign*sign != 1 || slices.ContainsFunc(s.coefs[d+1:], func(coef int64) bool { return coef != 0 }) {
			continue
		}
		var candidate [cost.MaxLoops]int64
		for e := range d {
			candidate[e] = sign * s.coefs[e]
		}
		n := 2 * terms(candidate)
		skews := candidate != [cost.MaxLoops]int64{}
		if skews {
			n++
		}
		if n < fewest && (!skews || o.maySkew(d, s)) {
			fewest, shift, offset = n, candidate, sign**s.offset
			if o.coords[d], o.falling = s.aff, o.falling&^(1<<d); sign < 0 {
				o.coords[d], o.falling = s.aff.Neg(), o.falling|1<<d
			}
		}
	}
	for _, s := range subscripts {
		for e := range d {
			s.coefs[e] -= s.coefs[d] * shift[e]
		}
		*s.offset -= s.coefs[d] * offset
	}
}

// basis returns coordinate d as text that is equal for statements that count it alike.
func (o *origin) basis(d int) string {
	aff := o.coords[d]
	text := string(aff.ConstantVal().Text())
	for e := range d {
		text += " " + string(aff.CoefficientVal(isl.In, e).Text())
	}
	for p := range aff.Dim(isl.Param) {
		if coef := aff.CoefficientVal(isl.Param, p); !coef.IsZero() {
			text += fmt.Sprint(" ", coef.Text(), aff.DimName(isl.Param, p))
		}
	}
	return text
}
