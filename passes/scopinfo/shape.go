package scopinfo

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// shape splits the offsets of some touches into subscripts, and makes arrays of them: one, unless
// they lie a product of parameters apart.
func (m *memory) shape(touches []*touch, lane int) error {
	strides := m.parametricStrides(touches)
	rests := map[*touch]scev.Poly{}
	for _, t := range touches {
		rest := t.offset
		for _, stride := range strides {
			var subscript scev.Poly
			subscript, rest = rest.DivMod(stride)
			t.subscripts = append(t.subscripts, subscript)
		}
		rests[t] = rest
	}
	farPart := func(t *touch) scev.Poly {
		return rests[t].Filter(func(term scev.Term) bool { return term.Poly().Invariant() && !term.Poly().Affine() })
	}
	for _, near := range groupBy(touches, func(t *touch) string { return farPart(t).Key() }) {
		shared := rests[near[0]].Filter(func(term scev.Term) bool {
			return len(term.Atoms) > 0 && term.Poly().Invariant() && !slices.ContainsFunc(near, func(t *touch) bool {
				return !slices.ContainsFunc(rests[t].Terms, func(other scev.Term) bool { return other.Poly().Equal(term.Poly()) })
			})
		})
		for _, t := range near {
			t.subscripts = append(t.subscripts, rests[t].Sub(shared))
			if slices.ContainsFunc(t.subscripts, func(p scev.Poly) bool { return !isSubscript(p, t.frame) }) {
				return detect.Refuse(detect.Shapeless, t.Instr, "the offset %s into %s fits no rows that the other accesses have",
					m.text(t.offset), m.Names.Of(t.Address.Base.Class.Value))
			}
		}
		l := &layout{memory: m, touches: near, offset: shared, strides: slices.Clone(strides)}
		if err := l.finish(lane); err != nil {
			return err
		}
	}
	return nil
}

func longerFirst(p, q scev.Poly) int {
	return cmp.Or(q.Degree()-p.Degree(), cmp.Compare(q.Terms[0].Coef, p.Terms[0].Coef))
}

// A candidate is a stride, with the depth of the innermost loop that steps by it.
type candidate struct {
	stride scev.Poly
	depth  int
}

// parametricStrides returns the strides that are no constants, from the outermost in.
func (m *memory) parametricStrides(touches []*touch) []scev.Poly {
	var steps []candidate
	var scales []scev.Poly
	for _, t := range touches {
		scales = append(scales, t.scales...)
		for _, a := range t.offset.Factors() {
			if step := t.offset.Coefficient(a); a.Varies && !step.IsConst() {
				steps = append(steps, candidate{step.Positive(), m.depthOf(a)})
			}
		}
	}
	// A step that mixes two strides, as along a diagonal, has terms of both.
	for _, s := range slices.Clone(steps) {
		for _, scale := range scales {
			if i := slices.IndexFunc(s.stride.Terms[1:], sameMonomial(scale.Terms[0])); i >= 0 && !scale.IsConst() {
				steps = append(steps, candidate{scev.Poly{Terms: s.stride.Terms[1+i:]}.Positive(), s.depth})
			}
		}
	}
	var chosen []candidate
	for _, alike := range groupBy(steps, func(c candidate) string { return scev.Term{Coef: 1, Atoms: c.stride.Terms[0].Atoms}.Poly().Key() }) {
		chosen = append(chosen, chooseStride(alike, scales))
	}
	var innermost []*scev.Atom
	if len(chosen) > 1 {
		innermost = m.lengthParams(touches)
	}
	holdsRow := func(c candidate) int {
		return len(slices.DeleteFunc(paramsOf(c.stride), func(a *scev.Atom) bool { return !slices.Contains(innermost, a) }))
	}
	slices.SortStableFunc(chosen, func(c, d candidate) int {
		x, okX := m.descriptorDimension(c.stride.Atom())
		y, okY := m.descriptorDimension(d.stride.Atom())
		if okX && okY {
			return cmp.Compare(y, x)
		}
		return cmp.Or(d.stride.Degree()-c.stride.Degree(), holdsRow(c)-holdsRow(d), c.depth-d.depth)
	})
	for i := range max(len(chosen)-1, 0) {
		chosen[i].stride = shortened(chosen[i].stride, touches)
	}
	strides := make([]scev.Poly, len(chosen))
	for i, c := range chosen {
		strides[i] = c.stride
	}
	return strides
}

// lengthParams returns the parameters that bound the loops which step through some touches by a constant.
// A stride that has one of them is likely to be that of the shortest rows.
func (m *memory) lengthParams(touches []*touch) []*scev.Atom {
	var params []*scev.Atom
	for _, t := range touches {
		column := t.offset.Filter(func(term scev.Term) bool { return len(term.Atoms) == 1 && term.Atoms[0].Varies })
		if isSubscript(column, t.frame) && len(t.offset.Terms) > len(column.Terms)+1 {
			params = append(params, m.lengthOf(t, column)...)
		}
	}
	return params
}

// lengthOf returns the parameters that bound a subscript.
func (m *memory) lengthOf(t *touch, subscript scev.Poly) []*scev.Atom {
	return m.affine.involved(m.values(t.place, subscript).RemoveDivs().DropConstraintsNotInvolvingDims(isl.Out, 0, 1))
}

// shortened returns the fraction of a stride at which touches start, as three tensors do in rows of 3·width.
func shortened(stride scev.Poly, touches []*touch) scev.Poly {
	if len(stride.Terms) > 1 {
		return stride
	}
	part := stride.Terms[0]
	for _, t := range touches {
		if i := slices.IndexFunc(t.offset.Terms, sameMonomial(part)); i >= 0 {
			part.Coef = scev.GCD(part.Coef, t.offset.Terms[i].Coef)
		}
	}
	return part.Poly()
}

func sameMonomial(t scev.Term) func(scev.Term) bool {
	return func(u scev.Term) bool { return slices.Equal(t.Atoms, u.Atoms) }
}

func (b *builder) depthOf(a *scev.Atom) int {
	if a.Kind != scev.Counter {
		return 0
	}
	if a.Loop == nil {
		return len(b.Loops) + a.ID
	}
	return b.affine.depth(a.Loop)
}

// chooseStride returns the stride of the steps that start with one monomial: the simplest by which
// the source multiplies, scaled to the steps' common factor.
func chooseStride(steps []candidate, scales []scev.Poly) candidate {
	best := steps[0]
	var factor int64
	for _, s := range steps {
		factor, best.depth = scev.GCD(factor, s.stride.Terms[0].Coef), max(best.depth, s.depth)
	}
	forms := slices.DeleteFunc(slices.Clone(scales), func(s scev.Poly) bool { return !sameMonomial(best.stride.Terms[0])(s.Terms[0]) })
	if len(forms) > 0 {
		best.stride = slices.MinFunc(forms, func(p, q scev.Poly) int { return len(p.Terms) - len(q.Terms) })
	}
	lead := best.stride.Terms[0].Coef
	if scaled, ok := best.stride.Scale(factor).Shrink(max(lead, -lead)); ok {
		best.stride = scaled
	} else {
		best.stride = scev.Term{Coef: factor, Atoms: best.stride.Terms[0].Atoms}.Poly()
	}
	return best
}

// A layout is an array whose dimensions are being settled. At first the last subscript counts bytes,
// and has no stride yet.
type layout struct {
	*memory
	touches []*touch
	offset  scev.Poly
	strides []scev.Poly
}

func (l *layout) finish(lane int) error {
	elem := l.chooseElement()
	for dim := len(l.strides) - 1; dim > 0; dim-- {
		l.moveIntoRows(dim)
	}
	for dim := 0; dim < len(l.strides); dim++ {
		if err := l.splitAtConstant(dim); err != nil {
			return err
		}
	}
	if last := len(l.strides) - 1; last > 0 && !slices.ContainsFunc(l.touches, func(t *touch) bool { return !t.subscripts[last].IsZero() }) {
		l.strides = l.strides[:last]
		for _, t := range l.touches {
			t.subscripts = t.subscripts[:last]
		}
	}
	a := l.newArray(l.touches[0], elem, l.offset, l.strides)
	a.touches, a.lane = l.touches, lane
	for _, t := range l.touches {
		t.array = a
		l.recordDelinearized(t)
	}
	if l.IsLocal(a.base) {
		l.assumeFromZero(a)
	}
	return l.assumeRowsApart(a)
}

// chooseElement gives the last dimension its stride, and returns the type of an element.
// A touch that is larger than an element gets a hidden dimension.
func (l *layout) chooseElement() *ir.Type {
	last, first := len(l.strides), l.touches[0]
	size, uniform := first.size, true
	var unit int64
	for _, t := range l.touches {
		unit = scev.GCD(unit, t.subscripts[last].Plus(-first.subscripts[last].Constant()).Content())
		size, uniform = scev.GCD(size, t.size), uniform && t.size == first.size
	}
	for _, stride := range l.strides {
		if stride.Content()%size == 0 {
			unit = scev.GCD(unit, stride.Content())
		}
	}
	if unit < size || !uniform {
		unit = scev.GCD(unit, size)
		size = unit
	}
	remainder := first.subscripts[last].Constant() - unit*scev.FloorDiv(first.subscripts[last].Constant(), unit)
	l.offset, l.strides = l.offset.Plus(remainder), append(l.strides, scev.Const(unit))
	var elem *ir.Type
	for _, t := range l.touches {
		t.subscripts[last], _ = t.subscripts[last].Plus(-remainder).Shrink(unit)
		if t.size > size {
			part := l.NewCounter()
			l.hide(t, part, scev.Poly{}, scev.Const(t.size/size))
			t.subscripts[last] = t.subscripts[last].Add(part.Poly())
			t.offset, t.size = t.offset.Add(part.Poly().Scale(size)), size
		} else if t.elem != nil && (elem == nil || elem.Kind == ir.Int && t.elem.Kind == ir.Float) {
			elem = t.elem
		}
	}
	if elem == nil && size&(size-1) == 0 && size <= 8 {
		return ir.IntType(int(8 * size))
	}
	return cmp.Or(elem, ir.ArrayType(size, ir.IntType(8)))
}

// rowLength returns by how much the subscript of a dimension must grow to step once in the one outside it.
func (l *layout) rowLength(dim int) (scev.Poly, bool) {
	length, rest := l.strides[dim-1].DivMod(l.strides[dim])
	return length, rest.IsZero() && length.Affine()
}

// shift moves whole rows from a subscript to the one outside it.
func (t *touch) shift(dim int, rows int64, length scev.Poly) {
	t.subscripts[dim-1], t.subscripts[dim] = t.subscripts[dim-1].Plus(rows), t.subscripts[dim].Sub(length.Scale(rows))
}

// moveIntoRows turns [i + 1][-1 - j], which is what division makes of a[i*n + n-1-j], into [i][n - 1 - j].
func (l *layout) moveIntoRows(dim int) {
	length, ok := l.rowLength(dim)
	if !ok {
		return
	}
	for _, t := range l.touches {
		p := t.subscripts[dim]
		falling := p.Filter(func(term scev.Term) bool { return term.Coef < 0 })
		backward := !p.IsZero() && falling.Equal(p)
		if !backward && falling.Degree() > 0 {
			r := l.constantBounds(t, p)
			backward = r.Hi < 0 || r.Hi < scev.Huge && r.Lo == -scev.Huge
		}
		if backward {
			t.shift(dim, -1, length)
		}
	}
}

// constantBounds returns bounds on a subscript that hold for all parameter values.
func (l *layout) constantBounds(t *touch, p scev.Poly) scev.Range {
	values, r := l.values(t.place, variablePart(p)), scev.SignedRange(64)
	if values.IsEmpty() {
		return scev.Range{}
	}
	if lo, ok := values.DimMinVal(0).Add(l.a.Int(p.Constant())).Int64(); ok {
		r.Lo = lo
	}
	if hi, ok := values.DimMaxVal(0).Add(l.a.Int(p.Constant())).Int64(); ok {
		r.Hi = hi
	}
	return r
}

func (l *layout) recordDelinearized(t *touch) {
	if len(l.strides) < 2 {
		return
	}
	d := scop.Delinearized{Instr: t.Instr}
	for dim, stride := range l.strides {
		d.Subscripts, d.Strides = append(d.Subscripts, l.text(t.subscripts[dim])), append(d.Strides, l.text(stride))
	}
	l.scop.Detection.Delinearized = append(l.scop.Detection.Delinearized, d)
}
