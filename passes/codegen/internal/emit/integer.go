package emit

import (
	"errors"
	"math"
	"math/big"
	"math/bits"

	"github.com/polly-go/polly-go/ir"
)

// ErrTooLarge is the panic of a computation that could overflow where there is no way back.
var ErrTooLarge = errors.New("a loop bound could overflow 64 bits")

// Catch, when deferred, turns the panic [ErrTooLarge] into an error.
func Catch(err *error) {
	r := recover()
	if cause, ok := r.(error); ok && errors.Is(cause, ErrTooLarge) {
		*err = cause
	} else if r != nil {
		panic(r)
	}
}

// Values below narrowLimit are held in i64, and those below wideLimit in i128.
const (
	narrowLimit = 1 << 62
	wideLimit   = 1 << 126
)

// An Int is an integer computed without overflow: its bound is known, and decides its width.
// Constant terms are kept apart, so that i+1 and i+2 are seen to be neighbours.
type Int struct {
	base   ir.Value // nil stands for 0
	offset int64    // 0 if base is an i128
	limit  float64  // at least |base| + |offset|; infinite once arithmetic wraps
}

// Number returns the constant n.
func Number(n int64) Int { return BigNumber(big.NewInt(n)) }

// BigNumber returns the constant n.
func BigNumber(n *big.Int) Int {
	size, _ := n.Float64()
	if size = math.Abs(size); size < narrowLimit {
		return Int{offset: n.Int64(), limit: size}
	}
	if size >= wideLimit {
		panic(ErrTooLarge)
	}
	return Int{base: &ir.Const{Typ: ir.IntType(128), Text: n.String()}, limit: size}
}

// Constant returns x if it is a constant.
func (x Int) Constant() (int64, bool) { return x.offset, x.base == nil }

// Minus returns x - y if that is a constant.
func (x Int) Minus(y Int) (int64, bool) { return x.offset - y.offset, x.base == y.base }

// Identity returns a key that is equal for values that were computed alike.
func (x Int) Identity() Int { return Int{base: x.base, offset: x.offset} }

func (x Int) isWide() bool { return x.base != nil && x.base.Type().Bits > 64 }

// Integer returns the value of an integer, or the address in a pointer. Poison becomes some number.
func (b *Builder) Integer(v ir.Value, unsigned bool) Int {
	if v.Type().Kind == ir.Pointer {
		v, unsigned = b.Cast(ir.PtrToInt, v, ir.IntType(b.Module.Layout.PointerBits())), true
	}
	v = b.Freeze(v)
	if v.Type().Bits > 64 {
		short := b.Cast(ir.Trunc, v, ir.IntType(62))
		b.Require(b.Compare("eq", v, b.extend(short, v.Type(), unsigned)))
		v = short
	}
	limit := math.Ldexp(1, v.Type().Bits)
	return Int{base: b.extend(v, typeFor(limit), unsigned), limit: limit}
}

func (b *Builder) extend(v ir.Value, to *ir.Type, unsigned bool) ir.Value {
	if unsigned {
		return b.Cast(ir.ZExt, v, to)
	}
	return b.Cast(ir.SExt, v, to)
}

func typeFor(limit float64) *ir.Type {
	if limit < narrowLimit {
		return ir.IntType(64)
	}
	return ir.IntType(128)
}

// Value returns x as an i64 or an i128.
func (b *Builder) Value(x Int) ir.Value {
	switch {
	case x.base == nil:
		return ir.IntConst(ir.IntType(64), x.offset)
	case x.offset == 0:
		return x.base
	}
	return b.Binary(ir.Add, x.base, ir.IntConst(ir.IntType(64), x.offset))
}

// valueFor returns x in the type that holds numbers up to limit.
func (b *Builder) valueFor(x Int, limit float64) ir.Value {
	return b.Resize(b.Value(x), typeFor(limit))
}

// Clamp requires that |x| is at most 2 to the power width, which is under 62.
func (b *Builder) Clamp(x Int, width int) Int {
	limit := int64(1) << width
	if x.limit <= float64(limit) {
		return x
	}
	v := b.Value(x)
	t := v.Type()
	b.Require(b.Compare("ule", b.Binary(ir.Add, v, ir.IntConst(t, limit)), ir.IntConst(t, 2*limit)))
	return Int{base: b.Resize(v, ir.IntType(64)), limit: float64(limit)}
}

// Sum returns x + y.
func (b *Builder) Sum(x, y Int) Int {
	if x.limit+y.limit >= wideLimit {
		x, y = b.Clamp(x, 61), b.Clamp(y, 61)
	}
	limit := x.limit + y.limit
	if limit >= narrowLimit {
		return Int{base: b.Binary(ir.Add, b.valueFor(x, limit), b.valueFor(y, limit)), limit: limit}
	}
	sum := b.WrappingSum(x, y)
	sum.limit = limit
	return sum
}

// Product returns x · y.
func (b *Builder) Product(x, y Int) Int {
	if x.limit*y.limit >= wideLimit {
		x, y = b.Clamp(x, 61), b.Clamp(y, 61)
	}
	limit := x.limit * y.limit
	if limit >= narrowLimit {
		return Int{base: b.Binary(ir.Mul, b.valueFor(x, limit), b.valueFor(y, limit)), limit: limit}
	}
	product := b.WrappingProduct(x, y)
	product.limit = limit
	return product
}

// Difference returns x - y.
func (b *Builder) Difference(x, y Int) Int { return b.Sum(x, b.Product(y, Number(-1))) }

// Wrap returns x modulo 2^64, which is enough for an address.
func (b *Builder) Wrap(x Int) Int {
	if x.isWide() {
		return Int{base: b.Resize(x.base, ir.IntType(64)), limit: math.Inf(1)}
	}
	return x
}

// WrappingSum returns x + y modulo 2^64.
func (b *Builder) WrappingSum(x, y Int) Int {
	x, y = b.Wrap(x), b.Wrap(y)
	sum := Int{base: x.base, offset: x.offset + y.offset, limit: math.Inf(1)}
	if x.base == nil {
		sum.base = y.base
	} else if y.base != nil {
		sum.base = b.Binary(ir.Add, x.base, y.base)
	}
	return sum
}

// WrappingProduct returns x · y modulo 2^64.
func (b *Builder) WrappingProduct(x, y Int) Int {
	if x, y = b.Wrap(x), b.Wrap(y); x.base == nil {
		x, y = y, x
	}
	if y.base != nil {
		return Int{base: b.Binary(ir.Mul, b.Value(x), b.Value(y)), limit: math.Inf(1)}
	}
	product := Int{offset: x.offset * y.offset, limit: math.Inf(1)}
	if x.base != nil && y.offset == 1 {
		product.base = x.base
	} else if x.base != nil && y.offset != 0 {
		product.base = b.Binary(ir.Mul, x.base, b.Value(y))
	}
	return product
}

// Divide returns x / divisor, rounded down if floor is set and else toward zero, and the remainder
// of that division. The divisor is positive, and outside a guard a constant.
func (b *Builder) Divide(x, divisor Int, floor bool) (quotient, remainder Int) {
	n, small := divisor.Constant()
	power, least := small && n&(n-1) == 0, int64(1)
	if small {
		least = n
	}
	if !power && b.Fail != nil {
		// A division of i128 would call a library that not every program links.
		x, divisor = b.Clamp(x, 61), b.Clamp(divisor, 61)
	}
	limit := max(x.limit, divisor.limit)
	v, by := b.valueFor(x, limit), b.valueFor(divisor, limit)
	var q ir.Value
	if power && floor {
		q = b.Binary(ir.AShr, v, ir.IntConst(v.Type(), int64(bits.TrailingZeros64(uint64(n)))))
	} else if q = b.Binary(ir.SDiv, v, by); floor {
		negative := b.Compare("slt", b.Binary(ir.SRem, v, by), ir.Zero(v.Type()))
		q = b.Binary(ir.Add, q, b.Cast(ir.SExt, negative, v.Type()))
	}
	return b.bounded(q, x.limit/float64(least)+1), b.bounded(b.Binary(ir.Sub, v, b.Binary(ir.Mul, q, by)), divisor.limit)
}

func (b *Builder) bounded(v ir.Value, limit float64) Int {
	return Int{base: b.Resize(v, typeFor(limit)), limit: limit}
}

// Test returns icmp pred x, y for a signed predicate or eq.
func (b *Builder) Test(pred string, x, y Int) ir.Value {
	if d, ok := x.Minus(y); ok {
		holds := map[string]bool{"eq": d == 0, "sle": d <= 0, "slt": d < 0, "sge": d >= 0, "sgt": d > 0}[pred]
		return Truth(holds)
	}
	limit := max(x.limit, y.limit)
	return b.Compare(pred, b.valueFor(x, limit), b.valueFor(y, limit))
}

// Truth returns the i1 constant.
func Truth(holds bool) ir.Value {
	if holds {
		return ir.IntConst(ir.IntType(1), 1)
	}
	return ir.IntConst(ir.IntType(1), 0)
}

// Either returns cond ? x : y.
func (b *Builder) Either(cond ir.Value, x, y Int) Int {
	if n, ok := ir.IntValue(cond); ok {
		if n != 0 {
			return x
		}
		return y
	}
	limit := max(x.limit, y.limit)
	return Int{base: b.Select(cond, b.valueFor(x, limit), b.valueFor(y, limit)), limit: limit}
}

// Min returns the smaller of x and y.
func (b *Builder) Min(x, y Int) Int { return b.Either(b.Test("slt", x, y), x, y) }

// Max returns the larger of x and y.
func (b *Builder) Max(x, y Int) Int { return b.Either(b.Test("sgt", x, y), x, y) }

// Within returns the i64 v, which the caller knows to be no larger in size than one of the bounds.
func Within(v ir.Value, bounds ...Int) Int {
	x := Int{base: v}
	for _, bound := range bounds {
		x.limit = max(x.limit, bound.limit)
	}
	return x
}
