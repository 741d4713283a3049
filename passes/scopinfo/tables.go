package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
)

// table returns the table through which the rows of an array are found, or nil.
func (a *array) table() *detect.Table {
	if len(a.touches) == 0 || a.touches[0].Row == nil {
		return nil
	}
	return a.touches[0].Row.Table
}

// subscriptsWithRow returns all the subscripts of a touch: its row's first, if it has one.
func (t *touch) subscriptsWithRow() []scev.Poly {
	if t.Row == nil {
		return t.subscripts
	}
	return slices.Concat([]scev.Poly{t.Row.Index}, t.subscripts)
}

func (m *memory) arraysIn(table *detect.Table) []*array {
	return slices.DeleteFunc(slices.Clone(m.arrays), func(a *array) bool { return a.table() != table })
}

// placeOfRow returns where a row's pointer is loaded.
func (m *memory) placeOfRow(row *detect.Row) place {
	if !m.Inside(row.Load) {
		return m.placeOf(m.Region.Entry)
	}
	return m.placeOf(row.Load.Block)
}

// loadedRows returns { [r] }, the rows whose pointers the original surely loads.
func (m *memory) loadedRows(table *detect.Table) isl.Set {
	rows := m.a.Set("{ [r] : false }")
	for _, row := range table.Rows {
		if !m.Inside(row.Load) || m.Unconditional(row.Load) {
			rows = rows.Union(m.values(m.placeOfRow(row), row.Index))
		}
	}
	return rows.Coalesce()
}

// readableRows returns { [r] }, the entries that the guard may read: those between two that the original reads.
func (m *memory) readableRows(table *detect.Table) isl.Set {
	loaded := m.loadedRows(table)
	if m.Func.Sanitized() {
		return loaded
	}
	return loaded.Apply(m.a.Map("{ [r] -> [s] : s >= r }")).Intersect(loaded.Apply(m.a.Map("{ [r] -> [s] : s <= r }")))
}

// watchTables assumes that the tables stay as they are, and that the guard may read each row's pointer.
func (m *memory) watchTables() error {
	for _, table := range m.Tables {
		arrays := m.arraysIn(table)
		if len(arrays) == 0 {
			continue
		}
		between := m.readableRows(table)
		for _, a := range arrays {
			for _, t := range a.touches {
				if !m.exact(t) {
					return detect.Refuse(detect.VariantBase, t.Instr, "the rows of %s are not used one element at a time", a.Label)
				}
				stray := m.affine.value(t.Row.Index, t.frame).ToMap().SubtractRange(between).Domain()
				m.guard.forbid(t.place, stray, cause{scop.CheckBounds, "the rows of " + a.Label + " can be found ahead of the loop", t.Instr})
			}
		}
		m.watched = append(m.watched, m.entriesOf(table))
	}
	return nil
}

// entriesOf returns the pointers of a table as an array that is only read.
func (m *memory) entriesOf(table *detect.Table) *array {
	entries := &array{offset: scev.Const(table.Offset), strides: []scev.Poly{scev.Const(table.Stride)}, lane: unmodelled}
	for _, row := range table.Rows {
		at := m.placeOfRow(row)
		m.affine.want(row.Address.Poly)
		m.guard.trust(at, row.Address.Premises, row.Load)
		entries.touches = append(entries.touches, &touch{
			Reference: &detect.Reference{Instr: row.Load, Address: row.Address, Type: row.Load.Typ}, place: at,
			offset: row.Address.Sub(row.Holder.Poly()), size: m.sizeOf(row.Load.Typ), subscripts: []scev.Poly{row.Index},
		})
	}
	return entries
}

// checkRows gives each array of rows its table, and adds the check that keeps the rows apart from
// each other and from the given arrays.
func (m *memory) checkRows(others []*array) error {
	var parts []*scop.Expr
	for _, table := range m.Tables {
		arrays := m.arraysIn(table)
		if len(arrays) == 0 {
			continue
		}
		rows, err := m.describeTable(table, arrays)
		if err != nil {
			return err
		}
		for _, a := range arrays {
			a.Rows, a.Strides = rows, slices.Insert(a.Strides, 0, scop.Const(table.Stride))
		}
		parts = append(parts, rows)
	}
	needed := slices.ContainsFunc(parts, func(rows *scop.Expr) bool { return rows.Table().Written })
	for _, a := range others {
		if x := m.extentOf(a); x != nil {
			bytes := &scop.Expr{Op: scop.OpBytes, Args: []*scop.Expr{x.start, x.end}}
			if a.written() {
				bytes.Const = 1
			}
			parts, needed = append(parts, bytes), true
		}
	}
	if needed {
		m.guard.check(&scop.Expr{Op: scop.OpApart, Args: parts}, cause{scop.CheckAlias, "no row overlaps another row or array", nil})
	}
	return nil
}

func (m *memory) describeTable(table *detect.Table, arrays []*array) (*scop.Expr, error) {
	rows := scop.RowTable{Base: table.Holder.Class.Value, Offset: scop.Const(table.Offset), Stride: scop.Const(table.Stride)}
	var starts, ends []*scop.Expr
	for _, a := range arrays {
		if x := m.extentOf(a); x != nil {
			starts, ends, rows.Written = append(starts, x.start), append(ends, x.end), rows.Written || a.written()
		}
	}
	loaded := m.loadedRows(table).IntersectParams(m.guard.context)
	if starts == nil || loaded.IsEmpty() {
		return nil, detect.Refuse(detect.NeverHolds, arrays[0].touches[0].Instr, "the rows of %s are never used", arrays[0].Label)
	}
	used := loaded.Params().Coalesce()
	m.guard.check(scop.Holds(used), cause{scop.CheckBounds, "some row of " + arrays[0].Label + " is used", nil})
	rows.First, rows.Last = scop.Affine(loaded.DimMin(0).Coalesce().Gist(used)), scop.Affine(loaded.DimMax(0).Coalesce().Gist(used))
	rows.Start, rows.End = scop.Apply(scop.OpMin, starts...), scop.Apply(scop.OpMax, ends...)
	return rows.Expr(), nil
}
