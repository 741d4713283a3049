package expansion

import (
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// stackBytes is what the arrays of one SCoP may take from a stack, which on a thread can be small.
const stackBytes = 32 << 10

// ConstantCells returns the number of elements of a new array, if that is a constant under 2³¹.
func ConstantCells(array *scop.Array) (int64, bool) {
	const limit = 1 << 31
	cells := int64(1)
	for _, size := range array.Sizes {
		if size.Op != scop.OpConst || size.Const >= limit {
			return 0, false
		}
		if cells *= max(size.Const, 1); cells >= limit {
			return 0, false
		}
	}
	return cells, true
}

// MoveToStack spares small arrays of constant size the call to the allocator.
func MoveToStack(s *scop.Scop, layout *ir.Layout) {
	room := int64(stackBytes)
	for _, array := range s.Arrays {
		cells, constant := ConstantCells(array)
		bytes := cells * int64(s.LanesOf(array)) * layout.SizeOf(array.Elem)
		if array.Class == scop.Heap && constant && bytes <= room {
			array.Class, room = scop.Stack, room-bytes
			s.Count("storage.on-stack", 1)
		}
	}
}
