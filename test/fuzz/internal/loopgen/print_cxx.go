package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// cxxDialect prints the containers, algorithms and exceptions of C++.
type cxxDialect struct{ cDialect }

func (cxxDialect) file(records, programs string) string {
	header := "#include \"fuzz.hpp\"\n"
	if strings.Contains(programs, string(complexType)) {
		header += "#include <complex>\nusing c64 = std::complex<double>;\n"
	}
	return header + records + "\n" + programs
}

func (cxxDialect) realPart(text string) string { return "std::real(" + text + ")" }

func (w cxxDialect) access(e element) string {
	k, name, subscripts := w.kind(e.array), w.handle(e.array), each(e.subscripts, w.index)
	switch {
	case k.layout == matrix:
		return name + "(" + list(subscripts) + ")"
	case k.layout == rowTable && k.checked:
		return name + ".at(" + strings.Join(subscripts, ").at(") + ")"
	case k.layout == vector && k.checked:
		return name + ".at(" + w.offset(e) + ")"
	}
	return w.cDialect.access(e)
}

func (w cxxDialect) memoryStmt(s stmt) string {
	switch s := s.(type) {
	case fill:
		if w.isContainer(s.array) {
			return "clear(" + w.handle(s.array) + ");\n"
		}
	case arrayCopy:
		if w.isContainer(s.to) {
			return w.assign(w.handle(s.to), w.handle(s.from))
		}
	case swap:
		return fmt.Sprintf("std::swap(%s, %s);\n", w.handle(s.a), w.handle(s.b))
	case scope:
		if w.isContainer(s.array) {
			return w.containerScope(s)
		}
		extents := w.extentsOf(s.array)
		if w.kind(s.array).layout == flat {
			extents = []string{w.length(s.array)}
		}
		allocation := "new " + w.kind(s.array).elementName() + subscripted(extents) + strings.Join(when(w.cleared[s.array], "()"), "")
		return w.rawScope(s, allocation, "delete[] %s;\n")
	case failure:
		return "throw Failure{};\n"
	}
	return w.cDialect.memoryStmt(s)
}

func (w cxxDialect) containerScope(s scope) string {
	k, name, extents := w.kind(s.array), arrayName(s.array), w.extentsOf(s.array)
	arguments := map[layout]string{
		vector: w.length(s.array), matrix: list(extents), rowTable: fmt.Sprintf("%s, Vector<%s>(%s)", extents[0], k.elementName(), extents[k.rank-1]),
	}[k.layout]
	before, body, after := w.assign("auto "+name, w.declaration(s.array, "("+arguments+")")), s.body, ""
	if g, ok := w.grownBy(s); ok && k.layout == vector {
		before = fmt.Sprintf("%s;\n%s.reserve((%s) * %d / 2);\n", w.declaration(s.array, name), name, arguments, s.room)
		before += w.loopsAround(g.loops, func() string { return w.block(g.steps) + name + ".push_back(" + w.value(g.source) + ");\n" })
		body = body[1:]
	}
	if s.heir != nil {
		after = w.assign(arrayName(*s.heir), "std::move("+name+")")
	}
	return braces(before+w.block(body)+after) + "\n"
}

func (w cxxDialect) idiom(l loop) (string, bool) {
	s, ok := w.pointerStrip(l)
	if !ok {
		return "", false
	}
	read := uses(assignment{source: s.source}).elements
	sources := slices.DeleteFunc(slices.Clone(s.streams), func(e element) bool { return !slices.ContainsFunc(read, e.equals) })
	if len(sources) == 0 || len(sources) > 2 || s.reduces && len(sources) > 1 || s.crosses() {
		return w.cDialect.idiom(l)
	}
	starts := each(sources, func(e element) string { return w.start(l, e) })
	arguments := slices.Insert(starts, 1, fmt.Sprintf("%s + MAX(0, (i64)(%s) - (i64)(%s))", starts[0], w.index(l.upper[0]), w.index(l.lower[0])))
	parameters := []string{"auto x0", "auto x1"}[:len(sources)]
	result := w.overStreams(s, sources, streamName, "total", func() string { return w.valueAs(w.typeOf(s.target), s.source) })
	if s.reduces {
		target := w.place(s.target)
		return w.assign(target, fmt.Sprintf("std::accumulate(%s, %s, [&](auto total, auto x0) { return %s; })", list(arguments), target, result)), true
	}
	return fmt.Sprintf("std::transform(%s, %s, [&](%s) { return %s; });\n", list(arguments), w.start(l, *s.target.element), list(parameters), result), true
}
