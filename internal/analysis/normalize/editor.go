package normalize

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// An editor adds blocks and instructions to a function.
type editor struct {
	m     *ir.Module
	patch *ir.Patch
	f     *ir.Func
	taken map[string]bool
	count int
	// expanded are the calls that have been given a quicker path, or cannot be.
	expanded map[*ir.Instr]bool
	// before lists the new blocks by the block that they lead to.
	before map[*ir.Block][]*ir.Block
}

func newEditor(m *ir.Module, patch *ir.Patch, f *ir.Func) *editor {
	e := &editor{m: m, patch: patch, f: f, taken: map[string]bool{}, expanded: map[*ir.Instr]bool{}, before: map[*ir.Block][]*ir.Block{}}
	for _, p := range f.Params {
		e.taken[p.Name] = true
	}
	for in := range f.Instrs {
		e.taken[in.Name], e.taken[in.Block.Name] = true, true
	}
	return e
}

func (e *editor) name(stem string) string {
	for {
		e.count++
		if name := stem + "." + strconv.Itoa(e.count); !e.taken[name] {
			e.taken[name] = true
			return name
		}
	}
}

func (e *editor) flush() {
	var blocks []*ir.Block
	var place func(b *ir.Block)
	place = func(b *ir.Block) {
		for _, earlier := range e.before[b] {
			place(earlier)
		}
		blocks = append(blocks, b)
	}
	for _, b := range e.f.Blocks {
		place(b)
	}
	e.f.Blocks = blocks
	clear(e.before)
}

// funnel leads the edges from preds to target through one new block. It returns nil if an edge cannot be split.
func (e *editor) funnel(preds []*ir.Block, target *ir.Block, stem string) *ir.Block {
	for _, p := range preds {
		if t := p.Terminator(); t.Opaque != nil || t.Op == ir.Invoke && t.Targets[1] == target {
			return nil
		}
	}
	via := &ir.Block{Name: e.name(stem)}
	for _, phi := range cfg.Phis(target) {
		e.splitPhi(phi, preds, via)
	}
	jump := via.Append(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: []*ir.Block{target}})
	for _, p := range preds {
		t := p.Terminator()
		for i, s := range t.Targets {
			if s == target {
				t.Targets[i] = via
			}
		}
		if place := t.Metadata("dbg"); place != "" {
			jump.Meta = []ir.Attachment{{Kind: "dbg", Node: place}}
		}
	}
	e.before[target] = append(e.before[target], via)
	return via
}

// splitPhi moves the values that phi takes from preds into via.
func (e *editor) splitPhi(phi *ir.Instr, preds []*ir.Block, via *ir.Block) {
	moved := &ir.Instr{Op: ir.Phi, Typ: phi.Typ}
	args, targets := phi.Args, phi.Targets
	phi.Args, phi.Targets = nil, nil
	for i, p := range targets {
		to := phi
		if slices.Contains(preds, p) {
			to = moved
		}
		to.Args, to.Targets = append(to.Args, args[i]), append(to.Targets, p)
	}
	v := onlyValue(moved, nil)
	if v == nil {
		moved.Name = e.name("merged")
		v = via.Append(moved)
	}
	phi.Args, phi.Targets = append(phi.Args, v), append(phi.Targets, via)
}

// splitBefore moves an instruction, and those after it, into a new block. The old one is left without a terminator.
func (e *editor) splitBefore(first *ir.Instr) *ir.Block {
	b, rest := first.Block, &ir.Block{Name: e.name("body")}
	at := slices.Index(b.Instrs, first)
	for _, in := range b.Instrs[at:] {
		rest.Append(in)
	}
	b.Instrs = b.Instrs[:at:at]
	renameInputs(b, rest)
	e.f.Blocks = slices.Insert(e.f.Blocks, slices.Index(e.f.Blocks, b)+1, rest)
	return rest
}

// renameInputs tells the PHIs after a block that it has taken over the terminator of another.
func renameInputs(old, b *ir.Block) {
	for _, next := range b.Succs() {
		for _, phi := range cfg.Phis(next) {
			for i, from := range phi.Targets {
				if from == old {
					phi.Targets[i] = b
				}
			}
		}
	}
}

// cloneBlocks adds a copy of blocks ahead of another, and returns the copy of each. It uses the given
// values in place of their keys, and adds its own to them.
func (e *editor) cloneBlocks(blocks []*ir.Block, values map[ir.Value]ir.Value, ahead *ir.Block) map[*ir.Block]*ir.Block {
	copies := map[*ir.Block]*ir.Block{}
	for _, b := range blocks {
		copies[b] = &ir.Block{Name: e.name("copy")}
		for _, in := range b.Instrs {
			c := copies[b].Append(in.Clone())
			if values[in] = c; in.Name != "" {
				c.Name = e.name("copy")
			}
		}
		e.before[ahead] = append(e.before[ahead], copies[b])
	}
	for _, b := range blocks {
		for _, in := range copies[b].Instrs {
			substitute(in, values)
			for i, target := range in.Targets {
				in.Targets[i] = cmp.Or(copies[target], target)
			}
		}
	}
	return copies
}

// copyBlocks is cloneBlocks for blocks of the function itself, which only PHIs use from outside.
func (e *editor) copyBlocks(blocks []*ir.Block, values map[ir.Value]ir.Value, ahead *ir.Block) map[*ir.Block]*ir.Block {
	copies := e.cloneBlocks(blocks, values, ahead)
	for _, b := range blocks {
		for _, exit := range b.Succs() {
			for _, phi := range cfg.Phis(exit) {
				if v := cfg.Incoming(phi, b); copies[exit] == nil {
					phi.Args, phi.Targets = append(phi.Args, cmp.Or(values[v], v)), append(phi.Targets, copies[b])
				}
			}
		}
	}
	return copies
}

func substitute(in *ir.Instr, values map[ir.Value]ir.Value) {
	for operand := range in.Operands {
		*operand = cmp.Or(values[*operand], *operand)
	}
}

// redirect makes the edges from b to one block lead to another, which has no PHIs.
func redirect(b, from, to *ir.Block) {
	for i, s := range b.Succs() {
		if s == from {
			b.Terminator().Targets[i] = to
			dropEdge(b, from)
		}
	}
}

// dropEdge takes one input for pred out of the PHIs of b.
func dropEdge(pred, b *ir.Block) {
	for _, phi := range cfg.Phis(b) {
		if i := slices.Index(phi.Targets, pred); i >= 0 {
			phi.Args, phi.Targets = slices.Delete(phi.Args, i, i+1), slices.Delete(phi.Targets, i, i+1)
		}
	}
}

// jumpOnly turns the terminator of b into a jump to one of its targets.
func jumpOnly(b, target *ir.Block) {
	t := b.Terminator()
	for i, s := range t.Targets {
		if i != slices.Index(t.Targets, target) {
			dropEdge(b, s)
		}
	}
	t.Op, t.Args, t.Targets = ir.Br, nil, []*ir.Block{target}
	t.Meta = slices.DeleteFunc(t.Meta, func(m ir.Attachment) bool { return m.Kind != "dbg" && m.Kind != "llvm.loop" })
}

// definedIn reports whether v is an instruction of the loop.
func definedIn(fn *flow.Func, l *cfg.Loop, v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && fn.Loops.Holds(l, in.Block)
}

// instr returns v if it is an instruction with one of the opcodes, or nil.
func instr(v ir.Value, ops ...ir.Opcode) *ir.Instr {
	if in, ok := v.(*ir.Instr); ok && slices.Contains(ops, in.Op) {
		return in
	}
	return nil
}
