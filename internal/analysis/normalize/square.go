package normalize

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// lastToSquareCalls is the last LLVM that makes a product of pow(x, 2) even where that may set errno.
const lastToSquareCalls = 22

// MultiplySquares does that ahead of LLVM, since a call would keep a loop in order and out of vectors. It needs
// the whole module, which says who wrote it.
func MultiplySquares(m *ir.Module, patch *ir.Patch, f *ir.Func) {
	e, products := newEditor(m, patch, f), map[ir.Value]ir.Value{}
	for _, call := range slices.Collect(e.f.Instrs) {
		if call.Op != ir.Call || len(call.Args) != 2 || call.Typ.Kind != ir.Float || call.Args[1].Ref() != "2.000000e+00" && call.Args[1].Ref() != "2.0" {
			continue
		}
		fromLibrary := slices.Contains([]string{"pow", "powf"}, call.Callee()) && effect.Of(e.m, call).Movable()
		if effect.Intrinsic(call) == "pow" || fromLibrary && e.m.Version() <= lastToSquareCalls && e.namesClang() {
			product := e.ahead(call).op(ir.FMul, call.Args[0], call.Args[0])
			product.Flags, products[call] = call.Flags, product
		}
	}
	promote.Replace(e.f, products)
}

// namesClang reports whether the module says which clang wrote it. Otherwise its version may be guessed too low.
func (e *editor) namesClang() bool {
	idents := e.m.Node("!llvm.ident")
	if idents == nil || len(idents.Operands) == 0 {
		return false
	}
	ident := e.m.Node(idents.Operands[0])
	return ident != nil && slices.ContainsFunc(ident.Operands, func(text string) bool {
		return strings.Contains(text, "clang version") && !strings.Contains(text, "Apple")
	})
}
