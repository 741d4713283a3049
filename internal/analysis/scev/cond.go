package scev

import (
	"fmt"
	"slices"
)

// A CondOp is the operation of a [Cond].
type CondOp int

// The operations.
const (
	// Unknown depends on data. No other condition holds one.
	Unknown CondOp = iota
	// NonNegative is A ≥ 0, Zero is A = 0, and Below is 0 ≤ A < B.
	NonNegative
	Zero
	Below
	// And without Args is true, and Or false.
	And
	Or
	Not
)

// A Cond is a truth value that depends on counters and parameters. It is never modified.
type Cond struct {
	Op   CondOp
	A, B Poly
	Args []*Cond
	// size counts the comparisons in it.
	size int
}

// maxComparisons bounds a condition, which paths through a function could make exponential.
const maxComparisons = 64

func truth(holds bool) *Cond {
	if holds {
		return &Cond{Op: And}
	}
	return &Cond{Op: Or}
}

// IsTrue reports whether c always holds.
func (c *Cond) IsTrue() bool { return c.Op == And && len(c.Args) == 0 }

// IsFalse reports whether c never holds.
func (c *Cond) IsFalse() bool { return c.Op == Or && len(c.Args) == 0 }

func comparison(op CondOp, a, b Poly) *Cond {
	if !a.Static() || !b.Static() {
		return &Cond{}
	}
	return &Cond{Op: op, A: a, B: b, size: 1}
}

// AtLeast returns the condition a ≥ b.
func AtLeast(a, b Poly) *Cond {
	gap := a.Sub(b)
	if gap.IsConst() {
		return truth(gap.Constant() >= 0)
	}
	return comparison(NonNegative, gap, Poly{})
}

func equal(a, b Poly) *Cond {
	gap := a.Sub(b)
	if gap.IsConst() {
		return truth(gap.IsZero())
	}
	if gap.Range().Lo == 0 {
		return AtLeast(Poly{}, gap)
	}
	return comparison(Zero, gap, Poly{})
}

func below(a, b Poly) *Cond {
	if a.Range().Lo >= 0 {
		return AtLeast(b, a.Plus(1))
	}
	return comparison(Below, a, b)
}

// Negate returns the opposite of c.
func (c *Cond) Negate() *Cond {
	switch c.Op {
	case Unknown:
		return c
	case NonNegative:
		return AtLeast(Const(-1), c.A)
	case Not:
		return c.Args[0]
	case And, Or:
		args := make([]*Cond, len(c.Args))
		for i, arg := range c.Args {
			args[i] = arg.Negate()
		}
		return combine(And+Or-c.Op, args...)
	}
	return &Cond{Op: Not, Args: []*Cond{c}, size: 1}
}

func combine(op CondOp, args ...*Cond) *Cond {
	c := &Cond{Op: op}
	for _, arg := range args {
		switch {
		case arg.Op == Unknown:
			return arg
		case arg.Op == op:
			c.Args = append(c.Args, arg.Args...)
		case arg.IsTrue(), arg.IsFalse():
			return arg
		default:
			c.Args = append(c.Args, arg)
		}
		c.size += arg.size
	}
	switch {
	case c.size > maxComparisons:
		return &Cond{}
	case len(c.Args) == 1:
		return c.Args[0]
	}
	return c
}

// Polys lists the polynomials that c compares.
func (c *Cond) Polys() []Poly {
	if c.Args == nil {
		return []Poly{c.A, c.B}
	}
	var polys []Poly
	for _, arg := range c.Args {
		polys = append(polys, arg.Polys()...)
	}
	return polys
}

func (c *Cond) all(test func(Poly) bool) bool {
	return c.Op != Unknown && !slices.ContainsFunc(c.Polys(), func(p Poly) bool { return !test(p) })
}

// Affine reports whether isl can express c.
func (c *Cond) Affine() bool { return c.all(Poly.Affine) }

// Invariant reports whether c has one value throughout the region.
func (c *Cond) Invariant() bool { return c.all(Poly.Invariant) }

func (c *Cond) key() string {
	if c == nil {
		return ""
	}
	text := fmt.Sprintf("(%d %s,%s", c.Op, c.A.Key(), c.B.Key())
	for _, arg := range c.Args {
		text += arg.key()
	}
	return text + ")"
}

// A Need says that a polynomial must lie in a range, wherever If holds; a nil If always does.
type Need struct {
	Poly  Poly
	Range Range
	If    *Cond
}

// Key returns a text that only equal needs share.
func (n Need) Key() string { return fmt.Sprint(n.Poly.Key(), n.Range, n.If.key()) }

// Premises are what an [Expr] or a [Test] takes for granted at the place where it is used.
type Premises struct {
	Needs []Need
	// Loads are taken to be invariant.
	Loads []*Class
}

func (p Premises) with(others ...Premises) Premises {
	p = Premises{slices.Clip(p.Needs), slices.Clip(p.Loads)}
	for _, q := range others {
		for _, n := range q.Needs {
			same := func(m Need) bool { return m.Range == n.Range && m.If == n.If && m.Poly.Equal(n.Poly) }
			if !slices.ContainsFunc(p.Needs, same) {
				p.Needs = append(p.Needs, n)
			}
		}
		for _, load := range q.Loads {
			if !slices.Contains(p.Loads, load) {
				p.Loads = append(p.Loads, load)
			}
		}
	}
	return p
}

// smallData is the width in bits of data whose whole range is allowed for.
const smallData = 16

// needing adds that poly lies in r, unless that is plain.
func (p Premises) needing(poly Poly, r Range) Premises {
	if known := poly.Range(); known.within(r) {
		return p
	}
	// Small data that is not negative must fit at both of its ends.
	data := slices.DeleteFunc(poly.Factors(), func(a *Atom) bool { return a.Kind != Data })
	for _, a := range data {
		if len(data) <= 3 && a.Range.within(UnsignedRange(smallData)) && poly.Coefficient(a).Static() {
			return p.needing(poly.Substitute(a, Const(a.Range.Lo)), r).needing(poly.Substitute(a, Const(a.Range.Hi)), r)
		}
	}
	return p.with(Premises{Needs: []Need{{Poly: poly, Range: r}}})
}

// onlyIf limits the needs to where c holds.
func (p Premises) onlyIf(c *Cond) Premises {
	if !c.Affine() || c.IsTrue() {
		return p
	}
	needs := slices.Clone(p.Needs)
	for i := range needs {
		if needs[i].If == nil {
			needs[i].If = c
		}
	}
	return Premises{needs, p.Loads}
}

// maxNeeds bounds the premises of one value, which a long chain of conversions would pile up.
const maxNeeds = 32

// checkable reports whether a guard can test the needs, and none is plainly false.
func (p Premises) checkable() bool {
	return len(p.Needs) <= maxNeeds && !slices.ContainsFunc(p.Needs, func(n Need) bool { return !n.Poly.Multilinear() || n.Poly.IsConst() && n.If == nil })
}

// Multilinear reports whether p is static and no term multiplies two atoms that vary, even inside an atom.
func (p Poly) Multilinear() bool {
	for _, t := range p.Terms {
		varying := 0
		for _, a := range t.Atoms {
			if a.Varies {
				varying++
			}
			unfolds := (a.Kind == Min || a.Kind == Max) && len(t.Atoms) == 1 && a.Args[0].Multilinear() && a.Args[1].Multilinear()
			if !a.Affine && !unfolds {
				return false
			}
		}
		if varying > 1 {
			return false
		}
	}
	return !p.Overflow
}

// A Test is the truth value of an i1 or of taking an edge, given its premises.
type Test struct {
	*Cond
	Premises
}

func (t Test) negate() Test { return Test{t.Negate(), t.Premises} }

// both is t && u, in which u matters only if t holds; either is t || u.
func both(t, u Test) Test {
	return Test{combine(And, t.Cond, u.Cond), t.with(u.onlyIf(t.Cond))}
}

func either(t, u Test) Test { return both(t.negate(), u.negate()).negate() }
