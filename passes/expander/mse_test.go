package expander_test

import (
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/testkit/modelkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/passes/expander"
	"github.com/polly-go/polly-go/pipeline"
)

const eachI, eachJ = "for (int i = 0; i < n; i++) ", "for (int j = 0; j < m; j++) "

// expandable returns kernels in which every value has one known source.
func expandable() []modelkit.Kernel {
	return []modelkit.Kernel{
		{Name: "scalar_cell", Body: eachI + "{ x[0] = 0;" + eachJ + "x[0] += a[j][i] * b[i][j]; a[0][i] = x[0]; }"},
		{Name: "row_buffer", Body: eachI + "{" + eachJ + "x[j] = a[i][j] + b[j][i];" + eachJ + "a[i][j] = x[m - 1 - j] * x[j]; }"},
		{Name: "read_before_write", Body: eachI + eachJ + "{ a[i][j] += x[j]; x[j] = 3 * b[i][j]; }"},
		{Name: "shrinking_writes", Body: eachI + "{ for (int j = i + 1; j < m; j += 2) x[j] = b[i][j] - 1;" + eachJ + "a[j][i] *= x[j]; }"},
		{Name: "read_after_write", Body: eachI + eachJ + "{ x[j] = a[i][j] + 1; a[i][j] = x[j] * x[m - 1 - j]; }"},
		{Name: "negative_cells", Body: eachI + eachJ + "x[j - i] = 3 * x[j - i - 1] + a[i][j];"},
		{Name: "live_out_values", Body: "T s = 1, t = 2;" + eachI + "for (int j = i; j < m; j++) { T old = s; s = t + a[i][j]; t = old; } return s - 3 * t;"},
	}
}

func TestNoFalseDependenceIsLeft(t *testing.T) {
	for _, form := range testkit.Forms() {
		models := modelkit.Check(t, expandable(), form, []*pipeline.Pass{expander.MSE()})
		for _, kernel := range expandable() {
			m := models[kernel.Name]
			if m.Scop == nil || m.Counts["mse.expanded"] == 0 {
				t.Fatalf("nothing is expanded in %s from %s IR", kernel.Name, form)
			}
			if err := isl.With(0, func(a *isl.Arena) error {
				for _, pair := range falseDependences(a, m.Scop) {
					t.Errorf("%s from %s IR: false dependence %s", kernel.Name, form, pair)
				}
				return nil
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// falseDependences finds, from memory alone, the writes that follow another access to their cell.
// The one exception is that copying a final value back must wait for the reads of the initial one.
func falseDependences(a *isl.Arena, s *scop.Scop) []isl.Text {
	var found []isl.Text
	touches := dataflow.Touches(a, s, dataflow.Runs(a, s))
	for _, write := range touches {
		for _, earlier := range touches {
			if !write.Access.IsWrite() || earlier.Array != write.Array || write.Stmt.Kind == scop.CopyStmt && !earlier.Access.IsWrite() {
				continue
			}
			before := earlier.Before(write.Run)
			if earlier.Run == write.Run && earlier.Ref.Access < write.Ref.Access {
				before = before.Union(earlier.Times.Domain().Identity())
			}
			if pairs := earlier.SameCell(write).Intersect(before).IntersectParams(s.Context(a)); !pairs.IsEmpty() {
				found = append(found, pairs.Text())
			}
		}
	}
	return found
}

func TestMayWrites(t *testing.T) {
	cases := []struct {
		name, body string
		reason     remark.Reason
	}{
		{"reset_each_row", eachI + "{ x[0] = 0;" + eachJ + "if (a[i][j] & 1) x[0] = b[i][j]; y[i] = x[0]; }", "privatized"},
		{"last_write_unsure", eachI + "{ x[0] = y[i]; if (a[0][i] & 1) x[0] = b[0][i]; }", "privatized"},
		{"kept_across_rows", eachI + eachJ + "{ if (b[i][j] & 1) x[j] = a[i][j]; a[i][j] -= x[j]; }", "may-write"},
		{"scattered", eachI + "{ x[i] = i; y[i] = x[a[0][i] & 7]; }", "inexact-access"},
	}
	var kernels []modelkit.Kernel
	for _, c := range cases {
		kernels = append(kernels, modelkit.Kernel{Name: c.name, Body: c.body})
	}
	models := modelkit.Check(t, kernels, testkit.Raw, []*pipeline.Pass{expander.MSE()})
	for _, c := range cases {
		if m := models[c.name]; !m.Says(c.reason) {
			t.Errorf("%s: no remark gives %s: %+v", c.name, c.reason, m.Remarks)
		}
	}
}

// failingMalloc makes every third allocation of the program fail.
const failingMalloc = `#include <stddef.h>
void *__real_malloc(size_t);
void *__wrap_malloc(size_t n) {
  static int calls;
  return ++calls % 3 ? __real_malloc(n) : NULL;
}
`

func TestMemoryUnderAddressSanitizer(t *testing.T) {
	k := testkit.New(t)
	sanitize := []string{"-O0", "-fsanitize=address"}
	k.NeedRuntime(sanitize...)
	in := k.IR(modelkit.Program(k, expandable()), testkit.Light)
	want := k.Run(k.Link(in)).Stdout
	for _, c := range []struct {
		name, passes string
		link         []string
		fallsBack    bool
	}{
		{"plenty", "scops,mse", nil, false},
		{"past the cap", "scops,mse<max-bytes=600>", nil, true},
		{"failing allocator", "scops,mse", []string{k.File("malloc.c", failingMalloc), "-Wl,--wrap=malloc"}, true},
	} {
		out := k.Read(k.Optimize(in, "-instrument", "-passes="+c.passes).Path)
		// The sanitizer checks only the functions that ask for it.
		out = regexp.MustCompile(`(?m)^(attributes #\d+ = \{)`).ReplaceAllString(out, "$1 sanitize_address")
		k.LinkFlags = append(sanitize, c.link...)
		got := k.Run(k.Link(k.File("out.ll", out)))
		if got.Stdout != want {
			t.Errorf("%s: %s", c.name, testkit.Diff(want, got.Stdout))
		}
		optimized, original := 0, 0
		for _, kernel := range expandable() {
			runs := toolchain.ParseRuns(got.Stderr)[kernel.Name]
			optimized, original = optimized+runs.Optimized, original+runs.Original
		}
		// Each kernel is called once with negative sizes, which the guard may leave to the original.
		if optimized == 0 || c.fallsBack != (original > len(expandable())) {
			t.Errorf("%s: the new code ran %d times and the original %d times", c.name, optimized, original)
		}
	}
}

func TestRandomKernels(t *testing.T) {
	for seed, form := range []testkit.Form{testkit.Light, testkit.O2} {
		for _, passes := range [][]*pipeline.Pass{{expander.MSE(), expander.Storage()}, {privatize(nil), expander.Storage()}} {
			contracted := 0
			for _, m := range modelkit.Check(t, modelkit.Random(uint64(seed), 10), form, passes) {
				contracted += m.Counts["storage.contracted"]
			}
			if contracted == 0 {
				t.Errorf("nothing was contracted after %s in %s IR", passes[0].Name, form)
			}
		}
	}
}
