package effect

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// Allocates reports whether in makes a new object: on the stack, or by a function of the library.
func Allocates(m *ir.Module, in *ir.Instr) bool {
	if in.Op == ir.Alloca || callsAllocator(m, in, "", "malloc", "calloc") {
		return true
	}
	// A program may replace the others, and only the attribute says that it has not.
	return callsAllocator(m, in, "alloc", "aligned_alloc", "_Znwm", "_Znam") && in.Call.ResultAttrs.Has("noalias")
}

// Frees reports whether in gives an object back to the library.
func Frees(m *ir.Module, in *ir.Instr) bool {
	return callsAllocator(m, in, "free", "free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm")
}

// callsAllocator reports whether in calls a function of that allockind, or the library's own function
// of one of the names.
func callsAllocator(m *ir.Module, in *ir.Instr, kind string, names ...string) bool {
	if in.Call == nil || m.Expand(in.Call.Attrs).Has("nobuiltin") {
		return false
	}
	if slices.Contains(names, in.Callee()) {
		callee := m.Declaration(in.Callee())
		return callee != nil && !callee.Prefix.Has("internal")
	}
	kinds, _ := Attributes(m, in).Arg("allockind")
	return kind != "" && slices.Contains(strings.Split(strings.Trim(kinds, `"`), ","), kind)
}

// ManagesStorage reports whether in begins or ends the life of an array that a model can replace by its own.
func ManagesStorage(m *ir.Module, in *ir.Instr) bool {
	return in.Op == ir.Alloca || Intrinsic(in) == "stacksave" || Intrinsic(in) == "stackrestore" ||
		in.Op == ir.Call && (in.Callee() == "malloc" && Allocates(m, in) || in.Callee() == "free" && Frees(m, in))
}
