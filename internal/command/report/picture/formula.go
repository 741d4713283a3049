package picture

import (
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
)

// A formula is a function of a point that is evaluated without isl. Truth is 1 and falsehood 0.
type formula struct{ *isl.Expr }

// coordinatePrefix starts the names of a point's coordinates. No parameter of a model has it.
const coordinatePrefix = "coordinate"

// membership returns the test that a point lies in s for some value of the parameters.
func membership(s isl.Set) formula {
	set := asParams(s.ProjectOut(isl.Param, 0, s.Dim(isl.Param)).ToMapDomain()).Params().Coalesce()
	return formula{set.Space().UniverseSet().Build().Test(set)}
}

// function returns f as a formula that is right where f is defined. Parameters that are not fixed count as 0.
func function(f isl.PwAff) formula {
	value := asParams(f.ToMap()).Range().DimMax(0)
	if value.IsEmpty() {
		return membership(f.Domain())
	}
	return formula{value.Domain().Space().UniverseSet().Build().Value(value)}
}

// asParams turns the input dimensions of m into parameters, which is what isl makes expressions of.
func asParams(m isl.Map) isl.Map {
	n := m.Dim(isl.In)
	for d := range n {
		m = m.SetDimName(isl.In, d, coordinatePrefix+strconv.Itoa(d))
	}
	return m.MoveDims(isl.Param, m.Dim(isl.Param), isl.In, 0, n)
}

// coordinate returns the dimension that f names, if it is such a name.
func (f formula) coordinate() (int, bool) {
	digits, ok := strings.CutPrefix(f.Name, coordinatePrefix)
	if !ok {
		return 0, false
	}
	d, err := strconv.Atoi(digits)
	return d, err == nil
}

// dims returns the dimensions that f depends on.
func (f formula) dims() []int {
	if d, ok := f.coordinate(); ok {
		return []int{d}
	}
	var dims []int
	for _, arg := range f.Args {
		dims = append(dims, formula{arg}.dims()...)
	}
	return dims
}

// divisor returns the number by which f divides, if it is a quotient plus constants; else 1.
func (f formula) divisor() int64 {
	switch f.Op {
	case isl.OpFloorDiv, isl.OpDiv:
		return f.Args[1].Int.Int64()
	case isl.OpAdd, isl.OpSub, isl.OpNeg, isl.OpMul:
		varying := slices.DeleteFunc(slices.Clone(f.Args), func(e *isl.Expr) bool { return formula{e}.dims() == nil })
		if len(varying) == 1 {
			return formula{varying[0]}.divisor()
		}
	}
	return 1
}

func (f formula) at(point []int64) int64 {
	if d, ok := f.coordinate(); ok {
		return point[d]
	}
	arg := func(i int) int64 { return formula{f.Args[i]}.at(point) }
	switch f.Op {
	case isl.OpInt:
		return f.Int.Int64()
	case isl.OpName:
		return 0
	case isl.OpNeg:
		return -arg(0)
	case isl.OpSelect:
		if arg(0) != 0 {
			return arg(1)
		}
		return arg(2)
	}
	result := arg(0)
	for i := 1; i < len(f.Args); i++ {
		result = apply(f.Op, result, arg(i))
	}
	return result
}

func apply(op isl.Op, x, y int64) int64 {
	switch op {
	case isl.OpAnd, isl.OpMin:
		return min(x, y)
	case isl.OpOr, isl.OpMax:
		return max(x, y)
	case isl.OpAdd:
		return x + y
	case isl.OpSub:
		return x - y
	case isl.OpMul:
		return x * y
	case isl.OpFloorDiv:
		return (x - (x%y+y)%y) / y
	case isl.OpDiv:
		return x / y
	case isl.OpRem:
		return x % y
	}
	if op == isl.OpEQ && x == y || op == isl.OpLE && x <= y || op == isl.OpLT && x < y || op == isl.OpGE && x >= y || op == isl.OpGT && x > y {
		return 1
	}
	return 0
}
