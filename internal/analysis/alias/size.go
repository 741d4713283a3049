package alias

import "github.com/polly-go/polly-go/ir"

// StoreSize returns the bytes that a load or a store of type t touches. For an i24, a long double or
// a vector of three, that is less than the distance between two of them in an array.
func StoreSize(layout *ir.Layout, t *ir.Type) int64 {
	if bits := layout.BitsOf(t); bits > 0 {
		return (bits + 7) / 8
	}
	return layout.SizeOf(t)
}

// SlotSize returns the bytes of an alloca, or 0 unless they are a constant.
func SlotSize(layout *ir.Layout, slot *ir.Instr) int64 {
	count := int64(1)
	if len(slot.Args) > 0 {
		count, _ = ir.IntValue(slot.Args[0])
	}
	if count != int64(int32(count)) || len(slot.Flags) > 0 {
		return 0
	}
	return max(count, 0) * layout.SizeOf(slot.Elem)
}
