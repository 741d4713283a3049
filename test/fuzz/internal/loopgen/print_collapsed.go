package loopgen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

func (w *printer) isCollapsible(l loop) bool {
	return l.isPlain() && l.row == nil && l.lower[0].equals(constant(0)) && slices.ContainsFunc([]index{of(sizeN), of(sizeM), of(sizeP)}, l.upper[0].equals)
}

// collapse keeps the outer counter for the single loop, and names its quotient in its place. It takes in a
// third loop if it can.
func (w *printer) collapse(outer, inner loop) string {
	loops := []loop{inner}
	if third, ok := inner.only(); ok && w.isCollapsible(third) && outer.counter%2 == 0 {
		loops = append(loops, third)
	}
	whole, total, binds := counterName(outer.counter), w.index(outer.upper[0]), ""
	rest := whole
	for _, l := range slices.Backward(loops) {
		length := w.index(l.upper[0])
		binds += w.bind(l.counter, w.indexFunction("%", rest, length))
		rest, total = "("+rest+" / "+length+")", total+" * "+length
	}
	statements := loops[len(loops)-1].body
	cell, walks := w.walkedCell(outer, statements)
	body := binds + w.within(func() {
		w.bound[outer.counter], w.names[whole] = true, rest
		for _, l := range loops {
			w.bound[l.counter] = true
		}
		if walks {
			w.names[w.access(cell)] = w.pointee(cellName(cell))
		}
	}, func() string { return w.block(statements) })
	if walks {
		return rustDialect{w}.numbered(cell, outer.counter, total, body)
	}
	single := loop{counter: outer.counter, upper: outer.upper, step: outer.step, style: collapsed}
	if outer.style != chunked {
		return w.countedLoop(single, "0", total, body)
	}
	middle := "(" + total + " / 3)"
	return w.countedLoop(single, "0", middle, body) + w.countedLoop(single, middle, total, body)
}

// walkedCell returns an element that Rust can reach by walking its array, since the body uses no other of it.
// The walk need not meet the same elements as the subscripts: safe Rust is defined either way.
func (w *printer) walkedCell(outer loop, body []stmt) (element, bool) {
	u := uses(body...)
	if w.language != toolchain.Rust || outer.style == chunked || holds[call](body) || holds[scope](body) || holds[partialStore](body) || holds[recordCopy](body) {
		return element{}, false
	}
	for _, e := range u.elements {
		layout := w.kind(e.array).layout
		if u.written[e.array] && (layout == flat || layout == vector) && !u.whole[e.array] && !u.moved[e.array] && e.subscripts[0].equals(of(outer.counter)) &&
			!holds[loop](body) && !holds[lookup](body) && !slices.ContainsFunc(u.elements, func(f element) bool { return f.array == e.array && !f.equals(e) }) {
			return e, true
		}
	}
	return element{}, false
}

func cellName(e element) string { return "cell_of_" + arrayName(e.array) }

// canWorkshare needs a program that never leaves a loop by failing.
func (w *printer) canWorkshare() bool {
	return (w.language == toolchain.C || w.language == toolchain.CXX) && !w.workshared &&
		!holds[failure](w.body) && !slices.ContainsFunc(w.kinds, w.isChecked)
}

// workshare stands outside any parallel region, so that one thread takes all chunks in order.
func (w *printer) workshare(outer, inner loop) string {
	schedule := []string{"static", "static, 50", "monotonic: dynamic, 40 * " + w.variable(sizeQ)}[outer.counter%3]
	return "#pragma omp for collapse(2) schedule(" + schedule + ")\n" + w.within(func() { w.workshared = true }, func() string {
		return w.loopsAround([]loop{outer, inner}, func() string { return w.block(inner.body) })
	})
}
