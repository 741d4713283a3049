package cost

import (
	"slices"
	"strings"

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

// Vectorizable reports whether several instances of st can run in the lanes of vector
// instructions and give the same bits.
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
