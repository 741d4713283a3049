package isl

// #include "binding.h"
import "C"

import "unsafe"

// A Schedule is a schedule tree.
type Schedule struct {
	a *Arena
	p *C.isl_schedule
}

func (a *Arena) schedule(p *C.isl_schedule) Schedule {
	a.own(unsafe.Pointer(p), C.pg_schedule)
	return Schedule{a, p}
}

func (s Schedule) take() *C.isl_schedule { return C.isl_schedule_copy(s.p) }

// Schedule returns the tree that runs the instances of s in no order.
func (s UnionSet) Schedule() Schedule { return s.a.schedule(C.isl_schedule_from_domain(s.take())) }

// Then returns the tree that runs s and then next.
func (s Schedule) Then(next Schedule) Schedule {
	return s.a.schedule(C.isl_schedule_sequence(s.take(), next.take()))
}

// Loop puts a band with the function times, { Stmt[] -> [t] }, around s. If separate is set, the
// band becomes one loop for each range in which the same statements run, and else a single loop.
func (s Schedule) Loop(times UnionMap, separate bool) Schedule {
	var kind C.enum_isl_ast_loop_type = C.isl_ast_loop_atomic
	if separate {
		kind = C.isl_ast_loop_separate
	}
	outer := s.a.schedule(C.isl_schedule_insert_partial_schedule(s.take(), C.isl_multi_union_pw_aff_from_union_map(times.take())))
	band := C.isl_schedule_node_child(C.isl_schedule_get_root(outer.p), 0)
	if C.isl_schedule_node_get_type(band) == C.isl_schedule_node_band {
		band = C.isl_schedule_node_band_member_set_ast_loop_type(band, 0, kind)
	}
	defer C.isl_schedule_node_free(band)
	return s.a.schedule(C.isl_schedule_node_get_schedule(band))
}
