// Package effect says what an instruction does besides giving a value.
package effect

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// A Kind is a family of effects.
type Kind int

// The kinds of effect.
const (
	// Unknown may do anything, or not return.
	Unknown Kind = iota
	// Pure only computes its value or passes control on.
	Pure
	// Marker is a hint for the compiler, which may be dropped.
	Marker
	Load
	Store
	// Fill is memset, Copy memcpy and Move memmove.
	Fill
	Copy
	Move
	// Errno is a function of the math library that may set errno.
	Errno
	// ReadsArgs and WritesArgs touch only what their pointer arguments point into.
	ReadsArgs
	WritesArgs
	// ReadsAll may read any memory.
	ReadsAll
	// Volatile, Atomic, StrictFP and Convergent instructions must stay where they are.
	Volatile
	Atomic
	StrictFP
	Convergent
)

// Writes reports whether an instruction of this kind may change memory.
func (k Kind) Writes() bool {
	return !slices.Contains([]Kind{Pure, Marker, Load, ReadsArgs, ReadsAll}, k)
}

// Movable reports whether an instruction of this kind can be part of a model.
func (k Kind) Movable() bool { return k != Unknown && k < Volatile }

// Of classifies an instruction of a function in m.
func Of(m *ir.Module, in *ir.Instr) Kind {
	switch {
	case in.Flags.Has("volatile"):
		return Volatile
	case in.Flags.Has("atomic"), in.Op == "atomicrmw", in.Op == "cmpxchg", in.Op == "fence":
		return Atomic
	case in.Opaque != nil, in.Op == ir.Alloca, in.Op == ir.Ret:
		return Unknown
	case in.Op == ir.Load:
		return Load
	case in.Op == ir.Store:
		return Store
	case in.Call != nil:
		return ofCall(m, in)
	}
	return Pure
}

// Intrinsic returns "smax" for a call of llvm.smax.i32, and "" for what is no intrinsic.
func Intrinsic(in *ir.Instr) string {
	name, ok := strings.CutPrefix(in.Callee(), "llvm.")
	if !ok {
		return ""
	}
	parts := strings.Split(name, ".")
	isType := func(part string) bool { return strings.IndexAny(part, "0123456789") == 1 }
	if i := slices.IndexFunc(parts, isType); i > 0 {
		parts = parts[:i]
	}
	return strings.Join(parts, ".")
}

// Attributes returns those of a call together with those of its callee.
func Attributes(m *ir.Module, call *ir.Instr) ir.Attrs {
	return attributes(m, call, m.Declaration(call.Callee()))
}

func attributes(m *ir.Module, call *ir.Instr, callee *ir.Func) ir.Attrs {
	if callee == nil {
		return m.Expand(call.Call.Attrs)
	}
	return m.Expand(slices.Concat(call.Call.Attrs, callee.Attrs))
}

func ofCall(m *ir.Module, in *ir.Instr) Kind {
	if kind := ofIntrinsic(in); kind != Unknown {
		return kind
	}
	callee := m.Declaration(in.Callee())
	attrs := attributes(m, in, callee)
	switch {
	case attrs.Has("strictfp"):
		return StrictFP
	case attrs.Has("convergent"):
		return Convergent
	case callee == nil, len(in.Call.Bundles) > 0, in.Call.Tail == "musttail":
		return Unknown
	case slices.ContainsFunc([]string{"noreturn", "returns_twice", "noduplicate", "speculative_load_hardening"}, attrs.Has):
		return Unknown
	}
	if isComplexArithmetic(in) {
		return Pure
	}
	math := isMath(callee) && !attrs.Has("nobuiltin")
	returns := math || attrs.Has("nounwind") && attrs.Has("willreturn")
	if name := Intrinsic(in); name != "" && !onlyComputes(name) || name == "" && !returns {
		return Unknown
	}
	kind := ofAttributes(attrs)
	if math && kind != Pure {
		return Errno
	}
	if (kind == ReadsArgs || kind == WritesArgs) && slices.ContainsFunc(in.Args, isPointerVector) {
		return Unknown
	}
	return kind
}

// computing lists the intrinsics, or the first words of their names, that do the same in any function.
// Others, such as frameaddress, may count as pure and yet depend on where they stand.
const computing = " abs smin smax umin umax scmp ucmp sadd uadd ssub usub smul umul sshl ushl sdiv udiv fshl fshr bswap bitreverse" +
	" ctpop ctlz cttz fmuladd powi sincos frexp modf minnum maxnum minimum maximum minimumnum maximumnum roundeven canonicalize" +
	" fptosi fptoui fptrunc convert is arithmetic expect ptrmask launder strip objectsize threadlocal ssa vector masked matrix" +
	" x86 aarch64 arm "

func onlyComputes(intrinsic string) bool {
	first, _, _ := strings.Cut(intrinsic, ".")
	return strings.Contains(computing+mathFunctions, " "+first+" ") && !strings.HasPrefix(intrinsic, "x86.seh")
}

func isPointerVector(v ir.Value) bool {
	return v.Type().Kind == ir.Vector && v.Type().Elem.Kind == ir.Pointer
}

func ofIntrinsic(in *ir.Instr) Kind {
	name := Intrinsic(in)
	switch name {
	case "memset", "memcpy", "memmove":
		if len(in.Args) != 4 {
			return Unknown
		}
		if volatile, ok := ir.IntValue(in.Args[3]); !ok || volatile != 0 {
			return Volatile
		}
		return map[string]Kind{"memset": Fill, "memcpy": Copy, "memmove": Move}[name]
	case "lifetime.start", "lifetime.end", "assume", "experimental.noalias.scope.decl", "prefetch", "donothing",
		"var.annotation", "invariant.end", "dbg.value", "dbg.declare", "dbg.label", "dbg.assign", "dbg.addr":
		return Marker
	}
	if strings.HasPrefix(name, "experimental.constrained.") {
		return StrictFP
	}
	return Unknown
}

// ofAttributes reads both memory(…) and the words that LLVM used before 16. Each attribute is an
// upper bound, so those of the call and of the callee combine.
func ofAttributes(attrs ir.Attrs) Kind {
	reads, writes := !attrs.Has("readnone"), !attrs.Has("readnone") && !attrs.Has("readonly")
	elsewhere := !attrs.Has("argmemonly")
	for _, attr := range attrs {
		if list, ok := strings.CutPrefix(attr, "memory("); ok {
			r, w, e := ofMemory(strings.TrimSuffix(list, ")"))
			reads, writes, elsewhere = reads && r, writes && w, elsewhere && e
		}
	}
	switch {
	case !reads && !writes:
		return Pure
	case !writes && elsewhere:
		return ReadsAll
	case !writes:
		return ReadsArgs
	case !elsewhere:
		return WritesArgs
	}
	return Unknown
}

// ofMemory reads a list such as "read, argmem: readwrite".
func ofMemory(list string) (reads, writes, elsewhere bool) {
	for item := range strings.SplitSeq(list, ",") {
		place, access, named := strings.Cut(item, ":")
		if !named {
			place, access = "", item
		}
		reads = reads || strings.Contains(access, "read")
		writes = writes || strings.Contains(access, "write")
		elsewhere = elsewhere || strings.TrimSpace(place) != "argmem" && strings.TrimSpace(access) != "none"
	}
	return reads, writes, elsewhere
}

// mathFunctions are those of C's math library that touch no memory but errno.
const mathFunctions = " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1" +
	" fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround" +
	" nearbyint nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc "

func isMath(f *ir.Func) bool {
	takesPointer := slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return p.Typ.Kind == ir.Pointer })
	if takesPointer || len(f.Params) == 0 || f.Params[0].Typ.Kind != ir.Float || f.Prefix.Has("internal") {
		return false
	}
	names := []string{f.Name, strings.TrimSuffix(f.Name, "f"), strings.TrimSuffix(f.Name, "l")}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(mathFunctions, " "+name+" ") })
}

// isComplexArithmetic reports whether in has the compiler's runtime multiply or divide, as it does
// where a part is not finite. On some targets the result goes through memory.
func isComplexArithmetic(in *ir.Instr) bool {
	return slices.Contains([]string{"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, in.Callee()) && len(in.Args) == 4 && in.Typ.Kind != ir.Void
}

// LocatesErrno reports whether in is the call by which the C library finds errno.
func LocatesErrno(in *ir.Instr) bool {
	return slices.Contains([]string{"__errno_location", "__errno", "__error", "_errno"}, in.Callee())
}

// Speculatable reports whether a pure instruction is harmless with any operands.
func Speculatable(in *ir.Instr) bool {
	switch in.Op {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		divisor, ok := ir.IntValue(in.Args[1])
		return ok && divisor > 0
	case ir.Call:
		return slices.Contains([]string{"smax", "smin", "umax", "umin", "abs", "usub.sat", "fabs", "expect"}, Intrinsic(in))
	case ir.Load, ir.Phi:
		return false
	}
	return true
}

// MayRaise reports whether in may raise a floating-point exception on ordinary numbers. Programs that
// run with traps on must not see it run where it did not.
func MayRaise(in *ir.Instr) bool {
	return slices.Contains([]ir.Opcode{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FPTrunc, ir.FPToSI, ir.FPToUI}, in.Op)
}

// IsDebug reports whether in only tells a debugger something.
func IsDebug(in *ir.Instr) bool { return strings.HasPrefix(Intrinsic(in), "dbg.") }

// IsLifetime reports whether in marks the start or the end of a stack slot's life.
func IsLifetime(in *ir.Instr) bool { return strings.HasPrefix(Intrinsic(in), "lifetime.") }
