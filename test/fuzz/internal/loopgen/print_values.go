package loopgen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func arrayName(a int) string   { return "a" + strconv.Itoa(a) }
func scalarName(s int) string  { return "s" + strconv.Itoa(s) }
func counterName(v int) string { return "k" + strconv.Itoa(v-sizeCount) }
func sizeName(s int) string    { return "nmpwqz"[s : s+1] }
func memberName(m int) string  { return "m" + strconv.Itoa(m) }

func (w *printer) renamed(text string) string { return cmp.Or(w.names[text], text) }

// givenSize names a size as the kernel is given it.
func (w *printer) givenSize(s int) string {
	if w.isolated || w.sizeHome == argument {
		return sizeName(s)
	}
	return w.sizeAt(w.sizeHome, sizeName(s))
}

func (w *printer) variable(v int) string {
	switch {
	case v >= sizeCount && w.bound[v]:
		return w.renamed(counterName(v))
	case v >= sizeCount:
		return "0"
	}
	switch size := w.givenSize(v); w.disguises[v] {
	case complement:
		return fmt.Sprintf("(%d - %s)", complementOf, size)
	case quotient:
		return fmt.Sprintf("(%s / %s)", size, w.givenSize(sizeQ))
	case shortened:
		return fmt.Sprintf("(%s - 2)", size)
	default:
		return size
	}
}

func (w *printer) extreme(function string, bounds []index) string {
	if len(bounds) == 1 {
		return w.index(bounds[0])
	}
	return w.indexFunction(function, w.index(bounds[0]), w.extreme(function, bounds[1:]))
}

func (w *printer) index(x index) string {
	sum := w.sum(x)
	switch {
	case x.edge != nil:
		return w.atEdge(x, w.index)
	case x.most != nil:
		return w.indexFunction("max", "0", w.indexFunction("min", sum, w.index(*x.most)))
	case x.period != nil:
		return w.indexFunction("%", parenthesized(sum), w.index(*x.period))
	case x.divisor == 0:
		return sum
	case x.remainder:
		return w.indexFunction("%", parenthesized(sum), strconv.Itoa(x.divisor))
	}
	return fmt.Sprintf("%s / %d", parenthesized(sum), x.divisor)
}

// atEdge chooses between the texts for an index without its offset and with it.
func (w *printer) atEdge(x index, text func(index) string) string {
	here := index{terms: x.terms}
	return w.choice(w.comparison(w.index(here), "==", w.index(*x.edge)), text(here), text(here.plus(x.offset)))
}

// sum adds before it subtracts, so that no partial sum is negative unless the whole is.
func (w *printer) sum(x index) string {
	var added, subtracted []string
	include := func(amount int, text string) {
		if amount > 0 {
			added = append(added, text)
		} else if amount < 0 {
			subtracted = append(subtracted, text)
		}
	}
	for _, t := range x.terms {
		text := strings.TrimPrefix(fmt.Sprintf("%d*%s", max(t.factor, -t.factor), w.variable(t.variable)), "1*")
		if t.scaled {
			text += "*" + w.variable(sizeQ)
		}
		include(t.factor, text)
	}
	include(x.offset, strconv.Itoa(max(x.offset, -x.offset)))
	if len(added) == 0 {
		added = []string{"0"}
	}
	return strings.Join(append([]string{strings.Join(added, " + ")}, subtracted...), " - ")
}

func parenthesized(text string) string {
	if strings.ContainsAny(text, " *") {
		return "(" + text + ")"
	}
	return text
}

// extentsOf returns the declared extents of an array.
func (w *printer) extentsOf(array int) []string { return each(w.extents[w.arrays[array]], w.index) }

// length returns how many elements an array has.
func (w *printer) length(array int) string {
	return strings.Join(each(w.extentsOf(array), parenthesized), " * ")
}

// offset returns the place of an element in a flat array.
func (w *printer) offset(e element) string {
	if d := slices.IndexFunc(e.subscripts, func(x index) bool { return x.edge != nil }); d >= 0 {
		return w.atEdge(e.subscripts[d], func(x index) string {
			return w.offset(element{array: e.array, subscripts: slices.Replace(slices.Clone(e.subscripts), d, d+1, x)})
		})
	}
	offset := w.index(e.subscripts[0])
	for d, extent := range w.extentsOf(e.array)[1:] {
		offset = parenthesized(offset) + "*" + parenthesized(extent) + " + " + parenthesized(w.index(e.subscripts[d+1]))
	}
	return offset
}

func (w *printer) scalarType(s int) ctype {
	if s == position {
		return "i32"
	}
	return w.compute
}

func (w *printer) typeOf(v value) ctype {
	switch {
	case v.element != nil:
		return w.kind(v.element.array).members[v.element.member]
	case v.scalar != nil:
		return w.scalarType(*v.scalar)
	}
	return w.compute
}

func (w *printer) value(v value) string { return w.valueAs(w.compute, v) }

func (w *printer) valueAs(t ctype, v value) string {
	var text string
	switch {
	case v.index != nil:
		return w.cast(t, w.index(*v.index))
	case v.literal != "" && t == "i32":
		return w.literal(v.literal, t)
	case v.literal != "":
		text = w.literal(v.literal, w.compute)
	case v.element != nil || v.scalar != nil:
		text = w.place(v)
	default:
		text = w.operation(v.operator, each(v.operands, w.value)...)
	}
	if w.typeOf(v) != t {
		return w.cast(t, text)
	}
	return text
}

func (w *printer) operation(o operator, operands ...string) string {
	pairs := []string{"$T", w.typeName(w.compute), "$K", strconv.Itoa(w.compute.bytes()), "$F", map[ctype]string{"f32": "f"}[w.compute]}
	for i, operand := range operands {
		pairs = append(pairs, "$"+strconv.Itoa(i+1), operand)
	}
	return strings.NewReplacer(pairs...).Replace(o.spelling(w.compute).in(w.language))
}

// place returns an element or a scalar as it is assigned to.
func (w *printer) place(v value) string {
	switch e := v.element; {
	case e == nil && w.inHelper:
		return w.renamed(w.pointee(scalarName(*v.scalar)))
	case e == nil:
		return w.renamed(scalarName(*v.scalar))
	case w.kind(e.array).isRecord():
		return w.renamed(w.memberOf(w.renamed(w.access(*e)), e.member))
	default:
		return w.renamed(w.access(*e))
	}
}

// atStart prints with the counter of a strip's one loop at its lower bound.
func (w *printer) atStart(l loop, text func() string) string {
	return w.within(func() {
		w.names[counterName(l.counter)], w.bound[l.counter] = parenthesized(w.index(l.lower[0])), true
	}, text)
}

// overStreams prints within a strip's one loop, with names for its streams, and for its target if it reduces.
func (w *printer) overStreams(s strip, streams []element, name func(i int) string, total string, text func() string) string {
	return w.within(func() {
		w.bound[s.loops[0].counter] = true
		if s.reduces && total != "" {
			w.names[w.place(s.target)] = total
		}
		for i, e := range streams {
			w.names[w.place(value{element: &e})] = name(i)
		}
	}, text)
}

// liveOuts returns the scalars whose last values are results.
func (w *printer) liveOuts() (scalars []int) {
	for _, s := range w.usage.scalars.sorted() {
		if w.scalars[s].liveOut {
			scalars = append(scalars, s)
		}
	}
	return scalars
}

// firstValue is what a scalar holds at the start.
func (w *printer) firstValue(s int) string { return w.literal(strconv.Itoa(s+1), w.scalarType(s)) }

func tableText() string {
	entries := table()
	return list(each(entries[:], strconv.Itoa))
}

func streamName(i int) string { return "x" + strconv.Itoa(i) }
