// Package scopinfo is the pass that builds the polyhedral model of each detected region.
//
// It works out the domains of the blocks, lays out the arrays, cuts the code into statements, and
// gathers all that it took for granted into the guard. If a region cannot be modelled after all,
// it falls back on the smaller ones inside.
package scopinfo

import (
	"context"
	"errors"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// New returns the pass "scopinfo".
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name: "scopinfo", Doc: "build the polyhedral model of each region", Requires: []string{"detect"}, Run: run,
		Options: []pipeline.Option{
			{Name: "nests", Doc: "pass over the single loops that prune would drop", Default: "false"},
			{Name: "promising", Doc: "pass over the nests whose addresses show that they have nothing to gain", Default: "false"},
			{Name: "coarse", Doc: "make few statements with few accesses, as is done anyway for a promising nest of lines", Default: "false"},
		},
	}
}

// A modeller builds the models of one function.
type modeller struct {
	unit                     *pipeline.Unit
	finder                   *detect.Finder
	onlyNests, onlyPromising bool
	// findsLines asks for coarse models of the nests that the pass "lines" is likely to take, and allCoarse of all.
	findsLines, allCoarse bool
}

func run(ctx context.Context, u *pipeline.Unit, opts pipeline.Options) error {
	detections := u.Detections
	u.Detections, u.Scops = nil, nil
	if len(detections) == 0 {
		return nil
	}
	m := &modeller{unit: u, finder: detect.NewFinder(u.Module, u.Func), onlyNests: opts["nests"] != 0}
	m.findsLines, m.allCoarse = opts["promising"] != 0, opts["coarse"] != 0
	// Threads gain on any nest, and a profile says that one is worth the time.
	m.onlyPromising = opts["promising"] != 0 && !u.Settings.Parallel && len(u.Hot) == 0
	for _, d := range detections {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.model(flow.Region(d.Region), d.Rejections)
	}
	return nil
}

// budgetShare returns the part of the budget that one attempt gets. It is small for a nest of the usual
// size, since each level may take another attempt, and grows with the accesses and the bounds checks of a large one.
func budgetShare(region flow.Region) float64 {
	const least, most, usualAccesses = 0.3, 2.0, 40
	accesses := 0
	for _, b := range region.Blocks {
		for _, in := range b.Instrs {
			if in.Op == ir.Load || in.Op == ir.Store || slices.ContainsFunc(in.Targets, func(to *ir.Block) bool { return to.Terminator().Op == ir.Unreachable }) {
				accesses++
			}
		}
	}
	return min(max(least*float64(accesses)/usualAccesses, least), most)
}

// model adds the model of a region, or else those of its parts.
func (m *modeller) model(region flow.Region, rejections []remark.Remark) {
	u, nests := m.unit, m.nests(region)
	if slices.ContainsFunc(region.Blocks, func(b *ir.Block) bool { return m.finder.Claimed[b] }) {
		return // one condition holds this loop and an earlier one
	}
	single := m.isSingleLoop(region, nests)
	if single {
		// Whatever becomes of it, so that the other models do not depend on the option.
		defer m.claim(region)
		if m.onlyNests && u.GivenPlans == "" && !detect.MayGainLanes(region.Blocks) && !m.isHindered(region, nests[0]) {
			return
		}
	}
	var built *scop.Scop
	var refusal *detect.Refusal
	prospect := detect.Whole
	u.Isolate(budgetShare(region), source.LoopLocation(u.Module, nests[0]), func(a *isl.Arena) error {
		var shape *detect.Shape
		if shape, refusal = m.finder.Analyse(region); refusal == nil && m.findsLines && !single {
			prospect = m.prospectOf(shape, nests)
		}
		if refusal != nil || prospect < detect.Whole {
			return nil
		}
		var err error
		if built, err = m.build(a, shape, m.allCoarse || prospect == detect.Lines); errors.As(err, &refusal) {
			return nil
		}
		return err
	})
	if prospect < detect.Whole {
		m.passOver(region, nests, prospect, rejections)
		return
	}
	if built != nil {
		built.Detection.Rejections = rejections
		u.Scops, u.Detections = append(u.Scops, built), append(u.Detections, built.Detection)
		m.claim(region)
		return
	}
	// Isolate has said why if it was the budget.
	if refusal == nil {
		if n := len(u.Remarks); n == 0 || u.Remarks[n-1].Reason != remark.OverQuota {
			return
		}
		refusal = detect.Refuse(remark.OverQuota, nil, "%s", u.Remarks[len(u.Remarks)-1].Message)
		u.Remarks = u.Remarks[:len(u.Remarks)-1]
	}
	m.fallBack(region, nests, refusal, rejections)
}

func (m *modeller) claim(region flow.Region) {
	for _, b := range region.Blocks {
		m.finder.Claimed[b] = true
	}
}

func (m *modeller) isHindered(region flow.Region, l *cfg.Loop) bool {
	if !detect.MayBeHindered(m.unit.Module, region.Blocks) {
		return false
	}
	shape, refusal := m.finder.Analyse(region)
	return refusal == nil && shape.IsHindered(l, m.unit.Sealed())
}

// isSingleLoop counts a memory intrinsic as a loop too, since the model may make it one.
func (m *modeller) isSingleLoop(region flow.Region, nests []*cfg.Loop) bool {
	return len(nests) == 1 && len(nests[0].Children) == 0 && !slices.ContainsFunc(region.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
			kind := effect.Of(m.unit.Module, in)
			return kind == effect.Fill || kind == effect.Copy
		})
	})
}

// fallBack models the nests of a region without the single loops around them, or one by one, or if
// that is no smaller, the loops inside them.
func (m *modeller) fallBack(region flow.Region, nests []*cfg.Loop, refusal *detect.Refusal, rejections []remark.Remark) {
	u := m.unit
	for _, divide := range []func([]*cfg.Loop) detect.Findings{m.apartFromSingleLoops, m.finder.Minimal} {
		if len(nests) == 1 {
			break
		}
		parts := divide(nests)
		if !slices.ContainsFunc(parts.Shapes, func(s *detect.Shape) bool { return len(s.Region.Blocks) >= len(region.Blocks) }) {
			m.modelAll(parts, append(slices.Clip(rejections), refusal.Remark(u.Module, nests[0], false)))
			return
		}
	}
	for _, l := range nests {
		models, remarks := len(u.Scops), len(u.Remarks)
		m.modelAll(m.finder.Maximal(l.Children), append(slices.Clip(rejections), refusal.Remark(u.Module, l, false)))
		whole := len(u.Scops) == models
		if whole {
			u.Remarks = u.Remarks[:remarks]
		}
		u.Remarks = slices.Insert(u.Remarks, remarks, refusal.Remark(u.Module, l, whole))
	}
}

// apartFromSingleLoops joins only neighbours that are both nests. A loop that fills an array as one
// long row often does not fit the shape that the nests give it.
func (m *modeller) apartFromSingleLoops(nests []*cfg.Loop) detect.Findings {
	var all detect.Findings
	for len(nests) > 0 {
		count := 1
		for count < len(nests) && len(nests[0].Children) > 0 && len(nests[count].Children) > 0 {
			count++
		}
		found := m.finder.Maximal(nests[:count])
		all.Shapes, all.Remarks, nests = append(all.Shapes, found.Shapes...), append(all.Remarks, found.Remarks...), nests[count:]
	}
	return all
}

func (m *modeller) modelAll(found detect.Findings, rejections []remark.Remark) {
	m.unit.Remarks = append(m.unit.Remarks, found.Remarks...)
	for _, shape := range found.Shapes {
		m.model(shape.Region, slices.Concat(rejections, shape.Rejections))
	}
}

// nests returns the outermost loops of a region.
func (m *modeller) nests(region flow.Region) []*cfg.Loop {
	var nests []*cfg.Loop
	loops := m.finder.Func.Loops
	for _, b := range region.Blocks {
		if l := loops.Headed(b); l != nil && l.Parent == loops.Of(region.Entry) {
			nests = append(nests, l)
		}
	}
	return nests
}
