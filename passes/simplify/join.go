package simplify

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// joinStores makes one store, at the end, of those by which all arms of a branch write one element. That needs no
// mask in vectors, and its values have a known source.
//
//	if (c) d[i] = x; else d[i] = y;     ==>     d[i] = c ? x : y;
func (s *simplifier) joinStores() {
	for _, st := range s.Scop.Stmts {
		if !s.quick || len(st.Body.Blocks) == 1 || st.HasLoop() {
			continue
		}
		for _, first := range slices.Clone(st.Accesses) {
			if !first.Exact || first.Mode != scop.MayWrite || !slices.Contains(st.Accesses, first) {
				continue
			}
			stores := slices.DeleteFunc(slices.Clone(st.Accesses), func(a *scop.Access) bool { return !a.IsWrite() || !a.Exact || a.Latest != first.Latest })
			if s.mayJoin(st, stores) {
				join(st, stores)
				s.count(coalescedWrites, len(stores)-1)
			}
		}
	}
}

// mayJoin reports whether every path has one of the stores, and nothing touches their element after it.
func (s *simplifier) mayJoin(st *scop.Stmt, stores []*scop.Access) bool {
	blocks := st.Body.Blocks
	stored := func(b *ir.Block) bool {
		return slices.ContainsFunc(stores, func(a *scop.Access) bool { return a.Instr.Block == b })
	}
	ahead := cfg.ReversePostOrder(blocks[0], func(b *ir.Block) []*ir.Block { return slices.DeleteFunc(slices.Clone(b.Succs()), stored) })
	if len(stores) < 2 || stored(blocks[0]) || slices.Contains(ahead, blocks[len(blocks)-1]) {
		return false
	}
	cell := stores[0].Relation(s.Arena, st)
	return !slices.ContainsFunc(stores, func(store *scop.Access) bool {
		later := cfg.ReversePostOrder(store.Instr.Block, (*ir.Block).Succs)
		return !store.ValueType().Equal(stores[0].ValueType()) || slices.ContainsFunc(st.Accesses[slices.Index(st.Accesses, store)+1:], func(a *scop.Access) bool {
			return slices.Contains(later, a.Instr.Block) && !cell.IsDisjoint(a.Relation(s.Arena, st))
		})
	})
}

func join(st *scop.Stmt, stores []*scop.Access) {
	entry, end := st.Body.Blocks[0].Instrs[0], st.Body.Blocks[len(st.Body.Blocks)-1].Terminator()
	joined := *stores[0]
	joined.Instr, joined.Mode = joined.Instr.Clone(), scop.MustWrite
	slot := &ir.Instr{Op: ir.Alloca, Typ: joined.Instr.Args[1].Type(), Elem: joined.ValueType()}
	st.InsertBefore(entry, slot, nil)
	for _, store := range stores {
		store.Instr.Args[1], joined.Instr.Align = slot, min(joined.Instr.Align, store.Instr.Align)
	}
	st.Accesses = slices.DeleteFunc(st.Accesses, func(a *scop.Access) bool { return slices.Contains(stores, a) })
	value := &ir.Instr{Op: ir.Load, Typ: slot.Elem, Args: []ir.Value{slot}}
	st.InsertBefore(end, value, nil)
	joined.Instr.Args[0] = value
	st.InsertBefore(end, joined.Instr, &joined)
	joined.Instr.Name = ""
	promote.Slots(st.Body)
}
