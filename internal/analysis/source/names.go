package source

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// Names holds the variables that debug information gives for the values of a function, by reference.
type Names map[string]string

// NamesOf reads the debug records and intrinsics of f.
func NamesOf(m *ir.Module, f *ir.Func) Names {
	names := Names{}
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
	if strings.HasPrefix(value, "%") && variable != nil && variable.Fields["name"] != "" && names[value] == "" {
		names[value] = ir.Unquote(variable.Fields["name"])
	}
}

// Of returns what the user calls v, or failing that what the IR does.
func (names Names) Of(v ir.Value) string {
	if name := names[v.Ref()]; name != "" {
		return name
	}
	return ir.Unquote(strings.TrimLeft(v.Ref(), "%@"))
}
