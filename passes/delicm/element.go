package delicm

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// mapAll offers the element of each array store to the scalars that its value comes from.
// The writes of a scalar that moves are stores in their turn.
func (m *mapper) mapAll() {
	var stores []*scop.Access
	for _, st := range m.Scop.Stmts {
		stores = append(stores, st.Accesses...)
	}
	refusals := map[*scop.Array]*dataflow.Touch{}
	for i := 0; i < len(stores); i++ {
		for _, scalar := range m.offeredTo(stores[i]) {
			touches := m.Of(stores[i])
			if len(touches) == 0 {
				break
			}
			store, writes := touches[0], m.Writes(scalar)
			align := store.Access.Instr.Align
			if !m.mapOnto(scalar, store) {
				refusals[scalar] = store
				continue
			}
			for _, write := range writes {
				// The store may go, and with it the only sign that the array is in a packed struct.
				write.Access.Instr.Align = align
				stores = append(stores, write.Access)
			}
			delete(refusals, scalar)
			m.Scop.Count("delicm.mapped", 1)
			m.job.Remark(remark.Remark{
				Kind: remark.Passed, Reason: mapped, Location: store.Stmt.Location,
				Message: fmt.Sprintf("%s is kept in the element of %s that it ends in", scalar.Label, store.Array.Label),
			})
		}
	}
	for _, scalar := range m.Scop.Arrays {
		if store := refusals[scalar]; store != nil {
			m.job.Remark(remark.Remark{
				Kind: remark.Missed, Reason: notMapped, Location: store.Stmt.Location,
				Message: fmt.Sprintf("%s stays a scalar: no one element of %s is free for as long as it lives", scalar.Label, store.Array.Label),
			})
		}
	}
}

// offeredTo returns the scalars that could live in the element that store overwrites: those that it
// is computed from, and those that get the same value.
func (m *mapper) offeredTo(store *scop.Access) []*scop.Array {
	touches := m.Of(store)
	if len(touches) != 1 || !store.Exact || !m.Kills(touches[0]) || touches[0].Array.Class == scop.Register {
		return nil
	}
	st, array := touches[0].Stmt, touches[0].Array
	scalars := m.operands(st, store)
	for _, other := range st.Accesses {
		scalar := m.scalarOf(other)
		if scalar != nil && other.IsWrite() && other.Instr.Args[0] == store.Instr.Args[0] && !slices.Contains(scalars, scalar) {
			scalars = append(scalars, scalar)
		}
	}
	return slices.DeleteFunc(scalars, func(scalar *scop.Array) bool {
		return scalar.LiveOut || !scalar.Elem.Equal(array.Elem) || !scalar.Elem.Equal(store.ValueType())
	})
}

// mapOnto moves scalar to the element that store writes in the same iteration of the loops that
// enclose them all.
func (m *mapper) mapOnto(scalar *scop.Array, store *dataflow.Touch) bool {
	touches := m.Touching(scalar)
	depth := len(store.Loops)
	for _, t := range touches {
		if t.Access.IsWrite() && !m.Kills(t) {
			return false
		}
		depth = min(depth, t.SharedLoops(store.Placed))
	}
	element := store.Prefix(depth).Reverse().ApplyRange(store.Cells) // { Time[] -> Array[] }
	if len(touches) == 0 || !element.IsSingleValued() {
		return false
	}
	// The scalar may also live in iterations whose result another statement stores.
	if wider := element.AffineHull().ToMap(); wider.IsSingleValued() {
		element = wider
	}
	return m.tryMove(touches, store.Array, element, false) || m.tryMove(touches, store.Array, element, true)
}

// tryMove moves touches to element { Time[] -> Array[] }. With trim, it drops the instances of
// writes that nothing reads: ahead of a loop that does not run, the element may not be written at all.
func (m *mapper) tryMove(touches []*dataflow.Touch, target *scop.Array, element isl.Map, trim bool) bool {
	move := move{mapper: m, target: target}
	trimmed := false
	for _, t := range touches {
		instances := t.Cells.Domain()
		if trim && t.Access.IsWrite() {
			if seen := m.seen(t); !m.Covers(seen, instances) && len(t.Loops) == element.Dim(isl.In) {
				instances, trimmed = seen, true
			}
		}
		cells := t.Prefix(element.Dim(isl.In)).ApplyRange(element).IntersectDomain(instances)
		if !m.Covers(cells.Domain(), instances) {
			return false
		}
		move.add(t, cells)
	}
	if trim && !trimmed || !move.isSafe() {
		return false
	}
	move.apply()
	return true
}

// seen returns the instances of a scalar's write that some read sees.
func (m *mapper) seen(write *dataflow.Touch) isl.Set {
	seen := write.Cells.Domain().Space().EmptySet()
	for _, read := range m.Reads(write.Array) {
		for _, source := range m.Flow(read).Sources {
			if source.Write == write {
				seen = seen.Union(source.From.Range())
			}
		}
	}
	return seen.Coalesce()
}
