package scev

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/ir"
)

func (e *Evolution) describePointer(in *ir.Instr) (Expr, bool) {
	switch in.Op {
	case ir.BitCast:
		return e.Of(in.Args[0]), true
	case ir.GetElementPtr:
		base := e.Of(in.Args[0])
		offset, ok := e.offset(in)
		x := arithmetic(ir.Add, base, offset, nil)
		x.Base = base.Base
		return x, ok
	case ir.Select:
		return e.describeSelect(in, in)
	}
	return Expr{}, false
}

// offset describes the bytes that a getelementptr adds.
func (e *Evolution) offset(gep *ir.Instr) (Expr, bool) {
	steps, ok := alias.Steps(e.Func.Module.Layout, gep)
	var sum Expr
	for _, step := range steps {
		bytes := constant(step.Bytes)
		if step.Index != nil {
			bytes = e.scaledIndex(step.Index, step.Bytes)
		}
		sum = arithmetic(ir.Add, sum, bytes, nil)
	}
	return sum, ok
}

// scaledIndex describes a subscript in bytes. Flang shifts an offset in bytes down to make one; that is
// undone, on the premise that each stride in it is a whole number of elements.
func (e *Evolution) scaledIndex(v ir.Value, size int64) Expr {
	x := arithmetic(ir.Mul, e.index(v), constant(size), nil)
	in, ok := v.(*ir.Instr)
	if x.Computable() || !ok || e.bits(v) != e.Func.Module.Layout.PointerBits() {
		return x
	}
	if in.Op == ir.Add && isShift(in.Args[0], size) != isShift(in.Args[1], size) {
		return arithmetic(ir.Add, e.scaledIndex(in.Args[0], size), e.scaledIndex(in.Args[1], size), nil)
	}
	if !isShift(v, size) {
		return x
	}
	bytes := e.Of(in.Args[0])
	for _, t := range bytes.Terms {
		i := slices.IndexFunc(t.Atoms, func(a *Atom) bool {
			return a.Kind == Param && fortran.IsStride(e.Func.Module.Layout, a.Class.Value)
		})
		if i < 0 {
			return x
		}
		bytes.Premises = bytes.needing(e.remainder(Floor, t.Atoms[i].Poly(), size), Range{})
	}
	return bytes
}

func isShift(v ir.Value, divisor int64) bool {
	in, ok := v.(*ir.Instr)
	if !ok || in.Op != ir.AShr {
		return false
	}
	n, ok := shiftAmount(in)
	return ok && 1<<n == divisor
}

// index describes a subscript, which is extended with its sign to the width of a pointer.
func (e *Evolution) index(v ir.Value) Expr {
	if e.bits(v) < e.Func.Module.Layout.PointerBits() {
		return e.Signed(v)
	}
	return e.Of(v)
}

// strayPointer describes a pointer that varies with data. If it stays in one object, that is its base.
func (e *Evolution) strayPointer(v ir.Value) Expr {
	a := e.data(v)
	origin := e.origin(v)
	if origin == nil || origin == v {
		return Expr{Poly: a.Poly(), Base: a}
	}
	x := e.Of(origin)
	distance := e.intern(Atom{Kind: Data, Value: v, Range: SignedRange(64), Varies: true}, "distance")
	return Expr{Poly: x.Add(distance.Poly()), Premises: x.Premises, Base: x.Base}
}

// origin returns the one pointer from which offsets, PHIs and selects lead to v, or nil.
func (e *Evolution) origin(v ir.Value) ir.Value {
	var found ir.Value
	seen := []ir.Value{v}
	for i := 0; i < len(seen); i++ {
		var from []ir.Value
		if in, ok := seen[i].(*ir.Instr); ok && e.ClassOf(in) == nil {
			switch in.Op {
			case ir.GetElementPtr, ir.BitCast:
				from = in.Args[:1]
			case ir.Select:
				from = in.Args[1:]
			case ir.Phi:
				from = in.Args
			}
		}
		if from == nil {
			if e.ClassOf(seen[i]) == nil || found != nil && e.Of(found).Base != e.Of(seen[i]).Base {
				return nil
			}
			found = seen[i]
		}
		for _, p := range from {
			if !slices.Contains(seen, p) {
				seen = append(seen, p)
			}
		}
		if len(seen) > 4*maxWeb {
			return nil
		}
	}
	return found
}
