package pipeline_test

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/pipeline"
)

// The legality check lets a pass reorder an integer sum, whose partial results may then wrap.
func TestSumsLoseTheirWrapFlagsAfterAPassThatMayReorder(t *testing.T) {
	src := strings.Replace(module("f"), "store i64 %i, ptr %p",
		"%old = load i64, ptr %A\n  %sum = add nsw i64 %old, %i\n  store i64 %sum, ptr %A", 1)
	for _, trusted := range []bool{false, true} {
		touch := &pipeline.Pass{Name: "touch", Doc: "marks each model as changed", Trusted: trusted, RunScop: func(job *pipeline.Job) error {
			job.Scop.Changed = true
			return nil
		}}
		plan, err := pipeline.NewPlan(table(touch), "touch")
		if err != nil {
			t.Fatal(err)
		}
		body := try(t, src, pipeline.Config{Plan: plan}).results[0].Nests[0].Latest.Stmts[0].Body.String()
		if !strings.Contains(body, " add ") || strings.Contains(body, "nsw") != trusted {
			t.Errorf("after a pass that is trusted (%t), the statement is\n%s", trusted, body)
		}
	}
}
