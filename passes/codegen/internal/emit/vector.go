package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// Scalar returns the type of a lane of t, or t if it is no vector.
func Scalar(t *ir.Type) *ir.Type {
	if t.Kind == ir.Vector {
		return t.Elem
	}
	return t
}

// Shaped returns elem with as many lanes as like has.
func Shaped(elem, like *ir.Type) *ir.Type {
	if like.Kind == ir.Vector {
		return ir.VectorType(like.Len, elem)
	}
	return elem
}

// Suffix returns how the names of overloaded intrinsics spell t.
func Suffix(t *ir.Type) string {
	switch {
	case t.Kind == ir.Vector:
		return fmt.Sprintf("v%d%s", t.Len, Suffix(t.Elem))
	case t.Kind == ir.Pointer && t.Elem != nil:
		return fmt.Sprintf("p%d%s", t.AddrSpace, Suffix(t.Elem))
	case t.Kind == ir.Pointer:
		return fmt.Sprintf("p%d", t.AddrSpace)
	case t.Kind == ir.Float:
		return fmt.Sprintf("f%d", t.Bits)
	}
	return t.Text
}

// Constants returns the vector of the given constants.
func Constants(lanes []ir.Value) ir.Value {
	texts := make([]string, len(lanes))
	for i, lane := range lanes {
		texts[i] = lane.Type().Text + " " + lane.Ref()
	}
	return &ir.Const{Typ: ir.VectorType(int64(len(lanes)), lanes[0].Type()), Text: "<" + strings.Join(texts, ", ") + ">"}
}

// Sequence returns the vector of width integers first, first+step, … of type t.
func Sequence(t *ir.Type, width int, first, step int64) ir.Value {
	lanes := make([]ir.Value, width)
	for i := range lanes {
		lanes[i] = ir.IntConst(t, first+int64(i)*step)
	}
	return Constants(lanes)
}

// Splat returns v in each of width lanes, unless it is a vector already.
func (b *Builder) Splat(v ir.Value, width int) ir.Value {
	if v.Type().Kind == ir.Vector {
		return v
	}
	first := b.Insert(ir.Poison(ir.VectorType(int64(width), v.Type())), v, 0)
	return b.shuffle(first, ir.Zero(ir.VectorType(int64(width), ir.IntType(32))))
}

// Reverse returns the lanes of v in the opposite order.
func (b *Builder) Reverse(v ir.Value) ir.Value {
	width := v.Type().Len
	return b.shuffle(v, Sequence(ir.IntType(32), int(width), width-1, -1))
}

// Shuffle returns the given lanes of x and y, where those of y count on from the last of x.
func (b *Builder) Shuffle(x, y ir.Value, lanes []int) ir.Value {
	order := make([]ir.Value, len(lanes))
	for i, lane := range lanes {
		order[i] = ir.IntConst(ir.IntType(32), int64(lane))
	}
	return b.Pure(&ir.Instr{Op: ir.ShuffleVector, Typ: ir.VectorType(int64(len(lanes)), x.Type().Elem), Args: []ir.Value{x, y, Constants(order)}})
}

// Pick returns the given lanes of v.
func (b *Builder) Pick(v ir.Value, lanes []int) ir.Value {
	return b.Shuffle(v, ir.Poison(v.Type()), lanes)
}

// Concat joins vectors of one type. Poison fills their number up to a power of two.
func (b *Builder) Concat(vectors []ir.Value) ir.Value {
	for len(vectors) > 1 {
		lanes := make([]int, 2*vectors[0].Type().Len)
		for i := range lanes {
			lanes[i] = i
		}
		var joined []ir.Value
		for pair := range slices.Chunk(vectors, 2) {
			pair = append(pair, ir.Poison(pair[0].Type()))
			joined = append(joined, b.Shuffle(pair[0], pair[1], lanes))
		}
		vectors = joined
	}
	return vectors[0]
}

// Transpose takes n vectors, n a power of two, as the rows of n × n squares side by side, and transposes each square.
func (b *Builder) Transpose(rows []ir.Value) []ir.Value {
	n, width := len(rows), int(rows[0].Type().Len)
	for done := 1; done < n; done *= 2 {
		zipped := make([]ir.Value, n)
		for i := range zipped {
			lanes := make([]int, width)
			for lane := range lanes {
				lanes[lane] = lane%2*width + lane/n*n + i%2*n/2 + lane%n/2
			}
			zipped[i] = b.Shuffle(rows[i/2], rows[i/2+n/2], lanes)
		}
		rows = zipped
	}
	return rows
}

func (b *Builder) shuffle(v, order ir.Value) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.ShuffleVector, Typ: v.Type(), Args: []ir.Value{v, ir.Poison(v.Type()), order}})
}

// Insert returns vector with v in one lane.
func (b *Builder) Insert(vector, v ir.Value, lane int) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.InsertElement, Typ: vector.Type(), Args: []ir.Value{vector, v, ir.IntConst(ir.IntType(32), int64(lane))}})
}

// Extract returns one lane of vector.
func (b *Builder) Extract(vector ir.Value, lane int) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.ExtractElement, Typ: vector.Type().Elem, Args: []ir.Value{vector, ir.IntConst(ir.IntType(32), int64(lane))}})
}

// Any reports whether some lane of mask is set.
func (b *Builder) Any(mask ir.Value) ir.Value {
	bits := ir.IntType(int(mask.Type().Len))
	return b.Compare("ne", b.Cast(ir.BitCast, mask, bits), ir.Zero(bits))
}

// Both returns the lanes that are set in mask and in cond, where a nil mask has all lanes set.
// Poison in the other lanes of cond does not spread.
func (b *Builder) Both(mask, cond ir.Value) ir.Value {
	if mask == nil {
		return cond
	}
	return b.Select(mask, cond, ir.Zero(cond.Type()))
}

// LoadMasked reads the lanes that are set in mask, or all if it is nil. The others are zero.
func (b *Builder) LoadMasked(t *ir.Type, pointer ir.Value, align int64, mask ir.Value, meta ...ir.Attachment) ir.Value {
	if mask == nil {
		load := b.Load(t, pointer, align)
		load.Meta = append(load.Meta, meta...)
		return load
	}
	pointer = b.Retype(pointer, t)
	load := b.External(maskedName("load", t, pointer), t, pointer, ir.IntConst(ir.IntType(32), align), mask, ir.Zero(t))
	load.Meta = append(load.Meta, meta...)
	// LLVM 22 would move the load down to a blend under the same mask, even past a store.
	return b.Freeze(load)
}

// StoreMasked writes the lanes that are set in mask, or all if it is nil.
func (b *Builder) StoreMasked(v, pointer ir.Value, align int64, mask ir.Value) *ir.Instr {
	if mask == nil {
		return b.Store(v, pointer, align)
	}
	pointer = b.Retype(pointer, v.Type())
	return b.External(maskedName("store", v.Type(), pointer), ir.VoidType(), v, pointer, ir.IntConst(ir.IntType(32), align), mask)
}

// maskedName names the form with an alignment operand, which every LLVM reads. The last part, which
// LLVM drops, keeps it apart from a declaration of the newer form in the same module.
func maskedName(verb string, t *ir.Type, pointer ir.Value) string {
	return "llvm.masked." + verb + "." + Suffix(t) + "." + Suffix(pointer.Type()) + ".aligned"
}
