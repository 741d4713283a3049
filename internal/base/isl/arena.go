// Package isl is a thin, typed binding to the integer set library.
//
// All objects live in an [Arena] and are immutable: methods copy their operands, and [With] frees
// everything at the end. The first isl error unwinds to With, so the steps need no checks.
// Methods are named after the isl functions that they call.
package isl

/*
#cgo LDFLAGS: -lisl -lgmp
#include "binding.h"
*/
import "C"

import (
	"errors"
	"unsafe"
)

// Text is an isl object in isl's own notation: the only form that outlives an arena.
type Text string

// A Quota limits the isl operations of an arena; 0 is no limit.
type Quota uint64

// ErrQuota reports that a computation ran past its quota.
var ErrQuota = errors.New("isl operation budget exceeded")

// An Arena owns an isl context and the objects made in it. It serves one goroutine.
type Arena struct {
	ctx     *C.isl_ctx
	objects []C.pg_object
	quota   Quota
	memos
}

// failure carries an isl error up to With or Try.
type failure struct{ err error }

// With runs f in a fresh arena and returns the first isl error, or else the error of f.
func With(quota Quota, f func(*Arena) error) (err error) {
	a := &Arena{ctx: C.isl_ctx_alloc(), quota: quota}
	C.isl_options_set_on_error(a.ctx, C.ISL_ON_ERROR_CONTINUE)
	C.isl_ctx_set_max_operations(a.ctx, C.ulong(quota))
	defer func() {
		C.pg_free_all(unsafe.SliceData(a.objects), C.size_t(len(a.objects)))
		C.isl_ctx_free(a.ctx)
	}()
	defer catch(&err)
	return f(a)
}

// Try runs f on a quota of its own and reports whether it got to the end. After that the arena's
// quota starts afresh, so callers must bound the number of tries. Tries do not nest.
func (a *Arena) Try(quota Quota, f func()) bool {
	a.restart(quota)
	var err error
	func() {
		defer catch(&err)
		f()
	}()
	a.restart(a.quota)
	if err != nil && !errors.Is(err, ErrQuota) {
		panic(failure{err})
	}
	return err == nil
}

func (a *Arena) restart(quota Quota) {
	C.isl_ctx_reset_error(a.ctx)
	C.isl_ctx_reset_operations(a.ctx)
	C.isl_ctx_set_max_operations(a.ctx, C.ulong(quota))
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// fail unwinds with the error that isl recorded.
func (a *Arena) fail() {
	err := errors.New("isl: " + C.GoString(C.isl_ctx_last_error_msg(a.ctx)))
	// A spent quota often surfaces as some later error, such as one of syntax.
	if C.pg_quota_spent(a.ctx) != 0 {
		err = ErrQuota
	}
	panic(failure{err})
}

// own hands an object to the arena.
func (a *Arena) own(p unsafe.Pointer, kind C.int) {
	if p == nil {
		a.fail()
	}
	a.objects = append(a.objects, C.pg_object{ptr: p, kind: kind})
}

func (a *Arena) truth(b C.isl_bool) bool {
	if b < 0 {
		a.fail()
	}
	return b > 0
}

func (a *Arena) size(n C.isl_size) int {
	if n < 0 {
		a.fail()
	}
	return int(n)
}

func (a *Arena) text(s *C.char) Text {
	if s == nil {
		a.fail()
	}
	defer C.free(unsafe.Pointer(s))
	return Text(C.GoString(s))
}

// cString returns a C copy of s that lives as long as the arena.
func (a *Arena) cString(s string) *C.char {
	p := C.CString(s)
	a.own(unsafe.Pointer(p), C.pg_string)
	return p
}

// A Dim selects the parameters, the input or the output dimensions of a space.
type Dim int

// The dimensions of a set count as Out.
const (
	Param Dim = C.isl_dim_param
	In    Dim = C.isl_dim_in
	Out   Dim = C.isl_dim_out
	Div   Dim = C.isl_dim_div
)

func (d Dim) c() C.enum_isl_dim_type { return C.enum_isl_dim_type(d) }
