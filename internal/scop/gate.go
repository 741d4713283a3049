package scop

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// Gate returns the read of a byte of our own without which an instance does nothing, or nil.
func (st *Stmt) Gate() *Access {
	entry, exit := st.Body.Blocks[0], st.Body.Blocks[len(st.Body.Blocks)-1]
	branch := entry.Terminator()
	if branch.Op != ir.Br || len(branch.Targets) != 2 || branch.Targets[1] != exit || branch.Targets[0] != st.Body.Blocks[1] || len(exit.Instrs) > 1 || st.HasLoop() {
		return nil
	}
	test, _ := branch.Args[0].(*ir.Instr)
	if test == nil || test.Op != ir.ICmp || test.Pred != "ne" || test.Args[1].Ref() != "0" || !test.Args[0].Type().Equal(ir.IntType(8)) ||
		slices.ContainsFunc(st.Effects(), func(in *ir.Instr) bool { return in.Block == entry }) {
		return nil
	}
	if read := st.LoadOf(test.Args[0]); read != nil && read.Kind == KindValue {
		return read
	}
	return nil
}

// Opened returns a copy of a statement for the instances that pass its [Stmt.Gate]. It has the same accesses.
func (st *Stmt) Opened() *Stmt {
	c := *st
	c.detach()
	blocks := c.Body.Blocks
	entry, open := blocks[0], blocks[1]
	branch := entry.Terminator()
	if len(blocks) > 3 {
		branch.Args, branch.Targets = nil, branch.Targets[:1]
		return &c
	}
	entry.Instrs = entry.Instrs[:len(entry.Instrs)-1]
	for _, in := range slices.Concat(open.Instrs[:len(open.Instrs)-1], blocks[2].Instrs) {
		entry.Append(in)
	}
	c.Body.Blocks = blocks[:1]
	return &c
}
