package scop

import (
	"maps"
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// Clone returns a copy of s that can be edited on its own, statement bodies included.
// It shares what no pass edits: the detection context, source loops, expressions and the working copy.
func (s *Scop) Clone() *Scop {
	c := *s
	c.Invariants = cloneEach(s.Invariants, func(v *Invariant) { v.Same = slices.Clone(v.Same) })
	c.Params = cloneEach(s.Params, func(*Param) {})
	c.Arrays = cloneEach(s.Arrays, func(a *Array) { a.Strides, a.Sizes = slices.Clone(a.Strides), slices.Clone(a.Sizes) })
	c.Stmts = cloneEach(s.Stmts, (*Stmt).detach)
	c.Checks, c.Counts = slices.Clone(s.Checks), maps.Clone(s.Counts)
	if s.Schedule != nil {
		c.Schedule = s.Schedule.Clone()
	}
	return &c
}

// detach gives a shallow copy of a statement its own body and accesses.
func (st *Stmt) detach() {
	original := slices.Collect(st.Body.Instrs)
	st.Body = st.Body.Clone()
	copies := make(map[*ir.Instr]*ir.Instr, len(original))
	for in := range st.Body.Instrs {
		copies[original[len(copies)]] = in
	}
	st.Loops, st.Inputs = slices.Clone(st.Loops), slices.Clone(st.Inputs)
	st.Accesses = cloneEach(st.Accesses, func(a *Access) { a.Instr, a.Incoming = copies[a.Instr], slices.Clone(a.Incoming) })
}

// cloneEach copies each element, and lets detach replace what the copy still shares.
func cloneEach[T any](list []*T, detach func(*T)) []*T {
	copies := slices.Clone(list)
	for i, element := range list {
		copies[i] = new(*element)
		detach(copies[i])
	}
	return copies
}
