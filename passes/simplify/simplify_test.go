package simplify_test

import (
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/testkit/modelkit"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

const eachI, eachIJ = "for (int i = 0; i < n; i++) ", "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) "

func TestSimplify(t *testing.T) {
	cases := []struct {
		name, body string
		// count must reach n; outline is what is left, unless it is empty.
		count   string
		n       int
		outline string
	}{
		{"store_back", eachI + "{ T t = x[i]; y[i] = t + 1; x[i] = t; }", "redundant-writes", 1, "y[i] = x[i]"},
		{"store_back_after_loop", eachI + "{ T t = x[i]; for (int j = 0; j < m; j++) a[i][j] = 0; x[i] = t; }", "redundant-writes", 1, "a[i,j] = 0"},
		{"store_back_through_copy", eachI + "y[i] = x[i];" + eachI + "x[i] = y[i];", "redundant-writes", 1, "y[i] = x[i]"},
		{"store_back_under_condition", eachI + "{ T t = x[i]; if (y[i] & 1) { a[0][i] = 1; x[i] = t; } }", "redundant-writes", 1, ""},
		{"store_back_on_diagonal", eachIJ + "a[i][j] = a[j][i];", "redundant-writes", 1, "a[i,j] = a[j,i]"},
		{"write_between", eachI + "{ T t = x[i]; x[i] = 3; for (int j = 0; j <= i; j++) y[j] += x[j]; x[i] = t; }", "redundant-writes", 0, ""},
		{"may_write_between", eachI + "{ T t = x[i]; if (y[i] & 1) x[i] = 3; a[0][i] = x[i]; x[i] = t; }", "redundant-writes", 0, ""},
		{"write_in_boxed_loop", eachI + "{ T t = x[i]; T k = y[i] & 3; do { x[i] = t; x[i] += k; a[0][i] += x[i]; } while (k--); }", "redundant-writes", 0, ""},
		{"overwritten", eachI + "x[i] = y[i] * 3;" + eachI + "x[i] = y[i + 1];", "overwritten-writes", 1, "x[i] = y[i+1]"},
		{"overwritten_in_part", eachI + "{ x[i] = 1; x[i + 1] = 2; }", "dead-instances", 1, ""},
		{"overwritten_maybe", eachI + "{ x[i] = 1; if (y[i] & 1) x[i] = 2; }", "overwritten-writes", 0, ""},
		{"read_before_overwrite", eachI + "x[i] = 1;" + eachI + "x[i] += y[i];", "overwritten-writes", 0, "x[i] = 0; x[i] = x[i] y[i]"},
		{"same_value_twice", eachI + "x[i] = 5;" + eachI + "y[i] += x[i];" + eachI + "x[i] = 5;", "coalesced-writes", 1, "x[i] = 0; y[i] = x[i] y[i]"},
		{"only_last_round_seen", eachIJ + "x[j] = y[j] + i;", "dead-instances", 1, "x[j] = y[j]"},
		{"twins", eachI + "if (i == 0) x[0] = y[0] + 1; else x[i] = y[i] + 1;", "twin-statements", 1, "x[i] = y[i]"},
		{"twins_apart", eachI + "{ if (i < 3) x[i] = 1; y[i] = x[i]; if (i >= 3) x[i] = 1; }", "twin-statements", 0, ""},
		{"dead_recurrence", eachIJ + "x[i] = x[i] * 3 + j;" + eachI + "x[i] = 0;", "overwritten-writes", 1, "x[i] = 0"},
	}
	var kernels []modelkit.Kernel
	for _, c := range cases {
		kernels = append(kernels, modelkit.Kernel{Name: c.name, Body: c.body})
	}
	// Raw IR, since LLVM would take the easy cases away.
	models := modelkit.Check(t, kernels, testkit.Raw, []*pipeline.Pass{simplify.New()})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			m := models[c.name]
			if got := m.Outline(t); c.outline != "" && got != c.outline {
				t.Errorf("got %s, want %s", got, c.outline)
			}
			if got := m.Counts["simplify."+c.count]; got != c.n {
				t.Errorf("%s = %d, want %d; all counts: %v", c.count, got, c.n, m.Counts)
			}
		})
	}
	if !models["may_write_between"].Says("write-kept") || !models["store_back"].Says("simplified") {
		t.Error("a remark is missing")
	}
}
