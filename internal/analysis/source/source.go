// Package source leads from IR back to the user's program: places, names and loop pragmas.
package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/ir"
)

// maxScopes bounds a walk through scopes, which bad input may make circular.
const maxScopes = 64

// SkipAnnotation is what a user gives to __attribute__((annotate(…))) to exempt a function.
const SkipAnnotation = "polly-go.skip"

// IsExempt reports whether the user wants d left alone.
func IsExempt(d *ir.Definition) bool { return slices.Contains(d.Annotations, SkipAnnotation) }

// Location returns the place of an instruction.
func Location(m *ir.Module, in *ir.Instr) remark.Location {
	return resolve(m, in.Metadata("dbg"), in.Line)
}

// LoopLocation returns the place where a loop starts.
func LoopLocation(m *ir.Module, l *cfg.Loop) remark.Location {
	irLine := 0
	if i := slices.IndexFunc(l.Header.Instrs, func(in *ir.Instr) bool { return in.Line > 0 }); i >= 0 {
		irLine = l.Header.Instrs[i].Line
	}
	candidates := loopProperties(m, l)
	for _, b := range slices.Concat([]*ir.Block{l.Header}, l.Latches, l.Blocks) {
		candidates = append(candidates, b.Terminator().Metadata("dbg"))
	}
	for _, ref := range candidates {
		if loc := resolve(m, ref, irLine); loc.File != "" {
			return loc
		}
	}
	return remark.Location{IRLine: irLine}
}

func resolve(m *ir.Module, ref string, irLine int) remark.Location {
	loc := remark.Location{IRLine: irLine}
	node := m.Node(ref)
	if node == nil || node.Kind != "DILocation" {
		return loc
	}
	line, _ := strconv.Atoi(node.Fields["line"])
	scope := m.Node(node.Fields["scope"])
	for i := 0; scope != nil && line > 0 && i < maxScopes; i++ {
		if file := m.Node(scope.Fields["file"]); file != nil {
			loc.Dir, loc.File, loc.Line = ir.Unquote(file.Fields["directory"]), ir.Unquote(file.Fields["filename"]), line
			loc.Column, _ = strconv.Atoi(node.Fields["column"])
			break
		}
		scope = m.Node(scope.Fields["scope"])
	}
	return loc
}

func loopProperties(m *ir.Module, l *cfg.Loop) []string {
	var refs []string
	for _, latch := range l.Latches {
		if node := m.Node(latch.Terminator().Metadata("llvm.loop")); node != nil {
			refs = append(refs, node.Operands...)
		}
	}
	return refs
}

// Pragmas returns the properties in a loop's metadata with their first arguments,
// such as "llvm.loop.vectorize.width": "i32 1".
func Pragmas(m *ir.Module, l *cfg.Loop) map[string]string {
	pragmas := map[string]string{}
	for _, ref := range loopProperties(m, l) {
		if node := m.Node(ref); node != nil && len(node.Operands) > 0 && strings.HasPrefix(node.Operands[0], `!"`) {
			pragmas[ir.Unquote(node.Operands[0])] = strings.Join(node.Operands[1:], ", ")
		}
	}
	return pragmas
}
