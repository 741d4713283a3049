package schedule

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/internal/scop/search"
)

// summarize says in a few words what a tree does, and counts the same in its model.
func summarize(s *search.Schedule, model *scop.Scop) string {
	tree := s.Tree
	reorders := len(s.Plan.Moves) == 0 && s.Plan.Specialize == "" || slices.ContainsFunc(s.Plan.Moves, func(m moves.Move) bool {
		_, onlyLanes := m.Action.(moves.Vectorize)
		return !onlyLanes
	})
	hasLoop := func(test func(*looptree.Loop) bool) bool {
		return tree.Any(func(t *looptree.Tree) bool { return t.Loop != nil && test(t.Loop) })
	}
	var words []string
	if reorders {
		words = append(words, "reordered")
	}
	for _, feature := range []struct {
		word string
		has  bool
	}{
		{"split", len(model.Schedule.Leaves()) > len(model.Stmts)},
		{"tiled", hasLoop(func(l *looptree.Loop) bool { return l.Tile > 0 })},
		{"vectorized", hasLoop(func(l *looptree.Loop) bool { return l.Vector > 1 })},
		{"jammed", hasLoop(func(l *looptree.Loop) bool { return l.Jam > 1 })},
		{"packed", hasLoop(func(l *looptree.Loop) bool { return len(l.Pack) > 0 })},
		{"specialized", s.Plan.Specialize != ""},
		{"threaded", hasLoop(func(l *looptree.Loop) bool { return l.Threads })},
	} {
		if feature.has {
			words = append(words, feature.word)
			model.Count("schedule."+feature.word, 1)
		}
	}
	return strings.Join(words, ", ")
}
