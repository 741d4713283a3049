package modelkit

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/pipeline"
)

// A Model is the deepest SCoP of a function after the passes, with the function's remarks.
type Model struct {
	*scop.Scop
	Remarks []remark.Remark
}

// Check runs passes, in order, on the kernels in one form of IR, and returns the model of each.
// It fails the test unless the generated code runs in each kernel that has a SCoP, and computes
// what the original does. The flags go to the front end.
func Check(t testing.TB, kernels []Kernel, form testkit.Form, passes []*pipeline.Pass, flags ...string) map[string]Model {
	t.Helper()
	k := testkit.New(t)
	k.LinkFlags = []string{"-O0", "-lm"}
	in := k.IR(Program(k, kernels), form, append([]string{"-fno-discard-value-names"}, flags...)...)
	models, text := optimize(t, in, plan(t, passes))
	out := k.File("out.ll", text)
	k.Verify(out)
	want, got := k.Run(k.Link(in)), k.Run(k.Link(out))
	if got.Stdout != want.Stdout {
		t.Errorf("the optimized program prints something else:\n%s", testkit.Diff(want.Stdout, got.Stdout))
	}
	runs := toolchain.ParseRuns(got.Stderr)
	for _, kernel := range kernels {
		if models[kernel.Name].Scop != nil && runs[kernel.Name].Optimized == 0 {
			t.Errorf("no generated code ran in %s: %+v", kernel.Name, runs[kernel.Name])
		}
	}
	return models
}

func plan(t testing.TB, passes []*pipeline.Pass) *pipeline.Plan {
	t.Helper()
	table, list := []*pipeline.Pass{scopdetect.New(), scopinfo.New(), codegen.New()}, "scops"
	for _, pass := range passes {
		if !slices.ContainsFunc(table, func(p *pipeline.Pass) bool { return p.Name == pass.Name }) {
			table = append(table, pass)
		}
		list += "," + pass.Name
	}
	p, err := pipeline.NewPlan(table, list+",codegen")
	check(t, err)
	return p
}

func optimize(t testing.TB, path string, plan *pipeline.Plan) (models map[string]Model, output string) {
	t.Helper()
	source, err := os.ReadFile(path)
	check(t, err)
	module, err := ir.Parse(path, string(source))
	check(t, err)
	models = map[string]Model{}
	config := pipeline.Config{Plan: plan, VerifyEach: true, Settings: pipeline.Settings{Instrument: true}}
	edits, err := pipeline.Run(t.Context(), module, config, func(r *pipeline.Result) {
		for _, failure := range r.Failures {
			t.Errorf("%+v", failure)
		}
		for _, nest := range r.Nests {
			if old, found := models[r.Function]; !found || nest.Latest.Depth > old.Depth {
				models[r.Function] = Model{nest.Latest, r.Remarks}
			}
		}
	})
	check(t, err)
	var text strings.Builder
	check(t, module.Write(&text, edits))
	return models, text.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Says reports whether a remark gives reason.
func (m Model) Says(reason remark.Reason) bool {
	return slices.ContainsFunc(m.Remarks, func(r remark.Remark) bool { return r.Reason == reason })
}

// Outline sums up the statements as "writes = reads; …", such as "c[i,j] = 0; c[i,j] = a[i,k] c[i,j]".
// The loop counters are i, j, k, …; a scalar is $; an access with several cases is ?, and one that
// some instances skip ends in ~. Reads are sorted, and 0 stands for none.
func (m Model) Outline(t testing.TB) string {
	t.Helper()
	if m.Scop == nil {
		t.Fatal("there is no SCoP")
	}
	var stmts []string
	check(t, isl.With(0, func(a *isl.Arena) error {
		for _, st := range m.Stmts {
			var writes, reads []string
			for _, access := range st.Accesses {
				if text := m.outlineAccess(a, st, access); access.IsWrite() {
					writes = append(writes, text)
				} else {
					reads = append(reads, text)
				}
			}
			if slices.Sort(reads); len(reads) == 0 {
				reads = []string{"0"}
			}
			stmts = append(stmts, strings.Join(writes, " ")+" = "+strings.Join(reads, " "))
		}
		return nil
	}))
	return strings.Join(stmts, "; ")
}

func (m Model) outlineAccess(a *isl.Arena, st *scop.Stmt, access *scop.Access) string {
	maps := a.UnionMap(access.Latest).Maps()
	if len(maps) != 1 || !access.Exact {
		return "?"
	}
	cells, array := maps[0], m.Array(maps[0].TupleName(isl.Out))
	text := "$"
	if array.Class != scop.Register {
		cell, subscripts := cells.ToPwMultiAff(), []string{}
		for d := range array.Rank() {
			pieces := cell.PwAff(d).Pieces()
			if len(pieces) != 1 {
				return "?"
			}
			subscripts = append(subscripts, m.outlineAff(pieces[0].Value))
		}
		text = fmt.Sprintf("%s[%s]", strings.TrimPrefix(array.Label, "%"), strings.Join(subscripts, ","))
	}
	if !a.Set(st.Domain).IntersectParams(m.Context(a)).IsSubset(cells.Domain()) {
		text += "~"
	}
	return text
}

func (m Model) outlineAff(f isl.Aff) string {
	var text strings.Builder
	term := func(coefficient isl.Val, name string) {
		switch c := coefficient.Float(); {
		case c == 1 && name != "":
			text.WriteString("+" + name)
		case c == -1 && name != "":
			text.WriteString("-" + name)
		case c != 0:
			fmt.Fprintf(&text, "%+g%s", c, name)
		}
	}
	for d := range f.Dim(isl.In) {
		term(f.CoefficientVal(isl.In, d), string(rune('i'+d)))
	}
	for d := range f.Dim(isl.Div) {
		term(f.CoefficientVal(isl.Div, d), "⌊⌋")
	}
	for _, p := range m.Params {
		for d := range f.Dim(isl.Param) {
			if f.DimName(isl.Param, d) == p.Name {
				term(f.CoefficientVal(isl.Param, d), strings.TrimPrefix(p.Label, "%"))
			}
		}
	}
	if term(f.ConstantVal(), ""); text.Len() == 0 {
		return "0"
	}
	return strings.TrimPrefix(text.String(), "+")
}
