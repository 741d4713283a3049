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

// isLarge reports whether the search of "schedule" would take long.
func (n *nest) isLarge() bool {
	const leastAccesses = 40
	return n.Scop.AccessCount() >= leastAccesses
}

// hasScratchLines reports whether a nest over a grid writes several arrays of one dimension. That search would
// give each of them a copy as large as the grid, which seldom pays.
func (n *nest) hasScratchLines() bool {
	const several = 3
	lines := 0
	for _, array := range n.Scop.Arrays {
		if array.Class != scop.Register && array.Rank() == 1 && slices.ContainsFunc(n.Scop.Stmts, func(st *scop.Stmt) bool {
			return len(st.Loops) > 1 && slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return a.MayReach(array) && n.fillsLine(st, a) })
		}) {
			lines++
		}
	}
	return lines >= several || lines > 0 && slices.ContainsFunc(n.Scop.Stmts, n.extendsLine)
}

// extendsLine reports whether st computes an element of a scratch line from the one before, as for polynomials of rising degree.
func (n *nest) extendsLine(st *scop.Stmt) bool {
	return len(st.Loops) > 1 && slices.ContainsFunc(st.Accesses, func(write *scop.Access) bool {
		return n.fillsLine(st, write) && slices.ContainsFunc(st.Accesses, func(read *scop.Access) bool {
			written, cells := n.Arena.UnionMap(write.Latest).Maps(), n.Arena.UnionMap(read.Latest).Maps()
			return !read.IsWrite() && read.Exact && len(written) == 1 && len(cells) == 1 && written[0].TupleName(isl.Out) == cells[0].TupleName(isl.Out) &&
				!written[0].ApplyRange(cells[0].Reverse()).Deltas().FixInt(isl.Out, len(st.Loops)-1, 1).IsEmpty()
		})
	})
}

// fillsLine reports whether an access is a write that follows just the innermost loop.
func (n *nest) fillsLine(st *scop.Stmt, write *scop.Access) bool {
	if !write.IsWrite() || !write.Exact {
		return false
	}
	last := len(st.Loops) - 1
	return !slices.ContainsFunc(n.Arena.UnionMap(write.Latest).Maps(), func(cells isl.Map) bool {
		return cells.InvolvesDims(isl.In, 0, last) || !cells.InvolvesDims(isl.In, last, 1)
	})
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
			return (n.force || n.hasRecurrence(c.loop)) && n.separate(c) && (n.force || !n.wantsInterchange(c))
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

// wantsInterchange reports whether a loop walks along the rows of its arrays and needs no copies of any. It then
// does better as the innermost.
func (n *nest) wantsInterchange(c *choice) bool {
	return !slices.ContainsFunc(c.scratch, func(x *expansion.Scratch) bool { return x.Array.Class != scop.Register }) &&
		!slices.ContainsFunc(c.busiest.Stmt.Accesses, func(a *scop.Access) bool { return n.liesApart(a, c.busiest.Depth(c.loop)) })
}

// separate finds the arrays that each lane needs a copy of, and reports whether that makes the lanes independent.
func (n *nest) separate(c *choice) bool {
	for _, array := range n.Scop.Arrays {
		prints := slices.DeleteFunc(slices.Clone(n.prints), func(t dataflow.Touch) bool { return t.Array != array })
		shared := n.crosses(c.loop, prints)
		// What the loop allocates would otherwise take memory for all its iterations.
		if !shared && (array.Class != scop.Heap || !slices.ContainsFunc(prints, func(t dataflow.Touch) bool { return t.Depth(c.loop) >= 0 })) {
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
