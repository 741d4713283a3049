package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// time returns the iteration of l as { Stmt[] -> [t] }.
func (p *planner) time(l *cost.Loop, o *origin) isl.Aff {
	x := p.axes[l.Axis]
	if l.Tile > 0 && !x.tiled {
		return x.at(o).ScaleDownVal(p.a.Int(l.Tile)).Floor()
	}
	return x.at(o)
}

// tree turns a plan, inside the loops outer, into a schedule. If share is set, the outermost
// loops that are worth it get threads.
func (p *planner) tree(n *cost.Nest, outer []*cost.Loop, limits []limit, share bool) *scop.Node {
	if n.Work != nil {
		return &scop.Node{Leaf: p.leaf(p.pieces[n.Work], outer, limits)}
	}
	node := &scop.Node{}
	if n.Interior {
		interior, ends := p.borders[n].parts()
		node.Children = []*scop.Node{p.tree(n.Children[0], outer, append(slices.Clip(limits), interior), share)}
		for _, end := range ends {
			node.Children = append(node.Children, p.tree(p.borders[n].source, outer, append(slices.Clip(limits), end), share))
		}
		return node
	}
	if n.Loop != nil {
		node.Loop = p.marks(n, outer, share)
		outer, share = append(slices.Clip(outer), n.Loop), share && !node.Loop.Threads
	}
	for _, child := range n.Children {
		node.Children = append(node.Children, p.tree(child, outer, limits, share))
	}
	return node
}

func (p *planner) leaf(piece piece, loops []*cost.Loop, limits []limit) *scop.Leaf {
	instances := piece.instances(p.a)
	for _, l := range limits {
		instances = instances.Intersect(l.values.Apply(l.along.at(piece.origin).ToMap().Reverse()))
	}
	time := instances.ToMapDomain()
	for _, l := range loops {
		time = time.FlatRangeProduct(p.time(l, piece.origin).ToMap())
	}
	return &scop.Leaf{Stmt: piece.Stmt.Name, Time: time.Text()}
}

func (p *planner) marks(n *cost.Nest, outer []*cost.Loop, share bool) *scop.Loop {
	l, pieces := n.Loop, p.piecesIn(n)
	_, _, flat := chainOf(n.Children[0])
	innermost := flat && n.Children[0].Loop == nil
	marks := &scop.Loop{Vector: l.Vector, Jam: l.Jam}
	marks.Threads = share && l.Parallel && (p.holdsLoop(n) || p.settings.ParallelForce) && p.trips(n, outer) >= minSharedTrips
	marks.Parallel = l.Parallel && (innermost || marks.Threads || marks.Lanes() > 1)
	if innermost && p.trips(n, outer) >= minUnrolledTrips {
		marks.Unroll = unrolling(pieces, outer)
	} else if taps := p.taps(n, outer); taps > 1 {
		marks.Unroll = int(p.trips(n, outer))
	}
	for _, piece := range pieces {
		for _, r := range piece.work.Refs {
			if ref := (scop.AccessRef{Stmt: piece.Stmt.Name, Access: r.Access}); slices.Contains(l.Pack, r) && !slices.Contains(marks.Pack, ref) {
				marks.Pack = append(marks.Pack, ref)
			}
		}
	}
	return marks
}

// holdsLoop reports whether a loop inside n has more than one iteration, and so will be generated.
func (p *planner) holdsLoop(n *cost.Nest) bool {
	return slices.ContainsFunc(n.Children, func(child *cost.Nest) bool {
		return p.holdsLoop(child) || child.Loop != nil && slices.ContainsFunc(p.piecesIn(child), func(piece piece) bool {
			lead := child.Loop.Leads[piece.index]
			return lead >= 0 && piece.work.Extents[lead] > 1
		})
	})
}

// taps returns the iterations of n and the loops in it if they are a small window of constant size
// within a register block, and else 0. Unrolled, the rows of the block share their loads.
func (p *planner) taps(n *cost.Nest, outer []*cost.Loop) float64 {
	loops, _, perfect := chainOf(n)
	pieces := p.piecesIn(n)
	taps, copies := 1.0, 1
	for _, l := range loops {
		lead := l.Leads[pieces[0].index]
		if l.Tile > 0 || l.Lanes() > 1 || !pieces[0].work.Exact.Has(lead) || pieces[0].work.Extents[lead] > cost.TinyLoop {
			return 0
		}
		taps *= pieces[0].work.Extents[lead]
	}
	for _, l := range outer {
		copies *= max(l.Jam, 1)
	}
	if !perfect || copies == 1 || len(pieces) > 1 || pieces[0].hints.NoUnroll || taps*float64(copies*pieces[0].work.Size()) > maxUnrolledCode {
		return 0
	}
	return taps
}

const maxUnrolledCode = 4 * maxCode

const minUnrolledTrips = 32

// unrolling returns the factor for the loop in a small register block, which spreads its address
// arithmetic over more work. It returns 0 for any other loop.
func unrolling(pieces []piece, outer []*cost.Loop) int {
	const smallStatement, factor = 7, 4
	jammed := slices.DeleteFunc(slices.Clone(outer), func(l *cost.Loop) bool { return l.Jam < 2 })
	// Packed operands advance by constants already.
	packed := 0
	for _, l := range outer {
		packed += len(l.Pack)
	}
	if len(jammed) < 2 || packed > 1 || len(pieces) > 1 || pieces[0].hints.NoUnroll || pieces[0].work.Size() > smallStatement {
		return 0
	}
	return factor
}

// minSharedTrips is the least number of iterations, or sets of lanes, that threads share.
const minSharedTrips = 4

// trips returns the iterations that the loop n is expected to have.
func (p *planner) trips(n *cost.Nest, outer []*cost.Loop) float64 {
	most := 0.0
	for _, piece := range p.piecesIn(n) {
		extent, _ := p.reach(&group{parts: []*part{piece.part}}, n.Loop.Leads, view{outer, piece.size})
		if lead := n.Loop.Leads[piece.index]; lead >= 0 {
			most = max(most, min(extent, piece.work.Extents[lead]))
		}
	}
	return most / (float64(max(n.Loop.Tile, 1)) * n.Loop.Lanes())
}

func (p *planner) piecesIn(n *cost.Nest) []piece {
	if n.Work != nil {
		return []piece{p.pieces[n.Work]}
	}
	var pieces []piece
	for _, child := range n.Children {
		pieces = append(pieces, p.piecesIn(child)...)
	}
	return pieces
}
