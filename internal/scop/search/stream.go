package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// streamed returns the best draft with a parallel axis innermost, where it runs along rows.
func (k *kernel) streamed() *draft {
	c := k.choose()
	for _, x := range slices.Backward(k.parallel) {
		for _, propose := range []func(*choice, *axis){k.plainRows, k.tiledRows, k.strips, k.rowsInStep, k.termsInStep} {
			propose(c, x)
		}
	}
	return c.draft
}

// innermost finishes a draft with some loops outside the core, and x inside it.
func (k *kernel) innermost(d *draft, x *axis, outer ...string) *draft {
	if k.perfect {
		return d.order(slices.Concat(outer, k.coreNames(), []string{k.name(x)})...)
	}
	return d.order(append(outer, k.name(x))...).do(moves.Sink{Loop: k.name(x)})
}

// plainRows runs x innermost, whole or in lengths that the first cache holds.
func (k *kernel) plainRows(c *choice, x *axis) {
	rest := k.others(x)
	c.offer(k.innermost(k.along(x), x, rest...), 1.02)
	if k.lanes > 1 && !k.g.suitsLLVM() {
		c.offer(k.innermost(k.along(x).vectorize(k.name(x), k.lanes), x, rest...), margin)
	}
	d := k.along(x)
	c.offer(k.innermost(d, x, slices.Insert(rest, 0, d.tileIfLong(k.name(x), k.costs.Caches[0]/32))...), margin)
	if k.perfect && len(k.core) > 0 && len(k.parallel) > 1 {
		c.offer(k.along(x).order(slices.Concat(k.coreNames(), k.others(x), []string{k.name(x)})...), margin)
	}
}

// tiledRows keeps in the cache the lines of an access that runs across the rows.
func (k *kernel) tiledRows(c *choice, x *axis) {
	if !k.hasCore() && !k.crossesRows(x) {
		return
	}
	for _, y := range k.parallel {
		if y == x {
			continue
		}
		for _, size := range []int64{max(k.costs.Caches[0]/1024, 2), max(k.costs.Caches[0]/256, 2)} {
			d := k.along(x)
			tiles := []string{d.tileIfLong(k.name(y), size), d.tileIfLong(k.name(x), size)}
			c.offer(k.innermost(d, x, slices.Concat(tiles, k.others(x, y), []string{k.name(y)})...), margin)
		}
		d := k.along(x)
		c.offer(k.innermost(d, x, slices.Insert(k.others(x), 0, d.tileIfLong(k.name(y), cost.Streams))...), margin)
	}
}

// strips transposes by reading some rows side by side, so that each store fills whole lines.
func (k *kernel) strips(c *choice, x *axis) {
	if k.hasCore() || k.lanes < 2 || !k.fits(cost.Streams) || !k.crossesRows(x) || !k.isDense(x, false) {
		return
	}
	for _, y := range k.parallel {
		if lanes := min(k.lanes, cost.Streams); y != x && k.isDense(y, true) {
			d := k.innermost(k.along(y), x, append(k.others(x, y), k.name(y))...)
			c.offerTransposed(d.vectorize(k.name(y), lanes).jam(k.name(y), cost.Streams/lanes), 1)
		}
	}
}

// rowsInStep runs several rows of a stencil together, so that they share their loads.
func (k *kernel) rowsInStep(c *choice, x *axis) {
	if k.hasCore() || k.lanes < 2 || !k.runsAlongRows(x) {
		return
	}
	for _, y := range k.parallel {
		shares := y != x && k.g.anyRef(func(st *statement, r *cost.Ref) bool {
			return st.box.Lag(r, y.coords[st.index]) > 0 && !k.g.writes(r.Array)
		})
		for _, rows := range []int{2, 4} {
			if shares && k.fits(rows) {
				d := k.innermost(k.along(x), x, append(k.others(x, y), k.name(y))...)
				c.offer(d.jam(k.name(y), rows).vectorize(k.name(x), k.lanes), 1.02)
			}
		}
	}
}

// termsInStep adds several terms to a sum for each load and store of its element.
func (k *kernel) termsInStep(c *choice, x *axis) {
	if !k.perfect || len(k.core) == 0 || k.lanes < 2 || !k.runsAlongRows(x) {
		return
	}
	for _, terms := range []int{4, 8} {
		if k.fits(terms) {
			d := k.innermost(k.along(x), x, k.others(x)...)
			c.offer(d.jam(k.coreNames()[len(k.core)-1], terms).vectorize(k.name(x), k.lanes), margin)
		}
	}
}

// crossesRows reports whether some access goes to another row at each step along x, or stays the
// same from row to row. Either makes use of a line long after it was fetched.
func (k *kernel) crossesRows(x *axis) bool {
	return slices.ContainsFunc(k.parallel, func(y *axis) bool { return y != x && k.reusedAlong(y) }) ||
		k.g.anyRef(func(st *statement, r *cost.Ref) bool { return r.Step(x.coords[st.index]) > cost.MaxInterleaved*r.Bytes })
}

// isDense reports whether some write, or some read, goes to the next element along x.
func (k *kernel) isDense(x *axis, write bool) bool {
	return k.g.anyRef(func(st *statement, r *cost.Ref) bool {
		return r.Write == write && r.Step(x.coords[st.index]) == r.Bytes
	})
}

// runsAlongRows reports whether x is long, and every access that it moves goes to the next element.
func (k *kernel) runsAlongRows(x *axis) bool {
	return k.extent(x.coords) >= float64(8*k.lanes) &&
		!k.g.anyRef(func(st *statement, r *cost.Ref) bool { return r.Step(x.coords[st.index]) > r.Bytes })
}
