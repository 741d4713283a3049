package ir

import (
	"cmp"
	"strings"
)

// An effect is how much a function does that it did not do before. Each level includes those below.
type effect int

const (
	allocates effect = iota + 1
	synchronizes
)

// withoutPurity drops the attributes of a function or a call that any new effect makes false.
func withoutPurity(attrs Attrs) Attrs {
	return attrs.Without("memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly",
		"inaccessiblemem_or_argmemonly", "nofree", "nosync", "nocallback", "speculatable")
}

// dropFalseAttrs corrects the functions that gained an effect, those that lead to them, and the calls of both.
func (g *merger) dropFalseAttrs(edits []Edit) {
	effects := map[string]effect{}
	var work []string
	raise := func(name string, e effect) {
		if e > effects[name] {
			effects[name], work = e, append(work, name)
		}
	}
	for _, edit := range edits {
		if edit.Patch.Synchronizes {
			raise(canonical(edit.Name), synchronizes)
		} else if edit.Patch.Allocates {
			raise(canonical(edit.Name), allocates)
		}
	}
	if len(work) == 0 {
		return
	}
	callers := g.m.callers()
	for i := 0; i < len(work); i++ {
		for _, caller := range callers[work[i]] {
			raise(caller, effects[work[i]])
		}
	}
	for _, d := range g.m.definitions {
		if effects[canonical(d.Name)] > 0 {
			g.replaced[d.entity] = g.withoutFalseAttrs(cmp.Or(g.replaced[d.entity], d.Source()), effects)
		}
	}
}

// callers lists for each symbol the definitions and the aliases that name it.
func (m *Module) callers() map[string][]string {
	callers := map[string][]string{}
	for name, sym := range m.symbols {
		text := m.text(sym.entity)
		if sym.definition == nil && !strings.Contains(text, " alias ") {
			continue
		}
		for _, callee := range globalsIn(text) {
			callers[callee] = append(callers[callee], name)
		}
	}
	return callers
}

// withoutFalseAttrs edits each "@name(…) attributes" of a definition: its header and its calls.
// It works on the text, so that it needs no more of the function to be readable.
func (g *merger) withoutFalseAttrs(text string, effects map[string]effect) string {
	var out strings.Builder
	p := g.m.parser(text, 1)
	copied := 0
	// rewrite reads one attribute and writes what edit makes of it.
	rewrite := func(edit func(attr string) string) {
		gap, start := p.prevEnd, p.tok.pos
		attr := p.attr()
		if now := edit(attr); now == "" {
			out.WriteString(text[copied:gap])
			copied = p.prevEnd
		} else if now != attr {
			out.WriteString(text[copied:start] + now)
			copied = p.prevEnd
		}
	}
	for p.tok.kind != tokEOF {
		t := p.advance()
		if t.kind != tokGlobal || effects[canonical(t.text[1:])] == 0 || !p.accept("(") {
			continue
		}
		captures := effects[canonical(t.text[1:])] == synchronizes
		for depth := 1; depth > 0 && p.tok.kind != tokEOF; {
			if captures && (p.is("nocapture") || p.is("captures")) {
				rewrite(func(string) string { return "" })
			} else {
				depth += p.advance().nesting()
			}
		}
		for p.startsAttr() && !endsCallAttrs(p.tok) {
			rewrite(g.impureAttr)
		}
	}
	return out.String() + text[copied:]
}

// impureAttr returns what is left of an attribute or a group once the function has an effect.
func (g *merger) impureAttr(attr string) string {
	members := g.m.Expand(Attrs{attr})
	for _, text := range g.groups {
		if strings.HasPrefix(text, "attributes "+attr+" ") {
			members = g.m.groupMembers(text)
		}
	}
	switch kept := withoutPurity(members); len(kept) {
	case len(members):
		return attr
	case 0:
		return ""
	default:
		return g.group(kept.String())
	}
}
