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
