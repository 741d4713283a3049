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
	// root is where the caller's code appears as inlined, and base is the nest's first line in that code.
	// Both are empty if the caller has no debug information.
	root, base string
	// place is the text of root.
	place string
	moved map[string]string
}

func newDebugScope(r *region, f *ir.Func) *debugScope {
	d := &debugScope{module: r.module, patch: r.patch, moved: map[string]string{}}
	caller := r.module.Node(subprogramOf(r.caller))
	if caller == nil {
		return d
	}
	file, line := cmp.Or(caller.Fields["file"], "null"), r.s.Location.Line
	subprogram := r.patch.Node(fmt.Sprintf(`distinct !DISubprogram(name: %s, scope: %s, file: %[2]s, line: %d, `+
		`type: !DISubroutineType(types: !{}), scopeLine: %[3]d, flags: DIFlagArtificial, `+
		`spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: %s)`,
		ir.Quote(ir.Unquote(f.Name)), file, line, caller.Fields["unit"]))
	f.Meta = []ir.Attachment{{Kind: "dbg", Node: subprogram}}
	d.place = fmt.Sprintf("!DILocation(line: %d, scope: %s)", line, subprogram)
	d.root = r.patch.Node(d.place)
	d.base = r.patch.Node(fmt.Sprintf("!DILocation(line: %d, scope: %s, inlinedAt: %s)", line, subprogramOf(r.caller), d.root))
	return d
}

// startCopy makes the code that follows appear as inlined once more. A debugger sets one breakpoint in
// each such copy, and it may be that only the kernel for the edges runs.
func (d *debugScope) startCopy() {
	if d.base != "" {
		d.root, d.moved = d.patch.Node("distinct "+d.place), map[string]string{}
	}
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
		text := "!DILocation(inlinedAt: " + cmp.Or(d.relocate(node.Fields["inlinedAt"]), d.root)
		// Where a compiler names atoms, a breakpoint stops only at an instruction that has one.
		for _, field := range []string{"line", "column", "scope", "atomGroup", "atomRank"} {
			if value := node.Fields[field]; value != "" {
				text += ", " + field + ": " + value
			}
		}
		moved = d.patch.Node(text + ")")
	}
	d.moved[location] = moved
	return moved
}
