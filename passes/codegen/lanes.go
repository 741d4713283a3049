package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// lanes are consecutive iterations of one loop that go through its body in step: count copies of
// the code, each a vector of width iterations. Only one loop at a time has a width over 1.
type lanes struct {
	loop         *nest.Loop
	id           int
	width, count int
	// mask has the lanes that exist in a last, short vector, and last the final iteration there.
	mask ir.Value
	last emit.Int
	// current is the copy that is being emitted.
	current int
	// turn is set where the lanes have had to take turns.
	turn *turn
	// wave is set where each lane is some iterations of the inner loop behind the one before.
	wave *wave
}

// A turn is one lane running alone, through the loops from depth on.
type turn struct {
	lane      emit.Int
	id, depth int
}

func (l lanes) size() int { return l.width * l.count }

// vector returns the lanes that fill vectors at p, or nil.
func (p place) vector() *lanes {
	for i, l := range p.lanes {
		if l.width > 1 && l.turn == nil {
			return &p.lanes[i]
		}
	}
	return nil
}

func (p place) width() int {
	if v := p.vector(); v != nil {
		return v.width
	}
	return 1
}

func (p place) copies() int {
	n := 1
	for _, l := range p.lanes {
		if l.turn == nil {
			n *= l.count
		}
	}
	return n
}

// independent reports whether no lane at p depends on another.
func (p place) independent() bool {
	return !slices.ContainsFunc(p.lanes, func(l lanes) bool { return !l.loop.IsParallel() && !l.loop.Marks.Ordered })
}

// shifted returns at as the lane sees it that lies the given number of iterations further on.
func (g *generator) shifted(at place, l lanes, iterations int) place {
	return g.behind(at, l, emit.Number(int64(iterations)))
}

// behind is shifted for any number of iterations.
func (g *generator) behind(at place, l lanes, iterations emit.Int) place {
	move := func(name string, step int64) {
		at = at.bind(name, g.Sum(at.names[name], g.Product(iterations, emit.Number(step))))
	}
	if move(l.loop.Iterator, l.loop.Step); l.wave != nil {
		move(l.wave.column, -l.wave.Lag)
	}
	return at
}

// eachCopy yields the place of each copy of the code, in the order of the iterations.
func (g *generator) eachCopy(at place) func(yield func(place) bool) {
	return func(yield func(place) bool) {
		for n := range at.copies() {
			one := at
			one.lanes = slices.Clone(at.lanes)
			for i, l := range slices.Backward(at.lanes) {
				if l.turn == nil {
					one.lanes[i].current = n % l.count
					one = g.shifted(one, l, n%l.count*l.width)
					n /= l.count
				}
			}
			if !yield(one) {
				return
			}
		}
	}
}

// laneCounts returns the vector width and the number of copies that the marks of n get at this place.
func (g *generator) laneCounts(n *nest.Node, at place) (width, count int) {
	marks := n.Loop.Marks
	width, count = max(marks.Vector, 1), max(marks.Jam, 1)
	if width*count == 1 {
		width = g.quietWidth(n, at)
	}
	switch {
	case marks.Ordered && !n.Loop.IsParallel():
		if lanes := g.orderedBodyOf(n).lanes; width == 1 || len(at.lanes) > 0 || len(lanes) == 0 || !g.vectorizable(lanes, n.Loop) {
			return 1, 1
		}
	case !n.Loop.IsParallel() && (!nest.IsPerfect(n.Body) || !at.independent()):
		// Only in a perfect nest is running in step just the interchange that the mark allows.
		return 1, 1
	case !at.independent() && !n.Loop.IsInnermost():
		return 1, 1
	case at.edge && at.width() > 1 && n.Loop.IsInnermost():
		return 1, 1
	case slices.ContainsFunc(at.lanes, func(l lanes) bool { return l.width > 1 }):
		return 1, count
	case !g.deepestFitLanes(n, n.Loop):
		return 1, count
	}
	// A level with wider vectors than were planned for takes several at once.
	for bytes := g.planned.VectorBytes; bytes < g.target.VectorBytes && width > 1 && count%2 == 0; bytes *= 2 {
		width, count = 2*width, count/2
	}
	return width, count
}

func (g *generator) vectorizable(nodes []*nest.Node, along *nest.Loop) bool {
	return !slices.ContainsFunc(nest.Sites(nodes...), func(site *nest.Site) bool { return !g.fitsLanes(site, along) })
}

// deepestFitLanes reports whether the statements in the innermost loops of n can run in vectors. The lanes
// take turns at any other that cannot.
func (g *generator) deepestFitLanes(n *nest.Node, along *nest.Loop) bool {
	if n.Loop != nil && n.Loop.IsInnermost() {
		return g.vectorizable(n.Body, along)
	}
	return !slices.ContainsFunc(slices.Concat(n.Body, n.Else), func(inner *nest.Node) bool { return !g.deepestFitLanes(inner, along) })
}

// fitsLanes reports whether a statement can run in vectors along a loop. Where an access has several cases, the lanes must agree.
func (g *generator) fitsLanes(site *nest.Site, along *nest.Loop) bool {
	for i, access := range running(site) {
		differs := func(c nest.Case) bool { return c.When != nil && nest.Mentions(along.Iterator, c.When) }
		if _, plain := site.Plain(i); !plain && access.Exact && (!along.IsParallel() || slices.ContainsFunc(site.Accesses[i], differs)) {
			return false
		}
	}
	return spmd.Fits(site.Stmt) && (g.target.ExactVectors || !hasFloats(site.Stmt))
}

// inStep runs the iterations of n in full sets of lanes, and then those that are left.
func (g *generator) inStep(n *nest.Node, at place, first, last emit.Int, width, count int) {
	step, ordered := n.Loop.Step, n.Loop.Marks.Ordered && !n.Loop.IsParallel()
	enter := func(at place, i emit.Int, l lanes) {
		g.laneSets++
		l.loop, l.id = n.Loop, g.laneSets
		at.lanes = append(slices.Clip(at.lanes), l)
		if at = at.bind(n.Loop.Iterator, i); ordered {
			g.inOrder(g.orderedBodyOf(n), at)
		} else {
			g.nodes(n.Body, at)
		}
	}
	full := func(at place, from emit.Int, count int) emit.Int {
		span := int64(width*count) * step
		return g.Loop(from, g.Sum(last, emit.Number(step-span)), span, g.settled(0, false), func(i emit.Int) {
			g.prefetchRows(n, at.bind(n.Loop.Iterator, i), count)
			enter(at, i, lanes{width: width, count: count})
		})
	}
	// LLVM takes a mask on a sealed object for an escape of its address, and compiles the rest of the file worse.
	masked := width > 2 && g.target.Masks && (!n.Loop.IsInnermost() || width > 4) &&
		!touches(n, func(a *scop.Array) bool { return a.Base != nil && g.sealed.Holds(a.Base) })
	rest := first
	// Turns are short, so the code for what is left over serves them alone.
	if !masked || !slices.ContainsFunc(at.lanes, func(l lanes) bool { return l.turn != nil }) {
		rest = full(at, first, count)
	}
	at.edge = true
	// One vector at a time would wait for its own sum.
	if width > 1 && count > 8 && len(at.lanes) == 0 && !n.Loop.IsInnermost() {
		rest = full(at, rest, 4)
	}
	if masked {
		g.Loop(rest, last, int64(width)*step, g.settled(0, true), func(i emit.Int) {
			enter(at, i, lanes{width: width, count: 1, mask: g.existing(i, last, width, step), last: last})
		})
		return
	}
	if width > 1 && count > 1 && !ordered {
		rest = full(at, rest, 1)
	}
	if width == 1 && count > 4 && !n.Loop.IsInnermost() {
		rest = full(at, rest, 2)
	}
	g.plain(n, at, rest, last)
}

// existing returns the mask of the lanes, from first on, that do not pass last.
func (g *generator) existing(first, last emit.Int, width int, step int64) ir.Value {
	i32 := ir.IntType(32)
	room := g.Resize(g.Value(g.Min(g.Difference(last, first), emit.Number(int64(width)*step))), i32)
	return g.Compare("sle", emit.Sequence(i32, width, 0, step), g.Splat(room, width))
}
