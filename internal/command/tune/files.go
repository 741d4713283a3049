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

	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// readPlans hands each nest the plans that were exported for it, by their rank.
func (t *tuner) readPlans(dir string, take func(n *nest, file string, plan *moves.Plan)) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("a build compiled nothing: the build command must build from clean")
	}
	// The names are X.plan, X.plan.2, …, X.plan.10.
	slices.SortStableFunc(entries, func(x, y fs.DirEntry) int { return len(x.Name()) - len(y.Name()) })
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
			if plan := plans[0]; plan.Function == n.Function && plan.Nest == n.Number && plan.File == moves.FileOf(n.Source) {
				take(n, entry.Name(), plan)
			}
		}
	}
	return err
}

func (n *nest) setDefault(file string, plan *moves.Plan) { n.file, n.standard = file, plan }

// offer adds a plan unless it is the default. The source order comes second, so that it is timed even if time runs out.
func (n *nest) offer(_ string, plan *moves.Plan) {
	sameSizes := *plan
	if sameSizes.Expect = nil; n.standard == nil || sameSizes.String() == n.standard.String() {
		return
	}
	place := len(n.waiting)
	if plan.Keep {
		place = min(place, 1)
	}
	n.waiting = slices.Insert(n.waiting, place, plan)
}

// writeVariants writes the plans of a race.
func (t *tuner) writeVariants(dir string) error {
	errs := []error{os.MkdirAll(dir, 0o777)}
	for _, n := range t.nests {
		if n.standard == nil {
			continue
		}
		text := n.standard.String()
		for _, c := range n.racing {
			plan := *c.plan
			plan.Variant = c.variant
			text += plan.String()
		}
		errs = append(errs, os.WriteFile(filepath.Join(dir, n.file), []byte(text), 0o666))
	}
	return errors.Join(errs...)
}

// writeWinners also takes back a plan of this session that has not held up.
func (t *tuner) writeWinners() error {
	var errs []error
	for _, n := range t.nests {
		winner, path := n.winner(), filepath.Join(t.Plans, n.file)
		if winner != nil {
			errs = append(errs, renameio.WriteFile(path, []byte(winner.plan.String()), 0o666))
		} else if n.written {
			errs = append(errs, os.Remove(path))
		}
		n.written = winner != nil
	}
	return errors.Join(errs...)
}

func (t *tuner) writeTable() error {
	var out strings.Builder
	fmt.Fprintln(&out, "nest\tbefore\tafter\tgain\tplan")
	var before, after time.Duration
	row := func(name string, before, after time.Duration, plan string) {
		fmt.Fprintf(&out, "%s\t%.4f s\t%.4f s\t%.2f\t%s\n", name, before.Seconds(), after.Seconds(), float64(max(before, 1))/float64(max(after, 1)), plan)
	}
	for _, n := range t.nests {
		usual, gain, plan := slices.Sorted(slices.Values(n.times))[len(n.times)/2], 1.0, "the default stays"
		if winner := n.winner(); winner != nil {
			gain, plan = winner.gain(), filepath.Join(t.Plans, n.file)
		}
		tuned := time.Duration(float64(usual) / gain)
		row(n.Place()+": "+source.Demangle(n.Function), usual, tuned, plan)
		before, after = before+usual, after+tuned
	}
	row("all of these", before, after, "build again with -fpolly-go-plans="+t.Plans)
	w := tabwriter.NewWriter(t.Table, 0, 0, 2, ' ', 0)
	_, err := w.Write([]byte(out.String()))
	return errors.Join(err, w.Flush())
}
