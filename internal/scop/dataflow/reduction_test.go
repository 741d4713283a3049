package dataflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// updating returns a model whose one statement loads %old from the cell from, computes %new and
// stores it to A[0]. %x is another value of the same type.
func updating(t *testing.T, typ, from, steps string) *scop.Scop {
	t.Helper()
	text := "define void @f(T %x) {\nentry:\n%old = load T, ptr poison\n" + strings.ReplaceAll(steps, ";", "\n") +
		"\nstore T %new, ptr poison\nret void\n}\n"
	module, err := ir.Parse("f.ll", "")
	if err != nil {
		t.Fatal(err)
	}
	body, err := module.ParseFunc(strings.ReplaceAll(text, "T", typ))
	if err != nil {
		t.Fatal(err)
	}
	instrs := body.Blocks[0].Instrs
	return &scop.Scop{Stmts: []*scop.Stmt{{Name: "S", Domain: "{ S[i] : 0 <= i < 9 }", Body: body, Accesses: []*scop.Access{
		{Mode: scop.Read, Exact: true, Instr: instrs[0], Latest: isl.Text("{ S[i] -> " + from + " }")},
		{Mode: scop.MustWrite, Exact: true, Instr: instrs[len(instrs)-2], Latest: "{ S[i] -> A[0] }"},
	}}}}
}

func TestReductions(t *testing.T) {
	for _, c := range []struct{ typ, from, steps, want string }{
		{"i32", "A[0]", "%new = add nsw T %x, %old", "add true"},
		{"i32", "A[0]", "%t = sub nuw T %old, %x; %new = add nsw T %t, 1", "add true"},
		{"i32", "A[0]", "%new = call T @llvm.umax.i32(T %old, T %x)", "umax true"},
		{"i32", "A[0]", "%c = icmp sgt T %old, %x; %new = select i1 %c, T %x, T %old", "smin true"},
		{"float", "A[0]", "%new = fadd T %old, %x", "fadd false"},
		{"float", "A[0]", "%new = fmul reassoc T %old, %x", "fmul true"},
		{"float", "A[0]", "%new = call T @llvm.fmuladd.f32(T %x, T %x, T %old)", "fadd false"},
		{"float", "A[0]", "%c = fcmp ogt T %old, %x; %new = select i1 %c, T %old, T %x", "maxnum false"},
		{"float", "A[0]", "%c = fcmp olt T %old, %x; %new = select nnan nsz i1 %c, T %old, T %x", "minnum true"},
		{"float", "A[0]", "%c = fcmp nnan nsz olt T %old, %x; %new = select i1 %c, T %old, T %x", "minnum true"},
		{"float", "A[0]", "%c = fcmp nnan olt T %old, %x; %new = select i1 %c, T %old, T %x", "minnum false"},
		{"float", "A[0]", "%y = fmul T %x, %x; %c = fcmp ogt T %y, %old; %new = select i1 %c, T %y, T %old", "maxnum true"},
		{"float", "A[0]", "%y = call T @llvm.fabs.f32(T %x); %new = call T @llvm.maxnum.f32(T %old, T %y)", "maxnum true"},
		// A NaN would take the place of the maximum so far.
		{"float", "A[0]", "%y = call T @llvm.fabs.f32(T %x); %c = fcmp ogt T %old, %y; %new = select i1 %c, T %old, T %y", "maxnum false"},
		{"float", "A[0]", "%y = call T @llvm.fabs.f32(T %x); %c = fcmp ugt T %y, %old; %new = select i1 %c, T %y, T %old", "maxnum false"},
		{"float", "A[0]", "%new = call T @llvm.fmuladd.f32(T %old, T %x, T %x)", ""},
		{"i32", "A[0]", "%new = sub T %x, %old", ""},
		{"i32", "A[0]", "%new = add T %old, %old", ""},
		{"i32", "A[0]", "%t = mul T %old, 3; %new = add T %t, %x", ""},
		{"i32", "A[0]", "%c = icmp eq T %old, %x; %new = select i1 %c, T %x, T %old", ""},
		{"i32", "A[0]", "%c = icmp slt T %old, %x; %new = select i1 %c, T %old, T 0", ""},
		{"i32", "A[i]", "%new = add T %old, %x", ""},
	} {
		s, got := updating(t, c.typ, c.from, c.steps), ""
		err := isl.With(0, func(a *isl.Arena) error {
			for _, r := range dataflow.Reductions(a, s) {
				got = fmt.Sprint(r.Operator, " ", r.Reorderable)
				dataflow.DropWrapFlags(s)
			}
			return nil
		})
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, want %q; error %v", c.steps, got, c.want, err)
		}
		if body := s.Stmts[0].Body.String(); got != "" && (strings.Contains(body, "nsw") || strings.Contains(body, "nuw")) {
			t.Errorf("a wrap flag is left in\n%s", body)
		}
	}
}

func TestUpdatesCommuteAcrossStatements(t *testing.T) {
	const maximum = "%new = call T @llvm.smax.i32(T %old, T %x)"
	for _, c := range []struct {
		typ, first, second string
		want               bool
	}{
		{"i32", maximum, "%c = icmp slt T %old, %x; %new = select i1 %c, T %x, T %old", true},
		{"i32", maximum, "%new = add T %old, %x", false},
		{"i32", maximum, "%new = sub T %x, %old", false},
		{"float", "%new = fadd reassoc T %old, %x", "%new = fadd T %old, %x", false},
	} {
		s := updating(t, c.typ, "A[0]", c.first)
		s.Stmts = append(s.Stmts, updating(t, c.typ, "A[0]", c.second).Stmts...)
		err := isl.With(0, func(a *isl.Arena) error {
			if got := dataflow.Updates(a, s).Commute(s.Stmts[0].Accesses[1], s.Stmts[1].Accesses[0]); got != c.want {
				t.Errorf("%s and %s: got %v", c.first, c.second, got)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
