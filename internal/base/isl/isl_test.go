package isl_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
)

func inArena(t *testing.T, test func(a *isl.Arena)) {
	t.Helper()
	if err := isl.With(0, func(a *isl.Arena) error { test(a); return nil }); err != nil {
		t.Fatal(err)
	}
}

func TestAnErrorUnwindsToWith(t *testing.T) {
	for name, step := range map[string]func(*isl.Arena){
		"syntax": func(a *isl.Arena) { a.Set("{ [i] : i < }") },
		"spaces": func(a *isl.Arena) { a.Set("{ [i] }").Union(a.Set("{ [i, j] }")) },
		"range":  func(a *isl.Arena) { a.Set("{ [i] }").InvolvesDims(isl.Out, 3, 1) },
	} {
		err := isl.With(0, func(a *isl.Arena) error {
			step(a)
			t.Errorf("%s: the work went on", name)
			return nil
		})
		if err == nil || errors.Is(err, isl.ErrQuota) || !strings.HasPrefix(err.Error(), "isl: ") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOtherPanicsPassThrough(t *testing.T) {
	defer func() {
		if r := recover(); r != "bang" {
			t.Errorf("recovered %v", r)
		}
	}()
	_ = isl.With(0, func(a *isl.Arena) error {
		a.Try(1000, func() { panic("bang") })
		return nil
	})
}

// costly takes thousands of operations.
func costly(a *isl.Arena) {
	a.Set("{ [i, j, k] : 0 <= i, j, k < 30 and (i + 2j + 3k) mod 7 = 1 }").CountVal()
}

func TestQuotas(t *testing.T) {
	if err := isl.With(50, func(a *isl.Arena) error { costly(a); return nil }); !errors.Is(err, isl.ErrQuota) {
		t.Errorf("a spent quota gives %v", err)
	}
	inArena(t, func(a *isl.Arena) {
		if a.Try(50, func() { costly(a) }) {
			t.Error("a try ran past its quota")
		}
		if !a.Try(1<<30, func() { costly(a) }) {
			t.Error("the arena is spoilt by a try that failed")
		}
	})
	err := isl.With(0, func(a *isl.Arena) error {
		a.Try(1<<30, func() { a.Set("{ [") })
		return nil
	})
	if err == nil || errors.Is(err, isl.ErrQuota) {
		t.Errorf("an error within a try gives %v", err)
	}
}

const side = 6

// A region is a random set of points of a square, with its membership test.
type region struct {
	isl.Set
	has func(i, j int) bool
}

func randomRegion(a *isl.Arena, r *rand.Rand) region {
	p, q, bound, modulus := r.IntN(5)-2, r.IntN(5)-2, r.IntN(9)-2, r.IntN(3)+2
	text := fmt.Sprintf("{ [i, j] : 0 <= i, j < %d and (%d*i + %d*j <= %d or (i + j) mod %d = 0) }", side, p, q, bound, modulus)
	return region{a.Set(isl.Text(text)), func(i, j int) bool { return p*i+q*j <= bound || (i+j)%modulus == 0 }}
}

// One arena serves all rounds, so that a remembered result that is handed to the wrong call shows.
func TestSetsAgreeWithEnumeration(t *testing.T) {
	inArena(t, func(a *isl.Arena) {
		r, swap := rand.New(rand.NewPCG(1, 2)), a.Map("{ [i, j] -> [j, i] }")
		for range 12 {
			x, y := randomRegion(a, r), randomRegion(a, r)
			row := r.IntN(side)
			for name, got := range map[string]region{
				"union":     {x.Union(y.Set).Coalesce(), func(i, j int) bool { return x.has(i, j) || y.has(i, j) }},
				"intersect": {x.Intersect(y.Set), func(i, j int) bool { return x.has(i, j) && y.has(i, j) }},
				"x less y":  {x.Subtract(y.Set), func(i, j int) bool { return x.has(i, j) && !y.has(i, j) }},
				"y less x":  {y.Subtract(x.Set), func(i, j int) bool { return y.has(i, j) && !x.has(i, j) }},
				"apply":     {x.Apply(swap), func(i, j int) bool { return x.has(j, i) }},
				"fix i":     {x.FixInt(isl.Out, 0, row), func(i, j int) bool { return x.has(i, j) && i == row }},
				"fix j":     {x.FixInt(isl.Out, 1, row), func(i, j int) bool { return x.has(i, j) && j == row }},
				"text":      {a.Set(x.Text()), x.has},
			} {
				for point := range side * side {
					i, j := point/side, point%side
					if a.Set(isl.Text(fmt.Sprintf("{ [%d, %d] }", i, j))).IsSubset(got.Set) != got.has(i, j) {
						t.Fatalf("%s of %s and %s is wrong at [%d, %d]", name, x.Text(), y.Text(), i, j)
					}
				}
			}
		}
	})
}

func TestValuesPastInt64(t *testing.T) {
	inArena(t, func(a *isl.Arena) {
		largest := a.Int(math.MaxInt64)
		if n, ok := largest.Int64(); !ok || n != math.MaxInt64 {
			t.Errorf("the largest value comes back as %d, %t", n, ok)
		}
		if n, ok := largest.Add(a.Int(1)).Int64(); ok {
			t.Errorf("2^63 comes back as %d", n)
		}
		if n, ok := a.Set("{ [i] : i >= 0 }").DimMaxVal(0).Int64(); ok {
			t.Errorf("infinity comes back as %d", n)
		}
	})
}

func TestFlowFindsTheLastWrite(t *testing.T) {
	inArena(t, func(a *isl.Arena) {
		// for i: { read A[i-1]; write A[i] }
		read, write := a.Map("[n] -> { R[i] -> A[i - 1] : 0 <= i < n }"), a.Map("[n] -> { W[i] -> A[i] : 0 <= i < n }")
		elsewhere := a.Map("{ V[i] -> A[-5] : 0 <= i < 9 }")
		pairs, rest := a.Flow(read, []isl.FlowSource{{Cells: write, Must: true}, {Cells: elsewhere}},
			func(first, second int) (int, bool) { return 1, first > second })
		if !pairs[0].IsEqual(a.Map("[n] -> { W[i] -> R[i + 1] : 0 <= i < n - 1 }")) || !pairs[1].IsEmpty() {
			t.Errorf("the sources are %s and %s", pairs[0].Text(), pairs[1].Text())
		}
		if !rest.IsEqual(a.Map("[n] -> { R[0] -> A[-1] : n > 0 }")) {
			t.Errorf("no write precedes %s", rest.Text())
		}
	})
}
