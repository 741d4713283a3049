package isl

// #include "binding.h"
import "C"

import (
	"cmp"
	"slices"
	"unsafe"
)

// A UnionSet is a set of tuples of several spaces.
type UnionSet struct {
	a *Arena
	p *C.isl_union_set
}

func (a *Arena) unionSet(p *C.isl_union_set) UnionSet {
	a.own(unsafe.Pointer(p), C.pg_union_set)
	return UnionSet{a, p}
}

func (s UnionSet) take() *C.isl_union_set { return C.isl_union_set_copy(s.p) }

// UnionSet parses text.
func (a *Arena) UnionSet(text Text) UnionSet {
	return a.unionSet(C.isl_union_set_read_from_str(a.ctx, a.cString(string(text))))
}

// Text prints s.
func (s UnionSet) Text() Text { return s.a.text(C.isl_union_set_to_str(s.p)) }

// Sets returns the parts of s.
func (s UnionSet) Sets() []Set {
	list := C.isl_union_set_get_set_list(s.p)
	defer C.isl_set_list_free(list)
	parts := make([]Set, s.a.size(C.isl_set_list_size(list)))
	for i := range parts {
		parts[i] = s.a.set(C.isl_set_list_get_at(list, C.int(i)))
	}
	// isl lists them in hash order, which differs between versions.
	slices.SortStableFunc(parts, func(x, y Set) int { return cmp.Compare(x.Space().text(), y.Space().text()) })
	return parts
}

func (s UnionSet) Union(other UnionSet) UnionSet {
	return s.a.unionSet(C.isl_union_set_union(s.take(), other.take()))
}

func (s UnionSet) Intersect(other UnionSet) UnionSet {
	return s.a.unionSet(C.isl_union_set_intersect(s.take(), other.take()))
}

func (s UnionSet) Subtract(other UnionSet) UnionSet {
	return s.a.unionSet(C.isl_union_set_subtract(s.take(), other.take()))
}

func (s UnionSet) Coalesce() UnionSet { return s.a.unionSet(C.isl_union_set_coalesce(s.take())) }

func (s UnionSet) Gist(other UnionSet) UnionSet {
	return s.a.unionSet(C.isl_union_set_gist(s.take(), other.take()))
}

func (s UnionSet) GistParams(set Set) UnionSet {
	return s.a.unionSet(C.isl_union_set_gist_params(s.take(), set.take()))
}

func (s UnionSet) IntersectParams(set Set) UnionSet {
	return s.a.unionSet(C.isl_union_set_intersect_params(s.take(), set.take()))
}

func (s UnionSet) IsEmpty() bool { return s.a.truth(C.isl_union_set_is_empty(s.p)) }

func (s UnionSet) IsEqual(other UnionSet) bool {
	return s.a.truth(C.isl_union_set_is_equal(s.p, other.p))
}

func (s UnionSet) IsSubset(other UnionSet) bool {
	return s.a.truth(C.isl_union_set_is_subset(s.p, other.p))
}

func (s UnionSet) IsDisjoint(other UnionSet) bool {
	return s.a.truth(C.isl_union_set_is_disjoint(s.p, other.p))
}

func (s UnionSet) Lexmin() UnionSet { return s.a.unionSet(C.isl_union_set_lexmin(s.take())) }

func (s UnionSet) Lexmax() UnionSet { return s.a.unionSet(C.isl_union_set_lexmax(s.take())) }

func (s UnionSet) Params() Set { return s.a.set(C.isl_union_set_params(s.take())) }

func (s UnionSet) Space() Space { return s.a.space(C.isl_union_set_get_space(s.p)) }

func (s UnionSet) AlignParams(space Space) UnionSet {
	return s.a.unionSet(C.isl_union_set_align_params(s.take(), space.take()))
}

func (s UnionSet) DetectEqualities() UnionSet {
	return s.a.unionSet(C.isl_union_set_detect_equalities(s.take()))
}

func (s UnionSet) RemoveRedundancies() UnionSet {
	return s.a.unionSet(C.isl_union_set_remove_redundancies(s.take()))
}

func (s UnionSet) RemoveDivs() UnionSet { return s.a.unionSet(C.isl_union_set_remove_divs(s.take())) }

func (s UnionSet) ComputeDivs() UnionSet { return s.a.unionSet(C.isl_union_set_compute_divs(s.take())) }

func (s UnionSet) Apply(unionMap UnionMap) UnionSet {
	return s.a.unionSet(C.isl_union_set_apply(s.take(), unionMap.take()))
}

func (s UnionSet) Identity() UnionMap { return s.a.unionMap(C.isl_union_set_identity(s.take())) }

func (s UnionSet) Unwrap() UnionMap { return s.a.unionMap(C.isl_union_set_unwrap(s.take())) }

func (s UnionSet) Universe() UnionSet { return s.a.unionSet(C.isl_union_set_universe(s.take())) }

func (s UnionSet) NSet() int { return s.a.size(C.isl_union_set_n_set(s.p)) }

func (s UnionSet) ExtractSet(space Space) Set {
	return s.a.set(C.isl_union_set_extract_set(s.p, space.take()))
}

func (s UnionSet) SamplePoint() Point { return s.a.point(C.isl_union_set_sample_point(s.take())) }

func (s UnionSet) ToSet() Set { return s.a.set(C.isl_set_from_union_set(s.take())) }

func (s UnionSet) Cross(other UnionSet) UnionMap {
	return s.a.unionMap(C.isl_union_map_from_domain_and_range(s.take(), other.take()))
}

// A UnionMap is a relation between tuples of several spaces.
type UnionMap struct {
	a *Arena
	p *C.isl_union_map
}

func (a *Arena) unionMap(p *C.isl_union_map) UnionMap {
	a.own(unsafe.Pointer(p), C.pg_union_map)
	return UnionMap{a, p}
}

func (m UnionMap) take() *C.isl_union_map { return C.isl_union_map_copy(m.p) }

// UnionMap parses text.
func (a *Arena) UnionMap(text Text) UnionMap {
	return parseOnce(a.unionMaps, text, func() UnionMap { return a.unionMap(C.isl_union_map_read_from_str(a.ctx, a.cString(string(text)))) })
}

// Text prints m.
func (m UnionMap) Text() Text { return m.a.text(C.isl_union_map_to_str(m.p)) }

// Maps returns the parts of m.
func (m UnionMap) Maps() []Map {
	list := C.isl_union_map_get_map_list(m.p)
	defer C.isl_map_list_free(list)
	parts := make([]Map, m.a.size(C.isl_map_list_size(list)))
	for i := range parts {
		parts[i] = m.a.relation(C.isl_map_list_get_at(list, C.int(i)))
	}
	// isl lists them in hash order, which differs between versions.
	slices.SortStableFunc(parts, func(x, y Map) int { return cmp.Compare(x.Space().text(), y.Space().text()) })
	return parts
}

func (m UnionMap) Union(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_union(m.take(), other.take()))
}

func (m UnionMap) Intersect(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_intersect(m.take(), other.take()))
}

func (m UnionMap) Subtract(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_subtract(m.take(), other.take()))
}

func (m UnionMap) Coalesce() UnionMap { return m.a.unionMap(C.isl_union_map_coalesce(m.take())) }

func (m UnionMap) Gist(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_gist(m.take(), other.take()))
}

func (m UnionMap) GistParams(set Set) UnionMap {
	return m.a.unionMap(C.isl_union_map_gist_params(m.take(), set.take()))
}

func (m UnionMap) IntersectParams(set Set) UnionMap {
	return m.a.unionMap(C.isl_union_map_intersect_params(m.take(), set.take()))
}

func (m UnionMap) IsEmpty() bool { return m.a.truth(C.isl_union_map_is_empty(m.p)) }

func (m UnionMap) IsEqual(other UnionMap) bool {
	return m.a.truth(C.isl_union_map_is_equal(m.p, other.p))
}

func (m UnionMap) IsSubset(other UnionMap) bool {
	return m.a.truth(C.isl_union_map_is_subset(m.p, other.p))
}

func (m UnionMap) IsDisjoint(other UnionMap) bool {
	return m.a.truth(C.isl_union_map_is_disjoint(m.p, other.p))
}

func (m UnionMap) Lexmin() UnionMap { return m.a.unionMap(C.isl_union_map_lexmin(m.take())) }

func (m UnionMap) Lexmax() UnionMap { return m.a.unionMap(C.isl_union_map_lexmax(m.take())) }

func (m UnionMap) Params() Set { return m.a.set(C.isl_union_map_params(m.take())) }

func (m UnionMap) Space() Space { return m.a.space(C.isl_union_map_get_space(m.p)) }

func (m UnionMap) AlignParams(space Space) UnionMap {
	return m.a.unionMap(C.isl_union_map_align_params(m.take(), space.take()))
}

func (m UnionMap) DetectEqualities() UnionMap {
	return m.a.unionMap(C.isl_union_map_detect_equalities(m.take()))
}

func (m UnionMap) RemoveRedundancies() UnionMap {
	return m.a.unionMap(C.isl_union_map_remove_redundancies(m.take()))
}

func (m UnionMap) RemoveDivs() UnionMap { return m.a.unionMap(C.isl_union_map_remove_divs(m.take())) }

func (m UnionMap) ComputeDivs() UnionMap { return m.a.unionMap(C.isl_union_map_compute_divs(m.take())) }

func (m UnionMap) Reverse() UnionMap { return m.a.unionMap(C.isl_union_map_reverse(m.take())) }

func (m UnionMap) Domain() UnionSet { return m.a.unionSet(C.isl_union_map_domain(m.take())) }

func (m UnionMap) Range() UnionSet { return m.a.unionSet(C.isl_union_map_range(m.take())) }

func (m UnionMap) ApplyRange(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_apply_range(m.take(), other.take()))
}

func (m UnionMap) ApplyDomain(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_apply_domain(m.take(), other.take()))
}

func (m UnionMap) IntersectDomain(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_intersect_domain(m.take(), unionSet.take()))
}

func (m UnionMap) IntersectRange(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_intersect_range(m.take(), unionSet.take()))
}

func (m UnionMap) SubtractDomain(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_subtract_domain(m.take(), unionSet.take()))
}

func (m UnionMap) SubtractRange(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_subtract_range(m.take(), unionSet.take()))
}

func (m UnionMap) GistDomain(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_gist_domain(m.take(), unionSet.take()))
}

func (m UnionMap) GistRange(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_gist_range(m.take(), unionSet.take()))
}

func (m UnionMap) Wrap() UnionSet { return m.a.unionSet(C.isl_union_map_wrap(m.take())) }

func (m UnionMap) Deltas() UnionSet { return m.a.unionSet(C.isl_union_map_deltas(m.take())) }

func (m UnionMap) DomainMap() UnionMap { return m.a.unionMap(C.isl_union_map_domain_map(m.take())) }

func (m UnionMap) RangeMap() UnionMap { return m.a.unionMap(C.isl_union_map_range_map(m.take())) }

func (m UnionMap) RangeProduct(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_range_product(m.take(), other.take()))
}

func (m UnionMap) DomainProduct(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_domain_product(m.take(), other.take()))
}

func (m UnionMap) FlatRangeProduct(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_flat_range_product(m.take(), other.take()))
}

func (m UnionMap) Product(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_product(m.take(), other.take()))
}

func (m UnionMap) IsSingleValued() bool { return m.a.truth(C.isl_union_map_is_single_valued(m.p)) }

func (m UnionMap) IsInjective() bool { return m.a.truth(C.isl_union_map_is_injective(m.p)) }

func (m UnionMap) DomainFactorDomain() UnionMap {
	return m.a.unionMap(C.isl_union_map_domain_factor_domain(m.take()))
}

func (m UnionMap) DomainFactorRange() UnionMap {
	return m.a.unionMap(C.isl_union_map_domain_factor_range(m.take()))
}

func (m UnionMap) RangeFactorDomain() UnionMap {
	return m.a.unionMap(C.isl_union_map_range_factor_domain(m.take()))
}

func (m UnionMap) RangeFactorRange() UnionMap {
	return m.a.unionMap(C.isl_union_map_range_factor_range(m.take()))
}

func (m UnionMap) Curry() UnionMap { return m.a.unionMap(C.isl_union_map_curry(m.take())) }

func (m UnionMap) Uncurry() UnionMap { return m.a.unionMap(C.isl_union_map_uncurry(m.take())) }

func (m UnionMap) Zip() UnionMap { return m.a.unionMap(C.isl_union_map_zip(m.take())) }

func (m UnionMap) Universe() UnionMap { return m.a.unionMap(C.isl_union_map_universe(m.take())) }

func (m UnionMap) NMap() int { return m.a.size(C.isl_union_map_n_map(m.p)) }

func (m UnionMap) ExtractMap(space Space) Map {
	return m.a.relation(C.isl_union_map_extract_map(m.p, space.take()))
}

func (m UnionMap) LexLTUnionMap(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_lex_lt_union_map(m.take(), other.take()))
}

func (m UnionMap) LexLEUnionMap(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_lex_le_union_map(m.take(), other.take()))
}

func (m UnionMap) LexGTUnionMap(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_lex_gt_union_map(m.take(), other.take()))
}

func (m UnionMap) ToMap() Map { return m.a.relation(C.isl_map_from_union_map(m.take())) }
