// Package scev describes the integers and pointers of a region as polynomials in its loop counters
// and in values that are fixed while it runs.
//
// A polynomial always equals its value modulo the width of the type. That it is the value itself
// matters only where a value is widened, compared or divided; there the evolution is optimistic, and
// lists what it takes for granted as [Premises].
package scev

import (
	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// A Scope is the region for which values are described.
type Scope struct {
	Func   *flow.Func
	Region flow.Region
	// Boxed loops have no counter.
	Boxed map[*cfg.Loop]bool
	// Avoided blocks are taken never to run.
	Avoided map[*ir.Block]bool
	// Varying loads are not taken to be invariant.
	Varying map[*ir.Instr]bool
	// Local are the objects that the region makes and gives up itself. Each counts as one that is always there.
	Local map[ir.Value]bool
	// Lengths names, for a value that is the length of a row of some matrix, that matrix. All its rows
	// are taken to be equally long.
	Lengths map[*ir.Instr]string
	// Claimed blocks belong to other regions. Only those of their values that are used outside last.
	Claimed map[*ir.Block]bool
}

// An Expr describes an integer or a pointer.
type Expr struct {
	Poly
	Premises
	// Base is the term of a pointer that says which object it points into.
	Base *Atom
	// Scales are the factors by which the source multiplies values that vary. Unlike the coefficients
	// of the counters, they do not mix rows and columns when one loop starts where another is.
	Scales []Poly
	// signed and unsigned say that Poly is the very value, read that way.
	signed, unsigned bool
}

// An Evolution describes the values of one scope, on demand.
type Evolution struct {
	Scope
	blocks     map[*ir.Block]bool
	seenBefore map[*ir.Instr]bool
	atoms      map[atomKey]*Atom
	classes    map[ir.Value]*Class
	numbers    map[string]*Class

	// linear makes a parameter of each invariant value that is not affine.
	linear bool
	memo   map[memoKey]result
	// journal lists the keys of memo by age, to forget what was derived from a guess.
	journal []memoKey
	// fuel is how many more values may be described. Each guess has those that follow from it described
	// again, which in a tangle of loops would take exponential time.
	fuel int
}

type memoKey struct {
	value        ir.Value
	test, linear bool
}

type result struct {
	expr Expr
	test Test
}

const leastFuel, fuelPerInstruction = 2000, 16

// New returns the evolution of the values in s.
func New(s Scope) *Evolution {
	e := &Evolution{
		Scope: s, blocks: map[*ir.Block]bool{}, seenBefore: map[*ir.Instr]bool{}, atoms: map[atomKey]*Atom{},
		classes: map[ir.Value]*Class{}, numbers: map[string]*Class{}, memo: map[memoKey]result{}, fuel: leastFuel,
	}
	for _, b := range s.Region.Blocks {
		e.blocks[b], e.fuel = true, e.fuel+fuelPerInstruction*len(b.Instrs)
	}
	e.findClasses()
	return e
}

func (e *Evolution) remember(key memoKey, r result) {
	e.memo[key] = r
	e.journal = append(e.journal, key)
}

func (e *Evolution) forgetSince(mark int) {
	for _, key := range e.journal[mark:] {
		// A formula holds whatever was guessed.
		if x := e.memo[key].expr; key.test || !x.Affine() || len(x.Needs) > 0 || e.ClassOf(key.value) == nil {
			delete(e.memo, key)
		}
	}
	e.journal = e.journal[:mark]
}

// linearly runs f with products of parameters taken as parameters of their own.
func linearly[T Expr | Test](e *Evolution, f func() T) T {
	defer func(was bool) { e.linear = was }(e.linear)
	e.linear = true
	return f()
}

func (e *Evolution) bits(v ir.Value) int {
	if v.Type().Kind == ir.Pointer {
		return e.Func.Module.Layout.PointerBits()
	}
	return v.Type().Bits
}

// Describes reports whether values of type t have an evolution.
func Describes(t *ir.Type) bool {
	return t.Kind == ir.Int && t.Bits <= 64 || t.Kind == ir.Pointer && t.AddrSpace == 0
}

// Of describes v. What cannot be described is a Data atom.
func (e *Evolution) Of(v ir.Value) Expr {
	key := memoKey{value: v, linear: e.linear}
	if r, ok := e.memo[key]; ok {
		return r.expr
	}
	x, ok := e.describe(v)
	if !ok || x.Overflow || !x.checkable() || e.ClassOf(v) != nil && !e.plainEnough(x) {
		x = e.opaque(v)
	}
	e.remember(key, result{expr: x})
	return x
}

// Linear is [Evolution.Of], but makes parameters of their products if the result is then affine.
func (e *Evolution) Linear(v ir.Value) Expr {
	if x := e.Of(v); x.Affine() {
		return x
	}
	return linearly(e, func() Expr { return e.Of(v) })
}

// largeFactor is a coefficient beyond which narrow arithmetic is more likely a hash than a size.
const largeFactor = 1 << 16

// plainEnough reports whether the description of an invariant is better than a parameter of its own.
func (e *Evolution) plainEnough(x Expr) bool {
	for _, n := range x.Needs {
		for _, t := range n.Poly.Terms {
			if max(t.Coef, -t.Coef) > largeFactor {
				return false
			}
		}
	}
	return x.Static() && (x.Affine() || !e.linear && x.Multilinear())
}

func constant(n int64) Expr { return Expr{Poly: Const(n), signed: true, unsigned: n >= 0} }

func (e *Evolution) describe(v ir.Value) (Expr, bool) {
	if !Describes(v.Type()) {
		return Expr{}, false
	}
	if n, ok := ir.IntValue(v); ok {
		return constant(n), true
	}
	if class := e.ClassOf(v); class != nil && class.Value != v && e.Inside(v) && v.(*ir.Instr).Op == ir.Phi {
		x := e.Of(class.Value)
		x.Premises = x.with(Premises{Loads: class.Loads})
		return x, true
	}
	in := alias.Operation(v)
	if e.fuel--; in == nil || !e.transparent(v) || e.fuel < 0 {
		return Expr{}, false
	}
	switch {
	case v.Type().Bits == 1:
		t := e.Test(v)
		return Expr{Poly: e.choice(t.Cond, Const(1), Poly{}), Premises: t.Premises, unsigned: true}, true
	case in.Op == ir.Phi:
		return e.describePhi(in)
	case v.Type().Kind == ir.Pointer:
		return e.describePointer(in)
	}
	return e.describeInteger(v, in)
}

// transparent reports whether v may be described by its operands.
func (e *Evolution) transparent(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return !ok || in.Opaque == nil && (e.Inside(in) || in.Op != ir.Phi && e.visible(in))
}

// opaque describes v by an atom of its own.
func (e *Evolution) opaque(v ir.Value) Expr {
	class := e.ClassOf(v)
	isPointer := v.Type().Kind == ir.Pointer
	if class == nil || !Describes(v.Type()) || isUndefined(v) {
		if isPointer {
			return e.strayPointer(v)
		}
		a := e.data(v)
		return Expr{Poly: a.Poly(), signed: true, unsigned: a.Range.Lo >= 0}
	}
	bits := e.bits(v)
	a := e.param(class, bits == 1 || isPointer && bits < 64)
	x := Expr{Poly: a.Poly(), signed: !a.Unsigned, unsigned: a.Range.Lo >= 0}
	if e.Inside(v) {
		x.Loads = class.Loads
	}
	if isPointer {
		x.Base = a
	}
	return x
}

func isUndefined(v ir.Value) bool { return v.Ref() == "undef" || v.Ref() == "poison" }

// asSigned makes sure that the polynomial of x is its signed value.
func asSigned(x Expr, bits int) Expr {
	if x.IsConst() && bits < 64 {
		x.Poly = Const(x.Constant() << (64 - bits) >> (64 - bits))
		x.unsigned = x.Constant() >= 0
	} else if !x.signed {
		x.Poly, x.unsigned = x.wrapped(bits), x.unsigned && x.wrapped(bits).Equal(x.Poly)
		x.Premises = x.needing(x.Poly, SignedRange(bits))
	}
	x.signed = true
	return x
}

// asUnsigned makes sure that the polynomial of x is its unsigned value.
func (e *Evolution) asUnsigned(x Expr, bits int) Expr {
	a := x.Atom()
	switch {
	case x.unsigned:
	case x.IsConst() && bits < 64:
		x.Poly, x.signed = Const(x.Constant()&(1<<bits-1)), false
	case a != nil && a.Kind == Param && bits < 32 && bits == e.bits(a.Class.Value):
		x.Poly, x.signed = e.param(a.Class, true).Poly(), false
	case x.signed && x.Range().Lo >= 0:
	case x.signed:
		x.Premises = x.needing(x.Poly, Range{0, Huge})
	default:
		x.Poly = x.wrapped(bits)
		x.Premises = x.needing(x.Poly, UnsignedRange(bits))
	}
	x.unsigned = true
	return x
}

// Signed is [Evolution.Of] with the premise that the polynomial is the signed value.
func (e *Evolution) Signed(v ir.Value) Expr {
	if x := asSigned(e.Of(v), e.bits(v)); x.checkable() {
		return x
	}
	return asSigned(e.opaque(v), e.bits(v))
}

// Length describes v as a number of bytes.
func (e *Evolution) Length(v ir.Value) Expr {
	x := e.Of(v)
	if !x.Multilinear() {
		return Expr{Poly: e.data(v).Poly()}
	}
	return e.asUnsigned(x, e.bits(v))
}
