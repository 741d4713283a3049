package legal_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/edit"
	"github.com/polly-go/polly-go/internal/scop/legal"
)

const trips = 3

func randomModel(seed uint64) model {
	rng := rand.New(rand.NewPCG(seed, 1))
	cell := func() string {
		cells := []string{"A[i,j]", "A[i,j]", "A[i-1,j]", "A[i,j-1]", "A[i-1,j+1]", "A[j,i]", "A[0,j]", "B[i,j]", "B[i,j]", "B[i+1,j]", "B[i,0]", "C[i,j]"}
		return cells[rng.IntN(len(cells))]
	}
	m := newModel()
	m.Assumed = isl.Text(fmt.Sprintf("[n] -> { : n = %d }", trips))
	s, t := m.stmt("S[i,j]", cell()+" = "+cell()), m.stmt("T[i,j]", cell()+" = "+cell())
	m.Schedule = []*scop.Node{loop(loop(s, t)), loop(loop(s), loop(t)), sequence(loop(loop(s)), loop(loop(t)))}[rng.IntN(3)]
	return m
}

// editAtRandom makes a few edits. Those that do not apply leave the schedule as it was.
func editAtRandom(a *isl.Arena, s *scop.Scop, rng *rand.Rand) {
	for range 1 + rng.IntN(3) {
		at := edit.Loop{Stmt: s.Stmts[rng.IntN(2)].Name, Depth: rng.IntN(3) / 2}
		_ = []func() error{
			func() error { return edit.Tile(a, s, at, []int{2, 2}) },
			func() error { return edit.Interchange(a, s, at, []int{1, 0}) },
			func() error { return edit.Fuse(a, s, at, rng.IntN(3)-1) },
			func() error { return edit.Distribute(a, s, at) },
		}[rng.IntN(4)]()
	}
}

// simulate runs s, and returns which write each read saw and which one each cell ended with.
func simulate(a *isl.Arena, s *scop.Scop) map[string]string {
	type event struct {
		when  []int64
		name  string
		cells [2]string
	}
	var events []event
	for _, leaf := range s.Schedule.Leaves() {
		for n := range trips * trips {
			e := event{name: fmt.Sprintf("%s[%d,%d]", leaf.Stmt, n/trips, n%trips)}
			instance := a.Set(isl.Text("{ " + e.name + " }"))
			time := instance.Apply(a.Map(leaf.Time)).SamplePoint()
			for i, node := range leaf.Path[:len(leaf.Path)-1] {
				if depth := leaf.Depth(node); depth >= 0 {
					t, _ := time.CoordinateVal(isl.Out, depth).Int64()
					e.when = append(e.when, t)
				}
				e.when = append(e.when, int64(slices.Index(node.Children, leaf.Path[i+1])))
			}
			for i, access := range s.Stmt(leaf.Stmt).Accesses {
				cells := instance.Apply(a.Map(access.Latest))
				cell := cells.SamplePoint()
				e.cells[i] = fmt.Sprint(cells.TupleName(), " ", cell.CoordinateVal(isl.Out, 0).Text(), " ", cell.CoordinateVal(isl.Out, 1).Text())
			}
			events = append(events, e)
		}
	}
	slices.SortFunc(events, func(x, y event) int { return slices.Compare(x.when, y.when) })
	saw := map[string]string{}
	for _, e := range events {
		saw[e.name] = saw[e.cells[0]]
		saw[e.cells[1]] = e.name
	}
	return saw
}

func TestAgreesWithSimulation(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(100) {
		before, after := randomModel(seed), randomModel(seed)
		var same bool
		err := isl.With(0, func(a *isl.Arena) error {
			editAtRandom(a, after.Scop, rand.New(rand.NewPCG(seed, 2)))
			same = maps.Equal(simulate(a, before.Scop), simulate(a, after.Scop))
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if err := legal.Check(before.Scop, after.Scop, legal.Checked, 0); (err == nil) != same {
			t.Errorf("seed %d: the check gives %v, but equal dataflow is %t", seed, err, same)
		}
		verdicts[same]++
	}
	if verdicts[true] < 10 || verdicts[false] < 10 {
		t.Errorf("too few edits of one kind: %v", verdicts)
	}
}
