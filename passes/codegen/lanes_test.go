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

func TestEverydayIdiomsGetNewCode(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	for _, c := range []struct {
		source           string
		flags, functions []string
	}{
		{"idioms.c", []string{"-march=x86-64-v3", "-ffp-contract=off", "-lm"},
			[]string{
				"tiny_products", "sweep_with_residual", "both_directions", "swapped_torus", "weights_by_difference", "donor_rows",
				"blocks_of_two", "rising_degrees", "chosen_neighbours", "tested_edges", "fixed_rim",
			}},
		{"idioms.rs", []string{"-Ctarget-cpu=x86-64-v3", "--edition=2021"}, []string{"swapped_vectors", "all_others"}},
		{"growing.cpp", []string{"-march=x86-64-v3", "-ffp-contract=off"}, []string{"pushed_sums", "inserted_sums", "filtered", "halved", "inverted", "neighbours"}},
		{"growing.rs", []string{"-Ctarget-cpu=x86-64-v3", "--edition=2021"},
			[]string{"pushed_windows", "flattened_rows", "flattened_ranges", "one_counter", "pushed_until_panic", "nested_stencil", "numbered_pixels"}},
		{"idioms.f90", []string{"-march=x86-64-v3", "-ffp-contract=off"}, []string{"greatest_change", "nearest_images", "element_products", "in_common", "pointer_components"}},
	} {
		t.Run(c.source, func(t *testing.T) {
			t.Parallel()
			newBuild(t, c.source, c.flags...).agrees(c.functions, "-no-trials")
		})
	}
}

func TestTinyAndLargeMatricesBothGetNewCode(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	t.Parallel()
	b := newBuild(t, "idioms.c", "-march=x86-64-v3", "-lm")
	program, _ := b.wrapped("-instrument", "-no-trials", "-only=tiny_products")
	// Of the six orders, four have versions of their own, and the last is large enough for the plan.
	if times := timesOptimized(b.Run(program).Stderr, "tiny_products"); times < 5 {
		t.Errorf("new code ran in %d calls of 6", times)
	}
}

func TestLinesLeavesPipelinesAndFiltersToTheScheduler(t *testing.T) {
	t.Parallel()
	bench, err := filepath.Abs(filepath.Join("..", "..", "bench"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"other/harris.c", "polybench/deriche.c"} {
		b := newBuild(t, filepath.Join(bench, "kernels", name), "-c", "-I", filepath.Join(bench, "harness"))
		_, remarks := b.wrapped("-only=^kernel$")
		if !strings.Contains(remarks, "[schedule: scheduled]") || strings.Contains(remarks, "[lines:") {
			t.Errorf("%s:\n%s", name, remarks)
		}
	}
}
