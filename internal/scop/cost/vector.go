package cost

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// MaxInterleaved is the greatest stride, in elements, at which a vector is picked out of whole loads.
const MaxInterleaved = 4

// IsLibraryRoot reports whether in calls the C library for a square root, which sets errno if there is none.
func IsLibraryRoot(st *scop.Stmt, in *ir.Instr) bool {
	typ, known := map[string]string{"sqrt": "double", "sqrtf": "float"}[in.Callee()]
	return known && in.Typ.Text == typ && len(in.Args) == 1 && in.Args[0].Type().Text == typ &&
		slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return a.Instr == in && a.IsWrite() })
}

// Vectorizable reports whether st is plain enough for any vectorizer: it has no loop, no address that it
// computes itself, and only instructions that take vectors.
func Vectorizable(st *scop.Stmt) bool {
	if st.HasLoop() || slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return !a.Exact && !IsLibraryRoot(st, a.Instr) }) {
		return false
	}
	for in := range st.Body.Instrs {
		if !hasVectorForm(in) && !IsLibraryRoot(st, in) {
			return false
		}
	}
	return true
}

func hasVectorForm(in *ir.Instr) bool {
	switch in.Op {
	case ir.Br, ir.Ret:
		return true
	case ir.Load:
		return fitsLane(in.Typ)
	case ir.Store:
		return fitsLane(in.Args[0].Type())
	case ir.Call:
		if _, ok := Elementwise(in); !ok {
			return false
		}
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Select, ir.Phi, ir.Freeze:
	default:
		// frem is a library call, which a vector library may round otherwise.
		if !in.Op.IsBinary() && !in.Op.IsCast() || in.Op == ir.FRem {
			return false
		}
	}
	return fitsLane(in.Typ) && !slices.ContainsFunc(in.Args, func(v ir.Value) bool { return !fitsLane(v.Type()) })
}

func fitsLane(t *ir.Type) bool {
	return t.Kind == ir.Int && t.Bits <= 64 || t.Text == "float" || t.Text == "double"
}

// Elementwise returns the name, without its type suffix, of the intrinsic that a call runs if the
// intrinsic is exact and also takes vectors.
func Elementwise(call *ir.Instr) (string, bool) {
	name := call.Callee()
	name = name[:max(strings.LastIndexByte(name, '.'), 0)]
	switch name {
	case "llvm.fmuladd", "llvm.fma", "llvm.fabs", "llvm.sqrt", "llvm.copysign", "llvm.minnum", "llvm.maxnum",
		"llvm.minimum", "llvm.maximum", "llvm.floor", "llvm.ceil", "llvm.trunc", "llvm.rint", "llvm.nearbyint", "llvm.round",
		"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.abs", "llvm.ctpop", "llvm.bswap", "llvm.fshl", "llvm.fshr",
		"llvm.sadd.sat", "llvm.uadd.sat", "llvm.ssub.sat", "llvm.usub.sat":
		return name, true
	}
	return "", false
}

// Divides reports whether in is a floating-point division or square root, which are slow in any vector.
func Divides(in *ir.Instr) bool { return in.Op == ir.FDiv || strings.Contains(in.Callee(), "sqrt") }

// runsLaneByLane reports whether no processor has in for vectors.
func runsLaneByLane(st *scop.Stmt, in *ir.Instr) bool {
	if in.Op == ir.SDiv || in.Op == ir.UDiv || in.Op == ir.SRem || in.Op == ir.URem {
		_, constant := ir.IntValue(in.Args[1])
		return !constant || in.Typ.Bits > 32
	}
	_, elementwise := Elementwise(in)
	return in.Op == ir.FRem || in.Call != nil && !elementwise && !IsLibraryRoot(st, in) && RoundingOf(in) == ""
}

// RoundingOf returns the intrinsic that rounds as in does on its way to an integer, as Fortran's nint does; or "".
func RoundingOf(in *ir.Instr) string {
	if in.Call == nil || in.Typ.Bits < 32 {
		return ""
	}
	return map[string]string{"lround": "round", "llround": "round", "lrint": "rint", "llrint": "rint"}[effect.Intrinsic(in)]
}
