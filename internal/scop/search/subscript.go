package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A subscript is one of an access, as a function and as the row of a ref.
type subscript struct {
	aff     isl.Aff
	coefs   *[cost.MaxLoops]int64
	offset  *int64
	written bool
}

// unknownSlope stands for how fast a subscript moves that depends on data.
const unknownSlope = 7

// shape returns the ref of t and those of its subscripts that are affine. One with several cases is
// described by its usual case.
func (n *nest) shape(st *statement, t dataflow.Touch) (*cost.Ref, []subscript) {
	a, bytes := n.a, float64(n.Layout.SizeOf(t.Array.Elem))
	rank := t.Cells.Dim(isl.Out)
	r := &cost.Ref{
		Access: t.Ref.Access, Array: t.Array, Write: t.Access.IsWrite(), Bytes: bytes, Pitch: bytes,
		Coefs: make([][cost.MaxLoops]int64, rank), Offsets: make([]int64, rank),
	}
	if strides := t.Array.Strides; len(strides) > 0 {
		if r.Pitch = 4096; strides[rank-1].Op == scop.OpConst {
			r.Pitch = float64(max(strides[rank-1].Const, -strides[rank-1].Const))
		}
	}
	var affine []subscript
	for d := range rank {
		cases := casesOf(a, t, d)
		if len(cases) == 0 {
			for c := range st.Counters {
				r.Coefs[d][c] = unknownSlope
			}
			continue
		}
		aff := usual(cases).AlignParams(st.params)
		if len(cases) > 1 {
			r.Clamped |= st.noteClamp(cases, aff)
		}
		plain := true
		for c := range st.Counters {
			slope, even := slopeOf(aff, c)
			if r.Coefs[d][c] = int64(math.Copysign(math.Ceil(math.Abs(slope)-1e-9), slope)); !even {
				r.Uneven, plain = r.Uneven|1<<c, false
			}
		}
		if constant, _ := aff.ConstantVal().Int64(); constant > maxDistance {
			aff = aff.Sub(aff.DomainSpace().Constant(a.Int(n.start(t.Array, d))))
		}
		r.Offsets[d], _ = aff.ConstantVal().Int64()
		if plain && !aff.InvolvesDims(isl.Div, 0, aff.Dim(isl.Div)) && aff.DenominatorVal().EQ(a.Int(1)) {
			affine = append(affine, subscript{aff, &r.Coefs[d], &r.Offsets[d], r.Write})
		}
	}
	return r, affine
}

// casesOf returns subscript d of t, or nothing if it depends on data.
func casesOf(a *isl.Arena, t dataflow.Touch, d int) []isl.Piece {
	if !t.Access.Exact {
		return nil
	}
	relation := a.UnionMap(t.Access.Latest).ExtractMap(t.Cells.Space())
	if !relation.IsSingleValued() {
		relation = t.Cells
	}
	return relation.ToPwMultiAff().PwAff(d).Coalesce().Pieces()
}

// usual returns the case that most loops move. The others are those of the edges. One that holds
// for a single value of a loop may name that loop or its value, so it comes last.
func usual(cases []isl.Piece) isl.Aff {
	if len(cases) == 1 {
		return cases[0].Value
	}
	return slices.MaxFunc(cases, func(x, y isl.Piece) int {
		return cmp.Or(equalities(y.Where)-equalities(x.Where), movers(x.Value).Count()-movers(y.Value).Count())
	}).Value
}

func equalities(s isl.Set) int { return len(s.RemoveDivs().AffineHull().Constraints()) }

func movers(f isl.Aff) looptree.Coords {
	var loops looptree.Coords
	for c := range f.Dim(isl.In) {
		if f.InvolvesDims(isl.In, c, 1) {
			loops |= 1 << c
		}
	}
	return loops
}

// slopeOf returns by how much f grows with loop c on average, and whether it does so at every step.
func slopeOf(f isl.Aff, c int) (slope float64, even bool) {
	slope, even = f.CoefficientVal(isl.In, c).Float(), true
	for i := range f.Dim(isl.Div) {
		if factor := f.CoefficientVal(isl.Div, i); !factor.IsZero() && f.Dividend(i).InvolvesDims(isl.In, c, 1) {
			inner, _ := slopeOf(f.Dividend(i), c)
			slope, even = slope+factor.Float()*inner, false
		}
	}
	return slope, even
}

// start returns where subscript d of array begins if that is far from 0, as for a member of a
// struct, and else 0.
func (n *nest) start(array *scop.Array, d int) int64 {
	least := int64(math.MaxInt64)
	for _, st := range n.statements {
		for _, t := range st.touches {
			if t.Array != array {
				continue
			}
			low, bounded := t.Cells.Range().DimMinVal(d).Int64()
			if !bounded || low <= maxDistance {
				return 0
			}
			least = min(least, low)
		}
	}
	return least
}

// joinShortRows makes one subscript of the last two while the rows are as short as a pixel's
// channels. The next such row is then as near as the next element.
func joinShortRows(r *cost.Ref) {
	const shortRow = 128
	for last := len(r.Coefs) - 1; last > 0 && len(r.Array.Strides) > 0 && r.Array.Rows == nil; last-- {
		stride := r.Array.Strides[last-1]
		if stride.Op != scop.OpConst || stride.Const <= 0 || stride.Const > shortRow {
			return
		}
		length := stride.Const / int64(max(r.Pitch, 1))
		for c, coef := range r.Coefs[last] {
			r.Coefs[last-1][c] = r.Coefs[last-1][c]*length + coef
		}
		r.Offsets[last-1] = r.Offsets[last-1]*length + r.Offsets[last]
		r.Coefs, r.Offsets = r.Coefs[:last], r.Offsets[:last]
	}
}
