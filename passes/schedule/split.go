package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

const (
	// maxPieces bounds the parts that a split may leave.
	maxPieces = 14
	// panelWidth is a multiple of the sides of the register blocks, and small beside a usual matrix.
	panelWidth = 48
)

// A cut picks the instances whose other coordinates lie before, in or after the current tile of an
// axis. In a factorization or a solver only those inside depend on each other; the rest is a
// product. With tiles of one iteration it is index-set splitting.
type cut struct {
	along                 *axis
	before, inside, after cost.Coords
	// share is the part of the statement's density that falls to this cut.
	share float64
}

// A piece is a part for one size of tile.
type piece struct {
	*part
	size int64
}

type splitKey struct {
	along  *axis
	single bool
}

// work returns the instances of part as the cost model takes them.
func (p *planner) work(part *part, v view) *cost.Work {
	key := piece{part, 0}
	if part.cut != nil {
		key.size = v.strip
	}
	if p.works[key] == nil {
		w := part.work
		if part.cut != nil {
			w.Density *= part.cut.share
			w.Exact &^= part.cut.before | part.cut.inside | part.cut.after
			w.Even, w.Tied = part.cut.inside, [cost.MaxLoops]cost.Coords{}
			for c := range part.coords {
				if part.cut.inside.Has(c) {
					w.Extents[c] = min(w.Extents[c], float64(v.strip))
				}
			}
		}
		p.works[key], p.pieces[&w] = &w, key
	}
	return p.works[key]
}

// blocked returns the best plan that cuts g at the tiles of a sequential axis, or nil.
func (p *planner) blocked(g *group, v view) *cost.Nest {
	if !slices.ContainsFunc(g.origins(), (*origin).readsAcross) {
		return nil
	}
	c := p.choose(v)
	for _, x := range p.axesOf(g) {
		if x.parallel {
			continue
		}
		for _, size := range []int64{1, 8, panelWidth} {
			if p.extent(g, x, v) < 4*float64(size) {
				continue
			}
			if pieces := g.split(x, size == 1); pieces != nil {
				loop := x.loop()
				if size > 1 {
					loop.Tile = size
				}
				inner := v.inside(loop)
				inner.strip = size
				c.offer(cost.Around(p.plan(pieces, inner), loop), 1.02)
			}
		}
	}
	return c.best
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
	var parts []*part
	of := map[*part][]*part{}
	for _, p := range whole.parts {
		of[p] = p.cutAt(x, g.tiedTo(x, p.origin), single)
		parts = append(parts, of[p]...)
	}
	if len(parts) == len(g.parts) || len(parts) > maxPieces {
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
	if pieces := newGroup(parts, dependences, whole.outer); len(pieces.components()) > 1 {
		g.splits[key] = pieces
	}
	return g.splits[key]
}

// readsAcross reports whether o reads the array that it writes along another way than it writes it.
func (o *origin) readsAcross() bool {
	return slices.ContainsFunc(o.work.Refs, func(w *cost.Ref) bool {
		return w.Write && slices.ContainsFunc(o.work.Refs, func(r *cost.Ref) bool { return r.Array == w.Array && r.Uses != w.Uses })
	})
}

// tiedTo returns the other free coordinates of o that index a written array where x does.
func (g *group) tiedTo(x *axis, o *origin) []int {
	lead := x.leads[o.index]
	return slices.DeleteFunc(g.free(o), func(c int) bool {
		for _, mine := range o.work.Refs {
			for _, other := range g.parts {
				for _, theirs := range other.work.Refs {
					for d := 0; mine.Array == theirs.Array && (mine.Write || theirs.Write) && d < len(mine.Coefs); d++ {
						if c != lead && mine.Coefs[d][c] != 0 && theirs.Coefs[d][x.leads[other.index]] != 0 && !isSum(mine.Coefs[d]) {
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
func (p *part) cutAt(x *axis, coords []int, single bool) []*part {
	position := x.at(p.origin).ToPwAff()
	low, high, domain := position, position, p.domain
	if !single {
		space := p.domain.Space().Params().AddDims(isl.Param, 2)
		n := space.Dim(isl.Param)
		space = p.domain.Space().AlignParams(space.SetDimName(isl.Param, n-2, "tile_low").SetDimName(isl.Param, n-1, "tile_high"))
		low, high = space.Var(isl.Param, n-2).ToPwAff(), space.Var(isl.Param, n-1).ToPwAff()
		domain = domain.Intersect(low.LESet(position)).Intersect(position.LESet(high))
	}
	pieces := []*part{{p.origin, domain, &cut{along: x}}}
	for _, c := range coords {
		var finer []*part
		for _, piece := range pieces {
			for side := range 3 {
				k := *piece.cut
				*[]*cost.Coords{&k.before, &k.inside, &k.after}[side] |= 1 << c
				if domain := k.restrict(p.origin, piece.domain, low, high); !domain.IsEmpty() {
					finer = append(finer, &part{p.origin, domain, &k})
				}
			}
		}
		pieces = finer
	}
	for _, piece := range pieces {
		for _, other := range pieces {
			if other.cut.inside == piece.cut.inside {
				piece.cut.share++
			}
		}
		piece.cut.share = 1 / piece.cut.share
	}
	return pieces
}

// restrict returns the instances in domain that k picks, for a tile from low to high.
func (k *cut) restrict(o *origin, domain isl.Set, low, high isl.PwAff) isl.Set {
	for c, coord := range o.coords {
		// Coordinates are compared as the subscripts that they stand for.
		if o.falling.Has(c) != o.falling.Has(k.along.leads[o.index]) {
			coord = coord.Neg()
		}
		switch x := coord.ToPwAff(); {
		case k.before.Has(c):
			domain = domain.Intersect(x.LTSet(low))
		case k.inside.Has(c):
			domain = domain.Intersect(x.GESet(low)).Intersect(x.LESet(high))
		case k.after.Has(c):
			domain = domain.Intersect(x.GTSet(high))
		}
	}
	return domain
}

// instances returns the set of a piece in terms of its statement alone.
func (p piece) instances(a *isl.Arena) isl.Set {
	all := p.Times.Space().Domain().UniverseSet()
	if p.cut == nil {
		return all
	}
	size := a.Int(p.size)
	low := p.cut.along.at(p.origin).ScaleDownVal(size).Floor().ScaleVal(size)
	return p.cut.restrict(p.origin, all, low.ToPwAff(), low.AddConstantInt(int(p.size-1)).ToPwAff())
}
