package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A touch is a live reference on its way to being an access.
type touch struct {
	*detect.Reference
	// place has the dimensions of the statement, and then hidden ones for the bytes of a range and
	// for the values of data.
	place
	hidden int
	// offset is from the base, in bytes, and size the bytes from there on.
	offset scev.Poly
	size   int64
	scales []scev.Poly
	// elem is the type that is loaded or stored, or nil for a call.
	elem *ir.Type
	// anywhere says that nothing is known of the offset; unsure that not all of the bytes may be touched.
	anywhere, unsure bool
	// hoisted marks an invariant load.
	hoisted bool

	array      *array
	subscripts []scev.Poly
}

// An array is the part of an object that some touches share.
type array struct {
	*scop.Array
	touches []*touch
	offset  scev.Poly
	strides []scev.Poly
	// lane tells apart the arrays of one object that interleave and never meet.
	lane int
	base *scev.Atom
}

// unmodelled is the lane of memory that is no array of the model, but must not be written.
const unmodelled = -1

func (a *array) written() bool { return writes(a.touches) }

func writes(touches []*touch) bool {
	return slices.ContainsFunc(touches, func(t *touch) bool { return t.Write })
}

// memory holds the arrays of a model and the touches of its instructions.
type memory struct {
	*builder
	code *code
	// objects lists the touches by base pointer.
	objects [][]*touch
	arrays  []*array
	touches map[*ir.Instr][]*touch
	// watched are the invariant loads, each as an array that is not part of the model.
	watched []*array
	// doubts are the pairs that may overlap.
	doubts [][2]*array
	// gaps remembers the results of gappedDimension.
	gaps  map[*array]int
	errno *scop.Array
	// threads says that statements may move to other threads.
	threads bool
}

func newMemory(b *builder, c *code, threads bool) *memory {
	m := &memory{builder: b, code: c, touches: map[*ir.Instr][]*touch{}, threads: threads, gaps: map[*array]int{}}
	var all []*touch
	for _, r := range b.References {
		if c.live[r.Instr] {
			t := m.newTouch(r)
			all, m.touches[r.Instr] = append(all, t), append(m.touches[r.Instr], t)
		}
	}
	m.objects = groupBy(all, func(t *touch) *scev.Atom { return t.Address.Base })
	return m
}

// groupBy splits items by a key, and keeps their order.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// referenceOf describes an invariant load. Its address is fixed, even where it lies in a row of a table.
func (b *builder) referenceOf(load *ir.Instr) *detect.Reference {
	return &detect.Reference{Instr: load, Address: b.Of(load.Args[0]), Type: load.Typ}
}

// maxDataRange is the most values that a subscript from data may have and still count as bounded.
const maxDataRange = 1 << 17

func (m *memory) newTouch(r *detect.Reference) *touch {
	t := &touch{Reference: r, place: m.placeOf(r.Instr.Block), offset: r.Address.Sub(r.Address.Base.Poly()), elem: r.Type, scales: r.Address.Scales}
	around := t.place
	if sw := m.code.itemOf[r.Instr].segment.sweep; sw != nil {
		t.place, t.elem, t.offset, t.scales = sw.place, sw.elem, t.offset.Add(sw.offset), slices.Concat(t.scales, sw.scales)
	}
	if t.elem != nil {
		t.size = alias.StoreSize(m.module.Layout, t.elem)
	}
	t.anywhere = !traceable(t.offset) || t.size == 0 && (r.Length == nil || !r.Length.Affine())
	t.unsure = t.anywhere || m.Host(r.Instr.Block) != r.Instr.Block || m.GateOver(r.Instr.Block) != nil
	m.affine.want(r.Address.Poly)
	if !t.anywhere || r.Address.Computable() {
		m.guard.trust(around, r.Address.Premises, r.Instr)
	}
	if t.anywhere && r.Span != nil {
		r.Span.Walk(func(l *detect.Limit) {
			if l.Block != nil {
				m.affine.want(l.Expr.Poly)
				m.guard.trust(m.placeOf(l.Block), l.Expr.Premises, r.Instr)
			}
		})
	}
	for _, a := range t.offset.Factors() {
		if a.Kind == scev.Data && !t.anywhere {
			m.hide(t, a, scev.Const(a.Range.Lo), scev.Const(a.Range.Hi+1))
			t.unsure = true
		}
	}
	return t
}

func (m *memory) hide(t *touch, a *scev.Atom, least, end scev.Poly) {
	t.place = m.extend(t.place, a, least, end)
	t.hidden++
}

// traceable reports whether an offset is a sum of invariant strides times affine or bounded subscripts.
func traceable(offset scev.Poly) bool {
	for _, t := range offset.Terms {
		a := varying(t)
		stride := t
		if a != nil {
			stride, _ = t.Over(a.Poly().Terms[0])
			bounded := a.Kind == scev.Data && -maxDataRange <= a.Range.Lo && a.Range.Hi <= maxDataRange
			if !a.Affine && !bounded {
				return false
			}
		}
		if !stride.Poly().Invariant() || !stride.Poly().Computable() {
			return false
		}
	}
	return !offset.Overflow
}

// layOut divides each object into arrays, and gives each touch its subscripts.
func (m *memory) layOut() error {
	for _, touches := range m.objects {
		known := slices.DeleteFunc(slices.Clone(touches), func(t *touch) bool { return t.anywhere })
		if touches[0].Row != nil && len(known) < len(touches) {
			return detect.Refuse(detect.Unbounded, touches[0].Instr, "the rows of %s have no known length", m.nameOf(touches[0]))
		}
		if len(known) == 0 {
			m.addShapeless(touches[0])
			continue
		}
		m.assumeContiguous(known)
		m.coverRanges(known)
		fields := [][]*touch{known}
		// Hundreds of fields would each be an array, with its own tests and copies.
		if !m.coarse || slices.ContainsFunc(known, func(t *touch) bool { return t.elem == nil || !t.elem.Equal(known[0].elem) }) {
			fields = lanes(known)
		}
		for lane, interleaved := range fields {
			for _, part := range m.members(interleaved) {
				if err := m.shape(part, lane); err != nil {
					return err
				}
			}
		}
	}
	for _, class := range m.Required {
		if table := m.RowLengths[class]; table != nil {
			m.watchLengths(table)
		} else {
			m.watch(class)
		}
	}
	return m.watchTables()
}

// watch notes the memory behind an invariant load. Each member counts, as their types may differ.
func (m *memory) watch(class *scev.Class) {
	leader := m.referenceOf(class.Leader())
	m.affine.want(leader.Address.Poly)
	cell := &array{offset: leader.Address.Sub(leader.Address.Base.Poly()), lane: unmodelled}
	for _, load := range class.Members {
		if load.Op == ir.Load && !m.Avoided[load.Block] {
			r := m.referenceOf(load)
			m.guard.trust(m.placeOf(load.Block), leader.Address.Premises, load)
			cell.touches = append(cell.touches, &touch{
				Reference: r, place: m.placeOf(m.Region.Entry), offset: cell.offset, size: alias.StoreSize(m.module.Layout, r.Type),
				anywhere: !cell.offset.Computable(), hoisted: true,
			})
		}
	}
	m.watched = append(m.watched, cell)
}

func (m *memory) newArray(t *touch, elem *ir.Type, offset scev.Poly, strides []scev.Poly) *array {
	base := t.Address.Base.Class.Value
	a := &array{base: t.Address.Base, offset: offset, strides: strides, Array: m.addArray(&scop.Array{
		Label: m.Names.Of(base), Kind: scop.KindArray, Class: scop.Original, Elem: elem, Base: base, LiveOut: t.Row != nil || !m.Local[base] && !m.code.isTemporary(base),
	}, "A")}
	if !offset.IsZero() {
		a.Offset = m.affine.invariant(offset)
	}
	for _, stride := range strides {
		a.Strides = append(a.Strides, m.affine.invariant(stride))
	}
	m.arrays = append(m.arrays, a)
	return a
}

// addShapeless adds the one array of an object in which no touch has a known place.
func (m *memory) addShapeless(t *touch) {
	elem := t.elem
	if t.size == 0 {
		elem = ir.IntType(8)
	}
	m.newArray(t, elem, scev.Poly{}, []scev.Poly{scev.Const(m.sizeOf(elem))})
}

// arraysOf returns the arrays that a touch may reach.
func (m *memory) arraysOf(t *touch) []*array {
	if !t.anywhere {
		return []*array{t.array}
	}
	return slices.DeleteFunc(slices.Clone(m.arrays), func(a *array) bool { return a.base != t.Address.Base })
}

// exact reports whether a touch is a load or a store of one whole element, perhaps as another type.
func (m *memory) exact(t *touch) bool {
	if t.anywhere || t.elem == nil || t.hidden > 0 {
		return false
	}
	elem := t.array.Elem
	return t.elem.Equal(elem) || m.isPlain(t.elem) && m.isPlain(elem) && (t.elem.Kind == ir.Pointer) == (elem.Kind == ir.Pointer)
}
