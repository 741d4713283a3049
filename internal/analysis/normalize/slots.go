package normalize

import (
	"maps"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/constant"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// slotUses sorts the uses of a stack slot and of the addresses in it.
type slotUses struct {
	reads, writes, markers []*ir.Instr
	// choices are the selects between two addresses. Their uses count too.
	choices []*ir.Instr
	escapes bool
}

func (e *editor) usesOf(slot *ir.Instr, users map[ir.Value][]*ir.Instr) slotUses {
	var u slotUses
	for addresses, i := []*ir.Instr{slot}, 0; i < len(addresses); i++ {
		for _, user := range users[addresses[i]] {
			switch kind := effect.Of(e.m, user); {
			case slices.Contains(addresses, user):
			case user.Op == ir.GetElementPtr, user.Op == ir.BitCast:
				addresses = append(addresses, user)
			case user.Op == ir.Select:
				addresses, u.choices = append(addresses, user), append(u.choices, user)
			case effect.IsLifetime(user):
				u.markers = append(u.markers, user)
			case kind == effect.Load, kind == effect.Copy && user.Args[1] == addresses[i]:
				u.reads = append(u.reads, user)
			case kind == effect.Store && user.Args[0] != addresses[i], kind == effect.Fill, kind == effect.Copy:
				u.writes = append(u.writes, user)
			default:
				u.escapes = true
			}
		}
	}
	return u
}

// eachSlot calls rewrite for the slots of a fixed size that do not escape. It removes what that lists,
// and reports whether there was any.
func (e *editor) eachSlot(rewrite func(slot *ir.Instr, u slotUses, replaced map[ir.Value]ir.Value)) bool {
	users, replaced := cfg.Users(e.f), map[ir.Value]ir.Value{}
	for _, slot := range slices.Clone(e.f.Blocks[0].Instrs) {
		if slot.Op != ir.Alloca || alias.SlotSize(e.m.Layout, slot) == 0 {
			continue
		}
		if u := e.usesOf(slot, users); !u.escapes {
			rewrite(slot, u, replaced)
		}
	}
	promote.Replace(e.f, replaced)
	return len(replaced) > 0
}

func remove(replaced map[ir.Value]ir.Value, instrs ...*ir.Instr) {
	for _, in := range instrs {
		replaced[in] = nil
	}
}

// dropUnreadSlots removes the copies that nothing reads. Flang leaves one of a descriptor at each use of it.
func (e *editor) dropUnreadSlots() bool {
	return e.eachSlot(func(_ *ir.Instr, u slotUses, replaced map[ir.Value]ir.Value) {
		copied := slices.ContainsFunc(u.writes, func(in *ir.Instr) bool { return in.Call != nil })
		if copied && len(u.reads)+len(u.choices) == 0 {
			remove(replaced, slices.Concat(u.writes, u.markers)...)
		}
	})
}

// forwardFields replaces the loads from a slot that one store of a whole record fills, as flang fills a descriptor.
func (e *editor) forwardFields() bool {
	var fn *flow.Func
	return e.eachSlot(func(slot *ir.Instr, u slotUses, replaced map[ir.Value]ir.Value) {
		if len(u.writes) != 1 || len(u.choices) > 0 || u.writes[0].Op != ir.Store || u.writes[0].Args[1] != slot {
			return
		}
		store := u.writes[0]
		for _, load := range u.reads {
			base, offset := alias.Strip(e.m.Layout, load.Args[0])
			field := e.insertedAt(store.Args[0], offset)
			if load.Op != ir.Load || base != slot || field == nil || !field.Type().Equal(load.Typ) || load.Typ.Kind == ir.Struct || load.Typ.Kind == ir.Array {
				continue
			}
			if fn == nil {
				fn = flow.New(e.m, e.f)
			}
			later := slices.Index(load.Block.Instrs, load) > slices.Index(load.Block.Instrs, store)
			if later && fn.Dominates(store.Block, load.Block) {
				replaced[load] = field
			}
		}
	})
}

// insertedAt returns the scalar that was last put at an offset of a record, or nil.
func (e *editor) insertedAt(record ir.Value, offset int64) ir.Value {
	for insert := instr(record, ir.InsertValue); insert != nil; insert = instr(insert.Args[0], ir.InsertValue) {
		t, start := insert.Typ, int64(0)
		for _, i := range insert.Indices {
			if t.Kind == ir.Struct {
				t, start = t.Fields[i], start+e.m.Layout.FieldOffset(t, int(i))
			} else {
				t, start = t.Elem, start+i*e.m.Layout.SizeOf(t.Elem)
			}
		}
		if start == offset {
			return insert.Args[1]
		} else if start < offset && offset < start+e.m.Layout.SizeOf(t) {
			return nil
		}
	}
	return nil
}

// readTablesInPlace reads a local table, such as int dx[] = {-1, 0, 1}, from the constant that fills it.
func (e *editor) readTablesInPlace() bool {
	return e.eachSlot(func(slot *ir.Instr, u slotUses, replaced map[ir.Value]ir.Value) {
		if len(u.writes) != 1 || len(u.choices) > 0 || effect.Of(e.m, u.writes[0]) != effect.Copy || u.writes[0].Args[0] != slot {
			return
		}
		table, isGlobal := u.writes[0].Args[1].(*ir.Global)
		length, _ := ir.IntValue(u.writes[0].Args[2])
		if isGlobal && table.Typ.Equal(slot.Typ) && length == alias.SlotSize(e.m.Layout, slot) &&
			int64(len(constant.TableAt(e.m, table))) == length && e.m.Variable(table.Name).Align >= slot.Align {
			remove(replaced, slices.Concat(u.writes, u.markers)...)
			replaced[slot] = table
		}
	})
}

// maxSplitBytes is the size of the largest slot that becomes variables.
const maxSplitBytes = 256

func (e *editor) isSmall(slot *ir.Instr) bool {
	size := alias.SlotSize(e.m.Layout, slot)
	return 0 < size && size <= maxSplitBytes
}

// splitSlots makes a variable of each element of a small array that unrolling or inlining has left
// with constant subscripts.
func (e *editor) splitSlots() bool {
	return e.eachSlot(func(slot *ir.Instr, u slotUses, replaced map[ir.Value]ir.Value) {
		parts := slotParts{e: e, slot: slot, types: map[int64]*ir.Type{}, variables: map[int64]*ir.Instr{}}
		fits := func(in *ir.Instr) bool {
			return in.Op == ir.Load && parts.note(in.Args[0], in.Typ, maxChoices) || in.Op == ir.Store && parts.note(in.Args[1], in.Args[0].Type(), 0)
		}
		if !e.isSmall(slot) || len(u.reads) == 0 || !all(slices.Concat(u.reads, u.writes), fits) || !parts.disjoint() {
			return
		}
		for _, store := range u.writes {
			store.Args[1] = parts.variable(store.Args[1])
		}
		for _, load := range u.reads {
			replaced[load] = parts.read(e.ahead(load), load.Args[0])
		}
		remove(replaced, u.markers...)
	})
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// maxChoices bounds the selects through which one load is followed.
const maxChoices = 8

// slotParts are the elements of one slot, by their offsets.
type slotParts struct {
	e         *editor
	slot      *ir.Instr
	types     map[int64]*ir.Type
	variables map[int64]*ir.Instr
}

// note records an access, and reports whether it has a fixed place and the type that others there have.
func (p slotParts) note(pointer ir.Value, t *ir.Type, choices int) bool {
	if choice := instr(pointer, ir.Select); choice != nil {
		return choices > 0 && p.note(choice.Args[1], t, choices-1) && p.note(choice.Args[2], t, choices-1)
	}
	base, offset := alias.Strip(p.e.m.Layout, pointer)
	if p.types[offset] == nil {
		p.types[offset] = t
	}
	return base == p.slot && p.types[offset].Equal(t)
}

func (p slotParts) disjoint() bool {
	var end int64
	for _, offset := range slices.Sorted(maps.Keys(p.types)) {
		if offset < end {
			return false
		}
		end = offset + p.e.m.Layout.SizeOf(p.types[offset])
	}
	return true
}

func (p slotParts) variable(pointer ir.Value) *ir.Instr {
	_, offset := alias.Strip(p.e.m.Layout, pointer)
	if p.variables[offset] == nil {
		p.variables[offset] = p.e.slot(p.types[offset])
	}
	return p.variables[offset]
}

func (p slotParts) read(c cursor, pointer ir.Value) ir.Value {
	if choice := instr(pointer, ir.Select); choice != nil {
		return c.op(ir.Select, choice.Args[0], p.read(c, choice.Args[1]), p.read(c, choice.Args[2]))
	}
	variable := p.variable(pointer)
	return c.load(variable.Elem, variable)
}
