package codegen_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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

func TestRecurrencesInTwoDimensionsRunAsWaves(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	t.Parallel()
	functions := []string{"full_table", "either_branch", "swapped_rows", "best_score"}
	stats := filepath.Join(t.TempDir(), "stats.json")
	newBuild(t, "waves.c", "-march=x86-64-v3").agrees(functions, "-stats="+stats)
	text, err := os.ReadFile(stats)
	if waves := bytes.Count(text, []byte("codegen.waves")); err != nil || waves != len(functions) {
		t.Errorf("%d of %d nests run as waves: %v\n%s", waves, len(functions), err, text)
	}
}

func TestTheLinesOfABlockSolverRunInLanes(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	t.Parallel()
	b := newBuild(t, "solver.c", "-march=x86-64-v3", "-ffp-contract=off")
	b.agrees([]string{"solve_lines"})
	if _, remarks := b.wrapped(); !strings.Contains(remarks, "solve_lines: vectorized, with a line in each lane") {
		t.Errorf("the lines are not in lanes:\n%s", remarks)
	}
}
