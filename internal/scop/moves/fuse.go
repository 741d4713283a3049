package moves

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// An Alignment lines up the loops of several statements, as in "S0(L2) S1,S2(L4+1)".
type Alignment []Aligned

// Aligned is a sum of loops of some statements.
type Aligned struct {
	// Statements may be empty, for all that lie in the first loop.
	Statements []string
	// Loop gives the sum its name, and is the loop that it runs over.
	Loop  string
	Skew  []Term
	Shift int64
	// Subscript, unless 0, adds that one of the element that the statement writes, as in "L1+@1". It places
	// a border, which has no loop along its subscript.
	Subscript int
}

// A Term is a multiple of a loop.
type Term struct {
	Factor int64
	Loop   string
}

func (a Aligned) String() string {
	text := a.Loop
	for _, term := range a.Skew {
		text += fmt.Sprintf("%+d*%s", term.Factor, term.Loop)
	}
	if a.Subscript > 0 {
		text += fmt.Sprint("+@", a.Subscript)
	}
	if text = strings.ReplaceAll(text, "+1*", "+"); a.Shift != 0 {
		text += fmt.Sprintf("%+d", a.Shift)
	}
	if len(a.Statements) == 0 {
		return text
	}
	return strings.Join(a.Statements, ",") + "(" + text + ")"
}

func (a Alignment) String() string {
	var words []string
	for _, aligned := range a {
		words = append(words, aligned.String())
	}
	return strings.Join(words, " ")
}

// pathsOf returns the paths to the pieces that a concerns, and its part for each.
func (a Alignment) pathsOf(t *looptree.Tree) (paths []path, parts []Aligned, err error) {
	used := make([]bool, len(a))
	for _, p := range pathsTo(t, func(*looptree.Piece) bool { return true }) {
		if i := slices.IndexFunc(a, func(part Aligned) bool {
			return slices.ContainsFunc(part.Statements, p.piece().Is) || len(part.Statements) == 0 && p.find(part.Loop) >= 0
		}); i >= 0 {
			paths, parts, used[i] = append(paths, p), append(parts, a[i]), true
		}
	}
	if i := slices.Index(used, false); i >= 0 {
		return nil, nil, fmt.Errorf("%s matches no statement", a[i])
	}
	return paths, parts, nil
}

// loop returns the loop that a describes, and the span of t that it has to enclose.
func (a Alignment) loop(t *looptree.Tree) (*looptree.Loop, span, error) {
	paths, parts, err := a.pathsOf(t)
	if err != nil {
		return nil, span{}, err
	}
	l, top := &looptree.Loop{}, math.MaxInt
	for i, p := range paths {
		names := []string{parts[i].Loop}
		for _, term := range parts[i].Skew {
			names = append(names, term.Loop)
		}
		levels := p.levels(names)
		if levels == nil {
			return nil, span{}, fmt.Errorf("%s does not lie in %s", p.piece().Label, strings.Join(names, " and "))
		}
		value := p.subscript(levels[0])
		for k, term := range parts[i].Skew {
			value = value.Plus(term.Factor, p.subscript(levels[k+1]))
		}
		if d := parts[i].Subscript; d > p.piece().Rank {
			return nil, span{}, fmt.Errorf("%s has no subscript %d", p.piece().Label, d)
		} else if d > 0 {
			value = value.Plus(1, looptree.Anchor(d-1))
		}
		if l.Rows == nil {
			l.Rows, l.Tile = make([]looptree.Row, len(p[levels[0]].Loop.Rows)), p[levels[0]].Loop.Tile
		}
		l.Rows[p.piece().Index] = looptree.Row{Name: parts[i].Loop, Value: value.Shifted(parts[i].Shift), Coord: p.row(levels[0]).Coord}
		top = min(top, slices.Min(levels))
	}
	place := spanOf(paths, top)
	for _, p := range place.tree().Pieces() {
		if !slices.ContainsFunc(paths, func(other path) bool { return other.piece() == p }) {
			return nil, span{}, fmt.Errorf("%s is in the way", p.Label)
		}
	}
	return l, place, nil
}

// subscript returns the value by which the loop at a level is lined up with others.
func (p path) subscript(level int) *looptree.Expr {
	if source := p[level].Loop.Source; source != nil {
		return looptree.Coord(source.Depth)
	}
	return p.row(level).Value
}

// Fuse makes one loop of several, lined up by the subscripts that they run over. It stands just inside
// the loops that enclose them all, and within one of its iterations the order stays as it was.
//
//	for i  S(i)        fuse i j+1       for i  { S(i); T(i - 1) }
//	for j  T(j)           ==>
type Fuse struct{ Loops Alignment }

func (f Fuse) String() string { return "fuse " + f.Loops.String() }

func (f Fuse) apply(t *looptree.Tree, _ string) (*looptree.Tree, error) {
	if slices.ContainsFunc(f.Loops, func(part Aligned) bool { return len(part.Skew)+part.Subscript > 0 }) {
		return nil, errors.New("only single loops can be fused; skew them first")
	}
	fused, place, err := f.Loops.loop(t)
	if err != nil {
		return nil, err
	}
	whole := place.tree()
	if whole.Any(func(t *looptree.Tree) bool { return t.Edges != nil }) {
		return nil, errors.New("a peeled loop is in the way")
	}
	paths, parts, err := f.Loops.pathsOf(whole)
	if err != nil {
		return nil, err
	}
	left := map[*looptree.Tree]*looptree.Loop{}
	for i, p := range paths {
		old, st := p[p.find(parts[i].Loop)], p.piece().Statement
		if left[old] == nil {
			left[old] = old.Loop.Copy()
		}
		fixed := &looptree.Fixed{By: fused, Lag: parts[i].Shift}
		if source := old.Loop.Source; source != nil {
			fixed.Basis, fixed.Lag = st.Dims[source.Depth].Basis, fixed.Lag+st.Dims[source.Depth].Offset
		}
		left[old].Rows[st.Index] = looptree.Row{Name: parts[i].Loop + ".rest", Value: old.Loop.Rows[st.Index].Value, Coord: -1, Fixed: fixed}
	}
	return place.with(looptree.Around(withLoops(whole, left), fused)), nil
}

// withLoops returns t with other loops at some of its nodes.
func withLoops(t *looptree.Tree, loops map[*looptree.Tree]*looptree.Loop) *looptree.Tree {
	if t.Piece != nil {
		return t
	}
	children := make([]*looptree.Tree, len(t.Children))
	for i, child := range t.Children {
		children[i] = withLoops(child, loops)
	}
	if l := loops[t]; l != nil {
		return looptree.Enclose(looptree.Sequence(children...), l)
	}
	return t.With(children...)
}

// Tile puts a loop over tiles around a loop. The new one is called as [TileName] says.
//
//	for i  S(i)     tile i 8  ==>     for t
//	                                    for i in 8*t .. 8*t + 7  S(i)
//
// Several loops, or skewed ones, get one loop over tiles together, and stay as they are inside it.
type Tile struct {
	Loops Alignment
	Size  int64
}

// TileName returns the name of the loop over tiles of another.
func TileName(loop string, size int64) string { return loop + "/" + strconv.FormatInt(size, 10) }

func (c Tile) String() string { return fmt.Sprint("tile ", c.Loops, " ", c.Size) }

func (c Tile) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	if first := c.Loops[0]; len(c.Loops) == 1 && len(first.Statements)+len(first.Skew)+first.Subscript == 0 && first.Shift == 0 {
		return atLoop(t, statement, first.Loop, func(t *looptree.Tree) *looptree.Tree { return c.around(t, t.Loop) })
	}
	l, place, err := c.Loops.loop(t)
	if err != nil {
		return nil, err
	}
	return place.with(c.around(place.tree(), l)), nil
}

func (c Tile) around(t *looptree.Tree, l *looptree.Loop) *looptree.Tree {
	tiles := &looptree.Loop{Rows: make([]looptree.Row, len(l.Rows)), Tile: c.Size * max(l.Tile, 1)}
	tiles.Parallel = l.Parallel
	for _, st := range t.Statements() {
		row := l.Rows[st.Index]
		tiles.Rows[st.Index] = looptree.Row{Name: TileName(row.Name, c.Size), Value: row.Value.Tiled(c.Size), Coord: row.Coord}
	}
	return looptree.Around(t, tiles)
}
