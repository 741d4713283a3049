package scopinfo

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// descriptorDimension returns the dimension whose stride a parameter seems to be, in a Fortran descriptor.
func (b *builder) descriptorDimension(a *scev.Atom) (int64, bool) {
	if a == nil || a.Kind != scev.Param {
		return 0, false
	}
	return fortran.StrideDimension(b.module.Layout, a.Class.Value)
}

// assumeContiguous takes the first stride of a Fortran array to be the size of an element.
func (m *memory) assumeContiguous(touches []*touch) {
	var size int64
	for _, t := range touches {
		size = max(size, fortran.RecordSize(m.module.Layout, t.Pointer()))
	}
	if size == 0 && !slices.ContainsFunc(touches, func(t *touch) bool { return t.size != touches[0].size }) {
		size = touches[0].size
	}
	if size <= 1 {
		return
	}
	for _, t := range touches {
		for _, scale := range t.scales {
			stride := scale.Atom()
			if dim, ok := m.descriptorDimension(stride); !ok || dim != 0 || t.offset.Coefficient(stride).Content()%size == 0 {
				continue
			}
			why := cause{scop.CheckBounds, "the elements of " + m.Names.Of(t.Address.Base.Class.Value) + " are contiguous", t.Instr}
			top, gap := m.placeOf(m.Region.Entry), stride.Poly().Plus(-size)
			m.guard.bound(top, gap, 0, why)
			m.guard.bound(top, gap.Scale(-1), 0, why)
			for _, u := range touches {
				u.offset = u.offset.Substitute(stride, scev.Const(size))
			}
		}
	}
}

// coverRanges takes the range of each memory intrinsic in steps as large as the other touches allow.
func (m *memory) coverRanges(touches []*touch) {
	var step int64
	for _, t := range touches {
		step = scev.GCD(step, scev.GCD(t.size, t.offset.Content()))
	}
	step = max(step&-step, 1)
	for _, t := range touches {
		if t.size > 0 {
			continue
		}
		m.guard.trust(m.placeOf(t.Instr.Block), t.Length.Premises, t.Instr)
		index := m.NewCounter()
		m.hide(t, index, scev.Poly{}, t.Length.Poly)
		t.points = t.points.Intersect(m.affine.nonNegative(t.Length.Sub(index.Poly().Scale(step)).Plus(-1), t.frame))
		t.offset, t.size = t.offset.Add(index.Poly().Scale(step)), step
		t.unsure = t.unsure || t.Length.Content()%step != 0
	}
}

func variablePart(p scev.Poly) scev.Poly { return p.Plus(-p.Constant()) }

// lanes groups the touches of an array of structs by member: those of different groups differ in
// their offsets modulo the size of the struct.
func lanes(touches []*touch) [][]*touch {
	var period int64
	for _, t := range touches {
		period = scev.GCD(period, variablePart(t.offset).Content())
	}
	start := func(t *touch) int64 {
		if period == 0 {
			return t.offset.Constant()
		}
		return t.offset.Constant() - period*scev.FloorDiv(t.offset.Constant(), period)
	}
	var groups [][]*touch
	var end int64
	for _, t := range slices.SortedStableFunc(slices.Values(touches), func(t, u *touch) int { return cmp.Compare(start(t), start(u)) }) {
		if period != 0 && start(t)+t.size > period {
			return [][]*touch{touches}
		}
		if groups == nil || start(t) >= end {
			groups, end = append(groups, nil), start(t)
		}
		groups[len(groups)-1], end = append(groups[len(groups)-1], t), max(end, start(t)+t.size)
	}
	return groups
}

// members groups touches by the member of a struct and by type, and joins the groups that meet.
func (m *memory) members(touches []*touch) [][]*touch {
	type member struct {
		offset int64
		elem   string
	}
	offsets := m.memberOffsets(touches)
	var parts [][]*touch
	for _, group := range groupBy(touches, func(t *touch) member {
		if t.elem == nil {
			return member{offset: offsets[t]}
		}
		return member{offsets[t], t.elem.Text}
	}) {
		parts = slices.DeleteFunc(parts, func(part []*touch) bool {
			meet := m.meet(part, group, offsets[part[0]] != offsets[group[0]])
			if meet {
				group = slices.Concat(part, group)
			}
			return meet
		})
		parts = append(parts, group)
	}
	return parts
}

// memberOffsets says which member of a struct each touch leads into. It is empty unless the
// addresses all say so, but for those of the first member, which need not.
func (m *memory) memberOffsets(touches []*touch) map[*touch]int64 {
	offsets, second := map[*touch]int64{}, int64(scev.Huge)
	for _, t := range touches {
		offset, ok := detect.Member(m.module.Layout, t.Pointer())
		if !ok {
			offset, ok = fortran.CommonMember(m.module, t.Pointer())
		}
		if ok {
			if offsets[t] = offset; offset > 0 {
				second = min(second, offset)
			}
		}
	}
	for _, t := range touches {
		if _, ok := offsets[t]; !ok && (t.offset.Constant() >= second || t.Length != nil) {
			return nil
		}
	}
	return offsets
}

// meet reports whether two groups overlap by design, rather than by running out of a member.
func (m *memory) meet(first, second []*touch, differentMembers bool) bool {
	overlap, ok := m.overlap(first, second)
	if !ok || !differentMembers {
		return !differentMembers && (!ok || m.guard.possible(overlap) && (!m.allInStructs(first) || !m.allInStructs(second) || m.whenSmall(overlap)))
	}
	return m.whenSmall(overlap)
}

func (m *memory) allInStructs(touches []*touch) bool {
	return !slices.ContainsFunc(touches, func(t *touch) bool { return !alias.InStruct(m.module, t.Instr.Metadata("tbaa")) })
}

func (m *memory) whenSmall(values isl.Set) bool {
	return !values.IsDisjoint(m.affine.box(m.affine.involved(values), func(*scev.Atom) scev.Range { return scev.Range{Hi: 2} }))
}

// overlap returns the parameter values for which two groups of touches of one object share a byte.
// It fails unless their offsets are affine.
func (m *memory) overlap(first, second []*touch) (isl.Set, bool) {
	both := m.a.Set("{ [byte] }")
	for _, touches := range [][]*touch{first, second} {
		bytes := m.a.Set("{ [byte] : false }")
		for _, t := range touches {
			if t.anywhere || !isSubscript(t.offset, t.frame) {
				return isl.Set{}, false
			}
			within := m.NewCounter()
			bytes = bytes.Union(m.values(m.extend(t.place, within, scev.Poly{}, scev.Const(t.size)), t.offset.Add(within.Poly())))
		}
		both = both.Intersect(bytes.Coalesce())
	}
	return both.Params(), true
}

// isSubscript reports whether p is affine in a frame.
func isSubscript(p scev.Poly, at frame) bool {
	return !p.Overflow && p.Degree() <= 1 &&
		!slices.ContainsFunc(p.Factors(), func(a *scev.Atom) bool { return !a.Affine && !slices.Contains(at.extra, a) })
}
