package expander

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/pipeline"
)

// holdAll marks the elements that can stay in a register while a loop runs. Of those that it only reads, LLVM
// hoists all but the ones that a vector gathers.
func holdAll(job *pipeline.Job) {
	a, s := job.Arena, job.Scop
	context := s.Context(a)
	touches := slices.DeleteFunc(dataflow.Touches(a, s, dataflow.Runs(a, s)), func(t dataflow.Touch) bool {
		return len(t.Loops) == 0 || t.Cells.IsEmpty()
	})
	// refused are the accesses of which some instance cannot be held in the loop.
	refused := map[*scop.Node][]scop.AccessRef{}
	for _, t := range touches {
		holds := t.Array.Class != scop.Register && (isGathered(job, t) || slices.ContainsFunc(touches, func(w dataflow.Touch) bool {
			return w.Array == t.Array && w.Access.IsWrite() && w.SharedLoops(t.Placed) == len(t.Loops)
		}))
		for _, loop := range slices.Backward(t.Loops) {
			if !isChain(loop) {
				break
			}
			holds = holds && dataflow.Holdable(touches, loop, t, context) != nil
			if !holds {
				refused[loop] = append(refused[loop], t.Ref)
			} else if !slices.Contains(loop.Loop.Held, t.Ref) {
				loop.Loop.Held = append(loop.Loop.Held, t.Ref)
			}
		}
	}
	for loop, refs := range refused {
		if slices.ContainsFunc(refs, func(ref scop.AccessRef) bool { return slices.Contains(loop.Loop.Held, ref) }) {
			loop.Loop.Held = nil
		}
	}
	for _, t := range touches {
		if t.Access.IsWrite() && slices.Contains(t.Loops[len(t.Loops)-1].Loop.Held, t.Ref) {
			s.Count("storage.held", 1)
		}
	}
}

// isChain reports whether n is a perfect nest of loops around statements.
func isChain(n *scop.Node) bool {
	if len(n.Children) == 1 && n.Children[0].Leaf == nil {
		return isChain(n.Children[0])
	}
	return !slices.ContainsFunc(n.Children, func(child *scop.Node) bool { return child.Leaf == nil })
}

// isGathered reports whether t, inside the loop of a vector, goes to records that are larger than what it reads.
func isGathered(job *pipeline.Job, t dataflow.Touch) bool {
	strides := t.Array.Strides
	return len(strides) > 0 && strides[len(strides)-1].Const != job.Unit.Module.Layout.SizeOf(t.Array.Elem) &&
		slices.ContainsFunc(t.Loops[:len(t.Loops)-1], func(n *scop.Node) bool { return n.Loop.Vector > 1 })
}
