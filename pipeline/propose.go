package pipeline

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
)

// NestNumber returns that by which plans and profiles know the nest of a model.
func (u *Unit) NestNumber(s *scop.Scop) int {
	return cfg.New(u.Func).Loops().Number(s.Detection.Region.Blocks)
}

// Record adds a plan for the nest of a model to those that are exported.
func (u *Unit) Record(s *scop.Scop, plan moves.Plan) {
	plan.Function, plan.Nest = ir.Unquote(u.Func.Name), u.NestNumber(s)
	u.Plans = append(u.Plans, NestPlan{Entry: entryName(s), Text: plan.String()})
}

// isToBeKept reports whether the user's plan leaves the nest of a model to the compiler.
func (u *Unit) isToBeKept(s *scop.Scop) bool {
	given, _ := moves.Parse(u.GivenPlans) // the schedule pass reports a plan that cannot be read
	return slices.ContainsFunc(given, func(p *moves.Plan) bool { return p.Keep && p.Nest == u.NestNumber(s) })
}

// Propose is for a pass that knows just one plan for a nest. It records that and reports true, unless the user has given another.
func (u *Unit) Propose(s *scop.Scop, plan *moves.Plan) bool {
	// The schedule pass reports a plan that cannot be read.
	given, _ := moves.Parse(u.GivenPlans)
	if slices.ContainsFunc(given, func(p *moves.Plan) bool {
		return p.Nest == u.NestNumber(s) && (p.Keep || !slices.Equal(p.Privatize, plan.Privatize) || fmt.Sprint(p.Moves) != fmt.Sprint(plan.Moves))
	}) {
		return false
	}
	if u.Record(s, *plan); u.Settings.PlansPerNest > 1 {
		u.Record(s, moves.Plan{Keep: true})
	}
	return true
}
