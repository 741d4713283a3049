package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// An edge stands for all the ways by which one block branches to another.
type edge struct{ from, to *ir.Block }

// isAbnormal reports whether no block can be put on the edge, as on one that an exception takes.
func (e edge) isAbnormal() bool {
	end := e.from.Terminator()
	return end.Op != ir.Br && end.Op != ir.Switch && (end.Op != ir.Invoke || end.Targets[0] != e.to)
}

func edgesWhere(f *ir.Func, chosen func(from, to *ir.Block) bool) []edge {
	var edges []edge
	for _, from := range f.Blocks {
		for i, to := range from.Succs() {
			if slices.Index(from.Succs(), to) == i && chosen(from, to) {
				edges = append(edges, edge{from, to})
			}
		}
	}
	return edges
}

// onEdges puts code without branches on each of the edges.
func onEdges(b *emit.Builder, edges []edge, code func(*emit.Builder)) {
	for _, e := range edges {
		b.Enter(b.NewBlock("edge"))
		b.Scoped(func() { code(b) })
		b.Jump(e.to)
		for i, to := range e.from.Succs() {
			if to == e.to {
				e.from.Terminator().Targets[i] = b.Block
			}
		}
		for _, phi := range cfg.Phis(e.to) {
			v := cfg.Incoming(phi, e.from)
			for i := slices.Index(phi.Targets, e.from); i >= 0; i = slices.Index(phi.Targets, e.from) {
				phi.Args, phi.Targets = slices.Delete(phi.Args, i, i+1), slices.Delete(phi.Targets, i, i+1)
			}
			phi.Args, phi.Targets = append(phi.Args, v), append(phi.Targets, b.Block)
		}
	}
}
