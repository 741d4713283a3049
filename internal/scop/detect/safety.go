package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// hoistable reports whether it can be told ahead of the region if a load is safe.
func (s *Shape) hoistable(class *scev.Class) bool {
	return s.AlwaysSafe(class) || slices.ContainsFunc(class.Members, s.Unconditional) || s.Witnesses(class) != nil || s.ScalarArgument(class) != nil
}

// Unconditional reports whether in computes its value whenever an instance of the model reaches it.
func (s *Shape) Unconditional(in *ir.Instr) bool {
	return in.Op != ir.Phi && s.within[in.Block] == nil && s.GateOver(in.Block) == nil && !s.Avoided[in.Block]
}

// AlwaysSafe reports whether the leader of a class may run ahead of the region under any condition.
func (s *Shape) AlwaysSafe(class *scev.Class) bool {
	m, in := s.Func.Module, class.Leader()
	switch {
	case s.Lengths[in] != "":
		return false
	case in.Op != ir.Load:
		return effect.Speculatable(in) && !effect.MayRaise(in)
	}
	return class.Outside || !s.Func.Sanitized() && (alias.Dereferenceable(m, in.Args[0], m.Layout.SizeOf(in.Typ)) || s.readBefore(in))
}

// readBefore reports whether load reads an argument that is passed by reference, as in Fortran, and was
// read on the way to the region. Nothing else may free what is noalias, and the function hands it to nothing.
func (s *Shape) readBefore(load *ir.Instr) bool {
	argument, ok := load.Args[0].(*ir.Param)
	return ok && argument.Attrs.Has("noalias") && all(s.Users[argument], func(user *ir.Instr) bool { return user.Op == ir.Load }) &&
		slices.ContainsFunc(s.Users[argument], func(other *ir.Instr) bool {
			return other.Typ.Equal(load.Typ) && s.Func.Dominates(other.Block, s.Region.Entry)
		})
}

// ScalarArgument returns the pointer behind a load that only runs if the data says so, if that is a scalar argument
// of a Fortran procedure. It is there unless it is null, as an absent optional one is.
func (s *Shape) ScalarArgument(class *scev.Class) ir.Value {
	load := class.Leader()
	if load.Op != ir.Load || s.Func.Sanitized() || slices.ContainsFunc(class.Members, s.Unconditional) || !alias.IsDummyArgument(s.Func.Module, load.Metadata("tbaa")) {
		return nil
	}
	if argument, ok := load.Args[0].(*ir.Param); ok && all(s.Users[argument], func(user *ir.Instr) bool { return user.Op == ir.Load && user.Typ.Equal(load.Typ) }) {
		return argument
	}
	return nil
}

// Witnesses returns, for a load that only runs if the data says so, loads that are sure to run and show
// that its struct is there.
func (s *Shape) Witnesses(class *scev.Class) []*ir.Instr {
	load, layout := class.Leader(), s.Func.Module.Layout
	if load.Op != ir.Load || s.Lengths[load] != "" || s.Func.Sanitized() || slices.ContainsFunc(class.Members, s.Unconditional) {
		return nil
	}
	base, offset := alias.Strip(layout, load.Args[0])
	var witnesses []*ir.Instr
	for _, r := range s.References {
		if r.Instr.Op != ir.Load || !s.Unconditional(r.Instr) {
			continue
		}
		other, at := alias.Strip(layout, r.Pointer())
		within := offset+layout.SizeOf(load.Typ) <= at+layout.SizeOf(r.Type)
		if s.ClassOf(other) == s.ClassOf(base) && offset >= 0 && (within || alias.SameStruct(s.Func.Module, load, r.Instr)) {
			witnesses = append(witnesses, r.Instr)
		}
	}
	return witnesses
}
