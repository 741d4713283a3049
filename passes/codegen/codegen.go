// Package codegen lowers models to IR.
//
// Each changed SCoP becomes a function of its own, which tests the assumptions, allocates, and runs
// the loops of the schedule with the marks that it carries. The caller tests the size, calls that
// function, and runs the original region if it declines. Codegen chooses nothing: a mark that
// cannot be honoured at some place is left out there.
package codegen

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
	"github.com/polly-go/polly-go/pipeline"
)

const boundsTooLarge remark.Reason = "bounds-too-large"

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "codegen",
		Doc:      "generate the new loops behind a run-time guard, with the original as the other branch",
		Requires: []string{"scopinfo"},
		Run:      run,
	}
}

func run(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
	prefix := freePrefix(u.Func)
	var calls []*call
	for i, s := range u.Scops {
		if !s.Changed {
			continue
		}
		u.Isolate(1, s.Location, func(a *isl.Arena) error {
			c, err := generate(a, u, s, fmt.Sprintf("%s%d.", prefix, i))
			if errors.Is(err, emit.ErrTooLarge) {
				u.Remarks = append(u.Remarks, remark.Remark{
					Kind: remark.Missed, Location: s.Location, Reason: boundsTooLarge, Message: err.Error(), Rejection: true,
				})
				return nil
			}
			if err == nil {
				calls = append(calls, c)
			}
			return err
		})
	}
	if len(calls) == 0 {
		return nil
	}
	u.Modified = true
	return splice(u.Module, &u.Patch, u.Func, calls, prefix)
}

// generate adds the function for s to the patch and returns the call to it.
func generate(a *isl.Arena, u *pipeline.Unit, s *scop.Scop, prefix string) (c *call, err error) {
	defer emit.Catch(&err)
	patch := u.Patch.Clone()
	l := &lowering{
		a: a, s: s, module: u.Module, patch: &patch, caller: u.Func,
		target: cost.TargetOf(u.Module, u.Func, u.Settings.CacheBytes),
		loops:  nest.Build(a, s),
	}
	l.lower(suffixed(u.Func.Name, "."+strings.TrimSuffix(prefix, ".")))
	if c, err = l.call(prefix, u.Settings.Instrument); err != nil {
		return nil, err
	}
	outcome := pipeline.Outcome{Entry: s.Detection.Region.Entry.Name}
	u.Patch, u.Outcomes = patch, append(u.Outcomes, outcome)
	return c, nil
}

// freePrefix returns a prefix that no name in f has, even if f was generated into before.
func freePrefix(f *ir.Func) string {
	prefix := "polly."
	for _, block := range f.Blocks {
		for strings.HasPrefix(block.Name, prefix) {
			prefix = "re" + prefix
		}
	}
	return prefix
}
