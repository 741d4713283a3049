package tune

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/renameio/v2"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

const (
	// tunedShare is the part of the time from which a nest is tuned.
	tunedShare = 0.01
	// leastGain is the speed-up under which a plan is not worth a file, however steady the clock.
	leastGain = 1.05
)

// A nest is a hot one, with the plans that are timed for it.
type nest struct {
	*profile.Nest
	// standard is what it gets without a plan.
	standard   *candidate
	candidates []*candidate
	// file is the name for its plan; written says that the file is this session's.
	file    string
	written bool
}

// A candidate is a plan, with the time that the nest took in each run.
type candidate struct {
	plan  *moves.Plan
	times []time.Duration
}

func hotNests(r *round) []*nest {
	nests := []*nest{}
	for _, n := range r.runs[0].Nests {
		if float64(n.Nanoseconds) >= tunedShare*float64(r.runs[0].Nanoseconds) && (n.Reason == "scheduled" || n.Reason == remark.NoGain) {
			nests = append(nests, &nest{Nest: n, standard: &candidate{times: r.timesOf(n.Key)}})
		}
	}
	return nests
}

func (n *nest) candidate(rank int) *candidate {
	if rank >= len(n.candidates) {
		return nil
	}
	return n.candidates[rank]
}

// median is the time of a candidate that has run.
func (c *candidate) median() time.Duration {
	return slices.Sorted(slices.Values(c.times))[len(c.times)/2]
}

// winner returns the fastest plan, or nil unless it beats the default by more than noise: most of its
// runs must be clearly faster than the very best of those.
func (n *nest) winner() (best *candidate) {
	for _, c := range n.candidates {
		if len(c.times) > 0 && leastGain*float64(c.median()) < float64(slices.Min(n.standard.times)) && (best == nil || c.median() < best.median()) {
			best = c
		}
	}
	return best
}

// readCandidates gives each nest the plans that were exported for it. The source order comes
// second unless it is first, so that it is timed even if time runs out.
func (t *tuner) readCandidates(dir string) error {
	// The names sort by rank: X.plan, X.plan.2, …
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("the second build compiled nothing: the build command must build from clean")
	}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		plans, err := moves.Parse(string(text))
		if err != nil {
			return fmt.Errorf("%s:%w", entry.Name(), err)
		}
		for _, n := range t.nests {
			n.offer(entry.Name(), plans[0])
		}
	}
	return err
}

func (n *nest) offer(file string, plan *moves.Plan) {
	if plan.Function != n.Function || plan.Nest != n.Number || plan.File != moves.FileOf(n.Source) {
		return
	}
	place := len(n.candidates)
	if place == 0 {
		n.file = file
	} else if plan.Keep {
		place = 1
	}
	n.candidates = slices.Insert(n.candidates, place, &candidate{plan: plan})
}

func writePlans(dir string, chosen map[*nest]*candidate) error {
	errs := []error{os.MkdirAll(dir, 0o777)}
	for n, c := range chosen {
		if c != nil {
			errs = append(errs, renameio.WriteFile(filepath.Join(dir, n.file), []byte(c.plan.String()), 0o666))
		}
	}
	return errors.Join(errs...)
}

// writeWinners also takes back a plan of this session that has not held up.
func (t *tuner) writeWinners() error {
	winners := map[*nest]*candidate{}
	for _, n := range t.nests {
		if winners[n] = n.winner(); winners[n] == nil && n.written {
			if err := os.Remove(filepath.Join(t.Plans, n.file)); err != nil {
				return err
			}
		}
		n.written = winners[n] != nil
	}
	return writePlans(t.Plans, winners)
}

func (t *tuner) writeTable() error {
	var out strings.Builder
	fmt.Fprintln(&out, "nest\tbefore\tafter\tgain\tplan")
	var before, after time.Duration
	row := func(name string, before, after time.Duration, plan string) {
		fmt.Fprintf(&out, "%s\t%.4f s\t%.4f s\t%.2f\t%s\n", name, before.Seconds(), after.Seconds(), float64(max(before, 1))/float64(max(after, 1)), plan)
	}
	for _, n := range t.nests {
		best, plan := n.standard, "the default stays"
		if winner := n.winner(); winner != nil {
			best, plan = winner, filepath.Join(t.Plans, n.file)
		}
		row(n.Place()+": "+source.Demangle(n.Function), n.standard.median(), best.median(), plan)
		before, after = before+n.standard.median(), after+best.median()
	}
	row("all of these", before, after, "build again with -fpolly-go-plans="+t.Plans)
	w := tabwriter.NewWriter(t.Table, 0, 0, 2, ' ', 0)
	_, err := w.Write([]byte(out.String()))
	return errors.Join(err, w.Flush())
}
