package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

func (o *options) addPlanFlags(f *flag.FlagSet) {
	f.StringVar(&o.ExportPlans, "export-plans", "", "write the plan of each loop nest to `DIR` as text")
	f.StringVar(&o.Plans, "plans", "", "use the plans in `DIR` in place of the search")
	f.Func("plans-per-nest", "export up to `N` plans for each nest: the chosen one and runners-up", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 8)
		if err != nil {
			return errors.New("need a whole number up to 255")
		}
		o.PlansPerNest = int(n)
		return nil
	})
}

// refusedPlans returns a message for each plan that the user gave for a function in vain.
func refusedPlans(module *ir.Module, result *pipeline.Result) []string {
	var messages []string
	for _, r := range result.Remarks {
		if r.Reason == remark.PlanRefused {
			messages = append(messages, fmt.Sprintf("%s: %s: %s", cmp.Or(r.Location.String(), module.Name), r.Function, r.Message))
		}
	}
	return messages
}
