package ir

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An Edit replaces one definition of a module.
type Edit struct {
	// Name is that of the definition, and Text its new source.
	Name, Text string
	Patch      Patch
}

// Admits returns an error if p declares a function whose name means something else in m.
func (m *Module) Admits(p *Patch) error {
	for _, wanted := range p.Declarations {
		if _, taken := m.symbols[canonical(wanted.Name)]; !taken {
			continue
		}
		want, err := m.ParseFunc(wanted.Text)
		if err != nil {
			return err
		}
		have := m.Declaration(wanted.Name)
		if have == nil || have.Prefix.Has("internal") || have.Prefix.Has("private") || !sameSignature(have, want) {
			return fmt.Errorf("the new code needs the library function %s, and this file has its own", wanted.Name)
		}
	}
	return nil
}

func sameSignature(f, g *Func) bool {
	return f.Result.Equal(g.Result) && f.Variadic == g.Variadic &&
		slices.EqualFunc(f.Params, g.Params, func(p, q *Param) bool { return p.Typ.Equal(q.Typ) })
}

// Write writes m with the edits, in their order. All that they do not touch keeps its bytes.
func (m *Module) Write(w io.Writer, edits []Edit) error {
	g := &merger{m: m, replaced: map[entity]string{}, added: map[string]string{}, numbers: map[string]string{}}
	for _, edit := range edits {
		d := m.symbols[canonical(edit.Name)].definition
		if d == nil {
			return fmt.Errorf("%s defines no function @%s", m.Name, edit.Name)
		}
		g.merge(d, edit)
	}
	g.addDestructors()
	g.dropFalseAttrs(edits)
	return g.write(w)
}

// A merger gathers the changes to a module.
type merger struct {
	m        *Module
	replaced map[entity]string
	// added holds the text of each new symbol by name; numbers holds the reference of each new
	// group and uniqued node by text.
	added, numbers         map[string]string
	symbols, groups, nodes []string
	destructors            []string
}

func (g *merger) merge(d *Definition, edit Edit) {
	patch := edit.Patch
	refs := map[string]string{}
	final := func(text string) string {
		return replaceTokens(text, func(_, t token) string { return cmp.Or(refs[t.text], t.text) })
	}
	for i, text := range patch.Groups {
		refs[newGroupPrefix+strconv.Itoa(i)] = g.group(text)
	}
	for i, text := range patch.Nodes {
		refs[Self] = "!" + strconv.Itoa(g.m.nextNode+len(g.nodes))
		refs[newNodePrefix+strconv.Itoa(i)] = g.node(refs[Self], final(text), isDistinct(text))
	}
	// A renamed symbol changes the text of its users, which may then need new names too.
	for renamed := true; renamed; {
		renamed = false
		for _, s := range patch.Definitions {
			if refs["@"+s.Name] == "" && g.taken(s.Name) && g.added[canonical(s.Name)] != final(s.Text) {
				refs["@"+s.Name], renamed = "@"+g.reserveLike(s.Name), true
			}
		}
	}
	for _, s := range patch.Definitions {
		g.addSymbol(final("@" + s.Name)[1:], final(s.Text))
	}
	for _, s := range patch.Declarations {
		g.addSymbol(s.Name, final(s.Text))
	}
	for _, name := range patch.Destructors {
		if ref := final("@" + name); !slices.Contains(g.destructors, ref) {
			g.destructors = append(g.destructors, ref)
		}
	}
	g.replaced[d.entity] = final(edit.Text)
}

func (g *merger) group(members string) string {
	if g.numbers[members] == "" {
		ref := "#" + strconv.Itoa(g.m.nextGroup+len(g.groups))
		g.numbers[members] = ref
		g.groups = append(g.groups, "attributes "+ref+" = { "+members+" }")
	}
	return g.numbers[members]
}

// node defines ref as text and returns it, unless an equal node can serve.
func (g *merger) node(ref, text string, distinct bool) string {
	if distinct || g.numbers[text] == "" {
		g.numbers[text] = ref
		g.nodes = append(g.nodes, ref+" = "+text)
	}
	return g.numbers[text]
}

func (g *merger) taken(name string) bool {
	_, old := g.m.symbols[canonical(name)]
	_, added := g.added[canonical(name)]
	return old || added
}

// reserveLike returns a free name that is derived from name.
func (g *merger) reserveLike(name string) string {
	for n := 1; ; n++ {
		if fresh := Spell(Unquote(name) + ".r" + strconv.Itoa(n)); !g.taken(fresh) {
			g.added[fresh] = ""
			return fresh
		}
	}
}

func (g *merger) addSymbol(name, text string) {
	name = canonical(name)
	if _, old := g.m.symbols[name]; !old && g.added[name] == "" {
		g.added[name] = text
		g.symbols = append(g.symbols, text)
	}
}

// addDestructors extends the module's one table of destructors.
func (g *merger) addDestructors() {
	if len(g.destructors) == 0 {
		return
	}
	const table = "llvm.global_dtors"
	function, data := g.m.PointerTo(FunctionType(VoidType())), g.m.PointerTo(IntType(8))
	row := StructType(IntType(32), function, data)
	old, exists := g.m.symbols[table]
	rows := g.m.arrayElements(old)
	for _, ref := range g.destructors {
		rows = append(rows, fmt.Sprintf("%s { i32 65535, %s %s, %s null }", row, function, ref, data))
	}
	text := fmt.Sprintf("@%s = appending global %s [%s]", table, ArrayType(int64(len(rows)), row), strings.Join(rows, ", "))
	if exists {
		g.replaced[old.entity] = text
	} else {
		g.symbols = append(g.symbols, text)
	}
}

// arrayElements returns the texts of the elements with which a variable starts out.
func (m *Module) arrayElements(variable symbol) []string {
	elements, _ := parseWith(m.parser(m.text(variable.entity), 1), func(p *parser) (elements []string) {
		p.variableHead()
		p.expect("[")
		p.list("]", func() { elements = append(elements, p.listItem()) })
		return elements
	})
	return elements
}

func (g *merger) write(w io.Writer) error {
	src := g.m.src
	var pieces []string
	copied := 0
	for _, e := range slices.SortedFunc(maps.Keys(g.replaced), func(a, b entity) int { return cmp.Compare(a.start, b.start) }) {
		pieces = append(pieces, src[copied:e.start], g.replaced[e])
		copied = e.end
	}
	pieces = append(pieces, src[copied:])
	for _, text := range g.symbols {
		pieces = append(pieces, "\n", text, "\n")
	}
	if numbered := slices.Concat(g.groups, g.nodes); len(numbered) > 0 {
		pieces = append(pieces, "\n", strings.Join(numbered, "\n"), "\n")
	}
	if len(g.replaced) > 0 {
		// LLVM does not read a byte-order mark.
		pieces[0] = strings.TrimPrefix(pieces[0], byteOrderMark)
	}
	out := bufio.NewWriter(w)
	for _, piece := range pieces {
		if _, err := out.WriteString(piece); err != nil {
			return err
		}
	}
	return out.Flush()
}
