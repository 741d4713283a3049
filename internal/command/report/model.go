package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/internal/command/report/picture"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/pipeline"
)

// drawingBudget bounds the isl operations spent on one part of a card.
const drawingBudget isl.Quota = pipeline.DefaultBudget

// describeModel fills in the card of a nest that was modelled.
func (c *Chapter) describeModel(k *card, f *digest.Finding) {
	n := f.Model
	if k.Verdict = unchanged; n.Generated {
		k.Verdict, k.Gain = optimized, float64(n.Latest.Counts["schedule.gain-percent"])/100
	}
	if f.Joins != nil {
		return // the first nest's card shows the model
	}
	if k.Origin.File == "" {
		k.Source = c.excerpt(k.Location, lastLine(n.Original))
	}
	k.Statements = describeStmts(n.Original)
	var generated *scop.Scop
	if n.Generated {
		generated = n.Latest
		k.Statements = describeStmts(generated)
		k.fill("the guard", func(a *isl.Arena) { k.Guard = slices.Collect(strings.Lines(nest.DescribeGuard(a, generated))) })
		k.fill("the new loops", func(a *isl.Arena) { k.After = nest.Describe(a, generated) })
	}
	k.fill("the loops", func(a *isl.Arena) { k.Before = nest.Describe(a, n.Original) })
	k.fill("the pictures", func(a *isl.Arena) { k.Pictures = picture.Draw(a, n.Original, generated) })
}

// fill fills in one part of a card, which is left out if it proves too hard. An error or a panic is
// noted as a fault, and goes no further: a report must never break the build that it is about.
func (k *card) fill(part string, work func(*isl.Arena)) {
	defer func() {
		if r := recover(); r != nil {
			k.faults = append(k.faults, fmt.Sprintf("%s: panic: %v", part, r))
		}
	}()
	err := isl.With(drawingBudget, func(a *isl.Arena) error {
		work(a)
		return nil
	})
	if err != nil && !errors.Is(err, isl.ErrQuota) {
		k.faults = append(k.faults, fmt.Sprintf("%s: %v", part, err))
	}
}

// lastLine returns the last line of the nest's own file that holds one of its statements.
func lastLine(s *scop.Scop) int {
	last := s.Location.Line
	for _, st := range s.Stmts {
		if st.Location.File == s.Location.File {
			last = max(last, st.Location.Line)
		}
	}
	return last
}

func describeStmts(s *scop.Scop) []string {
	var lines []string
	for _, st := range s.Stmts {
		text := st.Name
		if st.Kind == scop.CopyStmt {
			text += " (a copy)"
		} else if st.Location.Line > 0 {
			text += fmt.Sprintf(" (line %d)", st.Location.Line)
		}
		var uses []string
		for _, verb := range []string{"writes", "reads"} {
			if arrays := touchedArrays(s, st, verb == "writes"); len(arrays) > 0 {
				uses = append(uses, verb+" "+strings.Join(arrays, ", "))
			}
		}
		lines = append(lines, text+" "+strings.Join(uses, "; "))
	}
	return lines
}

// touchedArrays returns the labels of the arrays that st writes, or reads.
func touchedArrays(s *scop.Scop, st *scop.Stmt, writes bool) []string {
	var labels []string
	for _, array := range s.Arrays {
		touches := func(a *scop.Access) bool {
			return a.IsWrite() == writes && strings.Contains(string(a.Latest), "-> "+array.Name+"[")
		}
		if slices.ContainsFunc(st.Accesses, touches) && !slices.Contains(labels, array.Label) {
			labels = append(labels, array.Label)
		}
	}
	return labels
}
