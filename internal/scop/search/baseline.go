package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// unaided returns the model of the source as LLVM compiles it without a guard, and without our word that a loop is parallel.
func (n *nest) unaided() *cost.Model {
	plain := *n.costs
	plain.Target, plain.Boxes = n.SourceTarget, slices.Clone(plain.Boxes)
	for i, st := range n.statements {
		if st.Stmt.IsHindered() || st.failsOverlapTest() {
			box, profile := st.box, *st.box.Profile
			profile.LaneBytes, profile.Reloads = 0, st.reloads()
			box.Profile, plain.Boxes[i] = &profile, &box
		}
	}
	return &plain
}

// reloads estimates the loads of pointers and sizes that a hindered loop repeats for st. A row has both of its own.
func (st *statement) reloads() (count float64) {
	for _, r := range st.box.Refs {
		switch {
		case !st.Stmt.IsHindered() || r.Array.Class != scop.Original:
		case r.Array.Rows != nil:
			count += 2
		default:
			count += 0.5
		}
	}
	return count
}

// neededGain returns the least predicted gain for which a plan is used.
func (s *Schedule) neededGain() float64 {
	// LLVM unrolls tiny loops and packs their copies into vectors too, which the model does not see.
	if s.onlyTinyLanes() {
		return 2 * minGain
	}
	// Vectors in the order of the source cannot lose, and gain most where the data fits a cache.
	if s.plain.Cycles(s.source, nil) > margin*s.costs.Cycles(s.source, nil) {
		return margin
	}
	return minGain
}

// onlyTinyLanes reports whether the plan has vectors, but only along loops of a few iterations.
func (s *Schedule) onlyTinyLanes() bool {
	hasVectors := func(tiny bool) bool {
		return s.Tree.Any(func(t *looptree.Tree) bool {
			return t.Loop != nil && t.Loop.Vector > 1 && s.exceeds(t, cost.TinyLoop) != tiny
		})
	}
	return hasVectors(true) && !hasVectors(false)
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
