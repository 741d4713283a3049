package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// A parser reads a piece of text with one token of lookahead. It gives up by panicking with an *Error.
type parser struct {
	lexer
	m         *Module
	firstLine int
	tok       token
	// prevEnd is where the token before tok ends.
	prevEnd int
	depth   int
	types   *typeTable
}

func (m *Module) parser(text string, firstLine int) *parser {
	p := &parser{lexer: lexer{src: text}, m: m, firstLine: firstLine}
	p.advance()
	return p
}

func parseWith[T any](p *parser, read func(*parser) T) (result T, err error) {
	defer catch(&err)
	return read(p), nil
}

func (p *parser) failAt(offset int, format string, args ...any) {
	panic(errorAt(p.m.Name, p.src, p.firstLine, offset, fmt.Sprintf(format, args...)))
}

func (p *parser) failExpecting(what string) {
	if p.tok.kind == tokEOF {
		p.failAt(p.tok.pos, "expected %s, found the end of the text", what)
	}
	p.failAt(p.tok.pos, "expected %s, found %.40q", what, p.tok.text)
}

// advance moves on by one token and returns the one it left.
func (p *parser) advance() token {
	t := p.tok
	p.prevEnd, p.tok = t.end, p.next()
	return t
}

// peek returns the token after the current one.
func (p *parser) peek() token {
	l := p.lexer
	return l.next()
}

func (p *parser) is(text string) bool { return p.tok.text == text && p.tok.kind != tokLabel }

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.failExpecting(strconv.Quote(text))
	}
}

func (p *parser) expectKind(kind tokenKind, what string) token {
	if p.tok.kind != kind {
		p.failExpecting(what)
	}
	return p.advance()
}

func (p *parser) expectEnd() { p.expectKind(tokEOF, "nothing more") }

// since returns the text from an offset to the end of the last token read.
func (p *parser) since(start int) string { return p.src[start:max(start, p.prevEnd)] }

// count reads a number that is not negative.
func (p *parser) count() int64 {
	n, err := strconv.ParseInt(p.tok.text, 10, 64)
	if err != nil || n < 0 {
		p.failExpecting("a number")
	}
	p.advance()
	return n
}

// skip moves past one token, or past a bracket and all that it encloses.
func (p *parser) skip() {
	for depth := p.advance().nesting(); depth > 0 && p.tok.kind != tokEOF; {
		depth += p.advance().nesting()
	}
}

// listItem returns the text up to the next comma or closing bracket.
func (p *parser) listItem() string {
	start := p.tok.pos
	for p.tok.kind != tokEOF && !p.is(",") && p.tok.nesting() >= 0 {
		p.skip()
	}
	return p.since(start)
}

// list calls item for each member of a list with commas, and moves past the bracket that ends it.
func (p *parser) list(closer string, item func()) {
	for first := true; !p.accept(closer); first = false {
		if !first {
			p.expect(",")
		}
		item()
	}
}

// descend counts one level of recursion; the caller takes it off p.depth again.
func (p *parser) descend() {
	if p.depth++; p.depth > maxNesting {
		p.failAt(p.tok.pos, "types or constants nest deeper than the limit of %d", maxNesting)
	}
}

// attr reads one attribute with its argument.
func (p *parser) attr() string {
	t := p.advance()
	switch {
	case p.is("(") && t.kind == tokWord:
		p.skip()
	case p.accept("="):
		p.advance()
	case t.text == "align" || t.text == "cc" || t.text == "section" || t.text == "partition" || t.text == "gc":
		return t.text + " " + p.advance().text
	}
	return p.since(t.pos)
}

// attrsUntil reads attributes up to a token that stop accepts, or that cannot start one.
func (p *parser) attrsUntil(stop func(token) bool) Attrs {
	var attrs Attrs
	for p.startsAttr() && !stop(p.tok) {
		attrs = append(attrs, p.attr())
	}
	return attrs
}

func (p *parser) startsAttr() bool {
	return p.tok.kind == tokWord || p.tok.kind == tokString || p.tok.kind == tokHash && !startsRecord(p.tok)
}

func startsRecord(t token) bool { return strings.HasPrefix(t.text, "#dbg_") }

// attachment reads !kind and its node.
func (p *parser) attachment() Attachment {
	kind := p.expectKind(tokMeta, "metadata").text[1:]
	node := p.expectKind(tokMeta, "a metadata node")
	if node.text == "!" || p.is("(") {
		p.skip()
	}
	return Attachment{kind, p.since(node.pos)}
}

// variable reads the definition of a global variable or an alias.
func (p *parser) variable() *Variable {
	v := p.variableHead()
	v.Initializer = p.listItem()
	for p.accept(",") {
		switch {
		case p.accept("align"):
			v.Align = p.count()
		case p.tok.kind == tokMeta:
			v.Meta = append(v.Meta, p.attachment())
		default:
			p.listItem()
		}
	}
	return v
}

// variableHead reads a variable up to its initial value.
func (p *parser) variableHead() *Variable {
	v := &Variable{Name: p.expectKind(tokGlobal, "a global name").text[1:]}
	p.expect("=")
	v.Prefix = p.attrsUntil(func(t token) bool {
		return t.text == "global" || t.text == "constant" || t.text == "alias" || t.text == "ifunc"
	})
	keyword := p.advance().text
	v.Constant, v.Alias = keyword == "constant", keyword == "alias" || keyword == "ifunc"
	v.Elem = p.typ()
	return v
}
