package edit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/edit"
)

func loop(children ...*scop.Node) *scop.Node {
	return &scop.Node{Loop: &scop.Loop{}, Children: children}
}

func leaf(stmt string, time isl.Text) *scop.Node {
	return &scop.Node{Leaf: &scop.Leaf{Stmt: stmt, Time: time}}
}

// model is (A (B) C) (D), where parentheses are loops, inside sequences that mean nothing.
func model() *scop.Scop {
	inner := &scop.Node{Children: []*scop.Node{loop(leaf("B", "{ B[i,j] -> [i,j] }")), leaf("C", "{ C[i] -> [i] }")}}
	return &scop.Scop{Schedule: &scop.Node{Children: []*scop.Node{
		loop(leaf("A", "{ A[i] -> [i] }"), inner),
		{Children: []*scop.Node{loop(leaf("D", "{ D[i] -> [i] }"))}},
	}}}
}

func shape(n *scop.Node) string {
	if n.Leaf != nil {
		return n.Leaf.Stmt
	}
	var parts []string
	for _, child := range n.Children {
		parts = append(parts, shape(child))
	}
	if n.Loop != nil {
		return "(" + strings.Join(parts, " ") + ")"
	}
	return strings.Join(parts, " ")
}

func TestEdits(t *testing.T) {
	b := edit.Loop{Stmt: "B"}
	for name, test := range map[string]struct {
		edit  func(*isl.Arena, *scop.Scop) error
		shape string
		// time is that of one statement afterwards.
		time isl.Text
	}{
		"tile": {
			func(a *isl.Arena, s *scop.Scop) error { return edit.Tile(a, s, b, []int{4, 8}) },
			"((A)) ((((B)))) ((C)) (D)", "{ B[i,j] -> [floor(i/4), floor(j/8), i, j] }",
		},
		"tile one loop": {
			func(a *isl.Arena, s *scop.Scop) error { return edit.Tile(a, s, b, []int{4}) },
			"((A (B) C)) (D)", "{ C[i] -> [floor(i/4), i] }",
		},
		"tile the inner loop": {
			func(a *isl.Arena, s *scop.Scop) error {
				return edit.Tile(a, s, edit.Loop{Stmt: "B", Depth: 1}, []int{4})
			},
			"(A ((B)) C) (D)", "{ B[i,j] -> [i, floor(j/4), j] }",
		},
		"interchange": {
			func(a *isl.Arena, s *scop.Scop) error { return edit.Interchange(a, s, b, []int{1, 0}) },
			"(A) ((B)) (C) (D)", "{ B[i,j] -> [j, i] }",
		},
		"fuse": {
			func(a *isl.Arena, s *scop.Scop) error { return edit.Fuse(a, s, b, 2) },
			"(A (B) C D)", "{ D[i] -> [i + 2] }",
		},
		"distribute": {
			func(a *isl.Arena, s *scop.Scop) error { return edit.Distribute(a, s, b) },
			"(A) ((B)) (C) (D)", "{ B[i,j] -> [i, j] }",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := model()
			err := isl.With(0, func(a *isl.Arena) error {
				if err := test.edit(a, s); err != nil {
					return err
				}
				want := a.Map(test.time)
				for _, leaf := range s.Schedule.Leaves() {
					if leaf.Stmt == want.TupleName(isl.In) && !a.Map(leaf.Time).IsEqual(want) {
						t.Errorf("the time is %s, want %s", leaf.Time, test.time)
					}
				}
				return nil
			})
			if got := shape(s.Schedule); err != nil || got != test.shape {
				t.Errorf("got %s and error %v, want %s", got, err, test.shape)
			}
		})
	}
}

func TestMarks(t *testing.T) {
	s, outer, inner := model(), edit.Loop{Stmt: "B"}, edit.Loop{Stmt: "B", Depth: 1}
	if err := errors.Join(edit.Mark(s, outer, scop.Loop{Parallel: true}), edit.Unroll(s, outer, 2, true), edit.Unroll(s, inner, 4, false)); err != nil {
		t.Fatal(err)
	}
	loops := s.Schedule.Leaves()[1].Loops
	if outer, inner := loops[0].Loop, loops[1].Loop; !outer.Parallel || outer.Jam != 2 || inner.Unroll != 4 || inner.Jam != 0 {
		t.Errorf("the marks are %+v and %+v", outer, inner)
	}
	err := isl.With(0, func(a *isl.Arena) error { return edit.Interchange(a, s, outer, []int{1, 0}) })
	for _, loop := range s.Schedule.Leaves()[1].Loops {
		if err != nil || loop.Loop.Parallel || loop.Loop.Jam+loop.Loop.Unroll > 0 {
			t.Errorf("after an interchange the marks are %+v, and the error is %v", loop.Loop, err)
		}
	}
}

func TestBadEditsChangeNothing(t *testing.T) {
	s, b := model(), edit.Loop{Stmt: "B"}
	err := isl.With(0, func(a *isl.Arena) error {
		for want, err := range map[string]error{
			`no statement "X"`:         edit.Distribute(a, s, edit.Loop{Stmt: "X"}),
			"lies in 2 loops":          edit.Tile(a, s, b, []int{2, 2, 2}),
			"from depth -1":            edit.Distribute(a, s, edit.Loop{Stmt: "B", Depth: -1}),
			"must be 1 or more, not [": edit.Tile(a, s, b, []int{2, 0}),
			"not a permutation":        edit.Interchange(a, s, b, []int{1, 1}),
			"no loop directly follows": edit.Fuse(a, s, edit.Loop{Stmt: "B", Depth: 1}, 0),
			"unroll factor":            edit.Unroll(s, b, 0, false),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
		return nil
	})
	if got, want := shape(s.Schedule), shape(model().Schedule); err != nil || got != want {
		t.Errorf("got %s and error %v, want %s", got, err, want)
	}
}
