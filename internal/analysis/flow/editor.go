package flow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// An editor adds blocks to a function.
type editor struct {
	f     *ir.Func
	taken map[string]bool
	count int
	// before lists the new blocks by the block that they lead to.
	before map[*ir.Block][]*ir.Block
}

func newEditor(f *ir.Func) *editor {
	e := &editor{f: f, taken: map[string]bool{}, before: map[*ir.Block][]*ir.Block{}}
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
			return name
		}
	}
}

func (e *editor) flush() {
	var blocks []*ir.Block
	for _, b := range e.f.Blocks {
		blocks = append(append(blocks, e.before[b]...), b)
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

// splitAfterPhis moves the other instructions of b, its terminator too, into a new block.
func (e *editor) splitAfterPhis(b *ir.Block) *ir.Block {
	rest, phis := &ir.Block{Name: e.name("body")}, len(cfg.Phis(b))
	for _, in := range b.Instrs[phis:] {
		rest.Append(in)
	}
	b.Instrs = b.Instrs[:phis:phis]
	for _, next := range rest.Succs() {
		for _, phi := range cfg.Phis(next) {
			for i, from := range phi.Targets {
				if from == b {
					phi.Targets[i] = rest
				}
			}
		}
	}
	e.f.Blocks = slices.Insert(e.f.Blocks, slices.Index(e.f.Blocks, b)+1, rest)
	return rest
}

// copyBlocks adds a copy of blocks, which only PHIs use from outside, ahead of another, and returns
// that of the first. It uses the given values in place of their keys, and adds its own to them.
func (e *editor) copyBlocks(blocks []*ir.Block, values map[ir.Value]ir.Value, ahead *ir.Block) *ir.Block {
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
		for _, exit := range b.Succs() {
			for _, phi := range cfg.Phis(exit) {
				if v := cfg.Incoming(phi, b); copies[exit] == nil {
					phi.Args, phi.Targets = append(phi.Args, cmp.Or(values[v], v)), append(phi.Targets, copies[b])
				}
			}
		}
	}
	return copies[blocks[0]]
}

func substitute(in *ir.Instr, values map[ir.Value]ir.Value) {
	for operand := range in.Operands {
		*operand = cmp.Or(values[*operand], *operand)
	}
}
