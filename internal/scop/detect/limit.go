package detect

import (
	"cmp"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A LimitOp is the operation of a [Limit].
type LimitOp int

// The operations.
const (
	// Least and Greatest are the extremes of Expr, a multilinear formula, where Block runs.
	Least LimitOp = iota
	Greatest
	// LeastLoaded and GreatestLoaded are those of what Load gives.
	LeastLoaded
	GreatestLoaded
	Sum
	Product
	Minimum
	Maximum
	// Quotient rounds down, and has a positive divisor.
	Quotient
)

// A Limit is one end of a [Span], as a formula that the guard can evaluate.
type Limit struct {
	Op    LimitOp
	Args  []*Limit
	Expr  scev.Expr
	Block *ir.Block
	Load  *Reference
}

func number(n int64) *Limit { return &Limit{Expr: scev.Expr{Poly: scev.Const(n)}} }

func (l *Limit) constant() (int64, bool) {
	return l.Expr.Constant(), l.Op == Least && l.Expr.IsConst() && l.Block == nil
}

func exactly(l *Limit) Span { return Span{Lo: l, Hi: l} }

func formula(x scev.Expr, block *ir.Block) Span {
	switch {
	case x.IsConst() && len(x.Needs)+len(x.Loads) == 0:
		return exactly(number(x.Constant()))
	case x.Invariant():
		return exactly(&Limit{Op: Least, Expr: x, Block: block})
	}
	return Span{Lo: &Limit{Op: Least, Expr: x, Block: block}, Hi: &Limit{Op: Greatest, Expr: x, Block: block}}
}

// strict is open if either operand is, and lenient only if both are.
func strict(op LimitOp, x, y *Limit) *Limit {
	if x == nil || y == nil {
		return nil
	}
	if x == y && (op == Minimum || op == Maximum) {
		return x
	}
	for _, pair := range [][2]*Limit{{x, y}, {y, x}} {
		if n, ok := pair[0].constant(); ok && (op == Sum && n == 0 || op == Product && n == 1) {
			return pair[1]
		}
	}
	return &Limit{Op: op, Args: []*Limit{x, y}}
}

func lenient(op LimitOp, x, y *Limit) *Limit { return cmp.Or(strict(op, x, y), x, y) }

func (s Span) plus(t Span) Span {
	if s.Lo == s.Hi && t.Lo == t.Hi {
		return exactly(strict(Sum, s.Lo, t.Lo))
	}
	return Span{Lo: strict(Sum, s.Lo, t.Lo), Hi: strict(Sum, s.Hi, t.Hi)}
}

func (s Span) minus(t Span) Span { return s.plus(t.times(exactly(number(-1)))) }

func (s Span) times(t Span) Span {
	if s.Lo == s.Hi {
		s, t = t, s
	}
	if t.Lo != t.Hi || t.Lo == nil {
		return s.timesEnd(t.Lo).hull(s.timesEnd(t.Hi))
	}
	return s.timesEnd(t.Lo)
}

func (s Span) timesEnd(factor *Limit) Span {
	if factor == nil {
		return Span{}
	}
	low, high := strict(Product, s.Lo, factor), strict(Product, s.Hi, factor)
	switch n, known := factor.constant(); {
	case s.Lo == s.Hi:
		return exactly(low)
	case !known:
		return Span{Lo: strict(Minimum, low, high), Hi: strict(Maximum, low, high)}
	case n < 0:
		return Span{Lo: high, Hi: low}
	}
	return Span{Lo: low, Hi: high}
}

// over divides by a positive number, and rounds down or toward zero.
func (s Span) over(divisor *Limit) Span {
	// The guard evaluates all of a check, also where a divisor proves not to be positive.
	divisor = strict(Maximum, divisor, number(1))
	return Span{Lo: strict(Quotient, s.Lo, divisor), Hi: strict(Maximum, strict(Quotient, s.Hi, divisor), number(0))}
}

// hull holds both spans, and meet what both hold.
func (s Span) hull(t Span) Span {
	return Span{Lo: strict(Minimum, s.Lo, t.Lo), Hi: strict(Maximum, s.Hi, t.Hi)}
}
func (s Span) meet(t Span) Span {
	return Span{Lo: lenient(Maximum, s.Lo, t.Lo), Hi: lenient(Minimum, s.Hi, t.Hi)}
}

// least and greatest hold the lesser and the greater of a value from each.
func (s Span) least(t Span) Span {
	return Span{Lo: strict(Minimum, s.Lo, t.Lo), Hi: lenient(Minimum, s.Hi, t.Hi)}
}
func (s Span) greatest(t Span) Span {
	return Span{Lo: lenient(Maximum, s.Lo, t.Lo), Hi: strict(Maximum, s.Hi, t.Hi)}
}

// Walk visits each limit that a span is made of, once.
func (s *Span) Walk(visit func(*Limit)) {
	seen := map[*Limit]bool{}
	var walk func(limits ...*Limit)
	walk = func(limits ...*Limit) {
		for _, l := range limits {
			if !seen[l] {
				seen[l] = true
				visit(l)
				walk(l.Args...)
			}
		}
	}
	walk(s.Lo, s.Hi)
	for _, need := range s.Needs {
		walk(need[:]...)
	}
}
