package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A Reference is the use of one pointer by a load, a store or a call.
type Reference struct {
	Instr *ir.Instr
	// Arg is the position of the pointer among the instruction's arguments.
	Arg     int
	Write   bool
	Address scev.Expr
	// Row is set if the base of the address is found in a table.
	Row *Row
	// Type is what a load or a store moves; Length the bytes that a memory intrinsic does.
	// With neither, a call may touch any part of the object.
	Type   *ir.Type
	Length *scev.Expr
	// Span bounds the offset from the base where that depends on data. It is nil if that cannot be done.
	Span *Span
}

// Pointer returns the operand that r goes through.
func (r *Reference) Pointer() ir.Value { return r.Instr.Args[r.Arg] }

func (s *Shape) findReferences() *Refusal {
	s.References = nil
	for _, b := range s.Live() {
		for _, in := range b.Instrs {
			s.References = append(s.References, s.referencesOf(in)...)
		}
	}
	for _, r := range s.References {
		r.Address = s.Of(r.Pointer())
	}
	s.findRows()
	for _, r := range s.References {
		if base := r.Address.Base; base == nil || base.Kind != scev.Param {
			return Refuse(VariantBase, r.Instr, "the pointer %s changes in the loop, and may lead to any object", s.Names.Of(alias.Object(r.Pointer())))
		}
		if call, ok := r.Address.Base.Class.Value.(*ir.Instr); ok && effect.LocatesErrno(call) {
			return Refuse(Call, r.Instr, "the loop uses errno")
		}
		s.require(r.Address.Premises)
		if r.Length != nil {
			s.require(r.Length.Premises)
		}
	}
	for _, r := range s.References {
		s.findSpan(r)
	}
	s.findRowLengths()
	for _, class := range s.Required {
		if s.RowLengths[class] == nil && s.overwritten(class.Leader()) || !s.hoistable(class) {
			for _, load := range class.Members {
				s.Varying[load] = true
			}
		}
	}
	return nil
}

func (s *Shape) referencesOf(in *ir.Instr) []*Reference {
	var refs []*Reference
	switch kind := effect.Of(s.Func.Module, in); kind {
	case effect.Load:
		refs = append(refs, &Reference{Instr: in, Type: in.Typ})
	case effect.Store:
		refs = append(refs, &Reference{Instr: in, Arg: 1, Write: true, Type: in.Args[0].Type()})
	case effect.Fill, effect.Copy, effect.Move:
		length := s.Length(in.Args[2])
		if kind != effect.Fill {
			refs = append(refs, &Reference{Instr: in, Arg: 1, Length: &length})
		}
		refs = append(refs, &Reference{Instr: in, Write: true, Length: &length})
	case effect.ReadsArgs, effect.WritesArgs:
		for i, v := range in.Args {
			if v.Type().Kind == ir.Pointer && v.Ref() != "null" {
				refs = append(refs, &Reference{Instr: in, Arg: i})
			}
		}
		for _, r := range refs {
			if kind == effect.WritesArgs {
				refs = append(refs, &Reference{Instr: in, Arg: r.Arg, Write: true})
			}
		}
	}
	return refs
}

// IsLocal reports whether a base is an object that the region makes and gives up itself.
func (s *Shape) IsLocal(base *scev.Atom) bool {
	return base != nil && base.Kind == scev.Param && s.Local[base.Class.Value]
}

// overwritten reports whether the region is likely to write what load reads: the very place,
// or elements of the same array.
func (s *Shape) overwritten(load *ir.Instr) bool {
	m, at := s.Func.Module, s.Of(load.Args[0])
	return s.IsLocal(at.Base) || slices.ContainsFunc(s.References, func(w *Reference) bool {
		if !w.Write || w.Address.Base != at.Base || alias.DistinctTypes(m, load.Metadata("tbaa"), w.Instr.Metadata("tbaa")) {
			return false
		}
		if gap := w.Address.Sub(at.Poly); gap.IsConst() && w.Type != nil {
			return -m.Layout.SizeOf(w.Type) < gap.Constant() && gap.Constant() < m.Layout.SizeOf(load.Typ)
		}
		_, isMember := Member(m.Layout, load.Args[0])
		return !isMember && !alias.InStruct(m, load.Metadata("tbaa"))
	})
}

// Member returns the offset, in its outermost struct, of the member that a pointer leads into.
func Member(layout *ir.Layout, pointer ir.Value) (offset int64, found bool) {
	for {
		in := alias.Operation(pointer)
		if in == nil || in.Op != ir.BitCast && in.Op != ir.GetElementPtr {
			return offset, found
		}
		if pointer = in.Args[0]; in.Op == ir.BitCast {
			continue
		}
		steps, _ := alias.Steps(layout, in)
		for _, step := range steps {
			if step.Field {
				offset, found = offset+step.Bytes, true
			}
		}
	}
}
