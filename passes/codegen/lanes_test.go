package codegen_test

import (
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

func TestAnyBodyRunsInLanesWithTheSameBits(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	t.Parallel()
	functions := []string{"ordered_sum", "first_minimum", "scatter", "iterate", "records"}
	b := newBuild(t, "lanes.c", "-march=x86-64-v3", "-lm")
	b.agrees(functions)
	_, remarks := b.wrapped()
	for _, function := range functions {
		if !regexp.MustCompile(function + `: [^\n]*vectorized`).MatchString(remarks) {
			t.Errorf("%s is not in vectors:\n%s", function, remarks)
		}
	}
}

func TestAGreatestMagnitudeOrATileLeavesTheOrderFree(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	t.Parallel()
	newBuild(t, "extremes.c", "-march=x86-64-v3", "-lm").agrees([]string{"sweep_in_place", "sweep_across_rows", "tiled_by_hand"})
}
