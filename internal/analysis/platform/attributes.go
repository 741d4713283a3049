package platform

import (
	"slices"
	"strings"
)

// A role says what an attribute of a function means for code that is moved out of that function.
type role int

const (
	// unknown attributes are those of no list below.
	unknown role = iota
	// describes says what the function does or how it is called, which is not true of new code.
	describes
	// compiles says how to compile, so new code gets it too.
	compiles
	// confines is like compiles, and is a sign of code that may not call the C library.
	confines
	// forbids marks a function that cannot simply call another.
	forbids
)

// The lists name attributes without their quotes and arguments. A name that ends in * stands for
// all that start so.
const (
	describing = `align allockind allocsize alloc-family alloc-variant-zeroed alwaysinline argmemonly builtin cold comdat
		coro_* coroutine.presplit dontcall-* flatten hot hybrid_patchable inaccessiblemem* inlinehint instrument-function-* jumptable
		local_unnamed_addr memory min-legal-vector-width minsize modular-format mustprogress nobuiltin nocallback
		nocreateundeforpoison nodivergencesource noduplicate nofree noinline noipa nomerge norecurse noreturn nosync optdebug optsize
		personality prefix presplitcoroutine prologue readnone readonly returns_twice sanitize_realtime_blocking speculatable
		thunk unnamed_addr wasm-export-name willreturn writeonly _ZGV*`
	compiling = `alignstack approx-func-fp-math backchain branch-protection-pauth-lr branch-target-enforcement
		correctly-rounded-divide-sqrt-fp-math denormal-fp-math* denormal_fpenv disable-tail-calls
		disable_sanitizer_instrumentation fentry-call fn_ret_thunk_extern frame-pointer function-instrument
		guarded-control-stack indirect-tls-seg-refs less-precise-fpmad no-frame-pointer-elim* no-infs-fp-math
		no-inline-line-tables no-jump-tables no-nans-fp-math no-signed-zeros-fp-math no-stack-arg-probe no-trapping-math
		no-builtin-* nocf_check nonlazybind nooutline noprofile nosanitize_* nounwind null_pointer_is_valid optforfuzzing partition
		patchable-function* prefer-vector-width probe-stack profile-sample-accurate ptrauth-* reciprocal-estimates safestack
		sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
		sanitize_thread sanitize_type shadowcallstack sign-return-address* skipprofile speculative_load_hardening split-stack
		ssp sspreq sspstrong stack-probe-size stack-protector-buffer-size stackrealign target-abi target-cpu target-features
		tune-cpu uniform-work-group-size unsafe-fp-math use-sample-profile use-soft-float uwtable vscale_range warn-stack-size
		xray-* zero-call-used-regs`
	confining = `implicit-section-name no-builtins no-builtin-free no-builtin-malloc noimplicitfloat noredzone
		sanitize_realtime section`
	forbidding = `aarch64_* cmse_* interrupt naked no_caller_saved_registers signal`

	// ordinaryConventions are the calling conventions of functions that may call any other.
	ordinaryConventions = `aarch64_sve_vector_pcs aarch64_vector_pcs arm_aapcs_vfpcc arm_aapcscc arm_apcscc ccc coldcc
		fastcc preserve_allcc preserve_mostcc preserve_nonecc swiftcc swifttailcc tailcc win64cc x86_64_sysvcc x86_fastcallcc
		x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc`
)

func roleOf(attr string) role {
	name := nameOf(attr)
	switch {
	case strings.HasPrefix(attr, `section ".text`):
		// Such sections only sort ordinary code.
		return compiles
	case listed(forbidding, name):
		return forbids
	case listed(confining, name):
		return confines
	case listed(compiling, name):
		return compiles
	case listed(describing, name):
		return describes
	}
	return unknown
}

func nameOf(attr string) string {
	name := strings.TrimPrefix(attr, `"`)
	if end := strings.IndexAny(name, `(= "`); end >= 0 {
		return name[:end]
	}
	return name
}

func listed(list, name string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(entry string) bool {
		prefix, open := strings.CutSuffix(entry, "*")
		return entry == name || open && strings.HasPrefix(name, prefix)
	})
}

// isConvention reports whether a word before a function's type names its calling convention.
func isConvention(word string) bool {
	return strings.HasSuffix(word, "cc") || strings.HasPrefix(word, "cc ") || strings.HasSuffix(word, "_pcs") ||
		strings.HasPrefix(word, "amdgpu_") || strings.HasPrefix(word, "ptx_") || strings.HasPrefix(word, "spir_")
}
