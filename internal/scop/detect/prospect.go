package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A model costs a hundred times what a look at the addresses does, and most nests of a real program only stream:
//
//	for j for i  c[j][i] = a[j][i] + b[j][i]     nothing to gain
//	for i for j  c[j][i] = a[j][i]               walks across rows
//	for j for i  s[j] += a[j][i]                 keeps LLVM from using vectors
//	for t for i  a[i] = …                        goes over the same elements again

// A Prospect says how much of a region is worth a model.
type Prospect int

// The prospects.
const (
	// Nothing says that no order is likely to beat the source.
	Nothing Prospect = iota
	// Parts says that the region is large, and that its inner nests have all that it could gain.
	Parts
	Whole
	// Lines says that the region is large, and has all its gain from running whole iterations of a loop in lanes.
	Lines
)

const (
	// LargeBody is the accesses from which a model takes seconds. Fusion, shared rows and short recurrences gain too little for that.
	LargeBody = 64
	// shortLoop is the most iterations of a loop that LLVM unrolls in full.
	shortLoop = 8
)

// Prospect looks for a sign that another order or vector lanes would gain.
func (s *Shape) Prospect(sealed alias.Sealed) Prospect {
	long := slices.DeleteFunc(slices.Clone(s.Loops), s.isShort)
	innermost := slices.DeleteFunc(slices.Clone(long), func(l *cfg.Loop) bool {
		return slices.ContainsFunc(long, func(inner *cfg.Loop) bool { return inner != l && l.Contains(inner) })
	})
	refs := slices.DeleteFunc(slices.Clone(s.References), func(r *Reference) bool { return r.Address.Invariant() && !r.Write && r.Row == nil })
	promising := func(l *cfg.Loop) bool {
		return s.resistsVectors(l, refs) || s.crossesRows(l, refs) || s.isRevisited(l, long, refs) || s.IsHindered(l, sealed) || s.mayHaveChannels(l, refs)
	}
	switch {
	case s.hasLines(long, refs):
		return Lines
	case len(refs) > LargeBody && !slices.ContainsFunc(innermost, promising):
		return Nothing
	case len(refs) > LargeBody && len(innermost) > 1 && !slices.ContainsFunc(s.Nests(), func(l *cfg.Loop) bool { return s.repeats(l, refs) }):
		return Parts
	case len(innermost) == 1 && len(long) == len(s.Loops) && !promising(innermost[0]) && s.isPlainStream(innermost[0], refs):
		return Nothing
	}
	return Whole
}

// isShort reports whether l counts from a small constant to another.
func (s *Shape) isShort(l *cfg.Loop) bool {
	small := func(v ir.Value) bool { n, ok := ir.IntValue(v); return ok && -shortLoop <= n && n <= shortLoop }
	return slices.ContainsFunc([]*ir.Block{l.Header, l.Latches[0]}, func(b *ir.Block) bool {
		branch := b.Terminator()
		if len(branch.Args) != 1 || !slices.ContainsFunc(branch.Targets, func(to *ir.Block) bool { return !s.Func.Loops.Holds(l, to) }) {
			return false
		}
		test, _ := branch.Args[0].(*ir.Instr)
		return test != nil && test.Op == ir.ICmp && small(test.Args[1]) && slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool {
			return (phi == test.Args[0] || slices.Contains(phi.Args, test.Args[0])) && small(cfg.Incoming(phi, s.Func.Preheader(l)))
		})
	})
}

func (s *Shape) inside(l *cfg.Loop, refs []*Reference) []*Reference {
	return slices.DeleteFunc(slices.Clone(refs), func(r *Reference) bool { return !s.Func.Loops.Holds(l, r.Instr.Block) })
}

func (r *Reference) movesWith(l *cfg.Loop) bool {
	counts := func(a *scev.Atom) bool { return a.Loop == l || a.Kind == scev.Data }
	return r.Address.Has(counts) || r.Row != nil && r.Row.Index.Has(counts)
}

// resistsVectors reports whether l has a running value, a branch or a loop on data, a call, or a subscript that is data.
func (s *Shape) resistsVectors(l *cfg.Loop, refs []*Reference) bool {
	return slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool { return !scev.Describes(phi.Typ) || !s.Of(phi).Computable() }) ||
		slices.ContainsFunc(s.inside(l, refs), func(r *Reference) bool { return r.Write && !r.movesWith(l) && !isSlot(r) || !r.Address.Computable() }) ||
		slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
			return s.SubregionAt(b) != nil || slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
				return in.Call != nil && in.Typ.Kind == ir.Float && effect.Intrinsic(in) == ""
			})
		})
}

func isSlot(r *Reference) bool {
	slot, ok := alias.Object(r.Pointer()).(*ir.Instr)
	return ok && slot.Op == ir.Alloca
}

// crossesRows reports whether most accesses in l take longer steps with it than with a loop around it. In a small body one will do.
func (s *Shape) crossesRows(l *cfg.Loop, refs []*Reference) bool {
	refs = s.inside(l, refs)
	crossing := 0
	for _, r := range refs {
		step := r.Address.Coefficient(s.Counter(l)).Positive()
		crosses := r.Row != nil && r.Row.Index.Has(func(a *scev.Atom) bool { return a.Loop == l })
		for outer := l.Parent; slices.Contains(s.Loops, outer) && !step.IsZero(); outer = outer.Parent {
			other := r.Address.Coefficient(s.Counter(outer)).Positive()
			crosses = crosses || !other.IsZero() && !s.isShort(outer) && (other.Degree() < step.Degree() || step.IsConst() && other.IsConst() && other.Constant() < step.Constant())
		}
		if crosses {
			crossing++
		}
	}
	return crossing > 0 && (len(refs) <= LargeBody/4 || 2*crossing > len(refs))
}

// mayHaveChannels reports whether l is the third loop over an image of bytes, and so may well be short.
func (s *Shape) mayHaveChannels(l *cfg.Loop, refs []*Reference) bool {
	return l.Depth-s.Loops[0].Depth >= 2 && slices.ContainsFunc(s.inside(l, refs), func(r *Reference) bool {
		return r.Type != nil && r.Type.Bits == 8 && r.Address.Coefficient(s.Counter(l)).Equal(scev.Const(1)) && r.movesWith(l.Parent)
	})
}

// isRevisited reports whether a long loop around l repeats its writes.
func (s *Shape) isRevisited(l *cfg.Loop, long []*cfg.Loop, refs []*Reference) bool {
	return slices.ContainsFunc(long, func(outer *cfg.Loop) bool { return outer != l && outer.Contains(l) && s.repeats(outer, refs) })
}

// repeats reports whether each iteration of l writes the same elements, as a time loop or a sum does.
func (s *Shape) repeats(l *cfg.Loop, refs []*Reference) bool {
	return !slices.ContainsFunc(s.inside(l, refs), func(r *Reference) bool { return r.Write && r.movesWith(l) })
}

// isPlainStream reports whether each access of a perfect nest goes from one element to the next, and
// none comes back to an element that another has touched.
func (s *Shape) isPlainStream(l *cfg.Loop, refs []*Reference) bool {
	return len(s.inside(l, refs)) == len(refs) && len(s.locals) == 0 && all(refs, func(r *Reference) bool {
		step := r.Address.Coefficient(s.Counter(l)).Positive()
		slides := func(outer *cfg.Loop) bool {
			return outer != l && !step.IsZero() && r.Address.Coefficient(s.Counter(outer)).Positive().Equal(step)
		}
		return r.Type != nil && r.Address.Multilinear() && !slices.ContainsFunc(s.Loops, slides) && all(r.Address.Factors(), func(a *scev.Atom) bool { return !a.Varies || a.Kind == scev.Counter }) &&
			(step.IsZero() || step.Equal(scev.Const(alias.StoreSize(s.Func.Module.Layout, r.Type)))) &&
			all(refs, func(other *Reference) bool {
				return other.Address.Base != r.Address.Base || other.Address.Equal(r.Address.Poly)
			})
	}) && !slices.ContainsFunc(l.Blocks[1:], func(b *ir.Block) bool { return len(s.Func.Succs(b)) > 1 && b != l.Latches[0] })
}
