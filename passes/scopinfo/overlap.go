package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// maxAliasChecks bounds the pairs of address ranges that one guard compares.
const maxAliasChecks = 1024

// mayOverlap reports whether nothing in the program rules out that two references meet.
func (b *builder) mayOverlap(r, s *detect.Reference) bool {
	p, q := r.Address.Base.Class.Value, s.Address.Base.Class.Value
	distinct := r.Row == nil && s.Row == nil && alias.DistinctObjects(b.module, p, q)
	constant := r.Row == nil && alias.Constant(b.module, p) || s.Row == nil && alias.Constant(b.module, q)
	return !distinct && !constant
}

// mayFeed reports whether an invariant load may see what a write has stored. It runs before all of the
// region, so no other kind of overlap matters.
func (b *builder) mayFeed(write, load *detect.Reference) bool {
	return b.mayOverlap(write, load) && !alias.NeverFeeds(b.module, write.Instr, load.Instr)
}

// conflict returns a touch of each array such that one writes what the other may touch, or nils.
func (m *memory) conflict(a, b *array) (*touch, *touch) {
	if !a.written() {
		a, b = b, a
	}
	for _, t := range a.touches {
		for _, u := range b.touches {
			meets := m.mayOverlap
			if u.hoisted {
				meets = m.mayFeed
			}
			if (t.Write || u.Write) && meets(t.Reference, u.Reference) {
				return t, u
			}
		}
	}
	return nil, nil
}

// separate finds the pairs of arrays that the guard must keep apart. For parts of one object that is
// often an affine assumption; the others are left in doubts.
func (m *memory) separate() error {
	parts := slices.Concat(m.arrays, m.watched)
	for _, touches := range m.objects {
		if lost := slices.DeleteFunc(slices.Clone(touches), func(t *touch) bool { return !t.anywhere }); len(lost) > 0 {
			parts = append(parts, &array{touches: lost})
		}
	}
	for i, a := range parts {
		for _, b := range parts[:i] {
			if err := m.separatePair(a, b); err != nil {
				return err
			}
		}
	}
	if len(m.doubts) > maxAliasChecks {
		return detect.Refuse(detect.TooComplex, nil, "the guard would compare more than %d pairs of arrays", maxAliasChecks)
	}
	return nil
}

func (m *memory) separatePair(a, b *array) error {
	t, u := m.conflict(a, b)
	if t == nil {
		return nil
	}
	oneObject, modelled := t.Address.Base == u.Address.Base, a.lane != unmodelled && b.lane != unmodelled
	if oneObject && modelled && (a.lane != b.lane || t.anywhere || u.anywhere) {
		return nil
	}
	if u.anywhere {
		t, u = u, t
	}
	if t.anywhere {
		return m.unbounded(t.Reference, u.Reference)
	}
	if oneObject {
		if overlap, ok := m.overlap(a.touches, b.touches); ok {
			top := m.placeOf(m.Region.Entry)
			m.guard.forbid(top, top.points.IntersectParams(overlap.RemoveDivs()), m.apart(a, b))
			return nil
		}
		if t.Row != nil {
			return m.apart(a, b).refuse(detect.Shapeless, "which it cannot test in every row")
		}
	}
	m.doubts = append(m.doubts, [2]*array{b, a})
	return nil
}

func (b *builder) unbounded(r, other *detect.Reference) *detect.Refusal {
	return detect.Refuse(detect.Unbounded, r.Instr, "an access to %s has no bounds that are known before the loop, and may overlap %s",
		b.Names.Of(r.Address.Base.Class.Value), b.Names.Of(other.Address.Base.Class.Value))
}

// screenUnbounded finds the plainest case that separate would refuse, before time goes into isl.
// In code that is not numeric, it is the fate of most regions.
func (b *builder) screenUnbounded(u users) *detect.Refusal {
	counts := func(r *detect.Reference) bool {
		return r.Row == nil && r.Type != nil && (r.Write || len(u[r.Instr]) > 0 && !slices.Contains(b.Required, b.ClassOf(r.Instr)))
	}
	for _, r := range b.References {
		if !counts(r) || traceable(r.Address.Sub(r.Address.Base.Poly())) {
			continue
		}
		for _, other := range b.References {
			if counts(other) && other.Address.Base != r.Address.Base && (r.Write || other.Write) && b.mayOverlap(r, other) {
				return b.unbounded(r, other)
			}
		}
	}
	return nil
}

func (m *memory) nameOf(t *touch) string { return m.Names.Of(t.Address.Base.Class.Value) }

func (m *memory) apart(a, b *array) cause {
	t, u := a.touches[0], b.touches[0]
	if t.Address.Base == u.Address.Base {
		return cause{scop.CheckAlias, "the parts of " + m.nameOf(t) + " do not overlap", t.Instr}
	}
	return cause{scop.CheckAlias, m.nameOf(t) + " and " + m.nameOf(u) + " do not overlap", t.Instr}
}

// An extent is the addresses from start to below end.
type extent struct{ start, end *scop.Expr }

// checkOverlaps adds a comparison of address ranges for each pair in doubt.
func (m *memory) checkOverlaps() error {
	extents := map[*array]*extent{}
	var besideRows []*array
	for _, pair := range m.doubts {
		if pair[0].table() != nil || pair[1].table() != nil {
			for _, a := range pair {
				if a.table() == nil && !slices.Contains(besideRows, a) {
					besideRows = append(besideRows, a)
				}
			}
			continue
		}
		for _, a := range pair {
			if _, ok := extents[a]; !ok {
				extents[a] = m.extentOf(a)
			}
		}
		if x, y := extents[pair[0]], extents[pair[1]]; x != nil && y != nil {
			apart := scop.Apply(scop.OpOr, scop.Apply(scop.OpLE, x.end, y.start), scop.Apply(scop.OpLE, y.end, x.start))
			m.guard.check(apart, m.apart(pair[0], pair[1]))
		}
	}
	return m.checkRows(besideRows)
}

// extentOf returns the addresses of a box around all touches of an array, or nil if none ever runs.
// For an array of rows, they count from the start of a row.
func (m *memory) extentOf(a *array) *extent {
	first := a.touches[0]
	start := []*scop.Expr{scop.Address(first.Address.Base.Class.Value)}
	if first.Row != nil {
		start[0] = scop.Const(0)
	}
	if !a.offset.IsZero() {
		start = append(start, m.affine.invariant(a.offset))
	}
	end := append(slices.Clone(start), scop.Const(first.size))
	for dim, stride := range a.strides {
		values := m.subscriptValues(a.touches, dim).IntersectParams(m.guard.context)
		lo, hi := extreme(scop.OpMin, values), extreme(scop.OpMax, values)
		if lo == nil {
			return nil
		}
		bytes := m.affine.invariant(stride)
		lo, hi = scop.Apply(scop.OpMul, bytes, lo), scop.Apply(scop.OpMul, bytes, hi)
		if !a.written() && !m.notNegative(stride) {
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
