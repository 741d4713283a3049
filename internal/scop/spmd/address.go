package spmd

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// IsAddressArithmetic reports whether in is of a kind that subscripts are made of.
func IsAddressArithmetic(in *ir.Instr) bool {
	return slices.Contains([]ir.Opcode{ir.GetElementPtr, ir.BitCast, ir.SExt, ir.ZExt, ir.Add, ir.Sub, ir.Mul, ir.Shl}, in.Op)
}

// maxCandidates is the most subscripts that are each loaded as a vector in place of a gather.
const maxCandidates = 3

// Candidates returns the few values among which a PHI or a select chooses, if all can be computed anywhere.
// Each may be a choice again, as where a subscript is clamped at the border.
func Candidates(in *ir.Instr) (candidates []ir.Value) {
	for _, v := range alternatives(in) {
		more := []ir.Value{v}
		if inner, computed := v.(*ir.Instr); computed && inner.Op != ir.Phi && alternatives(inner) != nil {
			more = alternatives(inner)
		}
		candidates = append(candidates, more...)
	}
	if len(candidates) > maxCandidates || slices.ContainsFunc(candidates, func(v ir.Value) bool { return !isFormula(v) }) {
		return nil
	}
	return candidates
}

func alternatives(in *ir.Instr) []ir.Value {
	switch name := effect.Intrinsic(in); {
	case in.Op == ir.Select:
		return in.Args[1:]
	case in.Op == ir.Phi, name == "smin", name == "smax":
		return in.Args
	}
	return nil
}

// isFormula reports whether v is integer arithmetic on the inputs of the statement.
func isFormula(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return !ok || IsAddressArithmetic(in) && in.Typ.Kind == ir.Int && !slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return !isFormula(arg) })
}

// A Slope says how an integer or an address goes from one lane to the next.
type Slope struct {
	// Step is meaningless if Irregular is set.
	Step      int64
	Irregular bool
	// Choices is the number of sequences with that step among which data picks in each lane, or 0.
	Choices int
}

// IsFlat reports whether all lanes have the same value.
func (s Slope) IsFlat() bool { return s == Slope{} }

// Plus returns s + factor·other.
func (s Slope) Plus(other Slope, factor int64) Slope {
	return Slope{s.Step + factor*other.Step, s.Irregular || other.Irregular || s.Choices > 0 && other.Choices > 0, max(s.Choices, other.Choices)}
}

// SlopeOf estimates the slope of v from those of the parameters. It assumes that no integer wraps.
func (d *Divergence) SlopeOf(v ir.Value, layout *ir.Layout, params map[ir.Value]Slope) Slope {
	in, computed := v.(*ir.Instr)
	if !computed || !d.Varies(v) {
		return params[v]
	}
	of := func(v ir.Value) Slope { return d.SlopeOf(v, layout, params) }
	if candidates := Candidates(in); candidates != nil {
		// One that all lanes share is loaded once.
		moving := slices.DeleteFunc(slices.Clone(candidates), func(v ir.Value) bool { return of(v).IsFlat() })
		if len(moving) == 0 {
			return Slope{Choices: len(candidates)}
		}
		first := of(moving[0])
		return Slope{first.Step, first.Irregular || slices.ContainsFunc(moving, func(v ir.Value) bool { return of(v) != first }), len(candidates)}
	}
	n, constant := int64(0), false
	if len(in.Args) == 2 {
		n, constant = ir.IntValue(in.Args[1])
	}
	switch {
	case in.Op == ir.GetElementPtr:
		steps, known := alias.Steps(layout, in)
		sum := of(in.Args[0]).Plus(Slope{Irregular: !known}, 0)
		for _, step := range steps {
			if step.Index != nil {
				sum = sum.Plus(of(step.Index), step.Bytes)
			}
		}
		return sum
	case in.Op == ir.BitCast || in.Op == ir.SExt || in.Op == ir.ZExt:
		return of(in.Args[0])
	case in.Op == ir.Add:
		return of(in.Args[0]).Plus(of(in.Args[1]), 1)
	case in.Op == ir.Sub:
		return of(in.Args[0]).Plus(of(in.Args[1]), -1)
	case in.Op == ir.Mul && constant:
		return Slope{}.Plus(of(in.Args[0]), n)
	case in.Op == ir.Mul:
		// The row that data picks, times its length.
		if x, y := of(in.Args[0]), of(in.Args[1]); x.Step == 0 && y.Step == 0 {
			return x.Plus(y, 0)
		}
	case in.Op == ir.Shl && constant && 0 <= n && n < 32:
		return Slope{}.Plus(of(in.Args[0]), 1<<n)
	}
	return Slope{Irregular: true}
}
