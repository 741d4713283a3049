package ir

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Node is a metadata node. Its operands and fields are text as written: !5, !"name", i32 4, "a.c".
type Node struct {
	// Kind is the name of a specialized node, such as "DILocation"; it is empty for a tuple.
	Kind     string
	Distinct bool
	// Operands are the members of a tuple.
	Operands []string
	// Fields are those of a specialized node.
	Fields map[string]string
}

type numberedNode struct {
	number int
	entity
}

func (m *Module) numberedNode(number int) (entity, bool) {
	i, ok := slices.BinarySearchFunc(m.nodes, number, func(n numberedNode, number int) int {
		return cmp.Compare(n.number, number)
	})
	if !ok {
		return entity{}, false
	}
	return m.nodes[i].entity, true
}

// nodeEntity finds the definition of !5 or of !name.
func (m *Module) nodeEntity(ref string) (entity, bool) {
	name, ok := strings.CutPrefix(ref, "!")
	if !ok {
		return entity{}, false
	}
	if number, err := strconv.Atoi(name); err == nil {
		return m.numberedNode(number)
	}
	e, ok := m.named[ref]
	return e, ok
}

// nodeText returns what ref is defined as. A node that is written in place stands for itself.
func (m *Module) nodeText(ref string) string {
	if e, ok := m.nodeEntity(ref); ok {
		_, text, _ := strings.Cut(m.text(e), "=")
		return text
	}
	return ref
}

// Node returns the node that ref names or spells out: "!5", "!llvm.ident" or "!{…}". It returns nil if there is none.
func (m *Module) Node(ref string) *Node {
	cached, known := m.parsedNodes.Load(ref)
	if !known {
		cached, _ = m.parsedNodes.LoadOrStore(ref, m.parseNode(ref))
	}
	n := cached.(*Node)
	if n == nil {
		return nil
	}
	own := *n
	own.Operands, own.Fields = slices.Clone(n.Operands), maps.Clone(n.Fields)
	return &own
}

func (m *Module) parseNode(ref string) *Node {
	p := m.parser(m.nodeText(ref), 1)
	n := &Node{Distinct: p.accept("distinct")}
	head := p.advance()
	if head.kind != tokMeta || !p.accept("{") && !p.accept("(") {
		return nil
	}
	n.Kind = head.text[1:]
	if n.Kind != "" {
		n.Fields = map[string]string{}
	}
	for p.tok.kind != tokEOF && p.tok.nesting() >= 0 {
		if p.tok.kind == tokLabel && n.Fields != nil {
			field := p.advance().text
			n.Fields[field] = p.listItem()
		} else {
			n.Operands = append(n.Operands, p.listItem())
		}
		p.accept(",")
	}
	return n
}
