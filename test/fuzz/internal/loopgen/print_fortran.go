package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// fortranDialect prints a module for each program. Arrays count from 1, and have their subscripts in reverse.
type fortranDialect struct{ *printer }

func (fortranDialect) file(records, programs string) string {
	return "include 'fuzz.f90'\n\nmodule records\n" + indent(records) + "end module\n\n" + programs
}

func (w fortranDialect) record(k kind) string {
	var members string
	for m, t := range k.members {
		members += w.typeName(t) + " :: " + memberName(m) + "\n"
	}
	return "type " + k.elementName() + "\n" + indent(members) + "end type\n"
}

func (fortranDialect) typeName(t ctype) string {
	switch {
	case t == complexType:
		return "complex(8)"
	case t.isReal():
		return fmt.Sprintf("real(%d)", t.bytes())
	}
	return fmt.Sprintf("integer(%d)", t.bytes())
}

func (w fortranDialect) elementType(array int) string {
	if k := w.kind(array); k.isRecord() {
		return "type(" + k.elementName() + ")"
	}
	return w.typeName(w.kind(array).members[0])
}

func (fortranDialect) cast(to ctype, text string) string {
	switch {
	case to == complexType:
		return "cmplx(" + text + ", kind=8)"
	case to.isReal():
		return fmt.Sprintf("real(%s, %d)", text, to.bytes())
	}
	return fmt.Sprintf("int(%s, %d)", text, to.bytes())
}

func (fortranDialect) literal(text string, t ctype) string {
	if t.isReal() && !strings.Contains(text, ".") {
		text += ".0"
	}
	if t == complexType {
		return "(" + text + "_8, 0.0_8)"
	}
	return fmt.Sprintf("%s_%d", text, t.bytes())
}

func (fortranDialect) pointee(name string) string          { return name }
func (fortranDialect) realPart(text string) string         { return "real(" + text + ")" }
func (fortranDialect) assign(target, source string) string { return target + " = " + source + "\n" }
func (fortranDialect) leave(condition string) string       { return "if (" + condition + ") exit\n" }

func (fortranDialect) memberOf(text string, member int) string {
	return text + "%" + memberName(member)
}

func (fortranDialect) comparison(left, relation, right string) string {
	return left + " " + strings.Replace(relation, "!", "/", 1) + " " + right
}

func (fortranDialect) indexFunction(name, a, b string) string {
	return fmt.Sprintf("%s(%s, %s)", strings.Replace(name, "%", "mod", 1), a, b)
}

func (fortranDialect) sizeAt(h home, name string) string {
	if h == field {
		return "ctx%" + name
	}
	return name
}

func (w fortranDialect) integerOf(text string) string {
	if w.compute.isReal() {
		return fmt.Sprintf("int(merge(real(%[1]s, 8), 0d0, abs(%[1]s) < 9) * 20)", text)
	}
	return fmt.Sprintf("(int(ibits(%s, 0, 8)) - 128)", text)
}

func (fortranDialect) reduce(m method, text string) string {
	if m != masked {
		return "offsets(iand(" + text + ", 7))"
	}
	return "iand(" + text + ", 7)"
}

func (fortranDialect) choice(condition, then, other string) string {
	return "merge(" + list([]string{then, other, condition}) + ")"
}

func (w fortranDialect) rowLength(e element) string { return "size(" + w.handle(e.array) + ", 1)" }

func (w fortranDialect) bind(variable int, text string) string {
	return w.assign(counterName(variable), text)
}

func (fortranDialect) ifElse(condition, then, other string) string {
	if other != "" {
		other = "else\n" + indent(other)
	}
	return "if (" + condition + ") then\n" + indent(then) + other + "end if\n"
}

func (w fortranDialect) countedLoop(l loop, lower, upper, body string) string {
	control := []string{lower, w.last(l, upper), w.index(l.step)}
	if l.downward {
		control = []string{control[1], lower, "-" + control[2]}
	}
	return "do " + counterName(l.counter) + " = " + strings.TrimSuffix(list(control), ", 1") + "\n" + indent(body) + "end do\n"
}

func (w fortranDialect) handle(array int) string { return w.sizeAt(w.homeOf(array), arrayName(array)) }

func reversed(texts []string) string {
	slices.Reverse(texts)
	return "(" + list(texts) + ")"
}

// subscripts returns those of an element, as the array is declared.
func (w fortranDialect) subscripts(e element) []string {
	if w.kind(e.array).layout == flat {
		return []string{w.offset(e) + " + 1"}
	}
	return each(e.subscripts, func(x index) string {
		if x.isSum() {
			return w.index(x.plus(1))
		}
		return w.index(x) + " + 1"
	})
}

func (w fortranDialect) access(e element) string {
	return w.handle(e.array) + reversed(w.subscripts(e))
}

func (w fortranDialect) shape(array int) string {
	if w.kind(array).layout == flat {
		return "(" + w.length(array) + ")"
	}
	return reversed(w.extentsOf(array))
}

// deferred declares an array whose shape is not given.
func (w fortranDialect) deferred(array int, attributes, name string) string {
	rank := w.kind(array).rank
	if w.kind(array).layout == flat {
		rank = 1
	}
	return w.elementType(array) + attributes + " :: " + name + reversed(slices.Repeat([]string{":"}, rank)) + "\n"
}

func (w fortranDialect) explicit(array int) string {
	return w.elementType(array) + " :: " + arrayName(array) + w.shape(array) + "\n"
}

// movable declares an array that is a component, in the module or on the heap.
func (w fortranDialect) movable(array int, name string) string {
	switch k := w.kind(array); {
	case w.isOwned(k):
		return w.deferred(array, ", allocatable", name)
	case k.layout == vector, k.layout == fixedRows:
		return w.deferred(array, ", pointer", name)
	}
	return w.deferred(array, ", pointer, contiguous", name)
}

func (w fortranDialect) integers(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return w.typeName(w.variables[sizeN].typ) + " :: " + list(names) + "\n"
}

func (w fortranDialect) scalarDeclaration(s int) string {
	return w.typeName(w.scalarType(s)) + " :: " + scalarName(s) + "\n"
}

func (w fortranDialect) helper(name string, s signature, _ bool, body string) string {
	sizes := when(s.sizes, each(allSizes(), sizeName)...)
	parameters := list(when(s.context, "ctx"), sizes, each(s.counters, counterName), each(s.scalars, scalarName), each(s.arrays, arrayName))
	counters := w.usage.counters.sorted()
	declarations := strings.Join(when(s.context, "type(context) :: ctx\n"), "") + w.integers(append(sizes, each(counters, counterName)...)) +
		lines(s.scalars, w.scalarDeclaration) + lines(s.arrays, func(a int) string {
		if w.kind(a).layout == vector {
			return w.deferred(a, "", arrayName(a))
		}
		return w.explicit(a)
	})
	return fmt.Sprintf("subroutine %s(%s)\n%send subroutine\n", name, parameters, indent(declarations+body))
}

func (w fortranDialect) invoke(name string, s signature) string {
	counters := each(s.counters, func(v int) string { return "(" + w.variable(v) + ")" })
	return "call " + name + "(" + list(when(s.context, "ctx"), when(s.sizes, each(allSizes(), w.givenSize)...), counters,
		each(s.scalars, scalarName), each(s.arrays, w.handle)) + ")\n"
}

func (w fortranDialect) unit(body string) string {
	scalars, sizes := w.usage.scalars.sorted(), each(allSizes(), sizeName)
	body = lines(scalars, w.scalarDeclaration) + lines(scalars, func(s int) string { return w.assign(scalarName(s), w.firstValue(s)) }) + body +
		lines(w.liveOuts(), func(s int) string {
			if w.scalarType(s).isReal() {
				return "call keep_real(real(" + scalarName(s) + ", 8))\n"
			}
			return "call keep_integer(int(" + scalarName(s) + ", 8))\n"
		})
	movable := func(a int) string { return w.movable(a, arrayName(a)) }
	declarations := "use fuzz\nuse records\nimplicit none\n"
	if w.kernelSignature().context {
		declarations += "type context\n" + indent(w.integers(when(w.sizeHome == field, sizes...))+lines(w.arraysAt(field), movable)) + "end type\n"
	}
	declarations += w.integers(when(w.sizeHome == global, sizes...)) + lines(w.arraysAt(global), movable) + lines(w.arraysAt(static), w.explicit)
	functions := strings.Join(w.helpers, "") + w.helper(w.name, w.kernelSignature(), true, body) + w.caller()
	return fmt.Sprintf("module of_%s\n%scontains\n%send module\n", w.name, indent(declarations), indent(functions))
}

func (w fortranDialect) caller() string {
	s := w.kernelSignature()
	declarations := "integer(8) :: sizes(0:*)\ntype(view) :: v(0:*)\n" + strings.Join(when(s.context, "type(context) :: ctx\n"), "") +
		w.integers(when(s.sizes, each(allSizes(), sizeName)...)) + lines(s.arrays, func(a int) string { return w.movable(a, arrayName(a)) })
	before := lines(allSizes(), func(s int) string { return w.assign(w.givenSize(s), fmt.Sprintf("sizes(%d)", s)) })
	var after string
	for _, a := range w.arraysAt(argument, field, global, static) {
		k, name, v := w.kind(a), w.handle(a), fmt.Sprintf("v(%d)", a)
		contents := fmt.Sprintf("(%s, %s, %[1]s%%bytes)\n", v, name)
		switch {
		case k.home == static:
			before, after = before+"call randomize"+contents, after+"call keep_array"+contents
		case w.isOwned(k):
			before += "allocate(" + name + w.shape(a) + ")\ncall randomize" + contents
			after += "call keep_array" + contents + "deallocate(" + name + ")\n"
		default:
			before += fmt.Sprintf("call c_f_pointer(%s%%data, %s, [integer(8) :: %s])\n", v, name, w.shape(a)[1:len(w.shape(a))-1])
			if k.layout == vector {
				before += fmt.Sprintf("if (%s%%odd /= 0) %s => %[2]s(size(%[2]s, 1):1:-1%s)\n", v, name, strings.Repeat(", :", k.rank-1))
			}
		}
	}
	return fmt.Sprintf("subroutine call_%s(sizes, v) bind(c)\n%send subroutine\n", w.name, indent(declarations+before+w.invoke(w.name, s)+after))
}

func (w fortranDialect) move(from, to string) string {
	return "call move_alloc(" + from + ", " + to + ")\n"
}

func (w fortranDialect) memoryStmt(s stmt) string {
	switch s := s.(type) {
	case fill:
		if k := w.kind(s.array); k.isRecord() {
			return w.assign(w.handle(s.array), k.elementName()+"("+list(slices.Repeat([]string{"0"}, len(k.members)))+")")
		}
		return w.assign(w.handle(s.array), "0")
	case arrayCopy:
		return w.assign(w.handle(s.to), w.handle(s.from))
	case swap:
		move, a, b := w.move, w.handle(s.a), w.handle(s.b)
		if !w.isOwned(w.kind(s.a)) {
			move = func(from, to string) string { return to + " => " + from + "\n" }
		}
		return "block\n" + indent(w.movable(s.a, "spare")+move(a, "spare")+move(b, a)+move("spare", b)) + "end block\n"
	case scope:
		name := arrayName(s.array)
		text := w.explicit(s.array)
		if w.kind(s.array).home == heap {
			text = w.movable(s.array, name) + "allocate(" + name + w.shape(s.array) + ")\n"
		}
		text += strings.Join(when(w.cleared[s.array], w.memoryStmt(fill{s.array})), "") + w.block(s.body)
		if s.heir != nil {
			text += w.move(name, arrayName(*s.heir))
		}
		return "block\n" + indent(text) + "end block\n"
	}
	return "call fail()\nerror stop\n"
}

// idiom writes a strip with sections. SUM of reals is left out, since its order is the compiler's choice.
func (w fortranDialect) idiom(l loop) (string, bool) {
	s, ok := stripOf(l)
	if !ok || len(s.loops) > 1 && slices.ContainsFunc(s.streams, func(e element) bool { return w.kind(e.array).layout == flat }) {
		return "", false
	}
	sections := func(text func() string) string {
		return w.within(func() {
			for _, l := range s.loops {
				w.bound[l.counter] = true
			}
			for _, e := range s.streams {
				w.names[w.access(e)] = w.section(s, e)
			}
		}, text)
	}
	if !s.reduces {
		return sections(func() string { return w.stmt(s.assignment) }), true
	}
	intrinsic := map[operator]string{xor: "iparity", greatest: "maxval", least: "minval"}[s.source.operator]
	if intrinsic == "" || w.compute == complexType || w.value(s.source.operands[0]) != w.value(s.target) {
		return "", false
	}
	terms := s.source.operands[1]
	if !slices.ContainsFunc(uses(assignment{source: terms}).elements, s.isStream) {
		return "", false
	}
	return sections(func() string {
		result := w.operation(s.source.operator, w.value(s.target), intrinsic+"("+w.value(terms)+")")
		return w.assign(w.place(s.target), result)
	}), true
}

// section returns all the elements of a stream.
func (w fortranDialect) section(s strip, e element) string {
	extents := w.extents[w.arrays[e.array]]
	if slices.EqualFunc(s.loops, extents, func(l loop, extent index) bool { return l.lower[0].equals(constant(0)) && l.upper[0].equals(extent) }) &&
		slices.EqualFunc(s.loops, e.subscripts, func(l loop, x index) bool { return x.equals(of(l.counter)) }) {
		return w.handle(e.array)
	}
	corner := func(bound func(loop) string) (subscripts []string) {
		w.within(func() {
			for _, l := range s.loops {
				w.names[counterName(l.counter)] = parenthesized(bound(l))
			}
		}, func() string { subscripts = w.subscripts(e); return "" })
		return subscripts
	}
	first := corner(func(l loop) string { return w.index(l.lower[0]) })
	last := corner(func(l loop) string { return w.last(l, w.index(l.upper[0])) })
	for d := len(first) - len(s.loops); d < len(first); d++ {
		first[d] += ":" + last[d]
	}
	return w.handle(e.array) + reversed(first)
}
