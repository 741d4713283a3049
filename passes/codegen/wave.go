package codegen

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A wave is a [spmd.Wave] at one place of the loops. This file has its control flow, and wave_values.go its registers.
type wave struct {
	*spmd.Wave
	outer *nest.Node
	kinds []rowKind
	// The width lanes take so many registers.
	width, registers int
	// column is the iterator of the inner loops.
	column string
}

// A rowKind is an inner loop, with the conditions that lead to it.
type rowKind struct {
	loop *nest.Node
	path []turnoff
}

type turnoff struct {
	cond  *isl.Expr
	taken bool
}

// waveOf returns nil unless n is marked to run as a wave, and has the shape for that here.
func (g *generator) waveOf(n *nest.Node, at place) *wave {
	l := n.Loop
	if l.Wave == nil || l.Marks.Vector < 2 || l.Step != 1 || len(at.lanes)+len(at.held.accesses) > 0 {
		return nil
	}
	w := &wave{Wave: l.Wave, outer: n, width: l.Marks.Vector, kinds: make([]rowKind, len(l.Wave.Rows))}
	widest := 1
	for _, st := range w.Rows[0] {
		widest = max(widest, cost.LaneBytes(st.Body))
	}
	if w.registers = max(w.width*widest/g.target.VectorBytes, 1); w.width%w.registers != 0 {
		w.registers = 1
	}
	if !w.findKinds(n.Body, nil) || slices.ContainsFunc(w.kinds, func(k rowKind) bool { return k.loop == nil || !g.vectorizable(k.loop.Body, l) }) {
		return nil
	}
	return w
}

// findKinds reports whether each kind of row has just one loop under nodes, which holds all its statements.
func (w *wave) findKinds(nodes []*nest.Node, path []turnoff) bool {
	for _, n := range nodes {
		switch {
		case n.If != nil:
			if !w.findKinds(n.Body, append(slices.Clip(path), turnoff{n.If, true})) || !w.findKinds(n.Else, append(slices.Clip(path), turnoff{n.If, false})) {
				return false
			}
		case n.Site != nil:
			if slices.Contains(slices.Concat(w.Rows...), n.Site.Stmt) {
				return false
			}
		default:
			kind := slices.IndexFunc(w.Rows, func(row []*scop.Stmt) bool {
				return slices.EqualFunc(n.Body, row, func(inner *nest.Node, st *scop.Stmt) bool { return inner.Site != nil && inner.Site.Stmt == st })
			})
			if w.column = cmp.Or(w.column, n.Loop.Iterator); kind < 0 || w.kinds[kind].loop != nil || n.Loop.Step != 1 || n.Loop.Iterator != w.column {
				return false
			}
			w.kinds[kind] = rowKind{n, path}
		}
	}
	return true
}

// rowIn returns which row of the wave a lane has. Consecutive rows lie in different registers, so that handing
// all values one row down takes a single shuffle.
func (w *wave) rowIn(lane int) int {
	each := w.width / w.registers
	return lane%each*w.registers + lane/each
}

func (w *wave) laneOf(row int) int { return row%w.registers*(w.width/w.registers) + row/w.registers }

// kindOf returns the kind of a row. Those above the wave have negative numbers.
func (w *wave) kindOf(row int) rowKind {
	count := len(w.kinds)
	return w.kinds[(row%count+count)%count]
}

// siteOf returns one of the statements of a row.
func (w *wave) siteOf(row, stmt int) *nest.Site { return w.kindOf(row).loop.Body[stmt].Site }

// eachRoute yields the routes in the order of the body.
func (w *wave) eachRoute(yield func(slot, spmd.Route) bool) {
	for stmt, routes := range w.Routes {
		for access, route := range routes {
			if !yield(slot{stmt, access}, route) {
				return
			}
		}
	}
}

// A slot is an access of a row, by the numbers of its statement and of it.
type slot struct{ stmt, access int }

func (w *wave) accessAt(s slot) *scop.Access { return w.Rows[0][s.stmt].Accesses[s.access] }

func (w *wave) caseOf(row int, s slot) nest.Case {
	return w.siteOf(row, s.stmt).Accesses[s.access][0]
}

// stepsAtOnce returns how many steps make the pieces in which the lanes move the elements of their rows.
func (w *wave) stepsAtOnce(layout *ir.Layout) int64 {
	const most = 4
	steps := int64(1)
	for s, route := range w.eachRoute {
		if !w.accessAt(s).Exact || route.Via != spmd.Memory {
			continue
		}
		if c := w.caseOf(0, s); nest.Mentions(w.column, c.Subscripts...) && nest.Mentions(w.outer.Loop.Iterator, c.Subscripts...) {
			steps = max(steps, min(cost.PieceBytes/layout.SizeOf(c.Array.Elem), most))
		}
	}
	return steps
}

// inWaves runs the rows from first to last: as many as there are lanes wherever it can, and else one.
func (g *generator) inWaves(w *wave, at place, first, last emit.Int) {
	g.s.Count("codegen.waves", 1)
	waiting := newVariable(g.Builder, g.Value(first))
	g.Loop(first, last, 1, g.settled(0, true), func(row emit.Int) {
		g.If(g.Compare("sge", g.Value(row), waiting.get()), func() {
			here := at.bind(w.outer.Loop.Iterator, row)
			from, to, fits := g.sharedSteps(w, here, first, last)
			g.If(fits, func() {
				g.oneWave(w, here, from, to)
				waiting.set(g.Value(g.Sum(row, emit.Number(int64(w.width)))))
			}, func() {
				here.edge = true
				g.nodes(w.outer.Body, here)
			})
		}, nil)
	})
}

// sharedSteps returns the steps, as columns of the first lane, that all lanes take together, and whether there are enough.
func (g *generator) sharedSteps(w *wave, at place, first, last emit.Int) (from, to emit.Int, fits ir.Value) {
	name := w.outer.Loop.Iterator
	steps, above := w.Reach()
	rowOf := func(row int) emit.Int { return g.Sum(at.names[name], emit.Number(int64(row))) }
	fits = g.And(g.Test("sge", rowOf(-above), first), g.Test("sle", rowOf(w.width-1), last))
	for row := -above; row < w.width; row++ {
		kind, names, lag := w.kindOf(row), at.bind(name, rowOf(row)).names, emit.Number(w.Lag*int64(row))
		for _, t := range kind.path {
			holds := g.Holds(t.cond, names)
			if !t.taken {
				holds = g.Not(holds)
			}
			fits = g.And(fits, holds)
		}
		start, end := g.Sum(g.Eval(kind.loop.Loop.First, names), lag), g.Sum(g.Eval(kind.loop.Loop.Last, names), lag)
		if row > -above {
			start, end = g.Max(start, from), g.Min(end, to)
		}
		from, to = start, end
	}
	// The registers start with values that the rows have stored by then.
	from = g.Sum(from, emit.Number(steps))
	atOnce := w.stepsAtOnce(g.module.Layout)
	rounds, _ := g.Divide(g.Sum(g.Difference(to, from), emit.Number(1)), emit.Number(atOnce), true)
	count := g.Product(rounds, emit.Number(atOnce))
	return from, g.Sum(from, g.Sum(count, emit.Number(-1))), g.And(fits, g.Test("sgt", count, emit.Number(steps)))
}

// oneWave runs a row in each lane, the first of which is that of at.
func (g *generator) oneWave(w *wave, at place, from, to emit.Int) {
	g.laneSets++
	at.lanes = []lanes{{loop: w.outer.Loop, id: g.laneSets, width: w.width, count: 1}}
	inTurns := func(leading bool, step emit.Int) {
		g.takeTurns(at, []int{0}, w.outer.Loop.Depth+1, func(alone place) {
			g.ramp(w, w.outer.Body, alone, leading, g.Difference(step, g.Product(alone.lanes[0].turn.lane, emit.Number(w.Lag))))
		})
	}
	inTurns(true, g.Sum(from, emit.Number(-1)))

	steady := at
	steady.lanes = slices.Clone(at.lanes)
	steady.lanes[0].wave = w
	steady.registers = g.fillRegisters(w, steady.bind(w.column, from))
	atOnce := w.stepsAtOnce(g.module.Layout)
	g.Loop(from, to, atOnce, g.settled(0, true), func(column emit.Int) {
		g.debug.startCopy()
		g.joining(steady, func() {
			for step := range atOnce {
				for _, n := range w.kinds[0].loop.Body {
					g.statement(n.Site, steady.bind(w.column, g.Sum(column, emit.Number(step))))
				}
				g.endStep(steady.registers)
			}
		})
	})
	g.emptyRegisters(steady.bind(w.column, to))

	inTurns(false, g.Sum(to, emit.Number(1)))
}

// ramp runs the leading part of a row, up to a column, or else the part from that column on.
func (g *generator) ramp(w *wave, nodes []*nest.Node, at place, leading bool, column emit.Int) {
	for i, n := range nodes {
		switch {
		case n.If != nil:
			g.If(g.Holds(n.If, at.names), func() { g.ramp(w, n.Body, at, leading, column) }, func() { g.ramp(w, n.Else, at, leading, column) })
		case n.Loop != nil && leading:
			g.plain(n, at, g.Eval(n.Loop.First, at.names), column)
		case n.Loop != nil:
			g.plain(n, at, column, g.Eval(n.Loop.Last, at.names))
		case w.Trailing[n.Site.Stmt] != leading:
			g.nodes(nodes[i:i+1], at)
		}
	}
}
