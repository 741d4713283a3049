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

func (f MultiAff) Aff(pos int) Aff { return f.a.aff(C.isl_multi_aff_get_aff(f.p, C.int(pos))) }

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

func (f PwMultiAff) Dim(kind Dim) int { return f.a.size(C.isl_pw_multi_aff_dim(f.p, kind.c())) }

func (f PwMultiAff) PwAff(pos int) PwAff {
	return f.a.pwAff(C.isl_pw_multi_aff_get_pw_aff(f.p, C.int(pos)))
}

func (f PwMultiAff) Domain() Set { return f.a.set(C.isl_pw_multi_aff_domain(f.take())) }

func (f PwMultiAff) PullbackPwMultiAff(other PwMultiAff) PwMultiAff {
	return f.a.pwMultiAff(C.isl_pw_multi_aff_pullback_pw_multi_aff(f.take(), other.take()))
}
