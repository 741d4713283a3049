// Package schedule chooses the order in which a SCoP runs, and marks how to run each loop.
//
// It carries out the plan that the user gives for a nest, or else the best one that package search
// finds. The order of the source stays unless that plan is expected to be clearly faster.
package schedule

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/internal/scop/search"
	"github.com/polly-go/polly-go/pipeline"
)

// planKeeps is the reason for a nest that stays because the user says so.
const planKeeps remark.Reason = "plan-keeps"

// maxStatements keeps the dependences, whose number is its square, affordable.
const maxStatements = 96

// maxQuotients bounds the integer divisions of counters in a domain. With more, one of isl's operations can take
// seconds, so that the budget no longer bounds the time.
const maxQuotients = 5

// New returns the pass.
func New() *pipeline.Pass {
	return &pipeline.Pass{
		Name:       "schedule",
		Doc:        "choose the loop order, fusion, tiles, vectors and threads that the cost model likes best",
		Options:    []pipeline.Option{{Name: "force", Doc: "transform even without a predicted gain, and at any size", Default: "false"}},
		Requires:   []string{"scopinfo"},
		FollowedBy: "storage",
		RunScop:    func(j *pipeline.Job) error { return job{j, j.Options["force"] != 0}.run() },
	}
}

type job struct {
	*pipeline.Job
	force bool
}

func (j job) run() error {
	if len(j.Scop.Stmts) > maxStatements {
		j.decline(remark.OverQuota, fmt.Sprintf("it has more than %d statements", maxStatements), "split the loop nest")
		return nil
	}
	if slices.ContainsFunc(j.Scop.Stmts, func(st *scop.Stmt) bool { return j.Arena.Set(st.Domain).DivsOfDims() > maxQuotients }) {
		j.decline(detect.TooComplex, "its bounds have too many quotients and remainders of counters", "")
		return nil
	}
	if followed, err := j.followGivenPlan(); followed || err != nil {
		return err
	}
	searcher, err := search.New(j.Arena, j.Scop, j.options())
	if err != nil {
		j.decline(remark.AlreadyScheduled, err.Error(), "")
		return nil
	}
	best := searcher.Best()
	pays := j.force || best.Pays()
	j.export(best, pays)
	if !pays {
		j.keep(remark.NoGain, best.Obstacle(), "")
		return nil
	}
	j.adopt(best, best.Model())
	return nil
}

func (j job) options() search.Options {
	options := j.Unit.SearchOptions()
	for _, hot := range j.Unit.Hot {
		if hot.Number == j.Unit.NestNumber(j.Scop) {
			options.Expected = hot.Sizes
		}
	}
	return options
}

// keep leaves the nest in its order. While a profile is being made it goes on to codegen, which records its sizes.
func (j job) keep(reason remark.Reason, message, help string) {
	if j.Unit.Settings.ProfileDir != "" && !j.Scop.Changed {
		j.Scop.Worthwhile, j.Scop.Changed = scop.Const(0), true
	}
	j.decline(reason, message, help)
}

func (j job) decline(reason remark.Reason, message, help string) {
	j.Remark(remark.Remark{Kind: remark.Missed, Reason: reason, Message: message, Help: help, Rejection: !j.Scop.Changed && !j.force})
	j.Scop.Changed = j.Scop.Changed || j.force
}

// adopt puts the model of a schedule in the place of the job's.
func (j job) adopt(s *search.Schedule, model *scop.Scop) {
	if !j.force {
		s.AddTests(model)
	}
	model.Count("schedule.gain-percent", int(100*s.Gain()))
	message := fmt.Sprintf("%s; expected to be %.1f times as fast", summarize(s, model), s.Gain())
	j.Remark(remark.Remark{Kind: remark.Passed, Reason: remark.Scheduled, Message: message})
	*j.Scop = *model
}
