package moves

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// Distribute runs groups of statements one after the other, each in its own copy of a loop and of
// those inside it. Without groups, each thing in the loop is one. Without a loop, the groups still
// share all loops that enclose the lot.
//
//	for i  { S(i); T(i) }     distribute i T | S  ==>     for i  T(i)
//	                                                      for i  S(i)
type Distribute struct {
	Loop   string
	Groups [][]string
}

func (d Distribute) String() string {
	var groups []string
	for _, group := range d.Groups {
		groups = append(groups, strings.Join(group, " "))
	}
	return strings.Join(strings.Fields("distribute "+d.Loop+" "+strings.Join(groups, " | ")), " ")
}

func (d Distribute) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	if len(d.Groups) == 0 {
		return atLoop(t, statement, d.Loop, func(t *looptree.Tree) *looptree.Tree {
			var copies []*looptree.Tree
			for _, child := range t.Children {
				copies = append(copies, looptree.Enclose(child, t.Loop))
			}
			return looptree.Sequence(copies...)
		})
	}
	groupOf := func(p *looptree.Piece) int {
		return slices.IndexFunc(d.Groups, func(group []string) bool { return slices.ContainsFunc(group, p.Is) })
	}
	paths := pathsTo(t, func(p *looptree.Piece) bool { return groupOf(p) >= 0 })
	for _, name := range slices.Concat(d.Groups...) {
		if !slices.ContainsFunc(paths, func(p path) bool { return p.piece().Is(name) }) {
			return nil, noStatement(name)
		}
	}
	level := math.MaxInt
	if d.Loop != "" {
		// The name is the one that the first statement listed has for it.
		first := paths[slices.IndexFunc(paths, func(p path) bool { return p.piece().Is(d.Groups[0][0]) })]
		if level = first.find(d.Loop); level < 0 {
			return nil, fmt.Errorf("%s does not lie in %s", d.Groups[0][0], d.Loop)
		}
	}
	place := spanOf(paths, level)
	whole := place.tree()
	for _, p := range whole.Pieces() {
		if groupOf(p) < 0 {
			return nil, fmt.Errorf("%s is among them, but in no group", p.Label)
		}
	}
	var copies []*looptree.Tree
	for i := range d.Groups {
		copies = append(copies, whole.Filter(func(p *looptree.Piece) bool { return groupOf(p) == i }))
	}
	return place.with(looptree.Sequence(copies...)), nil
}
