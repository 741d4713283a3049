package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// DefaultBudget is the number of isl operations that one pass may spend on one SCoP.
const DefaultBudget = 1_600_000

// ErrFatal marks an error of a pass that ends the whole run, such as a broken plugin.
var ErrFatal = errors.New("cannot go on")

// Apply runs the pass on one unit. Faults are recorded in u.Failures: the error is
// only ever one that wraps [ErrFatal], or that of ctx.
//
// A SCoP that RunScop edited is replaced by a copy, so the old one stays intact.
// One that failed or was rejected is taken out of u.Scops.
func (p *Pass) Apply(ctx context.Context, u *Unit, opts Options) error {
	err := guard(func() error {
		if p.Run != nil {
			return p.Run(ctx, u, opts)
		}
		return p.applyToScops(ctx, u, opts)
	})
	if errors.Is(err, ErrFatal) || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		u.Abandon()
		u.recordError(u.location(), err)
	}
	u.attribute(p.Name)
	return nil
}

func (p *Pass) applyToScops(ctx context.Context, u *Unit, opts Options) error {
	var kept []*scop.Scop
	for _, s := range u.Scops {
		if err := ctx.Err(); err != nil {
			return err
		}
		job := &Job{Unit: u, Scop: s.Clone(), Options: opts}
		earlier := len(u.Remarks)
		done := u.Isolate(cmp.Or(p.BudgetShare, 1)*shareAtDepth(s.Depth), s.Location, func(a *isl.Arena) error {
			job.Arena = a
			return p.RunScop(job)
		})
		if done && !slices.ContainsFunc(u.Remarks[earlier:], func(r remark.Remark) bool { return r.Rejection }) {
			kept = append(kept, job.Scop)
		}
	}
	u.Scops = kept
	return nil
}

// shareAtDepth shrinks the budget for very deep nests, in which each operation takes far longer.
func shareAtDepth(depth int) float64 {
	const fullDepth = 8
	ratio := fullDepth / float64(max(depth, fullDepth))
	return ratio * ratio * ratio
}

// Isolate runs the work on the loop nest at one location in a fresh arena with a share of the budget,
// and reports whether it succeeded. If not, it takes back what the work added to Remarks, Outcomes and
// Patch, and records why: a spent budget as a rejection, an error or a panic as a failure.
// It cannot take back edits to Func, so the work must make those last.
func (u *Unit) Isolate(share float64, at remark.Location, work func(*isl.Arena) error) bool {
	quota := max(isl.Quota(share*float64(min(u.budget(), math.MaxInt64))), 1)
	remarks, outcomes, patch := len(u.Remarks), len(u.Outcomes), u.Patch.Clone()
	err := guard(func() error { return isl.With(quota, work) })
	if err != nil {
		u.Remarks, u.Outcomes, u.Patch = u.Remarks[:remarks], u.Outcomes[:outcomes], patch
		u.recordError(at, err)
	}
	return err == nil
}

// Abandon gives up all work on the unit, so that the function keeps its source bytes.
func (u *Unit) Abandon() {
	u.Func, u.Modified = nil, false
	u.Detections, u.Scops, u.Outcomes, u.Patch = nil, nil, nil, ir.Patch{}
}

func (u *Unit) budget() isl.Quota { return isl.Quota(cmp.Or(u.Settings.Budget, DefaultBudget)) }

func (u *Unit) recordError(at remark.Location, err error) {
	if !errors.Is(err, isl.ErrQuota) {
		u.Failures = append(u.Failures, Failure{Location: at, Message: err.Error()})
		return
	}
	u.reject(at, remark.OverQuota,
		fmt.Sprintf("the nest is too complex to analyse within -budget=%d", u.budget()),
		"split the nest, simplify its bounds and subscripts, or raise -budget")
}

func (u *Unit) reject(at remark.Location, reason remark.Reason, message, help string) {
	u.Remarks = append(u.Remarks, remark.Remark{
		Kind: remark.Missed, Location: at, Reason: reason, Message: message, Help: help, Rejection: true,
	})
}

func (u *Unit) definition() *ir.Definition { return u.Module.Definitions()[0] }

// location is that of the function as a whole.
func (u *Unit) location() remark.Location { return remark.Location{IRLine: u.definition().Line} }

// attribute names the pass and the function in the remarks and failures that lack them.
func (u *Unit) attribute(pass string) {
	function := ir.Unquote(u.definition().Name)
	for i := range u.Remarks {
		r := &u.Remarks[i]
		r.Pass, r.Function = cmp.Or(r.Pass, pass), function
	}
	for i := range u.Failures {
		f := &u.Failures[i]
		f.Pass, f.Function = cmp.Or(f.Pass, pass), function
	}
}

// guard turns a panic of f into an error that says where it happened.
func guard(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v (at %s)", r, panicSite())
		}
	}()
	return f()
}

// panicSite names the innermost few frames of a panic that is being recovered.
func panicSite() string {
	const shown = 4
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	var sites []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.gopanic" {
			// What came so far only passed the panic on.
			sites = nil
		} else if !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites[:min(len(sites), shown)], " < ")
}
