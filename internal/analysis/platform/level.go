package platform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// A Level is one of the sets of instructions that the x86-64 ABI names.
type Level int

// The levels. Own stands for whatever the function is compiled for.
const (
	Own Level = iota + 1
	V2
	V3
	V4
)

// ParseLevels reads the value of -cpus.
func ParseLevels(list string) ([]Level, error) {
	var levels []Level
	for name := range strings.SplitSeq(list, ",") {
		level, known := map[string]Level{"own": Own, "x86-64": Own, "x86-64-v2": V2, "x86-64-v3": V3, "x86-64-v4": V4}[name]
		if !known {
			return nil, fmt.Errorf("%q is none of own, x86-64, x86-64-v2, x86-64-v3 and x86-64-v4", name)
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// Levels returns those that new code is generated for under -cpus=list, each once, in the order of the
// list. A level that the function has already, or that cannot be tested for, counts as its own.
func (p Platform) Levels(layout *ir.Layout, list string) []Level {
	cpu := ProcessorOf(p.Inherited)
	if p.Arch != AMD64 || layout.PointerBits() != 64 || !p.Hosted() || !cpu.Has("sse2") {
		return []Level{Own}
	}
	wanted, err := ParseLevels(list)
	if err != nil {
		// By default an explicit -mno-avx is respected.
		if wanted = []Level{V3}; cpu.Forbids("avx") || cpu.Forbids("avx2") {
			return []Level{Own}
		}
	}
	var levels []Level
	for _, level := range wanted {
		if cpu.Has(map[Level]string{Own: "sse2", V2: "sse4.2", V3: "avx2", V4: "avx512f"}[level]) {
			level = Own
		}
		if !slices.Contains(levels, level) {
			levels = append(levels, level)
		}
	}
	return levels
}

// At returns the attributes of a function that is compiled like this one, but for level. Up to V3 they
// leave out FMA, so that nothing is fused that the function itself rounds twice. AVX-512 implies it.
func (p Platform) At(level Level) ir.Attrs {
	const v2 = "+popcnt,+sse3,+ssse3,+sse4.1,+sse4.2"
	const v3 = v2 + ",+avx,+avx2,+bmi,+bmi2"
	switch level {
	case V2:
		return WithFeatures(p.Inherited, v2)
	case V3:
		return WithFeatures(p.Inherited, v3)
	case V4:
		attrs := append(p.Inherited.Without("target-cpu"), `"target-cpu"="x86-64-v4"`)
		return WithFeatures(attrs, v3+",+fma,+f16c,+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl")
	default:
		return p.Inherited
	}
}

// WithFeatures returns attrs with more features of the processor, which override those that it has.
func WithFeatures(attrs ir.Attrs, more string) ir.Attrs {
	features, _ := attrs.Arg("target-features")
	return append(attrs.Without("target-features"), `"target-features"="`+strings.TrimPrefix(features+","+more, ",")+`"`)
}
