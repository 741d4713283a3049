// Package delicm gives scalars a place in memory that is free while they live.
//
// First it merges the scalars that are copies of each other, which turns the PHIs and values of an
// accumulator into one variable. Then it maps such a variable onto the array element that its
// result is stored to. A move is made only if dataflow shows that every read still sees the same
// value, and that every element ends as it did.
package delicm

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that the pass gives.
const (
	mapped    remark.Reason = "mapped"
	merged    remark.Reason = "merged"
	notMapped remark.Reason = "not-mapped"
)

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:        "delicm",
		Doc:         "merge the scalars of one variable, and map them onto the array element they end in",
		Requires:    []string{"scopinfo"},
		BudgetShare: 0.5,
		Trusted:     true,
		RunScop:     run,
	}
}

type mapper struct {
	*dataflow.Analysis
	job *pipeline.Job
	// refused holds the moves that failed. Other moves only lengthen live ranges, so they stay refused.
	refused map[[2]*scop.Array]bool
	// merges counts the scalars that have moved into another.
	merges int
}

func run(job *pipeline.Job) error {
	if job.Scop.IsTuned() {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.AlreadyScheduled, Message: "nothing mapped: the loops are already scheduled"})
		return nil
	}
	m := &mapper{Analysis: dataflow.Analyze(job.Arena, job.Scop), job: job, refused: map[[2]*scop.Array]bool{}}
	// A scalar that later code uses cannot move to an array, so it is merged last.
	m.mergeAll(false)
	m.mapAll()
	m.mergeAll(true)
	if m.merges > 0 {
		job.Scop.Count("delicm.merged", m.merges)
		job.Remark(remark.Remark{Kind: remark.Passed, Reason: merged, Message: fmt.Sprintf("merged scalars (%d) into others of the same variable", m.merges)})
	}
	job.Scop.RemoveUnusedStorage(job.Arena)
	return nil
}

// scalarOf returns the scalar that access always reaches, or nil.
func (m *mapper) scalarOf(access *scop.Access) *scop.Array {
	touches := m.Of(access)
	if len(touches) == 0 || touches[0].Array.Class != scop.Register ||
		slices.ContainsFunc(touches, func(t *dataflow.Touch) bool { return t.Array != touches[0].Array }) {
		return nil
	}
	return touches[0].Array
}

// operands returns the scalars from which write computes its value.
func (m *mapper) operands(st *scop.Stmt, write *scop.Access) []*scop.Array {
	var scalars []*scop.Array
	needed := st.Needed(write.Instr)
	for _, access := range st.Accesses {
		if scalar := m.scalarOf(access); scalar != nil && !access.IsWrite() && needed[access.Instr] && !slices.Contains(scalars, scalar) {
			scalars = append(scalars, scalar)
		}
	}
	return scalars
}
