package cost

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// CanTime reports whether a program may time new code for s against the original, and run the faster. It may not
// if LLVM is free to give the two different bits, which would then depend on a clock.
func (t Target) CanTime(s *scop.Scop) bool {
	for _, st := range s.Stmts {
		for in := range st.Body.Instrs {
			_, exact := Elementwise(in)
			fromLibrary := in.Op == ir.FRem || in.Typ.Kind == ir.Float && !exact && in.Call != nil && (effect.Intrinsic(in) != "" || !st.HasAccess(in))
			if fromLibrary || t.Fuses && in.Flags.Has("contract") ||
				slices.ContainsFunc([]string{"fast", "reassoc", "arcp", "afn", "nsz", "nnan", "ninf"}, in.Flags.Has) {
				return false
			}
		}
	}
	return t.hasClock
}
