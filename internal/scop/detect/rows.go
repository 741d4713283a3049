package detect

import (
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A Table is an array of pointers to the rows of a matrix, such as a double** or the elements of a
// vector of vectors. The pointer to row r lies Offset + r·Stride bytes past the pointer Holder.
type Table struct {
	Holder         *scev.Atom
	Offset, Stride int64
	// Minus, in a table of lengths, is the distance from each entry to one that is subtracted from it, or 0.
	Minus int64
	// Rows are those that the region uses.
	Rows []*Row
	// base stands for any of the rows' pointers.
	base *scev.Atom
}

// A Row is a pointer that is loaded from a table.
type Row struct {
	*Table
	Load    *ir.Instr
	Address scev.Expr
	Index   scev.Poly
}

// findRows gives the references that go through a table their Row. Their addresses then have one base
// for the whole table, and the offset within the row.
func (s *Shape) findRows() {
	s.Tables = nil
	strides := map[*scev.Atom]int64{}
	for _, r := range s.References {
		if row := s.rowOf(r); row != nil && !row.Index.Invariant() {
			strides[row.Address.Base] = scev.GCD(strides[row.Address.Base], row.Index.Plus(-row.Index.Constant()).Content())
		}
	}
	for _, r := range s.References {
		row := s.rowOf(r)
		if row == nil || strides[row.Address.Base] < s.Func.Module.Layout.SizeOf(row.Load.Typ) {
			continue
		}
		stride := strides[row.Address.Base]
		offset := row.Index.Constant() - stride*scev.FloorDiv(row.Index.Constant(), stride)
		index, ok := row.Index.Plus(-offset).Shrink(stride)
		if !ok {
			continue
		}
		row.Table, row.Index = s.table(row.Address.Base, offset, stride), index
		row.Rows, r.Row = append(row.Rows, row), row
		r.Address.Poly, r.Address.Base = r.Address.Substitute(r.Address.Base, row.base.Poly()), row.base
		s.require(row.Address.Premises)
	}
}

// rowOf returns the load that gives the base of r, with its offset in bytes as Index. It returns nil
// unless that offset is affine, and the offset within the row known.
func (s *Shape) rowOf(r *Reference) *Row {
	base := r.Address.Base
	if base == nil || r.Row != nil || !r.Address.Sub(base.Poly()).Static() {
		return nil
	}
	load, _ := base.Value.(*ir.Instr)
	if base.Kind == scev.Param {
		load = base.Class.Leader()
		if base.Class.Available {
			load, _ = base.Class.Value.(*ir.Instr)
		}
	}
	if load == nil || load.Op != ir.Load {
		return nil
	}
	address := s.Of(load.Args[0])
	if address.Base == nil || address.Base.Kind != scev.Param || !address.Affine() {
		return nil
	}
	return &Row{Load: load, Address: address, Index: address.Sub(address.Base.Poly())}
}

func (s *Shape) table(holder *scev.Atom, offset, stride int64) *Table {
	for _, t := range s.Tables {
		if t.Holder == holder && t.Offset == offset {
			return t
		}
	}
	t := &Table{Holder: holder, Offset: offset, Stride: stride, base: s.NewBase(holder)}
	s.Tables = append(s.Tables, t)
	return t
}
