package expander

import (
	"fmt"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that storage gives.
const (
	contracted    remark.Reason = "contracted"
	notContracted remark.Reason = "not-contracted"
	restored      remark.Reason = "restored"
)

// stackBytes is what the arrays of one SCoP may take from a stack, which on a thread can be small.
const stackBytes = 32 << 10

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
	moveToStack(job)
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
	if cells, constant := constantCells(array); constant {
		return fmt.Sprintf("%d elements", cells)
	}
	return fmt.Sprintf("a %d-dimensional array", array.Rank())
}

// constantCells returns the number of elements of a new array, if that is a constant under 2³¹.
func constantCells(array *scop.Array) (int64, bool) {
	const limit = 1 << 31
	cells := int64(1)
	for _, size := range array.Sizes {
		if size.Op != scop.OpConst || size.Const >= limit {
			return 0, false
		}
		if cells *= max(size.Const, 1); cells >= limit {
			return 0, false
		}
	}
	return cells, true
}

// moveToStack spares small arrays of constant size the call to the allocator.
func moveToStack(job *pipeline.Job) {
	room := int64(stackBytes)
	for _, array := range job.Scop.Arrays {
		cells, constant := constantCells(array)
		bytes := cells * int64(job.Scop.LanesOf(array)) * job.Unit.Module.Layout.SizeOf(array.Elem)
		if array.Class == scop.Heap && constant && bytes <= room {
			array.Class, room = scop.Stack, room-bytes
			job.Scop.Count("storage.on-stack", 1)
		}
	}
}
