package scop

import (
	"fmt"

	"github.com/polly-go/polly-go/internal/base/isl"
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
	// OpQuotient is Args[0] over the positive Args[1], rounded down.
	OpQuotient ExprOp = "quotient"
	// OpLeast and OpGreatest are the results of a [Scan].
	OpLeast    ExprOp = "least"
	OpGreatest ExprOp = "greatest"

	OpHolds ExprOp = "holds" // Text is an isl set of parameter values
	OpLE    ExprOp = "le"
	OpAnd   ExprOp = "and"
	OpOr    ExprOp = "or"
)

// The operations on matrices whose rows are found through a table of pointers. They are no formulas:
// OpApart stands only at the top of a [Check], after all others, and the other two only right under it.
const (
	// OpApart holds if no row overlaps another row or any OpBytes, unless neither is written.
	OpApart ExprOp = "apart"
	// OpRows is a [RowTable].
	OpRows ExprOp = "rows"
	// OpBytes is the addresses from Args[0] to below Args[1]. Const is 1 if they are written.
	OpBytes ExprOp = "bytes"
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

// Apply returns op of args: two for OpLE and OpQuotient, and one or more for the other operations.
func Apply(op ExprOp, args ...*Expr) *Expr {
	if len(args) == 1 {
		return args[0]
	}
	return &Expr{Op: op, Args: args}
}

// A RowTable describes the rows First to Last of a matrix, of which there is at least one. The pointer
// to row r lies Offset + r·Stride bytes past Base, and the region touches the bytes from Start to below
// End past that pointer.
type RowTable struct {
	Base                                    ir.Value
	Offset, Stride, First, Last, Start, End *Expr
	Written                                 bool
}

// Expr returns the table as an OpRows.
func (t RowTable) Expr() *Expr {
	e := &Expr{Op: OpRows, Args: []*Expr{Address(t.Base), t.Offset, t.Stride, t.First, t.Last, t.Start, t.End}}
	if t.Written {
		e.Const = 1
	}
	return e
}

// Table takes an OpRows apart.
func (e *Expr) Table() RowTable {
	a := e.Args
	return RowTable{a[0].Value, a[1], a[2], a[3], a[4], a[5], a[6], e.Const != 0}
}

// A Scan finds the least and the greatest of the integers at Base + Offset + x0·Strides[0] + … bytes,
// for all 0 ≤ x < Counts. With no integers both are 0. It stands only in the guard, after the checks that
// make it safe to read them.
type Scan struct {
	Base            ir.Value
	Offset          *Expr
	Strides, Counts []*Expr
	// Minus, unless 0, is the distance in bytes from each integer to one that is subtracted from it.
	Minus  int64
	Bits   int
	Signed bool
}

// Expr returns one result of the scan: op is OpLeast or OpGreatest.
func (s Scan) Expr(op ExprOp) *Expr {
	e := &Expr{Op: op, Const: int64(s.Bits), Args: []*Expr{Address(s.Base), s.Offset, Const(s.Minus)}}
	if s.Signed {
		e.Const = -e.Const
	}
	for dim, stride := range s.Strides {
		e.Args = append(e.Args, stride, s.Counts[dim])
	}
	return e
}

// Scan takes an OpLeast or an OpGreatest apart.
func (e *Expr) Scan() Scan {
	s := Scan{Base: e.Args[0].Value, Offset: e.Args[1], Minus: e.Args[2].Const, Bits: int(max(e.Const, -e.Const)), Signed: e.Const < 0}
	for i := 3; i < len(e.Args); i += 2 {
		s.Strides, s.Counts = append(s.Strides, e.Args[i]), append(s.Counts, e.Args[i+1])
	}
	return s
}

// Key returns a text that only equal expressions share.
func (e *Expr) Key() string {
	key := fmt.Sprint("(", e.Op, " ", e.Const, " ", e.Text)
	if e.Value != nil {
		key += e.Value.Ref()
	}
	for _, arg := range e.Args {
		key += arg.Key()
	}
	return key + ")"
}
