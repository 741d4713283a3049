package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A line solver repeats one long computation for each line of a grid, with a recurrence along the line:
//
//	for k for j                                   independent, but for the scratch array
//	  for i  lhs[i] = f(lhs[i-1], u[k][j][i])     hundreds of accesses

// hasLines reports whether the addresses of a large nest suggest that.
func (s *Shape) hasLines(long []*cfg.Loop, refs []*Reference) bool {
	return len(refs) > LargeBody && len(s.Nests()) == 1 && slices.ContainsFunc(long, func(l *cfg.Loop) bool {
		inside := s.inside(l, refs)
		return 8*len(inside) > 7*len(refs) && !s.repeats(l, refs) && !s.recurs(l, long, inside) &&
			slices.ContainsFunc(long, func(inner *cfg.Loop) bool {
				return inner != l && l.Contains(inner) && (carriesFloat(inner) || s.recurs(inner, long, inside))
			})
	})
}

// recurs reports whether an iteration of l seems to use a result of the one before.
func (s *Shape) recurs(l *cfg.Loop, long []*cfg.Loop, refs []*Reference) bool {
	// The counters of short loops only pick a field of a record.
	record := func(r *Reference) scev.Poly {
		return r.Address.Filter(func(t scev.Term) bool {
			return !t.Poly().Has(func(a *scev.Atom) bool { return a.Kind == scev.Counter && !slices.Contains(long, a.Loop) })
		})
	}
	refs = s.inside(l, refs)
	previous := map[string]bool{}
	for _, r := range refs {
		if step := r.Address.Coefficient(s.Counter(l)); r.Write && !step.IsZero() {
			previous[record(r).Sub(step).Key()] = true
		}
	}
	return slices.ContainsFunc(refs, func(r *Reference) bool { return !r.Write && previous[record(r).Key()] })
}

func carriesFloat(l *cfg.Loop) bool {
	return slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool { return phi.Typ.Kind == ir.Float })
}
