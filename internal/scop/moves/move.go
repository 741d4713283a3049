// Package moves is the vocabulary of schedules: each [Move] rewrites a loop tree, and a [Plan] is a
// list of moves with a text form. The search, plan files, annotations and plugins all speak it.
//
// A move keeps every instance of every statement and changes only their order, or how a loop is run.
// It knows neither what that costs nor whether it is legal; packages cost and legal say so. It fails
// only if the tree lacks the loops or the shape that it needs.
package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A Move is one step of a plan.
type Move struct {
	// Statement is the one whose loops are meant. If it is empty, they are those of each statement
	// that has all the loops which the action names.
	Statement string
	Action
}

// An Action is what a move does. Its text is what [Parse] reads.
type Action interface {
	fmt.Stringer
	apply(t *looptree.Tree, statement string) (*looptree.Tree, error)
}

func (m Move) String() string {
	if m.Statement == "" {
		return m.Action.String()
	}
	return m.Statement + ": " + m.Action.String()
}

// Apply returns t after the moves.
func Apply(t *looptree.Tree, moves ...Move) (*looptree.Tree, error) {
	for _, m := range moves {
		var err error
		if t, err = m.apply(t, m.Statement); err != nil {
			return nil, fmt.Errorf("'%s': %w", m, err)
		}
	}
	return t, nil
}

// A path leads from the root of a tree down to a piece.
type path []*looptree.Tree

// pathsTo returns the paths to the pieces that pass the test.
func pathsTo(t *looptree.Tree, test func(*looptree.Piece) bool) []path {
	var paths []path
	var walk func(p path)
	walk = func(p path) {
		last := p[len(p)-1]
		if last.Piece != nil && test(last.Piece) {
			paths = append(paths, slices.Clone(p))
		}
		for _, child := range last.Children {
			walk(append(p, child))
		}
	}
	walk(append(make(path, 0, 16), t))
	return paths
}

func (p path) piece() *looptree.Piece { return p[len(p)-1].Piece }

// row returns what the loop at a level is to the piece.
func (p path) row(level int) looptree.Row { return p[level].Loop.Rows[p.piece().Index] }

// find returns the level of the innermost loop that the piece knows by a name, or -1.
func (p path) find(name string) int {
	for level, t := range slices.Backward(p) {
		if t.Loop != nil && p.row(level).Name == name {
			return level
		}
	}
	return -1
}

// levels returns those of the named loops, or nil if one is missing.
func (p path) levels(names []string) []int {
	levels := make([]int, len(names))
	for i, name := range names {
		if levels[i] = p.find(name); levels[i] < 0 {
			return nil
		}
	}
	return levels
}

// replace returns the root with t in place of the tree at a level.
func (p path) replace(level int, t *looptree.Tree) *looptree.Tree {
	for ; level > 0; level-- {
		children := slices.Clone(p[level-1].Children)
		children[slices.Index(children, p[level])] = t
		t = p[level-1].With(children...)
	}
	return t
}

// An edit returns the root after a change at the loops on some levels of a path.
type edit func(p path, levels []int) (*looptree.Tree, error)

// atLoops makes an edit once at each place where the statement lies in all the named loops.
func atLoops(t *looptree.Tree, statement string, names []string, change edit) (*looptree.Tree, error) {
	var places []*looptree.Tree
	for _, p := range pathsTo(t, func(p *looptree.Piece) bool { return statement == "" || p.Is(statement) }) {
		levels := p.levels(names)
		if len(levels) == 0 || slices.Contains(places, p[slices.Max(levels)]) {
			continue
		}
		if places = append(places, p[slices.Max(levels)]); len(places) > 1 {
			// The edits so far have rebuilt the way to it.
			same := p.piece()
			now := pathsTo(t, func(p *looptree.Piece) bool { return p == same })
			if len(now) == 0 || now[0].levels(names) == nil {
				continue
			}
			p, levels = now[0], now[0].levels(names)
		}
		var err error
		if t, err = change(p, levels); err != nil {
			return nil, err
		}
	}
	switch {
	case len(places) > 0:
		return t, nil
	case statement == "":
		return nil, fmt.Errorf("no statement lies in %s", strings.Join(names, " and "))
	case len(pathsTo(t, func(p *looptree.Piece) bool { return p.Is(statement) })) == 0:
		return nil, noStatement(statement)
	}
	return nil, fmt.Errorf("%s does not lie in %s", statement, strings.Join(names, " and "))
}

func noStatement(name string) error { return fmt.Errorf("there is no statement %s", name) }

// atLoop replaces each named loop, and what it holds, by what change makes of that.
func atLoop(t *looptree.Tree, statement, name string, change func(*looptree.Tree) *looptree.Tree) (*looptree.Tree, error) {
	return atLoops(t, statement, []string{name}, func(p path, levels []int) (*looptree.Tree, error) {
		return p.replace(levels[0], change(p[levels[0]])), nil
	})
}

// A span is the children from first up to end of the tree at the end of a path.
type span struct {
	path
	first, end int
}

// spanOf returns the least span that holds the pieces of the paths, and the trees at the given level too.
func spanOf(paths []path, level int) span {
	shared := min(level, len(paths[0])-1)
	for _, p := range paths[1:] {
		for shared = min(shared, len(p)-1); shared > 0 && p[shared-1] != paths[0][shared-1]; {
			shared--
		}
	}
	if shared == 0 {
		root := &looptree.Tree{Children: []*looptree.Tree{paths[0][0]}}
		return span{path{root}, 0, 1}
	}
	siblings := paths[0][shared-1].Children
	return span{paths[0][:shared], slices.Index(siblings, paths[0][shared]), slices.Index(siblings, paths[len(paths)-1][shared]) + 1}
}

func (s span) tree() *looptree.Tree {
	return looptree.Sequence(s.path[len(s.path)-1].Children[s.first:s.end]...)
}

// with returns the root with t in place of the span.
func (s span) with(t *looptree.Tree) *looptree.Tree {
	level := len(s.path) - 1
	parent := s.path[level]
	return s.replace(level, parent.With(slices.Replace(slices.Clone(parent.Children), s.first, s.end, t)...))
}
