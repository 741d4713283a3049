package legal

import (
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// keepsOrder checks that a trusted pass did not reorder.
func (c *checker) keepsOrder() error {
	if !c.reordered() {
		return nil
	}
	return c.keepsDependences(c.before, func(*scop.Array) bool { return true }, "a trusted pass may not reorder, but ")
}

// reordered reports whether the instances that both models have may run in another order.
func (c *checker) reordered() bool {
	was, is := sharedLeaves(c.before, c.after), sharedLeaves(c.after, c.before)
	if len(was) != len(is) {
		return true
	}
	for i := range was {
		if *was[i].Leaf != *is[i].Leaf || i > 0 && was[i].SharedLoops(was[i-1]) != is[i].SharedLoops(is[i-1]) {
			return true
		}
	}
	return false
}

// sharedLeaves returns the leaves of s whose statement other has too.
func sharedLeaves(s, other *scop.Scop) []scop.Placed {
	var leaves []scop.Placed
	for _, leaf := range s.Schedule.Leaves() {
		if other.Stmt(leaf.Stmt) != nil {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// keepsDependences checks that the new schedule keeps the memory-based dependences that the model
// reference has on the chosen arrays. It needs only emptiness tests, so tiles cost it little.
func (c *checker) keepsDependences(reference *scop.Scop, chosen func(*scop.Array) bool, prefix string) error {
	runs := dataflow.Runs(c.a, reference)
	touches := map[*dataflow.Run][]dataflow.Touch{}
	for _, t := range dataflow.Touches(c.a, reference, runs) {
		if chosen(t.Array) {
			touches[t.Run] = append(touches[t.Run], t)
		}
	}
	newRuns := map[string][]*dataflow.Run{}
	for _, run := range dataflow.Runs(c.a, c.after) {
		old := reference.Stmt(run.Stmt.Name)
		if old != nil && c.a.Set(old.Domain).Dim(isl.Out) == run.Times.Dim(isl.In) {
			newRuns[old.Name] = append(newRuns[old.Name], run)
		}
	}
	for _, first := range runs {
		for _, second := range runs {
			conflicts := conflictsOf(touches[first], touches[second])
			if len(conflicts) == 0 || first.Index > second.Index && first.SharedLoops(second.Placed) == 0 {
				continue
			}
			for _, newFirst := range newRuns[first.Stmt.Name] {
				for _, newSecond := range newRuns[second.Stmt.Name] {
					if err := c.keepsConflicts(conflicts, newFirst, newSecond, prefix); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// A conflict is two touches of one array, of which at least one writes.
type conflict struct{ from, to dataflow.Touch }

// cells returns { From[] -> To[] }: the pairs that touch one cell. Private copies count as one,
// since the new schedule may share them out differently.
func (k conflict) cells() isl.Map { return k.from.Cells.ApplyRange(k.to.Cells.Reverse()) }

func conflictsOf(first, second []dataflow.Touch) []conflict {
	var conflicts []conflict
	for _, from := range first {
		for _, to := range second {
			if from.MayConflict(to) {
				conflicts = append(conflicts, conflict{from, to})
			}
		}
	}
	return conflicts
}

// keepsConflicts checks the conflicts between two old runs, for the instances that two new runs took over.
func (c *checker) keepsConflicts(conflicts []conflict, newFirst, newSecond *dataflow.Run, prefix string) error {
	first, second := conflicts[0].from.Run, conflicts[0].to.Run
	shared := newFirst.SharedLoops(newSecond.Placed)
	if shared == 0 && newFirst.Index < newSecond.Index {
		return nil
	}
	if first.Time == newFirst.Time && second.Time == newSecond.Time && shared == first.SharedLoops(second.Placed) &&
		first.Index < second.Index == (newFirst.Index < newSecond.Index) {
		return nil
	}
	sameCell := conflicts[0].cells()
	for _, k := range conflicts[1:] {
		sameCell = sameCell.Union(k.cells())
	}
	// swapped is { First[] -> Second[] }.
	swapped := overtaken(sameCell.Coalesce().Intersect(first.Before(second)), newFirst, newSecond)
	if swapped.IsEmpty() {
		return nil
	}
	for _, k := range conflicts {
		message := prefix + "%[2]s now runs before %[1]s, though in the original " + dependence(k.from, k.to)
		if err := c.ifAnyPair(swapped.Intersect(k.cells()), message); err != nil && (c.trust == Trusted || !c.commutes(k.from, k.to)) {
			return err
		}
	}
	return nil
}

// overtaken returns those of pairs, { First[] -> Second[] }, whose second instance runs earlier.
// It goes down the loops that the runs share, and stops once no pair is left in one iteration.
func overtaken(pairs isl.Map, first, second *dataflow.Run) isl.Map {
	shared := first.SharedLoops(second.Placed)
	pairs = pairs.IntersectDomain(first.Times.Domain()).IntersectRange(second.Times.Domain())
	swapped := pairs.Space().EmptyMap()
	for d := 0; d < shared && !pairs.IsEmpty(); d++ {
		mine, theirs := first.Iteration(d), second.Iteration(d)
		if backward := pairs.Intersect(theirs.LexLTMap(mine).Reverse()); !backward.IsEmpty() {
			swapped = swapped.Union(backward)
		}
		pairs = pairs.Intersect(mine.ApplyRange(theirs.Reverse()))
	}
	if first.Index > second.Index {
		swapped = swapped.Union(pairs)
	}
	return swapped
}

// commutes reports whether two touches belong to updates that commute, as in a reduction.
func (c *checker) commutes(first, second dataflow.Touch) bool {
	from, to := c.after.Stmt(first.Ref.Stmt).Accesses[first.Ref.Access], c.after.Stmt(second.Ref.Stmt).Accesses[second.Ref.Access]
	return c.updates().Commute(from, to)
}
