// Package sample gives the tests of the plugin packages a small unit, made by the real passes.
package sample

import (
	"context"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/pipeline"
)

const source = `define void @f(ptr %a, ptr %b, i64 %n) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i1, %next ]
  br label %cells
cells:
  %j = phi i64 [ 0, %rows ], [ %j1, %cells ]
  %sum = phi double [ 0.0, %rows ], [ %sum1, %cells ]
  %from = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  %x = load double, ptr %from
  %sum1 = fadd double %sum, %x
  %j1 = add nsw i64 %j, 1
  %more = icmp slt i64 %j1, 64
  br i1 %more, label %cells, label %next
next:
  %to = getelementptr inbounds double, ptr %b, i64 %i
  store double %sum1, ptr %to
  %i1 = add nsw i64 %i, 1
  %again = icmp slt i64 %i1, %n
  br i1 %again, label %rows, label %done
done:
  ret void
}
`

// Run models a function with one SCoP, runs work on it as a pass, and generates code. It returns
// the failures of all passes, and ends the test if the SCoP was not found.
func Run(t testing.TB, work func(*pipeline.Unit) error) []pipeline.Failure {
	pass := &pipeline.Pass{
		Name: "work", Requires: []string{"scopinfo"},
		Run: func(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error { return work(u) },
	}
	plan, err := pipeline.NewPlan([]*pipeline.Pass{scopdetect.New(), scopinfo.New(), pass, codegen.New()}, "work,codegen")
	if err != nil {
		t.Fatal(err)
	}
	module, err := ir.Parse("sample.ll", source)
	if err != nil {
		t.Fatal(err)
	}
	result := &pipeline.Result{}
	config := pipeline.Config{Plan: plan, Settings: pipeline.Settings{Budget: 300_000}}
	if _, err := pipeline.Run(t.Context(), module, config, func(r *pipeline.Result) { result = r }); err != nil || len(result.Nests) != 1 {
		t.Fatalf("found %d SCoPs: %v %v", len(result.Nests), err, result.Remarks)
	}
	return result.Failures
}

// RequireNoCrash ends the test if a failure is a panic, or is not that of the pass under test.
func RequireNoCrash(t testing.TB, failures []pipeline.Failure) {
	for _, f := range failures {
		if f.Pass != "work" || strings.Contains(f.Message, "panic: ") {
			t.Fatalf("%s: %s", f.Pass, f.Message)
		}
	}
}
