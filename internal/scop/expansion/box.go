package expansion

import (
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// box returns the sizes of an array that holds cells, and the map that shifts them into it.
func box(cells isl.Set) (shift isl.Map, sizes []*scop.Expr) {
	space, rank := cells.Space(), cells.Dim(isl.Out)
	shift = space.UniverseSet().ToMapDomain()
	// Strides and holes only make the bounds harder to compute.
	cells = cells.RemoveDivs()
	for d := range rank {
		low := origin(cells, d)
		subscript := space.Var(isl.Out, d).ToPwAff().Sub(onSpace(low, space))
		shift = shift.FlatRangeProduct(subscript.ToMap())
		sizes = append(sizes, size(cells.DimMax(d).Sub(low)))
	}
	return shift, sizes
}

// origin returns a lower bound of dimension d in terms of the parameters: one formula if it can,
// since it becomes part of every subscript.
func origin(cells isl.Set, d int) isl.PwAff {
	low := cells.DimMin(d).Coalesce()
	pieces := low.Pieces()
	if len(pieces) == 1 && !pieces[0].Value.IsCst() {
		return pieces[0].Value.ToPwAff()
	}
	const slack = 64 // the cells that a constant origin may waste where the true one varies
	if least := cells.DimMinVal(d); least.IsInt() && (low.IsCst() || least.Float() >= -slack) {
		return low.DomainSpace().Constant(least).ToPwAff()
	}
	return low
}

// onSpace turns a function of the parameters into one on a set space.
func onSpace(f isl.PwAff, space isl.Space) isl.PwAff {
	return space.UniverseSet().Cross(f.ToSet()).ToPwMultiAff().PwAff(0)
}

// size returns the extent of a dimension with the given greatest subscript, for all parameters.
func size(greatest isl.PwAff) *scop.Expr {
	zero := greatest.DomainSpace().UniverseSet().Complement().IndicatorFunction()
	one := greatest.DomainSpace().UniverseSet().IndicatorFunction()
	if greatest.IsCst() {
		if n, ok := greatest.MaxVal().Int64(); ok && n+1 > 0 {
			return scop.Const(n + 1)
		}
	}
	return scop.Affine(greatest.UnionAdd(zero).Add(one).Coalesce())
}
