package emit

import (
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/ir"
)

// Names gives the value of each name in an expression.
type Names map[string]Int

// Eval computes e; a condition counts as 0 or 1.
func (b *Builder) Eval(e *isl.Expr, names Names) Int {
	arg := func(i int) Int { return b.Eval(e.Args[i], names) }
	fold := func(op func(x, y Int) Int) Int {
		x := arg(0)
		for i := 1; i < len(e.Args); i++ {
			x = op(x, arg(i))
		}
		return x
	}
	switch e.Op {
	case isl.OpInt:
		return BigNumber(e.Int)
	case isl.OpName:
		x, ok := names[e.Name]
		if !ok {
			panic("the value of " + e.Name + " is needed before it is known")
		}
		return x
	case isl.OpNeg:
		return b.Product(arg(0), Number(-1))
	case isl.OpAdd:
		return fold(b.Sum)
	case isl.OpSub:
		return fold(b.Difference)
	case isl.OpMul:
		return fold(b.Product)
	case isl.OpMin:
		return fold(b.Min)
	case isl.OpMax:
		return fold(b.Max)
	case isl.OpFloorDiv, isl.OpDiv, isl.OpRem:
		quotient, remainder := b.Divide(arg(0), arg(1), e.Op == isl.OpFloorDiv)
		if e.Op == isl.OpRem {
			return remainder
		}
		return quotient
	case isl.OpSelect:
		return b.Either(b.Holds(e.Args[0], names), arg(1), arg(2))
	}
	return b.Either(b.Holds(e, names), Number(1), Number(0))
}

// Holds computes the condition e; an integer holds if it is not 0.
func (b *Builder) Holds(e *isl.Expr, names Names) ir.Value {
	compare := func(pred string) ir.Value { return b.Test(pred, b.Eval(e.Args[0], names), b.Eval(e.Args[1], names)) }
	switch e.Op {
	case isl.OpAnd, isl.OpOr:
		join := b.And
		if e.Op == isl.OpOr {
			join = b.Or
		}
		v := b.Holds(e.Args[0], names)
		for _, arg := range e.Args[1:] {
			v = join(v, b.Holds(arg, names))
		}
		return v
	case isl.OpEQ:
		return compare("eq")
	case isl.OpLE:
		return compare("sle")
	case isl.OpLT:
		return compare("slt")
	case isl.OpGE:
		return compare("sge")
	case isl.OpGT:
		return compare("sgt")
	}
	return b.Not(b.Test("eq", b.Eval(e, names), Number(0)))
}

// And returns x && y for two i1 values.
func (b *Builder) And(x, y ir.Value) ir.Value { return b.logic(ir.And, x, y) }

// Or returns x || y for two i1 values.
func (b *Builder) Or(x, y ir.Value) ir.Value { return b.logic(ir.Or, x, y) }

func (b *Builder) logic(op ir.Opcode, x, y ir.Value) ir.Value {
	if _, ok := ir.IntValue(y); ok {
		x, y = y, x
	}
	n, ok := ir.IntValue(x)
	switch {
	case !ok:
		return b.Binary(op, x, y)
	case (n != 0) == (op == ir.And):
		return y
	}
	return x
}

// Not negates an i1 or a mask.
func (b *Builder) Not(v ir.Value) ir.Value {
	if n, ok := ir.IntValue(v); ok {
		return Truth(n == 0)
	}
	return b.Compare("eq", v, ir.Zero(v.Type()))
}
