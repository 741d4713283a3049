// Package cost predicts how fast loops run on the processor that a function is compiled for.
//
// A [Target] comes from the function's attributes alone, never from the machine that polly-go
// runs on. [Target.Cycles] prices a [Nest], a sketch of loops that holds no isl objects, so the
// scheduler can compare many of them.
package cost

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// A Target describes a processor.
type Target struct {
	VectorBytes, Registers int
	// Masks says that vector loads and stores can leave out lanes.
	Masks bool
	// Caches are the bytes that one core can count on at each level.
	Caches [3]int64
}

// TargetOf returns the target of f, with the cache sizes that override does not leave at 0.
func TargetOf(m *ir.Module, f *ir.Func, override [3]int64) Target {
	attrs := m.Expand(f.Attrs)
	cpu, _ := attrs.Arg("target-cpu")
	list, _ := attrs.Arg("target-features")
	features := strings.Split(list, ",")
	// rustc names only the processor.
	has := func(feature string, cpus ...string) bool {
		return slices.Contains(features, "+"+feature) ||
			!slices.Contains(features, "-"+feature) && hasAnyPrefix(cpu, cpus...)
	}
	t := Target{VectorBytes: 16, Registers: 16, Caches: caches(cpu)}
	switch {
	case hasAnyPrefix(m.Triple, "aarch64", "arm64"):
		t.Registers = 32
	case has("avx512f", "x86-64-v4", "skylake-avx512", "cascadelake", "cooperlake", "icelake", "tigerlake",
		"sapphirerapids", "emeraldrapids", "graniterapids", "znver4", "znver5"):
		t.VectorBytes, t.Registers, t.Masks = 64, 32, true
	case has("avx", "x86-64-v3", "haswell", "broadwell", "skylake", "alderlake", "raptorlake", "meteorlake", "znver"):
		t.VectorBytes, t.Masks = 32, true
	}
	for level, bytes := range override {
		if bytes > 0 {
			t.Caches[level] = bytes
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
