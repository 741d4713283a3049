package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// maxAliasChecks bounds the pairs of address ranges that one guard compares.
const maxAliasChecks = 1024

// mayOverlap reports whether nothing in the program rules out that two references meet.
func (b *builder) mayOverlap(r, s *detect.Reference) bool {
	p, q := r.Address.Base.Class.Value, s.Address.Base.Class.Value
	distinct := r.Row == nil && s.Row == nil && (alias.DistinctObjects(b.module, p, q) || b.sealed.Apart(p, q))
	if b.IsLocal(r.Address.Base) || b.IsLocal(s.Address.Base) {
		return r.Address.Base == s.Address.Base
	}
	constant := r.Row == nil && alias.Constant(b.module, p) || s.Row == nil && alias.Constant(b.module, q)
	return !distinct && !constant && !b.outOfReach(r, s) && !b.outOfReach(s, r)
}

// outOfReach reports whether r is in an object to which the pointer of s cannot lead, since that is loaded.
func (b *builder) outOfReach(r, s *detect.Reference) bool {
	pointer, _ := alias.Object(s.Address.Base.Class.Value).(*ir.Instr)
	loaded := s.Row != nil || pointer != nil && pointer.Op == ir.Load
	return loaded && r.Row == nil && alias.NeverLoaded(alias.Object(r.Address.Base.Class.Value), b.Users)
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
	overlaps := map[[2]*scev.Atom]bool{}
	for _, t := range a.touches {
		for _, u := range b.touches {
			if !t.Write && !u.Write {
				continue
			}
			bases := [2]*scev.Atom{t.Address.Base, u.Address.Base}
			if _, known := overlaps[bases]; !known {
				overlaps[bases] = m.mayOverlap(t.Reference, u.Reference)
			}
			if overlaps[bases] && (!u.hoisted || !alias.NeverFeeds(m.module, t.Instr, u.Instr)) {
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
	for _, pair := range [][2]*array{{a, b}, {b, a}} {
		if i := slices.IndexFunc(pair[0].touches, func(t *touch) bool { return t.anywhere && !m.canBound(t) }); i >= 0 {
			return m.unbounded(pair[0].touches[i].Reference, pair[1].touches[0].Reference)
		}
	}
	if oneObject {
		if overlap, ok := m.overlap(a.touches, b.touches); ok {
			top := m.placeOf(m.Region.Entry)
			m.guard.forbid(top, top.points.IntersectParams(overlap.RemoveDivs()), m.apart(a, b))
			return nil
		}
		// Code around a nest that indexes its array in another way is hardly ever confined to another part.
		if !t.hoisted && !u.hoisted && max(deepest(a.touches), deepest(b.touches)) > 1 && min(deepest(a.touches), deepest(b.touches)) == 0 && t.Row == nil {
			return detect.Refuse(detect.Shapeless, t.Instr, "%s is indexed in two ways that cannot be related", m.nameOf(t))
		}
		if t.Row != nil || m.IsLocal(t.Address.Base) {
			return m.apart(a, b).refuse(detect.Shapeless, "which it cannot test in every row")
		}
	}
	m.doubts = append(m.doubts, [2]*array{b, a})
	return nil
}

// deepest returns the most loops that one of some touches moves with.
func deepest(touches []*touch) (loops int) {
	for _, t := range touches {
		loops = max(loops, len(slices.DeleteFunc(t.offset.Factors(), func(a *scev.Atom) bool { return !a.Varies })))
	}
	return loops
}

func (b *builder) unbounded(r, other *detect.Reference) *detect.Refusal {
	return detect.Refuse(detect.Unbounded, r.Instr, "an access to %s has no bounds that are known before the loop, and may overlap %s",
		b.Names.Of(r.Address.Base.Class.Value), b.Names.Of(other.Address.Base.Class.Value))
}

// screenUnbounded finds the plainest case that separate would refuse, before time goes into isl.
// In code that is not numeric, it is the fate of most regions.
func (b *builder) screenUnbounded() *detect.Refusal {
	counts := func(r *detect.Reference) bool {
		return r.Row == nil && r.Type != nil && (r.Write || len(b.Users[r.Instr]) > 0 && !slices.Contains(b.Required, b.ClassOf(r.Instr)))
	}
	for _, r := range b.References {
		if !counts(r) || r.Span != nil || traceable(r.Address.Sub(r.Address.Base.Poly())) {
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
