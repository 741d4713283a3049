// Package cost predicts how fast loops run on the processor that a function is compiled for.
//
// A [Target] comes from the function's attributes alone, never from the machine that polly-go
// runs on. [Model.Cycles] prices a loop tree, which holds no isl objects, so the search can compare
// many of them.
package cost

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
)

// A Target describes a processor, and what new code may do on it.
type Target struct {
	// CPU is LLVM's name for the processor.
	CPU                    string
	VectorBytes, Registers int
	// Masks says that vector loads and stores can leave out lanes.
	Masks bool
	// Fuses says that a product and a sum can be one operation.
	Fuses bool
	// ExactVectors says that floating-point arithmetic may run in vectors.
	ExactVectors bool
	// Hosted says that new code may use the heap, and Threads that it may start threads.
	Hosted, Threads bool
	// Caches are the bytes that one core can count on at each level.
	Caches [3]int64

	hasClock bool
}

// TargetOf returns the target of f, with the cache sizes that override does not leave at 0.
func TargetOf(m *ir.Module, f *ir.Func, override [3]int64) Target {
	return TargetAt(platform.Of(m, f), platform.Own, override)
}

// TargetAt returns the target of code that is generated for one level of a platform.
func TargetAt(p platform.Platform, level platform.Level, override [3]int64) Target {
	cpu := platform.ProcessorOf(p.At(level))
	t := Target{
		CPU: cpu.Name, VectorBytes: 16, Registers: 16, Caches: caches(cpu.Name),
		// A higher level fuses no more than the function does.
		Fuses: platform.ProcessorOf(p.Inherited).Fuses(), ExactVectors: p.ExactVectors, Hosted: p.Hosted(), Threads: p.Threads(),
		hasClock: p.Arch == platform.AMD64 && p.Hosted(),
	}
	switch {
	case p.Arch == platform.AArch64:
		t.Registers, t.Fuses = 32, true
	case cpu.Has("avx512f"):
		t.VectorBytes, t.Registers, t.Masks = 64, 32, true
	case cpu.Has("avx"):
		t.VectorBytes, t.Masks = 32, true
	}
	for i, bytes := range override {
		if bytes > 0 {
			t.Caches[i] = bytes
		}
	}
	return t
}

// PanelsInSecondCache reports whether packed panels of such elements had better be long and stream
// from the second cache. One that fits the first spans only a few lines of each row of the other
// operand, and cores with so large a second cache wait long for each new row.
func (t Target) PanelsInSecondCache(elementBytes int64) bool {
	return elementBytes <= 4 && t.VectorBytes >= 64 && t.Caches[1] >= 2<<20
}

// caches counts on only a part of the last level, which cores share.
func caches(cpu string) [3]int64 {
	const k, m = 1 << 10, 1 << 20
	switch {
	case hasAnyPrefix(cpu, "sapphirerapids", "emeraldrapids", "graniterapids"):
		return [3]int64{48 * k, 2 * m, 8 * m}
	case hasAnyPrefix(cpu, "icelake-server", "tigerlake", "alderlake", "raptorlake", "meteorlake", "znver5"):
		return [3]int64{48 * k, 1 * m, 8 * m}
	case hasAnyPrefix(cpu, "skylake-avx512", "cascadelake", "cooperlake", "znver4", "x86-64-v4", "neoverse"):
		return [3]int64{32 * k, 1 * m, 8 * m}
	case hasAnyPrefix(cpu, "haswell", "broadwell", "skylake"):
		return [3]int64{32 * k, 256 * k, 4 * m}
	}
	return [3]int64{32 * k, 512 * k, 8 * m}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
