package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// measureRows compares with begin + (end - begin) in place of end, where a loop loads both from one of
// many vectors. The model can take that difference to be the same in each row. It reports whether there was any.
func (e *editor) measureRows() bool {
	loops, users, changed := cfg.New(e.f).Loops(), cfg.Users(e.f), false
	for _, end := range slices.Collect(e.f.Instrs) {
		if end.Op != ir.Load || end.Typ.Kind != ir.Pointer || loops.Of(end.Block) == nil || effect.Of(e.m, end) != effect.Load {
			continue
		}
		vector, offset := alias.Strip(e.m.Layout, end.Args[0])
		tests := slices.DeleteFunc(slices.Clone(users[end]), func(in *ir.Instr) bool { return in.Op != ir.ICmp })
		i := slices.IndexFunc(end.Block.Instrs, func(begin *ir.Instr) bool {
			if begin.Op != ir.Load || !begin.Typ.Equal(end.Typ) {
				return false
			}
			base, at := alias.Strip(e.m.Layout, begin.Args[0])
			return base == vector && at+e.m.Layout.SizeOf(end.Typ) == offset
		})
		if def, varies := vector.(*ir.Instr); i < 0 || len(tests) == 0 || !varies || loops.Of(def.Block) == nil {
			continue
		}
		begin, last := end.Block.Instrs[i], max(i, slices.Index(end.Block.Instrs, end))
		c, address := e.behind(end.Block.Instrs[last]), ir.IntType(e.m.Layout.PointerBits())
		early := end.Block.Instrs[:last]
		if slices.ContainsFunc(tests, func(test *ir.Instr) bool { return slices.Contains(early, test) }) {
			continue
		}
		length := c.op(ir.Sub, c.cast(ir.PtrToInt, end, address), c.cast(ir.PtrToInt, begin, address))
		same := map[ir.Value]ir.Value{end: c.cast(ir.BitCast, c.at(begin, length, ir.IntType(8)), end.Typ)}
		for _, test := range tests {
			substitute(test, same)
		}
		changed = true
	}
	return changed
}
