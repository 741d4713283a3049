package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// rowBits bounds the rows of one table, and so the memory that the guard takes to sort them.
const rowBits = 24

// A rowTable is a [scop.RowTable] whose formulas have been evaluated.
type rowTable struct {
	// entries is where the pointer to row 0 lies.
	entries             ir.Value
	stride, first, last emit.Int
	// offset is from a row's pointer to the first element of an array.
	offset emit.Int
}

func (l *lowering) evalTable(t scop.RowTable, context isl.Set) *rowTable {
	f := l.frame
	return &rowTable{
		entries: f.Advance(f.value(t.Base), f.eval(t.Offset, context)), stride: f.Wrap(f.eval(t.Stride, context)),
		first: f.Clamp(f.eval(t.First, context), rowBits), last: f.Clamp(f.eval(t.Last, context), rowBits), offset: emit.Number(0),
	}
}

// placeRows returns the table of an array that has one, or nil.
func (l *lowering) placeRows(array *scop.Array, context isl.Set) *rowTable {
	if array.Rows == nil {
		return nil
	}
	t := l.evalTable(array.Rows.Table(), context)
	if array.Offset != nil {
		t.offset = l.frame.Wrap(l.frame.eval(array.Offset, context))
	}
	return t
}

func (t *rowTable) load(b *emit.Builder, row emit.Int) *ir.Instr {
	return b.Load(b.Module.PointerTo(ir.IntType(8)), b.Advance(t.entries, b.WrappingProduct(row, t.stride)), 1)
}

// locateInRows returns the cell of an access to an array that has a table of rows.
func (g *generator) locateInRows(c nest.Case, at place) cell {
	p := g.arrays[c.Array]
	found := cell{row: g.Eval(c.Subscripts[0], at.names), align: p.align, meta: g.scopes[c.Array]}
	found.base = g.rowPointer(p, found.row)
	for lane := range at.width() {
		names, offset := g.inLane(at, lane).names, p.rows.offset
		for d := 1; d < len(c.Subscripts); d++ {
			offset = g.WrappingSum(offset, g.WrappingProduct(g.Eval(c.Subscripts[d], names), p.strides[d]))
		}
		row := g.Eval(c.Subscripts[0], names)
		if distance, ok := row.Minus(found.row); !ok || distance != 0 {
			offset = g.WrappingSum(offset, g.Wrap(g.Difference(g.Integer(g.rowPointer(p, row), true), g.Integer(found.base, true))))
		}
		found.offsets = append(found.offsets, offset)
	}
	return found
}

// rowPointer loads the pointer to a row. A lane that is masked off may name a row that does not exist.
func (g *generator) rowPointer(p *placement, row emit.Int) ir.Value {
	load := p.rows.load(g.Builder, g.Min(g.Max(row, p.rows.first), p.rows.last))
	// The guard has shown that nothing writes the table, which lets LLVM move the load out of loops.
	load.Meta = append(load.Meta, ir.Attachment{Kind: "noalias", Node: g.allScopes})
	return load
}

// A spanList is an array of address ranges on the heap. Each is two words: its start, and its end
// doubled, plus 1 if it is written.
type spanList struct {
	*emit.Builder
	memory ir.Value
}

const spanBytes = 16

func word(n int64) ir.Value { return ir.IntConst(ir.IntType(64), n) }

func (s spanList) at(index ir.Value, part int64) ir.Value {
	offset := s.WrappingProduct(s.Integer(index, false), emit.Number(spanBytes))
	return s.Advance(s.memory, s.WrappingSum(offset, emit.Number(part*spanBytes/2)))
}

func (s spanList) get(index ir.Value) (start, end ir.Value) {
	return s.Load(ir.IntType(64), s.at(index, 0), 0), s.Load(ir.IntType(64), s.at(index, 1), 0)
}

func (s spanList) set(index, start, end ir.Value) {
	s.Store(start, s.at(index, 0), 0)
	s.Store(end, s.at(index, 1), 0)
}

// A variable is a word that changes as the test runs.
type variable struct {
	b    *emit.Builder
	slot *ir.Instr
}

func newVariable(b *emit.Builder, first ir.Value) variable {
	v := variable{b, b.Slot(first.Type())}
	v.set(first)
	return v
}

func (v variable) get() ir.Value   { return v.b.Load(v.slot.Elem, v.slot, 0) }
func (v variable) set(x ir.Value)  { v.b.Store(x, v.slot, 0) }
func (v variable) add(by ir.Value) { v.set(v.b.Binary(ir.Add, v.get(), by)) }

// raise makes v at least x, where cond holds.
func (v variable) raise(cond, x ir.Value) {
	old := v.get()
	v.set(v.b.Select(v.b.And(cond, v.b.Compare("ugt", x, old)), x, old))
}

func while(b *emit.Builder, cond func() ir.Value, body func()) {
	test, run, done := b.NewBlock("while"), b.NewBlock("do"), b.NewBlock("done")
	b.Jump(test)
	b.Enter(test)
	b.Scoped(func() {
		b.Branch(cond(), run, done)
		b.Enter(run)
		body()
		b.Jump(test)
	})
	b.Enter(done)
}

// A byteRange is an OpBytes, or the part of a row that is touched, as words.
type byteRange struct {
	start, end ir.Value
	written    bool
}

func (l *lowering) evalRange(start, end *scop.Expr, written bool, context isl.Set) byteRange {
	f := l.frame
	return byteRange{f.Value(f.Wrap(f.eval(start, context))), f.Value(f.Wrap(f.eval(end, context))), written}
}

// requireApart leaves the function unless an OpApart holds. Rows come from an allocator in any order,
// and those of several matrices interleave, so it sorts them all by address.
func (l *lowering) requireApart(apart *scop.Expr, context isl.Set) {
	b := l.frame.Builder
	var tables []*rowTable
	var touched, others []byteRange
	count := emit.Number(0)
	for _, part := range apart.Args {
		if part.Op == scop.OpBytes {
			others = append(others, l.evalRange(part.Args[0], part.Args[1], part.Const != 0, context))
			continue
		}
		t := part.Table()
		table := l.evalTable(t, context)
		tables, touched = append(tables, table), append(touched, l.evalRange(t.Start, t.End, t.Written, context))
		count = b.Sum(count, b.Sum(b.Difference(table.last, table.first), emit.Number(1)))
	}
	overlap := newVariable(b, emit.Truth(false))
	// Rows that are only read may overlap each other.
	if !slices.ContainsFunc(touched, func(r byteRange) bool { return r.written }) {
		for i, table := range tables {
			table.compare(b, touched[i], others, overlap, func(_, _ ir.Value) {})
		}
		b.Require(b.Not(overlap.get()))
		return
	}
	l.patch.Allocates = true
	list, filled := spanList{Builder: b}, newVariable(b, word(0))
	l.keepErrno(b, func() {
		size := b.Resize(b.Value(b.Product(count, emit.Number(spanBytes))), ir.IntType(l.module.Layout.PointerBits()))
		list.memory = b.External("malloc", l.module.PointerTo(ir.IntType(8)), size)
	})
	b.Require(b.Compare("ne", list.memory, ir.Zero(list.memory.Type())))
	for i, table := range tables {
		table.compare(b, touched[i], others, overlap, func(start, end ir.Value) {
			if end = b.Binary(ir.Shl, end, word(1)); touched[i].written {
				end = b.Binary(ir.Or, end, word(1))
			}
			list.set(filled.get(), start, end)
			filled.add(word(1))
		})
	}
	list.sort(filled.get())
	list.sweep(filled.get(), overlap)
	l.keepErrno(b, func() { b.External("free", ir.VoidType(), list.memory) })
	b.Require(b.Not(overlap.get()))
}

// compare notes if a row meets one of the ranges that are no rows, and hands each to visit.
func (t *rowTable) compare(b *emit.Builder, touched byteRange, others []byteRange, overlap variable, visit func(start, end ir.Value)) {
	b.Loop(t.first, t.last, 1, nil, func(row emit.Int) {
		address := b.Value(b.Wrap(b.Integer(t.load(b, row), true)))
		start, end := b.Binary(ir.Add, address, touched.start), b.Binary(ir.Add, address, touched.end)
		// A range that wraps around, or whose end cannot be doubled, cannot be compared.
		bad := b.Or(b.Compare("ugt", start, end), b.Compare("slt", end, word(0)))
		for _, other := range others {
			if other.written || touched.written {
				bad = b.Or(bad, b.And(b.Compare("ult", start, other.end), b.Compare("ult", other.start, end)))
			}
		}
		overlap.set(b.Or(overlap.get(), bad))
		visit(start, end)
	})
}

// sort orders the ranges by start, with Shell's method and gaps that shrink by 5/11.
func (s spanList) sort(count ir.Value) {
	gap := newVariable(s.Builder, count)
	while(s.Builder, func() ir.Value { return s.Compare("ugt", gap.get(), word(1)) }, func() {
		shrunk := s.Binary(ir.UDiv, s.Binary(ir.Mul, gap.get(), word(5)), word(11))
		step := s.Select(s.Compare("eq", shrunk, word(0)), word(1), shrunk)
		gap.set(step)
		next := newVariable(s.Builder, step)
		while(s.Builder, func() ir.Value { return s.Compare("ult", next.get(), count) }, func() {
			s.insert(next.get(), step)
			next.add(word(1))
		})
	})
}

// insert moves the range at index down, a step at a time, past those that start later.
func (s spanList) insert(index, step ir.Value) {
	start, end := s.get(index)
	hole := newVariable(s.Builder, index)
	below := func() ir.Value { return s.Binary(ir.Sub, hole.get(), step) }
	startsLater := func() ir.Value {
		other, _ := s.get(below())
		return s.Compare("ugt", other, start)
	}
	while(s.Builder, func() ir.Value {
		return s.Choose(s.Compare("uge", hole.get(), step), startsLater, func() ir.Value { return emit.Truth(false) })
	}, func() {
		otherStart, otherEnd := s.get(below())
		s.set(hole.get(), otherStart, otherEnd)
		hole.set(below())
	})
	s.set(hole.get(), start, end)
}

// sweep notes if one of the sorted ranges starts before an earlier one has ended, and either is written.
func (s spanList) sweep(count ir.Value, overlap variable) {
	next, endOfAny, endOfWritten := newVariable(s.Builder, word(0)), newVariable(s.Builder, word(0)), newVariable(s.Builder, word(0))
	while(s.Builder, func() ir.Value { return s.Compare("ult", next.get(), count) }, func() {
		start, packed := s.get(next.get())
		end, written := s.Binary(ir.LShr, packed, word(1)), s.Cast(ir.Trunc, packed, ir.IntType(1))
		overlap.set(s.Or(overlap.get(), s.Compare("ult", start, s.Select(written, endOfAny.get(), endOfWritten.get()))))
		endOfAny.raise(emit.Truth(true), end)
		endOfWritten.raise(written, end)
		next.add(word(1))
	})
}
