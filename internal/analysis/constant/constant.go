// Package constant reads aggregate constants and the tables that never change.
package constant

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/ir"
)

// Member returns one member of an array, a struct or a vector, or nil if it cannot be read.
func Member(m *ir.Module, c *ir.Const, index int64) ir.Value {
	if all := members(m, c); 0 <= index && index < int64(len(all)) {
		return all[index]
	}
	return nil
}

// maxMembers bounds the aggregates that are taken apart.
const maxMembers = 1024

func members(m *ir.Module, c *ir.Const) []ir.Value {
	types := c.Typ.Fields
	if c.Typ.Kind == ir.Array || c.Typ.Kind == ir.Vector {
		types = slices.Repeat([]*ir.Type{c.Typ.Elem}, int(min(max(c.Typ.Len, 0), maxMembers)))
	}
	var values []ir.Value
	switch {
	case c.Text == "zeroinitializer", c.Text == "undef", c.Text == "poison":
		for _, t := range types {
			values = append(values, &ir.Const{Typ: t, Text: c.Text})
		}
	case strings.HasPrefix(c.Text, `c"`):
		for _, b := range []byte(ir.Unquote(c.Text[1:])) {
			values = append(values, ir.IntConst(ir.IntType(8), int64(b)))
		}
	case c.Text != "" && strings.Contains("[{<", c.Text[:1]):
		body := c.Text[1 : len(c.Text)-1]
		if c.Typ.Packed {
			body = strings.Trim(body, "{}")
		}
		for _, item := range items(body) {
			v, err := m.ParseConstant(item)
			if err != nil {
				return nil
			}
			values = append(values, v)
		}
	}
	return values
}

// items splits a list at the commas outside brackets and strings.
func items(list string) []string {
	var parts []string
	depth, start, quoted := 0, 0, false
	for i, r := range list {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case strings.ContainsRune("[{<(", r):
			depth++
		case strings.ContainsRune("]}>)", r):
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// A Table is the bytes of a constant global that holds only integers.
type Table []byte

// TableAt returns the table into which a pointer leads, or nil.
func TableAt(m *ir.Module, pointer ir.Value) Table {
	g, ok := alias.Object(pointer).(*ir.Global)
	if !ok || m.Layout.BigEndian {
		return nil
	}
	v := m.Variable(g.Name)
	if v == nil || !v.Constant || m.Layout.SizeOf(v.Elem) > maxMembers ||
		slices.ContainsFunc([]string{"weak", "linkonce", "extern_weak", "externally_initialized"}, v.Prefix.Has) {
		return nil
	}
	table := make(Table, m.Layout.SizeOf(v.Elem))
	if !table.fill(m, &ir.Const{Typ: v.Elem, Text: v.Initializer}) {
		return nil
	}
	return table
}

func (t Table) fill(m *ir.Module, v ir.Value) bool {
	if n, ok := ir.IntValue(v); ok && v.Type().Bits%8 == 0 && v.Type().Bits <= 64 {
		for i := range v.Type().Bits / 8 {
			t[i] = byte(n >> (8 * i))
		}
		return true
	}
	c, ok := v.(*ir.Const)
	if !ok || c.Typ.Kind != ir.Array && c.Typ.Kind != ir.Struct {
		return false
	}
	all := members(m, c)
	for i, member := range all {
		offset := int64(i) * m.Layout.SizeOf(member.Type())
		if c.Typ.Kind == ir.Struct {
			offset = m.Layout.FieldOffset(c.Typ, i)
		}
		if offset+m.Layout.SizeOf(member.Type()) > int64(len(t)) || !t[offset:].fill(m, member) {
			return false
		}
	}
	return int64(len(all)) == c.Typ.Len+int64(len(c.Typ.Fields))
}

// Int returns the signed integer of the given type at an offset. It fails outside the table.
func (t Table) Int(offset int64, typ *ir.Type) (int64, bool) {
	size := int64(typ.Bits / 8)
	if typ.Kind != ir.Int || typ.Bits%8 != 0 || size > 8 || offset < 0 || offset > int64(len(t))-size {
		return 0, false
	}
	var n int64
	for i, b := range t[offset : offset+size] {
		n |= int64(b) << (8 * i)
	}
	return n << (64 - typ.Bits) >> (64 - typ.Bits), true
}

// Bounds returns the least and the greatest integer that a load from the table can give.
func (t Table) Bounds(load *ir.Instr) (least, greatest int64, ok bool) {
	var values []int64
	for offset := int64(0); ; offset += min(max(load.Align, 1), max(int64(load.Typ.Bits/8), 1)) {
		n, inside := t.Int(offset, load.Typ)
		if !inside {
			break
		}
		values = append(values, n)
	}
	if values == nil {
		return 0, 0, false
	}
	return slices.Min(values), slices.Max(values), true
}
