package expander_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/testkit/modelkit"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/edit"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/passes/delicm"
	"github.com/polly-go/polly-go/passes/expander"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

// A reorder edits the schedule, given the outermost loop around the deepest statement.
type reorder func(a *isl.Arena, s *scop.Scop, outer edit.Loop) error

// privatize stands in for the scheduler: it privatizes all arrays, and reorders each function as told.
func privatize(reorders map[string]reorder) *pipeline.Pass {
	return &pipeline.Pass{Name: "privatize", Doc: "privatize and reorder", RunScop: func(job *pipeline.Job) error {
		s := job.Scop
		deepest := ""
		for _, st := range s.Stmts {
			if len(st.Loops) == s.Depth {
				deepest = st.Name
			}
		}
		for _, array := range s.Arrays {
			s.Changed = expansion.Privatize(job.Arena, s, array) || s.Changed
		}
		if reorder := reorders[job.Unit.Func.Name]; reorder != nil {
			return reorder(job.Arena, s, edit.Loop{Stmt: deepest})
		}
		return nil
	}}
}

// newStorage describes the arrays that are not the program's own.
func newStorage(m modelkit.Model) string {
	var arrays []string
	for _, array := range m.Arrays {
		if array.Class == scop.Original || array.Kind != scop.KindArray {
			continue
		}
		text := string(array.Class)
		for _, size := range array.Sizes {
			if size.Op == scop.OpConst {
				text += fmt.Sprintf("[%d]", size.Const)
			} else {
				text += "[*]"
			}
		}
		arrays = append(arrays, fmt.Sprintf("%s in %d", text, array.Private))
	}
	return strings.Join(arrays, ", ")
}

func TestContraction(t *testing.T) {
	const (
		product = eachI + eachJ + "{ T s = 0; for (int k = 0; k < n; k++) s += a[i][k] * b[k][j]; c[i][j] = s + 3 * c[i][j]; }"
		rows    = eachI + "{" + eachJ + "x[j] = a[i][j] + 1;" + eachJ + "a[i][j] = x[m - 1 - j]; }"
	)
	inner := func(at edit.Loop) edit.Loop { return edit.Loop{Stmt: at.Stmt, Depth: 1} }
	cases := []struct {
		name, body, storage string
		reorder             reorder
	}{
		{"source_order", product, "register in 2", nil},
		{"interchanged", product, "heap[*] in 1", func(a *isl.Arena, s *scop.Scop, at edit.Loop) error {
			return edit.Interchange(a, s, inner(at), []int{1, 0})
		}},
		{"tiled", product, "stack[4] in 2", func(a *isl.Arena, s *scop.Scop, at edit.Loop) error {
			return errors.Join(edit.Tile(a, s, inner(at), []int{4}), edit.Interchange(a, s, edit.Loop{Stmt: at.Stmt, Depth: 2}, []int{1, 0}))
		}},
		{"vectorized", product, "register in 2", func(_ *isl.Arena, s *scop.Scop, at edit.Loop) error {
			return edit.Mark(s, inner(at), scop.Loop{Parallel: true, Vector: 4})
		}},
		{"delay_line", eachI + eachJ + "{ a[i][j] += x[j]; x[j] = 3 * b[i][j]; }", "stack[2] in 1", func(a *isl.Arena, s *scop.Scop, at edit.Loop) error {
			return edit.Interchange(a, s, at, []int{1, 0})
		}},
		{"row_restored", rows, "", nil},
		{"rows_distributed", rows, "heap[*][*] in 0", func(a *isl.Arena, s *scop.Scop, at edit.Loop) error {
			return edit.Distribute(a, s, at)
		}},
	}
	var kernels []modelkit.Kernel
	reorders := map[string]reorder{}
	for _, c := range cases {
		kernels, reorders[c.name] = append(kernels, modelkit.Kernel{Name: c.name, Body: c.body}), c.reorder
	}
	models := modelkit.Check(t, kernels, testkit.Light, []*pipeline.Pass{delicm.New(), simplify.New(), privatize(reorders), expander.Storage()})
	for _, c := range cases {
		if got := newStorage(models[c.name]); got != c.storage {
			t.Errorf("%s: got %q, want %q", c.name, got, c.storage)
		}
	}
}

func TestSlidingWindow(t *testing.T) {
	kernels := []modelkit.Kernel{{Name: "window", Body: eachI + eachJ + "x[j] = 3 * x[j] + a[i][j];"}}
	m := modelkit.Check(t, kernels, testkit.Light, []*pipeline.Pass{expander.MSE(), expander.Storage()})["window"]
	if got, want := newStorage(m), "heap[2][*] in 0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
