// Package simplify removes from the model what has no effect: writes that change nothing or that
// nothing reads, and the instructions, instances and statements that only serve them.
package simplify

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// The reasons that the pass gives.
const (
	simplified remark.Reason = "simplified"
	writeKept  remark.Reason = "write-kept"
)

// An edit is one kind of thing that the pass removes or rearranges, named as in the statistics.
type edit string

const (
	redundantWrites   edit = "redundant-writes"
	overwrittenWrites edit = "overwritten-writes"
	coalescedWrites   edit = "coalesced-writes"
	emptyAccesses     edit = "empty-accesses"
	deadAccesses      edit = "dead-accesses"
	deadInstructions  edit = "dead-instructions"
	deadInstances     edit = "dead-instances"
	emptyStatements   edit = "empty-statements"
	twinStatements    edit = "twin-statements"
	detachedTotals    edit = "detached-totals"
)

// maxRounds stops the rare model that sheds one more iteration of a loop in each round.
const maxRounds = 12

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name: "simplify",
		Doc:  "remove writes, instructions and statement instances that have no effect",
		Options: []pipeline.Option{
			{Name: "quick", Doc: "keep copies between scalars, and all writes to arrays that outlive the SCoP, which spares most of the dataflow", Default: "false"},
		},
		Requires:    []string{"scopinfo"},
		BudgetShare: 0.5,
		Trusted:     true,
		RunScop:     run,
	}
}

type simplifier struct {
	*dataflow.Analysis
	quick  bool
	counts map[edit]int
	// edits counts those of all kinds.
	edits int
}

func run(job *pipeline.Job) error {
	if job.Scop.IsTuned() {
		job.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.AlreadyScheduled, Message: "not simplified: the loops are already scheduled"})
		return nil
	}
	s := &simplifier{Analysis: dataflow.Analyze(job.Arena, job.Scop), quick: job.Options["quick"] != 0, counts: map[edit]int{}}
	steps := []func(){s.removeEmpty, s.removeRedundant, s.coalesce, s.removeUnobserved, s.removeOverwritten, s.joinTwins, s.joinStores, s.detachTotals}
	// The fixed point is reached when every step has had its turn since the last edit.
	for turn, idle := 0, 0; idle < len(steps) && turn < maxRounds*len(steps); turn++ {
		before := s.edits
		steps[turn%len(steps)]()
		s.sweep()
		if idle++; s.edits > before {
			idle = 0
			s.Refresh()
		}
	}
	s.report(job)
	return nil
}

func (s *simplifier) count(what edit, n int) {
	s.counts[what] += n
	s.edits += n
}

// removeEmpty removes the statements and the partial accesses that never run.
func (s *simplifier) removeEmpty() {
	for _, st := range s.Scop.Stmts {
		if s.Never(s.Domain(st)) {
			s.Scop.RemoveStmt(st)
			s.count(emptyStatements, 1)
			continue
		}
		for i := len(st.Accesses) - 1; i >= 0; i-- {
			if access := st.Accesses[i]; access.Exact && len(s.Of(access)) == 0 {
				st.ReplaceUses(access.Instr, ir.Poison(access.ValueType()))
				st.Remove(access.Instr)
				s.count(emptyAccesses, 1)
			}
		}
	}
}

// sweep removes the instructions that serve no write, and the statements that have none.
func (s *simplifier) sweep() {
	for _, st := range s.Scop.Stmts {
		instrs, accesses := st.Sweep()
		s.count(deadInstructions, instrs)
		s.count(deadAccesses, accesses)
		// A loop that depends on data might never end.
		if len(st.Effects()) == 0 && !st.HasLoop() {
			s.Scop.RemoveStmt(st)
			s.count(emptyStatements, 1)
		}
	}
}

// instances returns the instances for which access runs.
func (s *simplifier) instances(st *scop.Stmt, access *scop.Access) isl.Set {
	instances := s.Domain(st).Space().EmptySet()
	for _, t := range s.Of(access) {
		instances = instances.Union(t.Cells.Domain())
	}
	return instances
}

// restrict makes an exact access skip all instances but those in keep.
func (s *simplifier) restrict(st *scop.Stmt, access *scop.Access, keep isl.Set) {
	access.SetRelation(s.Arena, st, access.Relation(s.Arena, st).IntersectDomain(keep.ToUnion()))
}

func (s *simplifier) report(job *pipeline.Job) {
	var done []string
	for _, what := range []edit{
		redundantWrites, overwrittenWrites, coalescedWrites, emptyAccesses,
		deadAccesses, deadInstructions, deadInstances, emptyStatements, twinStatements,
	} {
		if n := s.counts[what]; n > 0 {
			s.Scop.Count("simplify."+string(what), n)
			done = append(done, fmt.Sprintf("%s (%d)", strings.ReplaceAll(string(what), "-", " "), n))
		}
	}
	if n := s.counts[detachedTotals]; n > 0 {
		s.Scop.Count("simplify."+string(detachedTotals), n)
	}
	if s.edits > 0 {
		s.Scop.Changed = true
		s.Scop.RemoveUnusedStorage(s.Arena)
	}
	if len(done) > 0 {
		job.Remark(remark.Remark{Kind: remark.Passed, Reason: simplified, Message: "removed " + strings.Join(done, ", ")})
	}
	for _, t := range s.keptStoreBacks() {
		job.Remark(remark.Remark{
			Kind: remark.Missed, Reason: writeKept, Location: t.Stmt.Location,
			Message: fmt.Sprintf("a value is stored back to %s, but the element may have been written since it was loaded", t.Array.Label),
		})
	}
}
