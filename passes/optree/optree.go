// Package optree removes scalar dependences by reloading or recomputing a value in the statement
// that uses it. That undoes the hoisting of loads and the reuse of loaded values across iterations.
package optree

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
	forwarded    remark.Reason = "forwarded"
	notForwarded remark.Reason = "not-forwarded"
)

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:        "optree",
		Doc:         "reload or recompute scalars in the statements that use them",
		Requires:    []string{"scopinfo"},
		BudgetShare: 0.5,
		Trusted:     true,
		RunScop:     run,
	}
}

func run(job *pipeline.Job) error {
	s := job.Scop
	if s.IsTuned() {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.AlreadyScheduled, Message: "nothing forwarded: the loops are already scheduled"})
		return nil
	}
	an := dataflow.Analyze(job.Arena, s)
	var operands, loads, instrs int
	// Going backward reaches the users of a chain of copies first, which leaves the copies dead.
	for _, st := range slices.Backward(s.Stmts) {
		for _, access := range slices.Clone(st.Accesses) {
			touches := an.Of(access)
			if access.IsWrite() || access == st.Gate() || len(touches) != 1 || touches[0].Array.Class != scop.Register {
				continue
			}
			if t := forward(an, touches[0]); t != nil {
				operands, loads, instrs = operands+1, loads+t.loads, instrs+len(t.steps)-t.loads
				removeUnread(an)
			}
		}
	}
	if operands > 0 {
		s.Changed = true
		s.RemoveUnusedStorage(job.Arena)
		s.Count("optree.forwarded", operands)
		s.Count("optree.reloads", loads)
		s.Count("optree.instructions", instrs)
		job.Remark(remark.Remark{
			Kind: remark.Passed, Reason: forwarded,
			Message: fmt.Sprintf("replaced uses of scalars (%d) by loads (%d) and copied instructions (%d)", operands, loads, instrs),
		})
	}
	for _, array := range s.Arrays {
		if reads := an.Reads(array); array.Class == scop.Register && len(reads) > 0 {
			job.Remark(remark.Remark{
				Kind: remark.Missed, Reason: notForwarded, Location: reads[0].Stmt.Location,
				Message: fmt.Sprintf("%s is not forwarded: no array holds its value here, and it cannot be recomputed cheaply", array.Label),
			})
		}
	}
	return nil
}

// removeUnread removes the writes to scalars that nothing reads, and what only they needed.
func removeUnread(an *dataflow.Analysis) {
	for again := true; again; {
		an.Refresh()
		again = false
		for _, array := range an.Scop.Arrays {
			if array.Class != scop.Register || array.LiveOut || len(an.Reads(array)) > 0 {
				continue
			}
			for _, write := range an.Writes(array) {
				if len(an.Of(write.Access)) == 1 {
					write.Stmt.Remove(write.Access.Instr)
					write.Stmt.Sweep()
					again = true
				}
			}
		}
	}
}
