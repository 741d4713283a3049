package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/legal"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/internal/scop/search"
)

// followGivenPlan carries out the user's plan for the nest. It reports false if there is none, or if
// it refuses the plan.
func (j job) followGivenPlan() (bool, error) {
	if j.Unit.GivenPlans == "" {
		return false, nil
	}
	plans, err := moves.Parse(j.Unit.GivenPlans)
	number := j.Unit.NestNumber(j.Scop)
	i := slices.IndexFunc(plans, func(p *moves.Plan) bool { return p.Nest == number })
	if i < 0 {
		return false, err
	}
	s, model, err := j.checked(plans[i])
	switch {
	case err != nil:
		message := fmt.Sprintf("the plan for nest %d is refused: %v", number, err)
		j.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.PlanRefused, Message: message})
		return false, nil
	case s.Plan.Keep:
		j.keep(planKeeps, "its plan says to keep it as it is", "")
	default:
		j.adopt(s, model)
	}
	j.record(s)
	return true, nil
}

// checked returns what a plan makes of the nest, if it fits and is legal.
func (j job) checked(plan *moves.Plan) (*search.Schedule, *scop.Scop, error) {
	options := j.options()
	options.Expected = plan.Expect
	searcher, err := search.New(j.Arena, j.Scop, options)
	if err != nil {
		return nil, nil, err
	}
	s, err := searcher.Apply(plan)
	if err != nil || plan.Keep {
		return s, nil, err
	}
	model := s.Model()
	if err := legal.Check(j.Scop, model, legal.Checked, j.Unit.Quota()); err != nil {
		return nil, nil, errors.New("it is not legal: " + inSourceTerms(err.Error(), model))
	}
	return s, model, nil
}

var modelName = regexp.MustCompile(`\b[A-Za-z]\w*(\[[^\]]*\])?`)

// inSourceTerms gives arrays and parameters in a message their names, and statements their lines.
func inSourceTerms(message string, model *scop.Scop) string {
	return modelName.ReplaceAllStringFunc(message, func(word string) string {
		name, _, _ := strings.Cut(word, "[")
		if st := model.Stmt(name); st != nil && st.Location.Line > 0 {
			return fmt.Sprintf("%s on line %d", word, st.Location.Line)
		}
		if array := model.Array(name); array != nil {
			return "'" + array.Label + "'" + word[len(name):]
		}
		if i := slices.IndexFunc(model.Params, func(p *scop.Param) bool { return p.Name == word }); i >= 0 {
			return model.Params[i].Label
		}
		return word
	})
}

// export records what the search chose, and as many runners-up as are wanted.
func (j job) export(best *search.Schedule, used bool) {
	wanted := j.Unit.Settings.PlansPerNest
	kept := *best
	kept.Plan = &moves.Plan{Shape: best.Plan.Shape, Keep: true}
	if !used {
		best = &kept
	}
	j.record(best)
	if wanted < 2 {
		return
	}
	// They get a budget of their own, so that asking for them changes nothing. Past it there are fewer.
	_ = isl.With(isl.Quota(wanted)*j.Unit.Quota(), func(a *isl.Arena) error {
		searcher, err := search.New(a, j.Scop, j.options())
		if err != nil {
			return err
		}
		for s := range searcher.Alternatives(wanted - 1) {
			if s.Plan.String() != best.Plan.String() {
				j.record(s)
			}
		}
		return nil
	})
	if used {
		j.record(&kept)
	}
}

func (j job) record(s *search.Schedule) {
	plan := *s.Plan
	plan.Legend = s.Legend()
	j.Unit.Record(j.Scop, plan)
}
