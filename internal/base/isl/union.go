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

func (s UnionSet) Subtract(other UnionSet) UnionSet {
	return s.a.unionSet(C.isl_union_set_subtract(s.take(), other.take()))
}

func (s UnionSet) Apply(unionMap UnionMap) UnionSet {
	return s.a.unionSet(C.isl_union_set_apply(s.take(), unionMap.take()))
}

func (s UnionSet) ExtractSet(space Space) Set {
	return s.a.set(C.isl_union_set_extract_set(s.p, space.take()))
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
	return once(&a.parsedUnionMaps, text, func() UnionMap { return a.unionMap(C.isl_union_map_read_from_str(a.ctx, a.cString(string(text)))) })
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

func (m UnionMap) Subtract(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_subtract(m.take(), other.take()))
}

func (m UnionMap) Coalesce() UnionMap { return m.a.unionMap(C.pg_union_map_try_coalesce(m.take())) }

func (m UnionMap) IsEmpty() bool { return m.a.truth(C.isl_union_map_is_empty(m.p)) }

func (m UnionMap) IsEqual(other UnionMap) bool {
	return m.a.truth(C.isl_union_map_is_equal(m.p, other.p))
}

func (m UnionMap) IsDisjoint(other UnionMap) bool {
	return m.a.truth(C.isl_union_map_is_disjoint(m.p, other.p))
}

func (m UnionMap) Domain() UnionSet { return m.a.unionSet(C.isl_union_map_domain(m.take())) }

func (m UnionMap) Range() UnionSet { return m.a.unionSet(C.isl_union_map_range(m.take())) }

func (m UnionMap) ApplyRange(other UnionMap) UnionMap {
	return m.a.unionMap(C.isl_union_map_apply_range(m.take(), other.take()))
}

func (m UnionMap) IntersectDomain(unionSet UnionSet) UnionMap {
	return m.a.unionMap(C.isl_union_map_intersect_domain(m.take(), unionSet.take()))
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

func (m UnionMap) IsSingleValued() bool { return m.a.truth(C.isl_union_map_is_single_valued(m.p)) }

func (m UnionMap) IsInjective() bool { return m.a.truth(C.isl_union_map_is_injective(m.p)) }

func (m UnionMap) ExtractMap(space Space) Map {
	return m.a.relation(C.isl_union_map_extract_map(m.p, space.take()))
}

func (m UnionMap) ToMap() Map { return m.a.relation(C.isl_map_from_union_map(m.take())) }
