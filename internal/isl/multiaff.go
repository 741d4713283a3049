package isl

// #include "binding.h"
import "C"

import (
	"unsafe"
)

// A MultiAff is a tuple of quasi-affine expressions.
type MultiAff struct {
	a *Arena
	p *C.isl_multi_aff
}

func (a *Arena) multiAff(p *C.isl_multi_aff) MultiAff {
	a.own(unsafe.Pointer(p), C.pg_multi_aff)
	return MultiAff{a, p}
}

func (f MultiAff) take() *C.isl_multi_aff { return C.isl_multi_aff_copy(f.p) }

// MultiAff parses text.
func (a *Arena) MultiAff(text Text) MultiAff {
	return a.multiAff(C.isl_multi_aff_read_from_str(a.ctx, a.cString(string(text))))
}

// Text prints f.
func (f MultiAff) Text() Text { return f.a.text(C.isl_multi_aff_to_str(f.p)) }

func (f MultiAff) Dim(kind Dim) int { return f.a.size(C.isl_multi_aff_dim(f.p, kind.c())) }

func (f MultiAff) Aff(pos int) Aff { return f.a.aff(C.isl_multi_aff_get_aff(f.p, C.int(pos))) }

func (f MultiAff) SetAff(pos int, aff Aff) MultiAff {
	return f.a.multiAff(C.isl_multi_aff_set_aff(f.take(), C.int(pos), aff.take()))
}

func (f MultiAff) FlatRangeProduct(other MultiAff) MultiAff {
	return f.a.multiAff(C.isl_multi_aff_flat_range_product(f.take(), other.take()))
}

func (f MultiAff) PullbackMultiAff(other MultiAff) MultiAff {
	return f.a.multiAff(C.isl_multi_aff_pullback_multi_aff(f.take(), other.take()))
}

func (f MultiAff) DomainSpace() Space { return f.a.space(C.isl_multi_aff_get_domain_space(f.p)) }

func (f MultiAff) SetTupleName(kind Dim, name string) MultiAff {
	return f.a.multiAff(C.isl_multi_aff_set_tuple_name(f.take(), kind.c(), f.a.cString(name)))
}

func (f MultiAff) ToMap() Map { return f.a.relation(C.isl_map_from_multi_aff(f.take())) }

func (f MultiAff) ToPwMultiAff() PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_from_multi_aff(f.take()))
}

// A PwMultiAff is a piecewise tuple of quasi-affine expressions.
type PwMultiAff struct {
	a *Arena
	p *C.isl_pw_multi_aff
}

func (a *Arena) pwMultiAff(p *C.isl_pw_multi_aff) PwMultiAff {
	a.own(unsafe.Pointer(p), C.pg_pw_multi_aff)
	return PwMultiAff{a, p}
}

func (f PwMultiAff) take() *C.isl_pw_multi_aff { return C.isl_pw_multi_aff_copy(f.p) }

// PwMultiAff parses text.
func (a *Arena) PwMultiAff(text Text) PwMultiAff {
	return a.pwMultiAff(C.isl_pw_multi_aff_read_from_str(a.ctx, a.cString(string(text))))
}

// Text prints f.
func (f PwMultiAff) Text() Text { return f.a.text(C.isl_pw_multi_aff_to_str(f.p)) }

func (f PwMultiAff) Dim(kind Dim) int { return f.a.size(C.isl_pw_multi_aff_dim(f.p, kind.c())) }

func (f PwMultiAff) PwAff(pos int) PwAff {
	return f.a.pwAff(C.isl_pw_multi_aff_get_pw_aff(f.p, C.int(pos)))
}

func (f PwMultiAff) Domain() Set { return f.a.set(C.isl_pw_multi_aff_domain(f.take())) }

func (f PwMultiAff) Coalesce() PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_coalesce(f.take()))
}

func (f PwMultiAff) Gist(set Set) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_gist(f.take(), set.take()))
}

func (f PwMultiAff) GistParams(set Set) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_gist_params(f.take(), set.take()))
}

func (f PwMultiAff) IntersectDomain(set Set) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_intersect_domain(f.take(), set.take()))
}

func (f PwMultiAff) NPiece() int { return f.a.size(C.isl_pw_multi_aff_n_piece(f.p)) }

func (f PwMultiAff) PullbackPwMultiAff(other PwMultiAff) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_pullback_pw_multi_aff(f.take(), other.take()))
}

func (f PwMultiAff) PullbackMultiAff(multiAff MultiAff) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_pullback_multi_aff(f.take(), multiAff.take()))
}

func (f PwMultiAff) ToMap() Map { return f.a.relation(C.isl_map_from_pw_multi_aff(f.take())) }
