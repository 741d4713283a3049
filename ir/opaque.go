package ir

import "strings"

// unknownType is the text of the type of an opaque instruction that no use has revealed.
const unknownType = "unknown"

// A Template is the text of an opaque instruction around the values and blocks that it names.
type Template struct {
	// texts has one member more than isTarget, which says for each gap what fills it.
	texts    []string
	isTarget []bool
}

func (t *Template) fill(in *Instr) string {
	var out strings.Builder
	args, targets := in.Args, in.Targets
	for i, isTarget := range t.isTarget {
		out.WriteString(t.texts[i])
		if isTarget {
			out.WriteString("%" + targets[0].Name)
			targets = targets[1:]
		} else {
			out.WriteString(args[0].Ref())
			args = args[1:]
		}
	}
	return out.String() + t.texts[len(t.isTarget)]
}

// opaqueInstr reads the text of an instruction that is not taken apart.
func (p *bodyParser) opaqueInstr(in *Instr) {
	start := p.advance().pos
	for p.continuesOpaque() {
		p.skip()
	}
	in.Opaque = &Template{texts: []string{p.since(start)}}
	if in.Name != "" {
		in.Typ = &Type{Kind: Other, Text: unknownType}
	}
	p.opaque = append(p.opaque, in)
}

func (p *bodyParser) continuesOpaque() bool {
	switch {
	case p.tok.kind == tokEOF || p.tok.nesting() < 0:
		return false
	case p.is(","):
		return p.peek().kind != tokMeta
	case !p.tok.newline || p.src[p.prevEnd-1] == ',':
		return true
	}
	return p.is("cleanup") || p.is("catch") || p.is("filter") || p.is("to") || p.is("unwind") || p.is("[")
}

// findOperands cuts the local values and blocks out of the text of an opaque instruction.
func (p *bodyParser) findOperands(in *Instr) {
	text := in.Opaque.texts[0]
	template := &Template{}
	var prev token
	copied := 0
	for t := range lex(text).tokens {
		if namesValue(prev, t) {
			name, isTarget := canonical(t.text[1:]), prev.text == "label"
			if isTarget {
				in.Targets = append(in.Targets, p.blockNamed(name, p.prevEnd))
			} else if v := p.values[name]; v != nil {
				in.Args = append(in.Args, v)
			}
			if len(in.Args)+len(in.Targets) > len(template.isTarget) {
				template.texts = append(template.texts, text[copied:t.pos])
				template.isTarget = append(template.isTarget, isTarget)
				copied = t.end
			}
		}
		prev = t
	}
	template.texts = append(template.texts, text[copied:])
	in.Opaque = template
}
