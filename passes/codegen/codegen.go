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
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
	"github.com/polly-go/polly-go/pipeline"
)

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:     "codegen",
		Doc:      "generate the new loops behind a run-time guard, with the original as the other branch",
		Requires: []string{"scopinfo"},
		Run:      run,
	}
}

// usualAccesses is the size of a model up to which its loops take one budget.
const usualAccesses = 200

func run(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
	prefix := freePrefix(u.Func)
	var calls []*call
	for i, s := range u.Scops {
		if !s.Changed {
			continue
		}
		u.Isolate(max(1, float64(s.AccessCount())/usualAccesses), s.Location, func(a *isl.Arena) error {
			c, err := generate(a, u, s, fmt.Sprintf("%s%d.", prefix, i))
			if errors.Is(err, emit.ErrTooLarge) {
				err = &refusal{reason: boundsTooLarge, message: err.Error()}
			}
			if r, refused := errors.AsType[*refusal](err); refused {
				u.Remarks = append(u.Remarks, remark.Remark{
					Kind: remark.Missed, Location: s.Location, Reason: r.reason, Message: r.message, Help: r.help, Rejection: true,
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

// A region is what all the code that is generated for one SCoP shares.
type region struct {
	a      *isl.Arena
	s      *scop.Scop
	module *ir.Module
	patch  *ir.Patch
	// caller is the function that holds the region.
	caller   *ir.Func
	platform platform.Platform
	settings pipeline.Settings
	sealed   alias.Sealed
	// planned is the target that the marks were chosen for.
	planned cost.Target
	loops   []*nest.Node
	scoped  []*scopedSlot
	// selfCheck says that the original runs too, and the two are compared.
	selfCheck bool
	// probe is set if a profile is being made.
	probe *probe
	// small is the entry point of the model for small sizes, if there is one.
	small *entryPoint
	// functions are the new ones.
	functions []*ir.Func
	// ordered and fitting keep answers that are needed again.
	ordered map[*nest.Node]orderedBody
	fitting map[wrapQuestion]bool
}

// generate adds the functions for s to the patch and returns the call to them.
func generate(a *isl.Arena, u *pipeline.Unit, s *scop.Scop, prefix string) (c *call, err error) {
	defer emit.Catch(&err)
	patch := u.Patch.Clone()
	r := &region{
		a: a, s: s, module: u.Module, patch: &patch, caller: u.Func,
		platform: platform.Of(u.Module, u.Func), settings: u.Settings, planned: u.Target(),
		sealed:  u.Sealed(),
		ordered: map[*nest.Node]orderedBody{}, fitting: map[wrapQuestion]bool{},
	}
	if err := checkPlace(r.platform, u.Func, s); err != nil {
		return nil, err
	}
	if r.scoped, err = scopedSlots(u.Module.Layout, u.Func, s.Detection.Region); err != nil {
		return nil, err
	}
	if u.Settings.SelfCheck {
		why := r.whyNotChecked()
		if r.selfCheck = why == ""; why != "" {
			u.Remarks = append(u.Remarks, remark.Remark{
				Kind: remark.Analysis, Location: s.Location, Reason: notChecked, Message: "-self-check leaves this nest out: " + why,
			})
		}
	}
	if r.loops = nest.Build(a, s); nest.Idles(r.loops) {
		return nil, &refusal{reason: boundsTooLarge, message: "a loop would have no bound but that of its counter's type"}
	}
	b := r.startCall(prefix)
	if canProbe(u) {
		if r.probe, err = newProbe(b, u, r.site(u)); err != nil {
			return nil, err
		}
	}
	var entry *entryPoint
	if !s.OnlyProbed() {
		if entry, err = r.lowerAll(suffixed(u.Func.Name, "."+strings.TrimSuffix(prefix, "."))); err != nil {
			return nil, err
		}
	}
	if s.Small != nil && entry != nil {
		small := *r
		small.s, small.loops, small.functions, small.probe = s.Small, nest.Build(a, s.Small), nil, nil
		if r.small, err = small.lowerAll(suffixed(u.Func.Name, "."+prefix+"small")); err != nil {
			return nil, err
		}
	}
	if c, err = r.call(b, entry); err != nil {
		return nil, err
	}
	if u.Patch = patch; entry != nil {
		u.Outcomes = append(u.Outcomes, pipeline.Outcome{Entry: s.Detection.Region.Entry.Name})
	}
	return c, nil
}

// lowerAll generates the loops for each level of the processor, and returns what the caller calls.
func (r *region) lowerAll(name string) (*entryPoint, error) {
	levels := r.platform.Levels(r.module.Layout, r.settings.CPUs)
	if r.passesWideVectors() {
		levels = []platform.Level{platform.Own}
	}
	chosen := slices.Max(levels) > platform.Own
	var versions []*lowering
	for _, level := range levels {
		l := &lowering{region: r, level: level, target: cost.TargetAt(r.platform, level, r.settings.CacheBytes)}
		if chosen {
			l.lower(suffixed(name, ".v."+strconv.Itoa(int(level))))
		} else {
			l.lower(name)
		}
		if err := l.checkStorage(); err != nil {
			return nil, err
		}
		versions = append(versions, l)
	}
	entry := versions[0].entryPoint
	if chosen {
		entry.fn = r.dispatch(name, versions)
	}
	r.define(entry.fn)
	return &entry, nil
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
