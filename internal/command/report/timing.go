package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Times holds the time spent in each pass, or other stage, summed over all threads.
type Times map[string]time.Duration

// Add adds the times of one function.
func (t Times) Add(more map[string]time.Duration) {
	for stage, d := range more {
		t[stage] += d
	}
}

// String returns a table, with the slowest stage first.
func (t Times) String() string {
	var total time.Duration
	for _, d := range t {
		total += d
	}
	var out strings.Builder
	row := func(stage string, d time.Duration) {
		fmt.Fprintf(&out, "%10.1f %6.1f%%  %s\n", d.Seconds()*1000, 100*float64(d)/float64(max(total, 1)), stage)
	}
	fmt.Fprintf(&out, "%10s %7s  %s\n", "ms", "share", "stage")
	for _, stage := range slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) }) {
		row(stage, t[stage])
	}
	row("total", total)
	return out.String()
}
