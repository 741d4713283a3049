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
	busiest *dataflow.Run
	scratch []*expansion.Scratch
	lanes   int
	gain    float64
}

func run(job *pipeline.Job) error {
	n := &nest{Job: job, force: job.Options["force"] != 0}
	if job.Scop.Depth < 2 || job.Scop.IsTuned() || !job.Unit.Target().ExactVectors || !n.force && !n.isLarge() && !n.hasScratchLines() {
		return nil
	}
	// A nest that is too much for this pass goes on to the others.
	var chosen []*choice
	if job.Arena.Try(job.Unit.Quota(), func() { chosen = n.choose() }) && chosen != nil {
		n.adopt(chosen)
	}
	return nil
}

// choose returns the best loop for the lanes in each of the busiest sweeps, or nil unless that pays on the whole.
func (n *nest) choose() (chosen []*choice) {
	n.context, n.runs = n.Scop.Context(n.Arena), dataflow.Runs(n.Arena, n.Scop)
	if slices.ContainsFunc(n.runs, func(r *dataflow.Run) bool { return !r.Times.Range().IsBounded() }) {
		return nil
	}
	const maxSweeps = 6
	for rest := slices.Clone(n.runs); len(rest) > 0 && len(chosen) < maxSweeps; {
		candidates := slices.DeleteFunc(n.candidates(busiest(rest)), func(c *choice) bool {
			return slices.ContainsFunc(chosen, func(other *choice) bool { return other.busiest.Depth(c.loop) >= 0 })
		})
		i := slices.IndexFunc(candidates, func(c *choice) bool {
			if n.prints == nil {
				n.prints = dataflow.Footprints(n.Arena, n.Scop, n.runs)
			}
			return (n.force || n.hasRecurrence(c.loop)) && n.separate(c) && (n.force || n.outdoesSearch(c))
		})
		if i < 0 {
			break
		}
		chosen = append(chosen, candidates[i])
		rest = slices.DeleteFunc(rest, func(r *dataflow.Run) bool { return r.Depth(candidates[i].loop) >= 0 })
	}
	if !n.force && n.gainOf(n.runs, chosen...) < leastGain {
		return nil
	}
	return chosen
}

func busiest(runs []*dataflow.Run) *dataflow.Run {
	return slices.MaxFunc(runs, func(x, y *dataflow.Run) int { return cmp.Compare(workOf(x), workOf(y)) })
}

// adopt carries out some choices, unless the user has another plan for the nest.
func (n *nest) adopt(chosen []*choice) {
	s, gain := n.Scop, n.gainOf(n.runs, chosen...)
	if !n.Unit.Propose(s, n.planOf(chosen)) {
		return
	}
	if !n.force {
		n.addTests(chosen[0], gain)
	}
	for _, c := range chosen {
		for _, scratch := range c.scratch {
			scratch.Privatize(n.Arena, s)
		}
		c.loop.Loop.Parallel, c.loop.Loop.Vector, c.loop.Loop.Threads = true, c.lanes, n.Unit.SearchOptions().Threads
		s.Arrays = slices.DeleteFunc(s.Arrays, func(array *scop.Array) bool {
			return array.Class == scop.Heap && slices.ContainsFunc(c.scratch, func(x *expansion.Scratch) bool { return x.Array == array })
		})
	}
	s.Changed, s.MaxBytes = true, scop.DefaultMaxBytes
	expansion.MoveToStack(s, n.Unit.Module.Layout)
	s.Count("schedule.vectorized", 1)
	s.Count("schedule.gain-percent", int(100*gain))
	message := fmt.Sprintf("vectorized, with a line in each lane; expected to be %.1f times as fast", gain)
	n.Remark(remark.Remark{Kind: remark.Passed, Reason: remark.Scheduled, Message: message})
}

// planOf says what the choices do, in the names that "schedule" has for loops.
func (n *nest) planOf(chosen []*choice) *moves.Plan {
	var loops []*scop.Node
	for _, r := range n.runs {
		for _, loop := range r.Loops {
			if !slices.Contains(loops, loop) {
				loops = append(loops, loop)
			}
		}
	}
	plan := &moves.Plan{}
	for _, c := range chosen {
		name := fmt.Sprint("L", slices.Index(loops, c.loop)+1)
		if plan.Moves = append(plan.Moves, moves.Move{Action: moves.Vectorize{Loop: name, Lanes: c.lanes}}); n.Unit.SearchOptions().Threads {
			plan.Moves = append(plan.Moves, moves.Move{Action: moves.Thread{Loop: name}})
		}
		for _, scratch := range c.scratch {
			if scratch.Array.Class == scop.Original && !slices.Contains(plan.Privatize, scratch.Array.Name) {
				plan.Privatize = append(plan.Privatize, scratch.Array.Name)
			}
		}
	}
	return plan
}

// addTests keeps the original for a few lines, which do not repay the copies.
func (n *nest) addTests(c *choice, gain float64) {
	times := c.busiest.Times.Range()
	n.Scop.Worthwhile = scop.Holds(times.LowerBoundInt(isl.Out, c.busiest.Depth(c.loop), 2*c.lanes-1).Params().RemoveDivs().Coalesce())
	n.Scop.Trial = &scop.Trial{Gain: gain}
	for d := range c.busiest.Loops {
		if last := times.DimMax(d).Coalesce(); !last.IsEmpty() && !last.IsCst() {
			n.Scop.Trial.Extents = append(n.Scop.Trial.Extents, scop.Apply(scop.OpAdd, scop.Affine(last), scop.Const(1)))
		}
	}
}
