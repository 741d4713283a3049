package scev

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Term is a coefficient times a product of atoms, which are sorted by ID.
type Term struct {
	Coef  int64
	Atoms []*Atom
}

// A Poly is a polynomial over atoms with integer coefficients. It is never modified; its zero value is 0.
type Poly struct {
	// Terms are sorted from the highest degree down, so the constant comes last.
	Terms []Term
	// Overflow says that the polynomial grew too large, and means nothing.
	Overflow bool
}

const (
	maxTerms  = 48
	maxDegree = 6
)

// Const returns the polynomial n.
func Const(n int64) Poly { return Term{Coef: n}.Poly() }

// Poly returns the polynomial that has just this term.
func (t Term) Poly() Poly {
	if t.Coef == 0 {
		return Poly{}
	}
	return Poly{Terms: []Term{t}, Overflow: t.Coef == math.MinInt64}
}

func compareTerms(a, b Term) int {
	return cmp.Or(len(b.Atoms)-len(a.Atoms), slices.CompareFunc(a.Atoms, b.Atoms, compareAtoms))
}

func compareAtoms(a, b *Atom) int { return a.ID - b.ID }

func collect(terms []Term, overflow bool) Poly {
	slices.SortFunc(terms, compareTerms)
	var sums []Term
	for _, t := range terms {
		if n := len(sums); n > 0 && compareTerms(sums[n-1], t) == 0 {
			var ok bool
			sums[n-1].Coef, ok = checkedAdd(sums[n-1].Coef, t.Coef)
			overflow = overflow || !ok
		} else {
			sums = append(sums, t)
		}
	}
	sums = slices.DeleteFunc(sums, func(t Term) bool { return t.Coef == 0 })
	if overflow || len(sums) > maxTerms || len(sums) > 0 && len(sums[0].Atoms) > maxDegree {
		return Poly{Overflow: true}
	}
	return Poly{Terms: sums}
}

// checkedAdd and checkedMul count math.MinInt64 as an overflow, so that every result can be negated.
func checkedAdd(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0) && sum != math.MinInt64
}

func checkedMul(a, b int64) (int64, bool) {
	product := a * b
	return product, a == 0 || product/a == b && product != math.MinInt64
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly {
	return collect(slices.Concat(p.Terms, q.Terms), p.Overflow || q.Overflow)
}

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Scale(-1)) }

// Plus returns p + n.
func (p Poly) Plus(n int64) Poly { return p.Add(Const(n)) }

// Scale returns p · n.
func (p Poly) Scale(n int64) Poly { return p.Mul(Const(n)) }

// Mul returns p · q.
func (p Poly) Mul(q Poly) Poly {
	overflow := p.Overflow || q.Overflow
	var terms []Term
	for _, a := range p.Terms {
		for _, b := range q.Terms {
			coef, ok := checkedMul(a.Coef, b.Coef)
			overflow = overflow || !ok
			atoms := slices.Concat(a.Atoms, b.Atoms)
			slices.SortFunc(atoms, compareAtoms)
			terms = append(terms, Term{coef, atoms})
		}
	}
	return collect(terms, overflow)
}

// Over returns t / divisor if that is a term.
func (t Term) Over(divisor Term) (Term, bool) {
	atoms := slices.Clone(t.Atoms)
	for _, a := range divisor.Atoms {
		i := slices.Index(atoms, a)
		if i < 0 {
			return Term{}, false
		}
		atoms = slices.Delete(atoms, i, i+1)
	}
	return Term{t.Coef / divisor.Coef, atoms}, t.Coef%divisor.Coef == 0
}

// DivMod returns a quotient of degree at most 1 and the rest, so that p = quotient · divisor + rest.
// The divisor must not be zero.
func (p Poly) DivMod(divisor Poly) (quotient, rest Poly) {
	for rest = p; ; {
		var part Poly
		for _, t := range rest.Terms {
			if q, ok := t.Over(divisor.Terms[0]); ok && len(q.Atoms) <= 1 {
				part = q.Poly()
				break
			}
		}
		if part.IsZero() {
			return quotient, rest
		}
		quotient, rest = quotient.Add(part), rest.Sub(part.Mul(divisor))
	}
}

// Shrink returns p / n if n divides every coefficient.
func (p Poly) Shrink(n int64) (Poly, bool) {
	if n == 0 || p.Overflow || p.Content()%n != 0 {
		return p, false
	}
	terms := slices.Clone(p.Terms)
	for i := range terms {
		terms[i].Coef /= n
	}
	return Poly{Terms: terms}, true
}

// Content returns the greatest common divisor of the coefficients.
func (p Poly) Content() int64 {
	var g int64
	for _, t := range p.Terms {
		g = GCD(g, t.Coef)
	}
	return g
}

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// Filter returns the sum of the terms that keep accepts.
func (p Poly) Filter(keep func(Term) bool) Poly {
	return Poly{slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool { return !keep(t) }), p.Overflow}
}

// Coefficient returns what multiplies a in the terms that have it.
func (p Poly) Coefficient(a *Atom) Poly {
	var terms []Term
	for _, t := range p.Terms {
		if q, ok := t.Over(Term{1, []*Atom{a}}); ok {
			terms = append(terms, q)
		}
	}
	return collect(terms, p.Overflow)
}

// Substitute replaces each factor a by with. It does not look inside other atoms.
func (p Poly) Substitute(a *Atom, with Poly) Poly {
	coefficient := p.Coefficient(a)
	if coefficient.IsZero() {
		return p
	}
	rest := p.Filter(func(t Term) bool { return !slices.Contains(t.Atoms, a) })
	return rest.Add(coefficient.Substitute(a, with).Mul(with))
}

// wrapped returns a polynomial that equals p modulo 2^bits, in which a coefficient just under that
// power has become the small negative number that it stands for.
func (p Poly) wrapped(bits int) Poly {
	if bits > 62 {
		return p
	}
	terms, power := slices.Clone(p.Terms), int64(1)<<bits
	for i, t := range terms {
		if low := t.Coef & (power - 1); low >= power-power/4 {
			terms[i].Coef = low - power
		}
	}
	return collect(terms, p.Overflow)
}

// Positive returns p or -p, whichever starts with a positive coefficient.
func (p Poly) Positive() Poly {
	if !p.IsZero() && p.Terms[0].Coef < 0 {
		return p.Scale(-1)
	}
	return p
}

// Size returns p or -p, whichever is more likely to be a size. Where signs are mixed, as in hi - lo
// or 620 - n, that is the one that the source wrote.
func (p Poly) Size() Poly {
	const smallMargin = 8
	if slices.ContainsFunc(p.Terms, func(t Term) bool {
		return t.Coef > 0 && (len(t.Atoms) > 0 || t.Coef > smallMargin*p.Plus(-t.Coef).Content())
	}) {
		return p
	}
	return p.Positive()
}

// IsZero reports whether p has no terms.
func (p Poly) IsZero() bool { return len(p.Terms) == 0 }

// Degree returns the number of atoms in the longest product.
func (p Poly) Degree() int {
	if p.IsZero() {
		return 0
	}
	return len(p.Terms[0].Atoms)
}

// Constant returns the term that has no atoms.
func (p Poly) Constant() int64 {
	if n := len(p.Terms); n > 0 && len(p.Terms[n-1].Atoms) == 0 {
		return p.Terms[n-1].Coef
	}
	return 0
}

// IsConst reports whether p is a number.
func (p Poly) IsConst() bool { return p.Degree() == 0 && !p.Overflow }

// Atom returns the atom that p is, or nil.
func (p Poly) Atom() *Atom {
	if len(p.Terms) == 1 && p.Terms[0].Coef == 1 && p.Degree() == 1 {
		return p.Terms[0].Atoms[0]
	}
	return nil
}

// Factors lists the distinct atoms in the terms of p, sorted by ID.
func (p Poly) Factors() []*Atom {
	var atoms []*Atom
	for _, t := range p.Terms {
		atoms = append(atoms, t.Atoms...)
	}
	slices.SortFunc(atoms, compareAtoms)
	return slices.Compact(atoms)
}

func (p Poly) any(test func(*Atom) bool) bool {
	return slices.ContainsFunc(p.Terms, func(t Term) bool { return slices.ContainsFunc(t.Atoms, test) })
}

// Has reports whether test accepts an atom of p, or one inside such an atom.
func (p Poly) Has(test func(*Atom) bool) bool {
	return p.any(func(a *Atom) bool {
		return test(a) || slices.ContainsFunc(a.operands(), func(q Poly) bool { return q.Has(test) })
	})
}

// Invariant reports whether p has one value throughout the region.
func (p Poly) Invariant() bool { return !p.Overflow && !p.any(func(a *Atom) bool { return a.Varies }) }

// Static reports whether p depends on nothing but counters and parameters.
func (p Poly) Static() bool {
	return !p.Overflow && !p.any(func(a *Atom) bool { return a.Kind == Data })
}

// Affine reports whether p is a piecewise quasi-affine function of counters and parameters.
func (p Poly) Affine() bool {
	return !p.Overflow && p.Degree() <= 1 && !p.any(func(a *Atom) bool { return !a.Affine })
}

// Computable reports whether a formula can give the value of p: its atoms are affine, or minima and maxima of such formulas.
func (p Poly) Computable() bool {
	return !p.Overflow && !p.any(func(a *Atom) bool {
		unfolds := (a.Kind == Min || a.Kind == Max) && a.Args[0].Computable() && a.Args[1].Computable()
		return !a.Affine && !unfolds
	})
}

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool {
	same := func(a, b Term) bool { return a.Coef == b.Coef && compareTerms(a, b) == 0 }
	return !p.Overflow && !q.Overflow && slices.EqualFunc(p.Terms, q.Terms, same)
}

// Key returns a text that only equal polynomials share.
func (p Poly) Key() string {
	return p.Format(func(a *Atom) string { return "#" + strconv.Itoa(a.ID) })
}

// Format writes p with the given names for its atoms.
func (p Poly) Format(name func(*Atom) string) string {
	var parts []string
	for _, t := range p.Terms {
		var factors []string
		if size := max(t.Coef, -t.Coef); size != 1 || len(t.Atoms) == 0 {
			factors = append(factors, strconv.FormatInt(size, 10))
		}
		for _, a := range t.Atoms {
			factors = append(factors, name(a))
		}
		sign := " + "
		if t.Coef < 0 {
			sign = " - "
		}
		parts = append(parts, sign, strings.Join(factors, "*"))
	}
	if parts == nil {
		return "0"
	}
	parts[0] = strings.Trim(parts[0], " +")
	return strings.Join(parts, "")
}
