// Package lines runs the independent lines of a large solver in the lanes of vectors, each with its own copy of
// the scratch arrays.
//
// Such a body has too many accesses for the search of the pass "schedule", and only this one good plan: the order of
// the source, with one outer loop in lanes. So this pass looks only at the footprints of whole statements.
package lines

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/pipeline"
)

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "lines",
		Doc:      "run the lines of a large solver in vector lanes, each with its own scratch arrays",
		Options:  []pipeline.Option{{Name: "force", Doc: "take any nest that has an independent outer loop, at any size", Default: "false"}},
		Requires: []string{"scopinfo"},
		// Comparing the dataflow would take far longer than the pass. Its marks are checked all the same.
		Trusted: true,
		Settles: true,
		RunScop: run,
	}
}

// A nest is a model in the order of the source, while it is being looked at.
type nest struct {
	*pipeline.Job
	force   bool
	context isl.Set
	runs    []*dataflow.Run
	prints  []dataflow.Touch
}

// A choice is a loop that can run in lanes.
type choice struct {
	loop    *scop.Node
	scratch []*expansion.Scratch
	lanes   int
	gain    float64
}

func run(job *pipeline.Job) error {
	n := &nest{Job: job, force: job.Options["force"] != 0}
	if job.Scop.AccessCount() < leastAccesses && !n.force || job.Scop.Depth < 2 || job.Scop.IsTuned() || !job.Unit.Target().ExactVectors {
		return nil
	}
	// A nest that is too much for this pass goes on to the others.
	var chosen *choice
	if job.Arena.Try(job.Unit.Quota(), func() { chosen = n.choose() }) && chosen != nil {
		n.adopt(chosen)
	}
	return nil
}

// choose returns the best loop for the lanes, or nil.
func (n *nest) choose() *choice {
	n.context, n.runs = n.Scop.Context(n.Arena), dataflow.Runs(n.Arena, n.Scop)
	for _, c := range n.candidates() {
		if n.prints == nil {
			n.prints = dataflow.Footprints(n.Arena, n.Scop, n.runs)
		}
		if (n.force || n.hasRecurrence(c.loop)) && n.separate(c) {
			return c
		}
	}
	return nil
}

func (n *nest) busiest() *dataflow.Run {
	return slices.MaxFunc(n.runs, func(x, y *dataflow.Run) int { return cmp.Compare(workOf(x), workOf(y)) })
}

// leastAccesses is the size from which the search of "schedule" takes long. Below it, that finds the same plan or a better one.
const leastAccesses = 40

// crosses reports whether a loop carries a dependence among some footprints.
func (n *nest) crosses(loop *scop.Node, prints []dataflow.Touch) bool {
	for range dataflow.Crossings(prints, loop, n.context) {
		return true
	}
	return false
}

// hasRecurrence reports whether a long loop inside loop carries a dependence, so that LLVM cannot vectorize it.
func (n *nest) hasRecurrence(loop *scop.Node) bool {
	var tried []*scop.Node
	for _, r := range n.runs {
		for d := r.Depth(loop) + 1; d > 0 && d < len(r.Loops); d++ {
			if inner := r.Loops[d]; !slices.Contains(tried, inner) && extentOf(r, d) > cost.TinyLoop {
				if tried = append(tried, inner); n.crosses(inner, n.prints) {
					return true
				}
			}
		}
	}
	return false
}

// separate finds the arrays that each lane needs a copy of, and reports whether that makes the lanes independent.
func (n *nest) separate(c *choice) bool {
	for _, array := range n.Scop.Arrays {
		prints := slices.DeleteFunc(slices.Clone(n.prints), func(t dataflow.Touch) bool { return t.Array != array })
		shared := n.crosses(c.loop, prints)
		// What the loop allocates would otherwise take memory for all its iterations.
		if !shared && (array.Class != scop.Heap || len(prints) == 0) {
			continue
		}
		scratch := expansion.FindScratch(n.Arena, n.Scop, prints, c.loop, array)
		if scratch == nil {
			return false
		}
		c.scratch = append(c.scratch, scratch)
	}
	return true
}

// adopt carries out a choice, unless the user has another plan for the nest.
func (n *nest) adopt(c *choice) {
	s, plan := n.Scop, n.planOf(c)
	if !n.Unit.Propose(s, plan) {
		return
	}
	if !n.force {
		n.addTests(c)
	}
	for _, scratch := range c.scratch {
		scratch.Privatize(n.Arena, s)
	}
	c.loop.Loop.Parallel, c.loop.Loop.Vector = true, c.lanes
	s.Arrays = slices.DeleteFunc(s.Arrays, func(array *scop.Array) bool {
		return array.Class == scop.Heap && slices.ContainsFunc(c.scratch, func(x *expansion.Scratch) bool { return x.Array == array })
	})
	s.Changed, s.MaxBytes = true, scop.DefaultMaxBytes
	expansion.MoveToStack(s, n.Unit.Module.Layout)
	s.Count("schedule.vectorized", 1)
	s.Count("schedule.gain-percent", int(100*c.gain))
	message := fmt.Sprintf("vectorized, with a line in each lane; expected to be %.1f times as fast", c.gain)
	n.Remark(remark.Remark{Kind: remark.Passed, Reason: remark.Scheduled, Message: message})
}

// planOf says what a choice does, in the names that "schedule" has for loops.
func (n *nest) planOf(c *choice) *moves.Plan {
	var loops []*scop.Node
	for _, r := range n.runs {
		for _, loop := range r.Loops {
			if !slices.Contains(loops, loop) {
				loops = append(loops, loop)
			}
		}
	}
	plan := &moves.Plan{Moves: []moves.Move{{Action: moves.Vectorize{Loop: fmt.Sprint("L", slices.Index(loops, c.loop)+1), Lanes: c.lanes}}}}
	for _, scratch := range c.scratch {
		if scratch.Array.Class == scop.Original {
			plan.Privatize = append(plan.Privatize, scratch.Array.Name)
		}
	}
	return plan
}

// addTests keeps the original for a few lines, which do not repay the copies.
func (n *nest) addTests(c *choice) {
	busiest := n.busiest()
	times := busiest.Times.Range()
	n.Scop.Worthwhile = scop.Holds(times.LowerBoundInt(isl.Out, busiest.Depth(c.loop), 2*c.lanes-1).Params().RemoveDivs().Coalesce())
	n.Scop.Trial = &scop.Trial{Gain: c.gain}
	for d := range busiest.Loops {
		if last := times.DimMax(d).Coalesce(); !last.IsEmpty() && !last.IsCst() {
			n.Scop.Trial.Extents = append(n.Scop.Trial.Extents, scop.Apply(scop.OpAdd, scop.Affine(last), scop.Const(1)))
		}
	}
}
