package source

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/ir"
)

// Names holds the variables that debug information gives for the values of a function, by reference.
type Names struct {
	layout    *ir.Layout
	variables map[string]string
}

// NamesOf reads the debug records and intrinsics of f.
func NamesOf(m *ir.Module, f *ir.Func) Names {
	names := Names{m.Layout, map[string]string{}}
	for in := range f.Instrs {
		for _, record := range in.Records {
			names.note(m, record)
		}
		if strings.HasPrefix(in.Callee(), "llvm.dbg.") {
			names.note(m, in.String())
		}
	}
	return names
}

// note reads a text such as "#dbg_value(ptr %a, !12, …".
func (names Names) note(m *ir.Module, record string) {
	parts := strings.Split(record, ",")
	if len(parts) < 2 {
		return
	}
	lastWord := func(text string) string { return text[strings.LastIndex(text, " ")+1:] }
	value, variable := lastWord(parts[0]), m.Node(lastWord(parts[1]))
	if strings.HasPrefix(value, "%") && variable != nil && variable.Fields["name"] != "" && names.variables[value] == "" {
		names.variables[value] = ir.Unquote(variable.Fields["name"])
	}
}

// Of returns what the user calls v, or failing that what the IR does.
func (names Names) Of(v ir.Value) string {
	if name := names.variables[v.Ref()]; name != "" {
		return name
	}
	if load, ok := v.(*ir.Instr); ok && load.Op == ir.Load {
		return names.ofContent(load.Args[0])
	}
	return ir.Unquote(strings.TrimLeft(v.Ref(), "%@"))
}

// ofContent names what a pointer leads to: a global by its name, a member by its offset in bytes.
func (names Names) ofContent(pointer ir.Value) string {
	base, offset := alias.Strip(names.layout, pointer)
	object := alias.Object(base)
	_, isGlobal := object.(*ir.Global)
	switch {
	case object != base:
		return names.Of(object) + "[…]"
	case isGlobal && offset == 0:
		return names.Of(object)
	}
	return fmt.Sprintf("%s->{byte %d}", names.Of(object), offset)
}
