package legal_test

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A model is a Scop that a test spells out. It has the parameter n, the program's arrays A, B and
// C of two dimensions, and the scalar x; all hold i64.
type model struct{ *scop.Scop }

func newModel() model {
	s := &scop.Scop{Known: "{ : }", Assumed: "{ : }", Params: []*scop.Param{{Name: "n", Value: ir.IntConst(ir.IntType(64), 0)}}}
	for _, name := range []string{"A", "B", "C"} {
		s.Arrays = append(s.Arrays, &scop.Array{
			Name: name, Class: scop.Original, Elem: ir.IntType(64), LiveOut: true,
			Base: &ir.Global{Name: name, Typ: ir.OpaquePointer()}, Strides: []*scop.Expr{scop.Const(800), scop.Const(8)},
		})
	}
	s.Arrays = append(s.Arrays, &scop.Array{Name: "x", Class: scop.Register, Elem: ir.IntType(64)})
	return model{s}
}

// stmt adds a statement such as ("S[i,j]", "A[i,j] = B[i,j] - x[]"), whose iterators run from 0 to
// n, and returns its leaf. All its operators are the same, - or +.
func (m model) stmt(instance, assignment string) *scop.Node {
	name, dims, _ := strings.Cut(strings.TrimSuffix(instance, "]"), "[")
	block := &ir.Block{Name: "entry"}
	st := &scop.Stmt{Name: name, Body: &ir.Func{Name: name, Result: ir.VoidType(), Blocks: []*ir.Block{block}}}
	st.Domain = isl.Text(fmt.Sprintf("[n] -> { %s : 0 <= %s < n }", instance, dims))
	add := func(in *ir.Instr) *ir.Instr {
		in.Name, in.Typ = fmt.Sprint("v", len(block.Instrs)), ir.IntType(64)
		return block.Append(in)
	}
	access := func(mode scop.Mode, in *ir.Instr, cell string) {
		st.Accesses = append(st.Accesses, &scop.Access{Mode: mode, Exact: true, Instr: in, Latest: isl.Text("[n] -> { " + instance + " -> " + cell + " }")})
	}
	words, nowhere := strings.Fields(assignment), ir.Poison(ir.OpaquePointer())
	var value *ir.Instr
	for i := 2; i < len(words); i += 2 {
		load := add(&ir.Instr{Op: ir.Load, Args: []ir.Value{nowhere}})
		access(scop.Read, load, words[i])
		if value == nil {
			value = load
		} else {
			value = add(&ir.Instr{Op: map[string]ir.Opcode{"+": ir.Add, "-": ir.Sub}[words[i-1]], Args: []ir.Value{value, load}})
		}
	}
	access(scop.MustWrite, block.Append(&ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{value, nowhere}}), words[0])
	block.Append(&ir.Instr{Op: ir.Ret, Typ: ir.VoidType()})
	m.Stmts = append(m.Stmts, st)
	return &scop.Node{Leaf: &scop.Leaf{Stmt: name, Time: isl.Text(fmt.Sprintf("{ %s -> [%s] }", instance, dims))}}
}

// heap adds new storage of n by n cells.
func (m model) heap(name string) *scop.Array {
	array := &scop.Array{Name: name, Class: scop.Heap, Elem: ir.IntType(64), Sizes: []*scop.Expr{scop.ParamExpr("n"), scop.ParamExpr("n")}}
	m.Arrays = append(m.Arrays, array)
	return array
}

func (m model) redirect(stmt string, access int, relation isl.Text) {
	m.Stmt(stmt).Accesses[access].Latest = "[n] -> " + relation
}

func (m model) leaf(index int) scop.Placed { return m.Schedule.Leaves()[index] }

func loop(children ...*scop.Node) *scop.Node {
	return &scop.Node{Loop: &scop.Loop{}, Children: children}
}

func sequence(children ...*scop.Node) *scop.Node { return &scop.Node{Children: children} }
