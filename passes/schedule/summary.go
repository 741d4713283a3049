package schedule

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
)

// summarize says in a few words what the schedule of s does, and counts the same.
func summarize(s *scop.Scop) string {
	leaves := s.Schedule.Leaves()
	words := []string{"reordered"}
	for _, feature := range []struct {
		word string
		has  bool
	}{
		{"split", len(leaves) > len(s.Stmts)},
		{"tiled", slices.ContainsFunc(leaves, func(l scop.Placed) bool { return strings.Contains(string(l.Time), "<=") })},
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

func hasMark(n *scop.Node, test func(*scop.Loop) bool) bool {
	return n.Loop != nil && test(n.Loop) || slices.ContainsFunc(n.Children, func(child *scop.Node) bool { return hasMark(child, test) })
}
