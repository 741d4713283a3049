package ir

import (
	"strconv"
	"strings"
)

// header reads a function up to its body.
func (p *parser) header() *Func {
	f := &Func{}
	isDefinition := p.accept("define")
	if !isDefinition {
		p.expect("declare")
	}
	for p.tok.kind == tokMeta {
		f.Meta = append(f.Meta, p.attachment())
	}
	f.Prefix = p.attrsUntil(isTypeWord)
	f.Result = p.typ()
	f.Name = p.expectKind(tokGlobal, "the name of the function").text[1:]
	p.expect("(")
	p.list(")", func() { p.param(f) })
	for p.startsAttr() {
		f.Attrs = append(f.Attrs, p.functionAttr())
	}
	for p.tok.kind == tokMeta {
		f.Meta = append(f.Meta, p.attachment())
	}
	if isDefinition && !p.is("{") {
		p.failExpecting("the body of the function")
	}
	return f
}

func (p *parser) param(f *Func) {
	if p.accept("...") {
		f.Variadic = true
		return
	}
	param := &Param{Typ: p.typ()}
	param.Attrs = p.attrsUntil(func(token) bool { return false })
	if p.tok.kind == tokLocal {
		param.Name = canonical(p.advance().text[1:])
	}
	f.Params = append(f.Params, param)
}

func (p *parser) functionAttr() string {
	if start := p.tok.pos; p.accept("personality") || p.accept("prefix") || p.accept("prologue") {
		p.constant(p.typ())
		return p.since(start)
	}
	return p.attr()
}

// A bodyParser reads the blocks of one function.
type bodyParser struct {
	*parser
	f      *Func
	values map[string]Value
	blocks map[string]*Block
	// undefined holds the first use of each block whose label has not been read.
	undefined map[*Block]int
	// opaque lists the instructions whose operands are found once all names are known.
	opaque     []*Instr
	nextNumber int
	// line is the number of the line at the offset counted.
	line, counted int
}

// A forwardRef stands in for a value that is used ahead of its definition.
type forwardRef struct {
	Param
	pos int
}

func (p *parser) function() *Func {
	f := p.header()
	if p.accept("{") {
		b := &bodyParser{
			parser: p, f: f, line: p.firstLine,
			values: map[string]Value{}, blocks: map[string]*Block{}, undefined: map[*Block]int{},
		}
		b.body()
	}
	p.expectEnd()
	return f
}

func (p *bodyParser) body() {
	for _, param := range p.f.Params {
		p.define(&param.Name, param)
	}
	for p.block(); !p.is("}") && !p.is("uselistorder"); {
		p.block()
	}
	// The order of uses means nothing once the function is edited.
	for p.tok.kind != tokEOF && !p.is("}") {
		p.skip()
	}
	p.expect("}")
	p.resolve()
}

// number gives the next number to what has no name, and keeps count of the numbers that are spelled out.
func (p *bodyParser) number(name *string) {
	if *name == "" {
		*name = strconv.Itoa(p.nextNumber)
	}
	if isNumber(*name) {
		n, _ := strconv.Atoi(*name)
		p.nextNumber = n + 1
	}
}

func (p *bodyParser) define(name *string, v Value) {
	p.number(name)
	if p.values[*name] != nil {
		p.failAt(p.prevEnd, "%%%s is defined twice", *name)
	}
	p.values[*name] = v
}

func (p *bodyParser) blockNamed(name string, use int) *Block {
	b := p.blocks[name]
	if b == nil {
		b = &Block{Name: name}
		p.blocks[name], p.undefined[b] = b, use
	}
	return b
}

func (p *bodyParser) block() {
	start, name := p.tok.pos, ""
	if p.tok.kind == tokLabel {
		name = canonical(p.advance().text)
	}
	p.number(&name)
	b := p.blockNamed(name, start)
	if b.Instrs != nil {
		p.failAt(start, "the label %s is defined twice", name)
	}
	delete(p.undefined, b)
	p.f.Blocks = append(p.f.Blocks, b)
	for done := false; !done; {
		done = b.Append(p.statement()).Op.IsTerminator()
	}
}

// statement reads an instruction with its debug records, name and metadata.
func (p *bodyParser) statement() *Instr {
	in := &Instr{}
	for startsRecord(p.tok) {
		start := p.advance().pos
		p.skip()
		in.Records = append(in.Records, p.since(start))
	}
	p.line += strings.Count(p.src[p.counted:p.tok.pos], "\n")
	p.counted, in.Line = p.tok.pos, p.line
	if p.tok.kind == tokLocal {
		in.Name = canonical(p.advance().text[1:])
		p.expect("=")
	}
	p.instruction(in)
	for p.accept(",") {
		in.Meta = append(in.Meta, p.attachment())
	}
	if in.Typ.Kind != Void {
		p.define(&in.Name, in)
	} else if in.Name != "" {
		p.failAt(p.counted, "%%%s names an instruction that has no result", in.Name)
	}
	return in
}

func (p *bodyParser) value(t *Type) Value {
	if t.Text == "metadata" {
		return &Const{Typ: t, Text: p.listItem()}
	}
	if p.tok.kind != tokLocal {
		return p.constant(t)
	}
	use := p.advance()
	ref := forwardRef{Param{Name: canonical(use.text[1:]), Typ: t}, use.pos}
	if v := p.values[ref.Name]; v != nil {
		return p.typed(v, ref)
	}
	return new(ref)
}

// typed checks v against the type of a use. That is also how an opaque instruction gets its type.
func (p *bodyParser) typed(v Value, use forwardRef) Value {
	in, _ := v.(*Instr)
	switch {
	case use.Typ.Text == unknownType:
	case in != nil && in.Typ.Text == unknownType:
		in.Typ = use.Typ
	case !v.Type().Equal(use.Typ):
		p.failAt(use.pos, "%s has the type %s, not %s", v.Ref(), v.Type(), use.Typ)
	}
	return v
}

func (p *bodyParser) typedValue() Value { return p.value(p.typ()) }

func (p *bodyParser) blockRef() *Block {
	use := p.expectKind(tokLocal, "a label")
	return p.blockNamed(canonical(use.text[1:]), use.pos)
}

func (p *bodyParser) label() *Block {
	p.expect("label")
	return p.blockRef()
}

// resolve ties each use to its definition.
func (p *bodyParser) resolve() {
	for _, in := range p.opaque {
		p.findOperands(in)
	}
	for in := range p.f.Instrs {
		for _, b := range in.Targets {
			if use, ok := p.undefined[b]; ok {
				p.failAt(use, "the label %%%s is not defined", b.Name)
			}
		}
		for operand := range in.Operands {
			if ref, ok := (*operand).(*forwardRef); ok {
				v := p.values[ref.Name]
				if v == nil {
					p.failAt(ref.pos, "%%%s is not defined", ref.Name)
				}
				*operand = p.typed(v, *ref)
			}
		}
	}
}
