package looptree

import "github.com/polly-go/polly-go/internal/base/isl"

// An Expr gives the iteration of a loop for the instances of one statement.
type Expr struct {
	op   op
	n    int64
	x, y *Expr
}

type op int

const (
	coordinate op = iota // number n
	counter              // of the source loop at depth n
	anchor               // subscript n of the anchor
	shift                // x + n
	sum                  // x + n·y
	quotient             // ⌊x / n⌋
)

// Coord returns coordinate c.
func Coord(c int) *Expr { return &Expr{op: coordinate, n: int64(c)} }

// Counter returns the counter of the source loop at a depth.
func Counter(depth int) *Expr { return &Expr{op: counter, n: int64(depth)} }

// Anchor returns subscript d of the statement's anchor.
func Anchor(d int) *Expr { return &Expr{op: anchor, n: int64(d)} }

// Shifted returns e + n.
func (e *Expr) Shifted(n int64) *Expr {
	if n == 0 {
		return e
	}
	return &Expr{op: shift, n: n, x: e}
}

// Plus returns e + factor·other.
func (e *Expr) Plus(factor int64, other *Expr) *Expr {
	return &Expr{op: sum, n: factor, x: e, y: other}
}

// Tiled returns ⌊e / size⌋.
func (e *Expr) Tiled(size int64) *Expr { return &Expr{op: quotient, n: size, x: e} }

// Untiled undoes [Expr.Tiled]. Any other expression is its own tile of size 1.
func (e *Expr) Untiled() (value *Expr, size int64) {
	if e.op == quotient {
		return e.x, e.n
	}
	return e, 1
}

// Equal reports whether two expressions are built alike.
func (e *Expr) Equal(other *Expr) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.op == other.op && e.n == other.n && e.x.Equal(other.x) && e.y.Equal(other.y)
}

// A Binding ties the expressions of one statement to isl.
type Binding struct {
	// Space holds all instances. Coords and Counters are functions on it, { Stmt[] -> [x] }.
	Space            isl.Set
	Coords, Counters []isl.Aff
	// Anchor has the subscripts of the anchor, likewise.
	Anchor []isl.Aff
	// Falling has the coordinates that are a subscript negated, since their loop counts down.
	Falling Coords
}

// Value returns e as { Stmt[] -> [x] }.
func (b *Binding) Value(a *isl.Arena, e *Expr) isl.Aff {
	switch e.op {
	case coordinate:
		return b.Coords[e.n]
	case counter:
		return b.Counters[e.n]
	case anchor:
		return b.Anchor[e.n]
	case shift:
		return b.Value(a, e.x).AddConstantInt(int(e.n))
	case sum:
		return b.Value(a, e.x).Add(b.Value(a, e.y).ScaleVal(a.Int(e.n)))
	}
	return b.Value(a, e.x).ScaleDownVal(a.Int(e.n)).Floor()
}

// Restrict returns the instances in domain that a cut picks, for a tile from low to high.
func (b *Binding) Restrict(domain isl.Set, cut *Cut, low, high isl.PwAff) isl.Set {
	for c, coord := range b.Coords {
		// Coordinates are compared as the subscripts that they stand for.
		if b.Falling.Has(c) != b.Falling.Has(cut.Coord) {
			coord = coord.Neg()
		}
		switch x := coord.ToPwAff(); {
		case cut.Before.Has(c):
			domain = domain.Intersect(x.LTSet(low))
		case cut.Inside.Has(c):
			domain = domain.Intersect(x.GESet(low)).Intersect(x.LESet(high))
		case cut.After.Has(c):
			domain = domain.Intersect(x.GTSet(high))
		}
	}
	return domain
}
