// Package fortran knows how flang describes an array at run time, on targets with 64-bit pointers.
package fortran

import (
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/ir"
)

// Assign is the function of flang's runtime that assigns one described array to another.
const Assign = "_FortranAAssign"

// Conforms is the metadata on a test that an array needs no reallocation. A model takes it as one flag.
const Conforms = "polly-go.conforms"

// The offsets of the fields of a descriptor.
const (
	Base        = 0
	ElementSize = 8
	Rank        = 20
	TypeCode    = 21

	firstExtent    = 32
	firstStride    = 40
	dimensionBytes = 24
)

// Extent returns the offset of a dimension's number of elements.
func Extent(dim int64) int64 { return firstExtent + dim*dimensionBytes }

// Stride returns the offset of a dimension's stride in bytes.
func Stride(dim int64) int64 { return firstStride + dim*dimensionBytes }

// IsNumeric reports whether a type code is that of an integer, a real or a complex type.
func IsNumeric(code int64) bool {
	const firstInteger, lastComplex = 1, 38
	return firstInteger <= code && code <= lastComplex
}

// StrideDimension returns the dimension whose stride v seems to be.
func StrideDimension(layout *ir.Layout, v ir.Value) (int64, bool) {
	load, ok := v.(*ir.Instr)
	if !ok || load.Op != ir.Load || load.Typ.Bits != 64 {
		return 0, false
	}
	offset := offsetInDescriptor(layout, load)
	return (offset - firstStride) / dimensionBytes, offset >= firstStride && (offset-firstStride)%dimensionBytes == 0
}

// offsetInDescriptor returns where a load reads. The descriptor of a component lies within its record, and starts
// where the address of the data is loaded from.
func offsetInDescriptor(layout *ir.Layout, load *ir.Instr) int64 {
	record, offset := alias.Strip(layout, load.Args[0])
	least := offset
	for _, other := range load.Block.Instrs {
		if other.Op == ir.Load && other.Typ.Kind == ir.Pointer && other.Metadata("tbaa") == load.Metadata("tbaa") {
			if base, start := alias.Strip(layout, other.Args[0]); base == record && start <= offset {
				least = min(least, offset-start)
			}
		}
	}
	return least
}

// IsStride reports whether v seems to be a stride from a descriptor.
func IsStride(layout *ir.Layout, v ir.Value) bool {
	_, ok := StrideDimension(layout, v)
	return ok
}

// TestsContiguity reports whether a condition is the one under which flang runs the version of a
// loop for arrays whose elements lie side by side.
func TestsContiguity(layout *ir.Layout, cond ir.Value) bool {
	in, ok := cond.(*ir.Instr)
	if !ok {
		return false
	}
	if in.Op == ir.And {
		return TestsContiguity(layout, in.Args[0]) && TestsContiguity(layout, in.Args[1])
	}
	if in.Op != ir.ICmp || in.Pred != "eq" {
		return false
	}
	dim, ok := StrideDimension(layout, in.Args[0])
	size, _ := ir.IntValue(in.Args[1])
	return ok && dim == 0 && size > 0 && isDescriptorField(in.Args[0].(*ir.Instr).Args[0])
}

func isDescriptorField(pointer ir.Value) bool {
	gep := alias.Operation(pointer)
	return gep != nil && gep.Op == ir.GetElementPtr && strings.HasPrefix(gep.Elem.Text, "{ ptr, i64, i32, i8, i8, i8, i8,")
}

// RecordSize returns the size of the element of derived type whose component a pointer addresses, or 0.
// Flang steps to the element in bytes, and from there by type.
func RecordSize(layout *ir.Layout, pointer ir.Value) int64 {
	var size int64
	for gep := alias.Operation(pointer); gep != nil && gep.Op == ir.GetElementPtr; gep = alias.Operation(gep.Args[0]) {
		if gep.Elem.Kind == ir.Struct {
			size = layout.SizeOf(gep.Elem)
		}
	}
	return size
}

// CommonMember returns the offset of the variable that a pointer leads into, if that lies in a COMMON block past its start.
// flang makes the block an array of bytes.
func CommonMember(m *ir.Module, pointer ir.Value) (offset int64, found bool) {
	for in := alias.Operation(pointer); in != nil && in.Op == ir.GetElementPtr; in = alias.Operation(in.Args[0]) {
		block, global := in.Args[0].(*ir.Global)
		if !global || len(in.Args) != 2 || in.Elem.Bits != 8 {
			continue
		}
		if v := m.Variable(block.Name); v != nil && v.Prefix.Has("common") && v.Elem.Kind == ir.Array && v.Elem.Elem.Bits == 8 {
			return ir.IntValue(in.Args[1])
		}
	}
	return 0, false
}
