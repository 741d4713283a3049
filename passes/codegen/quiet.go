package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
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
func needsSilence(in *ir.Instr, mask laneMask) bool {
	return mask.bits != nil && mayRaise(in) && isStrict(in)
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
func (g *generator) compute(c *ir.Instr) ir.Value {
	switch {
	case g.selfCheck && rigid(c):
		return g.Fence(g.Add(c))
	case g.platform.Arch == platform.AMD64 && takesPair(c):
		return g.twiceOver(c)
	case g.platform.Arch == platform.AMD64 && isTouchy(c) && !isVector(c):
		// LLVM would pair it with any operation beside it, and apply it to the operands of both.
		return g.Fence(g.Add(c))
	case g.level != platform.V4 || g.target.Fuses:
		return g.Add(c)
	case effect.Intrinsic(c) == "fmuladd":
		return g.Binary(ir.FAdd, g.Fence(g.Binary(ir.FMul, c.Args[0], c.Args[1], c.Flags...)), c.Args[2], c.Flags...)
	case c.Op == ir.FMul:
		return g.Fence(g.Add(c))
	}
	return g.Add(c)
}

// isStrict reports whether the program has not said that it ignores the exceptions of in.
func isStrict(in *ir.Instr) bool { return !in.Flags.Has("fast") && !in.Flags.Has("nnan") }

// isTouchy reports whether in is strict, and raises an exception on numbers as common as those in a spare lane.
// No root of a double has a spare lane, since two fill a register.
func isTouchy(in *ir.Instr) bool {
	return isStrict(in) && (in.Op == ir.FDiv || effect.Intrinsic(in) == "sqrt" && emit.Scalar(in.Typ).Text == "float")
}

// takesPair reports whether c works on two floats, and could raise an exception on what the rest of a register
// holds: a number, or a copy of the NaN that silences a lane.
func takesPair(c *ir.Instr) bool {
	if !mayRaise(c) || !isStrict(c) || !isVector(c.Args[0]) || c.Args[0].Type().Len != 2 || c.Args[0].Type().Elem.Text != "float" {
		return false
	}
	return isTouchy(c) || c.Op != ir.Call && silencers(c) == 0 || effect.Intrinsic(c) == "minnum" || effect.Intrinsic(c) == "maxnum"
}

// twiceOver adds c with its pairs repeated to fill a register, since x86 works on the whole of one.
func (g *generator) twiceOver(c *ir.Instr) ir.Value {
	c.Typ = ir.VectorType(4, c.Typ.Elem)
	for i, arg := range c.Args {
		c.Args[i] = g.Fence(g.Pick(arg, []int{0, 1, 0, 1}))
	}
	var four ir.Value
	if c.Op == ir.Call {
		four = g.Intrinsic("llvm."+effect.Intrinsic(c)+"."+emit.Suffix(c.Typ), c.Typ, c.Args...)
	} else {
		four = g.Add(c)
	}
	if c.Typ.Elem.Kind == ir.Float {
		four = g.Fence(four)
	}
	return g.Pick(four, []int{0, 1})
}

// touchyCopies returns the region's touchy operations on floats that normalizing has copied. LLVM would
// pair them in the original branch, where a plain build may not.
func (r *region) touchyCopies() (copies []*ir.Instr) {
	if r.platform.Arch != platform.AMD64 {
		return nil
	}
	perLine := map[int]int{}
	for _, block := range r.s.Detection.Region.Blocks {
		for _, in := range block.Instrs {
			if isTouchy(in) && in.Typ.Text == "float" {
				copies = append(copies, in)
				perLine[in.Line]++
			}
		}
	}
	return slices.DeleteFunc(copies, func(in *ir.Instr) bool { return perLine[in.Line] == 1 })
}

// fenceAfter makes the users of each instruction take it through a fence.
func fenceAfter(b *emit.Builder, instrs []*ir.Instr) {
	if len(instrs) == 0 {
		return
	}
	fences := map[ir.Value]ir.Value{}
	for _, in := range instrs {
		insertBefore(b, in.Block.Instrs[slices.Index(in.Block.Instrs, in)+1], func() { fences[in] = b.Fence(in) })
	}
	for user := range b.Func.Instrs {
		for operand := range user.Operands {
			if fence := fences[*operand]; fence != nil && fence != ir.Value(user) {
				*operand = fence
			}
		}
	}
}

// mostFieldsInLLVM is the length of the longest record that LLVM's vectorizer loads whole.
const mostFieldsInLLVM = 8

// combinesLoneFields reports whether loop n computes with two fields of records that it does not read whole.
// LLVM's vectors would compute with the whole records, whatever their other fields hold, and pick the field afterwards.
func (g *generator) combinesLoneFields(n *nest.Node, at place) bool {
	type field struct {
		array     *scop.Array
		perRecord int64
	}
	fields, reads := map[ir.Value]field{}, map[*scop.Array]int64{}
	for _, site := range nest.Sites(n) {
		for i, access := range site.Stmt.Accesses {
			if c, plain := site.Plain(i); plain && access.Exact && !access.IsWrite() && c.Array.Class != scop.Register && access.Instr.Typ.Kind == ir.Float {
				if stride, known := g.strideAlong(n.Loop, c, at); known {
					fields[access.Instr] = field{c.Array, max(stride, -stride) / g.module.Layout.SizeOf(access.Instr.Typ)}
					reads[c.Array]++
				}
			}
		}
	}
	return runsAny(n.Body, func(in *ir.Instr) bool {
		if len(in.Args) < 2 || !mayRaise(in) || !isStrict(in) {
			return false
		}
		x, y := fields[magnitudeOf(in.Args[0])], fields[magnitudeOf(in.Args[1])]
		return x.perRecord == y.perRecord && x.perRecord <= mostFieldsInLLVM && min(reads[x.array], reads[y.array]) < x.perRecord
	})
}

// magnitudeOf returns the value that v is, but for its sign and its width.
func magnitudeOf(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok && (in.Op == ir.FPExt || passesBits(in)) {
		return magnitudeOf(in.Args[0])
	}
	return v
}

// quietWidth returns the lanes for a parallel loop that is kept from LLVM's vectorizer lest it trap, or 1.
func (g *generator) quietWidth(n *nest.Node, at place) int {
	if len(at.lanes) > 0 || at.edge || !n.Loop.IsParallel() || !n.Loop.IsInnermost() {
		return 1
	}
	if fenced := g.platform.Arch == platform.AMD64 && runsAny(n.Body, isTouchy); !fenced && !g.combinesLoneFields(n, at) {
		return 1
	}
	width := g.target.VectorBytes
	for _, site := range nest.Sites(n) {
		if !cost.Vectorizable(site.Stmt) || slices.ContainsFunc(site.Stmt.Loops, func(l *scop.SourceLoop) bool { return l.Keep.NoVectorize }) {
			return 1
		}
		width = min(width, g.target.VectorBytes/max(cost.LaneBytes(site.Stmt.Body), 1))
	}
	return width
}

// shiftsThroughFloats reports whether x86 before AVX2 would shift the lanes of c by converting powers of two
// from floats, which raises "invalid" for the greatest.
func (g *generator) shiftsThroughFloats(c *ir.Instr) bool {
	name := effect.Intrinsic(c)
	return (c.Op == ir.Shl || name == "fshl" || name == "fshr") && c.Typ.Bits == 32 && isVector(c.Args[len(c.Args)-1]) &&
		g.platform.Arch == platform.AMD64 && !platform.ProcessorOf(g.platform.At(g.level)).Has("avx2")
}
