package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// maxFused is the most statements that are tried in one loop which the source has apart.
const maxFused = 16

// distribute gives each component of the dependences loops of its own, and then joins neighbours into
// clusters where that pays.
func distribute(s *site, c *choice) {
	if s.isCyclic() {
		return
	}
	// The statements of one body may as well move together, and those of a large one do.
	if _, body := s.start.Band(); !body.HasLoop() && s.hasParallelAxis() {
		if c.offer(s.kernel(), 1); len(s.g.components()) > maxFused {
			return
		}
	}
	var clusters []*draft
	for _, pieces := range s.g.components() {
		clusters = append(clusters, s.subset(pieces).plan())
	}
	// Statements that use one temporary go first: it stays small only if all of them are fused.
	for _, array := range s.model.Arrays {
		uses := func(d *draft) bool { return s.costs.Temporaries[array] > 0 && d.g.touches(array) }
		if first := slices.IndexFunc(clusters, uses); first >= 0 {
			last := len(clusters) - 1
			for !uses(clusters[last]) {
				last--
			}
			clusters = s.join(clusters, first, last+1, gainToFuse(array))
		}
	}
	for i := 0; i+1 < len(clusters); {
		count := len(clusters)
		if shareArray(clusters[i].g, clusters[i+1].g) {
			clusters = s.join(clusters, i, i+2, margin)
		}
		if len(clusters) == count {
			i++
		}
	}
	c.offer(s.inTurn(clusters), 1)
}

// gainToFuse returns the gain that fusion must bring to be chosen for a temporary. Keeping a large one
// small is worth a little time.
func gainToFuse(temporary *scop.Array) float64 {
	if temporary.Rank() > 1 {
		return 0.95
	}
	return margin
}

func shareArray(x, y *group) bool {
	return x.anyRef(func(_ *statement, r *cost.Ref) bool { return r.Uses != 0 && y.touches(r.Array) })
}

// inTurn returns the draft that runs those for parts of the site one after the other.
func (s *site) inTurn(clusters []*draft) *draft {
	d, distribute := s.draft(), moves.Distribute{}
	var starts, trees []*looptree.Tree
	for _, cluster := range clusters {
		var labels []string
		for _, p := range cluster.g.pieces {
			labels = append(labels, p.label)
		}
		distribute.Groups = append(distribute.Groups, labels)
		starts, trees, d.moves = append(starts, cluster.start), append(trees, cluster.tree), append(d.moves, cluster.moves...)
	}
	if looptree.Sequence(starts...).String() != s.start.String() {
		if s.start.Loop != nil {
			distribute.Loop = s.start.Loop.Rows[clusters[0].g.pieces[0].index].Name
		}
		d.moves = slices.Insert(d.moves, 0, moves.Move{Action: distribute})
	}
	d.tree = looptree.Sequence(trees...)
	return d
}

// join replaces the clusters from first up to end by one, if that is cheaper by the factor.
func (s *site) join(clusters []*draft, first, end int, factor float64) []*draft {
	if end-first < 2 {
		return clusters
	}
	var pieces []*piece
	for _, cluster := range clusters[first:end] {
		pieces = append(pieces, cluster.g.pieces...)
	}
	both := s.subset(pieces)
	c, apart := both.choose(), both.inTurn(clusters[first:end])
	c.offer(apart, 1)
	c.offer(both.draft(), 1)
	if len(pieces) <= maxFused && !s.isSpent() && s.strip == 0 && c.cycles > s.ideal/20 {
		c.offer(both.fused(), factor)
	}
	if c.draft == apart {
		return clusters
	}
	return slices.Replace(clusters, first, end, c.draft)
}

// fused returns the best draft in which components share an outer loop, or tiles of one.
func (s *site) fused() *draft {
	axes := s.axesOf(s.g)
	if slices.ContainsFunc(axes, s.g.fallsApartAlong) {
		return nil
	}
	c := s.choose()
	c.offer(s.kernel(), 1)
	for _, x := range axes {
		together := s.hoisted(x)
		if c.offer(together, margin); s.g.depth() == 1 && !x.parallel && !x.isShifted() {
			c.offer(together.inLanes(), margin)
		}
		for _, size := range []int64{8, 48, 384} {
			if d := s.draft(); s.g.depth() > 1 && s.extent(x.coords) > 2*float64(size) {
				c.offer(d.order(d.tileAll(x, size)).inside(1, s.g, size, (*site).plan), margin)
			}
		}
	}
	return c.draft
}
