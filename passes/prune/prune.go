// Package prune drops the SCoPs that no order could make faster, before time goes into scheduling them.
package prune

import (
	"slices"

	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that prune gives.
const (
	singleLoop remark.Reason = "single-loop"
	noEffect   remark.Reason = "no-effect"
)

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
	case len(loops) == 1 && !job.Unit.Settings.ParallelForce:
		reject(singleLoop, "a single loop has no other order, and the compiler vectorizes it where it can")
	}
	return nil
}
