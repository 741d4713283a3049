package platform

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// A Processor is the x86 processor that a function is compiled for.
type Processor struct {
	Name     string
	features []string
}

// ProcessorOf reads the attributes of a function.
func ProcessorOf(attrs ir.Attrs) Processor {
	name, _ := attrs.Arg("target-cpu")
	features, _ := attrs.Arg("target-features")
	return Processor{name, strings.Split(features, ",")}
}

// A generation is a feature, and the processors that have it but not that of the next generation.
type generation struct{ feature, processors string }

// generations run from old to new: each feature implies those before it. rustc names only the processor.
func generations() []generation {
	return []generation{
		{"sse2", "x86-64 pentium4 pentium-m prescott nocona core2 penryn yonah k8* amdfam10 btver1 bonnell atom"},
		{"sse4.2", "x86-64-v2 nehalem corei7 westmere silvermont goldmont* tremont"},
		{"avx", "sandybridge ivybridge corei7-avx core-avx-i btver2 bdver1 bdver2 bdver3"},
		{"avx2", "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake arrowlake* lunarlake " +
			"pantherlake gracemont sierraforest grandridge clearwaterforest bdver4 znver1 znver2 znver3"},
		{"avx512f", "x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake* rocketlake tigerlake " +
			"sapphirerapids emeraldrapids graniterapids* diamondrapids znver*"},
	}
}

// Has reports whether the processor has one of sse2, sse4.2, avx, avx2 and avx512f.
func (p Processor) Has(feature string) bool {
	all := generations()
	wanted := slices.IndexFunc(all, func(g generation) bool { return g.feature == feature })
	has := slices.IndexFunc(all, func(g generation) bool { return listed(g.processors, p.Name) }) >= wanted ||
		feature == "sse2" && p.Name == ""
	for _, f := range p.features {
		switch i := slices.IndexFunc(all, func(g generation) bool { return f != "" && g.feature == f[1:] }); {
		case f == "-sse", f == "+soft-float":
			has = false
		case i < 0:
		case f[0] == '+' && i >= wanted:
			has = true
		case f[0] == '-' && i <= wanted:
			has = false
		}
	}
	return has
}

// Forbids reports whether a feature is switched off by name.
func (p Processor) Forbids(feature string) bool { return slices.Contains(p.features, "-"+feature) }

// Fuses reports whether the processor multiplies and adds with one rounding.
func (p Processor) Fuses() bool {
	byName := listed("bdver*", p.Name) || Processor{Name: p.Name}.Has("avx2")
	return p.Has("avx512f") || slices.Contains(p.features, "+fma") || slices.Contains(p.features, "+fma4") ||
		byName && p.Has("avx") && !p.Forbids("fma")
}
