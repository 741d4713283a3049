package detect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// Each row of a vector of vectors has a length of its own, beside its pointer:
//
//	for j in 0..n { assert!(j < a[i].len()); … }        for (j = 0; j < a[i].size(); j++) …
//
// Where such a length bounds a loop or a subscript, the model takes all rows to be as long as the first.
// That makes it a parameter, and the guard compares the others with it.

// entryOf returns the load that gives a length, and for the difference of two pointers the other load.
func entryOf(in *ir.Instr) (entry, subtracted *ir.Instr) {
	loaded := func(v ir.Value) *ir.Instr {
		if cast, ok := v.(*ir.Instr); ok && cast.Op == ir.PtrToInt {
			if load, ok := cast.Args[0].(*ir.Instr); ok && load.Op == ir.Load {
				return load
			}
		}
		return nil
	}
	switch {
	case in.Typ.Kind != ir.Int || in.Typ.Bits != 32 && in.Typ.Bits != 64:
	case in.Op == ir.Load:
		return in, nil
	case in.Op == ir.Sub && loaded(in.Args[0]) != nil && loaded(in.Args[1]) != nil:
		return loaded(in.Args[0]), loaded(in.Args[1])
	}
	return nil, nil
}

// entryIn describes a load from an array of structs as a row of a table that has only that one, or returns nil.
func entryIn(e *scev.Evolution, load *ir.Instr) *Row {
	address := e.Of(load.Args[0])
	if address.Base == nil || address.Base.Kind != scev.Param || !address.Affine() || address.Invariant() {
		return nil
	}
	bytes := address.Sub(address.Base.Poly())
	stride := bytes.Plus(-bytes.Constant()).Content()
	offset := bytes.Constant() - stride*scev.FloorDiv(bytes.Constant(), stride)
	index, _ := bytes.Plus(-offset).Shrink(stride)
	return &Row{Table: &Table{Holder: address.Base, Offset: offset, Stride: stride}, Load: load, Address: address, Index: index}
}

// lengthIn is entryIn for what may be a length.
func lengthIn(e *scev.Evolution, in *ir.Instr) *Row {
	entry, subtracted := entryOf(in)
	if entry == nil {
		return nil
	}
	row := entryIn(e, entry)
	if row != nil && subtracted != nil {
		gap := e.Of(subtracted.Args[0]).Sub(row.Address.Poly)
		if row.Minus = gap.Constant(); !gap.IsConst() || gap.IsZero() || in.Typ.Bits != e.Func.Module.Layout.PointerBits() {
			return nil
		}
	}
	return row
}

// findLengths returns the values that decide where loops end or fail, and lie beside the pointer to a row.
func findLengths(scope scev.Scope) map[*ir.Instr]string {
	var pointers []*ir.Instr
	for _, b := range scope.Region.Blocks {
		for _, in := range b.Instrs {
			if address, ok := addressOf(in); ok && in.Typ.Kind == ir.Pointer && scope.Func.Loops.Of(address.Block) != scope.Func.Loops.Of(scope.Region.Entry) {
				pointers = append(pointers, in)
			}
		}
	}
	if pointers == nil {
		return nil
	}
	e, lengths := scev.New(scope), map[*ir.Instr]string{}
	for _, in := range decidingValues(e) {
		row := lengthIn(e, in)
		beside := func(pointer *ir.Instr) bool {
			other := entryIn(e, pointer)
			return other != nil && other.Holder == row.Holder && other.Stride == row.Stride && other.Offset != row.Offset
		}
		if row != nil && slices.ContainsFunc(pointers, beside) {
			lengths[in] = fmt.Sprint(row.Holder.ID, in.Typ, row.Offset, row.Stride, row.Minus)
		}
	}
	return lengths
}

func addressOf(load *ir.Instr) (*ir.Instr, bool) {
	if load.Op != ir.Load {
		return nil, false
	}
	address, ok := load.Args[0].(*ir.Instr)
	return address, ok
}

// decidingValues lists what the branches that leave a loop depend on, back to loads.
func decidingValues(e *scev.Evolution) []*ir.Instr {
	var values []*ir.Instr
	add := func(in *ir.Instr) {
		for _, v := range in.Args {
			if def, ok := v.(*ir.Instr); ok && e.Inside(def) && !slices.Contains(values, def) {
				values = append(values, def)
			}
		}
	}
	for _, b := range e.Region.Blocks {
		if slices.ContainsFunc(b.Succs(), func(to *ir.Block) bool { return !e.Func.Loops.Holds(e.Func.Loops.Of(b), to) }) {
			add(b.Terminator())
		}
	}
	for i := 0; i < len(values); i++ {
		if effect.Of(e.Func.Module, values[i]) == effect.Pure {
			add(values[i])
		}
	}
	return values
}

// findRowLengths gives each length that the model needs its table.
func (s *Shape) findRowLengths() {
	s.RowLengths = map[*scev.Class]*Table{}
	for i := 0; i < len(s.Required); i++ {
		class := s.Required[i]
		for _, in := range class.Members {
			if s.Lengths[class.Leader()] == "" || in.Op == ir.Phi || s.Avoided[in.Block] {
				continue
			}
			row := lengthIn(s.Evolution, in)
			if table := s.RowLengths[class]; row == nil || table != nil && (row.Holder != table.Holder || row.Stride != table.Stride) {
				s.Varying[in] = true
				continue
			}
			row.Table = cmp.Or(s.RowLengths[class], row.Table)
			s.RowLengths[class], row.Rows = row.Table, append(row.Rows, row)
			s.require(row.Address.Premises)
		}
	}
}
