package ir

import (
	"cmp"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff"

// Parse reads a module; name is used in errors, which are of type [*Error].
// It checks the outline of the module only, so a function may still prove unreadable.
func Parse(name, src string) (m *Module, err error) {
	defer catch(&err)
	r := reader{
		scanner: scanner{file: name, src: src, lastNode: -1, lastGroup: -1, firstUses: map[string]int{}},
		m:       &Module{Name: name, src: src, symbols: map[string]symbol{}, named: map[string]entity{}},
		line:    1,
	}
	if len(src) > MaxSourceBytes {
		r.fail(0, "the file is larger than the limit of %d MiB", MaxSourceBytes>>20)
	}
	r.m.Layout, _ = parseLayout("")
	l := lexer{src, len(src) - len(strings.TrimPrefix(src, byteOrderMark))}
	l.skipSpace()
	if l.pos < len(src) && !r.startsEntity(l.pos) {
		r.failNotIR(l.pos)
	}
	for pos := l.pos; pos < len(src); {
		var e entity
		e, pos = r.entity(pos)
		r.add(e)
	}
	r.finish()
	return r.m, nil
}

// A reader files the entities of a module under their names.
type reader struct {
	scanner
	m *Module
	// line is the number of the line at the offset counted.
	line, counted int
}

func (r *reader) add(e entity) {
	l := &lexer{r.src[:e.end], e.start}
	first := l.next()
	switch {
	case first.text == "define" || first.text == "declare":
		r.addFunction(e, first.text == "define", l)
	case first.text == "attributes":
		r.requireEnd(e, "}")
		r.m.named[l.next().text] = e
	case first.text == "target":
		r.addTarget(e, l)
	case first.text == "source_filename":
		r.requireEnd(e, `"`)
		l.next()
		r.m.SourceFile = Unquote(l.next().text)
	case first.kind == tokMeta && isNumber(first.text[1:]):
		r.requireEnd(e, ")}")
		r.m.nodes = append(r.m.nodes, numberedNode{r.number(e.start + 1), e})
	case first.kind == tokMeta:
		r.requireEnd(e, "}")
		r.m.named[first.text] = e
	case first.kind == tokLocal:
		r.requireTokens(e, l, 3) // = type BODY
		r.m.named["%"+canonical(first.text[1:])] = e
	case first.kind == tokGlobal:
		r.requireTokens(e, l, 4) // = global TYPE VALUE, or = external global TYPE
		r.addSymbol(first, symbol{entity: e})
	}
}

func (r *reader) failIncomplete(e entity) {
	if strings.TrimSpace(r.src[e.end:]) == "" {
		r.fail(e.end, "unexpected end of file: the last item is incomplete; is the file cut off?")
	}
	r.fail(e.start, "this item is incomplete, or is followed by text that is not LLVM IR")
}

// requireEnd checks that the last byte of e is one of those given.
func (r *reader) requireEnd(e entity, bytes string) {
	if strings.IndexByte(bytes, r.src[e.end-1]) < 0 {
		r.failIncomplete(e)
	}
}

func (r *reader) requireTokens(e entity, l *lexer, n int) {
	for range n {
		if l.next().kind == tokEOF {
			r.failIncomplete(e)
		}
	}
}

func (r *reader) addTarget(e entity, l *lexer) {
	r.requireEnd(e, `"`)
	what, _, value := l.next(), l.next(), l.next()
	r.m.named[what.text] = e
	switch what.text {
	case "triple":
		r.m.Triple = Unquote(value.text)
	case "datalayout":
		var err error
		if r.m.Layout, err = parseLayout(Unquote(value.text)); err != nil {
			r.fail(value.pos, "%v", err)
		}
	}
}

func (r *reader) addFunction(e entity, hasBody bool, l *lexer) {
	name := l.next()
	for name.kind != tokGlobal && name.kind != tokEOF {
		name = l.next()
	}
	if l.next().text != "(" {
		r.failIncomplete(e)
	}
	sym := symbol{entity: e, isFunction: true}
	if hasBody {
		r.requireEnd(e, "}")
		if r.lastBrace < l.pos {
			r.failIncomplete(e)
		}
		r.line += strings.Count(r.src[r.counted:e.start], "\n")
		r.counted = e.start
		sym.definition = &Definition{Name: name.text[1:], Line: r.line, module: r.m, entity: e, body: r.lastBrace}
		r.m.definitions = append(r.m.definitions, sym.definition)
	}
	r.addSymbol(name, sym)
}

func (r *reader) addSymbol(name token, sym symbol) {
	key := canonical(name.text[1:])
	if _, ok := r.m.symbols[key]; ok {
		r.fail(name.pos, "%s is defined twice", name.text)
	}
	r.m.symbols[key] = sym
}

// checkComplete looks for what is used but missing. Declarations and metadata come late in a file,
// so their absence gives away a cut between two entities.
func (r *reader) checkComplete() {
	missing := len(r.src)
	for name, use := range r.firstUses {
		// Intrinsics need no declaration.
		if _, ok := r.m.symbols[canonical(name)]; !ok && !strings.HasPrefix(name, "llvm.") {
			missing = min(missing, use)
		}
	}
	if missing < len(r.src) {
		r.fail(missing, "%.80s is never declared; is the file cut off?", (&lexer{r.src, missing}).next().text)
	}
	if _, ok := r.m.numberedNode(r.lastNode); r.lastNode >= 0 && !ok {
		r.fail(r.lastNodeAt, "the metadata !%d is never defined; is the file cut off?", r.lastNode)
	}
}

func (r *reader) finish() {
	m := r.m
	slices.SortFunc(m.nodes, func(a, b numberedNode) int { return cmp.Compare(a.number, b.number) })
	m.nextNode, m.nextGroup = r.lastNode+1, r.lastGroup+1
	if m.readSliceHeader() {
		return
	}
	r.checkComplete()
	m.typedPointers = r.sawStar
	m.version = m.guessVersion()
	m.readAnnotations()
	m.findBlockAddresses()
}
