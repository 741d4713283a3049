package scopinfo

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// An extent is the addresses from start to below end.
type extent struct{ start, end *scop.Expr }

// hull returns an extent around some others, or nil if all are nil.
func hull(extents []*extent) *extent {
	var starts, ends []*scop.Expr
	for _, x := range extents {
		if x != nil {
			starts, ends = append(starts, x.start), append(ends, x.end)
		}
	}
	if starts == nil {
		return nil
	}
	return &extent{scop.Apply(scop.OpMin, starts...), scop.Apply(scop.OpMax, ends...)}
}

// A bundle is arrays that lie so close together, as the members of a struct do, that one test serves them all.
type bundle struct {
	arrays []*array
	whole  *extent
}

// bundleBytes is how far apart the arrays of a bundle may start.
const bundleBytes = 256

func (m *memory) bundles() map[*array]*bundle {
	var arrays []*array
	for _, pair := range m.doubts {
		for _, a := range pair {
			if !slices.Contains(arrays, a) && a.table() == nil {
				arrays = append(arrays, a)
			}
		}
	}
	bundleOf := map[*array]*bundle{}
	for _, close := range groupBy(arrays, func(a *array) string {
		key := fmt.Sprint(a.touches[0].Address.Base.ID, a.written(), a.touches[0].anywhere, variablePart(a.offset).Key(), scev.FloorDiv(a.offset.Constant(), bundleBytes))
		for _, stride := range a.strides {
			key += " " + stride.Key()
		}
		return key
	}) {
		b := &bundle{arrays: close}
		var extents []*extent
		for _, a := range close {
			bundleOf[a], extents = b, append(extents, m.extentOf(a))
		}
		b.whole = hull(extents)
	}
	return bundleOf
}

// checkOverlaps adds a comparison of address ranges for each pair in doubt.
func (m *memory) checkOverlaps() error {
	bundleOf, compared := m.bundles(), map[[2]*bundle]bool{}
	var besideRows []*array
	for _, pair := range m.doubts {
		a, b := pair[0], pair[1]
		x, y := bundleOf[a], bundleOf[b]
		switch {
		case x == nil || y == nil:
			for _, other := range pair {
				if other.table() == nil && !slices.Contains(besideRows, other) {
					besideRows = append(besideRows, other)
				}
			}
		case a.touches[0].Address.Base == b.touches[0].Address.Base:
			m.checkApart(&bundle{pair[:1], m.extentOf(a)}, &bundle{pair[1:], m.extentOf(b)})
		case !compared[[2]*bundle{x, y}]:
			compared[[2]*bundle{x, y}], compared[[2]*bundle{y, x}] = true, true
			m.checkApart(x, y)
		}
	}
	if len(m.scop.Checks) > maxAliasChecks {
		return detect.Refuse(detect.TooComplex, nil, "the guard would compare more than %d pairs of arrays", maxAliasChecks)
	}
	return m.checkRows(besideRows)
}

func (m *memory) checkApart(x, y *bundle) {
	if x.whole == nil || y.whole == nil {
		return
	}
	ways := []*scop.Expr{scop.Apply(scop.OpLE, x.whole.end, y.whole.start), scop.Apply(scop.OpLE, y.whole.end, x.whole.start)}
	if side := m.sideBySide(x, y); side != nil {
		ways = append(ways, side)
	}
	m.guard.check(scop.Apply(scop.OpOr, ways...), m.apart(x.arrays[0], y.arrays[0]))
}

// sideBySide returns a test that two bundles take different columns of one matrix, or different fields of
// one array, though their address ranges interleave. It is nil if they cannot.
//
//	a a a b b .      Both step by the same stride. Modulo that, b starts
//	a a a b b .      after a has ended, and ends before a starts again.
func (m *memory) sideBySide(x, y *bundle) *scop.Expr {
	dimX, dimY := m.gappedDimension(x.arrays[0]), m.gappedDimension(y.arrays[0])
	if dimX < 0 || dimY < 0 {
		return nil
	}
	stride, other := x.arrays[0].strides[dimX], y.arrays[0].strides[dimY]
	if stride.IsConst() && other.IsConst() && !stride.Equal(other) {
		return nil
	}
	row := func(b *bundle, dim int) *extent {
		var extents []*extent
		for _, a := range b.arrays {
			extents = append(extents, m.extentFrom(a, dim+1))
		}
		return hull(extents)
	}
	a, b, period := row(x, dimX), row(y, dimY), m.affine.invariant(stride)
	minus := func(e *scop.Expr) *scop.Expr { return scop.Apply(scop.OpMul, scop.Const(-1), e) }
	// shift takes b's row to where it starts in the period that begins with a's.
	turns := scop.Apply(scop.OpQuotient, scop.Apply(scop.OpAdd, b.start, minus(a.start)), scop.Apply(scop.OpMax, period, scop.Const(1)))
	shift := minus(scop.Apply(scop.OpMul, turns, period))
	tests := []*scop.Expr{
		scop.Apply(scop.OpLE, a.end, scop.Apply(scop.OpAdd, b.start, shift)),
		scop.Apply(scop.OpLE, scop.Apply(scop.OpAdd, b.end, shift), scop.Apply(scop.OpAdd, a.start, period)),
	}
	if !stride.Equal(other) {
		tests = append(tests, scop.Apply(scop.OpLE, period, m.affine.invariant(other)), scop.Apply(scop.OpLE, m.affine.invariant(other), period))
	}
	return scop.Apply(scop.OpAnd, tests...)
}

// gappedDimension returns the innermost dimension whose stride may leave room between its rows and
// divides those outside it, or -1.
func (m *memory) gappedDimension(a *array) int {
	if dim, known := m.gaps[a]; known {
		return dim
	}
	m.gaps[a] = -1
	for dim, stride := range slices.Backward(a.strides) {
		divides := !slices.ContainsFunc(a.strides[:dim], func(outer scev.Poly) bool {
			_, rest := outer.DivMod(stride)
			return !rest.IsZero()
		})
		if divides && !a.touches[0].anywhere && m.leavesRoom(a, dim) {
			m.gaps[a] = dim
			break
		}
	}
	return m.gaps[a]
}

func (m *memory) leavesRoom(a *array, dim int) bool {
	if dim == len(a.strides)-1 {
		return !a.strides[dim].Equal(scev.Const(a.touches[0].size)) && a.strides[dim].IsConst()
	}
	length, rest := a.strides[dim].DivMod(a.strides[dim+1])
	if !rest.IsZero() || !length.Affine() {
		return true
	}
	// Rows that the loops take nearly whole are the array's own.
	const margin = 4
	l := &layout{memory: m, touches: a.touches}
	nearlyWhole := l.overrun(dim+1, length.Plus(-margin))
	return m.guard.possible(l.overrun(dim+1, scev.Poly{}).Subtract(nearlyWhole).Intersect(m.guard.context))
}

// extentOf returns the addresses of a box around all touches of an array, or nil if none ever runs.
// For an array of rows, they count from the start of a row.
func (m *memory) extentOf(a *array) *extent {
	if !a.touches[0].anywhere {
		return m.extentFrom(a, 0)
	}
	var extents []*extent
	for _, t := range a.touches {
		extents = append(extents, m.extentOfSpan(t))
	}
	return hull(extents)
}

// extentFrom is extentOf with the subscripts before a dimension held at 0.
func (m *memory) extentFrom(a *array, firstDim int) *extent {
	first := a.touches[0]
	start := []*scop.Expr{scop.Address(first.Address.Base.Class.Value)}
	if first.Row != nil {
		start[0] = scop.Const(0)
	}
	if !a.offset.IsZero() {
		start = append(start, m.affine.invariant(a.offset))
	}
	end := append(slices.Clone(start), scop.Const(first.size))
	for dim := firstDim; dim < len(a.strides); dim++ {
		values := m.subscriptValues(a.touches, dim).IntersectParams(m.guard.context)
		lo, hi := extreme(scop.OpMin, values), extreme(scop.OpMax, values)
		if lo == nil {
			return nil
		}
		bytes := m.affine.invariant(a.strides[dim])
		lo, hi = scop.Apply(scop.OpMul, bytes, lo), scop.Apply(scop.OpMul, bytes, hi)
		if !a.written() && !m.notNegative(a.strides[dim]) {
			lo, hi = scop.Apply(scop.OpMin, lo, hi), scop.Apply(scop.OpMax, lo, hi)
		}
		start, end = append(start, lo), append(end, hi)
	}
	return &extent{scop.Apply(scop.OpAdd, start...), scop.Apply(scop.OpAdd, end...)}
}

// notNegative reports whether an invariant is at least 0 wherever generated code runs.
func (m *memory) notNegative(p scev.Poly) bool {
	if p.Range().Lo >= 0 {
		return true
	}
	return p.Affine() && m.guard.context.IsSubset(m.affine.nonNegative(p, frame{loop: m.outer()}).Params())
}
