package scopfile

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// origin returns a digest of those parts of a model that no import may change.
func origin(u *pipeline.Unit, s *scop.Scop) string {
	digest, m := sha256.New(), message(u, s)
	for _, p := range s.Params {
		fmt.Fprintln(digest, p.Name, p.Value.Ref())
	}
	for _, inv := range m.GetInvariants() {
		fmt.Fprintln(digest, inv.GetInstruction(), inv.GetSame(), inv.GetWhen())
	}
	for _, check := range s.Checks {
		fmt.Fprintln(digest, check.Cond.Key())
	}
	for _, array := range s.Arrays {
		if array.Class == scop.Original || array.LiveOut {
			fmt.Fprintln(digest, array.Name, array.LiveOut, array.Rank())
		}
	}
	for _, st := range s.Stmts {
		if st.Kind != scop.CopyStmt {
			fmt.Fprintln(digest, st.Domain, st.Location, st.Body)
		}
	}
	fmt.Fprintln(digest, s.Known, m.GetDetection().GetRegion().GetBlocks())
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// migrate puts what a file may have changed in an earlier model of a nest onto today's: the schedule,
// the relations, new storage and copies, and further assumptions. The guard and the instructions are today's.
func migrate(u *pipeline.Unit, today *scop.Scop, stored *pb.Scop) (*scop.Scop, error) {
	m := message(u, today)
	m.Schedule, m.MaxBytes, m.Counts = stored.GetSchedule(), stored.GetMaxBytes(), stored.GetCounts()
	m.Assumptions.Worthwhile = stored.GetAssumptions().GetWorthwhile()
	for _, array := range stored.GetArrays() {
		i := slices.IndexFunc(m.GetArrays(), func(a *pb.Array) bool { return a.GetName() == array.GetName() })
		switch {
		case i >= 0:
			m.Arrays[i].PrivateDepth = array.GetPrivateDepth()
		case array.GetStorage() != pb.Array_STORAGE_ORIGINAL && !array.GetLiveOut():
			m.Arrays = append(m.Arrays, array)
		}
	}
	for _, st := range stored.GetStatements() {
		if err := migrateStatement(m, st); err != nil {
			return nil, err
		}
	}
	s, err := wire.NewDecoder(u.Module, u.Func).Edited(today, m)
	if err != nil {
		return nil, err
	}
	return s, isl.With(0, func(a *isl.Arena) error {
		s.Assumed = a.Set(s.Assumed).Intersect(a.Set(isl.Text(stored.GetAssumptions().GetAssumed()))).Text()
		return nil
	})
}

func migrateStatement(m *pb.Scop, stored *pb.Statement) error {
	i := slices.IndexFunc(m.GetStatements(), func(st *pb.Statement) bool { return st.GetName() == stored.GetName() })
	if i < 0 && stored.GetKind() == pb.Statement_KIND_COPY {
		m.Statements = append(m.Statements, stored)
		return nil
	}
	if i < 0 || len(m.Statements[i].GetAccesses()) != len(stored.GetAccesses()) {
		return fmt.Errorf("the nest no longer has a statement like %s; export it again", stored.GetName())
	}
	for k, access := range stored.GetAccesses() {
		if access.GetLatest() != access.GetOriginal() {
			m.Statements[i].Accesses[k].Latest = access.GetLatest()
		}
	}
	return nil
}
