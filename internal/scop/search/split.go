package search

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

const (
	// maxPieces bounds the pieces that a split may leave.
	maxPieces = 14
	// panelWidth is a multiple of the sides of the register blocks, and small beside a usual matrix.
	panelWidth = 48
)

type splitKey struct {
	along  *axis
	single bool
}

// splitAtTiles cuts statements by whether their other loops lie before, in or after the current tile of
// a sequential one. In a factorization or a solver only the pieces inside depend on each other:
//
//	for k                               for each tile K of k
//	  for i > k, j > k          ==>       i or j in K:  as before
//	    A[i][j] -= A[i][k]*A[k][j]        i, j past K:  a matrix product
func splitAtTiles(s *site, c *choice) {
	if !s.isCyclic() || s.strip > 0 || s.isSpent() || !slices.ContainsFunc(s.g.pieces, (*piece).readsAcross) {
		return
	}
	best := s.choose()
	for _, x := range s.axesOf(s.g) {
		for _, size := range []int64{1, 8, panelWidth} {
			if x.parallel || s.extent(x.coords) < 4*float64(size) || !s.g.picksRows(x) {
				continue
			}
			pieces := s.g.split(x, size == 1)
			if pieces == nil {
				continue
			}
			d := s.draft()
			if size == 1 {
				d.outermost(x)
			} else {
				d.lead(d.tileAll(x, size), x)
			}
			best.offer(d.split(pieces).inside(1, pieces, size, (*site).plan), margin)
		}
	}
	c.offer(best.draft, margin)
}

// picksRows reports whether x is a subscript by itself, as a pivot is. The length of an interval is none, and
// what lies before or after it means nothing.
func (g *group) picksRows(x *axis) bool {
	return g.anyRef(func(st *statement, r *cost.Ref) bool {
		c := x.coords[st.index]
		return c >= 0 && slices.ContainsFunc(r.Coefs, func(coefs [cost.MaxLoops]int64) bool {
			others := coefs
			others[c] = 0
			return coefs[c] != 0 && others == [cost.MaxLoops]int64{}
		})
	})
}

// split cuts the statements at the outermost loop, into the pieces of g.
func (d *draft) split(g *group) *draft {
	at := d.tree.Loop
	for _, st := range g.statements() {
		split := moves.Split{At: at.Rows[st.index].Name}
		for _, p := range g.pieces {
			if p.statement != st || p.label == st.Stmt.Name {
				continue
			}
			split.Into, split.Loops = append(split.Into, strings.TrimPrefix(p.label, st.Stmt.Name+".")), nil
			for c, dim := range d.named[st.index].Dims {
				if (p.cut.Before | p.cut.Inside | p.cut.After).Has(c) {
					split.Loops = append(split.Loops, dim.Loop)
				}
			}
		}
		if len(split.Into) > 0 {
			d.apply(moves.Move{Statement: st.Stmt.Name, Action: split})
		}
	}
	return d
}

// split returns the pieces of g within one tile of x, or within a single iteration. It returns nil
// if they could not be given separate loops.
func (g *group) split(x *axis, single bool) *group {
	key := splitKey{x, single}
	if pieces, known := g.splits[key]; known {
		return pieces
	}
	g.splits[key] = nil
	whole := g
	if single {
		// Where one iteration falls apart by itself, there is no point to cut out.
		if whole = g.within(x); !slices.ContainsFunc(whole.dependences, func(d *dependence) bool { return d.from == d.to && d.from.readsAcross() }) {
			return nil
		}
	}
	var pieces []*piece
	of := map[*piece][]*piece{}
	for _, p := range whole.pieces {
		of[p] = p.cutAt(x, g.tiedTo(x, p.statement), single)
		pieces = append(pieces, of[p]...)
	}
	if len(pieces) == len(g.pieces) || len(pieces) > maxPieces {
		return nil
	}
	var dependences []*dependence
	for _, d := range whole.dependences {
		for _, from := range of[d.from] {
			leaving := d.pairs.IntersectDomain(from.domain)
			for _, to := range of[d.to] {
				if kept := d.restricted(from, to, leaving.IntersectRange(to.domain)); kept != nil {
					dependences = append(dependences, kept)
				}
			}
		}
	}
	if split := newGroup(pieces, dependences, whole.outer); len(split.components()) > 1 {
		g.splits[key] = split
	}
	return g.splits[key]
}

// readsAcross reports whether st reads the array that it writes along another way than it writes it.
func (st *statement) readsAcross() bool {
	return slices.ContainsFunc(st.box.Refs, func(w *cost.Ref) bool {
		return w.Write && slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Array == w.Array && r.Uses != w.Uses })
	})
}

// tiedTo returns the other free coordinates of st that index a written array where x does.
func (g *group) tiedTo(x *axis, st *statement) []int {
	coord := x.coords[st.index]
	return slices.DeleteFunc(g.free(st), func(c int) bool {
		for _, mine := range st.box.Refs {
			for _, other := range g.pieces {
				for _, theirs := range other.box.Refs {
					for d := 0; mine.Array == theirs.Array && (mine.Write || theirs.Write) && d < len(mine.Coefs); d++ {
						if c != coord && mine.Coefs[d][c] != 0 && theirs.Coefs[d][x.coords[other.index]] != 0 && !isSum(mine.Coefs[d]) {
							return false
						}
					}
				}
			}
		}
		return true
	})
}

// cutAt returns the pieces of p that are not empty. The bounds of a tile are two new parameters,
// so the pieces need no division and hold for any size.
func (p *piece) cutAt(x *axis, coords []int, single bool) []*piece {
	position := x.at(p.statement).ToPwAff()
	low, high, domain := position, position, p.domain
	if !single {
		space := p.domain.Space().Params().AddDims(isl.Param, 2)
		n := space.Dim(isl.Param)
		space = p.domain.Space().AlignParams(space.SetDimName(isl.Param, n-2, "tile_low").SetDimName(isl.Param, n-1, "tile_high"))
		low, high = space.Var(isl.Param, n-2).ToPwAff(), space.Var(isl.Param, n-1).ToPwAff()
		domain = domain.Intersect(low.LESet(position)).Intersect(position.LESet(high))
	}
	pieces := []*piece{{p.statement, p.label, domain, &looptree.Cut{Coord: x.coords[p.index]}}}
	for _, c := range coords {
		var finer []*piece
		for _, coarse := range pieces {
			for side, word := range moves.Sides() {
				cut := *coarse.cut
				*[]*looptree.Coords{&cut.Before, &cut.Inside, &cut.After}[side] |= 1 << c
				if domain := p.Restrict(coarse.domain, &cut, low, high); !domain.IsEmpty() {
					finer = append(finer, &piece{p.statement, coarse.label + "." + word, domain, &cut})
				}
			}
		}
		pieces = finer
	}
	return pieces
}
