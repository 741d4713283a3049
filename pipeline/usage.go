package pipeline

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
)

// A Usage is what a profile has seen of a function. The zero value says nothing.
type Usage struct {
	// Known says that all nests but the Hot ones are cold.
	Known bool
	Hot   []HotNest
	// Stale says that the profile is of an earlier form of the function.
	Stale bool
}

const reasonCold remark.Reason = "cold"

const (
	coldHelp = "make the profile with a workload that spends time here"
	// hotBudget is by how much a profile raises the budget, which is then spent on few nests.
	hotBudget = 4
)

// consultProfiles reports whether f may have a nest that matters.
func (j *journey) consultProfiles(f *ir.Func) bool {
	u := j.unit
	u.SourceFile, u.Fingerprint = j.module.SourceFile, profile.Fingerprint(f)
	if u.Settings.ProfileDir != "" {
		u.SourcePath = source.UnitPath(j.module, f)
	}
	if j.Profile != nil {
		j.usage = j.Profile(ir.Unquote(f.Name), u.Fingerprint)
	}
	if j.usage.Stale {
		u.Remarks = append(u.Remarks, remark.Remark{
			Kind: remark.Analysis, Location: u.location(), Reason: remark.StaleProfile,
			Message: "its loops have changed since the profile was made, which is not used for it", Help: "make the profile again",
		})
	}
	if u.Hot = j.usage.Hot; len(u.Hot) > 0 {
		u.Settings.Budget = hotBudget * min(uint64(u.budget()), math.MaxUint64/hotBudget)
	}
	if u.GivenPlans != "" || len(u.Hot) > 0 || !j.usage.Known && !isUnused(u.Module, f) {
		return true
	}
	for _, l := range cfg.New(f).Loops().All {
		if l.Parent == nil {
			u.reject(source.LoopLocation(u.Module, l), reasonCold, "the profile shows next to no time in this function", coldHelp)
		}
	}
	return false
}

// isUnused reports whether one of LLVM's own profiles says that f never ran.
func isUnused(m *ir.Module, f *ir.Func) bool {
	return slices.ContainsFunc(f.Meta, func(a ir.Attachment) bool {
		count := m.Node(a.Node)
		return a.Kind == "prof" && count != nil && slices.Equal(count.Operands, []string{`!"function_entry_count"`, "i64 0"})
	})
}

// dropCold takes out the regions that neither hold a nest that is hot or has a plan, nor lie in one.
func (j *journey) dropCold() {
	u := j.unit
	if !j.usage.Known {
		return
	}
	wanted := slices.Clone(u.Hot)
	given, _ := moves.Parse(u.GivenPlans) // the schedule pass reports a plan that cannot be read
	for _, plan := range given {
		wanted = append(wanted, HotNest{Number: plan.Nest})
	}
	loops := cfg.New(u.Func).Loops()
	u.Detections = slices.DeleteFunc(u.Detections, func(d *scop.DetectionContext) bool {
		first := loops.Number(d.Region.Blocks)
		cold := first > 0 && !slices.ContainsFunc(wanted, func(n HotNest) bool {
			if n.Number < 1 || n.Number > len(loops.All) {
				return true
			}
			hot := loops.All[n.Number-1]
			return slices.Contains(d.Region.Blocks, hot.Header) || hot.Contains(loops.All[first-1])
		})
		if cold {
			u.reject(source.LoopLocation(u.Module, loops.All[first-1]), reasonCold, "the profile shows next to no time in this nest", coldHelp)
		}
		return cold
	})
}
