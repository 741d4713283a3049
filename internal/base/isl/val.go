package isl

// #include "binding.h"
import "C"

import (
	"math"
	"unsafe"
)

// A Val is a rational number, an infinity or NaN.
type Val struct {
	a *Arena
	p *C.isl_val
}

func (a *Arena) val(p *C.isl_val) Val {
	a.own(unsafe.Pointer(p), C.pg_val)
	return Val{a, p}
}

func (v Val) take() *C.isl_val { return C.isl_val_copy(v.p) }

// Text prints v.
func (v Val) Text() Text { return v.a.text(C.isl_val_to_str(v.p)) }

func (v Val) IsInt() bool { return v.a.truth(C.isl_val_is_int(v.p)) }

func (v Val) IsZero() bool { return v.a.truth(C.isl_val_is_zero(v.p)) }

func (v Val) Sgn() int { return int(C.isl_val_sgn(v.p)) }

func (v Val) Add(other Val) Val { return v.a.val(C.isl_val_add(v.take(), other.take())) }

func (v Val) Sub(other Val) Val { return v.a.val(C.isl_val_sub(v.take(), other.take())) }

func (v Val) Mul(other Val) Val { return v.a.val(C.isl_val_mul(v.take(), other.take())) }

func (v Val) EQ(other Val) bool { return v.a.truth(C.isl_val_eq(v.p, other.p)) }

func (v Val) Float() float64 { return float64(C.isl_val_get_d(v.p)) }

// Int returns the number n.
func (a *Arena) Int(n int64) Val { return a.val(C.isl_val_int_from_si(a.ctx, C.long(n))) }

// Int64 returns v if it is an integer that fits.
func (v Val) Int64() (int64, bool) {
	if !v.IsInt() || C.isl_val_cmp_si(v.p, math.MaxInt64) > 0 || C.isl_val_cmp_si(v.p, -math.MaxInt64) < 0 {
		return 0, false
	}
	return int64(C.isl_val_get_num_si(v.p)), true
}
