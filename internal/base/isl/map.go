package isl

// #include "binding.h"
import "C"

import (
	"unsafe"
)

// A BasicMap is a relation that is one conjunction.
type BasicMap struct {
	a *Arena
	p *C.isl_basic_map
}

func (a *Arena) basicMap(p *C.isl_basic_map) BasicMap {
	a.own(unsafe.Pointer(p), C.pg_basic_map)
	return BasicMap{a, p}
}

func (m BasicMap) take() *C.isl_basic_map { return C.isl_basic_map_copy(m.p) }

func (m BasicMap) ToMap() Map { return m.a.relation(C.isl_map_from_basic_map(m.take())) }

// A Map is a relation between the tuples of two spaces.
type Map struct {
	a *Arena
	p *C.isl_map
}

func (a *Arena) relation(p *C.isl_map) Map {
	a.own(unsafe.Pointer(p), C.pg_map)
	return Map{a, p}
}

func (m Map) take() *C.isl_map { return C.isl_map_copy(m.p) }

// Map parses text.
func (a *Arena) Map(text Text) Map {
	return once(&a.parsedMaps, text, func() Map { return a.relation(C.isl_map_read_from_str(a.ctx, a.cString(string(text)))) })
}

// Text prints m.
func (m Map) Text() Text { return m.a.text(C.isl_map_to_str(m.p)) }

// BasicMaps returns the parts of m.
func (m Map) BasicMaps() []BasicMap {
	list := C.isl_map_get_basic_map_list(m.p)
	defer C.isl_basic_map_list_free(list)
	parts := make([]BasicMap, m.a.size(C.isl_basic_map_list_size(list)))
	for i := range parts {
		parts[i] = m.a.basicMap(C.isl_basic_map_list_get_at(list, C.int(i)))
	}
	return parts
}

func (m Map) Union(other Map) Map { return m.a.relation(C.isl_map_union(m.take(), other.take())) }

func (m Map) Intersect(other Map) Map {
	key := call{operation: "Intersect", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_intersect(m.take(), other.take())) })
}

func (m Map) Subtract(other Map) Map { return m.a.relation(C.isl_map_subtract(m.take(), other.take())) }

func (m Map) Coalesce() Map {
	key := call{operation: "Coalesce", x: unsafe.Pointer(m.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.pg_map_coalesce(m.take())) })
}

func (m Map) IntersectParams(set Set) Map {
	key := call{operation: "IntersectParams", x: unsafe.Pointer(m.p), y: unsafe.Pointer(set.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_intersect_params(m.take(), set.take())) })
}

func (m Map) IsEmpty() bool {
	key := call{operation: "IsEmpty", x: unsafe.Pointer(m.p)}
	return once(&m.a.truths, key, func() bool { return m.a.truth(C.isl_map_is_empty(m.p)) })
}

func (m Map) IsEqual(other Map) bool {
	key := call{operation: "IsEqual", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.truths, key, func() bool { return m.a.truth(C.isl_map_is_equal(m.p, other.p)) })
}

func (m Map) IsSubset(other Map) bool { return m.a.truth(C.isl_map_is_subset(m.p, other.p)) }

func (m Map) IsDisjoint(other Map) bool { return m.a.truth(C.isl_map_is_disjoint(m.p, other.p)) }

func (m Map) Params() Set { return m.a.set(C.isl_map_params(m.take())) }

func (m Map) Space() Space { return m.a.space(C.isl_map_get_space(m.p)) }

func (m Map) Reverse() Map {
	key := call{operation: "Reverse", x: unsafe.Pointer(m.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_reverse(m.take())) })
}

func (m Map) Domain() Set {
	key := call{operation: "Domain", x: unsafe.Pointer(m.p)}
	return once(&m.a.sets, key, func() Set { return m.a.set(C.isl_map_domain(m.take())) })
}

func (m Map) Range() Set {
	key := call{operation: "Range", x: unsafe.Pointer(m.p)}
	return once(&m.a.sets, key, func() Set { return m.a.set(C.isl_map_range(m.take())) })
}

func (m Map) ApplyRange(other Map) Map {
	key := call{operation: "ApplyRange", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_apply_range(m.take(), other.take())) })
}

func (m Map) ApplyDomain(other Map) Map {
	key := call{operation: "ApplyDomain", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_apply_domain(m.take(), other.take())) })
}

func (m Map) IntersectDomain(set Set) Map {
	key := call{operation: "IntersectDomain", x: unsafe.Pointer(m.p), y: unsafe.Pointer(set.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_intersect_domain(m.take(), set.take())) })
}

func (m Map) IntersectRange(set Set) Map {
	key := call{operation: "IntersectRange", x: unsafe.Pointer(m.p), y: unsafe.Pointer(set.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_intersect_range(m.take(), set.take())) })
}

func (m Map) SubtractDomain(set Set) Map {
	return m.a.relation(C.isl_map_subtract_domain(m.take(), set.take()))
}

func (m Map) SubtractRange(set Set) Map {
	return m.a.relation(C.isl_map_subtract_range(m.take(), set.take()))
}

func (m Map) GistDomain(set Set) Map {
	return m.a.relation(C.isl_map_gist_domain(m.take(), set.take()))
}

func (m Map) GistRange(set Set) Map { return m.a.relation(C.isl_map_gist_range(m.take(), set.take())) }

func (m Map) Wrap() Set { return m.a.set(C.isl_map_wrap(m.take())) }

func (m Map) Deltas() Set { return m.a.set(C.isl_map_deltas(m.take())) }

func (m Map) RangeMap() Map { return m.a.relation(C.isl_map_range_map(m.take())) }

func (m Map) RangeProduct(other Map) Map {
	return m.a.relation(C.isl_map_range_product(m.take(), other.take()))
}

func (m Map) DomainProduct(other Map) Map {
	return m.a.relation(C.isl_map_domain_product(m.take(), other.take()))
}

func (m Map) FlatRangeProduct(other Map) Map {
	key := call{operation: "FlatRangeProduct", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_flat_range_product(m.take(), other.take())) })
}

func (m Map) IsSingleValued() bool {
	key := call{operation: "IsSingleValued", x: unsafe.Pointer(m.p)}
	return once(&m.a.truths, key, func() bool { return m.a.truth(C.isl_map_is_single_valued(m.p)) })
}

func (m Map) IsInjective() bool { return m.a.truth(C.isl_map_is_injective(m.p)) }

func (m Map) Dim(kind Dim) int { return m.a.size(C.isl_map_dim(m.p, kind.c())) }

func (m Map) ProjectOut(kind Dim, first int, n int) Map {
	key := call{operation: "ProjectOut", x: unsafe.Pointer(m.p), numbers: [3]int{int(kind), first, n}}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_project_out(m.take(), kind.c(), C.uint(first), C.uint(n))) })
}

func (m Map) AddDims(kind Dim, n int) Map {
	return m.a.relation(C.isl_map_add_dims(m.take(), kind.c(), C.uint(n)))
}

func (m Map) MoveDims(to Dim, toPos int, from Dim, fromPos int, n int) Map {
	return m.a.relation(C.isl_map_move_dims(m.take(), to.c(), C.uint(toPos), from.c(), C.uint(fromPos), C.uint(n)))
}

func (m Map) InvolvesDims(kind Dim, first int, n int) bool {
	return m.a.truth(C.isl_map_involves_dims(m.p, kind.c(), C.uint(first), C.uint(n)))
}

func (m Map) Eliminate(kind Dim, first int, n int) Map {
	return m.a.relation(C.isl_map_eliminate(m.take(), kind.c(), C.uint(first), C.uint(n)))
}

func (m Map) FixInt(kind Dim, pos int, value int) Map {
	return m.a.relation(C.isl_map_fix_si(m.take(), kind.c(), C.uint(pos), C.int(value)))
}

func (m Map) Equate(kind1 Dim, pos1 int, kind2 Dim, pos2 int) Map {
	return m.a.relation(C.isl_map_equate(m.take(), kind1.c(), C.int(pos1), kind2.c(), C.int(pos2)))
}

func (m Map) DimName(kind Dim, pos int) string {
	return C.GoString(C.isl_map_get_dim_name(m.p, kind.c(), C.uint(pos)))
}

func (m Map) SetDimName(kind Dim, pos int, name string) Map {
	return m.a.relation(C.isl_map_set_dim_name(m.take(), kind.c(), C.uint(pos), m.a.cString(name)))
}

func (m Map) TupleName(kind Dim) string { return C.GoString(C.isl_map_get_tuple_name(m.p, kind.c())) }

func (m Map) SetTupleName(kind Dim, name string) Map {
	return m.a.relation(C.isl_map_set_tuple_name(m.take(), kind.c(), m.a.cString(name)))
}

func (m Map) ResetTupleID(kind Dim) Map {
	return m.a.relation(C.isl_map_reset_tuple_id(m.take(), kind.c()))
}

func (m Map) HasTupleName(kind Dim) bool { return m.a.truth(C.isl_map_has_tuple_name(m.p, kind.c())) }

func (m Map) AffineHull() BasicMap { return m.a.basicMap(C.isl_map_affine_hull(m.take())) }

func (m Map) PlainIsEmpty() bool { return m.a.truth(C.isl_map_plain_is_empty(m.p)) }

func (m Map) DimMax(pos int) PwAff { return m.a.pwAff(C.isl_map_dim_max(m.take(), C.int(pos))) }

func (m Map) DropUnusedParams() Map { return m.a.relation(C.isl_map_drop_unused_params(m.take())) }

func (m Map) NBasicMap() int { return m.a.size(C.isl_map_n_basic_map(m.p)) }

func (m Map) OrderLT(kind1 Dim, pos1 int, kind2 Dim, pos2 int) Map {
	return m.a.relation(C.isl_map_order_lt(m.take(), kind1.c(), C.int(pos1), kind2.c(), C.int(pos2)))
}

func (m Map) OrderLE(kind1 Dim, pos1 int, kind2 Dim, pos2 int) Map {
	return m.a.relation(C.isl_map_order_le(m.take(), kind1.c(), C.int(pos1), kind2.c(), C.int(pos2)))
}

func (m Map) OrderGT(kind1 Dim, pos1 int, kind2 Dim, pos2 int) Map {
	return m.a.relation(C.isl_map_order_gt(m.take(), kind1.c(), C.int(pos1), kind2.c(), C.int(pos2)))
}

func (m Map) LexLTMap(other Map) Map {
	key := call{operation: "LexLTMap", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_lex_lt_map(m.take(), other.take())) })
}

func (m Map) LexLEMap(other Map) Map {
	key := call{operation: "LexLEMap", x: unsafe.Pointer(m.p), y: unsafe.Pointer(other.p)}
	return once(&m.a.relations, key, func() Map { return m.a.relation(C.isl_map_lex_le_map(m.take(), other.take())) })
}

func (m Map) FlattenDomain() Map { return m.a.relation(C.isl_map_flatten_domain(m.take())) }

func (m Map) ToUnion() UnionMap { return m.a.unionMap(C.isl_union_map_from_map(m.take())) }

func (m Map) ToPwMultiAff() PwMultiAff { return m.a.pwMultiAff(C.isl_pw_multi_aff_from_map(m.take())) }

// Lexmin returns the first output of m for each input.
func (m Map) Lexmin() Map { return m.a.relation(C.isl_map_lexmin(m.take())) }

// Lexmax returns the last output of m for each input.
func (m Map) Lexmax() Map { return m.a.relation(C.isl_map_lexmax(m.take())) }
