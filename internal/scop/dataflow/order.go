package dataflow

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A Run is the instances that one leaf of the schedule runs.
type Run struct {
	scop.Placed
	Stmt *scop.Stmt
	// Times is { Stmt[] -> Time[] } for just those instances.
	Times isl.Map

	prefixes map[int]isl.Map
}

// Runs returns the runs of s in the order of the tree.
func Runs(a *isl.Arena, s *scop.Scop) []*Run {
	var runs []*Run
	for _, leaf := range s.Schedule.Leaves() {
		runs = append(runs, &Run{Placed: leaf, Stmt: s.Stmt(leaf.Stmt), Times: leaf.Times(a, s)})
	}
	return runs
}

// Prefix returns { Stmt[] -> Time[] } for the first depth loops.
func (r *Run) Prefix(depth int) isl.Map {
	if r.prefixes == nil {
		r.prefixes = map[int]isl.Map{}
	}
	if _, known := r.prefixes[depth]; !known {
		r.prefixes[depth] = r.Times.ProjectOut(isl.Out, depth, len(r.Loops)-depth)
	}
	return r.prefixes[depth]
}

// Together returns { R[] -> Other[] }: the pairs in the same iteration of the first depth loops.
func (r *Run) Together(other *Run, depth int) isl.Map {
	return r.Prefix(depth).ApplyRange(other.Prefix(depth).Reverse())
}

// Before returns { R[] -> Other[] }: the pairs whose first instance runs strictly earlier.
func (r *Run) Before(other *Run) isl.Map {
	shared := r.SharedLoops(other.Placed)
	if r.Index < other.Index {
		return r.Prefix(shared).LexLEMap(other.Prefix(shared))
	}
	return r.Prefix(shared).LexLTMap(other.Prefix(shared))
}

// A Touch is what one access does to one array within one run.
type Touch struct {
	*Run
	Ref    scop.AccessRef
	Access *scop.Access
	Array  *scop.Array
	// Cells is { Stmt[] -> Array[] } for the instances of the run.
	Cells isl.Map
}

// Touches returns the touches of runs, in the order of the tree and then of the statement.
func Touches(a *isl.Arena, s *scop.Scop, runs []*Run) []Touch {
	var touches []Touch
	for _, run := range runs {
		instances := run.Times.Domain()
		for i, access := range run.Stmt.Accesses {
			relations := a.UnionMap(access.Latest).Maps()
			for _, cells := range relations {
				// An access with several arrays often has one for each leaf.
				if cells = cells.IntersectDomain(instances); len(relations) > 1 && cells.IsEmpty() {
					continue
				}
				array := s.Array(cells.TupleName(isl.Out))
				ref := scop.AccessRef{Stmt: run.Stmt.Name, Access: i}
				touches = append(touches, Touch{run, ref, access, array, cells})
			}
		}
	}
	return touches
}

// MayConflict reports whether the two touch one array and one of them writes it.
func (t Touch) MayConflict(other Touch) bool {
	return t.Array == other.Array && (t.Access.IsWrite() || other.Access.IsWrite())
}

// SameCell returns { T[] -> Other[] }: the pairs that touch one cell of one copy of their array.
// With [Run.Before] that gives the memory-based dependences.
func (t Touch) SameCell(other Touch) isl.Map {
	pairs := t.Cells.ApplyRange(other.Cells.Reverse())
	if private := min(t.Array.Private, t.SharedLoops(other.Placed)); private > 0 {
		pairs = pairs.Intersect(t.Together(other.Run, private))
	}
	return pairs
}

// A Crossing is a dependence between different iterations of one loop.
type Crossing struct {
	From, To Touch
	// Pairs is { From[] -> To[] } and is not empty.
	Pairs isl.Map
}

// Crossings yields the memory-based dependences that loop carries, for the parameters in context.
func Crossings(touches []Touch, loop *scop.Node, context isl.Set) func(yield func(Crossing) bool) {
	return func(yield func(Crossing) bool) {
		together := map[[2]*Run]isl.Map{} // { From[] -> To[] } in one iteration of the outer loops
		inside := slices.DeleteFunc(slices.Clone(touches), func(t Touch) bool { return t.Depth(loop) < 0 })
		for _, from := range inside {
			depth := from.Depth(loop)
			for _, to := range inside {
				if !from.MayConflict(to) || from.Array.Private > depth {
					continue
				}
				// Most pairs are ruled out without the outer loops, whose tiles make the test slow.
				pairs := from.Cells.ApplyRange(to.Cells.Reverse()).Intersect(from.Iteration(depth).LexLTMap(to.Iteration(depth)))
				if pairs.IsEmpty() {
					continue
				}
				runs := [2]*Run{from.Run, to.Run}
				if _, ok := together[runs]; !ok {
					together[runs] = from.Together(to.Run, depth).IntersectParams(context)
				}
				if pairs = pairs.Intersect(together[runs]); !pairs.IsEmpty() && !yield(Crossing{from, to, pairs}) {
					return
				}
			}
		}
	}
}

// Iteration returns { Stmt[] -> [t] } for the loop at depth.
func (r *Run) Iteration(depth int) isl.Map { return r.Prefix(depth+1).ProjectOut(isl.Out, 0, depth) }

// Holdable returns the touches that can share one register with t while loop runs: t and its
// twins, which name the same cell throughout. It returns nil if the cell moves, or if another
// access in the loop could see or change it.
func Holdable(touches []Touch, loop *scop.Node, t Touch, context isl.Set) []Touch {
	depth := t.Depth(loop)
	held := t.Prefix(depth).Reverse().ApplyRange(t.Cells).IntersectParams(context) // { Outer[] -> Array[] }
	if !t.Access.Exact || t.Array.Private > depth || !held.IsSingleValued() {
		return nil
	}
	var twins []Touch
	written, seen := false, false
	for _, other := range touches {
		if other.Array != t.Array || other.Depth(loop) < 0 {
			continue
		}
		cells := other.Prefix(depth).Reverse().ApplyRange(other.Cells).IntersectParams(context)
		switch {
		case cells.IsEmpty() && other.Ref != t.Ref:
		case other.Access.Exact && cells.IsEqual(held):
			twins = append(twins, other)
			written = written || other.Access.IsWrite()
		case cells.Intersect(held).IsEmpty():
		case other.Access.IsWrite():
			return nil
		default:
			seen = true
		}
	}
	if written && seen {
		return nil
	}
	return twins
}
