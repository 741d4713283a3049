// Package expander decides where values are stored. [MSE] spends memory to remove every false
// dependence; [Storage] takes back what the final schedule does not need.
package expander

import (
	"fmt"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that mse gives.
const (
	expanded      remark.Reason = "expanded"
	privatized    remark.Reason = "privatized"
	inexactAccess remark.Reason = "inexact-access"
	mayWrite      remark.Reason = "may-write"
)

const defaultMaxBytes = 256 << 20

func maxBytesOption() pipeline.Option {
	return pipeline.Option{
		Name:    "max-bytes",
		Doc:     "run the original code if one SCoP would allocate more than this",
		Default: strconv.Itoa(defaultMaxBytes),
	}
}

// MSE returns the pass for maximal static expansion.
func MSE() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "mse",
		Doc:      "give every write instance its own cell, which removes false dependences",
		Options:  []pipeline.Option{maxBytesOption()},
		Requires: []string{"scopinfo"},
		RunScop:  expandAll,
	}
}

func expandAll(job *pipeline.Job) error {
	s := job.Scop
	if s.IsTuned() {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.AlreadyScheduled, Message: "nothing expanded: the loops are already scheduled"})
		return nil
	}
	s.MaxBytes = job.Options["max-bytes"]
	an := dataflow.Analyze(job.Arena, s)
	for _, array := range s.Arrays {
		writes := an.Writes(array)
		// A scalar that is set once has a cell of its own already.
		if len(writes) == 0 || array.Class == scop.Register && len(writes) == 1 && len(writes[0].Loops) == 0 {
			continue
		}
		outcome := expansion.Expand(an, array)
		if outcome.Full+outcome.Partial > 0 {
			s.Changed = true
			s.Count("mse.expanded", 1)
		}
		for _, r := range explain(array, outcome) {
			r.Location = writes[0].Stmt.Location
			job.Remark(r)
		}
	}
	return nil
}

func explain(array *scop.Array, outcome expansion.Outcome) []remark.Remark {
	var remarks []remark.Remark
	add := func(count int, kind remark.Kind, reason remark.Reason, format string) {
		if count > 0 {
			remarks = append(remarks, remark.Remark{Kind: kind, Reason: reason, Message: fmt.Sprintf(format, array.Label)})
		}
	}
	add(outcome.Full, remark.Passed, expanded, "expanded %s: each write instance has its own cell")
	add(outcome.Partial, remark.Passed, privatized, "expanded %s along the outer loops only: inside them, data decides which write a read sees")
	add(outcome.Inexact, remark.Missed, inexactAccess, "%s is not expanded: it is accessed through a call, or with a subscript that is not affine")
	add(outcome.Uncertain, remark.Missed, mayWrite, "%s is not expanded: data decides whether it is written, so a value has no single known source")
	return remarks
}
