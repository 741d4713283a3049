// Package schedule chooses the order in which a SCoP runs, and marks how to run each loop.
//
// It first gives scalars and scratch arrays a copy for each iteration, which removes their false
// dependences. Then it searches top down: distribute or fuse the statements, pick an outer loop,
// cut at tiles or skew, and end in a kernel whose parallel loops fill vectors and registers.
// Package cost prices each candidate; isl answers whether it is legal. The order of the source
// stays unless some candidate is clearly cheaper.
package schedule

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that schedule gives.
const (
	scheduled        remark.Reason = "scheduled"
	noGain           remark.Reason = "no-gain"
	alreadyScheduled remark.Reason = "already-scheduled"
)

const (
	// minGain is the predicted speed-up below which the error of the model could hide a loss.
	minGain = 1.25
	// maxStatements keeps the dependences, whose number is its square, affordable.
	maxStatements = 96
)

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:       "schedule",
		Doc:        "choose the loop order, fusion, tiles, vectors and threads that the cost model likes best",
		Options:    []pipeline.Option{{Name: "force", Doc: "transform even without a predicted gain, and at any size", Default: "false"}},
		Requires:   []string{"scopinfo"},
		FollowedBy: "storage",
		RunScop:    run,
	}
}

// A candidate is the best plan for one version of the model.
type candidate struct {
	*planner
	whole *group
	plan  *cost.Nest
	tree  *scop.Node
	// shared says that threads run some loop.
	shared bool
	// baseline prices the order of the source.
	baseline func(cost.Sizes) float64
	// enough is the least predicted gain for which the plan is used.
	enough float64
}

func run(job *pipeline.Job) error {
	force := job.Options["force"] != 0
	decline := func(reason remark.Reason, message, help string) error {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: reason, Message: message, Help: help, Rejection: !job.Scop.Changed && !force})
		job.Scop.Changed = job.Scop.Changed || force
		return nil
	}
	if len(job.Scop.Stmts) > maxStatements {
		return decline(remark.OverQuota, fmt.Sprintf("it has more than %d statements", maxStatements), "split the loop nest")
	}
	best := bestCandidate(job)
	if best == nil {
		return decline(alreadyScheduled, "its loops are no longer those of the source, or more than 8 deep", "")
	}
	if !force && best.gain(nil) < best.enough {
		return decline(noGain, "no other order of its loops is expected to be faster", "")
	}
	best.s.Schedule, best.s.Changed = best.tree, true
	if !force {
		best.s.Worthwhile = best.worthwhile()
	}
	job.Remark(remark.Remark{Kind: remark.Passed, Reason: scheduled, Message: best.summarize()})
	*job.Scop = *best.s
	return nil
}

func (c *candidate) cycles() float64 { return c.target.Cycles(c.plan, c.temporaries, nil) }

// bestCandidate plans with scalars privatized, and again with scratch arrays and temporaries in storage
// of our own if there are any.
func bestCandidate(job *pipeline.Job) *candidate {
	if job.Scop.IsTuned() {
		return nil
	}
	s, scalars := job.Scop.Clone(), map[string]bool{}
	for _, array := range s.Arrays {
		if array.Class == scop.Register {
			expansion.Privatize(job.Arena, s, array)
		}
	}
	for _, array := range s.Arrays {
		scalars[array.Name] = array.Class == scop.Register || job.Scop.Array(array.Name) == nil
	}
	best := search(job, s, scalars)
	if best == nil {
		return nil
	}
	s, privatized, relocated := s.Clone(), false, false
	scratch := scratchArrays(best)
	for _, array := range best.s.Arrays {
		if slices.Contains(scratch, array) && expansion.Privatize(job.Arena, s, s.Array(array.Name)) {
			privatized = true
		} else if array.Class == scop.Original && array.Rank() > 1 {
			relocated = expansion.Relocate(job.Arena, s, s.Array(array.Name)) || relocated
		}
	}
	// Copies of an array cost memory, while a temporary that is moved can only save some.
	needed := minGain
	if !privatized {
		needed = 1
	}
	if privatized || relocated {
		if other := search(job, s, scalars); other != nil && other.cycles()*needed < best.cycles() {
			return other
		}
	}
	return best
}

// scratchArrays returns the program's arrays that some statement overwrites again and again, and
// that have fewer dimensions than its largest ones, so that copies of them stay affordable.
func scratchArrays(c *candidate) []*scop.Array {
	rank := 0
	for _, array := range c.s.Arrays {
		rank = max(rank, len(array.Strides))
	}
	return slices.DeleteFunc(slices.Clone(c.s.Arrays), func(array *scop.Array) bool {
		return array.Class != scop.Original || array.Rank() >= rank || !slices.ContainsFunc(c.origins, func(o *origin) bool {
			return len(o.coords) > 0 && slices.ContainsFunc(o.work.Refs, func(r *cost.Ref) bool { return r.Array == array && r.Write && !r.Uses.Has(0) })
		})
	})
}

// search plans s, or returns nil if its loops are not those of the source.
func search(job *pipeline.Job, s *scop.Scop, scalars map[string]bool) *candidate {
	u := job.Unit
	p := &planner{
		a: job.Arena, s: s, layout: u.Module.Layout, context: s.Context(job.Arena), settings: u.Settings, target: u.Target(),
		scalars: map[*scop.Array]bool{}, temporaries: map[*scop.Array]int{}, carried: map[carrier]bool{},
		works: map[piece]*cost.Work{}, pieces: map[*cost.Work]piece{}, borders: map[*cost.Nest]border{},
	}
	for i, run := range dataflow.Runs(p.a, s) {
		o, ok := newOrigin(p.a, s, run, i)
		if !ok || slices.ContainsFunc(p.origins, func(other *origin) bool { return other.Stmt == o.Stmt }) {
			return nil
		}
		p.origins = append(p.origins, o)
	}
	if len(p.origins) == 0 {
		return nil
	}
	reductions := dataflow.Reductions(p.a, s)
	for _, o := range p.origins {
		p.describe(o, reductions)
	}
	measure(p.origins, p.context)
	c := &candidate{planner: p}
	for _, array := range s.Arrays {
		p.scalars[array] = scalars[array.Name]
	}
	c.whole = p.wholeGroup()
	for _, array := range s.Arrays {
		for i := range c.whole.parts {
			if array.Class == scop.Heap && touchesArray(c.whole.parts[i:i+1], array) {
				p.temporaries[array]++
			}
		}
	}
	c.setBaseline()
	for _, o := range p.origins {
		p.ideal += c.whole.weight(o) * idealCycles
	}
	c.plan = p.plan(c.whole, view{})
	c.tree = p.tree(c.plan, nil, nil, p.target.Threads && (u.Settings.Parallel || u.Settings.ParallelForce))
	c.shared = hasMark(c.tree, func(l *scop.Loop) bool { return l.Threads })
	return c
}
