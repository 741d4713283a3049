package normalize

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// A time loop may swap its buffers in memory. Variables that shadow those cells turn that into a swap of PHIs:
//
//	for (…) {                                 cur = g->cur; next = g->next;
//	  step(g->cur, g->next);           ==>    for (…) { step(cur, next); swap(cur, next);
//	  swap(g->cur, g->next); }                          g->cur = cur; g->next = next; }

// A cell is a fixed place in memory.
type cell struct {
	base   string
	offset int64
}

// cellUses are the loads and the stores of one cell in a loop.
type cellUses struct {
	loads, stores []*ir.Instr
	// pointer is the type that it holds, and from the cell whose pointer it gets.
	pointer *ir.Type
	from    *cellUses
}

func (e *editor) cellOf(access *ir.Instr) (cell, ir.Value) {
	base, offset := alias.Strip(e.m.Layout, access.Args[len(access.Args)-1])
	return cell{base.Ref(), offset}, base
}

// followSwappedCells shadows the cells of one such loop, and reports whether there was one.
func (e *editor) followSwappedCells() bool {
	movesPointer := func(in *ir.Instr) bool {
		return in.Op == ir.Store && (in.Args[0].Type().Kind == ir.Pointer || in.Args[0].Type().Bits == e.m.Layout.PointerBits()) &&
			in.Args[0].Type().Kind != ir.Float && instr(in.Args[0], ir.Load, ir.Phi, ir.PtrToInt) != nil
	}
	if !slices.ContainsFunc(slices.Collect(e.f.Instrs), movesPointer) {
		return false
	}
	fn := flow.New(e.m, e.f)
	for _, l := range fn.Loops.All {
		if len(l.Children) == 0 || copyable(fn, l) == 0 {
			continue
		}
		if swapped := e.swappedCells(fn, l); len(swapped) > 1 && all(swapped, func(u *cellUses) bool { return e.canShadow(fn, l, u) }) {
			return e.shadow(fn, l, swapped)
		}
	}
	return false
}

// swappedCells returns the cells into which each iteration stores a pointer that it loaded from another of them.
func (e *editor) swappedCells(fn *flow.Func, l *cfg.Loop) []*cellUses {
	uses := map[cell]*cellUses{}
	var stored []*cellUses
	for _, b := range l.Blocks {
		for _, in := range b.Instrs {
			if in.Op != ir.Load && in.Op != ir.Store {
				continue
			}
			at, base := e.cellOf(in)
			if definedIn(fn, l, base) {
				continue
			}
			if uses[at] == nil {
				uses[at] = &cellUses{}
			}
			if u := uses[at]; in.Op == ir.Load {
				if u.loads = append(u.loads, in); in.Typ.Kind == ir.Pointer {
					u.pointer = in.Typ
				}
			} else if u.stores = append(u.stores, in); len(u.stores) == 1 {
				stored = append(stored, u)
			}
		}
	}
	stored = slices.DeleteFunc(stored, func(u *cellUses) bool {
		whole := func(t *ir.Type) bool { return t.Equal(u.pointer) || t.Equal(ir.IntType(e.m.Layout.PointerBits())) }
		store := u.stores[0]
		return len(u.stores) > 1 || u.pointer == nil || fn.Loops.Of(store.Block) != l || !fn.Dominates(store.Block, l.Latches[0]) ||
			!whole(store.Args[0].Type()) || !all(u.loads, func(load *ir.Instr) bool { return whole(load.Typ) })
	})
	for _, u := range stored {
		sources := loadsBehind(fn, l, u.stores[0].Args[0])
		i := slices.IndexFunc(stored, func(from *cellUses) bool {
			return from != u && from.pointer.Equal(u.pointer) && all(sources, func(load *ir.Instr) bool {
				return slices.Contains(from.loads, load) && !follows(fn, load, from.stores[0])
			})
		})
		if i >= 0 {
			u.from = stored[i]
		}
	}
	for count := 0; count != len(stored); {
		left := slices.Clone(stored)
		count, stored = len(stored), slices.DeleteFunc(stored, func(u *cellUses) bool { return !slices.Contains(left, u.from) })
	}
	return stored
}

// loadsBehind returns what v is a copy of within one iteration: rustc swaps structs as integers. Nil stands for anything else.
func loadsBehind(fn *flow.Func, l *cfg.Loop, v ir.Value) []*ir.Instr {
	in := instr(v, ir.Load, ir.PtrToInt, ir.Phi)
	if in == nil || !definedIn(fn, l, in) || in.Op == ir.Phi && fn.Loops.Headed(in.Block) != nil {
		return []*ir.Instr{nil}
	}
	if in.Op == ir.Load {
		return []*ir.Instr{in}
	}
	var loads []*ir.Instr
	for _, arg := range in.Args {
		for _, load := range loadsBehind(fn, l, arg) {
			if !slices.Contains(loads, load) {
				loads = append(loads, load)
			}
		}
	}
	return loads
}

// follows reports whether every path to an instruction passes another.
func follows(fn *flow.Func, in, earlier *ir.Instr) bool {
	if in.Block == earlier.Block {
		return slices.Index(in.Block.Instrs, in) > slices.Index(in.Block.Instrs, earlier)
	}
	return fn.Dominates(earlier.Block, in.Block)
}

// canShadow reports whether each iteration that ends stores to the cell, and nothing else in the loop does.
func (e *editor) canShadow(fn *flow.Func, l *cfg.Loop, u *cellUses) bool {
	own, size := u.stores[0], int64(e.m.Layout.PointerBits()/8)
	apart := e.sparing(slices.Concat(u.stores, u.loads))
	fails := func(b *ir.Block) bool { return len(fn.Succs(b)) < len(b.Succs()) }
	safe := alias.Dereferenceable(e.m, own.Args[1], size) && !fn.Sanitized() ||
		fn.Dominates(own.Block, l.Latches[0]) && len(fn.Exits(l)) == 1 && !slices.ContainsFunc(l.Blocks, fails)
	// A header that tests first runs even where the cells are not loaded ahead.
	tested := slices.ContainsFunc(u.loads, func(load *ir.Instr) bool { return load.Block == l.Header }) && len(fn.Succs(l.Latches[0])) == 1
	return safe && !tested && all(l.Blocks, func(b *ir.Block) bool { return all(b.Instrs, apart) })
}

// sparing returns the test that an instruction is one of the accesses of a cell, or else leaves that as it is.
func (e *editor) sparing(accesses []*ir.Instr) func(*ir.Instr) bool {
	at, base := e.cellOf(accesses[0])
	size, private := e.m.Layout.SizeOf(movedType(accesses[0])), alias.Uncaptured(e.m, base, cfg.Users(e.f))
	return func(in *ir.Instr) bool {
		switch kind := effect.Of(e.m, in); {
		case slices.Contains(accesses, in), !kind.Writes(), kind == effect.Errno:
			return true
		case kind != effect.Store:
			return false
		}
		if other, _ := e.cellOf(in); other.base == at.base {
			return other.offset >= at.offset+size || other.offset+e.m.Layout.SizeOf(movedType(in)) <= at.offset
		}
		return alias.DistinctObjects(e.m, base, in.Args[1]) || private && alias.Object(in.Args[1]) != alias.Object(base) ||
			all(accesses, func(load *ir.Instr) bool { return load.Op == ir.Store || alias.NeverFeeds(e.m, in, load) })
	}
}

func movedType(access *ir.Instr) *ir.Type {
	if access.Op == ir.Store {
		return access.Args[0].Type()
	}
	return access.Typ
}

// shadow loads the cells ahead of the loop, if it is going to get to their stores.
func (e *editor) shadow(fn *flow.Func, l *cfg.Loop, swapped []*cellUses) bool {
	enter := fn.Preheader(l)
	c := e.ahead(enter.Terminator())
	runs, ok := entersBody(c, fn, l)
	if !ok {
		return false
	}
	replaced, variables, atStart := map[ir.Value]ir.Value{}, map[*cellUses]*ir.Instr{}, map[*cellUses]ir.Value{}
	for _, u := range swapped {
		at, base := e.cellOf(u.stores[0])
		// Where the loop does not run, any memory will do.
		dummy := e.slot(u.pointer)
		first := c.load(u.pointer, c.op(ir.Select, runs, c.at(base, word(at.offset), u.pointer), dummy))
		first.Align, variables[u] = u.stores[0].Align, e.slot(u.pointer)
		c.store(first, variables[u])
		atStart[u] = e.ahead(l.Header.Instrs[len(cfg.Phis(l.Header))]).load(u.pointer, variables[u])
	}
	for _, u := range swapped {
		store := u.stores[0]
		e.ahead(store).store(atStart[u.from], variables[u])
		store.Args[0] = e.ahead(store).cast(ir.PtrToInt, atStart[u.from], store.Args[0].Type())
		for _, load := range u.loads {
			replaced[load] = e.ahead(load).cast(ir.PtrToInt, e.ahead(load).load(u.pointer, variables[u]), load.Typ)
		}
	}
	promote.Replace(e.f, replaced)
	return true
}

// entersBody computes whether the first iteration of a loop gets to its latch. It fails unless the loop
// tests at its end, or does nothing but test in its header.
func entersBody(c cursor, fn *flow.Func, l *cfg.Loop) (ir.Value, bool) {
	exits := fn.Exits(l)
	if len(exits) == 1 && slices.Contains(l.Latches[0].Succs(), exits[0]) {
		return ir.IntConst(ir.IntType(1), 1), true
	}
	test := l.Header.Terminator()
	harmless := func(in *ir.Instr) bool {
		return in.Op == ir.Phi || !effect.Of(fn.Module, in).Writes() && in.Call == nil
	}
	if len(exits) != 1 || test.Op != ir.Br || !slices.Contains(test.Targets, exits[0]) || !all(l.Header.Instrs, harmless) {
		return nil, false
	}
	values := map[ir.Value]ir.Value{}
	for _, in := range l.Header.Instrs[:len(l.Header.Instrs)-1] {
		if in.Op == ir.Phi {
			values[in] = cfg.Incoming(in, fn.Preheader(l))
			continue
		}
		first := in.Clone()
		substitute(first, values)
		first.Meta = nil
		values[in] = c.add(first)
	}
	leaves := ir.IntConst(ir.IntType(1), int64(slices.Index(test.Targets, exits[0])^1))
	return c.op(ir.Xor, cmp.Or(values[test.Args[0]], test.Args[0]), leaves), true
}
