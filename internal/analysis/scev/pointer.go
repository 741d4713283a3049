package scev

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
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
		index := constant(1)
		if step.Index != nil {
			index = e.index(step.Index)
		}
		sum = arithmetic(ir.Add, sum, arithmetic(ir.Mul, index, constant(step.Bytes), nil), nil)
	}
	return sum, ok
}

// index describes a subscript, which is extended with its sign to the width of a pointer.
func (e *Evolution) index(v ir.Value) Expr {
	x := e.Of(v)
	if width := e.bits(v); width < e.Func.Module.Layout.PointerBits() {
		if x = asSigned(x, width); !x.checkable() {
			return asSigned(e.opaque(v), width)
		}
	}
	return x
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
