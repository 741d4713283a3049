package isl

// #include "binding.h"
import "C"

import (
	"unsafe"
)

// An Aff is a quasi-affine expression.
type Aff struct {
	a *Arena
	p *C.isl_aff
}

func (a *Arena) aff(p *C.isl_aff) Aff {
	a.own(unsafe.Pointer(p), C.pg_aff)
	return Aff{a, p}
}

func (f Aff) take() *C.isl_aff { return C.isl_aff_copy(f.p) }

func (f Aff) Add(other Aff) Aff { return f.a.aff(C.isl_aff_add(f.take(), other.take())) }

func (f Aff) Sub(other Aff) Aff { return f.a.aff(C.isl_aff_sub(f.take(), other.take())) }

func (f Aff) Neg() Aff { return f.a.aff(C.isl_aff_neg(f.take())) }

func (f Aff) Floor() Aff { return f.a.aff(C.isl_aff_floor(f.take())) }

func (f Aff) ScaleVal(val Val) Aff { return f.a.aff(C.isl_aff_scale_val(f.take(), val.take())) }

func (f Aff) ScaleDownVal(val Val) Aff {
	return f.a.aff(C.isl_aff_scale_down_val(f.take(), val.take()))
}

func (f Aff) ModVal(val Val) Aff { return f.a.aff(C.isl_aff_mod_val(f.take(), val.take())) }

func (f Aff) AddConstantInt(value int) Aff {
	return f.a.aff(C.isl_aff_add_constant_si(f.take(), C.int(value)))
}

func (f Aff) CoefficientVal(kind Dim, pos int) Val {
	return f.a.val(C.isl_aff_get_coefficient_val(f.p, kind.c(), C.int(pos)))
}

func (f Aff) ConstantVal() Val { return f.a.val(C.isl_aff_get_constant_val(f.p)) }

func (f Aff) DenominatorVal() Val { return f.a.val(C.isl_aff_get_denominator_val(f.p)) }

func (f Aff) Dim(kind Dim) int { return f.a.size(C.isl_aff_dim(f.p, kind.c())) }

func (f Aff) DimName(kind Dim, pos int) string {
	return C.GoString(C.isl_aff_get_dim_name(f.p, kind.c(), C.uint(pos)))
}

func (f Aff) InvolvesDims(kind Dim, first int, n int) bool {
	return f.a.truth(C.isl_aff_involves_dims(f.p, kind.c(), C.uint(first), C.uint(n)))
}

// Dividend returns the rational expression that division pos of f rounds down.
func (f Aff) Dividend(pos int) Aff { return f.a.aff(C.isl_aff_get_div(f.p, C.int(pos))) }

func (f Aff) IsCst() bool { return f.a.truth(C.isl_aff_is_cst(f.p)) }

func (f Aff) DomainSpace() Space { return f.a.space(C.isl_aff_get_domain_space(f.p)) }

func (f Aff) AlignParams(space Space) Aff {
	return f.a.aff(C.isl_aff_align_params(f.take(), space.take()))
}

func (f Aff) ToPwAff() PwAff { return f.a.pwAff(C.isl_pw_aff_from_aff(f.take())) }

func (f Aff) ToMap() Map {
	key := call{operation: "ToMap", x: unsafe.Pointer(f.p)}
	return once(&f.a.relations, key, func() Map { return f.a.relation(C.isl_map_from_aff(f.take())) })
}

// A PwAff is a piecewise quasi-affine expression.
type PwAff struct {
	a *Arena
	p *C.isl_pw_aff
}

func (a *Arena) pwAff(p *C.isl_pw_aff) PwAff {
	a.own(unsafe.Pointer(p), C.pg_pw_aff)
	return PwAff{a, p}
}

func (f PwAff) take() *C.isl_pw_aff { return C.isl_pw_aff_copy(f.p) }

// PwAff parses text.
func (a *Arena) PwAff(text Text) PwAff {
	return a.pwAff(C.isl_pw_aff_read_from_str(a.ctx, a.cString(string(text))))
}

// Text prints f.
func (f PwAff) Text() Text { return f.a.text(C.isl_pw_aff_to_str(f.p)) }

func (f PwAff) Add(other PwAff) PwAff { return f.a.pwAff(C.isl_pw_aff_add(f.take(), other.take())) }

func (f PwAff) Sub(other PwAff) PwAff { return f.a.pwAff(C.isl_pw_aff_sub(f.take(), other.take())) }

func (f PwAff) Mul(other PwAff) PwAff { return f.a.pwAff(C.isl_pw_aff_mul(f.take(), other.take())) }

func (f PwAff) Floor() PwAff { return f.a.pwAff(C.isl_pw_aff_floor(f.take())) }

func (f PwAff) Min(other PwAff) PwAff { return f.a.pwAff(C.isl_pw_aff_min(f.take(), other.take())) }

func (f PwAff) Max(other PwAff) PwAff { return f.a.pwAff(C.isl_pw_aff_max(f.take(), other.take())) }

func (f PwAff) UnionAdd(other PwAff) PwAff {
	return f.a.pwAff(C.isl_pw_aff_union_add(f.take(), other.take()))
}

func (f PwAff) ScaleVal(val Val) PwAff {
	return f.a.pwAff(C.isl_pw_aff_scale_val(f.take(), val.take()))
}

func (f PwAff) ScaleDownVal(val Val) PwAff {
	return f.a.pwAff(C.isl_pw_aff_scale_down_val(f.take(), val.take()))
}

func (f PwAff) TdivQ(other PwAff) PwAff {
	return f.a.pwAff(C.isl_pw_aff_tdiv_q(f.take(), other.take()))
}

func (f PwAff) Domain() Set { return f.a.set(C.isl_pw_aff_domain(f.take())) }

func (f PwAff) Coalesce() PwAff { return f.a.pwAff(C.isl_pw_aff_coalesce(f.take())) }

func (f PwAff) Gist(set Set) PwAff { return f.a.pwAff(C.isl_pw_aff_gist(f.take(), set.take())) }

func (f PwAff) GistParams(set Set) PwAff {
	return f.a.pwAff(C.isl_pw_aff_gist_params(f.take(), set.take()))
}

func (f PwAff) IntersectDomain(set Set) PwAff {
	return f.a.pwAff(C.isl_pw_aff_intersect_domain(f.take(), set.take()))
}

func (f PwAff) IntersectParams(set Set) PwAff {
	return f.a.pwAff(C.isl_pw_aff_intersect_params(f.take(), set.take()))
}

func (f PwAff) SubtractDomain(set Set) PwAff {
	return f.a.pwAff(C.isl_pw_aff_subtract_domain(f.take(), set.take()))
}

func (f PwAff) EQSet(other PwAff) Set { return f.a.set(C.isl_pw_aff_eq_set(f.take(), other.take())) }

func (f PwAff) LTSet(other PwAff) Set { return f.a.set(C.isl_pw_aff_lt_set(f.take(), other.take())) }

func (f PwAff) LESet(other PwAff) Set { return f.a.set(C.isl_pw_aff_le_set(f.take(), other.take())) }

func (f PwAff) GTSet(other PwAff) Set { return f.a.set(C.isl_pw_aff_gt_set(f.take(), other.take())) }

func (f PwAff) GESet(other PwAff) Set { return f.a.set(C.isl_pw_aff_ge_set(f.take(), other.take())) }

func (f PwAff) NonnegSet() Set { return f.a.set(C.isl_pw_aff_nonneg_set(f.take())) }

func (f PwAff) ZeroSet() Set { return f.a.set(C.isl_pw_aff_zero_set(f.take())) }

func (f PwAff) IsCst() bool { return f.a.truth(C.isl_pw_aff_is_cst(f.p)) }

func (f PwAff) IsEmpty() bool { return f.a.truth(C.isl_pw_aff_is_empty(f.p)) }

func (f PwAff) NPiece() int { return f.a.size(C.isl_pw_aff_n_piece(f.p)) }

func (f PwAff) AddDims(kind Dim, n int) PwAff {
	return f.a.pwAff(C.isl_pw_aff_add_dims(f.take(), kind.c(), C.uint(n)))
}

func (f PwAff) DomainSpace() Space { return f.a.space(C.isl_pw_aff_get_domain_space(f.p)) }

func (f PwAff) PullbackPwMultiAff(pwMultiAff PwMultiAff) PwAff {
	return f.a.pwAff(C.isl_pw_aff_pullback_pw_multi_aff(f.take(), pwMultiAff.take()))
}

func (f PwAff) ProjectDomainOnParams() PwAff {
	return f.a.pwAff(C.isl_pw_aff_project_domain_on_params(f.take()))
}

func (f PwAff) MaxVal() Val { return f.a.val(C.isl_pw_aff_max_val(f.take())) }

func (f PwAff) ToMap() Map { return f.a.relation(C.isl_map_from_pw_aff(f.take())) }

func (f PwAff) ToSet() Set { return f.a.set(C.isl_set_from_pw_aff(f.take())) }

// A Piece is one case of a piecewise expression.
type Piece struct {
	Where Set
	Value Aff
}

// Pieces returns the cases of f.
func (f PwAff) Pieces() []Piece {
	pieces := make([]Piece, f.NPiece())
	for i := range pieces {
		piece := C.pg_pw_aff_piece(f.p, C.int(i))
		pieces[i] = Piece{f.a.set(piece.where), f.a.aff(piece.value)}
	}
	return pieces
}
