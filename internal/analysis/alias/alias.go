// Package alias tells, without running the program, when two accesses cannot touch the same memory.
package alias

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/ir"
)

// Operation returns the instruction or constant expression that computes v, or nil.
func Operation(v ir.Value) *ir.Instr {
	switch v := v.(type) {
	case *ir.Instr:
		return v
	case *ir.Const:
		return v.Expr
	}
	return nil
}

// Strip follows casts and constant offsets from a pointer back to another.
func Strip(layout *ir.Layout, pointer ir.Value) (base ir.Value, offset int64) {
	for {
		in := Operation(pointer)
		if in == nil || in.Op != ir.BitCast && in.Op != ir.GetElementPtr {
			return pointer, offset
		}
		if in.Op == ir.GetElementPtr {
			steps, ok := Steps(layout, in)
			if !ok || slices.ContainsFunc(steps, func(s Step) bool { return s.Index != nil }) {
				return pointer, offset
			}
			for _, s := range steps {
				offset += s.Bytes
			}
		}
		pointer = in.Args[0]
	}
}

// A Step is what one index of a getelementptr adds: Index times Bytes, or just Bytes if Index is nil.
type Step struct {
	Index ir.Value
	Bytes int64
	// Into is the type that the step selects. Field says that it is a member of a struct.
	Into  *ir.Type
	Field bool
}

// Steps takes a getelementptr apart. It fails on vectors and on types without a size.
func Steps(layout *ir.Layout, gep *ir.Instr) ([]Step, bool) {
	if gep.Args[0].Type().Kind != ir.Pointer {
		return nil, false
	}
	var steps []Step
	t := ir.ArrayType(0, gep.Elem)
	for _, index := range gep.Args[1:] {
		n, constant := ir.IntValue(index)
		switch {
		case t.Kind == ir.Struct && constant && 0 <= n && n < int64(len(t.Fields)):
			steps = append(steps, Step{Bytes: layout.FieldOffset(t, int(n)), Into: t.Fields[n], Field: true})
		case t.Kind != ir.Array && t.Kind != ir.Vector, index.Type().Kind != ir.Int, t.Elem.Kind == ir.Other:
			return nil, false
		case constant && n == int64(int32(n)):
			steps = append(steps, Step{Bytes: n * layout.SizeOf(t.Elem), Into: t.Elem})
		default:
			steps = append(steps, Step{Index: index, Bytes: layout.SizeOf(t.Elem), Into: t.Elem})
		}
		t = steps[len(steps)-1].Into
	}
	return steps, true
}

// Object follows casts and all offsets from a pointer back to where it comes from.
func Object(pointer ir.Value) ir.Value {
	for {
		in := Operation(pointer)
		if in == nil || in.Op != ir.BitCast && in.Op != ir.GetElementPtr {
			return pointer
		}
		pointer = in.Args[0]
	}
}

// DistinctObjects reports whether what is written through one pointer is never reached through the other.
func DistinctObjects(m *ir.Module, p, q ir.Value) bool {
	p, q = Object(p), Object(q)
	if ir.SameValue(p, q) {
		return false
	}
	return identified(m, p) && identified(m, q) || local(p) && isParam(q) || local(q) && isParam(p)
}

func isParam(v ir.Value) bool {
	_, ok := v.(*ir.Param)
	return ok
}

// local reports whether no other argument of the function can lead to the object.
func local(object ir.Value) bool {
	switch v := object.(type) {
	case *ir.Param:
		_, copied := v.Attrs.Arg("byval")
		return copied || v.Attrs.Has("noalias")
	case *ir.Instr:
		return v.Op == ir.Alloca || v.Call != nil && v.Call.ResultAttrs.Has("noalias")
	}
	return false
}

func identified(m *ir.Module, object ir.Value) bool {
	if g, ok := object.(*ir.Global); ok {
		variable := m.Variable(g.Name)
		return variable != nil && !variable.Alias
	}
	return local(object)
}

// Constant reports whether a pointer leads into memory that is never written.
func Constant(m *ir.Module, pointer ir.Value) bool {
	g, ok := Object(pointer).(*ir.Global)
	return ok && m.Variable(g.Name) != nil && m.Variable(g.Name).Constant
}

// Dereferenceable reports whether size bytes can be loaded from the pointer anywhere in the function.
func Dereferenceable(m *ir.Module, pointer ir.Value, size int64) bool {
	base, offset := Strip(m.Layout, pointer)
	var extent int64
	switch v := base.(type) {
	case *ir.Param:
		bytes, _ := v.Attrs.Arg("dereferenceable")
		extent, _ = strconv.ParseInt(bytes, 10, 64)
		for _, kind := range []string{"byval", "sret"} {
			if record, ok := v.Attrs.Arg(kind); ok {
				if t, err := m.ParseType(record); err == nil {
					extent = m.Layout.SizeOf(t)
				}
			}
		}
	case *ir.Global:
		if variable := m.Variable(v.Name); variable != nil && !variable.Prefix.Has("extern_weak") {
			extent = m.Layout.SizeOf(variable.Elem)
		}
	case *ir.Instr:
		if v.Op == ir.Alloca {
			extent = SlotSize(m.Layout, v)
		}
	}
	return offset >= 0 && offset+size <= extent
}
