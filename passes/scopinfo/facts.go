package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// maxDominators bounds the walk up from a region for the conditions under which it is entered.
const maxDominators = 32

// factsAtEntry returns what the branches and llvm.assume calls before the region say about the parameters.
func (b *builder) factsAtEntry() isl.Set {
	facts := b.a.Set("{ : }")
	learn := func(t scev.Test) {
		if fact, ok := b.fact(t); ok {
			if both := facts.Intersect(fact).Coalesce(); both.NBasicSet() <= maxPieces && !both.IsEmpty() {
				facts = both
			}
		}
	}
	block := b.Region.Entry
	for range maxDominators {
		if block == nil || b.Claimed[block] {
			break
		}
		for _, in := range block.Instrs {
			if effect.Intrinsic(in) == "assume" {
				for _, t := range conjuncts(b.Test(in.Args[0])) {
					learn(t)
				}
			}
		}
		if preds := b.Func.Preds(block); len(preds) == 1 && !b.Claimed[preds[0]] {
			for _, t := range conjuncts(b.Edge(preds[0], block)) {
				learn(t)
			}
		}
		block = b.Func.Idom(block)
	}
	return facts
}

func conjuncts(t scev.Test) []scev.Test {
	if t.Op != scev.And {
		return []scev.Test{t}
	}
	parts := make([]scev.Test, len(t.Args))
	for i, arg := range t.Args {
		parts[i] = scev.Test{Cond: arg, Premises: t.Premises}
	}
	return parts
}

// fact returns the parameter values that are left if t holds. It fails unless t is about parameters
// that the model has anyway.
func (b *builder) fact(t scev.Test) (isl.Set, bool) {
	polys := t.Polys()
	for _, need := range t.Needs {
		polys = append(polys, need.Poly)
	}
	foreign := func(a *scev.Atom) bool {
		return a.Kind == scev.Param && !slices.Contains(b.affine.atoms, a) && !b.inSubscript(a)
	}
	if !t.Invariant() || slices.ContainsFunc(polys, func(p scev.Poly) bool { return !p.Affine() || p.Has(foreign) }) {
		return isl.Set{}, false
	}
	top := frame{loop: b.outer()}
	fact := b.affine.set(t.Cond, top)
	// Where a premise fails, nothing is known.
	for _, need := range t.Needs {
		value := b.affine.value(need.Poly, top)
		fact = fact.Union(value.LTSet(b.affine.value(scev.Const(need.Range.Lo), top)))
		if a := need.Poly.Atom(); a == nil || a.Range.Hi > need.Range.Hi {
			fact = fact.Union(value.GTSet(b.affine.value(scev.Const(need.Range.Hi), top)))
		}
	}
	return fact.Params(), true
}

func (b *builder) inSubscript(a *scev.Atom) bool {
	return !isPointer(a) && slices.ContainsFunc(b.References, func(r *detect.Reference) bool { return slices.Contains(r.Address.Factors(), a) })
}
