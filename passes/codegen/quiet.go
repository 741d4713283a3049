package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// Lanes that are off must raise no floating-point exception, since programs run with traps on. Arithmetic
// on a quiet NaN raises none and gives a quiet NaN, so one blend silences a whole chain:
//
//	if (b != 0) c = a / b + 1    ==>    c = a / (on ? b : NaN) + 1
//
// Comparisons and conversions to integers do raise one on a NaN, and get zeros instead.

// mayRaise reports whether in can raise a floating-point exception other than "inexact".
func mayRaise(in *ir.Instr) bool {
	switch in.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FPTrunc, ir.FPExt, ir.FCmp, ir.FPToSI, ir.FPToUI:
		return true
	case ir.Call:
		return !passesBits(in) && slices.ContainsFunc(in.Args, func(v ir.Value) bool { return emit.Scalar(v.Type()).Kind == ir.Float })
	default:
		return false
	}
}

// passesBits reports whether in changes only the sign of its first operand.
func passesBits(in *ir.Instr) bool {
	return in.Op == ir.FNeg || effect.Intrinsic(in) == "fabs" || effect.Intrinsic(in) == "copysign"
}

// silencers returns how many of the first operands of in silence it if one of them is a quiet NaN.
func silencers(in *ir.Instr) int {
	switch in.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FPTrunc, ir.FPExt:
		return len(in.Args)
	default:
		return map[string]int{"fmuladd": 2, "fma": 2, "sqrt": 1, "floor": 1, "ceil": 1, "trunc": 1, "rint": 1, "nearbyint": 1}[effect.Intrinsic(in)]
	}
}

// needsSilence reports whether in may not run on what the lanes outside mask happen to hold.
// Under fast-math flags the program has said that it does not care.
func needsSilence(in *ir.Instr, mask laneMask) bool {
	return mask.bits != nil && mayRaise(in) && !in.Flags.Has("fast") && !in.Flags.Has("nnan")
}

// silence edits the operands of c, the copy of in on vectors, so that it raises nothing outside mask.
func (x *instance) silence(c, in *ir.Instr, mask laneMask) {
	isQuiet := func(v ir.Value) bool { return mask.bits != nil && x.quiet[v] == mask.bits }
	isConstant := func(i int) bool { _, ok := in.Args[i].(*ir.Const); return ok }
	count := silencers(in)
	switch {
	case passesBits(in) && isQuiet(c.Args[0]):
	case !needsSilence(in, mask):
		return
	case count == 0:
		for i, arg := range c.Args {
			if emit.Scalar(arg.Type()).Kind == ir.Float && !isConstant(i) {
				c.Args[i] = x.Fence(x.Select(mask.bits, arg, ir.Zero(arg.Type())))
			}
		}
		return
	case !slices.ContainsFunc(c.Args[:count], isQuiet):
		// The last operand that is a vector anyway: in a register block, the one that all rows share.
		chosen := 0
		for i := range count {
			if isVector(x.value(in.Args[i])) {
				chosen = i
			}
		}
		arg := c.Args[chosen]
		nan := x.Splat(&ir.Const{Typ: emit.Scalar(arg.Type()), Text: "0x7FF8000000000000"}, x.at.width())
		c.Args[chosen] = x.Fence(x.Select(mask.bits, arg, nan))
	}
	x.quiet[c] = mask.bits
}

// compute adds c, a copy of an instruction. Where the level has FMA and the function's own
// processor does not, it keeps a product apart from the sum that takes it.
func (g *generator) compute(c *ir.Instr, at place) ir.Value {
	switch {
	case g.selfCheck && rigid(c):
		return g.Fence(g.Add(c))
	case c.Op == ir.FDiv && emit.Scalar(c.Typ).Text == "float" && !c.Flags.Has("fast") && !c.Flags.Has("nnan"):
		return g.divideFloats(c, at)
	case g.level != platform.V4 || g.target.Fuses:
		return g.Add(c)
	case effect.Intrinsic(c) == "fmuladd":
		return g.Binary(ir.FAdd, g.Fence(g.Binary(ir.FMul, c.Args[0], c.Args[1], c.Flags...)), c.Args[2], c.Flags...)
	case c.Op == ir.FMul:
		return g.Fence(g.Add(c))
	}
	return g.Add(c)
}

// divideFloats adds c, a division of floats. For two of them x86 divides a whole register, and 0/0 in its
// upper half would trap. So a pair is divided twice over, and LLVM is kept from making pairs of its own.
func (g *generator) divideFloats(c *ir.Instr, at place) ir.Value {
	switch {
	case g.platform.Arch != platform.AMD64, isVector(c) && c.Typ.Len != 2, !isVector(c) && at.wideInLLVM:
		return g.Add(c)
	case !isVector(c):
		return g.Fence(g.Add(c))
	}
	twice := func(v ir.Value) ir.Value { return g.Fence(g.Pick(v, []int{0, 1, 0, 1})) }
	return g.Pick(g.Fence(g.Binary(ir.FDiv, twice(c.Args[0]), twice(c.Args[1]), c.Flags...)), []int{0, 1})
}
