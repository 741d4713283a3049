package delicm

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// mergeAll merges related scalars until no pair is left; those that later code uses only if asked.
func (m *mapper) mergeAll(liveOut bool) {
	for again := true; again; {
		again = false
		for _, pair := range m.related() {
			if pair[0].LiveOut {
				pair[0], pair[1] = pair[1], pair[0]
			}
			if !pair[0].LiveOut && (liveOut || !pair[1].LiveOut) && m.merge(pair[0], pair[1]) {
				again = true
			}
		}
	}
}

// merge moves one scalar into another, unless they hold different values at the same time.
func (m *mapper) merge(scalar, into *scop.Array) bool {
	touches := m.Touching(scalar)
	pair := [2]*scop.Array{scalar, into}
	if len(touches) == 0 || len(m.Touching(into)) == 0 || !scalar.Elem.Equal(into.Elem) || m.refused[pair] {
		return false
	}
	move := move{mapper: m, target: into}
	for _, t := range touches {
		move.add(t, t.Cells.SetTupleName(isl.Out, into.Name))
	}
	if !move.isSafe() {
		m.refused[pair], m.refused[[2]*scop.Array{into, scalar}] = true, true
		return false
	}
	move.apply()
	m.removeSelfCopies(into)
	m.merges++
	return true
}

// related returns the pairs of scalars that look like one variable: first those that hold the same
// value, then the steps of a recurrence.
func (m *mapper) related() [][2]*scop.Array {
	var copies, updates [][2]*scop.Array
	inputs := map[*scop.Array][]*scop.Array{}
	for _, st := range m.Scop.Stmts {
		for i, write := range st.Accesses {
			scalar := m.scalarOf(write)
			if scalar == nil || !write.IsWrite() {
				continue
			}
			value := write.Instr.Args[0]
			for _, other := range st.Accesses[:i] {
				twin := m.scalarOf(other)
				if twin != nil && twin != scalar && (other.Instr == value || other.IsWrite() && other.Instr.Args[0] == value) {
					copies = append(copies, [2]*scop.Array{scalar, twin})
				}
			}
			for _, operand := range m.operands(st, write) {
				if operand != scalar {
					updates = append(updates, [2]*scop.Array{scalar, operand})
					inputs[scalar] = append(inputs[scalar], operand)
				}
			}
		}
	}
	return append(copies, slices.DeleteFunc(updates, func(pair [2]*scop.Array) bool {
		return !dependsOn(inputs, pair[1], pair[0])
	})...)
}

// dependsOn reports whether scalar is computed, in any number of steps, from source.
func dependsOn(inputs map[*scop.Array][]*scop.Array, scalar, source *scop.Array) bool {
	reached := []*scop.Array{scalar}
	for i := 0; i < len(reached); i++ {
		for _, input := range inputs[reached[i]] {
			if !slices.Contains(reached, input) {
				reached = append(reached, input)
			}
		}
	}
	return slices.Contains(reached, source)
}

// removeSelfCopies removes the stores that a merge has turned into x = x. Left in a loop, they would
// hide from the next one where a value comes from.
func (m *mapper) removeSelfCopies(array *scop.Array) {
	var copies []*dataflow.Touch
	for _, write := range m.Writes(array) {
		if !write.Access.Exact || len(m.Of(write.Access)) != 1 || m.Repeats(write) {
			continue
		}
		loads := m.Of(write.Stmt.LoadOf(write.Access.Instr.Args[0]))
		if len(loads) != 1 || loads[0].Array != array || m.Repeats(loads[0]) || !write.Cells.IsSubset(loads[0].Cells) {
			continue
		}
		between := func(t *dataflow.Touch) bool {
			return t.Stmt == write.Stmt && loads[0].Ref.Access < t.Ref.Access && t.Ref.Access < write.Ref.Access && !slices.Contains(copies, t)
		}
		if !slices.ContainsFunc(m.Writes(array), between) {
			copies = append(copies, write)
		}
	}
	for _, write := range copies {
		write.Stmt.Remove(write.Access.Instr)
		write.Stmt.Sweep()
	}
	m.Refresh()
}
