package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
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
	// scalars has the Own and the Extreme ones, by their arrays in the first kind of row; holders has an access to each.
	scalars map[*scop.Array]variable
	holders []slot
}

// fillRegisters loads them ahead of the step of at.
func (g *generator) fillRegisters(w *wave, at place) *waveRegisters {
	r := &waveRegisters{wave: w, history: map[slot][]variable{}, scalars: map[*scop.Array]variable{}}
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
	for _, route := range w.eachRoute {
		if route.Via == spmd.Passed {
			remember(slot{route.Stmt, route.Access}, w.Steps(route), true)
		}
	}
	for s, route := range w.eachRoute {
		switch route.Via {
		case spmd.Overwritten:
			remember(s, w.Steps(route), false)
		case spmd.Own, spmd.Extreme:
			if array := w.caseIn(0, s).Array; r.scalars[array].slot == nil {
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
		c := w.caseIn(kind, s)
		v = g.ofKind(w, kind, g.Splat(g.load(g.locate(c, at), c.Array.Elem, laneMask{}, nil), w.width), v)
	}
	return v
}

// ofKind returns v in the lanes that have one kind of row, and others, unless it is nil, in the rest.
func (g *generator) ofKind(w *wave, kind int, v, others ir.Value) ir.Value {
	if others == nil {
		return v
	}
	return g.Shuffle(v, others, sequence(w.width, func(lane int) int { return lane + min(max(lane%len(w.kinds)-kind, kind-lane%len(w.kinds)), 1)*w.width }))
}

// throughLanes stores v to the elements of a write, or else returns them. A loop over the lanes keeps that code small.
func (g *generator) throughLanes(write slot, at place, v ir.Value, stores bool) ir.Value {
	w, elem := at.lanes[0].wave, v.Type().Elem
	size := g.module.Layout.SizeOf(elem)
	buffer := g.Slot(v.Type())
	g.Store(v, buffer, 0)
	for kind := range min(len(w.kinds), w.width) {
		g.Loop(emit.Number(int64(kind)), emit.Number(int64(w.width-1)), int64(len(w.kinds)), []string{g.hint("isvectorized", "i32 1"), g.hint("unroll.disable", "")}, func(lane emit.Int) {
			c, held := g.locate(w.caseIn(kind, write), g.aloneIn(at, lane)), g.Advance(buffer, g.Product(lane, emit.Number(size)))
			if stores {
				g.store(c, g.Load(elem, held, 0), laneMask{}, nil)
			} else {
				g.Store(tagged(g.Load(elem, g.laneAddress(c, 0), c.align), c, nil), held, 0)
			}
		})
	}
	return g.Load(v.Type(), buffer, 0)
}

// aloneIn returns the place of one lane of a wave, without the others.
func (g *generator) aloneIn(at place, lane emit.Int) place {
	return place{names: g.behind(at, at.lanes[0], lane).names}
}

// advance ends a step.
func (r *waveRegisters) advance() {
	for s := range r.eachRoute {
		for back := len(r.history[s]) - 1; back > 0; back-- {
			r.history[s][back].set(r.history[s][back-1].get())
		}
	}
}

// emptyRegisters stores, after the step of at, what the rows need to go on in turns.
func (g *generator) emptyRegisters(at place) {
	r := at.registers
	steps, _ := r.reach()
	for back := steps - 1; back >= 0; back-- {
		for s, route := range r.eachRoute {
			if route.Via == spmd.Overwritten && back < r.Steps(route) {
				g.throughLanes(s, g.stepsBack(at, back), r.history[s][back+1].get(), true)
			}
		}
	}
	for _, s := range r.holders {
		first, route := r.caseIn(0, s), r.Routes[s.stmt][s.access]
		v := r.scalars[first.Array].get()
		if route.Via == spmd.Extreme {
			extreme := g.Intrinsic(fmt.Sprintf("llvm.vector.reduce.%s.%s", route.Operator, emit.Suffix(v.Type())), first.Array.Elem, v)
			g.store(g.locate(first, place{names: at.names}), extreme, laneMask{}, nil)
			continue
		}
		for kind := range r.kinds {
			c := g.locate(r.caseIn(kind, s), at)
			g.store(c, g.ofKind(r.wave, kind, v, g.load(c, first.Array.Elem, laneMask{}, nil)), laneMask{}, nil)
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
		return x.wide(x.load(x.cellInWave(s), in.Typ, mask, nil))
	case spmd.Passed:
		above := min(int(route.Rows), r.width)
		v := r.history[slot{route.Stmt, route.Access}][r.Steps(route)].get()
		if above > 0 {
			edge := ir.Value(ir.Poison(v.Type()))
			for lane := range above {
				c := x.locate(r.caseIn(lane, s), x.aloneIn(x.at, emit.Number(int64(lane))))
				edge = x.Insert(edge, tagged(x.Load(in.Typ, x.laneAddress(c, 0), c.align), c, nil), lane)
			}
			v = x.Shuffle(v, edge, sequence(r.width, func(lane int) int {
				if lane < above {
					return r.width + lane
				}
				return lane - above
			}))
		}
		return v
	default:
		return r.scalars[r.caseIn(0, s).Array].get()
	}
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
		for lane := max(r.width-int(route.Rows), 0); lane < r.width; lane++ {
			x.store(x.locate(r.caseIn(lane, s), x.aloneIn(x.at, emit.Number(int64(lane)))), x.Extract(v, lane), laneMask{}, nil)
		}
	default:
		scalar := r.scalars[r.caseIn(0, s).Array]
		if mask.bits != nil {
			v = x.Select(mask.bits, v, scalar.get())
		}
		scalar.set(v)
	}
}

// cellInWave returns the elements of an access that reaches one array in all kinds of row.
func (x *instance) cellInWave(s slot) cell {
	r := x.at.registers
	c := x.locate(r.caseIn(0, s), x.at)
	for kind := 1; kind < len(r.kinds); kind++ {
		other := x.locate(r.caseIn(kind, s), x.at)
		for lane := kind; lane < r.width; lane += len(r.kinds) {
			c.offsets[lane] = other.offsets[lane]
		}
	}
	return c
}

// siteIn returns the site whose subscripts and inputs hold in a lane.
func (x *instance) siteIn(lane int) *nest.Site {
	if r := x.at.registers; r != nil {
		return r.siteIn(lane, slices.Index(r.Rows[0], x.site.Stmt))
	}
	return x.site
}
