package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A statement is one of the model, described in the coordinates that its subscripts use.
type statement struct {
	*dataflow.Run
	looptree.Binding
	// index is its place in the order of the source.
	index   int
	params  isl.Space
	touches []dataflow.Touch
	box     cost.Box
	hints   scop.Hints
	// clamps are its subscripts that have several cases.
	clamps []clamp
}

// newStatement reports false unless run has one loop for each of its dimensions, as in the source.
func newStatement(a *isl.Arena, s *scop.Scop, run *dataflow.Run, index int) (*statement, bool) {
	st := &statement{Run: run, index: index, touches: dataflow.Touches(a, s, []*dataflow.Run{run})}
	st.params = parameters(a, s)
	domain := run.Times.Domain().AlignParams(st.params)
	depth := domain.Dim(isl.Out)
	if depth > cost.MaxLoops || len(run.Loops) != depth || !run.Times.IsEqual(domain.Identity().ResetTupleID(isl.Out)) {
		return nil, false
	}
	st.Space = run.Times.Space().Domain().UniverseSet()
	for d := range depth {
		st.Counters = append(st.Counters, domain.Space().Var(isl.Out, d))
	}
	for _, loop := range run.Stmt.Loops {
		st.hints.NoVectorize = st.hints.NoVectorize || loop.Keep.NoVectorize
		st.hints.NoJam = st.hints.NoJam || loop.Keep.NoJam
		st.hints.NoUnroll = st.hints.NoUnroll || loop.Keep.NoUnroll
	}
	return st, true
}

// parameters returns the space of all parameters of s. Functions can be added only if they have the same.
func parameters(a *isl.Arena, s *scop.Scop) isl.Space {
	space := a.Set("{ : }").Space().AddDims(isl.Param, len(s.Params))
	for i, p := range s.Params {
		space = space.SetDimName(isl.Param, i, p.Name)
	}
	return space
}

// describe works out the coordinates and the profile of st.
func (n *nest) describe(st *statement, reductions []dataflow.Reduction) {
	var refs []*cost.Ref
	var subscripts []subscript
	for _, t := range st.touches {
		if t.Access.Instr.Call != nil && t.Array.Label == "errno" || slices.ContainsFunc(refs, func(r *cost.Ref) bool { return r.Access == t.Ref.Access }) {
			continue
		}
		r, exact := n.shape(st, t)
		if refs = append(refs, r); r.Write {
			subscripts = append(exact, subscripts...)
		} else {
			subscripts = append(subscripts, exact...)
		}
	}
	st.Coords = slices.Clone(st.Counters)
	for d := range st.Coords {
		st.rebase(d, subscripts)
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
	st.box = cost.Box{Profile: cost.NewProfile(st.Stmt, refs, n.divergences(st, refs))}
	for _, r := range reductions {
		if r.Stmt == st.Stmt && r.Reorderable && !r.OfMagnitudes {
			st.box.Reorderable, st.box.Updates = true, append(st.box.Updates, r.Load.Instr)
		}
	}
	if st.hints.NoVectorize {
		st.box.LaneBytes = 0
	}
	st.findAnchor(n.a)
}

func (st *statement) touchOf(r *cost.Ref) dataflow.Touch {
	return st.touches[slices.IndexFunc(st.touches, func(t dataflow.Touch) bool { return t.Ref.Access == r.Access })]
}

// maySkew reports whether loop d may be described by a subscript that other loops move too. That suits
// a triangle, and gathers the terms of a sum. A window would merely look as long as the row.
func (st *statement) maySkew(d int, s subscript) bool {
	domain := st.Times.Domain()
	counters := domain.ProjectOut(isl.Out, d+1, len(st.Counters)-d-1)
	// Skewed, a union gets loops over its hull, which can be longer than it by any factor.
	if width(counters.ProjectOut(isl.Out, 0, d)) <= cost.TinyLoop || !s.written && counters.Coalesce().NBasicSet() > 1 {
		return false
	}
	box := counters.ProjectOut(isl.Out, d, 1).FlatProduct(counters.ProjectOut(isl.Out, 0, d))
	return s.written || !box.IsSubset(counters.ResetTupleID())
}

// rebase makes coordinate d the subscript that leaves the fewest terms in all subscripts.
func (st *statement) rebase(d int, subscripts []subscript) {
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
		if n < fewest && (!skews || st.maySkew(d, s)) {
			fewest, shift, offset = n, candidate, sign**s.offset
			if st.Coords[d], st.Falling = s.aff, st.Falling&^(1<<d); sign < 0 {
				st.Coords[d], st.Falling = s.aff.Neg(), st.Falling|1<<d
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

// basis returns coordinate d, but for its constant, as text that is equal for statements that count it alike.
func (st *statement) basis(d int) string {
	aff := st.Coords[d]
	text := ""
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

// named returns st as loop trees know it, given the names of the source's loops.
func (st *statement) named(loops map[*scop.Node]string) *looptree.Statement {
	named := &looptree.Statement{Name: st.Stmt.Name, Index: st.index, Rank: len(st.Anchor)}
	for d, loop := range st.Loops {
		offset, _ := st.Coords[d].ConstantVal().Int64() // a subscript's constant fits an index
		named.Dims = append(named.Dims, looptree.Dim{Loop: loops[loop], Basis: st.basis(d), Offset: offset})
	}
	seen := map[*scop.Array]int{}
	for _, r := range st.box.Refs {
		if r.Write {
			continue
		}
		// Further reads of an array A are called A.2, A.3 and so on.
		name := r.Array.Name
		if seen[r.Array]++; seen[r.Array] > 1 {
			name += fmt.Sprint(".", seen[r.Array])
		}
		named.Reads = append(named.Reads, looptree.Read{Name: name, Access: r.Access})
	}
	return named
}
