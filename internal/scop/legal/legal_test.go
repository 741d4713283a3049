package legal_test

import (
	"errors"
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/edit"
	"github.com/polly-go/polly-go/internal/scop/legal"
	"github.com/polly-go/polly-go/ir"
)

func nest(assignment string) func() model {
	return func() model {
		m := newModel()
		m.Schedule = loop(loop(m.stmt("S[i,j]", assignment)))
		return m
	}
}

// throughScalar passes each value from S to T in x.
func throughScalar() model {
	m := newModel()
	m.Schedule = loop(loop(m.stmt("S[i,j]", "x[] = A[i,j] - A[i,j]"), m.stmt("T[i,j]", "B[i,j] = x[] - x[]")))
	return m
}

// throughRow passes each value from S to T in a row of C, which outlives the nest.
func throughRow() model {
	m := newModel()
	m.Schedule = loop(loop(m.stmt("S[i,j]", "C[0,j] = A[i,j] - A[i,j]"), m.stmt("T[i,j]", "B[i,j] = C[0,j]")))
	return m
}

func swap(m model) {
	for _, leaf := range m.Schedule.Leaves() {
		leaf.Time = isl.Text("{ " + leaf.Stmt + "[i,j] -> [j,i] }")
	}
}

func retime(time isl.Text) func(model) { return func(m model) { m.leaf(0).Time = time } }

func mark(depth int, marks scop.Loop) func(model) {
	return func(m model) { m.leaf(0).Loops[depth].Loop = &marks }
}

func all(edits ...func(model)) func(model) {
	return func(m model) {
		for _, edit := range edits {
			edit(m)
		}
	}
}

func distribute(m model) {
	leaves := m.leaf(0).Loops[1].Children
	m.Schedule = sequence(loop(loop(leaves[0])), loop(loop(leaves[1])))
}

func expandRow(m model) {
	m.heap("H")
	m.redirect("S", 2, "{ S[i,j] -> H[i,j] }")
	m.redirect("T", 0, "{ T[i,j] -> H[i,j] }")
}

func copyBack(row string) func(model) {
	return func(m model) {
		m.Schedule = sequence(m.Schedule, loop(m.stmt("Copy[j]", "C[0,j] = H["+row+",j]")))
	}
}

func packFirstRow(m model) {
	m.heap("H")
	m.Schedule = sequence(loop(m.stmt("Copy[j]", "H[0,j] = B[0,j]")), m.Schedule)
}

func private(depth int) func(model) { return func(m model) { m.Array("x").Private = depth } }

func TestCheck(t *testing.T) {
	free, diagonal, column := nest("A[i,j] = B[i,j]"), nest("A[i,j] = A[i-1,j+1]"), nest("A[i,j] = A[i-1,j]")
	rowSum := nest("A[i,0] = A[i,0] - B[i,j]")
	first, both := []scop.AccessRef{{Stmt: "S"}}, []scop.AccessRef{{Stmt: "S"}, {Stmt: "S", Access: 2}}
	for _, test := range []struct {
		name  string
		build func() model
		edit  func(model)
		// want matches the error, or is empty if the edit is legal.
		want  string
		trust legal.Trust
	}{
		{name: "nothing", build: diagonal, edit: all()},
		{name: "interchange", build: column, edit: swap},
		{name: "broken flow", build: diagonal, edit: swap, want: `S\[1, 0\] now runs before S\[0, 1\], .* reads a cell of A .*\(n = \d\)`},
		{name: "broken anti-dependence", build: nest("A[i,j] = A[i+1,j-1]"), edit: swap, want: "overwrites a cell of A that .* reads"},
		{name: "another last writer", build: nest("A[0,0] = B[i,j]"), edit: retime("{ S[i,j] -> [i,-j] }"), want: "overwrites a cell of A that .* writes"},
		{name: "dead writes swap", build: nest("A[0,0] = B[i,j]"), edit: swap},
		{name: "whole ranges of a scalar swap", build: throughScalar, edit: swap},
		{name: "a scalar is torn", build: throughScalar, edit: distribute, want: `S\[.*now runs before T\[`},
		{name: "broken only where assumed away", build: diagonal, edit: all(swap, func(m model) { m.Assumed = "[n] -> { : n <= 1 }" })},
		{name: "integer reduction", build: nest("A[0,0] = A[0,0] + B[i,j]"), edit: swap},
		{name: "no reduction", build: nest("A[0,0] = A[0,0] - B[i,j] - A[0,0]"), edit: swap, want: "now runs before"},

		{name: "dropped", build: free, edit: retime("{ S[i,j] -> [i,j] : j != 2 }"), want: `S\[\d, 2\] never runs`},
		{name: "no leaf", build: free, edit: func(m model) { m.Schedule = sequence() }, want: "never runs"},
		{name: "smaller domain", build: free, edit: func(m model) { m.Stmts[0].Domain = "[n] -> { S[i,j] : 0 <= j <= i < n }" }, want: "was dropped"},
		{name: "two leaves", build: free, edit: func(m model) { m.Schedule = sequence(m.Schedule, m.Schedule.Clone()) }, want: "runs in two leaves"},
		{name: "two times", build: free, edit: retime("{ S[i,j] -> [i,t] : 2j <= t <= 2j+1 }"), want: "runs more than once"},
		{name: "one time", build: free, edit: retime("{ S[i,j] -> [i,0] }"), want: "at the same time"},
		{name: "split", build: column, edit: func(m model) {
			m.Schedule = sequence(m.Schedule, m.Schedule.Clone())
			m.leaf(0).Time, m.leaf(1).Time = "{ S[i,j] -> [i,j] : j > 2 }", "{ S[i,j] -> [i,j] : j <= 2 }"
		}},

		{name: "parallel", build: column, edit: mark(1, scop.Loop{Parallel: true})},
		{name: "falsely parallel", build: column, edit: mark(0, scop.Loop{Parallel: true}), want: `depth 0 is marked parallel, but S\[.* reads a cell of A that S\[`},
		{name: "falsely threaded", build: column, edit: mark(0, scop.Loop{Threads: true}), want: "marked parallel"},
		{name: "falsely vectorized", build: rowSum, edit: mark(1, scop.Loop{Vector: 4}), want: "marked parallel"},
		{name: "jam", build: column, edit: mark(0, scop.Loop{Jam: 2})},
		{name: "jam of a body that feeds itself", build: func() model {
			m := newModel()
			m.Schedule = loop(loop(m.stmt("S[i,j]", "B[i,j] = A[i-1,j]"), m.stmt("T[i,j]", "A[i,j] = B[i,j]")))
			return m
		}, edit: mark(0, scop.Loop{Jam: 2})},
		{name: "false jam", build: diagonal, edit: mark(0, scop.Loop{Jam: 2}), want: "cannot be jammed"},
		{name: "held", build: rowSum, edit: mark(1, scop.Loop{Held: both})},
		{name: "half held", build: rowSum, edit: mark(1, scop.Loop{Held: first}), want: "to the same cell is not"},
		{name: "held but moving", build: rowSum, edit: mark(0, scop.Loop{Held: both}), want: "cannot stay in a register"},
		{name: "packed write", build: rowSum, edit: mark(0, scop.Loop{Pack: both}), want: "no exact read"},
		{name: "shared scalar", build: throughScalar, edit: mark(0, scop.Loop{Parallel: true}), want: "marked parallel"},
		{name: "private scalar", build: throughScalar, edit: all(private(2), mark(0, scop.Loop{Parallel: true}))},
		{name: "falsely private", build: nest("x[] = x[] - A[i,j]"), edit: private(1), want: "x is private to 1 loops, but S"},
		{name: "private memory", build: free, edit: func(m model) { m.Array("A").Private = 1 }, want: "cannot be private"},

		{name: "expansion", build: throughRow, edit: all(expandRow, copyBack("n-1"))},
		{name: "expansion and a new order", build: throughRow, edit: all(expandRow, distribute, swap, copyBack("n-1"))},
		{name: "expansion and a wrong order", build: throughRow, edit: all(expandRow, distribute, func(m model) {
			m.Schedule = sequence(m.Schedule.Children[1], m.Schedule.Children[0])
		}, copyBack("n-1")), want: `access 0 of T\[.* saw the value that S\[.* wrote, and now sees no value`},
		{name: "no copy back", build: throughRow, edit: expandRow, want: `C\[0, \d\] ended with the value that S\[`},
		{name: "wrong copy back", build: throughRow, edit: all(expandRow, copyBack("0")), want: `now ends with the value that S\[0, `},
		{name: "packing", build: free, edit: func(m model) {
			m.heap("H")
			m.redirect("S", 0, "{ S[i,j] -> H[j,i] }")
			m.Schedule = sequence(loop(loop(m.stmt("Copy[i,j]", "H[j,i] = B[i,j]"))), m.Schedule)
		}},
		{name: "a conditional read stays in part", build: func() model {
			m := free()
			m.Stmts[0].Accesses[0].Instr.Block = &ir.Block{}
			m.Schedule = sequence(loop(m.stmt("T[j]", "C[0,j] = B[0,j]")), m.Schedule)
			return m
		}, edit: func(m model) { m.redirect("S", 0, "{ S[0,j] -> H[0,j]; S[i,j] -> B[i,j] : i > 0 }"); packFirstRow(m) }},
		{name: "a copy that clobbers", build: nest("A[i,j] = B[i,j] - A[i,j]"), edit: func(m model) {
			m.Schedule = sequence(m.Schedule, loop(m.stmt("Copy[j]", "A[0,j] = B[0,j]")))
		}, want: "now ends with the initial value of B"},
		{name: "another cell", build: free, edit: func(m model) { m.redirect("S", 0, "{ S[i,j] -> B[j,i] }") }, want: "now sees the initial value of B"},
		{name: "past the program's cells", build: free, edit: func(m model) { m.redirect("S", 0, "{ S[i,j] -> B[i,j+1] }") }, want: "might not touch"},
		{name: "writes what was only read", build: free, edit: func(m model) { m.redirect("S", 1, "{ S[i,j] -> B[i,j] }") }, want: "might not write"},
		{name: "out of bounds", build: throughRow, edit: all(expandRow, func(m model) { m.Array("H").Sizes[1] = scop.Const(3) }), want: `H\[\d, 3\], which is out of bounds`},
		{name: "too much stack", build: throughRow, edit: all(expandRow, func(m model) { m.Array("H").Class = scop.Stack }), want: "does not fit its class"},
		{name: "another type", build: throughRow, edit: all(expandRow, func(m model) { m.Array("H").Elem = ir.IntType(32) }), want: "type is i64, but H holds i32"},

		{name: "new instructions", build: rowSum, edit: func(m model) { m.Stmts[0].Body.Blocks[0].Instrs[2].Op = ir.Xor }, want: "only a trusted pass"},
		{name: "new flags", build: rowSum, edit: func(m model) { m.Stmts[0].Body.Blocks[0].Instrs[2].Flags = ir.Attrs{"nsw"} }, want: "only a trusted pass"},
		{name: "trusted instructions", build: rowSum, edit: func(m model) { m.Stmts[0].Body.Blocks[0].Instrs[2].Op = ir.Xor }, trust: legal.Trusted},
		{name: "trusted order", build: diagonal, edit: swap, trust: legal.Trusted, want: "may not reorder"},
		{name: "trusted marks", build: column, edit: mark(0, scop.Loop{Parallel: true}), trust: legal.Trusted, want: "marked parallel"},
		{name: "moved array", build: free, edit: func(m model) { m.Array("A").Offset = scop.Const(8) }, want: "belongs to the program"},
		{name: "more knowledge", build: free, edit: func(m model) { m.Known = "[n] -> { : n > 8 }" }, want: "claims to know more"},

		{name: "bad text", build: free, edit: retime("{ S[i,j] -> "), want: "the time of S: isl"},
		{name: "too few loops", build: free, edit: retime("{ S[i,j] -> [i,j,0] }"), want: "lies in 2 loops"},
		{name: "unknown parameter", build: free, edit: retime("[q] -> { S[i,j] -> [i+q,j] }"), want: "no parameter q"},
		{name: "unknown array", build: free, edit: func(m model) { m.redirect("S", 0, "{ S[i,j] -> Z[i] }") }, want: "access 0 of S: there is no array Z"},
		{name: "unknown statement", build: free, edit: func(m model) { m.leaf(0).Stmt = "Z" }, want: `no statement "Z"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, after := test.build(), test.build()
			test.edit(after)
			err := legal.Check(before.Scop, after.Scop, test.trust, 0)
			if (err == nil) != (test.want == "") || err != nil && !regexp.MustCompile(test.want).MatchString(err.Error()) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestCheckChangesNoModel(t *testing.T) {
	build := nest("A[0,0] = A[0,0] + B[i,j]")
	before, after := build(), build()
	sum := after.Stmts[0].Body.Blocks[0].Instrs[2]
	sum.Flags, before.Stmts[0].Body.Blocks[0].Instrs[2].Flags = ir.Attrs{"nsw"}, ir.Attrs{"nsw"}
	swap(after)
	if err := legal.Check(before.Scop, after.Scop, legal.Checked, 0); err != nil || !sum.Flags.Has("nsw") {
		t.Errorf("the flags are %v and the error is %v", sum.Flags, err)
	}
}

func TestOverBudget(t *testing.T) {
	before, after := throughRow(), throughRow()
	swap(after)
	if err := legal.Check(before.Scop, after.Scop, legal.Checked, 500); !errors.Is(err, isl.ErrQuota) {
		t.Errorf("got %v, want the error of a spent quota", err)
	}
}

func BenchmarkTiledProduct(b *testing.B) {
	build := func() model {
		m := newModel()
		m.Schedule = loop(loop(m.stmt("Z[i,j]", "C[i,j] = A[0,0]"), loop(m.stmt("S[i,j,k]", "C[i,j] = C[i,j] - A[i,k] - B[k,j]"))))
		return m
	}
	before, after := build(), build()
	err := isl.With(0, func(a *isl.Arena) error {
		if err := edit.Tile(a, after.Scop, edit.Loop{Stmt: "S"}, []int{96, 256, 128}); err != nil {
			return err
		}
		return edit.Tile(a, after.Scop, edit.Loop{Stmt: "S", Depth: 3}, []int{4, 16})
	})
	if err != nil {
		b.Fatal(err)
	}
	after.leaf(1).Loops[5].Loop.Jam, after.leaf(1).Loops[6].Loop.Vector = 4, 8
	for b.Loop() {
		if err := legal.Check(before.Scop, after.Scop, legal.Checked, 0); err != nil {
			b.Fatal(err)
		}
	}
}
