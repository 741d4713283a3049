package schedule

import (
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// summarize says in a few words what a tree does, and counts the same in its model.
func summarize(tree *looptree.Tree, model *scop.Scop) string {
	hasLoop := func(test func(*looptree.Loop) bool) bool {
		return tree.Any(func(t *looptree.Tree) bool { return t.Loop != nil && test(t.Loop) })
	}
	words := []string{"reordered"}
	for _, feature := range []struct {
		word string
		has  bool
	}{
		{"split", len(model.Schedule.Leaves()) > len(model.Stmts)},
		{"tiled", hasLoop(func(l *looptree.Loop) bool { return l.Tile > 0 })},
		{"vectorized", hasLoop(func(l *looptree.Loop) bool { return l.Vector > 1 })},
		{"jammed", hasLoop(func(l *looptree.Loop) bool { return l.Jam > 1 })},
		{"packed", hasLoop(func(l *looptree.Loop) bool { return len(l.Pack) > 0 })},
		{"threaded", hasLoop(func(l *looptree.Loop) bool { return l.Threads })},
	} {
		if feature.has {
			words = append(words, feature.word)
			model.Count("schedule."+feature.word, 1)
		}
	}
	return strings.Join(words, ", ")
}
