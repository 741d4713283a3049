package ir

import (
	"maps"
	"slices"
	"strings"
)

// An OwnVariable is one that only functions of its file can reach.
type OwnVariable struct {
	Name string
	// Users are the functions that name it.
	Users []*Definition
}

// OwnVariables returns the variables of internal or private linkage that can be written, lie in no
// section of their own, and are named by no other variable.
func (m *Module) OwnVariables() []OwnVariable {
	users, shared := map[string][]*Definition{}, map[string]bool{}
	for name, sym := range m.symbols {
		for _, named := range slices.Compact(slices.Sorted(slices.Values(globalsIn(m.text(sym.entity))))) {
			if sym.definition != nil {
				users[named] = append(users[named], sym.definition)
			} else if named != name || strings.Count(m.text(sym.entity), "@") > 1 {
				shared[named] = true
			}
		}
	}
	var own []OwnVariable
	for _, name := range slices.Sorted(maps.Keys(users)) {
		v := m.Variable(name)
		if v != nil && !shared[name] && !v.Constant && !v.Alias && (v.Prefix.Has("internal") || v.Prefix.Has("private")) &&
			!v.Prefix.Has("externally_initialized") && !strings.Contains(m.text(m.symbols[name].entity), ", section ") {
			own = append(own, OwnVariable{name, users[name]})
		}
	}
	return own
}

// Globals returns each mention of a function or a variable in the text of the instruction.
func (in *Instr) Globals() []string { return globalsIn(in.operation()) }

func globalsIn(text string) []string {
	var names []string
	if strings.Contains(text, "@") {
		for t := range lex(text).tokens {
			if t.kind == tokGlobal {
				names = append(names, canonical(t.text[1:]))
			}
		}
	}
	return names
}
