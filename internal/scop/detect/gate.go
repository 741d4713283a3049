package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A Gate is a branch on data that only skips an update of a row. Its loop keeps a dimension: the model takes
// the branch as always taken, and each statement behind it tests a byte.
//
//	if (b[l] != 0)                         open = b[l] != 0
//	  for i  c[i] += b[l] * a[l][i]  ==>   for i  if (open) c[i] += b[l] * a[l][i]
type Gate struct {
	flow.Region
	// Open is the target of the branch that leads in.
	Open *ir.Block
}

// GateAt returns the gate whose branch ends b, or nil.
func (s *Shape) GateAt(b *ir.Block) *Gate {
	if i := slices.IndexFunc(s.Gates, func(g *Gate) bool { return g.Entry == b }); i >= 0 {
		return s.Gates[i]
	}
	return nil
}

// GateOver returns the gate that b lies behind, or nil.
func (s *Shape) GateOver(b *ir.Block) *Gate {
	if i := slices.IndexFunc(s.Gates, func(g *Gate) bool { return slices.Contains(g.Blocks, b) }); i >= 0 {
		return s.Gates[i]
	}
	return nil
}

// addGate reports whether the branch on data that ends b is a gate, and if so notes it.
func (s *Shape) addGate(b *ir.Block) bool {
	branch := b.Terminator()
	if branch.Op != ir.Br || s.Func.Loops.Of(b) == s.Func.Loops.Of(s.Region.Entry) || s.GateOver(b) != nil {
		return false
	}
	region, ok := s.Func.Enclose(b)
	skip := slices.Index(branch.Targets, region.Exit)
	if !ok || region.Entry != b || skip < 0 || s.Func.Loops.Headed(region.Exit) != nil || !all(region.Blocks, s.holds) {
		return false
	}
	var loops []*cfg.Loop
	for _, inner := range region.Blocks {
		if s.Avoided[inner] || slices.ContainsFunc(inner.Instrs, func(in *ir.Instr) bool { return effect.ManagesStorage(s.Func.Module, in) }) {
			return false
		}
		if l := s.Func.Loops.Headed(inner); l != nil {
			loops = append(loops, l)
		}
	}
	if len(loops) != 1 || s.Boxed[loops[0]] || !s.updatesRow(loops[0]) {
		return false
	}
	s.Gates = append(s.Gates, &Gate{region, branch.Targets[1-skip]})
	return true
}

// updatesRow reports whether each iteration of l just changes an element of its own. Any other loop under a
// branch does better boxed, with the loop around it in lanes.
func (s *Shape) updatesRow(l *cfg.Loop) bool {
	var stores, loads []scev.Expr
	for _, b := range l.Blocks {
		for _, in := range b.Instrs {
			switch kind := effect.Of(s.Func.Module, in); {
			case kind == effect.Store:
				stores = append(stores, s.Of(in.Args[1]))
			case kind == effect.Load:
				loads = append(loads, s.Of(in.Args[0]))
			case kind.Writes(), b == l.Header && in.Op == ir.Phi && (!scev.Describes(in.Typ) || !s.Of(in).Computable()):
				return false
			}
		}
	}
	if len(stores) != 1 || stores[0].Coefficient(s.Counter(l)).IsZero() {
		return false
	}
	gap := func(load scev.Expr) scev.Poly { return load.Sub(stores[0].Poly) }
	return slices.ContainsFunc(loads, func(load scev.Expr) bool { return gap(load).IsZero() }) &&
		all(loads, func(load scev.Expr) bool { return gap(load).IsZero() || !gap(load).IsConst() })
}
