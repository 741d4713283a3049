package scev

import (
	"math/rand/v2"
	"testing"
)

func evaluate(p Poly, values []int64) int64 {
	var sum int64
	for _, t := range p.Terms {
		product := t.Coef
		for _, a := range t.Atoms {
			product *= values[a.ID]
		}
		sum += product
	}
	return sum
}

func TestPolynomialsAgreeWithTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	atoms := []*Atom{{ID: 0, Range: Range{-5, 5}}, {ID: 1, Range: Range{0, Huge}}, {ID: 2, Range: Range{-Huge, 3}}}
	randomPoly := func() Poly {
		var p Poly
		for range 1 + random.IntN(4) {
			term := Const(random.Int64N(9) - 4)
			for range random.IntN(3) {
				term = term.Mul(atoms[random.IntN(len(atoms))].Poly())
			}
			p = p.Add(term)
		}
		return p
	}
	for range 2000 {
		p, q := randomPoly(), randomPoly()
		values := []int64{random.Int64N(11) - 5, random.Int64N(9), 3 - random.Int64N(9)}
		x, y := evaluate(p, values), evaluate(q, values)
		if evaluate(p.Sub(q), values) != x-y || evaluate(p.Mul(q), values) != x*y {
			t.Fatalf("arithmetic on %s and %s is wrong at %v", p.Key(), q.Key(), values)
		}
		if r := p.Range(); x < r.Lo || x > r.Hi {
			t.Fatalf("%s is %d at %v, outside %v", p.Key(), x, values, r)
		}
		if !q.IsZero() {
			if quotient, rest := p.DivMod(q); quotient.Degree() > 1 || !quotient.Mul(q).Add(rest).Equal(p) {
				t.Fatalf("%s by %s gives %s and %s", p.Key(), q.Key(), quotient.Key(), rest.Key())
			}
		}
		if got := evaluate(p.Substitute(atoms[0], q), values); got != evaluate(p, []int64{y, values[1], values[2]}) {
			t.Fatalf("substituting %s in %s is wrong at %v", q.Key(), p.Key(), values)
		}
	}
}

func TestOverflowIsNeverLost(t *testing.T) {
	for _, p := range []Poly{Const(Huge).Plus(1), Const(1 << 32).Scale(1 << 31), Const(-Huge - 1)} {
		if later := p.Scale(0).Plus(1); !p.Overflow || !later.Overflow || later.Affine() || later.IsConst() {
			t.Errorf("%+v passes for a number", p)
		}
	}
}
