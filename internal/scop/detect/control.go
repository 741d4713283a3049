package detect

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// findControl sorts the branches into affine ones, error checks and subregions, and boxes the loops in those.
func (s *Shape) findControl() *Refusal {
	s.Subregions, s.Gates, s.Loops, s.within = nil, nil, nil, map[*ir.Block]*ir.Block{}
	blocks := append([]*ir.Block{s.Region.Entry}, s.Live()...)
	for _, b := range blocks {
		affine := func(to *ir.Block) bool { return s.Edge(b, to).Affine() }
		if s.within[b] == nil && len(s.Func.Succs(b)) > 1 && !all(s.Func.Succs(b), affine) && !s.addGate(b) {
			if refusal := s.addSubregion(b); refusal != nil {
				return refusal
			}
		}
	}
	for _, b := range blocks {
		if l := s.Func.Loops.Headed(b); l != nil && b != s.Region.Entry && s.within[b] == nil {
			if s.Boxed[l] {
				return s.dataDependent(b)
			}
			s.Loops = append(s.Loops, l)
		}
		if s.BranchesAffinely(b) {
			for _, to := range s.Func.Succs(b) {
				s.require(s.Edge(b, to).Premises)
			}
		}
		if t, ok := s.Survival(b); ok {
			if !provable(t.Cond) {
				return Refuse(ErrorExit, b.Terminator(), "whether the loop aborts, panics or throws depends on data")
			}
			s.require(t.Premises)
		}
	}
	return nil
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func (s *Shape) dataDependent(b *ir.Block) *Refusal {
	return Refuse(LoopBound, b.Terminator(), "the number of iterations depends on data, or is not affine")
}

// addSubregion encloses the branch that ends b, and any subregions that this runs into.
func (s *Shape) addSubregion(b *ir.Block) *Refusal {
	sub, ok := s.Func.Enclose(b)
	for ok {
		i := slices.IndexFunc(s.Subregions, func(old flow.Region) bool {
			return old.Entry == sub.Entry || slices.Contains(old.Blocks, sub.Entry) || slices.Contains(sub.Blocks, old.Entry)
		})
		if i < 0 {
			break
		}
		sub, ok = s.Func.Enclose(sub.Entry, slices.Concat(sub.Blocks, s.Subregions[i].Blocks)...)
		s.Subregions = slices.Delete(s.Subregions, i, i+1)
	}
	if !ok || !s.holds(sub.Entry) || !all(sub.Blocks, s.holds) {
		return s.dataDependent(b)
	}
	for _, inner := range sub.Blocks {
		if s.Avoided[inner] {
			// flang's version for arrays with gaps is avoided too, but is no compromise.
			return cmp.Or(s.compromise, s.dataDependent(b))
		}
		s.within[inner] = sub.Entry
		if l := s.Func.Loops.Headed(inner); l != nil {
			if s.Boxed[l] = true; s.compromise == nil {
				s.compromise = Refuse(InnerBetter, b.Terminator(), "whether inner loops run depends on data")
			}
		}
	}
	s.Subregions = append(s.Subregions, sub)
	return nil
}

// Survival describes when the terminator of b takes no error edge. It fails if there is none that
// a correct program could take.
func (s *Shape) Survival(b *ir.Block) (scev.Test, bool) {
	for _, to := range b.Succs() {
		if !slices.Contains(s.Func.Succs(b), to) && to.Instrs[0].Op != ir.Unreachable {
			return s.Edge(b, s.Func.Succs(b)...), true
		}
	}
	return scev.Test{}, false
}

// provable reports whether a guard can show that c holds in every iteration.
func provable(c *scev.Cond) bool {
	return c.Op != scev.Unknown && all(c.Polys(), scev.Poly.Multilinear)
}

func (s *Shape) require(p scev.Premises) {
	for _, load := range p.Loads {
		if !slices.Contains(s.Required, load) {
			s.Required = append(s.Required, load)
		}
	}
}
