package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// doneMark is the metadata on the branches of a fallback, so that it is never detected again.
const doneMark = "polly-go.done"

// splice puts the calls into f, each in front of its region.
func splice(m *ir.Module, patch *ir.Patch, f *ir.Func, calls []*call, prefix string) error {
	added := map[*ir.Block][]*ir.Block{}
	var slots []*ir.Instr
	for _, c := range calls {
		c.connect(patch.Node("!{}"))
		added[c.region.Entry] = c.blocks
		slots = append(slots, c.slots...)
	}
	var blocks []*ir.Block
	for _, block := range f.Blocks {
		blocks = append(append(blocks, block), added[block]...)
	}
	f.Blocks = blocks
	for _, slot := range slots {
		slot.Block = blocks[0]
	}
	blocks[0].Instrs = append(slots, blocks[0].Instrs...)
	for _, c := range calls {
		dropLifetimes(f, c.scoped)
	}
	b := emit.New(m, patch, f, nil, prefix)
	mergeResults(b, calls)
	for _, c := range calls {
		fenceAfter(b, c.unpaired)
		if inside := slices.Concat(c.blocks, c.region.Blocks); c.leaving != nil {
			onEdges(b, edgesWhere(f, func(from, to *ir.Block) bool { return to == c.region.Exit && slices.Contains(inside, from) }), c.leaving)
		}
	}
	return checkDominance(f)
}

// connect moves the branch that starts the region behind the call.
func (c *call) connect(mark string) {
	entry := c.region.Entry
	branch := entry.Terminator()
	entry.Instrs = entry.Instrs[:len(entry.Instrs)-1]
	entry.Append(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: c.blocks[:1:1]})
	c.original.Append(branch)
	for _, next := range branch.Targets {
		for _, phi := range cfg.Phis(next) {
			for i, from := range phi.Targets {
				if from == entry {
					phi.Targets[i] = c.original
				}
			}
		}
	}
	for _, phi := range cfg.Phis(c.region.Exit) {
		if c.done != nil {
			phi.Args, phi.Targets = append(phi.Args, c.results[phi]), append(phi.Targets, c.done)
			delete(c.results, phi)
		}
	}
	for _, block := range c.region.Blocks {
		end := block.Terminator()
		end.Meta = append(end.Meta, ir.Attachment{Kind: doneMark, Node: mark})
	}
}

// mergeResults makes each use after a region see the value of the version that ran. The values
// pass through stack slots, whose promotion then places the PHIs.
func mergeResults(b *emit.Builder, calls []*call) {
	slots, owner := map[ir.Value]*ir.Instr{}, map[*ir.Block]*call{}
	for _, c := range calls {
		for _, block := range c.region.Blocks {
			owner[block] = c
			for _, in := range slices.Clone(block.Instrs) {
				if result := c.results[in]; result != nil {
					slots[in] = b.Slot(in.Typ)
					insertBefore(b, c.done.Terminator(), func() { b.Store(result, slots[in], 0) })
					insertBefore(b, block.Terminator(), func() { b.Store(in, slots[in], 0) })
				}
			}
		}
	}
	if len(slots) == 0 {
		return
	}
	for _, in := range slices.Collect(b.Func.Instrs) {
		for operand, user := range usePoints(in) {
			if slot := slots[*operand]; slot != nil && owner[user.Block] != owner[(*operand).(*ir.Instr).Block] {
				insertBefore(b, user, func() { *operand = b.Load(slot.Elem, slot, 0) })
			}
		}
	}
	promote.Slots(b.Func)
}

// usePoints yields each operand of in with the instruction at which it is used: for a PHI that is
// the end of the predecessor.
func usePoints(in *ir.Instr) func(yield func(*ir.Value, *ir.Instr) bool) {
	return func(yield func(*ir.Value, *ir.Instr) bool) {
		i := 0
		for operand := range in.Operands {
			user := in
			if in.Op == ir.Phi {
				user = in.Targets[i].Terminator()
			}
			if i++; !yield(operand, user) {
				return
			}
		}
	}
}

func insertBefore(b *emit.Builder, in *ir.Instr, f func()) {
	b.Block = in.Block
	at := slices.Index(b.Block.Instrs, in)
	rest := slices.Clone(b.Block.Instrs[at:])
	b.Block.Instrs = b.Block.Instrs[:at]
	f()
	b.Block.Instrs = append(b.Block.Instrs, rest...)
}

// checkDominance catches a model that forgot a value which is used after its region.
func checkDominance(f *ir.Func) error {
	graph := cfg.New(f)
	for in := range f.Instrs {
		for operand, user := range usePoints(in) {
			if def, ok := (*operand).(*ir.Instr); ok && graph.Reachable(user.Block) && !graph.Dominates(def.Block, user.Block) {
				return fmt.Errorf("the model gives no value for %s after its region", def.Ref())
			}
		}
	}
	return nil
}
