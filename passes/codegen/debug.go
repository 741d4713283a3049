package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A debugScope describes a new function to the debugger. The code in it appears as inlined from
// where it was written, so it keeps its lines and scopes.
type debugScope struct {
	module *ir.Module
	patch  *ir.Patch
	// base is a location in the new function; it is empty if the caller has no debug information.
	base  string
	moved map[string]string
}

func newDebugScope(l *lowering, f *ir.Func) *debugScope {
	d := &debugScope{module: l.module, patch: l.patch, moved: map[string]string{}}
	caller := l.module.Node(subprogramOf(l.caller))
	if caller == nil {
		return d
	}
	file, line := cmp.Or(caller.Fields["file"], "null"), l.s.Location.Line
	subprogram := l.patch.Node(fmt.Sprintf(`distinct !DISubprogram(name: %s, scope: %s, file: %[2]s, line: %d, `+
		`type: !DISubroutineType(types: !{}), scopeLine: %[3]d, flags: DIFlagArtificial, `+
		`spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: %s)`,
		ir.Quote(ir.Unquote(f.Name)), file, line, caller.Fields["unit"]))
	f.Meta = []ir.Attachment{{Kind: "dbg", Node: subprogram}}
	d.base = l.patch.Node(fmt.Sprintf("!DILocation(line: %d, scope: %s)", line, subprogram))
	return d
}

func subprogramOf(f *ir.Func) string {
	if i := slices.IndexFunc(f.Meta, func(m ir.Attachment) bool { return m.Kind == "dbg" }); i >= 0 {
		return f.Meta[i].Node
	}
	return ""
}

// relocate returns a location of the caller as one of the new function, or "" if there is none.
func (d *debugScope) relocate(location string) string {
	if location == "" || d.base == "" {
		return ""
	}
	if moved, ok := d.moved[location]; ok {
		return moved
	}
	moved := d.base
	if node := d.module.Node(location); node != nil {
		moved = d.patch.Node(fmt.Sprintf("!DILocation(line: %s, column: %s, scope: %s, inlinedAt: %s)",
			cmp.Or(node.Fields["line"], "0"), cmp.Or(node.Fields["column"], "0"), node.Fields["scope"],
			cmp.Or(d.relocate(node.Fields["inlinedAt"]), d.base)))
	}
	d.moved[location] = moved
	return moved
}
