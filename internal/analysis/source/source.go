// Package source leads from IR back to the user's program: places, names and loop pragmas.
package source

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// maxScopes bounds a walk through scopes, which bad input may make circular.
const maxScopes = 64

// SkipAnnotation is what a user gives to __attribute__((annotate(…))) to exempt a function.
const SkipAnnotation = "polly-go.skip"

// IsExempt reports whether the user wants d left alone.
func IsExempt(d *ir.Definition) bool { return slices.Contains(d.Annotations, SkipAnnotation) }

// Location returns the place of an instruction. For one that was inlined from a library, that is the user's call.
func Location(m *ir.Module, in *ir.Instr) remark.Location {
	return ownPlace(Frames(m, in.Metadata("dbg")), in.Line)
}

// LoopLocation returns the place where a loop starts, likewise.
func LoopLocation(m *ir.Module, l *cfg.Loop) remark.Location {
	// Normalizing may have put blocks of its own first.
	for _, b := range l.Blocks {
		if i := slices.IndexFunc(b.Instrs, func(in *ir.Instr) bool { return in.Line > 0 }); i >= 0 {
			return ownPlace(LoopFrames(m, l), b.Instrs[i].Line)
		}
	}
	return ownPlace(LoopFrames(m, l), 0)
}

// LoopFrames returns the [Frames] of the place where a loop starts.
func LoopFrames(m *ir.Module, l *cfg.Loop) []Frame {
	candidates := loopProperties(m, l)
	for _, b := range slices.Concat([]*ir.Block{l.Header}, l.Latches, l.Blocks) {
		candidates = append(candidates, b.Terminator().Metadata("dbg"))
	}
	for _, ref := range candidates {
		if frames := Frames(m, ref); len(frames) > 0 {
			return frames
		}
	}
	return nil
}

func ownPlace(frames []Frame, irLine int) remark.Location {
	var at remark.Location
	if len(frames) > 0 {
		at = frames[max(slices.IndexFunc(frames, func(f Frame) bool { return !IsLibrary(f.Location) }), 0)].Location
	}
	at.IRLine = irLine
	return at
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

// Recovered is the metadata on the last branch of a loop that the source does not have: it gets that counter by division.
const Recovered = "polly-go.recovered"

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
