package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// waveRegisters are the vectors that take the place of memory while the lanes of a wave run in step.
type waveRegisters struct {
	*wave
	// history has for a write what it has stored in this step, in the one before, and so on.
	history map[slot][]variable
	// moved has the same for a Passed read from rows above, with the values in the lanes that will read them.
	moved map[slot][]variable
	// scalars has the Own and the Extreme ones, by their arrays in the first kind of row; holders has an access to each.
	scalars map[*scop.Array]variable
	holders []slot
}

// fillRegisters loads them ahead of the step of at.
func (g *generator) fillRegisters(w *wave, at place) *waveRegisters {
	r := &waveRegisters{wave: w, history: map[slot][]variable{}, moved: map[slot][]variable{}, scalars: map[*scop.Array]variable{}}
	// remember makes the history of a write so many steps long, and loads it if a read is going to use it.
	remember := func(write slot, steps int64, used bool) {
		vector := ir.VectorType(int64(w.width), w.accessAt(write).ValueType())
		for back := int64(len(r.history[write])); back <= steps; back++ {
			var v ir.Value = ir.Zero(vector)
			if used && back > 0 {
				v = g.throughLanes(write, g.stepsBack(at, back), v, false)
			}
			r.history[write] = append(r.history[write], newVariable(g.Builder, v))
		}
	}
	for s, route := range w.eachRoute {
		if route.Via != spmd.Passed {
			continue
		}
		write := slot{route.Stmt, route.Access}
		remember(write, w.Steps(route), true)
		for back := int64(0); back <= w.Steps(route) && route.Rows > 0; back++ {
			r.moved[s] = append(r.moved[s], newVariable(g.Builder, g.movedDown(w, r.history[write][back].get(), route)))
		}
	}
	for s, route := range w.eachRoute {
		switch route.Via {
		case spmd.Overwritten:
			remember(s, w.Steps(route), false)
		case spmd.Own, spmd.Extreme:
			if array := w.caseOf(0, s).Array; r.scalars[array].slot == nil {
				r.scalars[array], r.holders = newVariable(g.Builder, g.loadScalar(s, at)), append(r.holders, s)
			}
		default:
		}
	}
	return r
}

func (g *generator) stepsBack(at place, steps int64) place {
	name := at.lanes[0].wave.column
	return at.bind(name, g.Sum(at.names[name], emit.Number(-steps)))
}

// loadScalar returns the value of one in each lane.
func (g *generator) loadScalar(s slot, at place) (v ir.Value) {
	w := at.lanes[0].wave
	for kind := range w.kinds {
		c := w.caseOf(kind, s)
		v = g.ofKind(w, kind, g.Splat(g.load(g.locate(c, at), c.Array.Elem, laneMask{}, nil), w.width), v)
	}
	return g.byLanes(w, v)
}

// ofKind returns v for the rows of one kind, and others, unless it is nil, for the rest. All are in the order of the rows.
func (g *generator) ofKind(w *wave, kind int, v, others ir.Value) ir.Value {
	if others == nil {
		return v
	}
	return g.Shuffle(v, others, sequence(w.width, func(row int) int {
		if row%len(w.kinds) == kind {
			return row
		}
		return w.width + row
	}))
}

// throughLanes stores v to the elements of a write, or else returns them. A loop over the lanes keeps that code small.
func (g *generator) throughLanes(write slot, at place, v ir.Value, stores bool) ir.Value {
	w, elem := at.lanes[0].wave, v.Type().Elem
	size := g.module.Layout.SizeOf(elem)
	buffer := g.Slot(v.Type())
	g.Store(g.byRows(w, v), buffer, 0)
	for kind := range min(len(w.kinds), w.width) {
		g.Loop(emit.Number(int64(kind)), emit.Number(int64(w.width-1)), int64(len(w.kinds)), []string{g.hint("isvectorized", "i32 1"), g.hint("unroll.disable", "")}, func(row emit.Int) {
			c, held := g.locate(w.caseOf(kind, write), g.aloneIn(at, row)), g.Advance(buffer, g.Product(row, emit.Number(size)))
			if stores {
				g.store(c, g.Load(elem, held, 0), laneMask{}, nil)
			} else {
				g.Store(tagged(g.Load(elem, g.laneAddress(c, 0), c.align), c, nil), held, 0)
			}
		})
	}
	return g.byLanes(w, g.Load(v.Type(), buffer, 0))
}

// aloneIn returns the place of one row of a wave, without the others.
func (g *generator) aloneIn(at place, row emit.Int) place {
	return place{names: g.behind(at, at.lanes[0], row).names}
}

// movedDown moves the values of a route's write to the lanes that read them. The first rows get poison.
func (g *generator) movedDown(w *wave, v ir.Value, route spmd.Route) ir.Value {
	return g.Pick(v, sequence(w.width, func(lane int) int {
		if above := w.rowIn(lane) - int(route.Rows); above >= 0 {
			return w.laneOf(above)
		}
		return w.width
	}))
}

// byLanes takes a vector in the order of the rows to that of the lanes, and byRows does the opposite.
func (g *generator) byLanes(w *wave, v ir.Value) ir.Value {
	return g.Pick(v, sequence(w.width, w.rowIn))
}
func (g *generator) byRows(w *wave, v ir.Value) ir.Value {
	return g.Pick(v, sequence(w.width, w.laneOf))
}

// endStep makes all values one step older.
func (g *generator) endStep(r *waveRegisters) {
	age := func(values []variable) {
		for back := len(values) - 1; back > 0; back-- {
			values[back].set(values[back-1].get())
		}
	}
	for s, route := range r.eachRoute {
		if r.moved[s] != nil {
			r.moved[s][0].set(g.movedDown(r.wave, r.history[slot{route.Stmt, route.Access}][0].get(), route))
		}
		age(r.moved[s])
		age(r.history[s])
	}
}

// emptyRegisters stores, after the step of at, what the rows need to go on in turns.
func (g *generator) emptyRegisters(at place) {
	r := at.registers
	steps, _ := r.Reach()
	for back := steps - 1; back >= 0; back-- {
		for s, route := range r.eachRoute {
			if route.Via == spmd.Overwritten && back < r.Steps(route) {
				g.throughLanes(s, g.stepsBack(at, back), r.history[s][back+1].get(), true)
			}
		}
	}
	for _, s := range r.holders {
		first, route := r.caseOf(0, s), r.Routes[s.stmt][s.access]
		v := r.scalars[first.Array].get()
		if route.Via == spmd.Extreme {
			name := cmp.Or(map[dataflow.Operator]dataflow.Operator{"minnum": "fmin", "maxnum": "fmax"}[route.Operator], route.Operator)
			extreme := g.Intrinsic(fmt.Sprintf("llvm.vector.reduce.%s.%s", name, emit.Suffix(v.Type())), first.Array.Elem, v)
			g.store(g.locate(first, place{names: at.names}), extreme, laneMask{}, nil)
			continue
		}
		for kind := range r.kinds {
			c := g.locate(r.caseOf(kind, s), at)
			g.store(c, g.ofKind(r.wave, kind, g.byRows(r.wave, v), g.load(c, first.Array.Elem, laneMask{}, nil)), laneMask{}, nil)
		}
	}
}

// inWave emits an exact access, and returns the value of a load in all lanes.
func (x *instance) inWave(access int, mask laneMask) ir.Value {
	r := x.at.registers
	s := slot{slices.Index(r.Rows[0], x.site.Stmt), access}
	in, route := r.accessAt(s).Instr, r.Routes[s.stmt][s.access]
	if in.Op == ir.Store {
		x.storeInWave(s, route, x.wide(x.value(in.Args[0])), mask)
		return nil
	}
	switch route.Via {
	case spmd.Memory:
		return x.loadInWave(x.cellInWave(s), in.Typ, mask)
	case spmd.Passed:
		if route.Rows == 0 {
			return r.history[slot{route.Stmt, route.Access}][r.Steps(route)].get()
		}
		v := r.moved[s][r.Steps(route)].get()
		for row := range min(int(route.Rows), r.width) {
			c := x.locate(r.caseOf(row, s), x.aloneIn(x.at, emit.Number(int64(row))))
			v = x.Insert(v, tagged(x.Load(in.Typ, x.laneAddress(c, 0), c.align), c, nil), r.laneOf(row))
		}
		return v
	default:
		return r.scalars[r.caseOf(0, s).Array].get()
	}
}

// loadInWave reads elements that lie side by side in the order of the rows as a whole, and others lane by lane.
func (x *instance) loadInWave(c cell, t *ir.Type, mask laneMask) ir.Value {
	w, byRows := x.at.registers.wave, c
	byRows.offsets = nil
	for row := range w.width {
		byRows.offsets = append(byRows.offsets, c.offsets[w.laneOf(row)])
	}
	if stride, regular := byRows.stride(); !regular || !x.isDense(max(stride, -stride), t) {
		return x.wide(x.load(c, t, mask, nil))
	}
	if mask.bits != nil {
		mask.bits = x.byRows(w, mask.bits)
	}
	return x.byLanes(w, x.load(byRows, t, mask, nil))
}

func (x *instance) storeInWave(s slot, route spmd.Route, v ir.Value, mask laneMask) {
	r := x.at.registers
	if history := r.history[s]; history != nil {
		history[0].set(v)
	}
	switch route.Via {
	case spmd.Memory:
		x.store(x.cellInWave(s), v, mask, nil)
	case spmd.Overwritten:
		for row := max(r.width-int(route.Rows), 0); row < r.width; row++ {
			x.store(x.locate(r.caseOf(row, s), x.aloneIn(x.at, emit.Number(int64(row)))), x.Extract(v, r.laneOf(row)), laneMask{}, nil)
		}
	default:
		scalar := r.scalars[r.caseOf(0, s).Array]
		if mask.bits != nil {
			v = x.Select(mask.bits, v, scalar.get())
		}
		scalar.set(v)
	}
}

// cellInWave returns the elements of an access that reaches one array in all kinds of row.
func (x *instance) cellInWave(s slot) cell {
	r := x.at.registers
	c := x.locate(r.caseOf(0, s), x.at)
	for kind := 1; kind < len(r.kinds); kind++ {
		other := x.locate(r.caseOf(kind, s), x.at)
		for row := kind; row < r.width; row += len(r.kinds) {
			c.offsets[r.laneOf(row)] = other.offsets[r.laneOf(row)]
		}
	}
	return c
}

// siteIn returns the site whose subscripts and inputs hold in a lane.
func (x *instance) siteIn(lane int) *nest.Site {
	if r := x.at.registers; r != nil {
		return r.siteOf(r.rowIn(lane), slices.Index(r.Rows[0], x.site.Stmt))
	}
	return x.site
}
