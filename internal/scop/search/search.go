package search

import (
	"math"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

const (
	// margin is the gain for which a more involved plan replaces a simpler one.
	margin = 1.06
	// maxSites bounds the search: past that many, only the plain choices are tried.
	maxSites = 400
	// idealCycles is what an instance takes in a register block.
	idealCycles = 0.15
	// codePerPercent is the instructions that are worth adding to save a hundredth of the ideal time.
	codePerPercent = 120
)

// A strategy offers drafts for a site, if it has the shape for them. It may leave the inside of a draft
// to [site.plan], and so to all strategies again.
type strategy func(*site, *choice)

// strategies lists them with the simplest first, since those win ties.
func strategies() []strategy {
	return []strategy{distribute, arrangeKernel, hoist, wavefront, waveInLanes, splitAtTiles, tileTime, fillLanes}
}

// A site is a place in a tree whose outer loops are settled, and whose inside is still to be planned.
type site struct {
	*nest
	g     *group
	outer []*looptree.Loop
	// strip is the size of the tiles that the group has been cut into, or 0. Only one loop is cut.
	strip int64
	// start is the group in the order of the source, which is always legal.
	start *looptree.Tree
}

// plan returns the cheapest draft found for the site.
func (s *site) plan() *draft {
	s.sites++
	c := s.choose()
	if c.offer(s.draft(), 1); c.cycles < s.ideal/50 || s.g.depth() == 0 {
		return c.draft
	}
	other := s.choose()
	for _, propose := range strategies() {
		propose(s, other)
	}
	c.offer(other.draft, margin)
	return c.draft
}

// subset returns the site for some of the pieces, once they have loops of their own.
func (s *site) subset(pieces []*piece) *site {
	part := *s
	part.g = s.g.subset(pieces)
	part.start = s.start.Filter(part.g.holds)
	return &part
}

// isCyclic reports whether the pieces cannot be given separate loops.
func (s *site) isCyclic() bool { return len(s.g.components()) == 1 }

func (s *site) hasParallelAxis() bool { return len(s.parallelAxes(s.g)) > 0 }

func (s *site) isSpent() bool { return s.sites >= maxSites }

// hoist makes some axis the outermost loop, and plans what is left. A perfect nest with a parallel
// axis has no need of that: it is a kernel.
func hoist(s *site, c *choice) {
	if _, body := s.start.Band(); !s.isCyclic() || !body.HasLoop() && s.hasParallelAxis() {
		return
	}
	for _, x := range s.axesOf(s.g) {
		if c.draft == nil || !s.isSpent() {
			c.offer(s.hoisted(x), margin)
		}
	}
}

func (s *site) hoisted(x *axis) *draft {
	return s.draft().outermost(x).inside(1, s.g.within(x), s.strip, (*site).plan)
}

// extent returns the most values that the coordinates take within the outer loops.
func (s *site) extent(coords []int) float64 {
	extent, _ := s.reach(coords)
	return extent
}

// reach is extent, and also says whether that is a bound rather than a guess.
func (s *site) reach(coords []int) (extent float64, certain bool) {
	return s.reachIn(s.start.Pieces(), coords, s.outer)
}

func (n *nest) reachIn(pieces []*looptree.Piece, coords []int, outer []*looptree.Loop) (extent float64, certain bool) {
	certain = true
	for _, p := range pieces {
		c := coords[p.Index]
		if c < 0 {
			continue
		}
		box := n.costs.Boxes[p.Index].Cut(p.Cut)
		mine, bounded := box.Extents[c], box.Exact.Has(c) || box.Even.Has(c)
		for _, l := range outer {
			if l.Rows[p.Index].Coord == c && (!bounded || float64(l.Tile) < mine) {
				mine, bounded = math.Max(float64(l.Tile), 1), true
			}
		}
		extent, certain = max(extent, mine), certain && bounded
	}
	return extent, certain
}

// A choice keeps the cheapest of the drafts that it is offered for a site.
type choice struct {
	site   *site
	draft  *draft
	cycles float64
}

func (s *site) choose() *choice { return &choice{site: s, cycles: math.Inf(1)} }

// offer takes d if it is faster by the given factor. It passes over nil.
func (c *choice) offer(d *draft, factor float64) {
	if d == nil {
		return
	}
	s := c.site
	if d.cycles == 0 {
		// The size of the code counts too, so that what takes little time stays simple.
		d.cycles = s.costs.Cycles(looptree.Around(d.tree, s.outer...), nil) + s.costs.Code(d.tree)/codePerPercent*s.ideal/100
	}
	cycles := d.cycles
	if s.noise != nil {
		cycles *= s.noise()
	}
	if cycles*factor < c.cycles {
		c.draft, c.cycles = d, cycles
	}
}
