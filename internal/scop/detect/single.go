package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// MayGainLanes reports whether the blocks of a single loop have enough work for vectors, and something
// that may keep LLVM from using them: a running value, a scattered update, a branch or a call. It is a quick look, so that most
// single loops need no model.
func MayGainLanes(blocks []*ir.Block) bool {
	const leastArithmetic = 3
	arithmetic, branches, compares, phis, stores := 0, 0, 0, 0, 0
	runs, calls := false, false
	for _, b := range blocks {
		for _, in := range b.Instrs {
			switch float := in.Typ.Kind == ir.Float; {
			case in.Op == ir.Phi:
				phis, runs = phis+1, runs || float
			case in.Op == ir.Store:
				address, _ := in.Args[1].(*ir.Instr)
				stores, runs = stores+1, runs || address == nil || !slices.Contains(blocks, address.Block) || scatters(address, blocks)
			case in.Op == ir.FCmp, in.Op == ir.Select, slices.Contains([]string{"minnum", "maxnum", "minimum", "maximum"}, effect.Intrinsic(in)):
				compares++
			case in.Op == ir.FDiv, float && in.Call != nil && effect.Intrinsic(in) == "":
				arithmetic, calls = arithmetic+leastArithmetic, calls || in.Call != nil
			case in.Op == ir.FPToSI:
				calls = true // most likely a subscript of a table
			case float && (in.Op.IsBinary() || in.Call != nil):
				arithmetic++
			case len(in.Targets) > 1:
				branches++
			}
		}
	}
	// One branch and one PHI are those of the loop itself.
	parts := branches > 1 && (compares > 0 || stores > 1)
	return parts || compares > 0 && (runs || phis > 2) || arithmetic >= leastArithmetic && (runs || calls || branches > 1 || stores > 1)
}

// scatters reports whether the subscript of an address is loaded in the loop, or folded into a range.
func scatters(address *ir.Instr, blocks []*ir.Block) bool {
	for in := address; in != nil && slices.Contains(blocks, in.Block); in, _ = in.Args[len(in.Args)-1].(*ir.Instr) {
		if in.Op != ir.GetElementPtr && !in.Op.IsCast() {
			return in != address && slices.Contains([]ir.Opcode{ir.Load, ir.And, ir.SRem, ir.URem}, in.Op)
		}
	}
	return false
}
