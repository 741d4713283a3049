package emit_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

func randomExpr(r *rand.Rand, depth int) *isl.Expr {
	number := func(n int64) *isl.Expr { return &isl.Expr{Op: isl.OpInt, Int: big.NewInt(n)} }
	if depth == 0 {
		if r.IntN(3) == 0 {
			return number([]int64{0, 1, -3, 1 << 40, math.MaxInt64}[r.IntN(5)])
		}
		return &isl.Expr{Op: isl.OpName, Name: []string{"x", "y"}[r.IntN(2)]}
	}
	ops := []isl.Op{isl.OpAdd, isl.OpSub, isl.OpMul, isl.OpMin, isl.OpMax, isl.OpFloorDiv, isl.OpRem}
	e := &isl.Expr{Op: ops[r.IntN(len(ops))], Args: []*isl.Expr{randomExpr(r, depth-1), randomExpr(r, r.IntN(depth))}}
	if e.Op == isl.OpFloorDiv || e.Op == isl.OpRem {
		e.Args[1] = number([]int64{1, 6, 8}[r.IntN(3)])
	}
	return e
}

func exact(e *isl.Expr, x, y int64) *big.Int {
	switch e.Op {
	case isl.OpInt:
		return e.Int
	case isl.OpName:
		return big.NewInt(map[string]int64{"x": x, "y": y}[e.Name])
	}
	a, b, z := exact(e.Args[0], x, y), exact(e.Args[1], x, y), new(big.Int)
	if e.Op == isl.OpMin || e.Op == isl.OpMax {
		if a.Cmp(b) < 0 == (e.Op == isl.OpMin) {
			return a
		}
		return b
	}
	return map[isl.Op]func(a, b *big.Int) *big.Int{isl.OpAdd: z.Add, isl.OpSub: z.Sub, isl.OpMul: z.Mul, isl.OpFloorDiv: z.Div, isl.OpRem: z.Rem}[e.Op](a, b)
}

// signFunction returns a function that gives 1 if e is negative, 0 if not, and 2 if it cannot tell.
func signFunction(t *testing.T, name string, e *isl.Expr) string {
	m, err := ir.Parse("empty.ll", "")
	if err != nil {
		t.Fatal(err)
	}
	i32, x, y := ir.IntType(32), &ir.Param{Name: "x", Typ: ir.IntType(64)}, &ir.Param{Name: "y", Typ: ir.IntType(64)}
	b := emit.New(m, &ir.Patch{}, &ir.Func{Name: name, Result: i32, Params: []*ir.Param{x, y}}, nil, "v")
	b.Enter(b.NewBlock("entry"))
	b.Fail = b.NewBlock("refuse")
	value := b.Eval(e, emit.Names{"x": b.Integer(x, false), "y": b.Integer(y, false)})
	b.Return(b.Cast(ir.ZExt, b.Test("slt", value, emit.Number(0)), i32))
	b.Enter(b.Fail)
	b.Return(ir.IntConst(i32, 2))
	return b.Func.String() + "\n"
}

func TestGuardArithmeticIsExactOrDeclines(t *testing.T) {
	const count = 120
	values := []int64{0, 5, -7, 1 << 31, -1 << 45, math.MaxInt64, math.MinInt64}
	r := rand.New(rand.NewPCG(1, 2))
	var exprs []*isl.Expr
	var module, declarations, calls strings.Builder
	for i := range count {
		exprs = append(exprs, randomExpr(r, 3))
		module.WriteString(signFunction(t, fmt.Sprint("f", i), exprs[i]))
		fmt.Fprintf(&declarations, "int f%d(long long, long long);\n", i)
		fmt.Fprintf(&calls, "f%d,", i)
	}
	k := testkit.New(t)
	main := k.File("main.c", fmt.Sprintf(`#include <stdio.h>
%s int (*f[])(long long, long long) = {%s};
long long v[] = {0, 5, -7, 1LL << 31, -(1LL << 45), 0x7fffffffffffffff, -0x7fffffffffffffff - 1};
int main(void) { for (int i = 0; i < %d; i++) for (int j = 0; j < 49; j++) printf("%%d", f[i](v[j / 7], v[j %% 7])); }
`, &declarations, &calls, count))
	got := k.Run(k.Link(k.File("signs.ll", module.String()), main)).Stdout
	for i, e := range exprs {
		for j := range 49 {
			x, y, want := values[j/7], values[j%7], byte('0')
			if exact(e, x, y).Sign() < 0 {
				want = '1'
			}
			if answer := got[49*i+j]; answer != want && answer != '2' {
				t.Errorf("expression %d at x=%d, y=%d: got %c, want %c", i, x, y, answer, want)
			}
		}
	}
	if declined := strings.Count(got, "2"); declined == 0 || declined > len(got)/2 {
		t.Errorf("declined %d of %d times; want some, but not most", declined, len(got))
	}
}
