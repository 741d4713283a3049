package loopgen

import (
	"cmp"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// An operator is defined for all operands, so that shrinking may replace any of them.
type operator int

const (
	add operator = iota + 1
	subtract
	multiply
	divide
	least
	leastOfThree
	// choose is $1 < $2 ? $3 : $4.
	choose
	distance

	// Of reals only.
	negate
	absolute
	root
	floor
	// nearest rounds by way of an integer.
	nearest
	cosine
	// square is a call of pow, which only an optimizing compiler makes a product.
	square
	// greaterOrOld is $1 unless $2 is greater, and so passes over a NaN in $2.
	greaterOrOld

	// Of integers only.
	xor
	or
	shiftLeft
	shiftRight
	greatest
	signedLeast
	// divideIfAble must not be speculated.
	divideIfAble
	countBits
	rotate
)

// A spelling is an operator in each language, with $1, $2 and so on for the operands, $T for their type, $K for its
// size and $F for the suffix of its functions in C. C++ is like C unless it is given.
type spelling struct{ c, cxx, fortran, rust string }

func everywhere(text string) spelling { return spelling{text, text, text, text} }

func (s spelling) in(language toolchain.Language) string {
	switch language {
	case toolchain.CXX:
		return cmp.Or(s.cxx, s.c)
	case toolchain.Fortran:
		return s.fortran
	case toolchain.Rust:
		return s.rust
	}
	return s.c
}

func (o operator) spelling(t ctype) spelling {
	switch {
	case t == complexType:
		return o.ofComplex()
	case t.isReal():
		return o.ofReals()
	}
	return o.ofIntegers()
}

func (o operator) ofReals() spelling {
	switch o {
	case add:
		return everywhere("($1 + $2)")
	case subtract:
		return everywhere("($1 - $2)")
	case multiply:
		return everywhere("($1 * $2)")
	case divide:
		return everywhere("($1 / $2)")
	case negate:
		return everywhere("(-$1)")
	case least:
		return spelling{"MIN($1, $2)", "std::min<$T>($1, $2)", "merge($1, $2, $1 < $2)", "lesser($1, $2)"}
	case leastOfThree:
		return spelling{"MIN(MIN($1, $2), $3)", "std::min<$T>({$1, $2, $3})", "min($1, $2, $3)", "lesser(lesser($1, $2), $3)"}
	case choose:
		return spelling{c: "($1 < $2 ? $3 : $4)", fortran: "merge($3, $4, $1 < $2)", rust: "(if $1 < $2 { $3 } else { $4 })"}
	case distance:
		return spelling{c: "__builtin_fabs$F($1 - $2)", fortran: "abs($1 - $2)", rust: "$T::abs($1 - $2)"}
	case absolute:
		return spelling{c: "__builtin_fabs$F($1)", fortran: "abs($1)", rust: "$T::abs($1)"}
	case root:
		return spelling{c: "__builtin_sqrt$F($1)", fortran: "sqrt($1)", rust: "$T::sqrt($1)"}
	case floor:
		return spelling{c: "__builtin_floor$F($1)", fortran: "aint($1)", rust: "$T::floor($1)"}
	case nearest:
		return spelling{c: "(($T)__builtin_lround$F($1))", fortran: "real(nint($1), kind($1))", rust: "$T::round($1)"}
	case cosine:
		return spelling{c: "__builtin_cos$F($1)", fortran: "cos($1)", rust: "$T::cos($1)"}
	case square:
		return spelling{c: "__builtin_pow$F($1, 2)", fortran: "($1**2)", rust: "$T::powi($1, 2)"}
	case greaterOrOld:
		return spelling{c: "__builtin_fmax$F($1, $2)", cxx: "std::max<$T>($1, $2)", fortran: "merge($2, $1, $2 > $1)", rust: "$T::max($1, $2)"}
	}
	panic("not an operator of reals")
}

// ofComplex has stand-ins for what complex numbers lack, or round differently from one build to another.
func (o operator) ofComplex() spelling {
	switch o {
	case add, subtract, multiply, negate:
		return o.ofReals()
	case divide:
		return spelling{c: "($1 * 0.25)", fortran: "($1 * 0.25_8)"}
	case least, leastOfThree, choose, distance, greaterOrOld:
		return subtract.ofReals()
	}
	return spelling{c: "(~$1)", cxx: "std::conj($1)", fortran: "conjg($1)"}
}

// ofIntegers wraps around. Fortran has no such integers, so there the operands are cut down first.
func (o operator) ofIntegers() spelling {
	switch o {
	case add:
		return spelling{c: "($1 + $2)", fortran: "(shifta($1, 1) + shifta($2, 1))", rust: "$T::wrapping_add($1, $2)"}
	case subtract:
		return spelling{c: "($1 - $2)", fortran: "(shifta($1, 1) - shifta($2, 2))", rust: "$T::wrapping_sub($1, $2)"}
	case multiply:
		return spelling{c: "($1 * $2)", fortran: "(iand($1, 32767_$K) * iand($2, 32767_$K))", rust: "$T::wrapping_mul($1, $2)"}
	case divide:
		return spelling{c: "($1 / ($2 | 1))", fortran: "($1 / ior(iand($2, 255_$K), 1_$K))", rust: "($1 / ($2 | 1))"}
	case divideIfAble:
		return spelling{
			c: "($2 & 3 ? $1 / ($2 & 3) : 5)", fortran: "mod($1, iand($2, 3_$K) + 1)", rust: "$T::checked_div($1, $2 & 3).unwrap_or(5)",
		}
	case least, leastOfThree, choose:
		return o.ofReals()
	case greatest:
		return spelling{"MAX($1, $2)", "std::max<$T>($1, $2)", "max($1, $2)", "max($1, $2)"}
	case signedLeast:
		return spelling{c: "($T)MIN((i32)$1, (i32)$2)", fortran: "min($1, $2)", rust: "(min($1 as i32, $2 as i32) as $T)"}
	case distance:
		return spelling{
			c: "($T)__builtin_abs((u8)$1 - (u8)$2)", fortran: "abs(iand($1, 255_$K) - iand($2, 255_$K))",
			rust: "(u8::abs_diff($1 as u8, $2 as u8) as $T)",
		}
	case xor:
		return spelling{c: "($1 ^ $2)", fortran: "ieor($1, $2)", rust: "($1 ^ $2)"}
	case or:
		return spelling{c: "($1 | $2)", fortran: "ior($1, $2)", rust: "($1 | $2)"}
	case shiftLeft:
		return spelling{c: "($1 << ($2 & 7))", fortran: "shiftl($1, iand($2, 7_$K))", rust: "($1 << ($2 & 7))"}
	case shiftRight:
		return spelling{c: "($1 >> ($2 & 7))", fortran: "shiftr($1, iand($2, 7_$K))", rust: "($1 >> ($2 & 7))"}
	case countBits:
		return spelling{c: "($T)__builtin_popcountl($1)", fortran: "int(popcnt($1), $K)", rust: "($T::count_ones($1) as $T)"}
	case rotate:
		return spelling{c: "($T)__builtin_rotateleft32($1, $2)", fortran: "ishftc($1, iand($2, 7_$K))", rust: "$T::rotate_left($1, $2 as u32)"}
	}
	panic("not an operator of integers")
}
