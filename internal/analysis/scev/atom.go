package scev

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// An AtomKind says what an [Atom] stands for.
type AtomKind int

// The kinds of atom.
const (
	// Counter counts the iterations of Loop from 0. After the loop it keeps its last value.
	Counter AtomKind = iota
	// Param is the invariant Class. A pointer stands for its address.
	Param
	// Data is a Value about which only its range is known. No other atom holds one.
	Data
	// Min and Max take two Args.
	Min
	Max
	// Floor and Quot divide Args[0] by the positive Divisor, rounding down and toward zero.
	Floor
	Quot
	// Choice is Args[0] where Cond holds, else Args[1].
	Choice
)

// An Atom is a factor that polynomials do not look into. Equal atoms are the same object.
type Atom struct {
	ID    int
	Kind  AtomKind
	Loop  *cfg.Loop
	Class *Class
	Value ir.Value
	// Unsigned says that a Param is read as unsigned.
	Unsigned bool
	Args     []Poly
	Divisor  int64
	Cond     *Cond

	Range Range
	// Varies says that the atom depends on a counter or on data; Affine that isl can express it.
	Varies, Affine bool
	// weight counts the operations in the atom.
	weight int
}

// maxWeight bounds the operations in an atom, each of which may double the pieces of its isl form.
const maxWeight = 12

// Poly returns the polynomial that is just a.
func (a *Atom) Poly() Poly { return Term{1, []*Atom{a}}.Poly() }

func (a *Atom) operands() []Poly {
	if a.Cond == nil {
		return a.Args
	}
	return slices.Concat(a.Args, a.Cond.Polys())
}

type atomKey struct {
	kind     AtomKind
	loop     *cfg.Loop
	class    *Class
	value    ir.Value
	unsigned bool
	text     string
}

func (e *Evolution) intern(a Atom, text string) *Atom {
	key := atomKey{a.Kind, a.Loop, a.Class, a.Value, a.Unsigned, text}
	if e.atoms[key] == nil {
		a.ID = len(e.atoms)
		e.atoms[key] = &a
	}
	return e.atoms[key]
}

// Counter returns the atom that counts the iterations of l.
func (e *Evolution) Counter(l *cfg.Loop) *Atom {
	return e.intern(Atom{Kind: Counter, Loop: l, Range: Range{0, Huge}, Varies: true, Affine: true}, "")
}

// NewCounter returns a counter that belongs to no loop of the source.
func (e *Evolution) NewCounter() *Atom {
	return e.intern(Atom{Kind: Counter, Range: Range{0, Huge}, Varies: true, Affine: true}, fmt.Sprint(len(e.atoms)))
}

// NewBase returns a base that is like the parameter a, but equals no other.
func (e *Evolution) NewBase(a *Atom) *Atom { return e.intern(*a, fmt.Sprint(len(e.atoms))) }

// rangeDepth is how many operations deep the range of an opaque value is derived.
const rangeDepth = 3

func (e *Evolution) param(class *Class, unsigned bool) *Atom {
	r := e.signedRangeOf(class.Value, rangeDepth)
	if unsigned = unsigned && r.Lo < 0; unsigned {
		r = UnsignedRange(e.bits(class.Value))
	} else if !class.Outside {
		// What is computed ahead of the region may see zero for a load that the region would skip.
		r = r.hull(Range{})
	}
	return e.intern(Atom{Kind: Param, Class: class, Unsigned: unsigned, Range: r, Affine: true}, "")
}

func (e *Evolution) data(v ir.Value) *Atom {
	return e.intern(Atom{Kind: Data, Value: v, Range: e.signedRangeOf(v, rangeDepth), Varies: true}, "")
}

// operation returns an atom with operands. The result overflows if they hold data or are too large.
func (e *Evolution) operation(a Atom) Poly {
	a.Affine, a.weight = true, 1
	text := fmt.Sprint(a.Divisor, a.Cond.key())
	for _, p := range a.operands() {
		if !p.Static() {
			return Poly{Overflow: true}
		}
		a.Varies, a.Affine = a.Varies || !p.Invariant(), a.Affine && p.Affine()
		for _, factor := range p.Factors() {
			a.weight += factor.weight
		}
		text += ";" + p.Key()
	}
	if a.weight > maxWeight {
		return Poly{Overflow: true}
	}
	return e.intern(a, text).Poly()
}

func (e *Evolution) extreme(kind AtomKind, a, b Poly) Poly {
	if gap := a.Sub(b).Range(); gap.Lo >= 0 || gap.Hi <= 0 {
		if (gap.Lo >= 0) == (kind == Max) {
			return a
		}
		return b
	}
	if a.IsConst() || !b.IsConst() && a.Key() > b.Key() {
		a, b = b, a
	}
	x, y := a.Range(), b.Range()
	r := Range{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	if kind == Max {
		r = Range{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	}
	return e.operation(Atom{Kind: kind, Args: []Poly{a, b}, Range: r})
}

// divide returns p / divisor, rounded as kind says.
func (e *Evolution) divide(kind AtomKind, p Poly, divisor int64) Poly {
	if q, ok := p.Shrink(divisor); ok {
		return q
	}
	if p.IsConst() && kind == Quot {
		return Const(p.Constant() / divisor)
	}
	if p.Range().Lo >= 0 {
		kind = Floor
	}
	var whole Poly
	if kind == Floor {
		multiples := p.Filter(func(t Term) bool { return t.Coef%divisor == 0 })
		whole, _ = multiples.Shrink(divisor)
		p = p.Sub(multiples)
		if p.IsConst() {
			return whole.Plus(FloorDiv(p.Constant(), divisor))
		}
	}
	r := p.Range()
	if r.Lo > -Huge {
		r.Lo = FloorDiv(r.Lo, divisor)
	}
	if r.Hi < Huge {
		r.Hi /= divisor
	}
	return whole.Add(e.operation(Atom{Kind: kind, Args: []Poly{p}, Divisor: divisor, Range: r}))
}

func (e *Evolution) remainder(kind AtomKind, p Poly, divisor int64) Poly {
	return p.Sub(e.divide(kind, p, divisor).Scale(divisor))
}

// FloorDiv divides by a positive number and rounds down.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// choice returns a where c holds and b elsewhere.
func (e *Evolution) choice(c *Cond, a, b Poly) Poly {
	switch {
	case c.IsTrue(), a.Equal(b):
		return a
	case c.IsFalse():
		return b
	case c.Op == Not:
		return e.choice(c.Args[0], b, a)
	case c.Op == Unknown:
		return Poly{Overflow: true}
	}
	if agreeWhere(c, a, b) {
		return b
	}
	if agreeWhere(c.Negate(), a, b) {
		return a
	}
	if c.Op == NonNegative {
		for _, slack := range []int64{0, 1} {
			if c.A.Plus(slack).Equal(a.Sub(b)) {
				return e.extreme(Max, a, b)
			}
			if c.A.Plus(slack).Equal(b.Sub(a)) {
				return e.extreme(Min, a, b)
			}
		}
	}
	shared := a.Filter(func(t Term) bool {
		return slices.ContainsFunc(b.Terms, func(u Term) bool { return t.Poly().Equal(u.Poly()) })
	})
	a, b = a.Sub(shared), b.Sub(shared)
	// In a flat index, a step of one row that is taken or not is a choice of the row's number.
	if step := a.Add(b); (a.IsZero() || b.IsZero()) && len(step.Terms) == 1 && !step.IsConst() && step.Invariant() && !shared.Affine() {
		rows := func(p Poly) Poly { return Const(int64(len(p.Terms))) }
		return shared.Add(step.Mul(e.choice(c, rows(a), rows(b))))
	}
	// A factor that both have, such as the size of an element, stays in sight.
	factor := max(GCD(a.Content(), b.Content()), 1)
	a, _ = a.Shrink(factor)
	b, _ = b.Shrink(factor)
	return shared.Add(e.operation(Atom{Kind: Choice, Cond: c, Args: []Poly{a, b}, Range: a.Range().hull(b.Range())}).Scale(factor))
}

// agreeWhere reports whether c pins an atom to a value at which a and b are equal. LLVM leaves such
// choices when it simplifies i·n on the path where i is 0.
func agreeWhere(c *Cond, a, b Poly) bool {
	if c.Op != Zero && (c.Op != NonNegative || c.A.Range().Hi != 0) {
		return false
	}
	return slices.ContainsFunc(c.A.Factors(), func(x *Atom) bool {
		sign := c.A.Coefficient(x)
		if !sign.Positive().Equal(Const(1)) {
			return false
		}
		value := x.Poly().Sub(c.A.Mul(sign))
		return a.Substitute(x, value).Equal(b.Substitute(x, value))
	})
}
