package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

func (o *options) addPlanFlags(f *flag.FlagSet) {
	f.StringVar(&o.ExportPlans, "export-plans", "", "write the plan of each loop nest to `DIR` as text")
	f.StringVar(&o.Plans, "plans", "", "use the plans in `DIR` in place of the search")
	f.StringVar(&o.ProfileDir, "profile-generate", "", "make the program add to a profile in `DIR` when it exits")
	f.StringVar(&o.Profile, "profile-use", "", "optimize only what the profile in `DIR` shows to be hot, for the sizes it saw")
	f.BoolVar(&o.NoTrials, "no-trials", false, "keep the program from timing new code against the original, and choosing the faster")
	f.Func("plans-per-nest", "export up to `N` plans for each nest: the chosen one and runners-up", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 8)
		if err != nil {
			return errors.New("need a whole number up to 255")
		}
		o.PlansPerNest = int(n)
		return nil
	})
}

// messagesFor returns one for each remark on a function that has the given reason.
func messagesFor(reason remark.Reason, module *ir.Module, result *pipeline.Result) []string {
	var messages []string
	for _, r := range result.Remarks {
		if r.Reason == reason {
			messages = append(messages, fmt.Sprintf("%s: %s: %s", cmp.Or(r.Location.String(), module.Name), r.Function, r.Message)+advice(r))
		}
	}
	return messages
}

func advice(r remark.Remark) string {
	if r.Help == "" {
		return ""
	}
	return "; " + r.Help
}
