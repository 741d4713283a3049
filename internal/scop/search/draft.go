package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A draft is some moves for a site, and the tree that they make. Its methods add to it, and call loops
// by the names that the heaviest statement has for them. An empty name stands for no loop.
type draft struct {
	*site
	tree     *looptree.Tree
	moves    []moves.Move
	heaviest *piece
	// cycles is its price, or 0 until that is known.
	cycles float64
}

// draft starts one with no moves.
func (s *site) draft() *draft { return &draft{site: s, tree: s.start, heaviest: s.g.heaviest()} }

func (d *draft) clone() *draft {
	return &draft{site: d.site, tree: d.tree, moves: slices.Clip(d.moves), heaviest: d.heaviest}
}

func (d *draft) apply(m moves.Move) *draft {
	d.tree, d.moves = mustApply(d.tree, m), append(d.moves, m)
	return d
}

// mustApply is for the moves of the search, which fit by construction.
func mustApply(t *looptree.Tree, m moves.Move) *looptree.Tree {
	t, err := moves.Apply(t, m)
	if err != nil {
		panic(err)
	}
	return t
}

// do makes a move on loops around the heaviest statement.
func (d *draft) do(action moves.Action) *draft {
	return d.apply(moves.Move{Statement: d.heaviest.label, Action: action})
}

// outermost puts a loop along x around all others.
func (d *draft) outermost(x *axis) *draft { return d.lead(d.align(x), x) }

// lead puts a loop along x, or over its tiles, first. That it carried nothing inside the others does not make it parallel there.
func (d *draft) lead(loop string, x *axis) *draft {
	d.order(loop)
	if l := d.tree.Loop; l != nil && l.Parallel && !x.parallel {
		sequential := *l
		sequential.Parallel = false
		d.tree = looptree.Around(d.tree.Body(), &sequential)
	}
	return d
}

// knowParallel tells the cost model what the dependences have shown. It is no part of the plan.
func (d *draft) knowParallel(loop string) {
	d.tree = mustApply(d.tree, moves.Move{Statement: d.heaviest.label, Action: moves.Parallel{Loop: loop}})
}

func (d *draft) nameOf(l *looptree.Loop) string { return l.Rows[d.heaviest.index].Name }

// band returns the loops around all of the draft, outermost first.
func (d *draft) band() []*looptree.Loop {
	t := d.tree
	if t.Edges != nil {
		t = t.Body()
	}
	band, _ := t.Band()
	return band
}

// loop returns the one of the band with a name.
func (d *draft) loop(name string) *looptree.Loop {
	band := d.band()
	return band[slices.IndexFunc(band, func(l *looptree.Loop) bool { return d.nameOf(l) == name })]
}

// order makes some loops of the band the outermost ones.
func (d *draft) order(loops ...string) *draft {
	var now, wanted []string
	for _, l := range d.band() {
		now = append(now, d.nameOf(l))
	}
	for _, name := range slices.Concat(loops, now) {
		if name != "" && !slices.Contains(wanted, name) {
			wanted = append(wanted, name)
		}
	}
	first, end := 0, len(now)
	for first < end && wanted[first] == now[first] {
		first++
	}
	for first < end && wanted[end-1] == now[end-1] {
		end--
	}
	if first == end {
		return d
	}
	return d.do(moves.Order{Loops: wanted[first:end]})
}

// tile returns the name of a loop over tiles of one in the band.
func (d *draft) tile(loop string, size int64) string {
	name := moves.TileName(loop, size)
	if !slices.ContainsFunc(d.band(), func(l *looptree.Loop) bool { return d.nameOf(l) == name }) {
		d.do(moves.Tile{Loops: moves.Alignment{{Loop: loop}}, Size: size})
	}
	return name
}

// tileIfLong is tile, but makes no loop if the one given is sure to be no longer than a tile.
func (d *draft) tileIfLong(loop string, size int64) string {
	if extent, certain := d.reach(coordsOf(d.loop(loop))); certain && extent <= 1.5*float64(size) {
		return ""
	}
	return d.tile(loop, size)
}

func (d *draft) vectorize(loop string, lanes int) *draft {
	if lanes < 2 {
		return d
	}
	return d.do(moves.Vectorize{Loop: loop, Lanes: lanes})
}

func (d *draft) jam(loop string, copies int) *draft {
	if copies < 2 {
		return d
	}
	return d.do(moves.Jam{Loop: loop, Copies: copies})
}

// align makes x a loop of the band, and returns its name.
func (d *draft) align(x *axis) string {
	name := d.name(x)
	if !d.hasLoop(x) {
		d.apply(moves.Move{Action: moves.Fuse{Loops: d.alignment(x)}})
	}
	if x.parallel {
		d.knowParallel(name)
	}
	return name
}

// tileAll adds a loop over tiles of x to the band, and returns its name.
func (d *draft) tileAll(x *axis, size int64) string {
	name := moves.TileName(d.name(x), size)
	if d.hasLoop(x) {
		d.tile(d.name(x), size)
	} else {
		d.apply(moves.Move{Action: moves.Tile{Loops: d.alignment(x), Size: size}})
	}
	if x.parallel {
		d.knowParallel(name)
	}
	return name
}

// name returns that of the source loop which x runs over.
func (s *site) name(x *axis) string {
	index := s.g.heaviest().index
	return s.named[index].Dims[x.coords[index]].Loop
}

// hasLoop reports whether x is in the band already.
func (d *draft) hasLoop(x *axis) bool {
	return x.skews == nil && slices.ContainsFunc(d.band(), func(l *looptree.Loop) bool {
		return !slices.ContainsFunc(d.g.pieces, func(p *piece) bool {
			row, c := l.Rows[p.index], x.coords[p.index]
			return row.Coord != c || !row.Value.Equal(looptree.Coord(c).Shifted(int64(x.shifts[p.index])))
		})
	})
}

// alignment returns x in the terms of a move.
func (d *draft) alignment(x *axis) moves.Alignment {
	var all moves.Alignment
	for _, p := range d.g.pieces {
		// A statement that lies in no loop of the axis is placed by time alone.
		dims, own := d.named[p.index].Dims, x.coords[p.index]
		if own < 0 {
			own = d.g.free(p.statement)[0]
		}
		sum := moves.Aligned{Loop: dims[own].Loop, Shift: int64(x.shifts[p.index]), Subscript: x.edges[p.statement]}
		for c, factor := range x.skews[p.statement] {
			if c == own {
				factor--
			}
			if factor != 0 {
				sum.Skew = append(sum.Skew, moves.Term{Factor: factor, Loop: dims[c].Loop})
			}
		}
		i := slices.IndexFunc(all, func(a moves.Aligned) bool {
			return a.Loop == sum.Loop && a.Shift == sum.Shift && a.Subscript == sum.Subscript && slices.Equal(a.Skew, sum.Skew)
		})
		if i < 0 {
			i, all = len(all), append(all, sum)
		}
		all[i].Statements = append(all[i].Statements, p.label)
	}
	return all
}

// inside settles the first loops of the draft, and has what lies in them planned as the group g.
func (d *draft) inside(count int, g *group, strip int64, plan func(*site) *draft) *draft {
	loops, body := d.band()[:count], d.tree
	for range count {
		body = body.Body()
	}
	inner := plan(&site{nest: d.nest, g: g, outer: slices.Concat(d.outer, loops), strip: strip, start: body})
	d.tree, d.moves = looptree.Around(inner.tree, loops...), append(d.moves, inner.moves...)
	return d
}
