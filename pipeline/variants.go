package pipeline

import (
	"context"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/variants"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
)

// byVariant splits the text of a function's plans. The first part is for its usual code.
func byVariant(text string) []string {
	plans, err := moves.Parse(text)
	if err != nil || !slices.ContainsFunc(plans, func(p *moves.Plan) bool { return p.Variant > 0 }) {
		return []string{text}
	}
	parts := make([]string, 1+moves.MaxVariants)
	for _, p := range plans {
		variant := p.Variant
		p.Variant = 0
		parts[variant] += p.String()
	}
	return parts
}

// addVariants gives a function that has probes one more body for each variant, so that one build can time many
// plans. A variant whose plans do not work out is left out, and so has no times.
func (j *journey) addVariants(ctx context.Context, d *ir.Definition, plans []string) error {
	u := j.unit
	if len(plans) == 1 || u.Settings.ProfileDir == "" || !u.Modified {
		return nil
	}
	bodies := map[int]*ir.Func{}
	for variant := 1; variant < len(plans); variant++ {
		if plans[variant] == "" {
			continue
		}
		other, err := j.travel(ctx, d, variant, plans[variant], u.Patch.Clone())
		if err != nil {
			return err
		}
		if other.unit.Modified && other.unit.followedPlans() {
			bodies[variant], u.Patch = other.unit.Func, other.unit.Patch
		}
	}
	variants.Merge(u.Module, &u.Patch, u.Func, bodies)
	return nil
}

// followedPlans reports whether each given plan has met its nest, and nothing has gone wrong.
func (u *Unit) followedPlans() bool {
	given, _ := moves.Parse(u.GivenPlans) // they have been read before
	for _, chosen := range u.Plans {
		if plans, err := moves.Parse(chosen.Text); err == nil {
			given = slices.DeleteFunc(given, func(p *moves.Plan) bool { return p.Nest == plans[0].Nest })
		}
	}
	return len(given) == 0 && len(u.Failures) == 0 && !slices.ContainsFunc(u.Remarks, func(r remark.Remark) bool { return r.Reason == remark.PlanRefused })
}
