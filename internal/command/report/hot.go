package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
)

// A Build is what a report is about.
type Build struct {
	Chapters []*Chapter
	// Profile may be nil.
	Profile *profile.Profile
}

// A hotNest is a line of the answer to where the time goes.
type hotNest struct {
	Share, Time, Place, Function string
	// Calls says how often it ran, and with which sizes.
	Calls string
	// Outcome says what was done, or why it gained nothing, and Help what would help then.
	Outcome, Help string
	Verdict       verdict
}

// shownShare is the part of the time from which a nest is listed.
const shownShare = 0.005

// hotNests returns those that take longest first.
func (b Build) hotNests() []hotNest {
	if b.Profile == nil {
		return nil
	}
	var hot []hotNest
	for _, n := range b.Profile.Nests {
		share := float64(n.Nanoseconds) / float64(max(b.Profile.Nanoseconds, 1))
		if share < shownShare {
			break
		}
		h := hotNest{
			Share: fmt.Sprintf("%.1f%%", 100*share), Time: fmt.Sprintf("%.3f s", time.Duration(n.Nanoseconds).Seconds()),
			Place: n.Place(), Function: source.Demangle(n.Function), Calls: callsOf(n),
		}
		h.Verdict, h.Outcome, h.Help = outcomeOf(n)
		hot = append(hot, h)
	}
	return hot
}

func callsOf(n *profile.Nest) string {
	text := fmt.Sprintf("%d calls", n.Calls)
	if n.Calls == 1 {
		text = "1 call"
	}
	if n.UsualSizes() == nil {
		return text
	}
	var sizes []string
	for i, p := range n.Params {
		sizes = append(sizes, fmt.Sprintf("%s = %d", p.Label, n.Sizes[i]))
	}
	return text + ", usually with " + strings.Join(sizes, ", ")
}

func outcomeOf(n *profile.Nest) (v verdict, outcome, help string) {
	small := n.Calls - n.Optimized - n.Refused
	of := func(count int64) string { return fmt.Sprintf("in %d of %d calls", count, n.Calls) }
	switch {
	case n.Optimized+n.Refused == 0 && n.Reason != "scheduled":
		return refused, "not optimized: " + cmp.Or(n.Message, "it is a single loop, or only holds other nests"), n.Help
	case 2*n.Optimized >= n.Calls:
		return optimized, cmp.Or(n.Message, "new code was generated") + "; it ran " + of(n.Optimized), ""
	case small > n.Refused:
		return unchanged, "the sizes were too small for the new code " + of(small), "build with -profile-use, which plans for these sizes"
	}
	if arrays, overlap := strings.CutSuffix(n.Cause, " do not overlap"); overlap {
		return unchanged, arrays + " overlapped " + of(n.Refused), "pass arrays that lie apart, or copy one of them first"
	}
	return unchanged, fmt.Sprintf("the original ran %s, since the new code needs that %s", of(n.Refused), n.Cause), "make that hold"
}

// byTime puts the entries that a profile has timed first, the slowest ahead.
func (b Build) byTime(entries []*entry) []*entry {
	if b.Profile == nil {
		return entries
	}
	key := func(at remark.Location) string { return fmt.Sprint(source.Path(at), ":", at.Line) }
	times := map[string]int64{}
	for _, n := range b.Profile.Nests {
		times[key(n.Location)] += n.Nanoseconds
	}
	slices.SortStableFunc(entries, func(x, y *entry) int { return cmp.Compare(times[key(y.Location)], times[key(x.Location)]) })
	return entries
}
