package scop

import (
	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/ir"
)

// An ExprOp is the operation of an [Expr].
type ExprOp string

// The operations. Those from OpHolds on give a truth value, the others an integer.
const (
	OpConst   ExprOp = "const"   // Const
	OpParam   ExprOp = "param"   // the parameter called Text
	OpAffine  ExprOp = "affine"  // Text is an isl piecewise affine expression; outside its domain the value is arbitrary
	OpAddress ExprOp = "address" // the address in the invariant pointer Value
	OpAdd     ExprOp = "add"
	OpMul     ExprOp = "mul"
	OpMin     ExprOp = "min"
	OpMax     ExprOp = "max"
	OpHolds   ExprOp = "holds" // Text is an isl set of parameter values
	OpLE      ExprOp = "le"
	OpAnd     ExprOp = "and"
	OpOr      ExprOp = "or"
)

// An Expr is a formula over unbounded integers, for what isl cannot say: products of parameters,
// and addresses. If it overflows in a guard, the guard fails. It is never modified.
type Expr struct {
	Op    ExprOp
	Const int64
	Text  isl.Text
	Value ir.Value
	Args  []*Expr
}

// Const returns the number n.
func Const(n int64) *Expr { return &Expr{Op: OpConst, Const: n} }

// ParamExpr returns the value of the parameter with the given isl name.
func ParamExpr(name string) *Expr { return &Expr{Op: OpParam, Text: isl.Text(name)} }

// Affine returns the value of f, which must not be empty. Its domain is the parameters, or in
// an [Input] the statement's instances.
func Affine(f isl.PwAff) *Expr { return &Expr{Op: OpAffine, Text: f.Text()} }

// Address returns the address in an invariant pointer.
func Address(pointer ir.Value) *Expr { return &Expr{Op: OpAddress, Value: pointer} }

// Holds tests that the parameters lie in set.
func Holds(set isl.Set) *Expr { return &Expr{Op: OpHolds, Text: set.Text()} }

// Apply returns op of args: two for OpLE, and one or more for the other operations.
func Apply(op ExprOp, args ...*Expr) *Expr {
	if len(args) == 1 {
		return args[0]
	}
	return &Expr{Op: op, Args: args}
}
