// Package looptree is the cheap form of a schedule: loops with names and marks, around statements.
//
// A [Tree] holds no isl object and is never modified, so the search can make thousands that share
// their parts. Package moves rewrites trees, package cost prices them, and [Lowering] turns the
// chosen one into the schedule of a model.
//
//	for i {                              L1
//	  for j  C[i][j] *= beta               L2 S0
//	  for k                                L3
//	    for j  C[i][j] += A[i][k]*…          L4 S1
//	}
//
// Each statement has one coordinate for each source loop around it, and knows every loop of the
// tree by a name of its own: once L2 and L4 are fused, S0 calls that loop L2, and S1 calls it L4.
package looptree

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
)

// Coords is a set of a statement's coordinates, one bit each.
type Coords uint

// Has reports whether the set holds coordinate c; it never holds a negative one.
func (s Coords) Has(c int) bool { return c >= 0 && s>>c&1 == 1 }

// Count returns the number of coordinates.
func (s Coords) Count() int { return bits.OnesCount(uint(s)) }

// A Statement is what a tree knows of one statement of the model.
type Statement struct {
	Name string
	// Index numbers the statements of a nest from 0.
	Index int
	Dims  []Dim
	Reads []Read
	// Rank counts the subscripts of its anchor: the element that it writes, or failing that reads.
	Rank int
}

// A Dim is a source loop around a statement. Its coordinate is the subscript that the loop runs
// over: `for (k = i+1; …)` counts k-i-1, but its coordinate is k.
type Dim struct {
	Loop string
	// The coordinate is the counter plus Offset plus a function of outer counters and parameters.
	// Basis is equal for statements in which that function is.
	Basis  string
	Offset int64
}

// A Read is an access that a plan can name.
type Read struct {
	Name   string
	Access int
}

// A Piece is the instances of a statement, or after a split some of them.
type Piece struct {
	*Statement
	// Label is the statement's name, with a suffix for each side of the cut.
	Label string
	Cut   *Cut
}

// Is reports whether label names the piece, or the statement that it is a part of.
func (p *Piece) Is(label string) bool { return p.Label == label || p.Name == label }

// A Cut picks the instances whose coordinates lie before, in or after the current tile of a loop.
type Cut struct {
	// Along is the value that the tiles of Size are cut from, and Coord the coordinate that it runs over.
	Along                 *Expr
	Coord                 int
	Size                  int64
	Before, Inside, After Coords
	// Peers counts the pieces of the statement that have the same coordinates inside.
	Peers int
}

// A Loop is one dimension of the schedule, with its marks.
type Loop struct {
	scop.Loop
	// Rows is indexed by statement, and means nothing for those outside the loop.
	Rows []Row
	// Tile is how many values of a coordinate one iteration covers, or 0 for single values.
	Tile int64
	// Source is set while the loop orders its statements as one of the source does.
	Source *Source
}

// A Row is what a loop is to one statement.
type Row struct {
	Name  string
	Value *Expr
	// Coord is the coordinate that the loop runs over, or -1 if it is Fixed.
	Coord int
	Fixed *Fixed
}

// Fixed says that a fused loop further out has taken over the coordinate of a row.
type Fixed struct {
	By *Loop
	// Among rows of one Basis, the value of By is that of the row plus Lag.
	Basis string
	Lag   int64
}

// A Tree is a piece, a loop around children, or with neither a sequence of them. Children that are
// sequences have Edges.
type Tree struct {
	Loop     *Loop
	Piece    *Piece
	Children []*Tree
	Edges    *Edges
}

// Edges confines the children of a sequence to the interior of a loop: the iterations in which no
// subscript is clamped and no tap of a window is skipped.
type Edges struct {
	Along *Loop
	// Tree runs the other iterations. Moves do not reach it.
	Tree *Tree
}

func (t *Tree) isSequence() bool { return t.Loop == nil && t.Piece == nil && t.Edges == nil }

// Items returns the trees that t runs in turn: itself, unless it is a plain sequence.
func (t *Tree) Items() []*Tree {
	if t.isSequence() {
		return t.Children
	}
	return []*Tree{t}
}

// Sequence returns the trees one after the other.
func Sequence(trees ...*Tree) *Tree {
	var items []*Tree
	for _, t := range trees {
		items = append(items, t.Items()...)
	}
	if len(items) == 1 {
		return items[0]
	}
	return &Tree{Children: items}
}

// Around returns body inside the loops, outermost first.
func Around(body *Tree, loops ...*Loop) *Tree {
	for _, l := range slices.Backward(loops) {
		body = &Tree{Loop: l, Children: body.Items()}
	}
	return body
}

// Body returns the children of t as one tree.
func (t *Tree) Body() *Tree { return Sequence(t.Children...) }

// With returns t with other children.
func (t *Tree) With(children ...*Tree) *Tree {
	if t.isSequence() {
		return Sequence(children...)
	}
	return &Tree{Loop: t.Loop, Edges: t.Edges, Children: Sequence(children...).Items()}
}

// Band returns the loops that enclose all of t, outermost first, and what lies in the last.
func (t *Tree) Band() (loops []*Loop, body *Tree) {
	for t.Loop != nil {
		loops, t = append(loops, t.Loop), t.Body()
	}
	return loops, t
}

// Any reports whether t or a tree in it passes the test.
func (t *Tree) Any(test func(*Tree) bool) bool {
	return test(t) || slices.ContainsFunc(t.Children, func(child *Tree) bool { return child.Any(test) })
}

// HasLoop reports whether t is or holds a loop.
func (t *Tree) HasLoop() bool { return t.Any(func(t *Tree) bool { return t.Loop != nil }) }

// Pieces returns the pieces of t in their order.
func (t *Tree) Pieces() []*Piece {
	var pieces []*Piece
	t.Any(func(t *Tree) bool {
		if t.Piece != nil {
			pieces = append(pieces, t.Piece)
		}
		return false
	})
	return pieces
}

// Filter returns t with only the pieces to keep, and without the loops that then order nothing.
func (t *Tree) Filter(keep func(*Piece) bool) *Tree {
	if t.Piece != nil && keep(t.Piece) {
		return t
	}
	var kept []*Tree
	for _, child := range t.Children {
		kept = append(kept, child.Filter(keep).Items()...)
	}
	switch {
	case t.Loop != nil:
		return Enclose(Sequence(kept...), t.Loop)
	case t.Edges != nil && len(kept) > 0:
		return &Tree{Children: kept, Edges: &Edges{t.Edges.Along, t.Edges.Tree.Filter(keep)}}
	}
	return Sequence(kept...)
}

// String returns the shape of t, such as "L1(L2(S0) L3(L4(S1)))".
func (t *Tree) String() string {
	if t.Piece != nil {
		return t.Piece.Label
	}
	var children []string
	for _, child := range t.Children {
		children = append(children, child.String())
	}
	body := strings.Join(children, " ")
	if pieces := t.Pieces(); t.Loop != nil && len(pieces) > 0 {
		return t.Loop.Rows[pieces[0].Index].Name + "(" + body + ")"
	}
	return body
}
