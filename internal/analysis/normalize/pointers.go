package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// recoverPointers turns addresses that a loop swaps as integers, as Rust's mem::swap does, back into pointers.
func (e *editor) recoverPointers() bool {
	for cast := range e.f.Instrs {
		if cast.Op != ir.IntToPtr || cast.Args[0].Type().Bits != e.m.Layout.PointerBits() {
			continue
		}
		if web := e.webOf(instr(cast.Args[0], ir.Phi)); slices.ContainsFunc(web, takesNeighbour) {
			e.retype(web, cast.Typ)
			return true
		}
	}
	return false
}

// webOf returns the PHIs that a value passes between. It is nil if one has an input that cannot be converted on its way.
func (e *editor) webOf(phi *ir.Instr) []*ir.Instr {
	if phi == nil {
		return nil
	}
	neighbours := map[*ir.Instr][]*ir.Instr{}
	for _, b := range e.f.Blocks {
		for _, user := range cfg.Phis(b) {
			for _, arg := range user.Args {
				if def := instr(arg, ir.Phi); def != nil {
					neighbours[def], neighbours[user] = append(neighbours[def], user), append(neighbours[user], def)
				}
			}
		}
	}
	web := cfg.ReversePostOrder(phi, func(in *ir.Instr) []*ir.Instr { return neighbours[in] })
	// No instruction fits between an invoke and a PHI that takes its result, or beside a catchswitch.
	endsBlock := func(v ir.Value) bool { return instr(v, ir.Invoke, "callbr") != nil }
	dispatches := func(b *ir.Block) bool { return b.Terminator().Op == "catchswitch" }
	if slices.ContainsFunc(web, func(in *ir.Instr) bool {
		return dispatches(in.Block) || slices.ContainsFunc(in.Args, endsBlock) || slices.ContainsFunc(in.Targets, dispatches)
	}) {
		return nil
	}
	return web
}

func (e *editor) retype(web []*ir.Instr, pointer *ir.Type) {
	twins, replaced := map[ir.Value]*ir.Instr{}, map[ir.Value]ir.Value{}
	for _, phi := range web {
		twins[phi] = e.ahead(phi).add(&ir.Instr{Op: ir.Phi, Typ: pointer, Targets: slices.Clone(phi.Targets)})
	}
	for _, phi := range web {
		converted := map[*ir.Block]ir.Value{}
		for i, arg := range phi.Args {
			from := phi.Targets[i]
			switch cast := instr(arg, ir.PtrToInt); {
			case twins[arg] != nil:
				converted[from] = twins[arg]
			case cast != nil && cast.Args[0].Type().Equal(pointer):
				converted[from] = cast.Args[0]
			case converted[from] == nil:
				converted[from] = e.ahead(from.Terminator()).cast(ir.IntToPtr, arg, pointer)
			}
			twins[phi].Args = append(twins[phi].Args, converted[from])
		}
		replaced[phi] = e.behind(phi).cast(ir.PtrToInt, twins[phi], phi.Typ)
	}
	for cast := range e.f.Instrs {
		if cast.Op == ir.IntToPtr && twins[cast.Args[0]] != nil && cast.Typ.Equal(pointer) {
			replaced[cast] = twins[cast.Args[0]]
		}
	}
	promote.Replace(e.f, replaced)
}
