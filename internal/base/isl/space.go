package isl

// #include "binding.h"
import "C"

import (
	"unsafe"
)

// A Space is the names and dimensions of a set or a map.
type Space struct {
	a *Arena
	p *C.isl_space
}

func (a *Arena) space(p *C.isl_space) Space {
	a.own(unsafe.Pointer(p), C.pg_space)
	return Space{a, p}
}

func (s Space) take() *C.isl_space { return C.isl_space_copy(s.p) }

func (s Space) Dim(kind Dim) int { return s.a.size(C.isl_space_dim(s.p, kind.c())) }

func (s Space) Params() Space { return s.a.space(C.isl_space_params(s.take())) }

func (s Space) Domain() Space { return s.a.space(C.isl_space_domain(s.take())) }

func (s Space) Range() Space { return s.a.space(C.isl_space_range(s.take())) }

func (s Space) MapFromSet() Space { return s.a.space(C.isl_space_map_from_set(s.take())) }

func (s Space) AddDims(kind Dim, n int) Space {
	return s.a.space(C.isl_space_add_dims(s.take(), kind.c(), C.uint(n)))
}

func (s Space) SetFromParams() Space { return s.a.space(C.isl_space_set_from_params(s.take())) }

func (s Space) SetTupleName(kind Dim, name string) Space {
	return s.a.space(C.isl_space_set_tuple_name(s.take(), kind.c(), s.a.cString(name)))
}

func (s Space) TupleName(kind Dim) string {
	return C.GoString(C.isl_space_get_tuple_name(s.p, kind.c()))
}

func (s Space) SetDimName(kind Dim, pos int, name string) Space {
	return s.a.space(C.isl_space_set_dim_name(s.take(), kind.c(), C.uint(pos), s.a.cString(name)))
}

func (s Space) DimName(kind Dim, pos int) string {
	return C.GoString(C.isl_space_get_dim_name(s.p, kind.c(), C.uint(pos)))
}

func (s Space) AlignParams(other Space) Space {
	return s.a.space(C.isl_space_align_params(s.take(), other.take()))
}

func (s Space) UniverseSet() Set { return s.a.set(C.isl_set_universe(s.take())) }

func (s Space) EmptySet() Set { return s.a.set(C.isl_set_empty(s.take())) }

func (s Space) UniverseMap() Map { return s.a.relation(C.isl_map_universe(s.take())) }

func (s Space) EmptyMap() Map { return s.a.relation(C.isl_map_empty(s.take())) }

func (s Space) Identity() Map { return s.a.relation(C.isl_map_identity(s.take())) }

func (s Space) LexLT() Map { return s.a.relation(C.isl_map_lex_lt(s.take())) }

func (s Space) text() Text { return s.a.text(C.isl_space_to_str(s.p)) }

// Var returns the expression on the set space s that is one of its parameters or dimensions.
func (s Space) Var(kind Dim, pos int) Aff {
	return s.a.aff(C.isl_aff_var_on_domain(C.isl_local_space_from_space(s.take()), kind.c(), C.uint(pos)))
}

// Constant returns the expression on the set space s whose value is v.
func (s Space) Constant(v Val) Aff {
	return s.a.aff(C.isl_aff_val_on_domain(C.isl_local_space_from_space(s.take()), v.take()))
}
