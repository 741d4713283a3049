// Package tune finds the fastest plan for each hot nest of a program, by timing the user's own workload.
//
// Every build makes a profile, which times each nest on its own. So one build can try another plan for
// every hot nest at once, and the number of builds is that of the plans for one nest:
//
//	build 1   as without tuning: finds the hot nests, and times their default plans
//	build 2   plans them for the sizes seen, and exports the runners-up
//	build 3…  the second plan of each nest, the third, …, the source order among them
//	last      the winners against the defaults once more, since one of many plans may win by luck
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

// plansPerNest is how many plans are timed for a nest, if there is time.
const plansPerNest = 6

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
	// longest is the time of the longest round so far.
	longest time.Duration
	nests   []*nest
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
	first, err := t.round(ctx, "the default plans")
	if err != nil {
		return err
	}
	if t.nests = hotNests(first); len(t.nests) == 0 {
		fmt.Fprintln(t.Progress, "polly-go tune: no nest that can be planned takes a noticeable time")
		return nil
	}
	onlyHot, exported := "-profile-use="+first.dir, t.path("exported")
	planned, err := t.round(ctx, fmt.Sprintf("plans for the sizes seen in %d hot nests", len(t.nests)),
		onlyHot, "-export-plans="+exported, fmt.Sprint("-plans-per-nest=", plansPerNest))
	if err != nil {
		return err
	}
	if err := t.readCandidates(exported); err != nil {
		return err
	}
	if err := t.learn(planned, func(n *nest) *candidate { return n.candidate(0) }); err != nil {
		return err
	}
	const roundsToConfirm = 2
	for rank := 1; t.hasTimeFor(ctx, 1+roundsToConfirm) && slices.ContainsFunc(t.nests, func(n *nest) bool { return n.candidate(rank) != nil }); rank++ {
		if err := t.try(ctx, fmt.Sprintf("plan %d of each nest", rank+1), onlyHot, func(n *nest) *candidate { return n.candidate(rank) }); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(t.nests, func(n *nest) bool { return n.winner() != nil }) || !t.hasTimeFor(ctx, roundsToConfirm) {
		return nil
	}
	again, err := t.round(ctx, "the default plans again")
	if err == nil {
		err = t.learn(again, func(n *nest) *candidate { return n.standard })
	}
	if err != nil {
		return err
	}
	return t.try(ctx, "the winners again", onlyHot, (*nest).winner)
}

// try builds and times one choice of a plan for each nest, where nil stands for none.
func (t *tuner) try(ctx context.Context, title, onlyHot string, choose func(*nest) *candidate) error {
	dir, chosen := t.path(fmt.Sprint("plans.", t.builds)), map[*nest]*candidate{}
	for _, n := range t.nests {
		chosen[n] = choose(n)
	}
	if err := writePlans(dir, chosen); err != nil {
		return err
	}
	r, err := t.round(ctx, title, onlyHot, "-plans="+dir)
	if err != nil {
		return err
	}
	return t.learn(r, func(n *nest) *candidate { return chosen[n] })
}

// learn gives the times of a round to the plans that ran in it, and saves the winners in case the process is killed.
func (t *tuner) learn(r *round, ran func(*nest) *candidate) error {
	for _, n := range t.nests {
		if c := ran(n); c != nil {
			c.times = append(c.times, r.timesOf(n.Key)...)
		}
	}
	return t.writeWinners()
}

func (t *tuner) hasTimeFor(ctx context.Context, rounds int) bool {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline) > time.Duration(rounds)*t.longest
}
