package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// rustDialect prints safe Rust. Only the kernel's caller is unsafe.
type rustDialect struct{ *printer }

func (rustDialect) file(records, programs string) string {
	return "#![no_main]\ninclude!(\"fuzz.rs\");\n" + records + "\n" + programs
}

func (w rustDialect) record(k kind) string {
	var members []string
	for m, t := range k.members {
		members = append(members, memberName(m)+": "+w.typeName(t))
	}
	return fmt.Sprintf("#[derive(Clone, Copy, Default)] #[repr(C)] struct %s { %s }\n", k.elementName(), list(members))
}

// typeName makes usize of u64, which is also the unsigned type of indexes.
func (rustDialect) typeName(t ctype) string { return strings.Replace(string(t), "u64", "usize", 1) }

func (w rustDialect) cast(to ctype, text string) string {
	return "(" + parenthesized(text) + " as " + w.typeName(to) + ")"
}

func (w rustDialect) literal(text string, t ctype) string { return text + w.typeName(t) }
func (rustDialect) pointee(name string) string            { return "(*" + name + ")" }
func (rustDialect) realPart(text string) string           { return text }
func (rustDialect) assign(target, source string) string   { return target + " = " + source + ";\n" }
func (rustDialect) leave(condition string) string         { return "if " + condition + " { break; }\n" }

func (rustDialect) memberOf(text string, member int) string { return text + "." + memberName(member) }

func (rustDialect) comparison(left, relation, right string) string {
	return left + " " + relation + " " + right
}

func (rustDialect) indexFunction(name, a, b string) string {
	if name == "%" {
		return "(" + a + " % " + b + ")"
	}
	return fmt.Sprintf("%s(%s, %s)", name, a, b)
}

func (rustDialect) sizeAt(h home, name string) string {
	if h == field {
		return "ctx." + name
	}
	return name
}

func (w rustDialect) integerOf(text string) string {
	if w.compute.isReal() {
		return "((" + text + " * 20.0) as i8 as i32)"
	}
	return "(" + text + " as i8 as i32)"
}

func (rustDialect) reduce(m method, text string) string {
	switch m {
	case tabled:
		return "OFFSETS[(" + text + " & 7) as usize]"
	case tabledLocally:
		return "[" + tableText() + "][(" + text + " & 7) as usize]"
	}
	return "(" + text + " & 7)"
}

func (rustDialect) choice(condition, then, other string) string {
	return "(if " + condition + " { " + then + " } else { " + other + " })"
}

func (w rustDialect) rowLength(e element) string {
	e.subscripts = []index{e.subscripts[0], constant(0)}
	slice, _ := w.row(e)
	return slice + ".len()"
}

func (w rustDialect) bind(variable int, text string) string {
	return w.assign("let "+counterName(variable), text)
}

func (rustDialect) ifElse(condition, then, other string) string {
	if other == "" {
		return "if " + condition + " " + braces(then) + "\n"
	}
	return "if " + condition + " " + braces(then) + " else " + braces(other) + "\n"
}

func (w rustDialect) indexType() string { return w.typeName(w.variables[sizeN].typ) }

func (w rustDialect) usize(text string) string {
	if w.hasUnsignedIndex() {
		return text
	}
	return w.cast("u64", text)
}

func (w rustDialect) span(lower, upper string) string {
	if strings.Trim(lower, "0123456789") == "" {
		lower += w.indexType()
	}
	return lower + ".." + upper
}

func (w rustDialect) countedLoop(l loop, lower, upper, body string) string {
	values := w.span(lower, upper)
	if l.inclusive && !w.hasUnsignedIndex() {
		values = w.span(lower, "="+w.last(l, upper))
	}
	if l.downward {
		values = "(" + values + ").rev()"
	}
	if !l.step.equals(constant(1)) {
		values = "(" + values + ").step_by(" + w.usize(w.index(l.step)) + ")"
	}
	return "for " + counterName(l.counter) + " in " + values + " " + braces(body) + "\n"
}

// isSlice says whether an array is passed as a slice, rather than in a container.
func (w rustDialect) isSlice(array int) bool { return w.kind(array).layout < vector }

func (w rustDialect) isMutable(array int) bool { return w.anyOfKind(w.arrays[array], w.usage.written) }

// handle names an array as it is declared. That is a reference, unless it is a local array or a container in a field.
func (w rustDialect) handle(array int) string { return w.sizeAt(w.homeOf(array), arrayName(array)) }

// borrow returns a reference to an array's container.
func (w rustDialect) borrow(array int) string {
	name := w.handle(array)
	if w.homeOf(array) == argument || w.homeOf(array) == field && w.isSlice(array) {
		name = "*" + name
	}
	return w.reference(array, "") + name
}

func (w rustDialect) reference(array int, lifetime string) string {
	if w.isMutable(array) {
		return "&" + lifetime + "mut "
	}
	return "&" + lifetime
}

func (w rustDialect) elementType(array int) string {
	if k := w.kind(array); k.isRecord() {
		return k.elementName()
	}
	return w.typeName(w.kind(array).members[0])
}

func (w rustDialect) hasRows(array int) bool {
	return w.kind(array).layout == fixedRows && w.kind(array).rank > 1
}

func (w rustDialect) containerType(array int) string {
	element := w.elementType(array)
	switch layout := w.kind(array).layout; {
	case layout >= vector:
		return fmt.Sprintf([]string{"Vec<%s>", "Vec<Vec<%s>>", "Matrix<%s>"}[layout-vector], element)
	case w.hasRows(array):
		return fmt.Sprintf("[[%s; %d]]", element, fixedRowLength)
	}
	return "[" + element + "]"
}

// row returns the slice that holds an element, and the place in it.
func (w rustDialect) row(e element) (slice, at string) {
	name, k := w.handle(e.array), w.kind(e.array)
	if chunk, ok := w.names[arrayName(e.array)]; ok {
		return chunk, w.usize(w.index(e.subscripts[1]))
	}
	if k.layout == rowTable || w.hasRows(e.array) {
		return name + "[" + w.usize(w.index(e.subscripts[0])) + "]", w.usize(w.index(e.subscripts[1]))
	}
	if k.layout == matrix {
		name += ".data"
	}
	return name, w.usize(w.offset(e))
}

func (w rustDialect) access(e element) string {
	if w.kind(e.array).layout == matrix {
		return w.handle(e.array) + "[(" + list(each(each(e.subscripts, w.index), w.usize)) + ")]"
	}
	slice, at := w.row(e)
	return slice + "[" + at + "]"
}

func (w rustDialect) helper(name string, s signature, outOfLine bool, body string) string {
	parameters := list(when(s.context, "ctx: &mut "+w.name+"_context"),
		when(s.sizes, each(allSizes(), func(s int) string { return sizeName(s) + ": " + w.indexType() })...),
		each(s.counters, func(v int) string { return counterName(v) + ": " + w.indexType() }),
		each(s.scalars, func(s int) string { return scalarName(s) + ": &mut " + w.typeName(w.scalarType(s)) }),
		each(s.arrays, func(a int) string { return "mut " + arrayName(a) + ": " + w.reference(a, "'a ") + w.containerType(a) }))
	return fmt.Sprintf("%sfn %s<'a>(%s) %s\n", strings.Join(when(outOfLine, "#[inline(never)]\n"), ""), name, parameters, braces(body))
}

func (w rustDialect) invoke(name string, s signature) string {
	return name + "(" + list(when(s.context, "ctx"), when(s.sizes, each(allSizes(), w.givenSize)...), each(s.counters, w.variable),
		each(s.scalars, func(s int) string { return "&mut " + scalarName(s) }), each(s.arrays, w.borrow)) + ");\n"
}

func (w rustDialect) unit(body string) string {
	body = lines(w.usage.scalars.sorted(), func(s int) string { return w.assign("let mut "+scalarName(s), w.firstValue(s)) }) + body +
		lines(w.liveOuts(), func(s int) string {
			if w.scalarType(s).isReal() {
				return "unsafe { keep_real(" + scalarName(s) + " as f64) };\n"
			}
			return "unsafe { keep_integer(" + scalarName(s) + " as u64) };\n"
		})
	var context string
	if w.kernelSignature().context {
		fields := lines(w.arraysAt(field), func(a int) string {
			return arrayName(a) + ": " + strings.Join(when(w.isSlice(a), w.reference(a, "'static ")), "") + w.containerType(a) + ",\n"
		})
		if w.sizeHome == field {
			fields += lines(allSizes(), func(s int) string { return sizeName(s) + ": " + w.indexType() + ",\n" })
		}
		context = "struct " + w.name + "_context " + braces(fields) + "\n"
	}
	return context + strings.Join(w.helpers, "") + w.helper(w.name, w.kernelSignature(), true, body) + w.caller()
}

func (w rustDialect) caller() string {
	s := w.kernelSignature()
	before := lines(allSizes(), func(s int) string { return fmt.Sprintf("let %s = sizes[%d] as %s;\n", sizeName(s), s, w.indexType()) })
	var after string
	for _, a := range w.arraysAt(argument, field) {
		view, form := fmt.Sprintf("(*v.add(%d)).", a), map[bool]string{false: "slice", true: "slice_mut"}[w.isMutable(a)]
		if !w.isSlice(a) {
			form = []string{"vector", "rows", "matrix"}[w.kind(a).layout-vector]
			after += view + "keep_" + form + "(&" + w.handle(a) + ");\n"
		}
		owner := strings.Join(when(!w.isSlice(a) && w.kind(a).home == argument, "&mut "), "")
		before += w.assign("let "+arrayName(a), owner+view+form+"()")
	}
	if s.context {
		fields := list(each(w.arraysAt(field), arrayName), when(w.sizeHome == field, each(allSizes(), sizeName)...))
		before += w.assign("let ctx", "&mut "+w.name+"_context { "+fields+" }")
	}
	run := "attempt(&mut || " + braces(w.invoke(w.name, s)) + ");\n"
	return fmt.Sprintf("#[no_mangle]\nunsafe extern \"C\" fn call_%s(sizes: &[i64; 6], v: *const View) %s\n", w.name, braces(before+run+after))
}

// zero returns a zero element or, if the array has rows of fixed length, a row of them.
func (w rustDialect) zero(array int) string {
	if w.hasRows(array) {
		return fmt.Sprintf("[%s::default(); %d]", w.elementType(array), fixedRowLength)
	}
	return w.elementType(array) + "::default()"
}

func (w rustDialect) memoryStmt(s stmt) string {
	switch s := s.(type) {
	case partialStore:
		slice, at := w.row(s.to)
		return fmt.Sprintf("{ let word = %s; %s[%s..][..%d].copy_from_slice(&word.to_le_bytes()[..%[4]d]); }\n", w.value(s.source), slice, at, s.bytes)
	case fill:
		name, zero := w.handle(s.array), w.zero(s.array)
		switch w.kind(s.array).layout {
		case rowTable:
			return fmt.Sprintf("for row in %s.iter_mut() { row.fill(%s); }\n", name, zero)
		case matrix:
			name += ".data"
		}
		return name + ".fill(" + zero + ");\n"
	case arrayCopy:
		method := map[bool]string{false: "clone_from", true: "copy_from_slice"}[w.isSlice(s.to)]
		return fmt.Sprintf("%s.%s(%s);\n", w.handle(s.to), method, w.borrow(s.from))
	case swap:
		if w.isSlice(s.a) {
			return fmt.Sprintf("swap(&mut %s, &mut %s);\n", w.handle(s.a), w.handle(s.b))
		}
		return fmt.Sprintf("swap(%s, %s);\n", w.borrow(s.a), w.borrow(s.b))
	case scope:
		return w.scope(s)
	}
	return "panic!(\"failed\");\n"
}

func (w rustDialect) scope(s scope) string {
	k, name, zero := w.kind(s.array), arrayName(s.array), w.zero(s.array)
	extents := each(w.extentsOf(s.array), w.usize)
	value := fmt.Sprintf("vec![%s; %s]", zero, w.usize(w.length(s.array)))
	switch {
	case k.layout == matrix:
		value = fmt.Sprintf("Matrix { rows: %s, columns: %s, data: %s }", extents[0], extents[1], value)
	case k.layout == rowTable:
		value = fmt.Sprintf("vec![vec![%s; %s]; %s]", zero, extents[1], extents[0])
	case k.layout == fixedRows && k.home == stack:
		value = fmt.Sprintf("[%s; %d]", zero, fixedRowLength)
	case k.layout == fixedRows:
		value = fmt.Sprintf("vec![%s; %s]", zero, extents[0])
	}
	before, body, after := w.assign("let mut "+name, value), s.body, ""
	if g, ok := w.grownBy(s); ok && k.layout != matrix && k.layout != fixedRows && (k.layout != rowTable || w.fitsClosure(g)) {
		before, body = w.grow(s, g), body[1:]
	}
	if s.heir != nil {
		after = w.assign(arrayName(*s.heir), name)
	}
	return braces(before+w.block(body)+after) + "\n"
}

// fitsClosure reports whether the steps of a growth change nothing but copies of scalars.
func (w rustDialect) fitsClosure(g growth) bool {
	return len(g.steps) == 0 || !w.inHelper && !holds[call](g.steps) && len(uses(g.steps...).written) == 0
}

// grow makes an array by collect or, where the loops are counted, by push.
func (w rustDialect) grow(s scope, g growth) string {
	name, nested, loops := arrayName(s.array), w.kind(s.array).layout == rowTable, g.loops
	source := func() string { return braces(w.block(g.steps) + w.valueAs(w.typeOf(g.target), g.source) + "\n") }
	if !nested && (loops[0].style != idiomatic || !w.fitsClosure(g)) {
		return w.assign("let mut "+name, fmt.Sprintf("Vec::with_capacity((%s) * %d / 2)", w.usize(w.length(s.array)), s.room)) +
			w.loopsAround(loops, func() string { return name + ".push(" + source() + ");\n" })
	}
	// A closure that moves takes the counters by value, and these references for all else.
	u := g.uses()
	borrowed := when(w.kernelSignature().context && !w.isolated, "ctx")
	for _, other := range u.arrays.sorted() {
		borrowed = append(borrowed, when(w.homeOf(other) != field, arrayName(other))...)
	}
	var chain func(loops []loop) string
	chain = func(loops []loop) string {
		if len(loops) == 0 {
			return source()
		}
		l, method := loops[0], map[bool]string{false: "flat_map", true: "map"}[nested || len(loops) == 1]
		inner := w.binding(l.counter, func() string { return chain(loops[1:]) })
		if nested && len(loops) > 1 {
			inner += ".collect::<Vec<_>>()"
		}
		return fmt.Sprintf("(%s).%s(move |%s| %s)", w.span("0", w.index(l.upper[0])), method, counterName(l.counter), inner)
	}
	if w.inHelper {
		borrowed = append(borrowed, each(u.scalars.sorted(), scalarName)...)
	}
	lets := lines(borrowed, func(name string) string {
		return w.assign("let "+name, map[bool]string{false: "&", true: "&*"}[name[0] == 's']+name)
	})
	return w.assign("let mut "+name+": Vec<_>", braces(lets+chain(loops)+".collect()\n"))
}

func (w rustDialect) idiom(l loop) (string, bool) {
	s, ok := stripOf(l)
	if !ok || len(s.loops) > 1 || s.crosses() || slices.ContainsFunc(s.streams, func(e element) bool { return w.kind(e.array).isRecord() }) {
		return w.chunks(l)
	}
	var iterator, pattern string
	for i, e := range s.streams {
		slice := w.atStart(l, func() string {
			slice, at := w.row(e)
			return fmt.Sprintf("%s[%s..][..(%s).count()]", slice, at, w.span(w.index(l.lower[0]), w.index(l.upper[0])))
		})
		switch {
		case i > 0:
			iterator, pattern = iterator+".zip(&"+slice+")", "("+pattern+", "+streamName(i)+")"
		case s.reduces:
			iterator, pattern = slice+".iter()", streamName(i)
		default:
			iterator, pattern = slice+".iter_mut()", streamName(i)
		}
	}
	name := func(i int) string { return w.pointee(streamName(i)) }
	if !s.reduces {
		return "for " + pattern + " in " + iterator + " " + braces(w.overStreams(s, s.streams, name, "", func() string { return w.stmt(s.assignment) })) + "\n", true
	}
	result := w.overStreams(s, s.streams, name, "total", func() string { return w.valueAs(w.typeOf(s.target), s.source) })
	return w.assign(w.place(s.target), fmt.Sprintf("%s.fold(%s, |total, %s| %s)", iterator, w.place(s.target), pattern, result)), true
}

// numbered walks the first elements of an array, and counts them.
func (w rustDialect) numbered(cell element, counter int, total, body string) string {
	number := w.bind(counter, w.cast(w.variables[counter].typ, "number"))
	return fmt.Sprintf("for (number, %s) in %s[..%s].iter_mut().enumerate() %s\n", cellName(cell), w.handle(cell.array), w.usize("max(0, "+total+")"), braces(number+body))
}

// chunks goes over the rows of an array that a loop uses only at its counter.
func (w rustDialect) chunks(l loop) (string, bool) {
	u := uses(l.body...)
	if !l.isPlain() || l.row != nil || !l.lower[0].equals(constant(0)) || holds[call](l.body) || holds[scope](l.body) {
		return "", false
	}
	for _, a := range u.arrays.sorted() {
		k := w.kind(a)
		_, taken := w.names[arrayName(a)]
		if taken || k.rank != 2 || k.layout == matrix || u.whole[a] || u.moved[a] ||
			slices.ContainsFunc(u.elements, func(e element) bool { return e.array == a && !e.subscripts[0].equals(of(l.counter)) }) {
			continue
		}
		suffix := strings.Join(when(u.written[a], "_mut"), "")
		rows := "iter" + suffix + "()"
		if k.layout == flat || k.layout == vector {
			rows = []string{"chunks_exact", "chunks"}[l.counter%2] + suffix + "(max(" + w.usize(w.extentsOf(a)[1]) + ", 1))"
		}
		i, row := counterName(l.counter), "row_of_"+arrayName(a)
		body := w.within(func() { w.bound[l.counter], w.names[arrayName(a)] = true, row }, func() string { return w.block(l.body) })
		return fmt.Sprintf("for (%s, %s) in (%s).zip(%s.%s) %s\n", i, row, w.span("0", w.index(l.upper[0])), w.handle(a), rows, braces(body)), true
	}
	return "", false
}
