package cost

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
)

// LaneBytes returns the size of the widest value in body. C promotes bytes and shorts to int, and LLVM
// narrows them again where the upper bits are mere copies of the sign, or are never used.
func LaneBytes(body *ir.Func) int {
	instrs := slices.Collect(body.Instrs)
	filled, used := map[ir.Value]int{}, map[ir.Value]int{}
	for _, in := range instrs {
		filled[in] = filledBits(in, filled)
	}
	// data holds the values that are more than a part of an address, which needs no lanes.
	widest, data := 0, map[ir.Value]bool{}
	for _, in := range slices.Backward(instrs) {
		address := !data[in] && spmd.IsAddressArithmetic(in)
		for _, arg := range in.Args {
			data[arg] = data[arg] || !address && arg.Type().Kind != ir.Pointer
			bits := arg.Type().Bits
			if slices.Contains([]ir.Opcode{ir.Trunc, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Select, ir.Phi}, in.Op) {
				bits = min(bits, used[in])
			}
			used[arg] = max(used[arg], bits)
		}
		switch {
		case address:
		case in.Op == ir.Load:
			widest = max(widest, in.Typ.Bits)
		case in.Op == ir.Store:
			widest = max(widest, in.Args[0].Type().Bits)
		default:
			widest = max(widest, min(filled[in], used[in]))
		}
	}
	return (widest + 7) / 8
}

// filledBits returns how many bits the result of in needs, given those of the instructions before it.
func filledBits(in *ir.Instr, filled map[ir.Value]int) int {
	name, _ := Elementwise(in)
	switch {
	case in.Op == ir.ZExt, in.Op == ir.SExt:
		return max(in.Args[0].Type().Bits, 8)
	case slices.Contains([]ir.Opcode{ir.And, ir.Or, ir.Xor, ir.Select, ir.Phi}, in.Op),
		slices.Contains([]string{"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"}, name):
		bits := 0
		for _, arg := range in.Args {
			if known, ok := filled[arg]; ok {
				bits = max(bits, known)
			} else {
				bits = max(bits, arg.Type().Bits)
			}
		}
		return bits
	}
	return in.Typ.Bits
}
