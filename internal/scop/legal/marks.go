package legal

import (
	"errors"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// marksHold checks what the marks of loops and private arrays claim.
func (c *checker) marksHold() error {
	loops := markedLoops(c.after.Schedule)
	private := slices.DeleteFunc(slices.Clone(c.after.Arrays), func(array *scop.Array) bool { return array.Private == 0 })
	if len(loops)+len(private) == 0 || c.untouched() {
		return nil
	}
	runs := dataflow.Runs(c.a, c.after)
	namesAccesses := func(n *scop.Node) bool { return n.Loop.Jam > 1 || len(n.Loop.Held)+len(n.Loop.Pack) > 0 }
	if !slices.ContainsFunc(loops, namesAccesses) && c.holdFor(dataflow.Footprints(c.a, c.after, runs), private, loops) == nil {
		return nil
	}
	return c.holdFor(dataflow.Touches(c.a, c.after, runs), private, loops)
}

func (c *checker) holdFor(touches []dataflow.Touch, private []*scop.Array, loops []*scop.Node) error {
	for _, array := range private {
		if err := c.privateHolds(array, touches); err != nil {
			return err
		}
	}
	for _, loop := range loops {
		if err := c.loopHolds(loop, touches); err != nil {
			return err
		}
	}
	return nil
}

func markedLoops(n *scop.Node) []*scop.Node {
	var loops []*scop.Node
	if l := n.Loop; l != nil && (claimsParallel(l) || l.Jam > 1 || len(l.Held)+len(l.Pack) > 0) {
		loops = append(loops, n)
	}
	for _, child := range n.Children {
		loops = append(loops, markedLoops(child)...)
	}
	return loops
}

func claimsParallel(loop *scop.Loop) bool {
	return loop.Parallel || loop.Threads || loop.Vector > 1 && !loop.Ordered
}

func (c *checker) loopHolds(loop *scop.Node, touches []dataflow.Touch) error {
	if claimsParallel(loop.Loop) || loop.Loop.Jam > 1 && !loop.Loop.Ordered {
		for crossing := range dataflow.Crossings(touches, loop, c.context) {
			if err := c.mayCross(loop, crossing); err != nil {
				return err
			}
		}
	}
	for _, t := range touches {
		depth := t.Depth(loop)
		switch {
		case depth < 0:
		case slices.Contains(loop.Loop.Pack, t.Ref) && (t.Access.IsWrite() || !t.Access.Exact):
			return fmt.Errorf("access %d of %s is marked for packing, but is no exact read", t.Ref.Access, t.Ref.Stmt)
		case slices.Contains(loop.Loop.Held, t.Ref):
			if err := c.heldHolds(loop, t, touches); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayCross checks that the marks of loop allow a dependence that it carries.
func (c *checker) mayCross(loop *scop.Node, crossing dataflow.Crossing) error {
	from, to := crossing.From, crossing.To
	which := fmt.Sprintf("the loop at depth %d", from.Depth(loop))
	if claimsParallel(loop.Loop) {
		return c.ifAnyPair(crossing.Pairs, which+" is marked parallel, but "+dependence(from, to))
	}
	if err := c.ifAnyPair(jamReverses(loop, crossing), which+" cannot be jammed: "+dependence(from, to)); err != nil && !c.commutes(from, to) {
		return err
	}
	return nil
}

// jamReverses returns the pairs of a crossing that may swap when iterations of loop run in step.
// Those that tie in all inner loops do not: one iteration runs all its statements before the next.
func jamReverses(loop *scop.Node, crossing dataflow.Crossing) isl.Map {
	from, to := crossing.From, crossing.To
	shared := from.SharedLoops(to.Placed)
	first, second := from.Prefix(shared), to.Prefix(shared)
	// inStep is { Time[] -> Time[] }: the times that the loops so far need not tell apart.
	inStep := first.Space().Range().MapFromSet().UniverseMap()
	reversed := inStep.Space().EmptyMap()
	for d := from.Depth(loop); d < shared; d++ {
		reversed = reversed.Union(inStep.OrderGT(isl.In, d, isl.Out, d))
		if from.Loops[d].Loop.Lanes() > 1 {
			inStep = inStep.OrderLE(isl.In, d, isl.Out, d)
		} else {
			inStep = inStep.Equate(isl.In, d, isl.Out, d)
		}
	}
	return first.ApplyRange(reversed).ApplyRange(second.Reverse()).Intersect(crossing.Pairs)
}

// heldHolds checks that the cell of t can live in a register while loop runs.
func (c *checker) heldHolds(loop *scop.Node, t dataflow.Touch, touches []dataflow.Touch) error {
	if t.Cells.IsEmpty() {
		return nil
	}
	twins := dataflow.Holdable(touches, loop, t, c.context)
	if twins == nil {
		return fmt.Errorf("access %d of %s cannot stay in a register in the loop at depth %d: its cell moves, or another access reaches it",
			t.Ref.Access, t.Ref.Stmt, t.Depth(loop))
	}
	if !slices.ContainsFunc(twins, func(twin dataflow.Touch) bool { return twin.Access.IsWrite() }) {
		return nil
	}
	for _, twin := range twins {
		if !slices.Contains(loop.Loop.Held, twin.Ref) {
			return fmt.Errorf("access %d of %s is held in a register, but access %d of %s to the same cell is not",
				t.Ref.Access, t.Ref.Stmt, twin.Ref.Access, twin.Ref.Stmt)
		}
	}
	return nil
}

// privateHolds checks that no value of array passes from one iteration of its loops to another.
func (c *checker) privateHolds(array *scop.Array, touches []dataflow.Touch) error {
	if visible(array) || array.Private < 0 {
		return errors.New(array.Name + " cannot be private")
	}
	touches = slices.DeleteFunc(slices.Clone(touches), func(t dataflow.Touch) bool { return t.Array != array })
	writes := slices.DeleteFunc(slices.Clone(touches), func(t dataflow.Touch) bool { return !t.Access.IsWrite() })
	// A pass that is trusted may know that some of the writes under conditions happen, or that the cell held nothing before.
	covering := slices.DeleteFunc(slices.Clone(writes), func(t dataflow.Touch) bool { return t.Access.Mode != scop.MustWrite && c.trust != Trusted })
	for _, read := range touches {
		if read.Access.IsWrite() {
			continue
		}
		exposed := dataflow.Exposed(read, covering, array.Private)
		if exposed.IsEmpty() {
			continue
		}
		for _, write := range writes {
			pairs := write.Cells.ApplyRange(exposed.Reverse()).Intersect(write.Before(read.Run))
			if shared := write.SharedLoops(read.Placed); shared >= array.Private {
				pairs = pairs.Subtract(write.Together(read.Run, array.Private))
			}
			claim := fmt.Sprintf("%s is private to %d loops, but ", array.Name, array.Private)
			if err := c.ifAnyPair(pairs, claim+dependence(write, read)); err != nil {
				return err
			}
		}
	}
	return nil
}

// dependence returns a format for ifAnyPair that describes a dependence.
func dependence(from, to dataflow.Touch) string {
	switch array := from.Array.Name; {
	case !to.Access.IsWrite():
		return "%[2]s reads a cell of " + array + " that %[1]s writes"
	case from.Access.IsWrite():
		return "%[2]s overwrites a cell of " + array + " that %[1]s writes"
	default:
		return "%[2]s overwrites a cell of " + array + " that %[1]s reads"
	}
}
