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
	base ir.Value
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
	if len(c.offsets) == 1 {
		return 0, true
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
		return g.locateInRows(c, at)
	}
	p := g.arrays[c.Array]
	found := cell{base: g.baseOf(c.Array), row: emit.Number(0), align: p.align, meta: g.scopes[c.Array]}
	for lane := range at.width() {
		names := g.inLane(at, lane).names
		offset := emit.Number(0)
		for d, subscript := range c.Subscripts {
			offset = g.WrappingSum(offset, g.WrappingProduct(g.Eval(subscript, names), p.strides[d]))
		}
		found.offsets = append(found.offsets, offset)
	}
	return found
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
	return g.shifted(at, *at.vector(), lane)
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
	one := func(lane int) ir.Value { return tag(g.Load(t, g.Advance(c.base, c.offsets[lane]), c.align)) }
	zero := func() ir.Value { return ir.Zero(t) }
	if c.own {
		mask = laneMask{}
	}
	stride, regular := c.stride()
	width := len(c.offsets)
	vector := ir.VectorType(int64(width), t)
	switch {
	case regular && stride == 0 && !mask.mayBeEmpty:
		return one(0)
	case regular && stride == 0:
		return g.Choose(g.Any(mask.bits), func() ir.Value { return one(0) }, zero)
	case regular && g.isDense(stride, t):
		return tag(g.LoadMasked(vector, g.Advance(c.base, c.offsets[0]), c.align, mask.bits))
	case regular && g.isDense(-stride, t):
		return g.Reverse(tag(g.LoadMasked(vector, g.Advance(c.base, c.offsets[width-1]), c.align, g.reversed(mask.bits))))
	case regular && stride > 0 && 8*stride%int64(t.Bits) == 0 && g.isDense(g.module.Layout.SizeOf(t), t) &&
		8*stride <= cost.MaxInterleaved*int64(t.Bits) && (mask.bits == nil || g.masksLanesOf(t)) &&
		// The elements in between may belong to another thread. Their values are not used, but a sanitizer would object.
		!g.platform.Inherited.Has("sanitize_thread"):
		return g.loadEvery(int(8*stride)/t.Bits, c, vector, mask.bits)
	case mask.bits != nil && !mask.mayBeEmpty:
		// Spare lanes read what the first does, which saves a branch for each.
		c.offsets = slices.Clone(c.offsets)
		for lane := 1; lane < width; lane++ {
			c.offsets[lane] = g.Either(g.isSet(mask.bits, lane), c.offsets[lane], c.offsets[0])
		}
		mask = laneMask{}
	}
	var v ir.Value = ir.Poison(vector)
	for lane := range width {
		v = g.Insert(v, g.Choose(g.isSet(mask.bits, lane), func() ir.Value { return one(lane) }, zero), lane)
	}
	return v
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
	// A variable that all lanes share must not get the value of a spare one.
	if stride, _ := c.stride(); c.own && stride != 0 {
		if mask.mayBeEmpty {
			v = g.Select(mask.bits, v, g.Splat(g.load(c, t, mask, nil), width))
		}
		mask = laneMask{}
	}
	switch stride, regular := c.stride(); {
	case regular && g.isDense(stride, t):
		tagged(g.StoreMasked(v, g.Advance(c.base, c.offsets[0]), c.align, mask.bits), c, meta)
	case regular && g.isDense(-stride, t):
		tagged(g.StoreMasked(g.Reverse(v), g.Advance(c.base, c.offsets[width-1]), c.align, g.reversed(mask.bits)), c, meta)
	default:
		for lane := range width {
			g.If(g.isSet(mask.bits, lane), func() {
				tagged(g.Store(g.Extract(v, lane), g.Advance(c.base, c.offsets[lane]), c.align), c, meta)
			}, nil)
		}
	}
}

// isDense reports whether elements of type t, stride bytes apart, lie as they do in a vector.
func (g *generator) isDense(stride int64, t *ir.Type) bool { return 8*stride == int64(t.Bits) }

func (g *generator) isSet(mask ir.Value, lane int) ir.Value {
	if mask == nil {
		return emit.Truth(true)
	}
	return g.Extract(mask, lane)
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
