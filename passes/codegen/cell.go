package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A cell is the memory that one access touches in one copy of the code.
type cell struct {
	// array is nil if it is not known.
	array *scop.Array
	base  ir.Value
	// bases takes the place of base where each lane has its own.
	bases ir.Value
	// offsets are the bytes past base, one for each lane of a vector.
	offsets []emit.Int
	// row is the one that base points to, in a matrix of row pointers.
	row   emit.Int
	align int64
	meta  []ir.Attachment
	// own says that the memory is a variable of ours, which spare lanes may read and write.
	own bool
}

// stride returns the constant number of bytes from one lane to the next, if there is one.
func (c cell) stride() (int64, bool) {
	if len(c.offsets) == 1 || c.bases != nil {
		return 0, c.bases == nil
	}
	stride, _ := c.offsets[1].Minus(c.offsets[0])
	for lane, offset := range c.offsets {
		if d, ok := offset.Minus(c.offsets[0]); !ok || d != stride*int64(lane) {
			return 0, false
		}
	}
	return stride, true
}

// A slotKey names one piece of stack storage: of an array, for some sets of lanes.
type slotKey struct {
	array *scop.Array
	lanes string
}

// locate returns the cell of one case of an access.
func (g *generator) locate(c nest.Case, at place) cell {
	if c.Array.Class == scop.Register {
		return g.register(c.Array, at)
	}
	if c.Array.Rows != nil {
		found := g.locateInRows(c, at)
		found.array = c.Array
		return found
	}
	p := g.arrays[c.Array]
	found := cell{array: c.Array, base: g.baseOf(c.Array), row: emit.Number(0), align: p.align, meta: g.scopes[c.Array]}
	for lane := range at.width() {
		names := g.inLane(at, lane).names
		offset := emit.Number(0)
		for d, subscript := range c.Subscripts {
			offset = g.WrappingSum(offset, g.WrappingProduct(g.Eval(subscript, names), p.strides[d]))
		}
		found.offsets = append(found.offsets, offset)
	}
	return g.ownCopy(found, at)
}

// ownCopy moves c to the copy of a private array that each lane has. The copies for the lanes of a vector are
// interleaved, element by element; those for jammed iterations follow each other.
func (g *generator) ownCopy(c cell, at place) cell {
	size, which, lanes := g.module.Layout.SizeOf(c.array.Elem), emit.Number(0), int64(1)
	offsets := slices.Clone(c.offsets)
	for _, l := range at.lanes {
		if l.loop.Depth >= c.array.Private {
			continue
		}
		first, count := emit.Number(int64(l.current*l.width)), emit.Number(int64(l.size()))
		if l.turn != nil {
			first = l.turn.lane
		}
		if l.width == 1 {
			which = g.WrappingSum(g.WrappingProduct(which, count), first)
			continue
		}
		lanes = int64(l.size())
		for lane, offset := range offsets {
			offsets[lane] = g.WrappingSum(g.WrappingProduct(offset, count), g.WrappingProduct(g.WrappingSum(first, emit.Number(int64(lane))), emit.Number(size)))
		}
	}
	start := g.WrappingProduct(g.WrappingProduct(which, emit.Number(lanes)), g.arrays[c.array].laneBytes)
	for lane := range offsets {
		offsets[lane] = g.WrappingSum(start, offsets[lane])
	}
	c.offsets = offsets
	stride, regular := c.stride()
	c.own = lanes > 1 && regular && stride == size && at.width() > 1 && at.vector().loop.Depth < c.array.Private
	return c
}

// strideAlong returns the bytes by which the cell of c moves in each iteration of l, if that is a constant.
func (g *generator) strideAlong(l *nest.Loop, c nest.Case, at place) (stride int64, known bool) {
	g.Aside(func() {
		i := emit.Within(g.Freeze(ir.Poison(ir.IntType(64))), emit.Number(1))
		here, next := g.locate(c, at.bind(l.Iterator, i)), g.locate(c, at.bind(l.Iterator, g.Sum(i, emit.Number(l.Step))))
		stride, known = next.offsets[0].Minus(here.offsets[0])
		known = known && here.base == next.base
	})
	return stride, known
}

// inLane returns at as one lane of its vector sees it.
func (g *generator) inLane(at place, lane int) place {
	if lane == 0 {
		return at
	}
	l := *at.vector()
	if l.wave != nil {
		lane = l.wave.rowIn(lane)
	}
	return g.shifted(at, l, lane)
}

func (g *generator) baseOf(array *scop.Array) ir.Value {
	p := g.arrays[array]
	switch {
	case array.Class == scop.Stack:
		bytes, _ := p.bytes.Constant()
		slot := g.slot(slotKey{array: array}, ir.ArrayType(bytes, ir.IntType(8)))
		slot.Align = cacheLine
		return slot
	case g.worker != nil && g.worker.owns(array):
		return g.Advance(p.base, g.WrappingProduct(g.worker.number, p.bytes))
	}
	return p.base
}

// slot returns the stack storage for key. A worker uses that of its parent, unless the array is private.
func (g *generator) slot(key slotKey, t *ir.Type) *ir.Instr {
	if g.worker != nil && !g.worker.owns(key.array) {
		return g.worker.parent.slot(key, t)
	}
	if g.slots[key] == nil {
		g.slots[key] = g.Slot(t)
	}
	return g.slots[key]
}

// register returns the cell of a scalar. Lanes in step each have their own if it is private to them.
func (g *generator) register(array *scop.Array, at place) cell {
	// With the vector's loop last, its lanes are neighbours.
	sets := slices.Clone(at.lanes)
	slices.SortStableFunc(sets, func(x, y lanes) int { return x.width - y.width })
	key, index, total, spread := slotKey{array: array}, emit.Number(0), 1, int64(0)
	for _, l := range sets {
		lane := emit.Number(int64(l.current * l.width))
		switch {
		case l.loop.Depth >= array.Private:
			continue
		case l.turn != nil && l.turn.depth < array.Private:
			// Its value lives within the turn.
			key.lanes += fmt.Sprint(l.turn.id, " ")
			continue
		case l.turn != nil:
			lane = l.turn.lane
		case l.width > 1:
			spread = 1
		}
		key.lanes += fmt.Sprint(l.id, " ")
		index = g.WrappingSum(g.WrappingProduct(index, emit.Number(int64(l.size()))), lane)
		total *= l.size()
	}
	t := array.Elem
	if total > 1 {
		t = ir.ArrayType(int64(total), t)
	}
	size := emit.Number(g.module.Layout.SizeOf(array.Elem))
	found := cell{base: g.slot(key, t), row: emit.Number(0), align: g.module.Layout.AlignOf(array.Elem), own: true}
	for lane := range int64(at.width()) {
		found.offsets = append(found.offsets, g.WrappingProduct(g.WrappingSum(index, emit.Number(lane*spread)), size))
	}
	return found
}

// load reads c in the lanes of mask. The result is a scalar if all lanes read one element.
func (g *generator) load(c cell, t *ir.Type, mask laneMask, meta []ir.Attachment) ir.Value {
	tag := func(in *ir.Instr) ir.Value { return tagged(in, c, meta) }
	one := func() ir.Value { return tag(g.Load(t, g.laneAddress(c, 0), c.align)) }
	if c.own {
		mask = laneMask{}
	}
	if marker := g.putOff(&transfer{cell: c, elem: t, mask: mask}); marker != nil {
		return marker
	}
	stride, regular := c.stride()
	width := len(c.offsets)
	switch {
	case regular && stride == 0 && !mask.mayBeEmpty:
		return one()
	case regular && stride == 0:
		return tag(g.Load(t, g.orSink(g.Any(mask.bits), g.laneAddress(c, 0), c.align), c.align))
	case regular && g.isDense(stride, t):
		return g.LoadMasked(ir.VectorType(int64(width), t), g.laneAddress(c, 0), c.align, mask.bits, slices.Concat(meta, c.meta)...)
	case regular && g.isDense(-stride, t):
		return g.Reverse(g.LoadMasked(ir.VectorType(int64(width), t), g.laneAddress(c, width-1), c.align, g.reversed(mask.bits), slices.Concat(meta, c.meta)...))
	}
	return g.loadApart(c, t, mask, meta)
}

// loadApart reads lanes that are not neighbours.
func (g *generator) loadApart(c cell, t *ir.Type, mask laneMask, meta []ir.Attachment) ir.Value {
	stride, regular := c.stride()
	size, vector := g.module.Layout.SizeOf(t), ir.VectorType(int64(len(c.offsets)), t)
	if regular && stride > 0 && t.Bits > 0 && g.isDense(size, t) && stride%size == 0 && stride <= cost.MaxInterleaved*size &&
		(mask.bits == nil || g.masksLanesOf(t)) &&
		// The elements in between may belong to another thread. Their values are not used, but a sanitizer would object.
		!g.platform.Inherited.Has("sanitize_thread") {
		return g.loadEvery(int(stride/size), c, vector, mask.bits)
	}
	var v ir.Value = ir.Poison(vector)
	for lane := range c.offsets {
		v = g.Insert(v, tagged(g.Load(t, g.addressOrSink(c, lane, mask), c.align), c, meta), lane)
	}
	return v
}

func (g *generator) laneAddress(c cell, lane int) ir.Value {
	if c.bases != nil {
		return g.Advance(g.Extract(c.bases, lane), c.offsets[lane])
	}
	return g.Advance(c.base, c.offsets[lane])
}

// addressOrSink returns the address of a lane if it is on, and else that of a slot which nobody cares
// about. That saves a branch, which data would make hard to predict.
func (g *generator) addressOrSink(c cell, lane int, mask laneMask) ir.Value {
	address := g.laneAddress(c, lane)
	if mask.bits == nil || lane == 0 && !mask.byData {
		return address
	}
	return g.orSink(g.Extract(mask.bits, lane), address, c.align)
}

func (g *generator) orSink(on, address ir.Value, align int64) ir.Value {
	if g.sink == nil {
		// LLVM makes a branch of the choice between an address and a slot that it could keep in a register.
		g.sink = g.PinnedSlot(ir.VectorType(cost.PieceBytes, ir.IntType(8)))
	}
	g.sink.Align = max(g.sink.Align, align, cost.PieceBytes)
	return g.Blend(on, g.Retype(address, ir.IntType(8)), g.Retype(g.sink, ir.IntType(8)))
}

func (g *generator) masksLanesOf(t *ir.Type) bool {
	return g.target.Masks && (t.Bits >= 32 || g.target.VectorBytes >= cacheLine)
}

// loadEvery reads elements that are step apart by loading whole vectors and picking from them. It
// reads nothing past the last lane that is set.
func (g *generator) loadEvery(step int, c cell, vector *ir.Type, mask ir.Value) ir.Value {
	width := int(vector.Len)
	span := (width-1)*step + 1
	var v ir.Value = ir.Poison(vector)
	for next := 0; next < span; next += width {
		from := min(next, span-width)
		picks, wanted := make([]int, width), slices.Repeat([]int{width}, width)
		for lane := range width {
			if picks[lane] = lane; from <= lane*step && lane*step < from+width {
				picks[lane], wanted[lane*step-from] = width+lane*step-from, lane
			}
		}
		var spread ir.Value
		if mask != nil {
			spread = g.Shuffle(mask, ir.Zero(mask.Type()), wanted)
		}
		at := g.WrappingSum(c.offsets[0], emit.Number(int64(from*vector.Elem.Bits/8)))
		// The elements in between may belong to other arrays, so the load is in no alias scope.
		v = g.Shuffle(v, g.LoadMasked(vector, g.Advance(c.base, at), min(c.align, int64(vector.Elem.Bits/8)), spread), picks)
	}
	return v
}

// store writes v, a scalar or a vector, to c in the lanes of mask.
func (g *generator) store(c cell, v ir.Value, mask laneMask, meta []ir.Attachment) {
	width, t := len(c.offsets), emit.Scalar(v.Type())
	if width == 1 {
		tagged(g.Store(v, g.Advance(c.base, c.offsets[0]), c.align), c, meta)
		return
	}
	v = g.Splat(v, width)
	if g.putOff(&transfer{cell: c, elem: t, mask: mask, stored: v}) != nil {
		return
	}
	// A variable that all lanes share must not get the value of a spare one.
	if stride, _ := c.stride(); c.own && stride != 0 {
		if mask.byData {
			v = g.Select(mask.bits, v, g.Splat(g.load(c, t, mask, nil), width))
		}
		mask = laneMask{}
	}
	switch stride, regular := c.stride(); {
	case regular && g.isDense(stride, t):
		tagged(g.StoreMasked(v, g.Advance(c.base, c.offsets[0]), c.align, mask.bits), c, meta)
	case regular && g.isDense(-stride, t):
		tagged(g.StoreMasked(g.Reverse(v), g.Advance(c.base, c.offsets[width-1]), c.align, g.reversed(mask.bits)), c, meta)
	case c.own && mask.bits != nil:
		// A variable that is to stay in a register must not have its address chosen.
		last := g.load(c, t, mask, nil)
		for lane := range width {
			last = g.Select(g.Extract(mask.bits, lane), g.Extract(v, lane), last)
		}
		g.Store(last, g.laneAddress(c, 0), c.align)
	default:
		g.storeApart(c, v, mask, meta)
	}
}

// storeApart writes the lanes one by one, in their order.
func (g *generator) storeApart(c cell, v ir.Value, mask laneMask, meta []ir.Attachment) {
	for lane := range c.offsets {
		tagged(g.Store(g.Extract(v, lane), g.addressOrSink(c, lane, mask), c.align), c, meta)
	}
}

// isDense reports whether elements of type t, stride bytes apart, lie as they do in a vector.
func (g *generator) isDense(stride int64, t *ir.Type) bool {
	return 8*stride == g.module.Layout.BitsOf(t)
}

func (g *generator) reversed(mask ir.Value) ir.Value {
	if mask == nil {
		return nil
	}
	return g.Reverse(mask)
}

func tagged(in *ir.Instr, c cell, meta []ir.Attachment) ir.Value {
	in.Meta = slices.Concat(in.Meta, meta, c.meta)
	return in
}
