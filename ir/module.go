package ir

import (
	"slices"
	"strings"
	"sync"
)

// A Module is the source of an IR file, indexed by name.
type Module struct {
	// Name is the name of the IR file, and SourceFile that of the file it was compiled from.
	Name, SourceFile string
	Triple           string
	Layout           *Layout

	src         string
	definitions []*Definition
	symbols     map[string]symbol
	// named holds %types, #groups, !named metadata, "triple" and "datalayout".
	named map[string]entity
	// nodes is sorted by number.
	nodes               []numberedNode
	nextNode, nextGroup int
	typedPointers       bool
	version             int
	// parsedNodes keeps what Node has read, by its reference. Several functions may ask at once.
	parsedNodes sync.Map
}

// A symbol is a function, a variable or an alias.
type symbol struct {
	entity
	isFunction bool
	// definition is nil but for a function with a body.
	definition *Definition
}

// Source returns the text that m was read from.
func (m *Module) Source() string { return m.src }

// Definitions returns the functions that have a body, in the order of the text.
func (m *Module) Definitions() []*Definition { return slices.Clip(m.definitions) }

// Definition returns the function of that name if it has a body, or nil.
func (m *Module) Definition(name string) *Definition { return m.symbols[canonical(name)].definition }

// PointerTo returns the type of a pointer to elem in the dialect of m.
func (m *Module) PointerTo(elem *Type) *Type {
	if m.typedPointers {
		return TypedPointer(elem)
	}
	return OpaquePointer()
}

// Version returns the major version of LLVM that wrote m. In doubt it guesses low,
// since every version reads what earlier ones wrote.
func (m *Module) Version() int { return m.version }

func (m *Module) text(e entity) string { return m.src[e.start:e.end] }

// Expand returns attrs with each group, such as #0, replaced by its members.
func (m *Module) Expand(attrs Attrs) Attrs {
	var all Attrs
	for _, attr := range attrs {
		if e, ok := m.named[attr]; ok && strings.HasPrefix(attr, "#") {
			all = append(all, m.groupMembers(m.text(e))...)
		} else {
			all = append(all, attr)
		}
	}
	return all
}

func (m *Module) groupMembers(definition string) Attrs {
	p := m.parser(definition, 1)
	for p.tok.kind != tokEOF && !p.accept("{") {
		p.advance()
	}
	var members Attrs
	for p.tok.kind != tokEOF && p.tok.text != "}" {
		members = append(members, p.attr())
	}
	return members
}

// Declaration returns the header of the function of that name, whether it has a body or not.
// It returns nil if there is none, or if the header cannot be read.
func (m *Module) Declaration(name string) *Func {
	sym := m.symbols[canonical(name)]
	if !sym.isFunction {
		return nil
	}
	f, _ := parseWith(m.parser(m.text(sym.entity), 1), (*parser).header)
	return f
}

// A Variable is a global variable, or an alias of one.
type Variable struct {
	Name string
	// Prefix is what stands before "global", "constant" or "alias": linkage, thread_local.
	Prefix   Attrs
	Constant bool
	// Alias says that the name stands for memory that has another name too.
	Alias bool
	// Elem is the type of what the variable holds.
	Elem *Type
	// Initializer is the text of its first value. It is empty in a declaration, and undef if a slice left it out.
	Initializer string
	Align       int64
	Meta        []Attachment
}

// Variable returns the global variable of that name. It returns nil if there is none, or if it cannot be read.
func (m *Module) Variable(name string) *Variable {
	sym, ok := m.symbols[canonical(name)]
	if !ok || sym.isFunction {
		return nil
	}
	v, _ := parseWith(m.parser(m.text(sym.entity), 1), (*parser).variable)
	return v
}

// ParseFunc reads one definition or declaration that may name the types of m.
func (m *Module) ParseFunc(text string) (*Func, error) {
	return parseWith(m.parser(text, 1), (*parser).function)
}

// ParseType reads a type that may name the types of m.
func (m *Module) ParseType(text string) (*Type, error) {
	return parseWith(m.parser(text, 1), func(p *parser) *Type {
		t := p.typ()
		p.expectEnd()
		return t
	})
}

// ParseConstant reads a type and a constant or a global of that type, such as "i32 7".
func (m *Module) ParseConstant(text string) (Value, error) {
	return parseWith(m.parser(text, 1), func(p *parser) Value {
		v := p.constant(p.typ())
		p.expectEnd()
		return v
	})
}
