package scopinfo

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A sweep is a memset, memcpy or memmove taken as loops over whole elements.
type sweep struct {
	// place has an extra dimension for each of those loops.
	place
	elem *ir.Type
	// offset is that of the element, in bytes; scales are the strides in it.
	offset scev.Poly
	scales []scev.Poly
	// fill is the element that a memset stores.
	fill ir.Value
}

// sweepOf returns the loops of a memory intrinsic, or nil if in must stay as it is.
func (c *code) sweepOf(in *ir.Instr) *sweep {
	refs := c.refs[in]
	if len(refs) == 0 || refs[0].Length == nil || !refs[0].Length.Static() ||
		slices.ContainsFunc(refs, func(r *detect.Reference) bool { return !r.Address.Computable() }) {
		return nil
	}
	kind, length := effect.Of(c.module, in), refs[0].Length
	if kind == effect.Move && refs[0].Address.Base == refs[1].Address.Base {
		return nil
	}
	sw := &sweep{place: c.placeOf(in.Block), elem: c.elementType(refs)}
	if sw.elem == nil {
		return nil
	}
	if kind == effect.Fill {
		if sw.fill = c.splat(in.Args[1], sw.elem); sw.fill == nil {
			return nil
		}
	}
	counts, strides := factorize(length.Poly, c.rowsOf(refs), c.sizeOf(sw.elem))
	if counts == nil {
		return nil
	}
	around := sw.place
	for i, count := range counts {
		if len(counts) > 1 {
			c.guard.bound(around, count, 0, cause{scop.CheckWrap, c.text(count) + " is not negative", in})
		}
		index := c.NewCounter()
		sw.place = c.extend(sw.place, index, scev.Poly{}, count)
		sw.offset = sw.offset.Add(index.Poly().Mul(strides[i]))
	}
	sw.scales = strides
	c.guard.trust(around, length.Premises, in)
	return sw
}

// neighbours returns the loads and stores that share an object with one of refs.
func (c *code) neighbours(refs []*detect.Reference) []*detect.Reference {
	return slices.DeleteFunc(slices.Clone(c.References), func(other *detect.Reference) bool {
		return other.Type == nil || c.isHoisted(other.Instr) ||
			!slices.ContainsFunc(refs, func(r *detect.Reference) bool { return r.Address.Base == other.Address.Base })
	})
}

// elementType returns the one type with which the region uses the objects of refs, or an integer if it
// uses none. It is nil if there are several.
func (c *code) elementType(refs []*detect.Reference) *ir.Type {
	others := c.neighbours(refs)
	if len(others) == 0 {
		const widest = 8
		size := scev.GCD(widest, refs[0].Length.Content())
		for _, r := range refs {
			size = scev.GCD(size, r.Address.Sub(r.Address.Base.Poly()).Content())
		}
		return ir.IntType(int(8 * size))
	}
	t := others[0].Type
	// The x87 changes some bits of what passes through it.
	x87 := t.Kind == ir.Float && len(refs) > 1 && strings.HasPrefix(c.module.Triple, "i") && strings.Contains(c.module.Triple, "86-")
	if x87 || !c.isPlain(t) || slices.ContainsFunc(others, func(r *detect.Reference) bool { return !r.Type.Equal(t) }) {
		return nil
	}
	return t
}

// isPlain reports whether t is a number or a pointer that uses all the bits of its element.
func (b *builder) isPlain(t *ir.Type) bool {
	return (t.Kind == ir.Int || t.Kind == ir.Float || t.Kind == ir.Pointer) && b.module.Layout.BitsOf(t) == 8*b.sizeOf(t)
}

// splat returns the value of t whose bytes are all the constant v, or nil.
func (c *code) splat(v ir.Value, t *ir.Type) ir.Value {
	n, ok := ir.IntValue(v)
	switch {
	case !ok, t.Kind == ir.Pointer && n != 0:
		return nil
	case t.Kind == ir.Pointer:
		return &ir.Const{Typ: t, Text: "null"}
	case n == 0:
		return ir.Zero(t)
	}
	bits := new(big.Int).SetBytes(slices.Repeat([]byte{byte(n)}, int(c.sizeOf(t))))
	return &ir.Const{Typ: ir.IntType(int(8 * c.sizeOf(t))), Text: bits.String()}
}

// rowsOf returns the strides with which other accesses step through the objects of refs, longest first.
func (c *code) rowsOf(refs []*detect.Reference) []scev.Poly {
	var rows []scev.Poly
	for _, r := range c.neighbours(refs) {
		rows = append(rows, r.Address.Scales...)
	}
	slices.SortStableFunc(rows, longerFirst)
	return slices.CompactFunc(rows, scev.Poly.Equal)
}

// factorize splits a length into the counts and strides of nested loops. It returns nil unless the
// length is a whole number of elements and every count is affine.
func factorize(length scev.Poly, rows []scev.Poly, size int64) (counts, strides []scev.Poly) {
	for _, row := range rows {
		count, rest := length.DivMod(row)
		short := row.IsConst() && row.Constant() < minGuessedRow*size
		if !short && rest.IsZero() && count.Affine() && !count.Equal(scev.Const(1)) && !length.IsZero() {
			if inner, innerStrides := factorize(row, rows, size); inner != nil {
				return append([]scev.Poly{count}, inner...), append([]scev.Poly{row}, innerStrides...)
			}
		}
	}
	if count, ok := length.Shrink(size); ok && count.Affine() {
		return []scev.Poly{count}, []scev.Poly{scev.Const(size)}
	}
	// Nothing says what the rows are, so any factor will do.
	if len(rows) == 0 && len(length.Terms) == 1 && length.Degree() > 1 && length.Invariant() {
		t := length.Terms[0]
		return factorize(length, []scev.Poly{scev.Term{Coef: t.Coef, Atoms: t.Atoms[1:]}.Poly()}, size)
	}
	return nil, nil
}

// alignment returns what is known of the alignment of each element behind a pointer argument.
func (c *code) alignment(r *detect.Reference, elem *ir.Type) int64 {
	if r.Arg >= len(r.Instr.Call.ArgAttrs) {
		return 1
	}
	text, _ := r.Instr.Call.ArgAttrs[r.Arg].Arg("align")
	align, _ := strconv.ParseInt(text, 10, 64)
	return scev.GCD(max(align, 1), c.sizeOf(elem))
}
