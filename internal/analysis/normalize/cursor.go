package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A cursor writes instructions ahead of another, or at the end of a block that has no terminator yet.
type cursor struct {
	e     *editor
	block *ir.Block
	next  *ir.Instr
	// place is the source location that they get.
	place []ir.Attachment
}

func placeOf(in *ir.Instr) []ir.Attachment {
	return slices.DeleteFunc(slices.Clone(in.Meta), func(m ir.Attachment) bool { return m.Kind != "dbg" })
}

func (e *editor) ahead(next *ir.Instr) cursor { return cursor{e, next.Block, next, placeOf(next)} }

// behind returns the first place after in, which is no terminator, where instructions may stand.
func (e *editor) behind(in *ir.Instr) cursor {
	rest := in.Block.Instrs[slices.Index(in.Block.Instrs, in)+1:]
	return e.ahead(rest[slices.IndexFunc(rest, func(next *ir.Instr) bool { return next.Op != ir.Phi && next.Op != "landingpad" })])
}

// newBlock starts a block that will stand before another.
func (c cursor) newBlock(stem string, before *ir.Block) cursor {
	c.block, c.next = &ir.Block{Name: c.e.name(stem)}, nil
	c.e.before[before] = append(c.e.before[before], c.block)
	return c
}

func (c cursor) add(in *ir.Instr) *ir.Instr {
	if in.Typ.Kind != ir.Void {
		in.Name = c.e.name("new")
	}
	if in.Meta == nil {
		in.Meta = slices.Clone(c.place)
	}
	at := len(c.block.Instrs)
	if c.next != nil {
		at = slices.Index(c.block.Instrs, c.next)
	}
	in.Block, c.block.Instrs = c.block, slices.Insert(slices.Clip(c.block.Instrs), at, in)
	return in
}

// op adds an operation whose type is that of its last operand.
func (c cursor) op(op ir.Opcode, args ...ir.Value) *ir.Instr {
	return c.add(&ir.Instr{Op: op, Typ: args[len(args)-1].Type(), Args: args})
}

// exact adds arithmetic on numbers that are not negative, whose result is known to fit.
func (c cursor) exact(op ir.Opcode, x, y ir.Value) *ir.Instr {
	in := c.op(op, x, y)
	in.Flags = ir.Attrs{"nuw", "nsw"}
	return in
}

func (c cursor) compare(pred string, x, y ir.Value) *ir.Instr {
	return c.add(&ir.Instr{Op: ir.ICmp, Pred: pred, Typ: ir.IntType(1), Args: []ir.Value{x, y}})
}

func (c cursor) cast(op ir.Opcode, v ir.Value, to *ir.Type) ir.Value {
	if v.Type().Equal(to) {
		return v
	}
	return c.add(&ir.Instr{Op: op, Typ: to, Args: []ir.Value{v}})
}

// at returns the address of a value of type t, some bytes past a pointer.
func (c cursor) at(pointer, bytes ir.Value, t *ir.Type) ir.Value {
	raw := c.e.m.PointerTo(ir.IntType(8))
	sum := c.add(&ir.Instr{Op: ir.GetElementPtr, Typ: raw, Elem: ir.IntType(8), Args: []ir.Value{c.cast(ir.BitCast, pointer, raw), bytes}})
	return c.cast(ir.BitCast, sum, c.e.m.PointerTo(t))
}

func (c cursor) load(t *ir.Type, pointer ir.Value) *ir.Instr {
	return c.add(&ir.Instr{Op: ir.Load, Typ: t, Args: []ir.Value{pointer}})
}

func (c cursor) store(v, pointer ir.Value) *ir.Instr {
	return c.add(&ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{v, pointer}})
}

func (c cursor) jump(to *ir.Block) {
	c.add(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: []*ir.Block{to}})
}

func (c cursor) branch(cond ir.Value, yes, no *ir.Block) {
	c.add(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Args: []ir.Value{cond}, Targets: []*ir.Block{yes, no}})
}

// onlyIf goes on in a new block if a condition is as wanted, and otherwise leads to another.
func (c cursor) onlyIf(cond ir.Value, wanted bool, other *ir.Block) cursor {
	next := c.newBlock("run", other)
	if wanted {
		c.branch(cond, next.block, other)
	} else {
		c.branch(cond, other, next.block)
	}
	return next
}

// loop ends the block with a loop from first, which is not negative, to below end. After it control goes
// to done. It returns the counter, the start of the body, and the block to which that must lead.
func (c cursor) loop(first, end ir.Value, done, before *ir.Block) (counter ir.Value, body cursor, latch *ir.Block) {
	variable := c.e.slot(first.Type())
	header, body, again := c.newBlock("loop", before), c.newBlock("loop", before), c.newBlock("loop", before)
	c.store(first, variable)
	c.jump(header.block)
	counter = header.load(first.Type(), variable)
	header.branch(header.compare("slt", counter, end), body.block, done)
	again.store(again.exact(ir.Add, counter, ir.IntConst(first.Type(), 1)), variable)
	again.jump(header.block)
	return counter, body, again.block
}

// intrinsic declares one, and calls it.
func (c cursor) intrinsic(name string, result *ir.Type, args ...ir.Value) *ir.Instr {
	declaration := &ir.Func{Name: name, Result: result}
	for _, arg := range args {
		declaration.Params = append(declaration.Params, &ir.Param{Typ: arg.Type()})
	}
	c.e.patch.Declare(declaration)
	callee := &ir.Global{Name: name, Typ: c.e.m.PointerTo(ir.FunctionType(result))}
	return c.add(&ir.Instr{Op: ir.Call, Typ: result, Args: args, Call: &ir.CallSite{Callee: callee}})
}

// slot adds a variable, which tidy turns into values and PHIs.
func (e *editor) slot(t *ir.Type) *ir.Instr {
	return cursor{e: e, block: e.f.Blocks[0], next: e.f.Blocks[0].Instrs[0]}.add(&ir.Instr{Op: ir.Alloca, Typ: e.m.PointerTo(t), Elem: t})
}

func word(n int64) ir.Value { return ir.IntConst(ir.IntType(64), n) }
