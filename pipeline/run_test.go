package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/pipeline"
)

// twoNests is a function whose two loops a call keeps apart.
const twoNests = `define void @NAME(ptr %A) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr inbounds i64, ptr %A, i64 %i
  store i64 %i, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 100
  br i1 %i.more, label %first, label %between
between:
  call void @opaque()
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %q = getelementptr inbounds i64, ptr %A, i64 %j
  store i64 7, ptr %q
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 200
  br i1 %j.more, label %second, label %done
done:
  ret void
}
`

func module(names ...string) string {
	src := "declare void @opaque()\n"
	for _, name := range names {
		src += strings.Replace(twoNests, "NAME", name, 1)
	}
	return src
}

func table(extra ...*pipeline.Pass) []*pipeline.Pass {
	for _, p := range extra {
		p.Requires = []string{"scopinfo"}
	}
	return append(extra, scopdetect.New(), scopinfo.New(), codegen.New())
}

// A trial is what one run gave.
type trial struct {
	results []*pipeline.Result
	output  string
	err     error
}

func try(t *testing.T, src string, config pipeline.Config) trial {
	t.Helper()
	m, err := ir.Parse("in.ll", src)
	if err != nil {
		t.Fatal(err)
	}
	var got trial
	edits, err := pipeline.Run(t.Context(), m, config, func(r *pipeline.Result) { got.results = append(got.results, r) })
	var out strings.Builder
	got.err = errors.Join(err, m.Write(&out, edits))
	got.output = out.String()
	return got
}

func planned(t *testing.T, list string, extra ...*pipeline.Pass) pipeline.Config {
	t.Helper()
	plan, err := pipeline.NewPlan(table(extra...), list)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline.Config{Plan: plan}
}

// generated has a 1 for each nest that got new code, and a 0 for each other.
func (tr trial) generated() string {
	var marks string
	for _, r := range tr.results {
		for _, n := range r.Nests {
			marks += map[bool]string{true: "1", false: "0"}[n.Generated]
		}
	}
	return marks
}

// complaints lists the failures and the rejections of a pass.
func (tr trial) complaints(pass string) string {
	var all []string
	for _, result := range tr.results {
		for _, f := range result.Failures {
			all = append(all, f.Pass+" failed: "+f.Message)
		}
		for _, r := range result.Remarks {
			if r.Rejection && r.Pass == pass {
				all = append(all, r.Function+": "+string(r.Reason))
			}
		}
	}
	return strings.Join(all, "\n")
}

func isFirst(job *pipeline.Job) bool { return job.Scop.Detection.Region.Blocks[0].Name == "first" }

func TestTroubleCostsOneScop(t *testing.T) {
	for want, trouble := range map[string]func(*pipeline.Job) error{
		"x failed: no good":                      func(*pipeline.Job) error { return errors.New("no good") },
		"x failed: panic: bang (at run_test.go:": func(*pipeline.Job) error { panic("bang") },
		"x failed: isl: ":                        func(job *pipeline.Job) error { job.Arena.Set("{ ["); return nil },
		"f: over-quota": func(job *pipeline.Job) error {
			for i := range 200_000 {
				job.Arena.Set("{ [i] : i > 0 }").FixInt(isl.Out, 0, i).IsEmpty()
			}
			return nil
		},
		"f: dull": func(job *pipeline.Job) error {
			job.Remark(remark.Remark{Kind: remark.Missed, Reason: "dull", Rejection: true})
			return nil
		},
	} {
		config := planned(t, "x", &pipeline.Pass{Name: "x", RunScop: func(job *pipeline.Job) error {
			job.Scop.Changed = true
			if !isFirst(job) {
				return nil
			}
			job.Scop.Stmts[0].Body.Blocks[0].Instrs = nil
			return trouble(job)
		}})
		config.Settings.Budget = 200_000
		got := try(t, module("f"), config)
		if got.err != nil || got.generated() != "01" || !strings.HasPrefix(got.complaints("x"), want) {
			t.Errorf("want %q; generated %s, with %q and the error %v", want, got.generated(), got.complaints("x"), got.err)
		} else if len(got.results[0].Nests[0].Latest.Stmts[0].Body.Blocks[0].Instrs) == 0 {
			t.Errorf("%q: the edit was not taken back", want)
		}
	}
}

func TestAFailedRunCostsOneFunction(t *testing.T) {
	got := try(t, module("f", "g"), planned(t, "codegen,x", &pipeline.Pass{
		Name: "x",
		Run: func(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
			if u.Func.Name == "f" {
				u.Func.Blocks = nil
				panic("half done")
			}
			return nil
		},
	}))
	if got.generated() != "0011" || !strings.HasPrefix(got.output, module("f")) {
		t.Errorf("generated %s:\n%s", got.generated(), got.output)
	}
}

func TestAFatalErrorEndsTheRun(t *testing.T) {
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("f", i))
	}
	got := try(t, module(names...), planned(t, "x", &pipeline.Pass{
		Name: "x",
		Run: func(context.Context, *pipeline.Unit, pipeline.Options) error {
			return fmt.Errorf("it died: %w", pipeline.ErrFatal)
		},
	}))
	if !errors.Is(got.err, pipeline.ErrFatal) || len(got.results) != 0 {
		t.Errorf("got %d results and the error %v", len(got.results), got.err)
	}
}

func TestWhichScopsAreGenerated(t *testing.T) {
	changes := func(name string, first bool) *pipeline.Pass {
		return &pipeline.Pass{Name: name, RunScop: func(job *pipeline.Job) error {
			job.Scop.Changed = job.Scop.Changed || isFirst(job) == first
			return nil
		}}
	}
	passes := []*pipeline.Pass{changes("early", true), changes("prune", false)}
	for list, want := range map[string]string{"scops": "00", "early": "10", "early,prune": "11", "codegen": "11"} {
		got := try(t, module("f"), planned(t, list, passes...))
		if got.generated() != want || (got.output == module("f")) != (want == "00") {
			t.Errorf("%s generated %s, want %s:\n%s", list, got.generated(), want, got.output)
		}
	}
	tuned, err := pipeline.NewTunedPlan(table(passes...), "early,prune,codegen")
	if got := try(t, module("f"), pipeline.Config{Plan: tuned}); err != nil || got.generated() != "01" {
		t.Errorf("the tuned plan generated %s, want 01; error: %v", got.generated(), err)
	}
}

func TestBisectLimitCountsInSourceOrder(t *testing.T) {
	for limit, want := range []string{"0000", "1000", "1100", "1110", "1111", "1111"} {
		config := planned(t, "codegen")
		config.BisectLimit = &limit
		if got := try(t, module("f", "g"), config).generated(); got != want {
			t.Errorf("limit %d generated %s, want %s", limit, got, want)
		}
	}
}

func TestFunctionsThatMustStayAsTheyAre(t *testing.T) {
	for want, src := range map[string]string{
		"f: skipped": module("f") + `@s = constant [14 x i8] c"polly-go.skip\00"
@llvm.global.annotations = appending global [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @f, ptr @s }]`,
		"f: block-address": module("f") + "@a = global ptr blockaddress(@f, %done)",
		"f: unreadable":    strings.Replace(module("f"), "store i64 7", "store q64 7", 1),
	} {
		if got := try(t, src, planned(t, "codegen")); got.output != src || got.complaints("read") != want {
			t.Errorf("want %s, got %q and\n%s", want, got.complaints("read"), got.output)
		}
	}
}

func TestResultsComeInSourceOrder(t *testing.T) {
	var names, visited []string
	for i := range 40 {
		names = append(names, fmt.Sprint("f", i))
	}
	for _, r := range try(t, module(names...), planned(t, "scops")).results {
		visited = append(visited, r.Function)
	}
	if !slices.Equal(visited, names) {
		t.Errorf("visited %v", visited)
	}
}
