package delicm_test

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/testkit/modelkit"
	"github.com/polly-go/polly-go/passes/delicm"
	"github.com/polly-go/polly-go/passes/optree"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

const (
	eachI  = "for (int i = 0; i < n; i++) "
	eachJ  = "for (int j = 0; j < n; j++) "
	eachK  = "for (int k = 0; k < m; k++) "
	dotAll = eachK + "s += a[i][k] * b[k][j];"
)

func preparation() []*pipeline.Pass {
	return []*pipeline.Pass{simplify.New(), optree.New(), delicm.New(), simplify.New()}
}

// However a kernel is written or optimized, the scheduler must get one form of it.
func TestCanonicalForm(t *testing.T) {
	const update = "c[i,j] = a[i,k] b[k,j] c[i,j]"
	cases := []struct{ name, body, outline string }{
		{"in_memory", eachI + eachJ + "{ c[i][j] = 0;" + eachK + "c[i][j] += a[i][k] * b[k][j]; }", "c[i,j] = 0; " + update},
		{"accumulator", eachI + eachJ + "{ T s = 0;" + dotAll + "c[i][j] = s; }", "c[i,j] = 0; " + update},
		{"loaded_accumulator", eachI + eachJ + "{ T s = c[i][j];" + dotAll + "c[i][j] = s; }", update},
		{"scaled_result", eachI + eachJ + "{ T s = 0;" + dotAll + "c[i][j] = s * s; }", "c[i,j] = 0; " + update + "; c[i,j] = c[i,j]"},
		{"element_in_use", eachI + eachJ + "{ T s = 0;" + dotAll + "c[i][j] = s + 3 * c[i][j]; }", "$ = 0; $ = $ a[i,k] b[k,j]; c[i,j] = $ c[i,j]"},
		{"solver", eachI + "{ T w = y[i]; for (int j = 0; j < i; j++) w -= a[i][j] * x[j]; x[i] = w / (a[i][i] | 1); }",
			"x[i] = y[i]; x[i] = a[i,j] x[i] x[j]; x[i] = a[i,i] x[i]"},
	}
	var kernels []modelkit.Kernel
	for _, c := range cases {
		kernels = append(kernels, modelkit.Kernel{Name: c.name, Body: c.body})
	}
	for _, form := range testkit.Forms() {
		models := modelkit.Check(t, kernels, form, preparation())
		for _, c := range cases {
			if got := models[c.name].Outline(t); got != c.outline {
				t.Errorf("%s from %s IR: got %s, want %s", c.name, form, got, c.outline)
			}
		}
	}
}

func TestScalarsThatMustStay(t *testing.T) {
	kernels := []modelkit.Kernel{
		{Name: "element_read_meanwhile", Body: eachI + "{ T s = 0;" + eachK + "s += x[k]; x[i] = s; }"},
		{Name: "element_written_meanwhile", Body: eachI + "{ T s = 0;" + eachK + "{ s += a[i][k]; x[k] += 1; } x[i] = s; }"},
		{Name: "stored_only_sometimes", Body: eachI + "{ T s = 0;" + eachK + "s += a[i][k]; if (s & 1) x[i] = s; }"},
		{Name: "stored_only_in_part", Body: eachI + "{ T s = 0;" + eachK + "{ s += a[i][k]; b[i][k] ^= s; } if (i > 2) x[i] = s; }"},
		{Name: "narrower_element", Body: eachI + "{ long s = 0;" + eachK + "s = s * 3 + a[i][k]; x[i] = s >> 7; }"},
		{Name: "swapped", Body: "T s = 1, t = 2;" + eachI + "{ T old = s; s = t + x[i]; t = old; } return s - 3 * t;"},
	}
	for _, form := range []testkit.Form{testkit.Light, testkit.O2} {
		models := modelkit.Check(t, kernels, form, preparation())
		for _, kernel := range kernels {
			if m := models[kernel.Name]; !strings.Contains(m.Outline(t), "$") {
				t.Errorf("%s from %s IR has no scalar left: %s", kernel.Name, form, m.Outline(t))
			}
		}
		if !models["element_read_meanwhile"].Says("not-mapped") {
			t.Errorf("no remark says why the scalar stays in %s IR", form)
		}
	}
}

func TestRandomKernels(t *testing.T) {
	counts := map[string]int{}
	for seed, form := range testkit.Forms() {
		for _, m := range modelkit.Check(t, modelkit.Random(uint64(seed), 12), form, preparation()) {
			for key, n := range m.Counts {
				counts[key] += n
			}
		}
	}
	for _, key := range []string{"simplify.redundant-writes", "optree.forwarded", "delicm.merged", "delicm.mapped"} {
		if counts[key] == 0 {
			t.Errorf("the kernels never reach %s", key)
		}
	}
}
