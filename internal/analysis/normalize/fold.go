package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/constant"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// fold replaces what has become constant, and reports whether there was any.
func (e *editor) fold() bool {
	same, decided := map[ir.Value]ir.Value{}, false
	for _, b := range cfg.ReversePostOrder(e.f.Blocks[0], (*ir.Block).Succs) {
		for _, in := range b.Instrs {
			substitute(in, same)
			if v := simplified(e.m, in); v != nil {
				same[in] = v
			}
		}
		if target := takenEdge(b.Terminator()); target != nil {
			jumpOnly(b, target)
			decided = true
		}
	}
	promote.Replace(e.f, same)
	return decided || len(same) > 0
}

// foldFields reads the constant fields of a record that is built in place, as flang builds a descriptor with its strides.
func (e *editor) foldFields() bool {
	known := map[ir.Value]ir.Value{}
	for in := range e.f.Instrs {
		if in.Op != ir.ExtractValue || in.Typ.Kind != ir.Int || instr(in.Args[0], ir.InsertValue) == nil {
			continue
		}
		if field, ok := member(e.m, in.Args[0], in.Indices).(*ir.Const); ok {
			known[in] = field
		}
	}
	promote.Replace(e.f, known)
	return len(known) > 0
}

// takenEdge returns where a branch on a constant goes, or nil.
func takenEdge(t *ir.Instr) *ir.Block {
	if t.Op != ir.Br && t.Op != ir.Switch || len(t.Args) == 0 {
		return nil
	}
	n, ok := ir.IntValue(t.Args[0])
	switch {
	case !ok:
		return nil
	case t.Op == ir.Br && n == 0:
		return t.Targets[1]
	}
	return t.Targets[1+slices.IndexFunc(t.Args[1:], func(c ir.Value) bool { k, _ := ir.IntValue(c); return k == n })]
}

// simplified returns a constant or an earlier value that equals in, or nil.
func simplified(m *ir.Module, in *ir.Instr) ir.Value {
	switch in.Op {
	case ir.Select:
		if n, ok := ir.IntValue(in.Args[0]); ok {
			return in.Args[2+n]
		}
		// flang raises the extent of a section to zero once more.
		if inner := instr(in.Args[1], ir.Select); inner != nil && inner.Args[0] == in.Args[0] && ir.SameValue(inner.Args[2], in.Args[2]) && len(inner.Flags) == 0 {
			return inner
		}
	case ir.Load:
		base, offset := alias.Strip(m.Layout, in.Args[0])
		if _, global := base.(*ir.Global); global && in.Typ.Kind == ir.Int && len(in.Flags) == 0 {
			if n, ok := constant.TableAt(m, base).Int(offset, in.Typ); ok {
				return ir.IntConst(in.Typ, n)
			}
		}
	case ir.ExtractElement:
		if n, ok := ir.IntValue(in.Args[1]); ok {
			return member(m, in.Args[0], []int64{n})
		}
	case ir.ExtractValue:
		return member(m, in.Args[0], in.Indices)
	case ir.ICmp:
		return compared(m, in)
	default:
		return computed(in)
	}
	return nil
}

// member returns the part of an aggregate that was put there or is constant, or nil.
func member(m *ir.Module, v ir.Value, path []int64) ir.Value {
	if len(path) == 0 || v == nil {
		return v
	}
	if c, ok := v.(*ir.Const); ok {
		return member(m, constant.Member(m, c, path[0]), path[1:])
	}
	insert := instr(v, ir.InsertValue, ir.InsertElement)
	if insert == nil {
		return nil
	}
	where := insert.Indices
	if insert.Op == ir.InsertElement {
		n, ok := ir.IntValue(insert.Args[2])
		if !ok {
			return nil
		}
		where = []int64{n}
	}
	shared := min(len(where), len(path))
	switch {
	case !slices.Equal(where[:shared], path[:shared]):
		return member(m, insert.Args[0], path)
	case shared == len(where):
		return member(m, insert.Args[1], path[shared:])
	}
	return nil
}

func compared(m *ir.Module, in *ir.Instr) ir.Value {
	x, okX := ir.IntValue(in.Args[0])
	y, okY := ir.IntValue(in.Args[1])
	if t := in.Args[0].Type(); t.Kind == ir.Pointer {
		var p, q ir.Value
		p, x = alias.Strip(m.Layout, in.Args[0])
		q, y = alias.Strip(m.Layout, in.Args[1])
		okX, okY = p == q && instr(p, ir.Alloca) != nil, min(x, y) >= 0 && in.Pred[0] != 's'
	}
	if !okX || !okY || in.Args[0].Type().Bits > 64 {
		return nil
	}
	// Extending both with their signs keeps their unsigned order too.
	less := x < y
	if in.Pred[0] == 'u' {
		less = uint64(x) < uint64(y)
	}
	holds := map[string]bool{"q": x == y, "e": x != y, "lt": less, "le": less || x == y, "gt": !less && x != y, "ge": !less}[in.Pred[1:]]
	if holds {
		return ir.IntConst(in.Typ, 1)
	}
	return ir.IntConst(in.Typ, 0)
}

// computed folds integer arithmetic. Where a flag would make the result poison, any number will do.
func computed(in *ir.Instr) ir.Value {
	if in.Typ.Kind != ir.Int || in.Typ.Bits > 64 || !in.Op.IsBinary() && !in.Op.IsCast() || in.Args[0].Type().Bits > 64 {
		return nil
	}
	x, okX := ir.IntValue(in.Args[0])
	y, okY := ir.IntValue(in.Args[len(in.Args)-1])
	if !okX || !okY {
		return nil
	}
	unused := 64 - in.Args[0].Type().Bits
	ux, uy := uint64(x)<<unused>>unused, uint64(y)<<unused>>unused
	results := map[ir.Opcode]int64{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.And: x & y, ir.Or: x | y, ir.Xor: x ^ y,
		ir.Shl: x << uy, ir.AShr: x >> uy, ir.LShr: int64(ux >> uy), ir.SExt: x, ir.Trunc: x, ir.ZExt: int64(ux),
	}
	if y > 0 {
		results[ir.SDiv], results[ir.SRem], results[ir.UDiv], results[ir.URem] = x/y, x%y, int64(ux/uy), int64(ux%uy)
	}
	n, ok := results[in.Op]
	if !ok {
		return nil
	}
	return ir.IntConst(in.Typ, n<<(64-in.Typ.Bits)>>(64-in.Typ.Bits))
}

// sweep removes the arithmetic and the loads that nothing with an effect needs.
func (e *editor) sweep() {
	live := map[ir.Value]bool{}
	var work []*ir.Instr
	mark := func(v ir.Value) {
		if in, ok := v.(*ir.Instr); ok && !live[in] {
			live[in], work = true, append(work, in)
		}
	}
	for in := range e.f.Instrs {
		if in.Op.IsTerminator() || in.Call != nil || in.Op != ir.Alloca && effect.Of(e.m, in).Writes() {
			mark(in)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for operand := range work[0].Operands {
			mark(*operand)
		}
	}
	dead := map[ir.Value]ir.Value{}
	for in := range e.f.Instrs {
		if !live[in] {
			dead[in] = nil
		}
	}
	promote.Replace(e.f, dead)
}
