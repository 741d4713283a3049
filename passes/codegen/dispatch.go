package codegen

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// dispatch returns a function that calls the highest of versions that the processor can run, and
// declines if there is none. It is compiled like the caller.
func (r *region) dispatch(name string, versions []*lowering) *ir.Func {
	r.patch.Allocates = true
	b, _ := r.startFunction(name, ir.IntType(1), r.platform.Inherited)
	var args []ir.Value
	for _, p := range versions[0].fn.Params {
		args = append(args, addParam(b.Func, p.Typ))
	}
	level := r.processorLevel(b)
	for _, v := range slices.SortedFunc(slices.Values(versions), func(x, y *lowering) int { return int(y.level - x.level) }) {
		run, lower := b.NewBlock("run"), b.NewBlock("lower")
		b.Branch(b.Compare("sge", level, ir.IntConst(level.Type(), int64(v.level))), run, lower)
		b.Enter(run)
		b.Return(b.Call(v.fn, args...))
		b.Enter(lower)
	}
	b.Return(emit.Truth(false))
	return b.Func
}

// processorLevel returns the level of the processor, which is found out on the first call.
func (r *region) processorLevel(b *emit.Builder) ir.Value {
	i32 := ir.IntType(32)
	cache := &ir.Global{Name: "polly.level", Typ: r.module.PointerTo(i32)}
	r.patch.Global(cache.Name, "private global i32 0, align 4")
	known := emit.Relaxed(b.Load(i32, cache, 4))
	return b.Choose(b.Compare("ne", known, ir.Zero(i32)), func() ir.Value { return known }, func() ir.Value {
		level := b.Call(r.levelFinder())
		emit.Relaxed(b.Store(level, cache, 4))
		return level
	})
}

// The words that cpuidCode stores.
const (
	highestLeaf  = iota // eax of leaf 0
	leaf1Flags          // ecx of leaf 1
	savedState          // XCR0: the registers that the system saves; left alone if it cannot be read
	leaf7Flags          // ebx of leaf 7
	cpuidAnswers        // their number
)

// cpuidCode is machine code, because flang cannot assemble inline assembly, and the table that
// __builtin_cpu_supports reads is in a library that rustc and MSVC do not link.
const cpuidCode = "\xf3\x0f\x1e\xfa" + // endbr64
	"\x49\x89\xd8" + // mov r8, rbx
	"\x31\xc0\x0f\xa2\x89\x07" + // xor eax, eax; cpuid; mov [rdi], eax
	"\xb8\x01\x00\x00\x00\x0f\xa2\x89\x4f\x04" + // mov eax, 1; cpuid; mov [rdi+4], ecx
	"\x0f\xba\xe1\x1b\x73\x08" + // bt ecx, 27 (OSXSAVE); jnc past the next line
	"\x31\xc9\x0f\x01\xd0\x89\x47\x08" + // xor ecx, ecx; xgetbv; mov [rdi+8], eax
	"\xb8\x07\x00\x00\x00\x31\xc9\x0f\xa2\x89\x5f\x0c" + // mov eax, 7; xor ecx, ecx; cpuid; mov [rdi+12], ebx
	"\x4c\x89\xc3" // mov rbx, r8

// helper starts a function that all regions of the file share, as long as they spell it alike.
func (r *region) helper(name string, result *ir.Type) *emit.Builder {
	f := &ir.Func{Name: name, Prefix: ir.Attrs{"private"}, Result: result, Attrs: header(r.patch, r.platform.Inherited, "noinline")}
	b := emit.New(r.module, r.patch, f, nil, namePrefix)
	b.Enter(b.NewBlock("entry"))
	return b
}

// cpuid returns a function whose prologue is cpuidCode.
func (r *region) cpuid() *ir.Func {
	b := r.helper("polly.cpuid", ir.VoidType())
	addParam(b.Func, r.module.PointerTo(ir.IntType(8)))
	b.Return()
	b.Func.Prefix = append(b.Func.Prefix, "x86_64_sysvcc")
	b.Func.Attrs = append(b.Func.Attrs, "prologue ["+strconv.Itoa(len(cpuidCode))+" x i8] c"+ir.Quote(cpuidCode))
	r.patch.Define(b.Func)
	return b.Func
}

// levelFinder returns a function that asks the processor for the features that [platform.Platform.At] names.
func (r *region) levelFinder() *ir.Func {
	i32 := ir.IntType(32)
	b := r.helper("polly.find.level", i32)
	answers := b.Slot(ir.ArrayType(cpuidAnswers, i32))
	b.Store(ir.Zero(answers.Elem), answers, 0)
	// LLVM sees only an empty body, so it must not know whom it calls.
	address := b.Address(r.cpuid())
	hidden := b.Slot(address.Type())
	b.Store(address, hidden, 0).Flags = ir.Attrs{"volatile"}
	callee := b.Load(address.Type(), hidden, 0)
	callee.Flags = ir.Attrs{"volatile"}
	b.Add(&ir.Instr{Op: ir.Call, Args: []ir.Value{b.Retype(answers, ir.IntType(8))}, Call: &ir.CallSite{
		Callee: callee, ResultAttrs: ir.Attrs{"x86_64_sysvcc"}, Attrs: ir.Attrs{"argmemonly", "nounwind", "willreturn"},
	}})
	answer := func(i int64) ir.Value { return b.Load(i32, b.Advance(answers, emit.Number(4*i)), 0) }
	all := func(i int64, bits uint32) ir.Value {
		wanted := ir.IntConst(i32, int64(int32(bits)))
		return b.Compare("eq", b.Binary(ir.And, answer(i), wanted), wanted)
	}
	const (
		sse3, ssse3, fma, sse41, sse42, popcnt, avx, f16c = 1, 1 << 9, 1 << 12, 1 << 19, 1 << 20, 1 << 23, 1 << 28, 1 << 29
		bmi, avx2, bmi2                                   = 1 << 3, 1 << 5, 1 << 8
		avx512                                            = 1<<16 | 1<<17 | 1<<28 | 1<<30 | 1<<31
		ymm, zmm                                          = 0x06, 0xe6
	)
	v2 := all(leaf1Flags, sse3|ssse3|sse41|sse42|popcnt)
	v3 := b.And(b.And(v2, b.Compare("uge", answer(highestLeaf), ir.IntConst(i32, 7))),
		b.And(all(leaf1Flags, avx), b.And(all(savedState, ymm), all(leaf7Flags, bmi|avx2|bmi2))))
	v4 := b.And(b.And(v3, all(leaf1Flags, fma|f16c)), b.And(all(savedState, zmm), all(leaf7Flags, avx512)))
	var level ir.Value = ir.IntConst(i32, int64(platform.Own))
	for _, reached := range []ir.Value{v2, v3, v4} {
		level = b.Binary(ir.Add, level, b.Cast(ir.ZExt, reached, i32))
	}
	b.Return(level)
	r.patch.Define(b.Func)
	return b.Func
}

// passesWideVectors reports whether code for another level would pass some argument in other registers.
func (r *region) passesWideVectors() bool {
	wide := func(v ir.Value) bool { return v.Type().Kind == ir.Vector && r.module.Layout.SizeOf(v.Type()) > 16 }
	for _, st := range r.s.Stmts {
		for in := range st.Body.Instrs {
			if wide(in) || slices.ContainsFunc(in.Args, wide) {
				return true
			}
		}
	}
	return false
}
