package loopgen

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Source returns one C file that holds the programs. The kernel of the i'th is [KernelName](i).
func Source(programs []*Program) string {
	var w, table strings.Builder
	w.WriteString("#include \"fuzz.h\"\n")
	for i, p := range programs {
		w.WriteString("\n" + p.text(KernelName(i)))
		fmt.Fprintf(&table, "  {call_%s, \"\"", KernelName(i))
		for _, input := range p.inputs() {
			fmt.Fprintf(&table, "\n   \"%s\\n\"", input)
		}
		table.WriteString("},\n")
	}
	return w.String() + "\nconst struct program programs[] = {\n" + table.String() + "};\n"
}

// KernelName names the function of the i'th program in a file.
func KernelName(i int) string { return "kernel" + strconv.Itoa(i) }

// A printer writes a program's body, and notes what it must declare for it.
type printer struct {
	*Program
	usedVariables, usedScalars, usedArrays map[int]bool
}

// text returns the kernel, and a function that calls it with the runtime's arguments.
func (p *Program) text(name string) string {
	w := printer{p, map[int]bool{}, map[int]bool{}, map[int]bool{}}
	body := w.block(p.body, "  ")

	size := p.variables[sizeN].typ
	params, args := fmt.Sprintf("%[1]s n, %[1]s m, %[1]s p, %[1]s w", size), "s[0], s[1], s[2], s[3]"
	if p.sizesInMemory {
		params, args = params+fmt.Sprintf(", const %s *size", size), args+fmt.Sprintf(", (%s[]){%s}", size, args)
	}
	for _, a := range slices.Sorted(maps.Keys(w.usedArrays)) {
		params, args = params+", "+w.declaration(a), args+fmt.Sprintf(", a[%d]", a)
	}
	locals, results := w.locals()
	return fmt.Sprintf("KERNEL void %[1]s(%[2]s) {\n%[3]s}\nstatic void call_%[1]s(const i64 *s, void *const *a) { %[1]s(%[4]s); }\n",
		name, params, locals+body+results, args)
}

func (w printer) locals() (declarations, results string) {
	for _, v := range slices.Sorted(maps.Keys(w.usedVariables)) {
		declarations += fmt.Sprintf("  %s %s = 0;\n", w.variables[v].typ, w.variable(v))
		if w.variables[v].liveOut {
			results += fmt.Sprintf("  keep_integer(%s);\n", w.variable(v))
		}
	}
	keep := "keep_integer"
	if w.compute.isReal() {
		keep = "keep_real"
	}
	for _, s := range slices.Sorted(maps.Keys(w.usedScalars)) {
		declarations += fmt.Sprintf("  %s s%d = %d;\n", w.compute, s, s+1)
		if w.scalars[s].liveOut {
			results += fmt.Sprintf("  %s(s%d);\n", keep, s)
		}
	}
	return declarations, results
}

func arrayName(a int) string { return string(rune('A' + a)) }

func (w printer) declaration(id int) string {
	a, name := w.arrays[id], "*"+arrayName(id)
	if w.restrict {
		name = "*restrict " + arrayName(id)
	}
	switch a.layout {
	case variableRows:
		name = "(" + name + ")" + strings.Repeat("[w]", a.rank-1)
	case fixedRows:
		name = "(" + name + ")" + strings.Repeat(fmt.Sprintf("[%d]", fixedRowLength), a.rank-1)
	case flat:
	}
	return string(a.element) + " " + name
}

func (w printer) block(body []stmt, indent string) string {
	var text strings.Builder
	for _, s := range body {
		text.WriteString(indent + w.stmt(s, indent) + "\n")
	}
	return text.String()
}

func (w printer) stmt(s stmt, indent string) string {
	braces := func(body []stmt) string { return " {\n" + w.block(body, indent+"  ") + indent + "}" }
	switch s := s.(type) {
	case loop:
		return w.header(s) + " {\n" + w.block(s.body, indent+"  ") + w.swap(s.swapped, indent+"  ") + indent + "}"
	case branch:
		left, right := w.value(s.left), w.value(s.right)
		if s.isAffine() {
			left, right = w.index(*s.left.index), w.index(*s.right.index)
		}
		text := fmt.Sprintf("if (%s %s %s)", left, s.relation, right) + braces(s.then)
		if len(s.other) > 0 {
			text += " else" + braces(s.other)
		}
		return text
	case assignment:
		return w.place(s.target) + " = " + w.value(s.source) + ";"
	}
	panic("unknown statement")
}

func (w printer) swap(arrays []int, indent string) string {
	if len(arrays) == 0 {
		return ""
	}
	text := indent + "void *spare"
	for _, a := range arrays {
		w.usedArrays[a] = true
		text += fmt.Sprintf(" = %[1]s; %[1]s", arrayName(a))
	}
	return text + " = spare;\n"
}

func (w printer) header(l loop) string {
	i, lower, upper := w.variable(l.counter), w.extreme("MAX", l.lower), w.extreme("MIN", l.upper)
	switch {
	case l.downward && w.hasUnsignedIndex():
		return fmt.Sprintf("for (%[1]s = %[2]s; %[1]s-- > %[3]s;)", i, upper, lower)
	case l.downward:
		return fmt.Sprintf("for (%[1]s = %[2]s - 1; %[1]s >= %[3]s; %[1]s -= %[4]d)", i, upper, lower, l.step)
	case l.inclusive && !w.hasUnsignedIndex():
		return fmt.Sprintf("for (%[1]s = %[2]s; %[1]s <= %[3]s - 1; %[1]s += %[4]d)", i, lower, upper, l.step)
	}
	return fmt.Sprintf("for (%[1]s = %[2]s; %[1]s < %[3]s; %[1]s += %[4]d)", i, lower, upper, l.step)
}

func (w printer) extreme(macro string, bounds []index) string {
	if len(bounds) == 1 {
		return w.index(bounds[0])
	}
	return fmt.Sprintf("%s(%s, %s)", macro, w.index(bounds[0]), w.extreme(macro, bounds[1:]))
}

func (w printer) variable(v int) string {
	switch {
	case v >= sizeCount:
		w.usedVariables[v] = true
		return "i" + strconv.Itoa(v-sizeCount)
	case w.sizesInMemory:
		return fmt.Sprintf("size[%d]", v)
	}
	return "nmpw"[v : v+1]
}

// index adds before it subtracts, so that no partial sum is negative unless the whole is.
func (w printer) index(x index) string {
	if most := x.most; most != nil {
		x.most = nil
		return fmt.Sprintf("MAX(0, MIN(%s, %s))", w.index(x), w.index(*most))
	}
	var added, subtracted []string
	include := func(amount int, text string) {
		if amount > 0 {
			added = append(added, text)
		} else if amount < 0 {
			subtracted = append(subtracted, text)
		}
	}
	for _, t := range x.terms {
		include(t.factor, strings.TrimPrefix(fmt.Sprintf("%d*%s", max(t.factor, -t.factor), w.variable(t.variable)), "1*"))
	}
	include(x.offset, strconv.Itoa(max(x.offset, -x.offset)))
	if len(added) == 0 {
		added = []string{"0"}
	}
	sum := strings.Join(append([]string{strings.Join(added, " + ")}, subtracted...), " - ")
	switch {
	case x.divisor == 0:
		return sum
	case x.remainder:
		return fmt.Sprintf("%s %% %d", parenthesized(sum), x.divisor)
	}
	return fmt.Sprintf("%s / %d", parenthesized(sum), x.divisor)
}

func parenthesized(text string) string {
	if strings.Contains(text, " ") {
		return "(" + text + ")"
	}
	return text
}

func (w printer) value(v value) string {
	cast := "(" + string(w.compute) + ")"
	switch {
	case v.index != nil:
		return cast + parenthesized(w.index(*v.index))
	case v.element != nil && w.arrays[v.element.array].element != w.compute:
		return cast + w.place(v)
	case v.element != nil || v.scalar != nil:
		return w.place(v)
	}
	text := strings.ReplaceAll(v.form, computeCast, cast)
	for i, operand := range v.operands {
		text = strings.ReplaceAll(text, "$"+strconv.Itoa(i+1), w.value(operand))
	}
	return text
}

// place returns an element or a scalar as it is assigned to.
func (w printer) place(v value) string {
	if v.scalar != nil {
		w.usedScalars[*v.scalar] = true
		return "s" + strconv.Itoa(*v.scalar)
	}
	e, a := v.element, w.arrays[v.element.array]
	w.usedArrays[e.array] = true
	var subscripts []string
	for _, x := range e.subscripts {
		subscripts = append(subscripts, w.index(x))
	}
	if e.scatter != nil {
		subscripts[a.rank-1] += fmt.Sprintf(" + (int)(%s & %d)", w.value(*e.scatter), scatterMask)
	}
	if a.layout != flat {
		return arrayName(e.array) + "[" + strings.Join(subscripts, "][") + "]"
	}
	offset := subscripts[0]
	for _, s := range subscripts[1:] {
		offset = parenthesized(offset) + "*" + w.variable(a.row) + " + " + s
	}
	return arrayName(e.array) + "[" + offset + "]"
}
