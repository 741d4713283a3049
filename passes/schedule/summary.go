package schedule

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// summarize says in a few words what the plan does, and counts the same.
func (c *candidate) summarize() string {
	s := c.s
	words := []string{"reordered"}
	for _, feature := range []struct {
		word string
		has  bool
	}{
		{"split", len(s.Schedule.Leaves()) > len(s.Stmts)},
		{"tiled", hasTiles(c.plan)},
		{"vectorized", hasMark(s.Schedule, func(l *scop.Loop) bool { return l.Vector > 1 })},
		{"jammed", hasMark(s.Schedule, func(l *scop.Loop) bool { return l.Jam > 1 })},
		{"packed", hasMark(s.Schedule, func(l *scop.Loop) bool { return len(l.Pack) > 0 })},
		{"threaded", hasMark(s.Schedule, func(l *scop.Loop) bool { return l.Threads })},
	} {
		if feature.has {
			words = append(words, feature.word)
			s.Count("schedule."+feature.word, 1)
		}
	}
	return strings.Join(words, ", ")
}

func hasTiles(n *cost.Nest) bool {
	return n.Loop != nil && n.Loop.Tile > 0 || slices.ContainsFunc(n.Children, hasTiles)
}

func hasMark(n *scop.Node, test func(*scop.Loop) bool) bool {
	return n.Loop != nil && test(n.Loop) || slices.ContainsFunc(n.Children, func(child *scop.Node) bool { return hasMark(child, test) })
}
