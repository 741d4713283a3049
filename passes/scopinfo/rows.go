package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// minGuessedRow is the shortest constant stride, in elements, that is taken for the length of a row
// when no type says so and the subscripts do not prove it. Shorter ones are more often windows that overlap.
const minGuessedRow = 16

// splitAtConstant splits a dimension such as [48i + j] in two, at the longest constant stride that suits.
func (l *layout) splitAtConstant(dim int) error {
	var lengths []int64
	for _, t := range l.touches {
		for _, scale := range t.scales {
			if length, rest := scale.DivMod(l.strides[dim]); rest.IsZero() && length.IsConst() && length.Constant() > 1 {
				lengths = append(lengths, length.Constant())
			}
		}
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)
	for _, length := range slices.Backward(lengths) {
		// A step along a diagonal is a row and a little more or less.
		if slices.ContainsFunc(lengths, func(row int64) bool {
			return max(length-row, row-length) <= row/minGuessedRow && l.stepsAlong(dim, row) > l.stepsAlong(dim, length)
		}) {
			continue
		}
		if dim > 0 && l.strides[dim-1].Content()%(length*l.strides[dim].Content()) != 0 {
			continue
		}
		trial := l.split(dim, length)
		if trial.suits(dim+1, length) {
			l.strides = trial.strides
			for i, t := range l.touches {
				t.subscripts = trial.touches[i].subscripts
			}
			return nil
		}
		if t := trial.spoiler(dim+1, length); t != nil {
			return detect.Refuse(detect.Shapeless, t.Instr, "%s is indexed both by rows and as one long row", l.nameOf(t))
		}
	}
	return nil
}

// spoiler returns a touch in a single loop beside the nests, if only such keep the array from having
// rows. The nests are better off without it.
func (l *layout) spoiler(dim int, length int64) *touch {
	beside := func(t *touch) bool {
		loop := l.loopOf(t.Instr.Block)
		return t.subscripts[dim-1].IsConst() && (loop == l.outer() || loop.Parent == l.outer() && len(loop.Children) == 0)
	}
	rest := &layout{memory: l.memory, strides: l.strides, touches: slices.DeleteFunc(slices.Clone(l.touches), beside)}
	if len(rest.touches) == len(l.touches) || len(l.Nests()) == 1 || !rest.suits(dim, length) {
		return nil
	}
	return l.touches[slices.IndexFunc(l.touches, beside)]
}

// stepsAlong counts the touches whose source multiplies by a length, and that have another counter too.
func (l *layout) stepsAlong(dim int, length int64) int {
	n := 0
	for _, t := range l.touches {
		if slices.ContainsFunc(t.scales, l.strides[dim].Scale(length).Equal) && len(t.subscripts[dim].Factors()) > 1 {
			n++
		}
	}
	return n
}

// split returns a copy of the layout in which a dimension is cut into rows of a constant length.
func (l *layout) split(dim int, length int64) *layout {
	trial := &layout{memory: l.memory, strides: slices.Insert(slices.Clone(l.strides), dim, l.strides[dim].Scale(length))}
	for _, t := range l.touches {
		var row scev.Poly
		for _, term := range variablePart(t.subscripts[dim]).Terms {
			// A counter that steps along a diagonal takes one row and one column.
			term.Coef = (term.Coef + term.Coef/max(term.Coef, -term.Coef)*(length/minGuessedRow)) / length
			row = row.Add(term.Poly())
		}
		column := t.subscripts[dim].Sub(row.Scale(length))
		copied := *t
		copied.subscripts = slices.Replace(slices.Clone(t.subscripts), dim, dim+1, row, column)
		copied.shift(dim+1, rowsIn(l.constantBounds(t, column), column.Constant(), length), scev.Const(length))
		trial.touches = append(trial.touches, &copied)
	}
	return trial
}

// rowsIn returns how many whole rows to take out of a subscript with the given bounds, so that it
// lies in its row as nearly as can be told.
func rowsIn(r scev.Range, constant, length int64) int64 {
	switch {
	case r.Bounded():
		return scev.FloorDiv(r.Lo/2+r.Hi/2+r.Lo&r.Hi&1, length)
	case r.Lo > -scev.Huge:
		return scev.FloorDiv(r.Lo+length/4, length)
	case r.Hi < scev.Huge:
		return scev.FloorDiv(r.Hi-length/4, length)
	}
	return scev.FloorDiv(constant+length/2, length)
}

// suits reports whether a dimension stays inside rows of a constant length: surely, or for all sizes
// that the program is likely to use.
func (l *layout) suits(dim int, length int64) bool {
	stepsRows := func(t *touch) bool { return !t.subscripts[dim-1].IsConst() }
	stepsColumns := func(t *touch) bool { return !t.subscripts[dim].IsConst() }
	if !slices.ContainsFunc(l.touches, stepsRows) || !slices.ContainsFunc(l.touches, stepsColumns) {
		return false
	}
	overrun := l.overrun(dim, scev.Const(length))
	if !l.guard.possible(overrun) {
		return true
	}
	declared := slices.ContainsFunc(l.touches, func(t *touch) bool { return l.declaresRows(t, l.strides[dim-1]) })
	if !declared && (length < minGuessedRow || l.flatTouch(dim) != nil) {
		return false
	}
	return !slices.ContainsFunc(groupBy(l.touches, func(t *touch) isl.Set { return t.points }), func(alike []*touch) bool {
		t := alike[0]
		for dim := range t.points.Dim(isl.Out) {
			repeats := t.points.LowerBoundInt(isl.Out, dim, 1).Params()
			if l.guard.possible(repeats) && !l.guard.possible(repeats.Subtract(overrun)) {
				return true
			}
		}
		return !l.guard.possible(t.points.Params().Subtract(overrun))
	})
}

// declaresRows reports whether the address of a touch steps over an array type of that size.
func (l *layout) declaresRows(t *touch, stride scev.Poly) bool {
	for in := alias.Operation(t.Pointer()); in != nil && in.Op == ir.GetElementPtr; in = alias.Operation(in.Args[0]) {
		steps, _ := alias.Steps(l.module.Layout, in)
		if slices.ContainsFunc(steps, func(s alias.Step) bool {
			return (s.Into.Kind == ir.Array || s.Into.Kind == ir.Struct) && stride.Equal(scev.Const(l.sizeOf(s.Into)))
		}) {
			return true
		}
	}
	return false
}

// flatTouch returns a touch that seems to run through the whole array with one subscript: it stays
// in one row, and its length has nothing to do with that of the rows.
func (l *layout) flatTouch(dim int) *touch {
	lengthParams := func(t *touch) []*scev.Atom { return l.lengthOf(t, t.subscripts[dim]) }
	inOneRow := func(t *touch) bool { return t.subscripts[dim-1].Invariant() }
	if !slices.ContainsFunc(l.touches, inOneRow) {
		return nil
	}
	usual := paramsOf(l.strides[dim-1])
	for _, t := range l.touches {
		if !inOneRow(t) {
			usual = append(usual, l.affine.involved(t.points)...)
			usual = append(usual, lengthParams(t)...)
		}
	}
	for _, t := range l.touches {
		if inOneRow(t) && t.subscripts[dim-1].IsConst() && !t.subscripts[dim].Invariant() &&
			(slices.ContainsFunc(lengthParams(t), func(a *scev.Atom) bool { return !slices.Contains(usual, a) }) || l.fillsAll(t, dim)) {
			return t
		}
	}
	return nil
}

// minFilled is the constant length from which a single loop is taken to fill an array, rather than a row of it.
const minFilled = 1024

// fillsAll reports whether a touch has a large constant length, though the rows have no constant one.
func (l *layout) fillsAll(t *touch, dim int) bool {
	length := func(t *touch) int64 {
		if r := l.constantBounds(t, t.subscripts[dim]); r.Bounded() {
			return r.Hi - r.Lo + 1
		}
		return 0
	}
	own := length(t)
	return own >= minFilled && !l.strides[dim-1].IsConst() &&
		!slices.ContainsFunc(l.touches, func(u *touch) bool { return !u.subscripts[dim-1].IsConst() && 2*length(u) > own })
}

// subscriptValues returns { [v] }, the values of one subscript in all the touches.
func (m *memory) subscriptValues(touches []*touch, dim int) isl.Set {
	values := m.a.Set("{ [v] : false }")
	for _, alike := range groupBy(touches, func(t *touch) isl.Set { return m.values(t.place, t.subscripts[dim]) }) {
		values = values.Union(m.values(alike[0].place, alike[0].subscripts[dim]))
	}
	return values.Coalesce()
}

// tooFar returns { [v, w] }, the pairs of values of a subscript for which (w - v + 1)·step exceeds room.
func (l *layout) tooFar(dim int, step int64, room scev.Poly) (pairs place, beyond isl.Set) {
	exact := l.subscriptValues(l.touches, dim)
	values := exact.RemoveDivs().Coalesce()
	v, w := l.NewCounter(), l.NewCounter()
	pairs = place{frame: frame{loop: l.outer(), extra: []*scev.Atom{v, w}}, points: values.FlatProduct(values)}
	span := w.Poly().Sub(v.Poly()).Plus(1)
	beyond = l.affine.nonNegative(span.Scale(step).Sub(room).Plus(-1), pairs.frame)
	// Blocks of 8 fit only a row that is a multiple of 8, which takes the quotients to say.
	if exact.DivsOfDims() > 0 && exact.NBasicSet() <= maxPieces && values.Params().Intersect(l.guard.ordinary()).IsSubset(pairs.points.Intersect(beyond).Params()) {
		pairs.points = exact.FlatProduct(exact)
	}
	return pairs, beyond
}

// overrun returns the parameter values for which a subscript spans more than a row.
func (l *layout) overrun(dim int, length scev.Poly) isl.Set {
	pairs, beyond := l.tooFar(dim, 1, length)
	return pairs.points.Intersect(beyond).Params().Coalesce()
}

// assumeRowsApart assumes that each stride covers the dimensions inside it, so that no two elements overlap.
// An array that is only read needs none of that.
func (l *layout) assumeRowsApart(a *array) error {
	if !slices.ContainsFunc(l.objects[l.objectOf(a)], func(t *touch) bool { return t.Write && (t.anywhere || slices.Contains(a.touches, t)) }) {
		return nil
	}
	first := l.touches[0]
	why := cause{scop.CheckBounds, "the subscripts of " + a.Label + " stay inside their rows", first.Instr}
	if last := l.strides[len(l.strides)-1]; !last.IsConst() {
		for _, t := range l.touches {
			l.guard.bound(t.place, last, l.sizeOf(a.Elem), why)
		}
	}
	for dim := 1; dim < len(l.strides); dim++ {
		outer, inner := l.strides[dim-1], l.strides[dim]
		if t := l.flatTouch(dim); t != nil && !outer.IsConst() {
			return detect.Refuse(detect.Shapeless, t.Instr, "%s is indexed both by rows and as one long row", a.Label)
		}
		length, ok := l.rowLength(dim)
		switch {
		case ok:
			pairs, beyond := l.tooFar(dim, 1, length)
			l.guard.forbid(pairs, beyond, why)
		case inner.IsConst() && outer.Affine():
			pairs, beyond := l.tooFar(dim, inner.Constant(), outer)
			l.guard.forbid(pairs, beyond, why)
		case l.unrelated(dim):
			return detect.Refuse(detect.Shapeless, first.Instr, "%s is indexed with rows of both %s and %s bytes", a.Label, l.text(outer), l.text(inner))
		default:
			l.checkSpan(dim, why)
		}
	}
	return nil
}

func (m *memory) objectOf(a *array) int {
	return slices.IndexFunc(m.objects, func(touches []*touch) bool { return touches[0].Address.Base == a.base })
}

// unrelated reports whether no touch uses both a stride and the one outside it, as when a buffer serves
// for two matrices in turn.
func (l *layout) unrelated(dim int) bool {
	_, isDescribed := l.descriptorDimension(l.strides[dim].Atom())
	return !isDescribed && !l.strides[dim].IsConst() &&
		!slices.ContainsFunc(l.touches, func(t *touch) bool { return !t.subscripts[dim].IsZero() && !t.subscripts[dim-1].IsZero() })
}

// checkSpan tests at run time that a dimension fits the stride outside it.
func (l *layout) checkSpan(dim int, why cause) {
	values := l.subscriptValues(l.touches, dim)
	lo, hi := extreme(scop.OpMin, values), extreme(scop.OpMax, values)
	if lo == nil {
		return
	}
	span := scop.Apply(scop.OpAdd, hi, scop.Apply(scop.OpMul, scop.Const(-1), lo), scop.Const(1))
	fits := scop.Apply(scop.OpLE, scop.Apply(scop.OpMul, span, l.affine.invariant(l.strides[dim])), l.affine.invariant(l.strides[dim-1]))
	l.guard.addProof(place{points: values}, nil, fits, why)
}
