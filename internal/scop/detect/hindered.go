package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// Some loops stay scalar only for want of facts that a guard has. New code for those gains even in the source's order:
//
//	for (x = 0; x < image->width; x++) image->bytes[x] /= 2;     a byte may be part of the width or of the pointer
//	do i = 1, n;  grid%p(i) = 2 * grid%p(i);  end do             the elements behind a pointer may have gaps
//	for (k = 0; k < w * h; k++) f(k / w, k % w);                 only the model has a loop along the row
//	a loop over twenty arrays, of which any two may overlap

// maxLLVMChecks is the most pairs of address ranges that LLVM's vectorizer compares at run time.
const maxLLVMChecks = 128

// IsHindered reports whether l is such a loop. It is innermost, writes a row, and has formulas for all its addresses.
func (s *Shape) IsHindered(l *cfg.Loop, sealed alias.Sealed) bool {
	refs := s.inside(l, s.References)
	writes := slices.DeleteFunc(slices.Clone(refs), func(r *Reference) bool { return !r.Write })
	if slices.ContainsFunc(l.Children, func(inner *cfg.Loop) bool { return !s.isShort(inner) }) || s.Boxed[l] ||
		!all(refs, func(r *Reference) bool { return r.Type != nil && r.Address.Computable() }) ||
		!slices.ContainsFunc(writes, func(r *Reference) bool { return r.movesWith(l) }) {
		return false
	}
	reloads := func(r *Reference) bool {
		steers := slices.Contains(s.Required, s.ClassOf(r.Instr)) || slices.ContainsFunc(refs, func(other *Reference) bool { return other.Row != nil && other.Row.Load == r.Instr })
		feeds := func(w *Reference) bool { return w.Address.Base != r.Address.Base && s.seemToOverlap(w, r, sealed) }
		return !r.Write && steers && !r.movesWith(l) && (s.mayBeSkipped(r.Instr, l) || slices.ContainsFunc(writes, feeds))
	}
	return l.Latches[0].Terminator().Metadata(source.Recovered) != "" || slices.ContainsFunc(refs, reloads) ||
		slices.ContainsFunc(refs, func(r *Reference) bool { return s.mayHaveGaps(r, l) }) || s.checksOfLLVM(refs, sealed) > maxLLVMChecks
}

// seemToOverlap reports whether LLVM cannot tell that two references are apart.
func (s *Shape) seemToOverlap(x, y *Reference, sealed alias.Sealed) bool {
	object := func(r *Reference) ir.Value {
		if r.Row != nil {
			return r.Row.Load
		}
		return alias.Object(r.Address.Base.Class.Value)
	}
	m, p, q := s.Func.Module, object(x), object(y)
	return !alias.DistinctTypes(m, x.Instr.Metadata("tbaa"), y.Instr.Metadata("tbaa")) && !alias.DistinctObjects(m, p, q) &&
		!sealed.Apart(p, q) && !alias.Constant(m, q) && (p == q || !alias.Uncaptured(m, p, s.Users) && !alias.Uncaptured(m, q, s.Users))
}

// checksOfLLVM counts the pairs that it would compare. Addresses at a constant distance share a range.
func (s *Shape) checksOfLLVM(refs []*Reference, sealed alias.Sealed) (pairs int) {
	var ranges []*Reference
	for _, r := range refs {
		i := slices.IndexFunc(ranges, func(other *Reference) bool {
			return other.Address.Sub(r.Address.Poly).IsConst() && (r.Row == nil || other.Row != nil && r.Row.Index.Equal(other.Row.Index))
		})
		if i < 0 {
			ranges = append(ranges, r)
		} else if r.Write {
			ranges[i] = r
		}
	}
	if len(ranges)*(len(ranges)-1)/2 <= maxLLVMChecks {
		return 0
	}
	for i, r := range ranges {
		for _, other := range ranges[:i] {
			if (r.Write || other.Write) && s.seemToOverlap(r, other, sealed) {
				pairs++
			}
		}
	}
	return pairs
}

// mayHaveGaps reports whether l walks along the first dimension of a Fortran array by the stride in its descriptor.
func (s *Shape) mayHaveGaps(r *Reference, l *cfg.Loop) bool {
	step := r.Address.Coefficient(s.Counter(l)).Atom()
	if step == nil || step.Kind != scev.Param {
		return false
	}
	load, _ := step.Class.Value.(*ir.Instr)
	dim, isStride := fortran.StrideDimension(s.Func.Module.Layout, step.Class.Value)
	return isStride && dim == 0 && alias.IsDescriptor(s.Func.Module, load.Metadata("tbaa"))
}

// mayBeSkipped reports whether a load comes after a check of the counter, and is not known to be safe without that.
func (s *Shape) mayBeSkipped(load *ir.Instr, l *cfg.Loop) bool {
	m := s.Func.Module
	return !alias.Dereferenceable(m, load.Args[0], m.Layout.SizeOf(load.Typ)) && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
		test, fails := s.Survival(b)
		return fails && b != load.Block && s.Func.Dominates(b, load.Block) && slices.ContainsFunc(test.Polys(), func(p scev.Poly) bool {
			return p.Has(func(a *scev.Atom) bool { return a.Loop == l })
		})
	})
}

// MayBeHindered is a quick look at the blocks of a single loop, so that most need no more.
func MayBeHindered(m *ir.Module, blocks []*ir.Block) bool {
	inside := func(v ir.Value) bool { in, ok := v.(*ir.Instr); return ok && slices.Contains(blocks, in.Block) }
	stores, accesses, steered := 0, 0, false
	for _, b := range blocks {
		for _, in := range b.Instrs {
			switch in.Op {
			case ir.Store:
				stores, accesses = stores+1, accesses+1
			case ir.Load:
				base, _ := alias.Strip(m.Layout, in.Args[0])
				accesses, steered = accesses+1, steered || in.Typ.Kind != ir.Float && !inside(base)
			case ir.Mul:
				steered = steered || slices.ContainsFunc(in.Args, func(v ir.Value) bool { return fortran.IsStride(m.Layout, v) })
			default:
			}
		}
	}
	return stores > 0 && steered || stores*accesses > maxLLVMChecks
}
