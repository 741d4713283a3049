package ir

// startsValue reports whether a word starts a constant rather than an attribute.
func startsValue(t token) bool {
	switch t.text {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "c", "asm",
		"blockaddress", "dso_local_equivalent", "no_cfi", "splat", "ptrauth", "ptrtoaddr":
		return true
	}
	c := t.text[0]
	isHex := len(t.text) > 3 && t.text[1:3] == "0x"
	return isDigit(c) || c == '-' || c == '+' || isHex || Opcode(t.text).isKnown()
}

// constant reads an operand of type t that is not a local value.
func (p *parser) constant(t *Type) Value {
	start := p.tok
	op := Opcode(start.text)
	switch {
	case start.kind == tokGlobal:
		p.advance()
		return &Global{Name: start.text[1:], Typ: t}
	case start.nesting() > 0:
		p.skip()
	case start.kind != tokWord || !startsValue(start):
		p.failExpecting("a value")
	case op == GetElementPtr || op.IsCast() || op.IsBinary():
		expr := p.constantExpr(t)
		return &Const{Typ: t, Text: p.since(start.pos), Expr: expr}
	default:
		p.skipConstant()
	}
	return &Const{Typ: t, Text: p.since(start.pos)}
}

// skipConstant moves past a constant that starts with a word.
func (p *parser) skipConstant() {
	switch word := p.advance().text; word {
	case "c", "dso_local_equivalent", "no_cfi":
		p.advance()
	case "asm":
		for p.tok.kind == tokWord {
			p.advance()
		}
		p.expectKind(tokString, "assembly code")
		p.expect(",")
		p.expectKind(tokString, "constraints")
	case "icmp", "fcmp":
		p.advance()
		p.skip()
	case "blockaddress", "splat", "ptrauth", "ptrtoaddr":
		p.skip()
	case "+nan", "-nan", "+snan", "-snan":
		p.skip() // the payload
	default:
		if Opcode(word).isKnown() {
			p.skip()
		}
	}
}

func (p *parser) constantExpr(t *Type) *Instr {
	p.descend()
	in := &Instr{Op: Opcode(p.advance().text), Typ: t}
	for p.tok.kind == tokWord {
		if p.is("inrange") {
			in.Flags = append(in.Flags, p.attr())
		} else {
			in.Flags = append(in.Flags, p.advance().text)
		}
	}
	p.expect("(")
	if in.Op == GetElementPtr {
		in.Elem = p.typ()
		p.expect(",")
	}
	p.list(")", func() {
		p.accept("inrange")
		in.Args = append(in.Args, p.constant(p.typ()))
		if p.accept("to") {
			p.typ()
		}
	})
	if len(in.Args) == 0 || in.Op.IsBinary() && len(in.Args) != 2 {
		p.failAt(p.prevEnd, "the %s has the wrong number of operands", in.Op)
	}
	p.depth--
	return in
}
