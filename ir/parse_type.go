package ir

import (
	"strconv"
	"strings"
)

// A typeTable holds the types that one parse has met.
type typeTable struct {
	byText map[string]*Type
	// unread are named types that still lack their bodies. They wait in a queue because
	// typed pointers chain types to any depth.
	unread  []*Type
	reading bool
	extents map[*Type]typeExtent
}

// A typeExtent says how many fields a type holds by value, and how deeply they nest.
type typeExtent struct{ fields, depth int }

func floatBits(word string) int {
	switch word {
	case "half", "bfloat":
		return 16
	case "float":
		return 32
	case "double":
		return 64
	case "x86_fp80":
		return 80
	case "fp128", "ppc_fp128":
		return 128
	}
	return 0
}

func isIntType(word string) bool { return strings.HasPrefix(word, "i") && isNumber(word[1:]) }

func isTypeWord(t token) bool {
	switch t.text {
	case "void", "ptr", "label", "metadata", "token", "x86_mmx", "x86_amx", "target":
		return true
	}
	return isIntType(t.text) || isByteType(t.text) || floatBits(t.text) > 0
}

func (p *parser) typ() *Type {
	if p.types == nil {
		p.types = &typeTable{byText: map[string]*Type{}, extents: map[*Type]typeExtent{}}
	}
	outer := p.depth
	defer func() { p.depth = outer }()
	p.descend()
	for t := p.baseType(); ; p.descend() {
		switch {
		case p.accept("*"):
			t = TypedPointer(t)
		case p.is("addrspace"):
			t = p.inAddrSpace(t)
		case p.accept("("):
			t = p.functionType(t)
		default:
			return t
		}
	}
}

func isByteType(word string) bool { return strings.HasPrefix(word, "b") && isNumber(word[1:]) }

// inAddrSpace reads the addrspace(N) after ptr, or the addrspace(N)* after any other type.
func (p *parser) inAddrSpace(t *Type) *Type {
	space := p.addrSpace()
	if p.accept("*") {
		return pointerIn(space, t)
	}
	return pointerIn(space, nil)
}

func (p *parser) addrSpace() int {
	p.expect("addrspace")
	p.expect("(")
	space := p.count()
	p.expect(")")
	return int(space)
}

// pointerIn returns a pointer into an address space; it is opaque if elem is nil.
func pointerIn(space int, elem *Type) *Type {
	qualifier := ""
	if space != 0 {
		qualifier = " addrspace(" + strconv.Itoa(space) + ")"
	}
	if elem == nil {
		return &Type{Kind: Pointer, AddrSpace: space, Text: "ptr" + qualifier}
	}
	return &Type{Kind: Pointer, AddrSpace: space, Elem: elem, Text: elem.Text + qualifier + "*"}
}

func (p *parser) functionType(result *Type) *Type {
	var params []*Type
	var texts []string
	p.list(")", func() {
		if p.accept("...") {
			texts = append(texts, "...")
			return
		}
		t := p.typ()
		params, texts = append(params, t), append(texts, t.Text)
	})
	return &Type{Kind: Function, Elem: result, Fields: params, Text: result.Text + " (" + strings.Join(texts, ", ") + ")"}
}

func (p *parser) baseType() *Type {
	switch {
	case p.tok.kind == tokLocal:
		return p.namedType()
	case p.accept("["):
		return ArrayType(p.sequence("]"))
	case p.accept("{"):
		return p.structType()
	case p.accept("<"):
		return p.angledType()
	case p.is("target"):
		return &Type{Kind: Other, Text: p.attr()}
	case !isTypeWord(p.tok):
		p.failExpecting("a type")
	}
	t := p.types.byText[p.tok.text]
	if t == nil {
		t = p.wordType()
		p.types.byText[p.tok.text] = t
	}
	p.advance()
	return t
}

func (p *parser) wordType() *Type {
	switch word := p.tok.text; {
	case word == "void":
		return VoidType()
	case word == "ptr":
		return OpaquePointer()
	case floatBits(word) > 0:
		return &Type{Kind: Float, Bits: floatBits(word), Text: word}
	case isIntType(word):
		width, err := strconv.ParseUint(word[1:], 10, 24)
		if err != nil || width == 0 {
			p.failExpecting("an integer type of a valid width")
		}
		return IntType(int(width))
	default:
		return &Type{Kind: Other, Text: word}
	}
}

// sequence reads "N x T" and the closing bracket.
func (p *parser) sequence(closer string) (int64, *Type) {
	n := p.count()
	p.expect("x")
	elem := p.typ()
	p.expect(closer)
	return n, elem
}

func (p *parser) structType() *Type {
	var fields []*Type
	p.list("}", func() { fields = append(fields, p.typ()) })
	return StructType(fields...)
}

// angledType reads a vector or a packed struct.
func (p *parser) angledType() *Type {
	switch {
	case p.accept("{"):
		t := p.structType()
		p.expect(">")
		t.Packed, t.Text = true, "<"+t.Text+">"
		return t
	case p.accept("vscale"):
		p.expect("x")
		return scalableVector(p.sequence(">"))
	}
	return VectorType(p.sequence(">"))
}

func scalableVector(n int64, elem *Type) *Type {
	return &Type{Kind: Other, Len: n, Elem: elem, Text: "<vscale x " + VectorType(n, elem).Text[1:]}
}

// withLanesOf returns elem, or a vector of it if shape is a vector.
func withLanesOf(shape, elem *Type) *Type {
	switch {
	case shape.Kind == Vector:
		return VectorType(shape.Len, elem)
	case shape.Kind == Other && shape.Elem != nil:
		return scalableVector(shape.Len, elem)
	}
	return elem
}

func (p *parser) namedType() *Type {
	at := p.advance()
	name := "%" + canonical(at.text[1:])
	table := p.types
	if t, ok := table.byText[name]; ok {
		return t
	}
	if _, ok := p.m.named[name]; !ok {
		p.failAt(at.pos, "the type %s is not defined", name)
	}
	t := &Type{Kind: Other, Text: name}
	table.byText[name] = t
	table.unread = append(table.unread, t)
	if !table.reading {
		p.readTypeBodies(at.pos)
	}
	return t
}

// readTypeBodies fills in the queue of named types; faults are reported at the use that led to them.
func (p *parser) readTypeBodies(use int) {
	table := p.types
	table.reading = true
	for i := 0; i < len(table.unread); i++ {
		t := table.unread[i]
		sub := p.m.parser(p.m.text(p.m.named[t.Text]), 1)
		sub.types = table
		body, err := parseWith(sub, (*parser).typeBody)
		if err != nil {
			p.failAt(use, "the definition of the type %s cannot be read", t.Text)
		}
		name := t.Text
		*t = *body
		t.Text = name
	}
	for _, t := range table.unread {
		p.measure(t, 0, use)
	}
	table.unread, table.reading = nil, false
}

func (p *parser) typeBody() *Type {
	p.advance()
	p.expect("=")
	p.expect("type")
	if p.accept("opaque") {
		return &Type{Kind: Other}
	}
	return p.typ()
}

// measure refuses a type that holds itself or is too large, so that walks over types end soon.
func (p *parser) measure(t *Type, depth, use int) typeExtent {
	e, known := p.types.extents[t]
	if !known && depth <= maxNesting {
		parts := t.Fields
		if t.Kind == Array || t.Kind == Vector {
			parts = []*Type{t.Elem}
		}
		for _, part := range parts {
			inner := p.measure(part, depth+1, use)
			e = typeExtent{e.fields + inner.fields + 1, max(e.depth, inner.depth+1)}
		}
		p.types.extents[t] = e
	}
	if depth+e.depth > maxNesting || e.fields > maxTypeFields {
		p.failAt(use, "the type %.60s is past the limit of %d levels or %d fields", t.Text, maxNesting, maxTypeFields)
	}
	return e
}

// member returns the type that an index selects in an aggregate, or nil.
func (t *Type) member(index int64) *Type {
	switch {
	case t.Kind == Struct && 0 <= index && index < int64(len(t.Fields)):
		return t.Fields[index]
	case t.Kind == Array || t.Kind == Vector:
		return t.Elem
	}
	return nil
}
