package scopinfo

import (
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// canBound reports whether the guard can find the extent of a touch whose place is not known.
func (m *memory) canBound(t *touch) bool {
	if t.Span == nil {
		return false
	}
	scannable := true
	t.Span.Walk(func(l *detect.Limit) { scannable = scannable && (l.Load == nil || m.isBox(m.touches[l.Load.Instr])) })
	return scannable
}

// isBox reports whether a load reads the elements at all corners of the box around its subscripts, so
// that all of the box is there.
func (m *memory) isBox(touches []*touch) bool {
	if len(touches) != 1 || !m.exact(touches[0]) {
		return false
	}
	t := touches[0]
	box, cells := m.a.Set("{ [] }"), m.affine.space(t.frame).UniverseSet().ToMapDomain()
	for dim, subscript := range t.subscripts {
		box, cells = box.FlatProduct(m.subscriptValues(touches, dim)), cells.FlatRangeProduct(m.affine.value(subscript, t.frame).ToMap())
	}
	return box.IsSubset(t.points.Apply(cells))
}

// extentOfSpan returns the addresses that such a touch may reach, and adds the checks that they rest on.
func (m *memory) extentOfSpan(t *touch) *extent {
	formulas := map[*detect.Limit]*scop.Expr{}
	for _, need := range t.Span.Needs {
		m.guard.addProof(place{points: t.points}, nil, scop.Apply(scop.OpLE, m.limit(need[0], formulas), m.limit(need[1], formulas)),
			cause{scop.CheckWrap, "the subscripts of " + m.nameOf(t) + " do not wrap around", t.Instr})
	}
	base := scop.Address(t.Address.Base.Class.Value)
	return &extent{
		scop.Apply(scop.OpAdd, base, m.limit(t.Span.Lo, formulas)),
		scop.Apply(scop.OpAdd, base, m.limit(t.Span.Hi, formulas), scop.Const(t.size)),
	}
}

func (m *memory) limit(l *detect.Limit, formulas map[*detect.Limit]*scop.Expr) *scop.Expr {
	if formulas[l] != nil {
		return formulas[l]
	}
	var e *scop.Expr
	switch {
	case l.Op == detect.LeastLoaded:
		e = m.scanOf(m.touches[l.Load.Instr][0], scop.OpLeast)
	case l.Op == detect.GreatestLoaded:
		e = m.scanOf(m.touches[l.Load.Instr][0], scop.OpGreatest)
	case l.Args != nil:
		op := map[detect.LimitOp]scop.ExprOp{
			detect.Sum: scop.OpAdd, detect.Product: scop.OpMul, detect.Minimum: scop.OpMin, detect.Maximum: scop.OpMax, detect.Quotient: scop.OpQuotient,
		}[l.Op]
		e = scop.Apply(op, m.limit(l.Args[0], formulas), m.limit(l.Args[1], formulas))
	case l.Expr.Invariant():
		e = m.affine.invariant(l.Expr.Poly)
	case l.Op == detect.Least:
		e = m.guard.lowerBound(m.placeOf(l.Block), l.Expr.Poly)
	default:
		e = scop.Apply(scop.OpMul, scop.Const(-1), m.guard.lowerBound(m.placeOf(l.Block), l.Expr.Scale(-1)))
	}
	formulas[l] = e
	return e
}

// scanOf returns the least or the greatest integer that a load gives.
func (m *memory) scanOf(t *touch, op scop.ExprOp) *scop.Expr {
	scan := scop.Scan{Base: t.array.Base, Bits: t.elem.Bits, Signed: true}
	offset := []*scop.Expr{m.affine.invariant(t.array.offset)}
	for dim, stride := range t.array.strides {
		first, count := span(m.subscriptValues([]*touch{t}, dim).IntersectParams(m.guard.context))
		if first == nil {
			return scop.Const(0)
		}
		bytes := m.affine.invariant(stride)
		offset, scan.Strides, scan.Counts = append(offset, scop.Apply(scop.OpMul, bytes, first)), append(scan.Strides, bytes), append(scan.Counts, count)
	}
	scan.Offset = scop.Apply(scop.OpAdd, offset...)
	return scan.Expr(op)
}
