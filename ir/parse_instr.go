package ir

// instruction reads an instruction from its opcode up to its metadata.
func (p *bodyParser) instruction(in *Instr) {
	tail := ""
	if isTailMarker(p.tok.text) {
		tail = p.advance().text
	}
	if p.tok.kind != tokWord {
		p.failExpecting("an instruction")
	}
	in.Op, in.Typ = Opcode(p.tok.text), VoidType()
	if !in.Op.isKnown() {
		p.opaqueInstr(in)
		return
	}
	p.advance()
	switch in.Op {
	case Call, Invoke:
		p.call(in, tail)
	case Ret, Br, Switch, Unreachable:
		p.terminator(in)
	case Alloca, Load, Store:
		in.Flags = p.attrsUntil(isTypeWord)
		p.memory(in)
	default:
		in.Flags = p.attrsUntil(isTypeWord)
		p.computation(in)
	}
}

func isTailMarker(word string) bool { return word == "tail" || word == "musttail" || word == "notail" }

func (p *bodyParser) terminator(in *Instr) {
	switch {
	case in.Op == Unreachable:
	case in.Op == Ret:
		if t := p.typ(); t.Kind != Void {
			in.Args = []Value{p.value(t)}
		}
	case in.Op == Br && p.is("label"):
		in.Targets = []*Block{p.label()}
	default:
		in.Args = []Value{p.typedValue()}
		p.expect(",")
		in.Targets = []*Block{p.label()}
		if in.Op == Br {
			p.expect(",")
			in.Targets = append(in.Targets, p.label())
			return
		}
		for p.expect("["); !p.accept("]"); {
			in.Args = append(in.Args, p.typedValue())
			p.expect(",")
			in.Targets = append(in.Targets, p.label())
		}
	}
}

// more moves past a comma that leads to another operand.
func (p *bodyParser) more() bool {
	if !p.is(",") {
		return false
	}
	next := p.peek()
	return next.kind != tokMeta && next.text != "align" && next.text != "addrspace" && p.accept(",")
}

// operands reads n values, each with its type.
func (p *bodyParser) operands(n int) []Value {
	args := make([]Value, n)
	for i := range args {
		if i > 0 {
			p.expect(",")
		}
		args[i] = p.typedValue()
	}
	return args
}

// option moves past a comma if the word follows it.
func (p *bodyParser) option(word string) bool {
	return p.is(",") && p.peek().text == word && p.accept(",")
}

func (p *bodyParser) memory(in *Instr) {
	switch in.Op {
	case Alloca:
		in.Elem = p.typ()
		if p.more() {
			in.Args = p.operands(1)
		}
	case Load:
		in.Typ = p.typ()
		p.expect(",")
		in.Args = p.operands(1)
	default:
		in.Args = p.operands(2)
	}
	if in.Flags.Has("atomic") {
		start := p.tok.pos
		if p.is("syncscope") {
			p.attr()
		}
		p.expectKind(tokWord, "an ordering")
		in.Ordering = p.since(start)
	}
	if p.option("align") {
		p.advance()
		in.Align = p.count()
	}
	if in.Op == Alloca {
		space := 0
		if p.option("addrspace") {
			space = p.addrSpace()
		}
		in.Typ = pointerIn(space, p.m.PointerTo(in.Elem).Elem)
	}
}

func (p *bodyParser) computation(in *Instr) {
	start := p.tok.pos
	switch op := in.Op; {
	case op.IsBinary() || op == ICmp || op == FCmp:
		p.binary(in)
	case op.IsCast():
		in.Args = p.operands(1)
		p.expect("to")
		in.Typ = p.typ()
	case op == Phi:
		p.phi(in)
	case op == GetElementPtr:
		in.Elem = p.typ()
		p.expect(",")
		for in.Args = p.operands(1); p.more(); {
			in.Args = append(in.Args, p.typedValue())
		}
		in.Typ = addressType(in)
	default:
		in.Args = p.operands(op.operandCount())
		for (op == ExtractValue || op == InsertValue) && p.more() {
			in.Indices = append(in.Indices, p.count())
		}
		in.Typ = resultType(in)
	}
	if in.Typ == nil {
		p.failAt(start, "the operands of this %s have the wrong types", in.Op)
	}
}

func (p *bodyParser) binary(in *Instr) {
	in.Typ = p.typ()
	left := p.value(in.Typ)
	p.expect(",")
	in.Args = []Value{left, p.value(in.Typ)}
	if in.Op.IsBinary() {
		return
	}
	last := len(in.Flags) - 1
	if last < 0 {
		p.failAt(p.counted, "the comparison has no condition")
	}
	in.Pred, in.Flags = in.Flags[last], in.Flags[:last:last]
	in.Typ = withLanesOf(in.Typ, IntType(1))
}

func (p *bodyParser) phi(in *Instr) {
	in.Typ = p.typ()
	for more := p.is("["); more; more = p.more() {
		p.expect("[")
		in.Args = append(in.Args, p.value(in.Typ))
		p.expect(",")
		in.Targets = append(in.Targets, p.blockRef())
		p.expect("]")
	}
}

func (op Opcode) operandCount() int {
	switch op {
	case Select, InsertElement, ShuffleVector:
		return 3
	case ExtractElement, InsertValue:
		return 2
	}
	return 1
}

// resultType returns the type that follows from the operands of in, or nil.
func resultType(in *Instr) *Type {
	t := in.Args[0].Type()
	switch in.Op {
	case Select:
		return in.Args[1].Type()
	case ExtractElement:
		return t.Elem
	case ShuffleVector:
		if t.Elem == nil {
			return nil
		}
		return withLanesOf(in.Args[2].Type(), t.Elem)
	case ExtractValue:
		for _, index := range in.Indices {
			if t = t.member(index); t == nil {
				break
			}
		}
	}
	return t
}

// addressType returns the type of a getelementptr, or nil.
func addressType(in *Instr) *Type {
	t := in.Args[0].Type()
	if t.Kind != Pointer {
		t = t.Elem
	}
	if t == nil || t.Kind != Pointer {
		return nil
	}
	elem := in.Elem
	for _, index := range in.Args[min(2, len(in.Args)):] {
		field, _ := IntValue(index)
		if elem = elem.member(field); elem == nil {
			return nil
		}
	}
	if t.Elem != nil {
		t = pointerIn(t.AddrSpace, elem)
	}
	for _, arg := range in.Args {
		if lanes := withLanesOf(arg.Type(), t); lanes != t {
			return lanes
		}
	}
	return t
}

func isFastMathFlag(word string) bool {
	switch word {
	case "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc":
		return true
	}
	return false
}

func (p *bodyParser) call(in *Instr, tail string) {
	in.Flags = p.attrsUntil(func(t token) bool { return !isFastMathFlag(t.text) })
	site := &CallSite{Tail: tail, ResultAttrs: p.attrsUntil(isTypeWord)}
	in.Call, in.Typ = site, p.typ()
	if in.Typ.Kind == Function {
		site.Signature, in.Typ = in.Typ, in.Typ.Elem
	}
	calleeType := &Type{Kind: Other, Text: unknownType}
	site.Callee = p.value(calleeType)
	p.expect("(")
	var params []*Type
	p.list(")", func() {
		t := p.typ()
		var attrs Attrs
		if t.Text != "metadata" {
			attrs = p.attrsUntil(startsValue)
		}
		params, site.ArgAttrs, in.Args = append(params, t), append(site.ArgAttrs, attrs), append(in.Args, p.value(t))
	})
	p.typeCallee(in, params)
	site.Attrs = p.attrsUntil(endsCallAttrs)
	if p.accept("[") {
		p.list("]", func() { site.Bundles = append(site.Bundles, p.bundle()) })
	}
	if in.Op == Invoke {
		p.expect("to")
		in.Targets = []*Block{p.label()}
		p.expect("unwind")
		in.Targets = append(in.Targets, p.label())
	}
}

// typeCallee gives a constant callee its type, which a call does not spell out.
func (p *bodyParser) typeCallee(in *Instr, params []*Type) {
	signature := in.Call.Signature
	if signature == nil {
		signature = FunctionType(in.Typ, params...)
	}
	switch callee := in.Call.Callee.(type) {
	case *Global:
		callee.Typ = p.m.PointerTo(signature)
	case *Const:
		*callee.Typ = *p.m.PointerTo(signature)
	}
}

func endsCallAttrs(t token) bool {
	return t.kind == tokWord && (t.newline || t.text == "to" || isTailMarker(t.text) || Opcode(t.text).isKnown())
}

func (p *bodyParser) bundle() Bundle {
	b := Bundle{Tag: Unquote(p.expectKind(tokString, "the tag of a bundle").text)}
	p.expect("(")
	p.list(")", func() { b.Args = append(b.Args, p.typedValue()) })
	return b
}
