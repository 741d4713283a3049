package loopgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// cDialect prints C, and what C++ shares with it.
type cDialect struct{ *printer }

func (cDialect) file(records, programs string) string {
	return "#include \"fuzz.h\"\n" + records + "\n" + programs
}

func (cDialect) record(k kind) string {
	var members []string
	for m, t := range k.members {
		members = append(members, fmt.Sprintf("%s %s; ", t, memberName(m)))
	}
	return fmt.Sprintf("typedef struct { %s} %s;\n", strings.Join(members, ""), k.elementName())
}

func (cDialect) typeName(t ctype) string { return string(t) }
func (cDialect) cast(to ctype, text string) string {
	return "(" + string(to) + ")" + parenthesized(text)
}
func (cDialect) literal(text string, t ctype) string { return "(" + string(t) + ")" + text }
func (cDialect) pointee(name string) string          { return "(*" + name + ")" }
func (cDialect) realPart(text string) string         { return "(f64)" + text }
func (cDialect) assign(target, source string) string { return target + " = " + source + ";\n" }
func (cDialect) leave(condition string) string       { return "if (" + condition + ") break;\n" }

func (cDialect) memberOf(text string, member int) string { return text + "." + memberName(member) }

func (cDialect) comparison(left, relation, right string) string {
	return left + " " + relation + " " + right
}

func (cDialect) indexFunction(name, a, b string) string {
	if name == "%" {
		return "(" + a + " % " + b + ")"
	}
	return fmt.Sprintf("%s(%s, %s)", strings.ToUpper(name), a, b)
}

func (w cDialect) sizeAt(h home, name string) string {
	switch h {
	case field:
		return "ctx->" + name
	case global, static:
		return w.name + "_" + name
	}
	return name
}

func (w cDialect) integerOf(text string) string {
	if w.compute == complexType {
		text = w.dialect.realPart(text)
	}
	if w.compute.isReal() {
		return fmt.Sprintf("(i32)(__builtin_fabs(%[1]s) < 9 ? %[1]s * 20 : 0)", text)
	}
	return "(i8)" + text
}

func (cDialect) reduce(m method, text string) string {
	switch m {
	case tabled:
		return "offsets[" + text + " & 7]"
	case tabledLocally:
		return "({ int local[] = {" + tableText() + "}; local[" + text + " & 7]; })"
	}
	return "(" + text + " & 7)"
}

func (cDialect) choice(condition, then, other string) string {
	return "(" + condition + " ? " + then + " : " + other + ")"
}

func (w cDialect) rowLength(e element) string {
	return w.handle(e.array) + "[" + w.index(e.subscripts[0]) + "].size()"
}

func (w cDialect) bind(variable int, text string) string {
	return fmt.Sprintf("%s %s = %s;\n", w.variables[variable].typ, counterName(variable), text)
}

func (cDialect) ifElse(condition, then, other string) string {
	if other == "" {
		return "if (" + condition + ") " + braces(then) + "\n"
	}
	return "if (" + condition + ") " + braces(then) + " else " + braces(other) + "\n"
}

func (w cDialect) countedLoop(l loop, lower, upper, body string) string {
	i, step := counterName(l.counter), w.index(l.step)
	declared := string(w.variables[l.counter].typ) + " " + i
	if w.variables[l.counter].liveOut {
		declared = i
	}
	header := fmt.Sprintf("%s = %s; %s < %s; %s += %s", declared, lower, i, upper, i, step)
	switch {
	case l.downward && w.hasUnsignedIndex():
		header = fmt.Sprintf("%s = %s; %s-- > %s;", declared, upper, i, lower)
	case l.downward:
		header = fmt.Sprintf("%s = %s; %s >= %s; %s -= %s", declared, w.last(l, upper), i, lower, i, step)
	case l.inclusive && !w.hasUnsignedIndex():
		header = fmt.Sprintf("%s = %s; %s <= %s; %s += %s", declared, lower, i, w.last(l, upper), i, step)
	}
	return "for (" + header + ") " + braces(body) + "\n"
}

// handle names an array's pointer or container.
func (w cDialect) handle(array int) string { return w.sizeAt(w.homeOf(array), arrayName(array)) }

func subscripted(subscripts []string) string { return "[" + strings.Join(subscripts, "][") + "]" }

func (w cDialect) access(e element) string {
	subscripts := each(e.subscripts, w.index)
	switch w.kind(e.array).layout {
	case flat, vector:
		return w.handle(e.array) + "[" + w.offset(e) + "]"
	case matrix:
		return fmt.Sprintf("(*%s_at(&%s, %s))", w.matrixType(w.arrays[e.array]), w.handle(e.array), list(subscripts))
	}
	return w.handle(e.array) + subscripted(subscripts)
}

func (w cDialect) matrixType(kind int) string { return fmt.Sprintf("%s_matrix%d", w.name, kind) }

// isContainer says whether an array is a C++ object.
func (w cDialect) isContainer(array int) bool {
	return w.language == toolchain.CXX && w.kind(array).layout >= vector
}

// declaration declares a name for an array's pointer or container.
func (w cDialect) declaration(array int, name string) string {
	k := w.kind(array)
	switch {
	case w.isContainer(array):
		return fmt.Sprintf("%s<%s> %s", []string{"Vector", "Rows", "Matrix"}[k.layout-vector], k.elementName(), name)
	case k.layout == matrix:
		return w.matrixType(w.arrays[array]) + " " + name
	case k.layout == rowTable:
		return k.elementName() + " **" + name
	case k.layout == flat || k.rank == 1:
		return k.elementName() + " *" + name
	}
	return k.elementName() + " (*" + name + ")" + subscripted(w.extentsOf(array)[1:])
}

// definition declares an array that is no pointer.
func (w cDialect) definition(array int) string {
	extents := w.extentsOf(array)
	if w.kind(array).layout == flat {
		extents = []string{w.length(array)}
	}
	return w.kind(array).elementName() + " " + w.handle(array) + subscripted(extents)
}

func (w cDialect) bytes(array int) string {
	return fmt.Sprintf("sizeof(%s) * %s", w.kind(array).elementName(), w.length(array))
}

func (w cDialect) parameters(s signature) string {
	size := string(w.variables[sizeN].typ)
	return list(when(s.context, w.name+"_context *ctx"),
		when(s.sizes, each(allSizes(), func(s int) string { return size + " " + sizeName(s) })...),
		each(s.counters, func(v int) string { return size + " " + counterName(v) }),
		each(s.scalars, func(s int) string { return string(w.scalarType(s)) + " *" + scalarName(s) }),
		each(s.arrays, func(a int) string {
			switch {
			case w.isContainer(a):
				return w.declaration(a, "&"+arrayName(a))
			case w.kind(a).layout != matrix && (w.isolated || w.restrict && !w.inHelper):
				return w.declaration(a, "__restrict "+arrayName(a))
			}
			return w.declaration(a, arrayName(a))
		}))
}

func (w cDialect) helper(name string, s signature, outOfLine bool, body string) string {
	return fmt.Sprintf("%svoid %s(%s) %s\n", map[bool]string{false: "static ", true: "KERNEL "}[outOfLine], name, w.parameters(s), braces(body))
}

func (w cDialect) invoke(name string, s signature) string {
	return name + "(" + list(when(s.context, "ctx"), when(s.sizes, each(allSizes(), w.givenSize)...), each(s.counters, w.variable),
		each(s.scalars, func(s int) string { return "&" + scalarName(s) }), each(s.arrays, w.handle)) + ");\n"
}

func (w cDialect) unit(body string) string {
	var before, after string
	for _, v := range w.usage.counters.sorted() {
		if w.variables[v].liveOut {
			before, after = before+w.bind(v, "0"), after+"keep_integer("+counterName(v)+");\n"
		}
	}
	for _, s := range w.usage.scalars.sorted() {
		before += w.assign(string(w.scalarType(s))+" "+scalarName(s), w.firstValue(s))
	}
	after += lines(w.liveOuts(), func(s int) string {
		switch t := w.scalarType(s); {
		case t == complexType:
			return "keep_real(" + w.dialect.realPart(scalarName(s)) + ");\n"
		case t.isReal():
			return "keep_real(" + scalarName(s) + ");\n"
		}
		return "keep_integer(" + scalarName(s) + ");\n"
	})
	return w.declarations() + strings.Join(w.helpers, "") + w.annotation() + w.helper(w.name, w.kernelSignature(), true, before+body+after) + w.caller()
}

// sizesAt declares the sizes if they have that home.
func (w cDialect) sizesAt(h home, name func(int) string) string {
	if w.sizeHome != h {
		return ""
	}
	return string(w.variables[sizeN].typ) + " " + list(each(allSizes(), name)) + ";\n"
}

// declarations returns the program's types and globals.
func (w cDialect) declarations() (text string) {
	for id, k := range w.kinds {
		if k.layout == matrix && w.language == toolchain.C && w.anyOfKind(id, w.usage.arrays) {
			text += fmt.Sprintf("MATRIX(%s, %s)\n", w.matrixType(id), k.elementName())
		}
	}
	if w.kernelSignature().context {
		fields := lines(w.arraysAt(field), func(a int) string { return w.declaration(a, arrayName(a)) + ";\n" })
		text += fmt.Sprintf("typedef struct %s %s_context;\n", braces(w.sizesAt(field, sizeName)+fields), w.name)
	}
	return text + w.sizesAt(global, w.givenSize) +
		lines(w.arraysAt(global), func(a int) string { return w.declaration(a, w.handle(a)) + ";\n" }) +
		lines(w.arraysAt(static), func(a int) string { return "static " + w.definition(a) + ";\n" })
}

func (w cDialect) caller() string {
	s, before, after := w.kernelSignature(), "", ""
	if s.context {
		before = w.name + "_context ctx[1];\n"
	}
	before += w.sizesAt(argument, sizeName) + lines(allSizes(), func(s int) string { return w.assign(w.givenSize(s), fmt.Sprintf("sizes[%d]", s)) })
	for _, a := range w.arraysAt(argument, field, global, static) {
		if w.kind(a).home == argument {
			before += w.declaration(a, arrayName(a)) + ";\n"
		}
		load, keep := w.loadAndKeep(a)
		before, after = before+load, after+keep
	}
	linkage, run := "", w.invoke(w.name, s)
	if w.language == toolchain.CXX {
		linkage, run = `extern "C" HARNESS `, "try "+braces(run)+" catch (...) "+braces("keep_integer(1);\n")+"\n"
	}
	return fmt.Sprintf("%svoid call_%s(const i64 *sizes, const struct view *v) %s\n", linkage, w.name, braces(before+run+after))
}

// loadAndKeep returns what the kernel's caller does with an array before the call and after it.
func (w cDialect) loadAndKeep(array int) (load, keep string) {
	k, name, v := w.kind(array), w.handle(array), fmt.Sprintf("v[%d]", array)
	switch {
	case w.isContainer(array):
		return fmt.Sprintf("load(%s, %s);\n", name, v), fmt.Sprintf("keep(%s, %s);\n", name, v)
	case k.home == static:
		arguments := fmt.Sprintf("(&%s, %s, sizeof %[2]s);\n", v, name)
		return "randomize" + arguments, "keep_array" + arguments
	case k.layout == matrix:
		return w.assign(name, fmt.Sprintf("(%s){%[2]s.extents[0], %[2]s.extents[1], %[2]s.data}", w.declaration(array, ""), v)), ""
	case k.layout == rowTable:
		return w.assign(name, "row_table(&"+v+")"), ""
	}
	return w.assign(name, "("+w.declaration(array, "")+")"+v+".data"), ""
}

func (w cDialect) memoryStmt(s stmt) string {
	switch s := s.(type) {
	case partialStore:
		return fmt.Sprintf("{ %s word = %s; __builtin_memcpy(&%s, &word, %d); }\n", w.compute, w.value(s.source), w.dialect.access(s.to), s.bytes)
	case fill:
		return fmt.Sprintf("__builtin_memset(%s, 0, %s);\n", w.handle(s.array), w.bytes(s.array))
	case arrayCopy:
		return fmt.Sprintf("__builtin_memmove(%s, %s, %s);\n", w.handle(s.to), w.handle(s.from), w.bytes(s.to))
	case swap:
		return fmt.Sprintf("{ %s = %[2]s; %[2]s = %[3]s; %[3]s = spare; }\n", w.declaration(s.a, "spare"), w.handle(s.a), w.handle(s.b))
	case scope:
		allocation := "malloc(" + w.bytes(s.array) + ")"
		if w.cleared[s.array] {
			allocation = fmt.Sprintf("calloc(%s, sizeof(%s))", w.length(s.array), w.kind(s.array).elementName())
		}
		return w.rawScope(s, allocation, "free(%s);\n")
	}
	return "fail();\n"
}

// rawScope returns the scope of an array that is no container.
func (w cDialect) rawScope(s scope, allocation, release string) string {
	name := arrayName(s.array)
	before, after := w.assign(w.declaration(s.array, name), allocation), fmt.Sprintf(release, name)
	switch {
	case w.kind(s.array).home == stack:
		before, after = w.definition(s.array)+";\n"+strings.Join(when(w.cleared[s.array], w.memoryStmt(fill{s.array})), ""), ""
	case s.heir != nil:
		after = fmt.Sprintf(release, arrayName(*s.heir)) + w.assign(arrayName(*s.heir), name)
	}
	return braces(before+w.block(s.body)+after) + "\n"
}

// pointerStrip returns the strip of a loop whose streams can be walked by pointers.
func (w cDialect) pointerStrip(l loop) (strip, bool) {
	s, ok := stripOf(l)
	return s, ok && len(s.loops) == 1 && !slices.ContainsFunc(s.streams, func(e element) bool {
		return w.isChecked(w.kind(e.array)) || w.kind(e.array).isRecord()
	})
}

func (w cDialect) start(l loop, e element) string {
	return w.atStart(l, func() string { return "&" + w.dialect.access(e) })
}

func (w cDialect) idiom(l loop) (string, bool) {
	s, ok := w.pointerStrip(l)
	if !ok {
		return "", false
	}
	var pointers, steps string
	for i, e := range s.streams {
		pointers += w.assign(w.kind(e.array).elementName()+" *"+streamName(i), w.start(l, e))
		steps += streamName(i) + "++;\n"
	}
	body := w.overStreams(s, s.streams, func(i int) string { return w.pointee(streamName(i)) }, "", func() string { return w.stmt(s.assignment) })
	return braces(pointers+w.loopAround(l, func() string { return body + steps })) + "\n", true
}
