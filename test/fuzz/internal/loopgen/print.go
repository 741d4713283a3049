package loopgen

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A File is the source of several programs. The i'th has the function "call_" + [KernelName](i), and all of
// its functions have that name in theirs.
type File struct {
	Source string
	// Inputs holds the lines that the runtime reads for each program.
	Inputs [][]string
	// Env is what the runtime needs in its environment.
	Env []string
}

// KernelName names the kernel of the i'th program in a file.
func KernelName(i int) string { return "kernel" + strconv.Itoa(i) }

// Print returns one file that holds programs of one language.
func Print(programs []*Program) File {
	var file File
	var texts []string
	records := map[string]string{}
	var w *printer
	for i, p := range programs {
		w = newPrinter(p.fit(), KernelName(i))
		texts, file.Inputs = append(texts, w.program()), append(file.Inputs, w.inputs)
		for _, a := range w.usage.arrays.sorted() {
			if k := p.kind(a); k.isRecord() {
				records[k.elementName()] = w.record(k)
			}
		}
	}
	if language := programs[0].language; language == toolchain.Fortran || language == toolchain.Rust {
		file.Env = []string{NoErrno}
	}
	file.Source = w.file(strings.Join(slices.Sorted(maps.Values(records)), ""), strings.Join(texts, "\n"))
	return file
}

// A dialect is what differs among the languages. Statements are whole lines.
type dialect interface {
	file(records, programs string) string
	record(k kind) string
	// unit returns a program's declarations, its helpers, the kernel with that body, and the kernel's caller.
	unit(body string) string
	// helper returns a function's definition, and invoke a call of it.
	helper(name string, s signature, outOfLine bool, body string) string
	invoke(name string, s signature) string

	typeName(t ctype) string
	cast(to ctype, text string) string
	literal(text string, t ctype) string
	// indexFunction spells "min", "max" and "%".
	indexFunction(name, a, b string) string
	// sizeAt names a size that is not an argument.
	sizeAt(h home, name string) string
	// pointee names a scalar that a helper was given.
	pointee(name string) string
	// access names an element, with all its members.
	access(e element) string
	memberOf(text string, member int) string
	comparison(left, relation, right string) string
	realPart(text string) string
	choice(condition, then, other string) string
	// rowLength is the length of the row that holds an element.
	rowLength(e element) string
	// integerOf makes an integer of at most 180 in magnitude of any value; reduce applies a mask or a table to that.
	integerOf(text string) string
	reduce(m method, text string) string

	assign(target, source string) string
	bind(variable int, text string) string
	ifElse(condition, then, other string) string
	countedLoop(l loop, lower, upper, body string) string
	leave(condition string) string
	// idiom returns a loop in the language's own manner, if it has one for it.
	idiom(l loop) (string, bool)
	// memoryStmt returns a statement of any type that [printer.stmt] does not know.
	memoryStmt(s stmt) string
}

// A printer writes one program.
type printer struct {
	*fitted
	dialect
	name    string
	helpers []string
	frame
}

// A frame is what holds at the place that is being printed.
type frame struct {
	// bound holds the counters that have a value. The others were shrunk away, and are 0.
	bound set
	// inHelper and isolated describe the function.
	inHelper, isolated bool
	// workshared says that one of OpenMP's loops is under way.
	workshared bool
	// given holds the arrays that a helper was passed.
	given []int
	// names stand in for scalars, elements and counters, by their usual text.
	names map[string]string
}

func newPrinter(f *fitted, name string) *printer {
	w := &printer{fitted: f, name: name, frame: frame{bound: set{}, names: map[string]string{}}}
	w.dialect = map[toolchain.Language]dialect{
		toolchain.C: cDialect{w}, toolchain.CXX: cxxDialect{cDialect{w}}, toolchain.Fortran: fortranDialect{w}, toolchain.Rust: rustDialect{w},
	}[f.language]
	return w
}

// within prints in a frame that is first changed.
func (w *printer) within(change func(), text func() string) string {
	outer := w.frame
	defer func() { w.frame = outer }()
	w.bound, w.names = maps.Clone(w.bound), maps.Clone(w.names)
	change()
	return text()
}

func (w *printer) binding(counter int, text func() string) string {
	return w.within(func() { w.bound[counter] = true }, text)
}

// program gives each local array that has no scope one around the whole kernel.
func (w *printer) program() string {
	body := w.body
	for _, a := range slices.Backward(w.usage.arrays.sorted()) {
		if w.kind(a).home.isLocal() && !w.usage.scoped[a] {
			body = []stmt{scope{array: a, body: body}}
		}
	}
	return w.unit(w.block(body))
}

// A signature lists what a function is given.
type signature struct {
	context, sizes            bool
	counters, scalars, arrays []int
}

// arraysAt returns the arrays in use that have one of the homes.
func (w *printer) arraysAt(homes ...home) []int {
	return slices.DeleteFunc(w.usage.arrays.sorted(), func(a int) bool { return !slices.Contains(homes, w.kind(a).home) })
}

func (w *printer) kernelSignature() signature {
	return signature{context: w.sizeHome == field || len(w.arraysAt(field)) > 0, sizes: w.sizeHome == argument, arrays: w.arraysAt(argument)}
}

// homeOf returns where the present function finds an array.
func (w *printer) homeOf(array int) home {
	if slices.Contains(w.given, array) {
		return argument
	}
	return w.kind(array).home
}

func (w *printer) call(c call) string {
	u, s := uses(c.body...), w.kernelSignature()
	isolated := c.actuals != nil
	s.context, s.sizes, s.scalars = s.context && !isolated, s.sizes || isolated, u.scalars.sorted()
	s.counters = slices.DeleteFunc(u.variables.sorted(), func(v int) bool { return !w.bound[v] })
	s.arrays = slices.DeleteFunc(u.arrays.sorted(), func(a int) bool {
		h := w.kind(a).home
		return u.scoped[a] && h.isLocal() || !isolated && h != argument && !h.isLocal()
	})
	name := fmt.Sprintf("%s_helper%d", w.name, len(w.helpers))
	w.helpers = append(w.helpers, w.within(func() { w.frame = frame{w.bound, true, isolated, w.workshared, s.arrays, map[string]string{}} }, func() string {
		return w.helper(name, s, c.outOfLine, w.block(c.body))
	}))
	if !isolated {
		return w.invoke(name, s)
	}
	var text strings.Builder
	for _, actuals := range c.actuals {
		given := s
		given.arrays = slices.Clone(s.arrays)
		for i, a := range s.arrays {
			if formal := slices.Index(c.formals, a); formal >= 0 {
				given.arrays[i] = actuals[formal]
			}
		}
		text.WriteString(w.invoke(name, given))
	}
	return text.String()
}

func (w *printer) block(body []stmt) string {
	var text strings.Builder
	for _, s := range body {
		text.WriteString(w.stmt(s))
	}
	return text.String()
}

func (w *printer) stmt(s stmt) string {
	switch s := s.(type) {
	case loop:
		return w.loop(s)
	case branch:
		return w.ifElse(w.condition(s.condition), w.block(s.then), w.block(s.other))
	case assignment:
		return w.assign(w.place(s.target), w.valueAs(w.typeOf(s.target), s.source))
	case recordCopy:
		return w.assign(w.access(s.to), w.access(s.from))
	case call:
		return w.call(s)
	case lookup:
		body := w.binding(s.variable, func() string { return w.block(s.body) })
		if v := counterName(s.variable); s.method == tested {
			body = w.ifElse(w.comparison(v, ">=", "0"), w.ifElse(w.comparison(v, "<", w.index(s.limit)), body, ""), "")
		}
		return w.bind(s.variable, w.lookup(s)) + body
	case scope:
		if !w.kind(s.array).home.isLocal() {
			return w.block(s.body)
		}
	}
	return w.memoryStmt(s)
}

func (w *printer) loop(l loop) string {
	if inner, ok := l.only(); ok && l.style != counted && l.style != idiomatic && w.isCollapsible(l) && w.isCollapsible(inner) {
		if l.style == workshared && w.canWorkshare() {
			return w.workshare(l, inner)
		}
		return w.collapse(l, inner)
	}
	if l.style == idiomatic {
		if text, ok := w.idiom(l); ok {
			return text
		}
	}
	return w.loopAround(l, func() string {
		if l.until != nil {
			return w.block(l.body) + w.leave(w.condition(*l.until))
		}
		return w.block(l.body)
	})
}

func (w *printer) loopAround(l loop, body func() string) string {
	l.step = w.stepOf(l)
	upper := w.extreme("min", l.upper)
	if w.isMeasured(l) {
		upper = w.cast(w.variables[l.counter].typ, w.rowLength(*l.row))
	}
	return w.countedLoop(l, w.extreme("max", l.lower), upper, w.binding(l.counter, body))
}

func (w *printer) loopsAround(loops []loop, body func() string) string {
	if len(loops) == 0 {
		return body()
	}
	return w.loopAround(loops[0], func() string { return w.loopsAround(loops[1:], body) })
}

// last returns the greatest value below a loop's upper bound.
func (w *printer) last(l loop, upper string) string {
	if x := l.upper[0]; len(l.upper) == 1 && x.isSum() && l.style != collapsed && l.row == nil {
		return w.index(x.plus(-1))
	}
	return upper + " - 1"
}

func (w *printer) lookup(l lookup) string {
	typ := w.variables[l.variable].typ
	if l.among != nil {
		among := each(l.among, func(x index) string { return w.cast("i32", w.index(x)) })
		picks := w.comparison(w.integerOf(w.value(l.source)), "<", "1")
		return w.cast(typ, w.choice(picks, w.indexFunction("min", among[0], among[1]), among[2]))
	}
	if l.method == trusted {
		return w.cast(typ, w.place(l.source))
	}
	text := w.integerOf(w.value(l.source))
	if l.source.index != nil {
		text = w.cast("i32", w.index(*l.source.index))
	}
	switch limit := w.cast("i32", w.index(l.limit)); l.method {
	case clamped:
		text = w.indexFunction("max", "0", w.indexFunction("min", text, limit+" - 1"))
	case wrapped:
		text = w.indexFunction("%", "("+text+" + 200)", limit)
	case selected:
		text = w.choice(w.comparison(text, "<", "2"), limit+" - 1", "0")
	case masked, tabled, tabledLocally:
		text = w.reduce(l.method, text)
	}
	return w.cast(typ, text)
}

func (w *printer) condition(c condition) string {
	switch {
	case c.isAffine():
		return w.comparison(w.index(*c.left.index), c.relation, w.index(*c.right.index))
	case w.compute == complexType:
		return w.comparison(w.realPart(w.value(c.left)), c.relation, w.realPart(w.value(c.right)))
	}
	return w.comparison(w.value(c.left), c.relation, w.value(c.right))
}

func indent(lines string) string {
	var text strings.Builder
	for line := range strings.Lines(lines) {
		text.WriteString("  " + line)
	}
	return text.String()
}

func braces(lines string) string { return "{\n" + indent(lines) + "}" }

// each returns the text of each item.
func each[T any](items []T, text func(T) string) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

func lines[T any](items []T, text func(T) string) string { return strings.Join(each(items, text), "") }

func list(groups ...[]string) string { return strings.Join(slices.Concat(groups...), ", ") }

// when returns the texts if a condition holds.
func when(condition bool, texts ...string) []string {
	if condition {
		return texts
	}
	return nil
}

func allSizes() []int { return []int{sizeN, sizeM, sizeP, sizeW, sizeQ, sizeZ} }

// NoErrno, in the environment of a program, leaves errno out of what it prints.
const NoErrno = "FUZZ_NO_ERRNO=1"
