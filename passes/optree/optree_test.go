package optree_test

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/testkit/modelkit"
	"github.com/polly-go/polly-go/passes/optree"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

const eachI, eachJ = "for (int i = 0; i < n; i++) ", "for (int j = 0; j < m; j++) "

func TestForwarding(t *testing.T) {
	// An empty outline means that a scalar must stay.
	cases := []struct{ name, body, outline string }{
		{"hoisted_load", eachI + "{ T t = x[i];" + eachJ + "a[i][j] += t; }", "a[i,j] = a[i,j] x[i]"},
		{"hoisted_product", eachI + "{ T t = 3 * x[i] + i;" + eachJ + "a[i][j] += t * y[j]; }", "a[i,j] = a[i,j] x[i] y[j]"},
		{"stored_quotient", eachI + "{ T t = x[i] / (y[i] | 1); x[i] = t;" + eachJ + "a[i][j] += t; }", "x[i] = x[i] y[i]; a[i,j] = a[i,j] x[i]"},
		{"carried_load", "T p = x[0], q = x[1];" + eachI + "{ T r = x[i + 2]; y[i] = p + 3 * q + 5 * r; p = q; q = r; }", ""},
		{"neighbours", eachI + eachJ + "b[i][j] = a[i][j - 1] + 3 * a[i][j] + 5 * a[i][j + 1];", "b[i,j] = a[i,j+1] a[i,j-1] a[i,j]"},
		{"in_place_sweep", eachI + eachJ + "a[i][j] = 3 * a[i][j - 1] + a[i][j];", "a[i,j] = a[i,j-1] a[i,j]"},
		{"conditional_update", eachI + "{ T s = x[i];" + eachJ + "if (a[i][j] < s) s = x[i] = a[i][j]; }", "x[i] = a[i,j] x[i]"},
		{"stale_mirror", eachI + "{ T s = y[i];" + eachJ + "if (a[i][j] < s) s = x[i] = a[i][j]; }", ""},
		{"overwritten_meanwhile", eachI + "{ T t = x[i];" + eachJ + "x[j] += t; }", ""},
		{"maybe_overwritten", eachI + "{ T t = x[i];" + eachJ + "if (a[i][j] & 1) x[j] = t + j; }", ""},
		{"slow_quotient", eachI + "{ T t = x[i] / (y[i] | 1);" + eachJ + "a[i][j] += t; }", ""},
		{"recurrence", "T s = 0;" + eachI + "{ y[i] = s; s = 3 * s + x[i]; }", ""},
	}
	var kernels []modelkit.Kernel
	for _, c := range cases {
		kernels = append(kernels, modelkit.Kernel{Name: c.name, Body: c.body})
	}
	for _, form := range []testkit.Form{testkit.Light, testkit.O2} {
		models := modelkit.Check(t, kernels, form, []*pipeline.Pass{simplify.New(), optree.New(), simplify.New()})
		for _, c := range cases {
			t.Run(string(form)+"/"+c.name, func(t *testing.T) {
				m := models[c.name]
				got := m.Outline(t)
				if c.outline == "" && (!strings.Contains(got, "$") || !m.Says("not-forwarded")) || c.outline != "" && got != c.outline {
					t.Errorf("got %s, want %q", got, c.outline)
				}
			})
		}
	}
}
