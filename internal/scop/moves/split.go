package moves

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// Sides returns the words for where a coordinate lies, seen from a tile.
func Sides() []string { return []string{"before", "inside", "after"} }

// Split cuts the move's statement into pieces, by whether some of its loops are before, inside or after
// the current tile of another. At a loop that is not over tiles, that is index-set splitting.
//
//	for k            S: split j at k into before inside after      for k
//	  for j  S(k, j)                    ==>                          for j  { S.before if j < k
//	                                                                          S.inside if j == k
//	                                                                          S.after  if j > k }
type Split struct {
	Loops []string
	At    string
	// Into has for each piece that is not empty one side for each loop, such as "before.inside".
	Into []string
}

func (s Split) String() string {
	return fmt.Sprint("split ", strings.Join(s.Loops, " "), " at ", s.At, " into ", strings.Join(s.Into, " "))
}

func (s Split) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	paths := pathsTo(t, func(p *looptree.Piece) bool { return p.Is(statement) })
	switch {
	case statement == "":
		return nil, errors.New("name the statement to split")
	case len(paths) == 0:
		return nil, noStatement(statement)
	case paths[0].piece().Cut != nil:
		return nil, fmt.Errorf("%s is split already", statement)
	case paths[0].find(s.At) < 0:
		return nil, fmt.Errorf("%s does not lie in %s", statement, s.At)
	}
	p := paths[0]
	var pieces []*looptree.Tree
	for _, sides := range s.Into {
		cut, err := s.cut(p, strings.Split(sides, "."))
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, &looptree.Tree{Piece: &looptree.Piece{Statement: p.piece().Statement, Label: statement + "." + sides, Cut: cut}})
	}
	for _, piece := range pieces {
		for _, other := range pieces {
			if other.Piece.Cut.Inside == piece.Piece.Cut.Inside {
				piece.Piece.Cut.Peers++
			}
		}
	}
	return p.replace(len(p)-1, looptree.Sequence(pieces...)), nil
}

func (s Split) cut(p path, sides []string) (*looptree.Cut, error) {
	if len(sides) != len(s.Loops) {
		return nil, fmt.Errorf("%s does not give one side for each loop", strings.Join(sides, "."))
	}
	row := p.row(p.find(s.At))
	cut := &looptree.Cut{Coord: row.Coord}
	cut.Along, cut.Size = row.Value.Untiled()
	for i, name := range s.Loops {
		c := slices.IndexFunc(p.piece().Dims, func(d looptree.Dim) bool { return d.Loop == name })
		if c < 0 {
			return nil, fmt.Errorf("%s is no source loop around %s", name, p.piece().Label)
		}
		side := slices.Index(Sides(), sides[i])
		if side < 0 {
			return nil, fmt.Errorf("%s is not before, inside or after", sides[i])
		}
		*[]*looptree.Coords{&cut.Before, &cut.Inside, &cut.After}[side] |= 1 << c
	}
	return cut, nil
}

// Peel takes off a loop the first and last iterations, in which subscripts are clamped or taps of a window
// are skipped. They get their own copy of the loops from At inward, which later moves leave as it is.
//
//	for j  S(a[max(j - 1, 0)])     peel j at j  ==>     for j from 1  S(a[j - 1])
//	                                                    S(a[0])
type Peel struct{ Loop, At string }

func (p Peel) String() string { return "peel " + p.Loop + " at " + p.At }

func (p Peel) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return atLoops(t, statement, []string{p.Loop, p.At}, func(to path, levels []int) (*looptree.Tree, error) {
		along, whole := to[levels[0]], to[levels[1]]
		if levels[0] < levels[1] || len(along.Pieces()) < len(whole.Pieces()) {
			return nil, fmt.Errorf("%s must lie in %s, around all its statements", p.Loop, p.At)
		}
		return to.replace(levels[1], &looptree.Tree{Children: whole.Items(), Edges: &looptree.Edges{Along: along.Loop, Tree: whole}}), nil
	})
}
