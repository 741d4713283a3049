package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// unaided returns the model of the source as LLVM compiles it without our word that a loop is parallel.
func (n *nest) unaided() *cost.Model {
	plain := *n.costs
	plain.Target, plain.Boxes = n.SourceTarget, slices.Clone(plain.Boxes)
	for i, st := range n.statements {
		if st.failsOverlapTest() {
			box, profile := st.box, *st.box.Profile
			profile.LaneBytes = 0
			box.Profile, plain.Boxes[i] = &profile, &box
		}
	}
	return &plain
}

// neededGain returns the least predicted gain for which a plan is used.
func (n *nest) neededGain() float64 {
	// Vectors in the order of the source cannot lose, and gain most where the data fits a cache.
	if n.plain.Cycles(n.source, nil) > margin*n.costs.Cycles(n.source, nil) {
		return margin
	}
	return minGain
}

// failsOverlapTest reports whether st updates rows on both sides of one that it reads, as elimination
// around a pivot does. LLVM tests for overlap once for the two innermost loops together, so its
// vector code for such a statement never runs.
func (st *statement) failsOverlapTest() bool {
	depth := len(st.Coords)
	if depth < 2 {
		return false
	}
	for _, w := range st.box.Refs {
		if !w.Write || !w.Uses.Has(depth-1) {
			continue
		}
		updates, others := false, []*cost.Ref(nil)
		for _, r := range st.box.Refs {
			switch {
			case r.Write || r.Array != w.Array || !r.Uses.Has(depth-1):
			case slices.Equal(r.Coefs, w.Coefs):
				updates = true
			default:
				others = append(others, r)
			}
		}
		if updates && slices.ContainsFunc(others, func(r *cost.Ref) bool { return !st.swept(w).Intersect(st.swept(r)).IsEmpty() }) {
			return true
		}
	}
	return false
}

// swept returns, for each iteration of the outer loops, a hull of the cells that r touches in the two innermost.
func (st *statement) swept(r *cost.Ref) isl.Set {
	return st.touchOf(r).Cells.ProjectOut(isl.In, len(st.Coords)-2, 2).Wrap().UnshiftedSimpleHull().ToSet()
}
