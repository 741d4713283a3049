package scopinfo

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// prospectOf returns how much of a region is worth a model: all of it, if the user has a plan for it.
func (m *modeller) prospectOf(shape *detect.Shape, nests []*cfg.Loop) detect.Prospect {
	prospect, loops := shape.Prospect(m.unit.Sealed()), m.finder.Func.Loops
	if prospect != detect.Lines && !m.onlyPromising {
		return detect.Whole
	}
	// The schedule pass reports a plan that cannot be read.
	plans, _ := moves.Parse(m.unit.GivenPlans)
	i := slices.IndexFunc(plans, func(p *moves.Plan) bool { return p.Nest == loops.Number(shape.Region.Blocks) && !p.Keep })
	if i < 0 || prospect == detect.Lines {
		return prospect
	}
	// A run of nests has the number of its first, so only the shape tells which of the two a plan is for.
	inFirst := slices.DeleteFunc(slices.Clone(shape.Loops), func(l *cfg.Loop) bool { return !nests[0].Contains(l) })
	if planned := strings.Count(plans[i].Shape, "L"); prospect == detect.Parts && len(nests) > 1 && 0 < planned && planned <= len(inFirst) {
		return prospect
	}
	return detect.Whole
}

// passOver leaves a region without a model, and goes on with its parts if they have a prospect.
func (m *modeller) passOver(region flow.Region, nests []*cfg.Loop, prospect detect.Prospect, rejections []remark.Remark) {
	refusal := detect.Refuse(remark.NoGain, nil, "no other order of its loops is expected to be faster: the order is already the best, along the rows of its arrays")
	if prospect == detect.Parts {
		m.fallBack(region, nests, refusal, rejections)
		return
	}
	for _, l := range nests {
		m.unit.Remarks = append(m.unit.Remarks, refusal.Remark(m.unit.Module, l, true))
	}
	plan := moves.Plan{Function: ir.Unquote(m.unit.Func.Name), Nest: m.finder.Func.Loops.Number(region.Blocks), Keep: true}
	m.unit.Plans = append(m.unit.Plans, pipeline.NestPlan{Entry: region.Entry.Name, Text: plan.String()})
	m.claim(region)
}
