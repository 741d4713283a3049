package isl

/*
#include "binding.h"

// A pg_access points at the row of levels that says how it is ordered against each other access.
typedef struct { int index; const int *levels; isl_map **found; } pg_access;

static int pg_level_before(void *first, void *second) {
  return ((pg_access *)first)->levels[((pg_access *)second)->index];
}

static isl_stat pg_add_dependence(isl_map *dep, int must, void *source, void *user) {
  isl_map **found = ((pg_access *)source)->found;
  *found = *found ? isl_map_union(*found, dep) : dep;
  return *found ? isl_stat_ok : isl_stat_error;
}

// pg_flow takes n sources and then the sink. It fills found, and returns what no must source covers.
static isl_map *pg_flow(int n, isl_map **maps, const int *must, const int *levels, isl_map **found) {
  pg_access accesses[n + 1];
  for (int i = 0; i <= n; i++)
    accesses[i] = (pg_access){i, levels + i * (n + 1), found + i};
  // Unlike most of isl, this analysis needs the same parameters in all maps.
  for (int i = 0; i < n; i++)
    maps[n] = isl_map_align_params(maps[n], isl_map_get_space(maps[i]));
  for (int i = 0; i < n; i++)
    maps[i] = isl_map_align_params(maps[i], isl_map_get_space(maps[n]));
  isl_access_info *info = isl_access_info_alloc(maps[n], &accesses[n], pg_level_before, n);
  for (int i = 0; i < n; i++)
    info = isl_access_info_add_source(info, maps[i], must[i], &accesses[i]);
  isl_flow *flow = isl_access_info_compute_flow(info);
  isl_map *rest = NULL;
  if (flow && isl_flow_foreach(flow, pg_add_dependence, NULL) == isl_stat_ok)
    rest = isl_map_union(isl_flow_get_no_source(flow, 1), isl_flow_get_no_source(flow, 0));
  isl_flow_free(flow);
  return rest;
}
*/
import "C"

// A FlowSource is a write { Time[] -> Cell[] }. One that is not Must hides no earlier write.
type FlowSource struct {
	Cells Map
	Must  bool
}

// An Order tells how many loops enclose both of two accesses, and whether the first comes before
// the second within one iteration of those. The sources count from 0 and the sink follows them.
type Order func(first, second int) (shared int, before bool)

// Flow finds the writes that the read sink { Time[] -> Cell[] } may see. It returns for each source
// { SourceTime[] -> SinkTime[] }, and the part of sink that no must source precedes.
func (a *Arena) Flow(sink Map, sources []FlowSource, order Order) (pairs []Map, rest Map) {
	n := len(sources)
	maps, found := make([]*C.isl_map, n+1), make([]*C.isl_map, n+1)
	must, levels := make([]C.int, n+1), make([]C.int, 0, (n+1)*(n+1))
	for i := range n + 1 {
		for j := range n + 1 {
			shared, before := order(i, j)
			levels = append(levels, 2*C.int(shared)+cInt(before))
		}
	}
	for i, source := range sources {
		maps[i], must[i] = source.Cells.take(), cInt(source.Must)
	}
	maps[n] = sink.take()
	unwritten := C.pg_flow(C.int(n), &maps[0], &must[0], &levels[0], &found[0])
	pairs = make([]Map, n)
	for i, p := range found[:n] {
		if p != nil {
			pairs[i] = a.relation(p)
		}
	}
	rest = a.relation(unwritten)
	for i, source := range sources {
		if found[i] == nil {
			pairs[i] = source.Cells.Space().Domain().UniverseSet().Cross(sink.Space().Domain().EmptySet())
		}
	}
	return pairs, rest
}

func cInt(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

// RangeBox bounds the one output x of m by origin(input) ≤ x < origin(input) + size.
// It reports false if no constant size will do.
func (m Map) RangeBox() (origin Aff, size Val, ok bool) {
	box := C.isl_map_get_range_simple_fixed_box_hull(m.p)
	defer C.isl_fixed_box_free(box)
	if !m.a.truth(C.isl_fixed_box_is_valid(box)) {
		return Aff{}, Val{}, false
	}
	sizes := C.isl_fixed_box_get_size(box)
	defer C.isl_multi_val_free(sizes)
	return m.a.multiAff(C.isl_fixed_box_get_offset(box)).Aff(0), m.a.val(C.isl_multi_val_get_val(sizes, 0)), true
}
