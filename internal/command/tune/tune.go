// Package tune finds the fastest plan for each hot nest of a program, by timing the user's own workload.
//
// Every run makes a profile, which times each nest on its own, and a build can hold many variants of each hot
// function. So few builds are needed, and plans can run in turn, under the same noise:
//
//	build 1   as without tuning: finds the hot nests, and exports their default plans
//	build 2   plans them for the sizes seen, and exports the runners-up
//	build 3…  the default plans and as many others as the time allows, which then race
package tune

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

const (
	// The plans that are timed for a nest, by the time there is.
	leastPlans, mostPlans = 6, 14
	// A race has room for at least leastLanes plans of each nest beside the default, and takes about runsPerLane for each.
	leastLanes, runsPerLane = 3, 6
)

// Options mirror the flags of polly-go tune.
type Options struct {
	// Plans is the directory that gets the winners. Build and Run are commands for the shell.
	Plans, Build, Run string
	Time              time.Duration
	// Progress gets a line for each step, and Table the result.
	Progress, Table io.Writer
}

// A tuner holds one session.
type tuner struct {
	Options
	// scratch is the directory of the session's profiles and plans.
	scratch string
	builds  int
	// environment is that of the last build.
	environment []string
	nests       []*nest
}

// Run tunes until all plans are timed, the time is up or ctx ends. Whichever it is, the winners so far are written.
func Run(ctx context.Context, options Options) error {
	if err := os.MkdirAll(options.Plans, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "polly-go-tune")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	limited, cancel := context.WithTimeout(ctx, options.Time)
	defer cancel()
	t := &tuner{Options: options, scratch: scratch}
	switch err = t.search(limited); {
	case err == nil:
	case ctx.Err() != nil:
		err = errors.New("tuning was interrupted; the winners so far are kept")
	case limited.Err() != nil && t.nests == nil:
		err = fmt.Errorf("one build and its runs take more than -time=%s", options.Time)
	case limited.Err() != nil:
		err = nil
		fmt.Fprintln(t.Progress, "polly-go tune: the time is up")
	}
	if t.nests == nil {
		return err
	}
	return errors.Join(err, t.writeWinners(), t.writeTable())
}

func (t *tuner) search(ctx context.Context) error {
	defaults, others, seen := t.path("defaults"), t.path("others"), t.path("seen")
	building, err := t.build(ctx, "the default plans", "-export-plans="+defaults)
	if err != nil {
		return err
	}
	start := time.Now()
	first, err := t.run(ctx, 0)
	if err == nil {
		err = os.Rename(t.path(profileDir), seen)
	}
	if err != nil {
		return err
	}
	running := time.Since(start)
	if t.nests = hotNests(first); len(t.nests) == 0 {
		fmt.Fprintln(t.Progress, "polly-go tune: no nest that can be planned takes a noticeable time")
		return nil
	}
	onlyHot, plans := "-profile-use="+seen, min(max(timesLeft(ctx, building+runsPerLane*running), leastPlans), mostPlans)
	searching, err := t.build(ctx, fmt.Sprintf("plans for the sizes seen in %d hot nests", len(t.nests)),
		onlyHot, "-export-plans="+others, fmt.Sprint("-plans-per-nest=", plans))
	if err != nil {
		return err
	}
	if err := errors.Join(t.readPlans(defaults, (*nest).setDefault), t.readPlans(others, (*nest).offer)); err != nil {
		return err
	}
	// Each of those builds has compiled one plan and done more. A race will show what a plan really costs.
	for perLane, least := min(building, searching)*2/3+runsPerLane*running, leastLanes; ; least = 0 {
		lanes := max(min(timesLeft(ctx, perLane)-1, plans), least)
		if lanes < leastLanes || !slices.ContainsFunc(t.nests, func(n *nest) bool { return len(n.waiting) > 0 }) {
			return nil
		}
		start := time.Now()
		if err := t.race(ctx, lanes, onlyHot); err != nil {
			return err
		}
		perLane = time.Since(start) / time.Duration(lanes+1)
	}
}

// timesLeft returns how often a step fits into the time that is left.
func timesLeft(ctx context.Context, step time.Duration) int {
	deadline, _ := ctx.Deadline()
	return int(time.Until(deadline) / step)
}

// race builds the next plans of each nest, and runs them in turn with the defaults until each nest has a verdict.
func (t *tuner) race(ctx context.Context, lanes int, onlyHot string) error {
	dir, used := t.path(fmt.Sprint("plans.", t.builds)), 0
	for _, n := range t.nests {
		n.lineUp(lanes)
		used = max(used, len(n.racing))
	}
	if err := t.writeVariants(dir); err != nil {
		return err
	}
	if _, err := t.build(ctx, fmt.Sprintf("up to %d more plans for each nest", used), onlyHot, "-plans="+dir); err != nil {
		return err
	}
	for heat := 1; ; heat++ {
		variants := t.variantsInRace()
		if len(variants) == 1 {
			return nil
		}
		fmt.Fprintf(t.Progress, "polly-go tune: heat %d: %d variants\n", heat, len(variants))
		// The place in a heat must favour no variant.
		if heat%2 == 0 {
			slices.Reverse(variants)
		}
		runs := heatRuns{}
		for _, variant := range variants {
			var err error
			if runs[variant], err = t.run(ctx, variant); err != nil {
				return err
			}
		}
		for _, n := range t.nests {
			n.judge(runs, heat)
		}
		// The process may be killed at any time.
		if err := t.writeWinners(); err != nil {
			return err
		}
	}
}

// variantsInRace returns the default, and those that some nest still needs.
func (t *tuner) variantsInRace() []int {
	variants := []int{0}
	for _, n := range t.nests {
		for _, c := range n.racing {
			variants = append(variants, c.variant)
		}
	}
	slices.Sort(variants)
	return slices.Compact(variants)
}
