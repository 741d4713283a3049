package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/report/picture"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/pipeline"
)

// drawingBudget bounds the isl operations spent on one part of a card.
const drawingBudget isl.Quota = pipeline.DefaultBudget

// nestCard describes a nest that was modelled.
func (c *Chapter) nestCard(function string, n *pipeline.Nest) *card {
	k := &card{Function: function, Location: n.Original.Location, Verdict: unchanged}
	k.Source = c.excerpt(k.Location, lastLine(n.Original))
	k.Statements = describeStmts(n.Original)
	var generated *scop.Scop
	if n.Generated {
		generated = n.Latest
		k.Verdict, k.Statements = optimized, describeStmts(generated)
		withinBudget(func(a *isl.Arena) { k.Guard = slices.Collect(strings.Lines(nest.DescribeGuard(a, generated))) })
		withinBudget(func(a *isl.Arena) { k.After = nest.Describe(a, generated) })
	}
	withinBudget(func(a *isl.Arena) { k.Before = nest.Describe(a, n.Original) })
	withinBudget(func(a *isl.Arena) { k.Pictures = picture.Draw(a, n.Original, generated) })
	return k
}

// withinBudget fills in one part of a card. A part that proves too hard, or even panics, is left
// out: a report must never break the build that it is about.
func withinBudget(fill func(*isl.Arena)) {
	defer func() { _ = recover() }()
	_ = isl.With(drawingBudget, func(a *isl.Arena) error {
		fill(a)
		return nil
	})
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
