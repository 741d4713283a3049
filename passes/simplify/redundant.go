package simplify

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// maxPieces bounds the convex pieces into which removing redundant instances may cut a write.
const maxPieces = 4

// removeRedundant removes the writes that store what their cell already holds. Memory stays the
// same without them, so all are judged on one model.
func (s *simplifier) removeRedundant() {
	var edits []func()
	for _, st := range s.Scop.Stmts {
		for _, write := range st.Accesses {
			value := write.TryGetValueStored()
			if value == nil || !write.Exact || !mayBeInMemory(st, value) || s.quick && (s.copiesScalar(st, write, value) || s.setsResult(st, write, value)) {
				continue
			}
			what := coalescedWrites
			if st.LoadOf(value) != nil {
				what = redundantWrites
			}
			all := s.instances(st, write)
			same, storedBack := s.unchanged(st, write, value, all)
			rest := all.Subtract(storedBack).Coalesce()
			switch {
			case s.Covers(same, all):
				edits = append(edits, func() { st.Remove(write.Instr) })
				s.count(what, 1)
			case !s.Never(storedBack) && rest.NBasicSet() <= maxPieces:
				edits = append(edits, func() { s.restrict(st, write, rest) })
				s.count(what, 1)
			}
		}
	}
	for _, edit := range edits {
		edit()
	}
}

// mayBeInMemory rules out a fresh result that has only one store.
func mayBeInMemory(st *scop.Stmt, value ir.Value) bool {
	if _, computed := value.(*ir.Instr); !computed || st.LoadOf(value) != nil {
		return true
	}
	return len(storesOf(st, value)) > 1
}

// copiesScalar reports whether write takes the value of one scalar to another. Chains of such copies
// are slow to follow, and delicm merges them.
func (s *simplifier) copiesScalar(st *scop.Stmt, write *scop.Access, value ir.Value) bool {
	load := st.LoadOf(value)
	return load != nil && load.Latest != write.Latest && s.isScalar(load) && s.isScalar(write)
}

// setsResult reports whether write goes to an array that outlives the SCoP, and does not just put back what it loads.
func (s *simplifier) setsResult(st *scop.Stmt, write *scop.Access, value ir.Value) bool {
	load := st.LoadOf(value)
	if s.isScalar(write) || load != nil && s.isScalar(load) {
		return false
	}
	return !slices.ContainsFunc(s.Of(write), func(t *dataflow.Touch) bool {
		return !t.Array.LiveOut || load != nil && slices.ContainsFunc(s.Of(load), func(from *dataflow.Touch) bool {
			return from.Run == t.Run && from.Array == t.Array && t.Cells.IsSubset(from.Cells)
		})
	})
}

func storesOf(st *scop.Stmt, value ir.Value) []*scop.Access {
	return slices.DeleteFunc(slices.Clone(st.Accesses), func(a *scop.Access) bool {
		stored := a.TryGetValueStored()
		return !a.Exact || stored == nil || !ir.SameValue(stored, value)
	})
}

// unchanged returns the instances in which write stores what its cell holds, and of those the ones
// worth removing on their own: where the value always comes from one load of that array. Cutting
// other writes, such as that of an accumulator whose loop is empty, would only tie iterations together.
func (s *simplifier) unchanged(st *scop.Stmt, write *scop.Access, value ir.Value, all isl.Set) (same, storedBack isl.Set) {
	same, storedBack = all.Space().EmptySet(), all.Space().EmptySet()
	stored := s.Computed(st, value, all.Identity())
	for _, t := range s.Of(write) {
		same = same.Union(stored.Same(s.Content(t), all))
		if t.Array.Class != scop.Register && len(s.loadsOf(stored, t, all)) > 0 {
			storedBack = storedBack.Union(stored.Same(s.Version(t), all))
		}
	}
	return same, storedBack
}

// loadsOf returns { Writer[] -> Array[] } for each load of the array of write that gives the stored
// value in all instances.
func (s *simplifier) loadsOf(stored dataflow.Value, write *dataflow.Touch, all isl.Set) []isl.Map {
	var cells []isl.Map
	for _, name := range stored {
		if name.Stmt == nil {
			continue
		}
		for _, load := range s.Of(name.Stmt.LoadOf(name.Value)) {
			if load.Array == write.Array && s.Covers(name.Which.Domain(), all) {
				cells = append(cells, name.Which.ApplyRange(load.Cells))
			}
		}
	}
	return cells
}

// keptStoreBacks returns the writes that put a loaded value back where it came from, and yet stay.
func (s *simplifier) keptStoreBacks() []*dataflow.Touch {
	var kept []*dataflow.Touch
	for _, array := range s.Scop.Arrays {
		for _, t := range s.Writes(array) {
			value := t.Access.TryGetValueStored()
			if array.Class == scop.Register || value == nil || t.Stmt.LoadOf(value) == nil {
				continue
			}
			all := t.Cells.Domain()
			if slices.ContainsFunc(s.loadsOf(s.Computed(t.Stmt, value, all.Identity()), t, all), t.Cells.IsSubset) {
				kept = append(kept, t)
			}
		}
	}
	return kept
}

// coalesce joins partial writes of one value in one block into the later one.
func (s *simplifier) coalesce() {
	for _, st := range s.Scop.Stmts {
		for _, first := range slices.Clone(st.Accesses) {
			value := first.TryGetValueStored()
			if value == nil || !first.Exact {
				continue
			}
			stores := storesOf(st, value)
			for _, second := range stores[slices.Index(stores, first)+1:] {
				if s.join(st, first, second) {
					s.count(coalescedWrites, 1)
					break
				}
			}
		}
	}
}

func (s *simplifier) join(st *scop.Stmt, first, second *scop.Access) bool {
	if first.Instr.Block != second.Instr.Block || first.Mode != second.Mode {
		return false
	}
	cells := first.Relation(s.Arena, st)
	both := cells.Union(second.Relation(s.Arena, st))
	between := st.Accesses[slices.Index(st.Accesses, first)+1 : slices.Index(st.Accesses, second)]
	if !both.IsSingleValued() || slices.ContainsFunc(between, func(a *scop.Access) bool {
		return !a.Relation(s.Arena, st).IsDisjoint(cells)
	}) {
		return false
	}
	second.SetRelation(s.Arena, st, both)
	st.Remove(first.Instr)
	return true
}
