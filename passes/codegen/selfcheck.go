package codegen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// Under -self-check the caller rehearses the original, and then runs the new code on the same data:
//
//	a copy of the region, which notes each element in a journal before it writes it
//	undo: the journal keeps the results and puts the old values back
//	ran = the new code, just as it would be without the check
//	if ran: compare memory with the journal
//
// The copy is made from the function and not from the model, so it also finds a model that is wrong.

const notChecked remark.Reason = "not-checked"

// whyNotChecked says why the region cannot be compared with its original, or returns "".
func (r *region) whyNotChecked() string {
	if !r.platform.Hosted() || strings.Contains(r.module.Triple, "windows") {
		return "it needs a POSIX C library"
	}
	for _, block := range r.s.Detection.Region.Blocks {
		for _, in := range block.Instrs {
			if effect.Of(r.module, in) == effect.WritesArgs {
				return "the call of " + ir.Unquote(in.Callee()) + " writes memory of unknown size"
			}
		}
	}
	if slices.ContainsFunc(dataflow.Reductions(r.a, r.s), func(red dataflow.Reduction) bool {
		return red.Reorderable && !red.OfMagnitudes && hasFloats(red.Stmt)
	}) {
		return "the flags let it add up in any order"
	}
	return ""
}

// rigid takes from c the freedom to round otherwise, which LLVM may use in one version and not in
// the other. It reports whether c is a product that must also be fenced off from sums.
func rigid(c *ir.Instr) (fence bool) {
	fence = c.Op == ir.FMul && (c.Flags.Has("contract") || c.Flags.Has("fast"))
	c.Flags = c.Flags.Without("fast", "contract", "reassoc", "arcp", "afn", "nsz")
	return fence
}

// A rehearsal is the copy of a region while it is being made.
type rehearsal struct {
	*region
	*journal
	names source.Names
	// results holds the slot of each value that is used after the region.
	results map[*ir.Instr]ir.Value
	values  map[ir.Value]ir.Value
	starts  map[*ir.Block]*ir.Block
}

// checked runs attempt, the call of the new code, after a rehearsal, and returns whether that code ran.
func (r *region) checked(j *journal, results map[*ir.Instr]ir.Value, attempt func() ir.Value) ir.Value {
	x := &rehearsal{r, j, source.NamesOf(r.module, r.caller), results, map[ir.Value]ir.Value{}, map[*ir.Block]*ir.Block{}}
	finished := x.run()
	j.undo()
	ran := j.Choose(finished, attempt, func() ir.Value { return emit.Truth(false) })
	j.compare(ran)
	return ran
}

// run emits the copy, and returns whether it reached the exit. It gives up ahead of what cannot be
// undone, such as a panic; the guard then fails too.
func (x *rehearsal) run() ir.Value {
	region := x.s.Detection.Region
	if runsAny(x.loops, func(in *ir.Instr) bool { return effect.Of(x.module, in) == effect.Errno }) {
		errno := x.errno(x.Builder)
		x.note(written{address: errno, object: errno, name: "errno", bytes: word(4), elem: ir.IntType(32)}, x.where(x.s.Location))
	}
	blocks := cfg.ReversePostOrder(region.Entry, func(b *ir.Block) []*ir.Block {
		return slices.DeleteFunc(slices.Clone(b.Succs()), func(next *ir.Block) bool {
			return !slices.Contains(region.Blocks, next) || slices.ContainsFunc(next.Instrs, func(in *ir.Instr) bool {
				return in.Op == ir.Invoke || !effect.Of(x.module, in).Movable()
			})
		})
	})
	x.starts[region.Entry] = x.Block
	for _, block := range blocks[1:] {
		x.starts[block] = x.NewBlock("rehearse")
	}
	join, finished, base := x.NewBlock("rehearsed"), &ir.Instr{Op: ir.Phi, Typ: ir.IntType(1)}, x.Location
	for i, block := range blocks {
		x.Scoped(func() {
			if i > 0 {
				x.Enter(x.starts[block])
				x.copyBlock(block)
			}
			x.leave(block, join, finished)
		})
	}
	for _, block := range blocks[1:] {
		for _, phi := range cfg.Phis(block) {
			c := x.values[phi].(*ir.Instr)
			c.Args, c.Targets = nil, nil
			for i, from := range phi.Targets {
				if x.starts[from] != nil {
					c.Args, c.Targets = append(c.Args, x.value(phi.Args[i])), append(c.Targets, x.starts[from])
				}
			}
		}
	}
	x.Location = base
	x.Enter(join)
	return x.Add(finished)
}

func (x *rehearsal) value(v ir.Value) ir.Value {
	if copied, ok := x.values[v]; ok {
		return copied
	}
	return v
}

func (x *rehearsal) copyOf(in *ir.Instr) *ir.Instr {
	c := in.Clone()
	c.Meta, x.Location = nil, cmp.Or(in.Metadata("dbg"), x.Location)
	for operand := range c.Operands {
		*operand = x.value(*operand)
	}
	return c
}

func (x *rehearsal) copyBlock(block *ir.Block) {
	for _, in := range block.Instrs[:len(block.Instrs)-1] {
		kind := effect.Of(x.module, in)
		if kind == effect.Marker {
			continue
		}
		c := x.copyOf(in)
		switch kind {
		case effect.Store:
			x.noteWrite(in, in.Args[1], x.bytesOf(in.Args[0].Type()), emit.Scalar(in.Args[0].Type()))
		case effect.Fill, effect.Copy, effect.Move:
			x.noteWrite(in, in.Args[0], x.Cast(ir.ZExt, c.Args[2], ir.IntType(64)), nil)
		default:
		}
		if x.values[in] = x.Add(c); rigid(c) {
			x.values[in] = x.Fence(c)
		}
	}
	for _, in := range block.Instrs {
		x.noteResult(in, in)
	}
}

// leave copies the branch of a block. An edge out of the copy leads to join, where finished says which it was.
func (x *rehearsal) leave(block, join *ir.Block, finished *ir.Instr) {
	exit := x.s.Detection.Region.Exit
	branch := x.Add(x.copyOf(block.Terminator()))
	branch.Meta = append(branch.Meta, ir.Attachment{Kind: doneMark, Node: x.patch.Node("!{}")})
	for i, target := range branch.Targets {
		if branch.Targets[i] = x.starts[target]; branch.Targets[i] != nil && target != x.s.Detection.Region.Entry {
			continue
		}
		branch.Targets[i] = x.NewBlock("leave")
		x.Enter(branch.Targets[i])
		if target == exit {
			for _, phi := range cfg.Phis(exit) {
				x.Scoped(func() { x.noteResult(phi, cfg.Incoming(phi, block)) })
			}
		}
		finished.Args, finished.Targets = append(finished.Args, emit.Truth(target == exit)), append(finished.Targets, x.Block)
		x.Jump(join)
	}
}

func (x *rehearsal) bytesOf(t *ir.Type) ir.Value { return word((x.module.Layout.BitsOf(t) + 7) / 8) }

// noteResult stores v where the new code will store its value for in, if that is used after the region.
func (x *rehearsal) noteResult(in *ir.Instr, v ir.Value) {
	slot := x.results[in]
	if slot == nil {
		return
	}
	w := written{address: slot, object: slot, name: x.names.Of(in), bytes: x.bytesOf(in.Typ), elem: emit.Scalar(in.Typ)}
	// An undefined value may come out otherwise each time.
	w.temporary = v.Ref() == "undef" || v.Ref() == "poison"
	x.note(w, x.where(source.Location(x.module, in)))
	x.Store(x.value(v), slot, 0)
}

// noteWrite tells the journal of a store, or with a nil elem, of a write in bulk.
func (x *rehearsal) noteWrite(in *ir.Instr, pointer, bytes ir.Value, elem *ir.Type) {
	bases := basesOf(pointer)
	objects := slices.DeleteFunc(slices.Clone(bases), func(v ir.Value) bool { return choicesOf(v) != nil })
	object := alias.Object(pointer)
	if len(objects) == 1 {
		object = objects[0]
	}
	w := written{address: x.value(pointer), object: x.value(object), name: x.names.Of(object), bytes: bytes, elem: elem}
	// An array's base may itself be a choice, as a vector's is between an allocation and null.
	for _, array := range x.s.Arrays {
		if array.Base != nil && slices.ContainsFunc(bases, func(v ir.Value) bool { return ir.SameValue(v, alias.Object(array.Base)) }) {
			w.temporary, w.elem = w.temporary || !array.LiveOut, cmp.Or(w.elem, array.Elem)
		}
	}
	w.elem = cmp.Or(w.elem, ir.IntType(8))
	w.temporary = w.temporary || slices.ContainsFunc(x.scoped, func(s *scopedSlot) bool { return s.after == dead && slices.Contains(objects, s.slot) })
	x.note(w, x.where(source.Location(x.module, in)))
}

// basesOf returns all that a pointer may come from, and the PHIs and selects on the way.
func basesOf(pointer ir.Value) []ir.Value {
	return cfg.ReversePostOrder(alias.Object(pointer), choicesOf)
}

func choicesOf(v ir.Value) (objects []ir.Value) {
	if in, ok := v.(*ir.Instr); ok && (in.Op == ir.Phi || in.Op == ir.Select) {
		for _, arg := range in.Args {
			if arg.Type().Kind == ir.Pointer {
				objects = append(objects, alias.Object(arg))
			}
		}
	}
	return objects
}

// where starts a message about something that is written at a place.
func (x *rehearsal) where(at remark.Location) string {
	nest := x.s.Location
	place := cmp.Or(at.String(), nest.String(), fmt.Sprintf("%s:%d", x.module.Name, cmp.Or(at.IRLine, nest.IRLine)))
	return fmt.Sprintf("polly-go: %s: self-check failed in %s: after the new loops for line %d,",
		place, ir.Unquote(x.caller.Name), cmp.Or(nest.Line, nest.IRLine))
}
