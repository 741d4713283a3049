package ir

import (
	"fmt"
	"slices"
	"strings"
)

// sliceHeader is the first line of a slice. It carries what only the whole module could tell.
const sliceHeader = "; polly-go slice: line=%d llvm=%d typed-pointers=%t\n"

// maxSlicedVariable is the length of text past which a slice leaves out a variable's initial value.
const maxSlicedVariable = 1024

// maxSlicedTypes bounds the nodes on types in a slice: through pointers they lead to a whole program's.
const maxSlicedTypes = 600

// Slice returns a module that holds just this definition and what is needed to understand it: the
// target, types, attribute groups, variables, other functions as declarations, and metadata. Of debug
// information it keeps locations, variables and the nearest of their types, so it is not meant for LLVM's own tools.
// Parsing its Source gives the same module, line numbers included.
func (d *Definition) Slice() (*Module, error) { return d.SliceWith(nil) }

// SliceWith is [Definition.Slice] with what is needed to understand the code of other functions too.
func (d *Definition) SliceWith(inlined []*Definition) (*Module, error) {
	m := d.module
	s := slicer{m: m, seen: map[entity]bool{d.entity: true}}
	fmt.Fprintf(&s.out, sliceHeader, d.Line, m.version, m.typedPointers)
	s.add(d.Source())
	for _, other := range inlined {
		s.queue = append(s.queue, other.Source())
	}
	for _, target := range []string{"datalayout", "triple"} {
		if e, ok := m.named[target]; ok {
			s.add(m.text(e))
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.addUsesOf(s.queue[i], i <= len(inlined))
	}
	s.addTypes()
	return Parse(m.Name, s.out.String())
}

// readSliceHeader reports whether m is a slice, and if so applies its header.
func (m *Module) readSliceHeader() bool {
	if len(m.definitions) != 1 || !strings.HasPrefix(m.src, sliceHeader[:strings.IndexByte(sliceHeader, '%')]) {
		return false
	}
	_, err := fmt.Sscanf(m.src, sliceHeader, &m.definitions[0].Line, &m.version, &m.typedPointers)
	return err == nil
}

type slicer struct {
	m    *Module
	out  strings.Builder
	seen map[entity]bool
	// queue lists the texts that were written; their uses are added in turn.
	queue []string
	// types lists the nodes on types that are still to be added.
	types []string
}

func (s *slicer) add(text string) {
	s.out.WriteString(text)
	s.out.WriteByte('\n')
	s.queue = append(s.queue, text)
}

// first reports whether e exists and is met for the first time.
func (s *slicer) first(e entity, exists bool) bool {
	if !exists || s.seen[e] {
		return false
	}
	s.seen[e] = true
	return true
}

// addUsesOf adds what text names. Symbols are followed from functions alone.
func (s *slicer) addUsesOf(text string, withSymbols bool) {
	m := s.m
	var prev token
	kind := ""
	for t := range lex(text).tokens {
		switch {
		case t.kind == tokLocal || t.kind == tokHash:
			if e, ok := m.named[t.text[:1]+canonical(t.text[1:])]; s.first(e, ok) {
				s.add(m.text(e))
			}
		case t.kind == tokGlobal && withSymbols:
			if sym, ok := m.symbols[canonical(t.text[1:])]; s.first(sym.entity, ok) {
				s.add(m.outline(sym))
			}
		case t.kind == tokMeta && !isNumber(t.text[1:]):
			kind = t.text[1:]
		case t.kind == tokMeta && (prev.kind != tokLabel || keepsField(kind, prev.text)):
			if e, ok := m.nodeEntity(t.text); s.first(e, ok) {
				s.add(m.text(e))
			}
		case t.kind == tokMeta && prev.text == "type" && strings.HasSuffix(kind, "Variable"):
			s.types = append(s.types, t.text)
		}
		prev = t
	}
}

// addTypes adds the types of variables with their members and namespaces, breadth first.
func (s *slicer) addTypes() {
	for added := 0; len(s.types) > 0 && added < maxSlicedTypes; s.types = s.types[1:] {
		e, ok := s.m.nodeEntity(s.types[0])
		if !s.first(e, ok) {
			continue
		}
		text := s.m.text(e)
		if strings.Contains(text, "!DISubprogram(") || strings.Contains(text, "!DICompileUnit(") {
			continue
		}
		s.add(text)
		added++
		var prev token
		for t := range lex(text).tokens {
			follows := prev.kind != tokLabel || slices.Contains([]string{"baseType", "elements", "scope", "file"}, prev.text)
			if t.kind == tokMeta && isNumber(t.text[1:]) && follows {
				s.types = append(s.types, t.text)
			}
			prev = t
		}
	}
}

// keepsField reports whether a slice follows a field of a debug node. The others lead to the whole compile unit.
func keepsField(kind, field string) bool {
	switch field {
	case "file", "inlinedAt", "var":
		return true
	case "scope":
		return kind == "DILocation" || strings.HasPrefix(kind, "DILexicalBlock")
	}
	return false
}

// outline returns a function without its body, or a variable without a long initial value.
func (m *Module) outline(sym symbol) string {
	text := m.headerText(sym)
	if sym.definition != nil {
		return "declare" + strings.TrimPrefix(text, "define")
	}
	if sym.isFunction || len(text) <= maxSlicedVariable {
		return text
	}
	p := m.parser(text, 1)
	if _, err := parseWith(p, (*parser).variableHead); err != nil {
		return text
	}
	head := p.since(0)
	p.listItem()
	return head + " undef" + text[p.tok.pos:]
}
