package simplify

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// joinTwins makes one statement of two that do the same in different iterations of the same loops.
// The guard of a rotated loop leaves such twins: one starts the accumulator, the other stands in
// for the loop where it is empty.
func (s *simplifier) joinTwins() {
	shapes := map[string][]*dataflow.Run{}
	for _, st := range s.Scop.Stmts {
		run := s.plainRun(st)
		if run == nil {
			continue
		}
		shape := shapeOf(st)
		for _, earlier := range shapes[shape] {
			if s.areTwins(earlier, run) && (s.absorb(earlier, run) || s.absorb(run, earlier)) {
				s.count(twinStatements, 1)
				return
			}
		}
		shapes[shape] = append(shapes[shape], run)
	}
}

// plainRun returns the one run of a statement that is one block with exact accesses, and that uses
// its loop counters for nothing else. Otherwise it returns nil.
func (s *simplifier) plainRun(st *scop.Stmt) *dataflow.Run {
	if len(st.Body.Blocks) > 1 || len(st.Accesses) == 0 ||
		slices.ContainsFunc(st.Inputs, func(in scop.Input) bool { return in.Index != nil }) ||
		slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return !a.Exact || len(s.Of(a)) != 1 }) {
		return nil
	}
	leaves := slices.DeleteFunc(s.Scop.Schedule.Leaves(), func(leaf scop.Placed) bool { return leaf.Stmt != st.Name })
	if len(leaves) > 1 {
		return nil
	}
	return s.Of(st.Accesses[0])[0].Run
}

// shapeOf returns the body of st without names and metadata.
func shapeOf(st *scop.Stmt) string {
	body := st.Body.Clone()
	body.Name, body.Blocks[0].Name = "f", "b"
	for i, p := range body.Params {
		p.Name = "p" + strconv.Itoa(i)
	}
	for i, in := range body.Blocks[0].Instrs {
		if in.Name != "" {
			in.Name = "v" + strconv.Itoa(i)
		}
		in.Meta, in.Records = nil, nil
		if st.HasAccess(st.Body.Blocks[0].Instrs[i]) {
			in.Align = 0
		}
	}
	return body.String()
}

func (s *simplifier) areTwins(first, second *dataflow.Run) bool {
	if !slices.Equal(first.Loops, second.Loops) || first.Times.Dim(isl.In) != second.Times.Dim(isl.In) ||
		!slices.EqualFunc(first.Stmt.Inputs, second.Stmt.Inputs, scop.Input.Equal) {
		return false
	}
	for i, access := range first.Stmt.Accesses {
		if s.Of(access)[0].Array != s.Of(second.Stmt.Accesses[i])[0].Array {
			return false
		}
	}
	mine, theirs := s.Domain(first.Stmt), s.Domain(second.Stmt).SetTupleName(first.Stmt.Name)
	return mine.IsDisjoint(theirs) && isConvex(mine.Union(theirs)) &&
		s.Arena.Map(first.Time).IsEqual(s.Arena.Map(second.Time).SetTupleName(isl.In, first.Stmt.Name))
}

func isConvex(set isl.Set) bool { return set.Coalesce().NBasicSet() == 1 }

// absorb gives host the instances of guest, if one formula serves each access of both and no
// statement between the two minds.
func (s *simplifier) absorb(host, guest *dataflow.Run) bool {
	name := host.Stmt.Name
	domain := s.Domain(host.Stmt).Union(s.Domain(guest.Stmt).SetTupleName(name)).Coalesce()
	relations := make([]isl.Map, len(host.Stmt.Accesses))
	for i, access := range guest.Stmt.Accesses {
		moved := s.Of(access)[0]
		both := s.Of(host.Stmt.Accesses[i])[0].Cells.Union(moved.Cells.SetTupleName(isl.In, name))
		relations[i] = both.AffineHull().ToMap().IntersectDomain(domain)
		if !relations[i].IsEqual(both) || s.isBlocked(moved, host) {
			return false
		}
	}
	host.Stmt.Domain = domain.Text()
	for i, access := range host.Stmt.Accesses {
		access.SetRelation(s.Arena, host.Stmt, relations[i].ToUnion())
	}
	s.Scop.RemoveStmt(guest.Stmt)
	return true
}

// isBlocked reports whether moved would pass an access to its cell on the way to host.
func (s *simplifier) isBlocked(moved *dataflow.Touch, host *dataflow.Run) bool {
	return slices.ContainsFunc(s.Touching(moved.Array), func(t *dataflow.Touch) bool {
		between := min(moved.Index, host.Index) < t.Index && t.Index < max(moved.Index, host.Index)
		return between && moved.MayConflict(*t) &&
			!s.Never(moved.SameCell(*t).Intersect(moved.Together(t.Run, len(moved.Loops))).Wrap())
	})
}
