package isl

// #include "binding.h"
import "C"

import (
	"unsafe"
)

// A Set is a set of integer tuples of one space.
type Set struct {
	a *Arena
	p *C.isl_set
}

func (a *Arena) set(p *C.isl_set) Set {
	a.own(unsafe.Pointer(p), C.pg_set)
	return Set{a, p}
}

func (s Set) take() *C.isl_set { return C.isl_set_copy(s.p) }

// Set parses text.
func (a *Arena) Set(text Text) Set {
	return once(&a.parsedSets, text, func() Set { return a.set(C.isl_set_read_from_str(a.ctx, a.cString(string(text)))) })
}

// Text prints s.
func (s Set) Text() Text { return s.a.text(C.isl_set_to_str(s.p)) }

// BasicSets returns the parts of s.
func (s Set) BasicSets() []BasicSet {
	list := C.isl_set_get_basic_set_list(s.p)
	defer C.isl_basic_set_list_free(list)
	parts := make([]BasicSet, s.a.size(C.isl_basic_set_list_size(list)))
	for i := range parts {
		parts[i] = s.a.basicSet(C.isl_basic_set_list_get_at(list, C.int(i)))
	}
	return parts
}

func (s Set) Union(other Set) Set { return s.a.set(C.isl_set_union(s.take(), other.take())) }

func (s Set) Intersect(other Set) Set { return s.a.set(C.isl_set_intersect(s.take(), other.take())) }

func (s Set) Subtract(other Set) Set { return s.a.set(C.isl_set_subtract(s.take(), other.take())) }

func (s Set) Coalesce() Set { return s.a.set(C.pg_set_coalesce(s.take())) }

func (s Set) Gist(other Set) Set { return s.a.set(C.isl_set_gist(s.take(), other.take())) }

func (s Set) GistParams(other Set) Set { return s.a.set(C.isl_set_gist_params(s.take(), other.take())) }

func (s Set) IntersectParams(other Set) Set {
	return s.a.set(C.isl_set_intersect_params(s.take(), other.take()))
}

func (s Set) IsEmpty() bool { return s.a.truth(C.isl_set_is_empty(s.p)) }

func (s Set) IsEqual(other Set) bool { return s.a.truth(C.isl_set_is_equal(s.p, other.p)) }

func (s Set) IsSubset(other Set) bool { return s.a.truth(C.isl_set_is_subset(s.p, other.p)) }

func (s Set) IsDisjoint(other Set) bool { return s.a.truth(C.isl_set_is_disjoint(s.p, other.p)) }

func (s Set) Params() Set { return s.a.set(C.isl_set_params(s.take())) }

func (s Set) Space() Space { return s.a.space(C.isl_set_get_space(s.p)) }

func (s Set) AlignParams(space Space) Set {
	return s.a.set(C.isl_set_align_params(s.take(), space.take()))
}

func (s Set) RemoveRedundancies() Set { return s.a.set(C.isl_set_remove_redundancies(s.take())) }

func (s Set) RemoveDivs() Set { return s.a.set(C.isl_set_remove_divs(s.take())) }

func (s Set) ComputeDivs() Set { return s.a.set(C.isl_set_compute_divs(s.take())) }

// DivsOfDims counts the quotients that [Set.RemoveDivsOfDims] removes, in all pieces.
func (s Set) DivsOfDims() int {
	count := func(s Set) (n int) {
		for _, piece := range s.BasicSets() {
			n += s.a.size(C.isl_basic_set_dim(piece.p, C.isl_dim_div))
		}
		return n
	}
	return count(s) - count(s.RemoveDivsOfDims())
}

// RemoveDivsOfDims is RemoveDivs, but keeps the quotients of parameters alone.
func (s Set) RemoveDivsOfDims() Set {
	return s.a.set(C.isl_set_remove_divs_involving_dims(s.take(), C.isl_dim_set, 0, C.uint(s.Dim(Out))))
}

func (s Set) Dim(kind Dim) int { return s.a.size(C.isl_set_dim(s.p, kind.c())) }

func (s Set) ProjectOut(kind Dim, first int, n int) Set {
	return s.a.set(C.isl_set_project_out(s.take(), kind.c(), C.uint(first), C.uint(n)))
}

func (s Set) AddDims(kind Dim, n int) Set {
	return s.a.set(C.isl_set_add_dims(s.take(), kind.c(), C.uint(n)))
}

func (s Set) InvolvesDims(kind Dim, first int, n int) bool {
	return s.a.truth(C.isl_set_involves_dims(s.p, kind.c(), C.uint(first), C.uint(n)))
}

func (s Set) DropConstraintsNotInvolvingDims(kind Dim, first int, n int) Set {
	return s.a.set(C.isl_set_drop_constraints_not_involving_dims(s.take(), kind.c(), C.uint(first), C.uint(n)))
}

func (s Set) FixInt(kind Dim, pos int, value int) Set {
	return s.a.set(C.isl_set_fix_si(s.take(), kind.c(), C.uint(pos), C.int(value)))
}

func (s Set) LowerBoundInt(kind Dim, pos int, value int) Set {
	return s.a.set(C.isl_set_lower_bound_si(s.take(), kind.c(), C.uint(pos), C.int(value)))
}

func (s Set) UpperBoundInt(kind Dim, pos int, value int) Set {
	return s.a.set(C.isl_set_upper_bound_si(s.take(), kind.c(), C.uint(pos), C.int(value)))
}

func (s Set) DimName(kind Dim, pos int) string {
	return C.GoString(C.isl_set_get_dim_name(s.p, kind.c(), C.uint(pos)))
}

func (s Set) FindDimByName(kind Dim, name string) int {
	return int(C.isl_set_find_dim_by_name(s.p, kind.c(), s.a.cString(name)))
}

func (s Set) TupleName() string { return C.GoString(C.isl_set_get_tuple_name(s.p)) }

func (s Set) SetTupleName(name string) Set {
	return s.a.set(C.isl_set_set_tuple_name(s.take(), s.a.cString(name)))
}

func (s Set) ResetTupleID() Set { return s.a.set(C.isl_set_reset_tuple_id(s.take())) }

func (s Set) HasTupleName() bool { return s.a.truth(C.isl_set_has_tuple_name(s.p)) }

func (s Set) Complement() Set { return s.a.set(C.isl_set_complement(s.take())) }

func (s Set) UnshiftedSimpleHull() BasicSet {
	return s.a.basicSet(C.isl_set_unshifted_simple_hull(s.take()))
}

func (s Set) AffineHull() BasicSet { return s.a.basicSet(C.isl_set_affine_hull(s.take())) }

func (s Set) PlainIsUniverse() bool { return s.a.truth(C.isl_set_plain_is_universe(s.p)) }

func (s Set) DimMin(pos int) PwAff { return s.a.pwAff(C.isl_set_dim_min(s.take(), C.int(pos))) }

func (s Set) DimMax(pos int) PwAff { return s.a.pwAff(C.isl_set_dim_max(s.take(), C.int(pos))) }

func (s Set) Flatten() Set { return s.a.set(C.isl_set_flatten(s.take())) }

func (s Set) DropUnusedParams() Set { return s.a.set(C.isl_set_drop_unused_params(s.take())) }

func (s Set) Apply(rel Map) Set { return s.a.set(C.isl_set_apply(s.take(), rel.take())) }

func (s Set) Identity() Map { return s.a.relation(C.isl_set_identity(s.take())) }

func (s Set) Unwrap() Map { return s.a.relation(C.isl_set_unwrap(s.take())) }

func (s Set) FlatProduct(other Set) Set {
	return s.a.set(C.isl_set_flat_product(s.take(), other.take()))
}

func (s Set) NBasicSet() int { return s.a.size(C.isl_set_n_basic_set(s.p)) }

func (s Set) IsParams() bool { return s.a.truth(C.isl_set_is_params(s.p)) }

func (s Set) IsBounded() bool { return s.a.truth(C.isl_set_is_bounded(s.p)) }

func (s Set) IsSingleton() bool { return s.a.truth(C.isl_set_is_singleton(s.p)) }

func (s Set) IsWrapping() bool { return s.a.truth(C.isl_set_is_wrapping(s.p)) }

func (s Set) DimMinVal(pos int) Val { return s.a.val(C.isl_set_dim_min_val(s.take(), C.int(pos))) }

func (s Set) DimMaxVal(pos int) Val { return s.a.val(C.isl_set_dim_max_val(s.take(), C.int(pos))) }

func (s Set) FixVal(kind Dim, pos int, val Val) Set {
	return s.a.set(C.isl_set_fix_val(s.take(), kind.c(), C.uint(pos), val.take()))
}

func (s Set) LowerBoundVal(kind Dim, pos int, val Val) Set {
	return s.a.set(C.isl_set_lower_bound_val(s.take(), kind.c(), C.uint(pos), val.take()))
}

func (s Set) UpperBoundVal(kind Dim, pos int, val Val) Set {
	return s.a.set(C.isl_set_upper_bound_val(s.take(), kind.c(), C.uint(pos), val.take()))
}

func (s Set) SamplePoint() Point { return s.a.point(C.isl_set_sample_point(s.take())) }

func (s Set) IndicatorFunction() PwAff { return s.a.pwAff(C.isl_set_indicator_function(s.take())) }

func (s Set) ToUnion() UnionSet { return s.a.unionSet(C.isl_union_set_from_set(s.take())) }

func (s Set) Cross(other Set) Map {
	return s.a.relation(C.isl_map_from_domain_and_range(s.take(), other.take()))
}

func (s Set) ToMapDomain() Map { return s.a.relation(C.isl_map_from_domain(s.take())) }

func (s Set) ToMapRange() Map { return s.a.relation(C.isl_map_from_range(s.take())) }

// A BasicSet is a conjunction of constraints.
type BasicSet struct {
	a *Arena
	p *C.isl_basic_set
}

func (a *Arena) basicSet(p *C.isl_basic_set) BasicSet {
	a.own(unsafe.Pointer(p), C.pg_basic_set)
	return BasicSet{a, p}
}

func (s BasicSet) take() *C.isl_basic_set { return C.isl_basic_set_copy(s.p) }

// Constraints returns the parts of s.
func (s BasicSet) Constraints() []Constraint {
	list := C.isl_basic_set_get_constraint_list(s.p)
	defer C.isl_constraint_list_free(list)
	parts := make([]Constraint, s.a.size(C.isl_constraint_list_size(list)))
	for i := range parts {
		parts[i] = s.a.constraint(C.isl_constraint_list_get_at(list, C.int(i)))
	}
	return parts
}

func (s BasicSet) ToSet() Set { return s.a.set(C.isl_set_from_basic_set(s.take())) }

// A Constraint is one equality or inequality.
type Constraint struct {
	a *Arena
	p *C.isl_constraint
}

func (a *Arena) constraint(p *C.isl_constraint) Constraint {
	a.own(unsafe.Pointer(p), C.pg_constraint)
	return Constraint{a, p}
}

func (c Constraint) take() *C.isl_constraint { return C.isl_constraint_copy(c.p) }

func (c Constraint) InvolvesDims(kind Dim, first int, n int) bool {
	return c.a.truth(C.isl_constraint_involves_dims(c.p, kind.c(), C.uint(first), C.uint(n)))
}

func (c Constraint) CoefficientVal(kind Dim, pos int) Val {
	return c.a.val(C.isl_constraint_get_coefficient_val(c.p, kind.c(), C.int(pos)))
}

func (c Constraint) ToBasicSet() BasicSet {
	return c.a.basicSet(C.isl_basic_set_from_constraint(c.take()))
}

// A Point is one element of a set.
type Point struct {
	a *Arena
	p *C.isl_point
}

func (a *Arena) point(p *C.isl_point) Point {
	a.own(unsafe.Pointer(p), C.pg_point)
	return Point{a, p}
}

func (p Point) take() *C.isl_point { return C.isl_point_copy(p.p) }

func (p Point) CoordinateVal(kind Dim, pos int) Val {
	return p.a.val(C.isl_point_get_coordinate_val(p.p, kind.c(), C.int(pos)))
}

func (p Point) ToSet() Set { return p.a.set(C.isl_set_from_point(p.take())) }

// Lexmax returns the last point of s for each value of the parameters.
func (s Set) Lexmax() Set { return s.a.set(C.isl_set_lexmax(s.take())) }
