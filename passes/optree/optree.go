// Package optree removes scalar dependences by reloading or recomputing a value in the statement
// that uses it. That undoes the hoisting of loads and the reuse of loaded values across iterations.
package optree

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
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
			if access.IsWrite() || access == st.Gate() || len(touches) != 1 || touches[0].Array.Class != scop.Register && !isReduced(an, touches[0]) {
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

// isReduced reports whether a read is of a temporary that one loop fills, and that is then only reduced to scalars in the
// same order. That is how flang computes maxval(abs(a - b)), whose seed, the first element, keeps the two loops apart.
func isReduced(an *dataflow.Analysis, read *dataflow.Touch) bool {
	if read.Array.LiveOut || !read.Access.Exact || read.Access.Instr.Block != read.Stmt.Body.Blocks[0] {
		return false
	}
	writes := an.Writes(read.Array)
	if len(writes) != 1 || len(writes[0].Loops) == 0 {
		return false
	}
	inLoops := slices.DeleteFunc(slices.Clone(an.Reads(read.Array)), func(t *dataflow.Touch) bool { return len(t.Loops) == 0 })
	if len(inLoops) > 1 {
		return false
	}
	order := func(t *dataflow.Touch) isl.Map { return t.Times.Reverse().ApplyRange(t.Cells) }
	return !slices.ContainsFunc(inLoops, func(t *dataflow.Touch) bool {
		return len(t.Loops) != len(writes[0].Loops) || t.Loops[0] == writes[0].Loops[0] || !an.Covers(order(writes[0]).Wrap(), order(t).Wrap()) ||
			slices.ContainsFunc(t.Stmt.Accesses, func(a *scop.Access) bool { return a.IsWrite() && a.Kind == scop.KindArray })
	})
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
