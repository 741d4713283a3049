package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// These programs stand for one way each in which the wrapper gains with its default pipeline.
const gainers = `/(dispatch_products|packed_heads|column_blocks|matrix_class|product_nested_vec|module_array_zeroed|` +
	`newton_cells|smallest_step|stencil_with_residual|many_statement_stencil|stream_expressions|soil_columns|wave_sections|` +
	`grouped_int8_dots|window_search|padded_convolution|viterbi_paths|logistic_gradient|nearest_sphere|inverse_distance|line_sweeps|distance_table|pushed_product|` +
	`skip_zero_product|skip_zero_update|leading_dimension|swap_buffers|matrix_type|checker_relax|pair_forces)$`

func TestEverydayProgramsKeepTheirBitsInNewCode(t *testing.T) {
	if !toolchain.HostHas("avx2") {
		t.Skip("needs AVX2")
	}
	root := testkit.Root(t)
	programs, err := findKernels(root, everydaySuite, regexp.MustCompile(gainers))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			b := builder{options: options{march: "x86-64-v3", pollyGoFlags: "-instrument"}, llvm: k.LLVM, root: root, pollyGo: testkit.PollyGo(t)}
			run := func(c compiler) toolchain.Output {
				path := filepath.Join(k.Dir, c.name)
				command, err := b.wholeCommand(t.Context(), p, c, path)
				if err != nil {
					testkit.Missing(t, err)
				}
				k.Run(command[0], command[1:]...)
				return k.Run(path)
			}
			want, got := run(compiler{name: baselineName}), run(compiler{name: pollyGoName, family: pollyGo})
			if got.Stdout != want.Stdout {
				t.Errorf("the hash is %q, want %q", got.Stdout, want.Stdout)
			}
			optimized := 0
			for _, runs := range toolchain.ParseRuns(got.Stderr) {
				optimized += runs.Optimized
			}
			if optimized == 0 {
				t.Errorf("no generated code ran: %s", got.Stderr)
			}
		})
	}
}
