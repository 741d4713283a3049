package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// watchLengths assumes that the lengths of a matrix's rows stay as they are, and that the guard may read each.
func (m *memory) watchLengths(table *detect.Table) {
	readable := m.readableRows(table)
	for _, row := range table.Rows {
		at := m.placeOfRow(row)
		stray := m.affine.value(row.Index, at.frame).ToMap().SubtractRange(readable).Domain()
		m.guard.forbid(at, stray, cause{scop.CheckBounds, "the lengths of the rows can be found ahead of the loop", row.Load})
	}
	entries := m.entriesOf(table)
	m.watched = append(m.watched, entries)
	if table.Minus != 0 {
		subtracted := *entries
		subtracted.offset = entries.offset.Plus(table.Minus)
		m.watched = append(m.watched, &subtracted)
	}
}

// lengthScan reads a table of lengths from a row on; the caller says how far.
func (b *builder) lengthScan(table *detect.Table, first *scop.Expr) scop.Scan {
	offset := scop.Apply(scop.OpAdd, scop.Const(table.Offset), scop.Apply(scop.OpMul, scop.Const(table.Stride), first))
	return scop.Scan{Base: table.Holder.Class.Value, Offset: offset, Minus: table.Minus, Bits: int(b.module.Layout.BitsOf(table.Rows[0].Load.Typ)), Signed: true}
}

// hoistLength takes the length of all rows from one that the original reads in its first iteration.
func (h *hoister) hoistLength(class *scev.Class, table *detect.Table) error {
	inv, needed := newInvariant(class), h.a.Set("{ : false }")
	for _, row := range table.Rows {
		needed = needed.Union(h.domain(row.Load.Block).Params()).Coalesce()
	}
	for _, row := range table.Rows {
		index := row.Index
		for _, l := range h.nest(h.loopOf(row.Load.Block)) {
			index = index.Substitute(h.Counter(l), scev.Poly{})
		}
		if !h.Unconditional(row.Load) || !index.Invariant() || slices.Contains(row.Address.Loads, class) {
			continue
		}
		for _, a := range append(paramsOf(index), table.Holder) {
			if h.unknown(a) {
				if err := h.hoist(a.Class); err != nil {
					return err
				}
			}
		}
		safe := h.certain(h.firstRun(row.Load.Block))
		if !h.guard.possible(safe) {
			continue
		}
		provided, err := h.precautions(&scev.Class{Loads: row.Address.Loads}, row.Load, safe, false)
		if err != nil {
			return err
		}
		inv.Result = h.lengthScan(table, h.affine.invariant(index)).Expr(scop.OpLeast)
		h.scop.Invariants, h.done = append(h.scop.Invariants, inv), append(h.done, class)
		return h.restrict(inv, needed, safe, provided)
	}
	return h.restrict(inv, h.a.Set("{ : }"), h.a.Set("{ : false }"), nil)
}

// checkLengths has the guard compare the length of each row with that of the first. A matrix whose
// length says which rows of another are used comes before that one.
func (m *memory) checkLengths() error {
	for _, inv := range m.scop.Invariants {
		table := m.RowLengths[m.ClassOf(inv.Instr)]
		if table == nil {
			continue
		}
		rows := m.loadedRows(table).IntersectParams(m.guard.context)
		first, count := span(rows)
		if first == nil {
			continue
		}
		scan := m.lengthScan(table, first)
		scan.Strides, scan.Counts = []*scop.Expr{scop.Const(table.Stride)}, []*scop.Expr{count}
		length := m.affine.invariant(m.Of(inv.Instr).Poly)
		alike := scop.Apply(scop.OpAnd, scop.Apply(scop.OpLE, length, scan.Expr(scop.OpLeast)), scop.Apply(scop.OpLE, scan.Expr(scop.OpGreatest), length))
		m.guard.check(scop.Apply(scop.OpOr, scop.Apply(scop.OpLE, count, scop.Const(0)), alike),
			cause{scop.CheckBounds, "the rows of " + m.Names.Of(table.Holder.Class.Value) + " are equally long", inv.Instr})
	}
	return nil
}

// span returns the least of a set of one dimension, and how many numbers lie from there to the greatest.
// That is 0 where the set is empty. Both are nil if it always is.
func span(values isl.Set) (first, count *scop.Expr) {
	if values.IsEmpty() {
		return nil, nil
	}
	some := values.Params().Coalesce()
	lo, hi := values.DimMin(0), values.DimMax(0)
	gap := scop.Apply(scop.OpAdd, scop.Affine(hi.Sub(lo).Coalesce().Gist(some)), scop.Const(1))
	return scop.Affine(lo.Coalesce().Gist(some)), scop.Apply(scop.OpMul, gap, scop.Holds(some))
}
