package emit

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// Jump ends the current block with a branch to target.
func (b *Builder) Jump(target *ir.Block) {
	b.Add(&ir.Instr{Op: ir.Br, Targets: []*ir.Block{target}})
}

// Branch ends the current block with a conditional branch.
func (b *Builder) Branch(cond ir.Value, then, otherwise *ir.Block) *ir.Instr {
	return b.Add(&ir.Instr{Op: ir.Br, Args: []ir.Value{cond}, Targets: []*ir.Block{then, otherwise}})
}

// Return ends the current block, returning the value if one is given.
func (b *Builder) Return(value ...ir.Value) { b.Add(&ir.Instr{Op: ir.Ret, Args: value}) }

// Require goes on only if cond holds, and else branches to b.Fail.
func (b *Builder) Require(cond ir.Value) { b.require(cond) }

// RequireRarely is Require, and has LLVM lay out code and allocate registers for the case that cond fails.
func (b *Builder) RequireRarely(cond ir.Value) { b.require(cond, b.unlikely()) }

func (b *Builder) require(cond ir.Value, meta ...ir.Attachment) {
	if n, ok := ir.IntValue(cond); ok && n != 0 {
		return
	}
	if b.Fail == nil {
		panic(ErrTooLarge)
	}
	next := b.NewBlock("holds")
	branch := b.Branch(cond, next, b.Fail)
	branch.Meta = append(branch.Meta, meta...)
	b.Enter(next)
}

// If runs then if cond holds, and else otherwise, which may be nil.
func (b *Builder) If(cond ir.Value, then, otherwise func()) {
	arm := func(f func()) func() ir.Value {
		return func() ir.Value {
			if f != nil {
				f()
			}
			return nil
		}
	}
	b.Choose(cond, arm(then), arm(otherwise))
}

// Rarely is If for a condition that seldom holds, so that its code takes no registers from the rest.
func (b *Builder) Rarely(cond ir.Value, then func()) {
	before := b.Block
	b.If(cond, then, nil)
	if _, constant := ir.IntValue(cond); !constant {
		branch := before.Terminator()
		branch.Meta = append(branch.Meta, b.unlikely())
	}
}

func (b *Builder) unlikely() ir.Attachment {
	return ir.Attachment{Kind: "prof", Node: b.Patch.Node(`!{!"branch_weights", i32 1, i32 2000}`)}
}

// Choose runs one of two arms and returns its value. The arms give a value of one type, or both nil.
func (b *Builder) Choose(cond ir.Value, then, otherwise func() ir.Value) ir.Value {
	if n, ok := ir.IntValue(cond); ok {
		if n != 0 {
			return then()
		}
		return otherwise()
	}
	starts := []*ir.Block{b.NewBlock("then"), b.NewBlock("else")}
	join := b.NewBlock("join")
	b.Branch(cond, starts[0], starts[1])
	phi := &ir.Instr{Op: ir.Phi}
	for i, arm := range []func() ir.Value{then, otherwise} {
		b.Enter(starts[i])
		b.Scoped(func() { phi.Args = append(phi.Args, arm()) })
		phi.Targets = append(phi.Targets, b.Block)
		b.Jump(join)
	}
	b.Enter(join)
	if phi.Args[0] == nil {
		return nil
	}
	phi.Typ = phi.Args[0].Type()
	return b.Add(phi)
}

// Repeat runs body until it returns false.
func (b *Builder) Repeat(hints []string, body func() ir.Value) {
	header, exit := b.NewBlock("repeat"), b.NewBlock("done")
	b.Jump(header)
	b.Enter(header)
	b.Scoped(func() { b.hinted(b.Branch(body(), header, exit), hints) })
	b.Enter(exit)
}

func (b *Builder) hinted(latch *ir.Instr, hints []string) {
	if len(hints) > 0 {
		node := b.Patch.Node("distinct !{" + ir.Self + ", " + strings.Join(hints, ", ") + "}")
		latch.Meta = append(latch.Meta, ir.Attachment{Kind: "llvm.loop", Node: node})
	}
}

// Loop runs body for first, first+step, … up to last, and returns the first value that it did not
// run. The hints are the properties of its llvm.loop node.
func (b *Builder) Loop(first, last Int, step int64, hints []string, body func(Int)) Int {
	limit := max(first.limit, last.limit+float64(step))
	if limit >= narrowLimit {
		panic(ErrTooLarge)
	}
	from, to := b.Value(first), b.Value(last)
	header, exit := b.NewBlock("loop"), b.NewBlock("done")
	b.Branch(b.Compare("sle", from, to), header, exit)
	before := b.Block
	b.Enter(header)
	counter := b.Add(&ir.Instr{Op: ir.Phi, Typ: from.Type()})
	b.Scoped(func() {
		body(Int{base: counter, limit: limit})
		next := b.Binary(ir.Add, counter, ir.IntConst(from.Type(), step), "nsw")
		b.hinted(b.Branch(b.Compare("sle", next, to), header, exit), hints)
		counter.Args, counter.Targets = []ir.Value{from, next}, []*ir.Block{before, b.Block}
	})
	b.Enter(exit)
	end := counter.Clone()
	return Int{base: b.Add(end), limit: limit}
}
