package delicm

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A move sends all accesses of one scalar to cells of the target.
type move struct {
	*mapper
	target *scop.Array
	// before and after hold each touch as it is, and as it would be.
	before, after []*dataflow.Touch
}

func (m *move) add(t *dataflow.Touch, cells isl.Map) {
	m.before, m.after = append(m.before, t), append(m.after, t.Redirected(m.target, cells))
}

// isSafe reports whether each read, and the code after the SCoP, would see the values that it sees
// now. It may take all earlier values to be unchanged, by induction over time.
func (m *move) isSafe() bool {
	writes := m.Writes(m.target)
	for _, t := range m.after {
		if t.Access.IsWrite() {
			writes = append(writes, t)
		}
	}
	for _, read := range m.Reads(m.target) {
		if !m.keepsValues(read, m.FlowAmong(read, writes)) {
			return false
		}
	}
	for i, read := range m.after {
		if read.Access.IsWrite() {
			continue
		}
		// A scalar may be read before it is set; an element may not even exist then.
		flow := m.FlowAmong(read, writes)
		if m.target.Class != scop.Register && !m.Never(flow.Initial.Domain()) || !m.keepsValues(m.before[i], flow) {
			return false
		}
	}
	return m.target.Class == scop.Register && !m.target.LiveOut || m.keepsFinalValues(m.FinalAmong(m.target, writes))
}

// keepsValues reports whether the new flow into read brings the same values as the present one.
func (m *move) keepsValues(read *dataflow.Touch, flow *dataflow.Flow) bool {
	old := m.Flow(read)
	for _, source := range flow.Sources {
		changed := changedPairs(source, old)
		readers := changed.Domain()
		if !m.Never(readers) && !m.Covers(m.Stored(source.Write, changed).Same(m.Content(read), readers), readers) {
			return false
		}
	}
	return true
}

// changedPairs returns the part of source that old lacks.
func changedPairs(source dataflow.Source, old *dataflow.Flow) isl.Map {
	for _, was := range old.Sources {
		if was.Write.Access == source.Write.Access && was.Write.Run == source.Write.Run {
			return source.From.Subtract(was.From)
		}
	}
	return source.From
}

// keepsFinalValues reports whether the scalar leaves in a cell only what the program leaves there
// now. So it never writes an element that the program does not write.
func (m *move) keepsFinalValues(final *dataflow.Flow) bool {
	old := m.Final(m.target)
	for _, source := range final.Sources {
		if !slices.Contains(m.after, source.Write) {
			continue
		}
		cells := source.From.Domain()
		same, stored := cells.Space().EmptySet(), m.Stored(source.Write, source.From)
		for _, was := range old.Sources {
			same = same.Union(stored.Same(m.Stored(was.Write, was.From), cells))
		}
		if old.Blurred || !m.Covers(same, cells) {
			return false
		}
	}
	return true
}

func (m *move) apply() {
	for i, t := range m.before {
		others := t.Access.Relation(m.Arena, t.Stmt).SubtractDomain(t.Cells.Domain().ToUnion())
		t.Access.SetRelation(m.Arena, t.Stmt, others.Union(m.after[i].Cells.ToUnion()))
	}
	m.Scop.Changed = true
	m.Refresh()
}
