package expander

import (
	"fmt"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that storage gives.
const (
	contracted    remark.Reason = "contracted"
	notContracted remark.Reason = "not-contracted"
	restored      remark.Reason = "restored"
)

// Storage returns the pass that fits new arrays to the final schedule.
func Storage() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "storage",
		Doc:      "contract expanded arrays to what is live at once, pack operands and hold accumulators in registers",
		Options:  []pipeline.Option{maxBytesOption()},
		Requires: []string{"scopinfo"},
		// A packing statement takes over instructions of its consumer.
		Trusted: true,
		RunScop: assignStorage,
	}
}

func assignStorage(job *pipeline.Job) error {
	s := job.Scop
	if !s.Changed {
		return nil
	}
	// A cap that mse was given stays, unless this pass has its own.
	if limit := job.Options["max-bytes"]; s.MaxBytes == 0 || limit != defaultMaxBytes {
		s.MaxBytes = limit
	}
	contractAll(job)
	packAll(job)
	holdAll(job)
	expansion.MoveToStack(s, job.Unit.Module.Layout)
	return nil
}

func contractAll(job *pipeline.Job) {
	var an *dataflow.Analysis
	for _, array := range job.Scop.Arrays {
		if array.Class != scop.Heap || array.Private > 0 {
			continue
		}
		if an == nil {
			an = dataflow.Analyze(job.Arena, job.Scop)
		}
		if len(an.Touching(array)) > 0 {
			contract(job, an, array)
		}
	}
	if an != nil {
		job.Scop.RemoveUnusedStorage(job.Arena)
	}
}

func contract(job *pipeline.Job, an *dataflow.Analysis, array *scop.Array) {
	l := chooseLayout(an, array)
	r := remark.Remark{Kind: remark.Passed, Location: l.touches[0].Stmt.Location}
	switch {
	case l.restore():
		job.Scop.Count("storage.restored", 1)
		r.Reason, r.Message = restored, fmt.Sprintf("%s needs no copies in this order, and stays where it was", array.Label)
	case l.isSmaller() && l.assumeWritten():
		l.apply()
		job.Scop.Count("storage.contracted", 1)
		r.Reason, r.Message = contracted, fmt.Sprintf("contracted the copies of %s to %s", array.Label, describe(array))
	default:
		r.Kind, r.Reason = remark.Missed, notContracted
		r.Message = fmt.Sprintf("the copies of %s are not contracted: all of them are live at once", array.Label)
	}
	job.Remark(r)
}

func describe(array *scop.Array) string {
	if array.Class == scop.Register {
		return "a register"
	}
	if cells, constant := expansion.ConstantCells(array); constant {
		return fmt.Sprintf("%d elements", cells)
	}
	return fmt.Sprintf("a %d-dimensional array", array.Rank())
}
