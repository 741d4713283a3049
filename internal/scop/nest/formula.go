package nest

import (
	"math/big"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// AddressName is the name by which a formula refers to the address in pointer.
func AddressName(pointer ir.Value) string { return "&" + pointer.Ref() }

// Formula returns e, which depends on no iterator, simplified for the parameters in context.
// It returns nil for nil. The result of a scan is named by its key.
func Formula(a *isl.Arena, e *scop.Expr, context isl.Set) *isl.Expr {
	return lower(e, func(leaf *scop.Expr) *isl.Expr {
		if leaf.Op == scop.OpHolds {
			return Test(a.Set(leaf.Text), context)
		}
		return value(context.Build(), a.PwAff(leaf.Text).IntersectParams(context))
	})
}

// Test returns the condition that the parameters, which lie in context, also lie in set.
func Test(set, context isl.Set) *isl.Expr {
	set = set.GistParams(context).Coalesce()
	return set.Space().UniverseSet().Build().Test(set)
}

// value returns f as an expression, or any number if f is defined nowhere.
func value(at isl.Build, f isl.PwAff) *isl.Expr {
	if f.Domain().IsEmpty() {
		return &isl.Expr{Int: new(big.Int)}
	}
	return at.Value(f)
}

// lower converts e, and leaves to affine the leaves that hold isl text.
func lower(e *scop.Expr, affine func(*scop.Expr) *isl.Expr) *isl.Expr {
	if e == nil {
		return nil
	}
	switch e.Op {
	case scop.OpConst:
		return &isl.Expr{Int: big.NewInt(e.Const)}
	case scop.OpParam:
		return &isl.Expr{Op: isl.OpName, Name: string(e.Text)}
	case scop.OpAddress:
		return &isl.Expr{Op: isl.OpName, Name: AddressName(e.Value)}
	case scop.OpLeast, scop.OpGreatest:
		return &isl.Expr{Op: isl.OpName, Name: e.Key()}
	case scop.OpAffine, scop.OpHolds:
		return affine(e)
	}
	op, ok := map[scop.ExprOp]isl.Op{
		scop.OpAdd: isl.OpAdd, scop.OpMul: isl.OpMul, scop.OpMin: isl.OpMin, scop.OpMax: isl.OpMax,
		scop.OpLE: isl.OpLE, scop.OpAnd: isl.OpAnd, scop.OpOr: isl.OpOr, scop.OpQuotient: isl.OpFloorDiv,
	}[e.Op]
	if !ok {
		panic("unknown operation " + e.Op)
	}
	lowered := &isl.Expr{Op: op}
	for _, arg := range e.Args {
		lowered.Args = append(lowered.Args, lower(arg, affine))
	}
	if last := e.Args[len(e.Args)-1]; op == isl.OpAdd && len(e.Args) == 2 && last.Op == scop.OpConst {
		return lowered.Args[0].Plus(last.Const)
	}
	return lowered
}
