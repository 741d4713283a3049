package isl

// #include "binding.h"
import "C"

// CountVal returns the number of points of a bounded set, by scanning it.
func (s Set) CountVal() Val { return s.a.val(C.isl_set_count_val(s.p)) }
