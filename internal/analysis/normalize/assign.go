package normalize

import (
	"maps"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/ir"
)

// Flang evaluates an array expression into a temporary, and has its runtime assign that to an allocatable
// array. If the array has the right shape already, as it nearly always has, that is a plain copy:
//
//	t = malloc(…); for (…) t[i] = …;           t = malloc(…); for (…) t[i] = …;
//	describe t in d;                     ==>   if (z is like t) for (…) z[i] = t[i];
//	Assign(z, d);                              else { describe t in d; Assign(z, d); }
//
// A model assumes that the call is not reached, and can then do without the temporary.

// An assignment is such a call, with the stores that fill in the descriptor of its source.
type assignment struct {
	call   *ir.Instr
	stores map[int64]*ir.Instr
	// element is a store that fills the source.
	element *ir.Instr
}

func (a assignment) field(offset int64) ir.Value {
	if a.stores[offset] == nil {
		return nil
	}
	return a.stores[offset].Args[0]
}

// expandAssignments gives each assignment its plain copy, and reports whether there was one.
func (e *editor) expandAssignments() bool {
	calls := slices.DeleteFunc(slices.Collect(e.f.Instrs), func(in *ir.Instr) bool {
		return in.Op != ir.Call || in.Callee() != fortran.Assign || e.expanded[in]
	})
	if len(calls) == 0 || e.m.Layout.PointerBits() != 64 {
		return false
	}
	e.tidy()
	for _, call := range calls {
		e.expanded[call] = true
		if a, rank := e.assignmentOf(call); rank > 0 {
			e.expand(a, rank)
		}
	}
	return true
}

// assignmentOf returns the rank 0 unless the source is a temporary of numbers, described for this call alone.
func (e *editor) assignmentOf(call *ir.Instr) (a assignment, rank int64) {
	a = assignment{call: call, stores: map[int64]*ir.Instr{}}
	descriptor := instr(call.Args[1], ir.Alloca)
	if descriptor == nil {
		return a, 0
	}
	users := cfg.Users(e.f)
	if !slices.Contains(users[descriptor], call) {
		return a, 0
	}
	users[descriptor] = slices.DeleteFunc(users[descriptor], func(in *ir.Instr) bool { return in == call })
	uses := e.usesOf(descriptor, users)
	if uses.escapes || len(uses.reads)+len(uses.choices) > 0 || len(uses.writes) == 0 {
		return a, 0
	}
	for _, store := range uses.writes {
		base, offset := alias.Strip(e.m.Layout, store.Args[1])
		if store.Op != ir.Store || base != descriptor || a.stores[offset] != nil || store.Block != uses.writes[0].Block {
			return a, 0
		}
		a.stores[offset] = store
	}
	rank, _ = ir.IntValue(a.field(fortran.Rank))
	size, _ := ir.IntValue(a.field(fortran.ElementSize))
	code, _ := ir.IntValue(a.field(fortran.TypeCode))
	buffer := instr(a.field(fortran.Base), ir.Call)
	if buffer == nil || !effect.Allocates(e.m, buffer) || buffer.Block != uses.writes[0].Block || size <= 0 || !fortran.IsNumeric(code) {
		return a, 0
	}
	for dim := range rank {
		if a.field(fortran.Extent(dim)) == nil || a.field(fortran.Stride(dim)) == nil {
			return a, 0
		}
	}
	for in := range e.f.Instrs {
		if in.Op == ir.Store && alias.Object(in.Args[1]) == buffer && e.m.Layout.SizeOf(in.Args[0].Type()) == size {
			a.element = in
		}
	}
	// The stores will stand beside the call.
	if a.element == nil || buffer.Block == call.Block || !cfg.New(e.f).Dominates(buffer.Block, call.Block) {
		return a, 0
	}
	return a, rank
}

func (e *editor) expand(a assignment, rank int64) {
	c, target := e.ahead(a.call), a.call.Args[0]
	read := func(offset int64, t *ir.Type) ir.Value { return c.load(t, c.at(target, word(offset), t)) }
	base := read(fortran.Base, a.field(fortran.Base).Type())
	alike := c.compare("ne", base, &ir.Const{Typ: base.Type(), Text: "null"})
	same := func(offset int64, want ir.Value) {
		alike = c.op(ir.And, alike, c.compare("eq", c.op(ir.Freeze, read(offset, want.Type())), want))
	}
	for _, offset := range []int64{fortran.ElementSize, fortran.Rank, fortran.TypeCode} {
		same(offset, a.field(offset))
	}
	bytes := a.field(fortran.ElementSize)
	for dim := range rank {
		extent := a.field(fortran.Extent(dim))
		same(fortran.Extent(dim), extent)
		same(fortran.Stride(dim), bytes)
		alike = c.op(ir.And, alike, c.compare("eq", a.field(fortran.Stride(dim)), bytes))
		alike = c.op(ir.And, alike, c.compare("sgt", extent, word(0)))
		bytes = c.op(ir.Mul, bytes, extent)
	}
	flag := c.op(ir.Freeze, alike)
	flag.Meta = append(flag.Meta, ir.Attachment{Kind: fortran.Conforms, Node: e.patch.Node("!{}")})
	from := a.call.Block
	slow := e.splitBefore(a.call)
	rest := e.splitBefore(slow.Instrs[1])
	fast := cursor{e: e, place: c.place}.newBlock("copy", slow)
	cursor{e: e, block: from, place: c.place}.branch(flag, fast.block, slow)
	a.copy(fast, rank, base, rest, slow)
	cursor{e: e, block: slow, place: c.place}.jump(rest)
	for _, offset := range slices.Sorted(maps.Keys(a.stores)) {
		store := a.stores[offset]
		store.Block.Instrs = slices.DeleteFunc(store.Block.Instrs, func(in *ir.Instr) bool { return in == store })
		e.ahead(a.call).add(store)
	}
	e.flush()
}

// copy adds the loops that move the elements, and go on to done.
func (a assignment) copy(at cursor, rank int64, target ir.Value, done, before *ir.Block) {
	index := word(0)
	for dim := rank - 1; dim >= 0; dim-- {
		var counter ir.Value
		extent := a.field(fortran.Extent(dim))
		counter, at, done = at.loop(word(0), extent, done, before)
		index = at.exact(ir.Add, at.exact(ir.Mul, index, extent), counter)
	}
	t, offset := a.element.Args[0].Type(), at.exact(ir.Mul, index, a.field(fortran.ElementSize))
	element := at.load(t, at.at(a.field(fortran.Base), offset, t))
	element.Align = a.element.Align
	at.store(element, at.at(target, offset, t)).Align = a.element.Align
	at.jump(done)
}
