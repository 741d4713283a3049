package codegen

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
	"github.com/polly-go/polly-go/pipeline"
)

//go:embed probe.ll
var probeSource string

// The members of RECORD and VISIT in probe.ll that generated code touches.
const (
	recordOptimized = 4
	recordRefused   = 5
	recordCause     = 6
	visitWeight     = 1
	visitSizes      = 4
)

// A probe counts and times one nest for a profile.
type probe struct {
	functions support
	// own holds the record of the thread that runs, and visit the state of one call.
	own, visit, format ir.Value
	record             *ir.Type
}

// canProbe reports whether the C library is the one that probe.ll is written for.
func canProbe(u *pipeline.Unit) bool {
	p := platform.Of(u.Module, u.Func)
	return u.Settings.ProfileDir != "" && p.Obstacle == "" && p.Threads() && p.Errno == "__errno_location" && u.Module.Layout.PointerBits() == 64
}

// siteOf describes the nest at a location, with the last word that a pass had on it.
func siteOf(u *pipeline.Unit, number int, at remark.Location) profile.Site {
	const longest = 400 // so that the C library writes a line in one piece
	site := profile.Site{
		Key:    profile.Key{Function: ir.Unquote(u.Func.Name), Fingerprint: u.Fingerprint, Number: number},
		Source: u.SourceFile, Unit: u.SourcePath, Location: at,
	}
	for _, r := range u.Remarks {
		if r.Location == at && (r.Rejection || r.Pass == "schedule" || r.Reason == remark.Scheduled || site.Message == "" && r.Kind == remark.Missed) {
			site.Reason, site.Message, site.Help = r.Reason, strings.TrimPrefix(r.Message[:min(len(r.Message), longest)], remark.OnlyInner), r.Help
		}
	}
	return site
}

// newProbe adds to the patch all that a probe needs but its calls.
func newProbe(b *emit.Builder, u *pipeline.Unit, site profile.Site) (*probe, error) {
	m, dir := u.Module, u.Settings.ProfileDir
	i64, text := ir.IntType(64), m.PointerTo(ir.IntType(8))
	sizes := ir.ArrayType(profile.MaxSizes, i64)
	record := ir.StructType(i64, text, i64, i64, i64, i64, text, i64, sizes)
	visit := ir.StructType(m.PointerTo(record), i64, i64, i64, sizes)
	functions, err := addSupport(b, platform.Of(m, u.Func), probeSource,
		"RECORD", record.Text, "VISIT", visit.Text, "SIZES", sizes.Text, "TIMESPEC", ir.StructType(i64, i64).Text,
		"BYTES", fmt.Sprint(m.Layout.SizeOf(record)), "SPAN", fmt.Sprint(m.Layout.SizeOf(sizes)),
		"FORGET", fmt.Sprintf("bitcast (%s @polly.probe.forget to %s)", m.PointerTo(ir.FunctionType(ir.VoidType())), text),
		"NOTHING", cString(b, "").Ref(), "DIRECTORY", cString(b, dir).Ref(), "PATH", cString(b, profile.Path(dir)).Ref(),
		"COMPLAINT", cString(b, "polly-go: warning: cannot write "+literal(profile.Path(dir))+": %m\n").Ref(),
	)
	if err != nil {
		return nil, err
	}
	b.Patch.Destructors = append(b.Patch.Destructors, functions["write"].Name)
	own := addGlobal(b, suffixed(u.Func.Name, fmt.Sprint(".polly.record.", site.Number)), "internal thread_local", m.PointerTo(record))
	return &probe{functions, own, b.Slot(visit), cString(b, site.Format()), record}, nil
}

func (p *probe) enter(b *emit.Builder) { b.Call(p.functions["enter"], p.visit, p.own, p.format) }
func (p *probe) leave(b *emit.Builder) { b.Call(p.functions["leave"], p.visit) }

// member returns the address of a word of a record or a visit.
func member(b *emit.Builder, of ir.Value, index int) ir.Value {
	return b.Advance(of, emit.Number(8*int64(index)))
}

func (p *probe) field(b *emit.Builder, index int) ir.Value {
	return member(b, b.Load(b.Module.PointerTo(p.record), p.own, 0), index)
}

func (p *probe) count(b *emit.Builder, index int) {
	at := p.field(b, index)
	b.Store(b.Binary(ir.Add, b.Load(ir.IntType(64), at, 0), word(1)), at, 0)
}

// blame notes the condition that the guard tests next. It does nothing without a probe.
func (p *probe) blame(b *emit.Builder, condition string) {
	if p != nil {
		b.Store(cString(b, profile.Escaped(condition)), p.cause(b), 0)
	}
}

// cause is where the guard notes what it tests. It is the thread's own, and is copied to the record on a refusal.
func (p *probe) cause(b *emit.Builder) ir.Value {
	return addGlobal(b, "polly.profile.testing", "private thread_local", b.Module.PointerTo(ir.IntType(8)))
}

// outcome counts a call of the new function, which says whether it ran.
func (p *probe) outcome(b *emit.Builder, ran ir.Value) {
	b.If(ran, func() { p.count(b, recordOptimized) }, func() {
		p.count(b, recordRefused)
		b.Store(b.Load(p.format.Type(), p.cause(b), 0), p.field(b, recordCause), 0)
	})
}

// site describes a nest that has a model.
func (r *region) site(u *pipeline.Unit) profile.Site {
	site := siteOf(u, cfg.New(u.Func).Loops().Number(r.s.Detection.Region.Blocks), r.s.Location)
	if r.s.Trial != nil {
		site.Gain = math.Round(10*r.s.Trial.Gain) / 10
	}
	for _, p := range r.sizesOf() {
		site.Params = append(site.Params, profile.Param{Name: p.Name, Label: p.Label})
	}
	return site
}

// sizesOf returns the parameters that bound the loops of a model.
func (r *region) sizesOf() []*scop.Param {
	bounds := nest.Bounds(r.loops...)
	sizes := slices.DeleteFunc(slices.Clone(r.s.Params), func(p *scop.Param) bool {
		return p.Value.Type().Kind != ir.Int || !nest.Mentions(p.Name, bounds...)
	})
	return sizes[:min(len(sizes), profile.MaxSizes)]
}

// noteSizes gives the visit the values of the parameters, in a call that is timed.
func (r *region) noteSizes(b *emit.Builder) {
	p, fail := r.probe, b.Fail
	b.If(b.Compare("ne", b.Load(ir.IntType(64), member(b, p.visit, visitWeight), 0), word(0)), func() {
		b.Fail = b.NewBlock("noted")
		f := r.callerFrame(b)
		f.compute(invariantsFor(r.s, r.sizesOf()))
		for i, size := range r.sizesOf() {
			b.Store(b.Value(b.Wrap(f.names[size.Name])), member(b, p.visit, visitSizes+i), 0)
		}
		b.Jump(b.Fail)
		b.Enter(b.Fail)
	}, nil)
	b.Fail = fail
}
