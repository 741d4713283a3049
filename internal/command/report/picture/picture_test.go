package picture

import (
	"slices"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// sweep models A[i][j] = f(A[i-1][j], A[i][j-1]) over a triangle, run at the given times.
func sweep(time isl.Text, loops int) *scop.Scop {
	access := func(mode scop.Mode, relation isl.Text) *scop.Access {
		return &scop.Access{Mode: mode, Exact: true, Instr: &ir.Instr{}, Original: relation, Latest: relation}
	}
	tree := &scop.Node{Leaf: &scop.Leaf{Stmt: "S", Time: time}}
	for range loops {
		tree = &scop.Node{Loop: &scop.Loop{}, Children: []*scop.Node{tree}}
	}
	return &scop.Scop{
		Params: []*scop.Param{{Name: "n", Label: "size"}},
		Arrays: []*scop.Array{{Name: "A", Class: scop.Original}},
		Known:  "[n] -> { : }", Assumed: "[n] -> { : }", Schedule: tree,
		Stmts: []*scop.Stmt{{
			Name: "S", Domain: "[n] -> { S[i, j] : 0 <= j <= i < n }", Loops: []*scop.SourceLoop{{}, {}}, Body: &ir.Func{},
			Accesses: []*scop.Access{
				access(scop.Read, "{ S[i, j] -> A[i - 1, j] }"),
				access(scop.Read, "{ S[i, j] -> A[i, j - 1] }"),
				access(scop.MustWrite, "{ S[i, j] -> A[i, j] }"),
			},
		}},
	}
}

func draw(t *testing.T, latest *scop.Scop) (pictures []Picture) {
	t.Helper()
	err := isl.With(0, func(a *isl.Arena) error {
		pictures = Draw(a, sweep("{ S[i, j] -> [i, j] }", 2), latest)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pictures
}

func TestDotsAndArrowsFollowTheModel(t *testing.T) {
	pictures := draw(t, sweep("{ S[i, j] -> [j, i] }", 2))
	if len(pictures) != 1 {
		t.Fatalf("got %d panels for a nest without tiles", len(pictures))
	}
	p := pictures[0]
	if len(p.Dots) != 36 || slices.ContainsFunc(p.Dots, func(c Cell) bool { return c.Column > c.Row }) {
		t.Errorf("the dots are not the lower triangle of side 8: %v", p.Dots)
	}
	steps := map[Cell]int{}
	for _, a := range p.Arrows {
		steps[Cell{a.To.Row - a.From.Row, a.To.Column - a.From.Column}]++
	}
	if len(steps) != 2 || steps[Cell{1, 0}] != 28 || steps[Cell{0, 1}] != 28 {
		t.Errorf("got the steps %v, want 28 down and 28 across", steps)
	}
}

func TestTilesAreNumberedInTheirOrder(t *testing.T) {
	pictures := draw(t, sweep("{ S[i, j] -> [floor(j/24), floor(i/24), floor(i/4), i, j] }", 5))
	if len(pictures) != 2 {
		t.Fatalf("got %d panels, want 2", len(pictures))
	}
	var order []Cell
	for _, c := range pictures[1].TileNumbers {
		order = append(order, Cell{c.Row / 24, c.Column / 24})
	}
	if want := []Cell{{0, 0}, {1, 0}, {2, 0}, {1, 1}, {2, 1}, {2, 2}}; !slices.Equal(order, want) {
		t.Errorf("got the tiles %v, want %v", order, want)
	}
}
