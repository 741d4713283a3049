// Package prune drops the SCoPs that no order could make faster, before time goes into scheduling them.
package prune

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that prune gives.
const (
	singleLoop    remark.Reason = "single-loop"
	noEffect      remark.Reason = "no-effect"
	fewIterations remark.Reason = "few-iterations"
)

// maxFew is the most instances of a statement that cannot repay a call to new code.
const maxFew = 200

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "prune",
		Doc:      "leave alone the SCoPs that no order could make faster",
		Requires: []string{"scopinfo"},
		RunScop:  run,
	}
}

func run(job *pipeline.Job) error {
	var loops []*scop.Node
	for _, leaf := range job.Scop.Schedule.Leaves() {
		for _, loop := range leaf.Loops {
			if !slices.Contains(loops, loop) {
				loops = append(loops, loop)
			}
		}
	}
	reject := func(reason remark.Reason, message string) {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: reason, Message: message, Rejection: true})
	}
	switch {
	case len(loops) == 0:
		reject(noEffect, "its loops compute nothing that is used")
	case job.Unit.GivenPlans != "":
	case len(loops) == 1 && !job.Unit.Settings.ParallelForce && !mayGainLanes(job.Scop):
		reject(singleLoop, "a single loop has no other order, and the compiler vectorizes it where it can")
	case !slices.ContainsFunc(job.Scop.Stmts, func(st *scop.Stmt) bool { return mostInstances(job.Arena.Set(st.Domain)) > maxFew }):
		reject(fewIterations, "its loops have so few iterations that the compiler does best alone")
	}
	return nil
}

func mayGainLanes(s *scop.Scop) bool {
	return detect.MayGainLanes(s.Detection.Region.Blocks) || slices.ContainsFunc(s.Stmts, (*scop.Stmt).IsHindered)
}

// mostInstances returns the points in the box around a domain, for all values of the parameters.
func mostInstances(domain isl.Set) float64 {
	if domain.IsEmpty() {
		return 0
	}
	points := 1.0
	for d := range domain.Dim(isl.Out) {
		high, bounded := domain.DimMaxVal(d).Int64()
		if !bounded {
			return math.Inf(1)
		}
		low, _ := domain.DimMinVal(d).Int64() // counters start at 0
		points *= float64(high - low + 1)
	}
	return points
}
