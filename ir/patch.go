package ir

import (
	"slices"
	"strconv"
	"strings"
)

// The prefixes of the numbers that a patch gives its nodes and groups, until it is merged.
const (
	newNodePrefix  = "!pg."
	newGroupPrefix = "#pg."
)

// Self stands, in the text of a new metadata node, for the node itself.
const Self = newNodePrefix + "self"

// A Patch is what a rewritten function needs added to its module. It is plain data.
type Patch struct {
	// Definitions are new functions and variables, which should be internal. Those that several patches
	// spell alike are written once. Any other whose name is taken is renamed, with its uses.
	Definitions []Symbol
	// Declarations are written once, unless the module has them.
	Declarations []Symbol
	// Destructors name functions of the type void () that run when the program exits.
	Destructors []string
	// Nodes and Groups are the texts of !pg.0, !pg.1, … and of #pg.0, #pg.1, …
	Nodes, Groups []string
	// Allocates says that the function now allocates, frees or touches memory of its own, and
	// Synchronizes that it hands its pointers to other threads. The attributes that this
	// makes false are taken off the function, its callers and the calls of both.
	Allocates, Synchronizes bool
}

// A Symbol is a function or a variable as text. Name is spelled without the @.
type Symbol struct{ Name, Text string }

// Define adds the function as it is now.
func (p *Patch) Define(f *Func) { addSymbol(&p.Definitions, Symbol{f.Name, f.String()}) }

// Declare adds a function that has no blocks.
func (p *Patch) Declare(f *Func) {
	if !slices.ContainsFunc(p.Declarations, func(s Symbol) bool { return s.Name == f.Name }) {
		p.Declarations = append(p.Declarations, Symbol{f.Name, f.String()})
	}
}

// Global adds a variable; text is what follows the equals sign, such as "internal global i64 0".
func (p *Patch) Global(name, text string) {
	addSymbol(&p.Definitions, Symbol{name, "@" + name + " = " + text})
}

func addSymbol(list *[]Symbol, s Symbol) {
	if !slices.Contains(*list, s) {
		*list = append(*list, s)
	}
}

// Node adds a metadata node, such as `distinct !{` + Self + `, !5}`, and returns the reference to it.
// It may name the nodes that were added before.
func (p *Patch) Node(text string) string {
	i := slices.Index(p.Nodes, text)
	if i < 0 || isDistinct(text) {
		i, p.Nodes = len(p.Nodes), append(p.Nodes, text)
	}
	return newNodePrefix + strconv.Itoa(i)
}

func isDistinct(node string) bool {
	return strings.HasPrefix(node, "distinct") || strings.Contains(node, Self)
}

// Group adds an attribute group and returns the reference to it.
func (p *Patch) Group(attrs Attrs) string {
	text := attrs.String()
	i := slices.Index(p.Groups, text)
	if i < 0 {
		i, p.Groups = len(p.Groups), append(p.Groups, text)
	}
	return newGroupPrefix + strconv.Itoa(i)
}

// Clone returns a copy of p that can be added to on its own.
func (p *Patch) Clone() Patch {
	c := *p
	c.Definitions, c.Declarations = slices.Clone(p.Definitions), slices.Clone(p.Declarations)
	c.Destructors, c.Nodes, c.Groups = slices.Clone(p.Destructors), slices.Clone(p.Nodes), slices.Clone(p.Groups)
	return c
}
