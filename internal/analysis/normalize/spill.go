package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// copyable returns the size of a loop in normal form whose body may be copied, or else 0.
func copyable(fn *flow.Func, l *cfg.Loop) (size int) {
	for _, b := range l.Blocks {
		for _, in := range b.Instrs {
			if size++; !mayCopy(fn.Module, in) {
				return 0
			}
		}
	}
	if fn.Preheader(l) == nil {
		return 0
	}
	return size
}

func mayCopy(m *ir.Module, in *ir.Instr) bool {
	return effect.Of(m, in).Movable() && in.Op != ir.Invoke && in.Typ.Kind != ir.Other && in.Metadata("polly-go.done") == ""
}

// spill passes through variables all that goes from one iteration of a loop to the next, or out of it
// other than by a PHI. Copies of its body can then be linked in any way. It returns the variable of each
// PHI of the header, and the load that has taken its place.
func (e *editor) spill(fn *flow.Func, l *cfg.Loop) (slots, loads map[*ir.Instr]*ir.Instr) {
	e.spillLiveOuts(fn, l, func(*ir.Instr) bool { return true })
	slots, loads = map[*ir.Instr]*ir.Instr{}, map[*ir.Instr]*ir.Instr{}
	replaced := map[ir.Value]ir.Value{}
	phis := slices.Clone(cfg.Phis(l.Header))
	top := e.ahead(l.Header.Instrs[len(phis)])
	for _, phi := range phis {
		slots[phi] = e.slot(phi.Typ)
		for i, pred := range phi.Targets {
			e.ahead(pred.Terminator()).store(phi.Args[i], slots[phi])
		}
		loads[phi] = top.load(phi.Typ, slots[phi])
		replaced[phi] = loads[phi]
	}
	promote.Replace(e.f, replaced)
	for _, b := range l.Blocks {
		for _, in := range b.Instrs {
			in.Meta = withoutScopes(in.Meta)
		}
	}
	return slots, loads
}

// withoutScopes drops the promises that hold within one run of some code, and not between copies of it.
func withoutScopes(meta []ir.Attachment) []ir.Attachment {
	return slices.DeleteFunc(meta, func(m ir.Attachment) bool {
		return m.Kind == "alias.scope" || m.Kind == "noalias" || m.Kind == "llvm.access.group" || m.Kind == "DIAssignID"
	})
}

func (e *editor) spillLiveOuts(fn *flow.Func, l *cfg.Loop, wanted func(*ir.Instr) bool) {
	slots := map[ir.Value]*ir.Instr{}
	for _, user := range slices.Collect(e.f.Instrs) {
		i := -1
		for operand := range user.Operands {
			at := user
			if i++; user.Op == ir.Phi {
				at = user.Targets[i].Terminator()
			}
			if fn.Loops.Holds(l, at.Block) || !definedIn(fn, l, *operand) || !wanted((*operand).(*ir.Instr)) {
				continue
			}
			def := (*operand).(*ir.Instr)
			if slots[def] == nil {
				slots[def] = e.slot(def.Typ)
				e.behind(def).store(def, slots[def])
			}
			*operand = e.ahead(at).load(def.Typ, slots[def])
		}
	}
}
