package ir

import "strings"

// A Definition is a function with a body that has not been taken apart.
type Definition struct {
	// Name is spelled as in the source without the @.
	Name string
	// Line is where the definition starts in the file.
	Line int
	// Annotations are the strings of the source's annotate attributes.
	Annotations []string
	// BlockAddressTaken says that a blockaddress constant names one of the blocks.
	BlockAddressTaken bool

	module *Module
	entity
	// body is the offset of the brace that opens the body.
	body int
}

// Source returns the text of the definition.
func (d *Definition) Source() string { return d.module.text(d.entity) }

// Parse takes the function apart. Each call returns a new copy.
func (d *Definition) Parse() (*Func, error) {
	return parseWith(d.module.parser(d.Source(), d.Line), (*parser).function)
}

// MayLoop is a quick test on the text: if it is false, the function has no loop.
// A cycle needs a branch to a label that does not come later in the text.
func (d *Definition) MayLoop() bool {
	body := d.module.src[d.body:d.end]
	if !strings.Contains(body, "label") {
		return false
	}
	awaited := map[string]bool{}
	for pos := 0; pos < len(body); {
		end := lineEnd(body, pos)
		if len(awaited) > 0 && strings.IndexByte(body[pos:end], ':') >= 0 {
			if first := (&lexer{body[:end], pos}).next(); first.kind == tokLabel {
				delete(awaited, first.text)
			}
		}
		for {
			n := strings.Index(body[pos:end], "label")
			if n < 0 {
				break
			}
			pos += n + len("label")
			if target := (&lexer{body, pos}).next(); target.kind == tokLocal {
				awaited[target.text[1:]] = true
			}
		}
		pos = end + 1
	}
	return len(awaited) > 0
}

// readAnnotations reads the table whose rows start { function, string, file, … }.
func (m *Module) readAnnotations() {
	table, ok := m.symbols["llvm.global.annotations"]
	if !ok {
		return
	}
	var row []symbol
	for t := range lex(m.text(table.entity)).tokens {
		if t.text == "{" {
			row = nil
		} else if t.kind == tokGlobal {
			row = append(row, m.symbols[canonical(t.text[1:])])
			if len(row) == 2 && row[0].definition != nil {
				d := row[0].definition
				d.Annotations = append(d.Annotations, cString(m.text(row[1].entity)))
			}
		}
	}
}

// cString returns the first c"…" constant in text, without its final NUL.
func cString(text string) string {
	l := lex(text)
	for t := range l.tokens {
		if t.text == "c" {
			return strings.TrimSuffix(Unquote(l.next().text), "\x00")
		}
	}
	return ""
}

func (m *Module) findBlockAddresses() {
	for rest, found := m.src, true; found; {
		_, rest, found = strings.Cut(rest, "blockaddress")
		if l := lex(rest); l.next().text == "(" {
			if d := m.symbols[canonical(strings.TrimPrefix(l.next().text, "@"))].definition; d != nil {
				d.BlockAddressTaken = true
			}
		}
	}
}
