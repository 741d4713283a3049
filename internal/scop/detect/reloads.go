package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// For all that LLVM knows, a store of a byte may change any size or pointer. So it loads them anew in each
// iteration, and leaves the loop scalar. New code has a guard for that, and gains even in the source's order:
//
//	for (x = 0; x < image->width; x++) image->bytes[x] /= 2;

// Reloads counts the sizes and pointers that LLVM cannot move out of l. It is 0 unless l is an innermost loop that
// writes a row and has formulas for all its addresses.
func (s *Shape) Reloads(l *cfg.Loop, sealed alias.Sealed) int {
	refs := s.inside(l, s.References)
	writes := slices.DeleteFunc(slices.Clone(refs), func(r *Reference) bool { return !r.Write })
	if slices.ContainsFunc(l.Children, func(inner *cfg.Loop) bool { return !s.isShort(inner) }) || s.Boxed[l] || len(writes) == 0 ||
		!all(refs, func(r *Reference) bool { return r.Type != nil && r.Address.Computable() }) ||
		!slices.ContainsFunc(writes, func(r *Reference) bool { return r.movesWith(l) }) {
		return 0
	}
	stuck := map[string]bool{}
	for _, r := range refs {
		steers := slices.Contains(s.Required, s.ClassOf(r.Instr)) || slices.ContainsFunc(refs, func(other *Reference) bool { return other.Row != nil && other.Row.Load == r.Instr })
		if !r.Write && steers && !r.movesWith(l) && (s.mayBeSkipped(r.Instr, l) || slices.ContainsFunc(writes, func(w *Reference) bool { return s.seemsToFeed(w, r, sealed) })) {
			stuck[r.Address.Key()] = true
		}
	}
	return len(stuck)
}

// seemsToFeed reports whether LLVM cannot tell that a store leaves alone what a load reads.
func (s *Shape) seemsToFeed(write, load *Reference, sealed alias.Sealed) bool {
	m, p, q := s.Func.Module, write.Pointer(), load.Pointer()
	if write.Row == nil && write.Address.Base.Kind == scev.Param {
		p = write.Address.Base.Class.Value
	}
	private := func(v ir.Value) bool { return alias.Uncaptured(m, alias.Object(v), s.Users) }
	return alias.Object(p) != alias.Object(q) && !alias.DistinctTypes(m, write.Instr.Metadata("tbaa"), load.Instr.Metadata("tbaa")) &&
		!alias.DistinctObjects(m, p, q) && !sealed.Apart(p, q) && !alias.Constant(m, q) && !private(p) && !private(q)
}

// mayBeSkipped reports whether a load comes after a check of the counter, and is not known to be safe without that.
func (s *Shape) mayBeSkipped(load *ir.Instr, l *cfg.Loop) bool {
	m := s.Func.Module
	return !alias.Dereferenceable(m, load.Args[0], m.Layout.SizeOf(load.Typ)) && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
		test, fails := s.Survival(b)
		return fails && b != load.Block && s.Func.Dominates(b, load.Block) && slices.ContainsFunc(test.Cond.Polys(), func(p scev.Poly) bool {
			return p.Has(func(a *scev.Atom) bool { return a.Loop == l })
		})
	})
}

// MayReload is a quick look at the blocks of a single loop: whether it stores, and loads a size or a pointer from a fixed place.
func MayReload(m *ir.Module, blocks []*ir.Block) bool {
	stores, loads := false, false
	for _, b := range blocks {
		for _, in := range b.Instrs {
			stores = stores || in.Op == ir.Store
			if in.Op == ir.Load && in.Typ.Kind != ir.Float {
				base, _ := alias.Strip(m.Layout, in.Args[0])
				def, ok := base.(*ir.Instr)
				loads = loads || !ok || !slices.Contains(blocks, def.Block)
			}
		}
	}
	return stores && loads
}
