package emit

import (
	"fmt"
	"math"
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// Retype returns pointer as a pointer to elem, which takes a cast only where pointers are typed.
func (b *Builder) Retype(pointer ir.Value, elem *ir.Type) ir.Value {
	from := pointer.Type()
	if from.Elem == nil {
		return pointer
	}
	to := ir.TypedPointer(elem)
	if from.AddrSpace != 0 {
		to.AddrSpace, to.Text = from.AddrSpace, fmt.Sprintf("%s addrspace(%d)*", elem, from.AddrSpace)
	}
	return b.Cast(ir.BitCast, pointer, to)
}

// Slot returns new stack storage for a value of type t.
func (b *Builder) Slot(t *ir.Type) *ir.Instr {
	entry := b.Func.Blocks[0]
	slot := &ir.Instr{Op: ir.Alloca, Name: b.Name(), Typ: b.Module.PointerTo(t), Elem: t, Block: entry}
	entry.Instrs = slices.Insert(entry.Instrs, 0, slot)
	return slot
}

// PinnedSlot is Slot for one that stays in memory. It starts as zeros, since what the stack happens to hold is mostly
// subnormal as a float, and slow to compute with.
func (b *Builder) PinnedSlot(t *ir.Type) *ir.Instr {
	slot := b.Slot(t)
	entry := slot.Block
	touch := &ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Flags: ir.Attrs{"volatile"}, Args: []ir.Value{ir.Zero(t), slot}, Block: entry}
	entry.Instrs = slices.Insert(entry.Instrs, 1, touch)
	return slot
}

// Advance returns the pointer that lies the given number of bytes past pointer.
func (b *Builder) Advance(pointer ir.Value, bytes Int) ir.Value {
	step := func(by ir.Value) {
		pointer = b.Retype(pointer, ir.IntType(8))
		pointer = b.Pure(&ir.Instr{Op: ir.GetElementPtr, Typ: pointer.Type(), Elem: ir.IntType(8), Args: []ir.Value{pointer, by}})
	}
	if bytes = b.Wrap(bytes); bytes.base != nil {
		step(bytes.base)
	}
	if bytes.offset != 0 {
		step(ir.IntConst(ir.IntType(64), bytes.offset))
	}
	return pointer
}

// Word returns the integer v, extended to 64 bits, for the arithmetic of addresses. Poison stays poison.
func (b *Builder) Word(v ir.Value, unsigned bool) Int {
	return Int{base: b.extend(v, ir.IntType(64), unsigned), limit: math.Inf(1)}
}

// Load reads a value of type t; an alignment of 0 is that of t.
func (b *Builder) Load(t *ir.Type, pointer ir.Value, align int64) *ir.Instr {
	return b.Add(&ir.Instr{Op: ir.Load, Typ: t, Args: []ir.Value{b.Retype(pointer, t)}, Align: align})
}

// Store writes v; an alignment of 0 is that of its type.
func (b *Builder) Store(v, pointer ir.Value, align int64) *ir.Instr {
	return b.Add(&ir.Instr{Op: ir.Store, Args: []ir.Value{v, b.Retype(pointer, v.Type())}, Align: align})
}

// Relaxed makes an aligned load or store atomic, without ordering it with any other.
func Relaxed(access *ir.Instr) *ir.Instr {
	access.Flags, access.Ordering = ir.Attrs{"atomic"}, "monotonic"
	return access
}

// FetchAdd adds v to a counter that threads share, and returns its old value.
func (b *Builder) FetchAdd(pointer, v ir.Value) ir.Value {
	template, err := b.Module.ParseFunc(fmt.Sprintf("define void @f(%s %%p, %s %%v) {\n"+
		"entry:\n%%old = atomicrmw add %[1]s %%p, %[2]s %%v monotonic\nret void\n}", pointer.Type(), v.Type()))
	if err != nil {
		panic(err)
	}
	in := template.Blocks[0].Instrs[0].Clone()
	in.Typ, in.Args = v.Type(), []ir.Value{pointer, v}
	return b.Add(in)
}

// Prefetch asks for the line at pointer, which need not be valid.
func (b *Builder) Prefetch(pointer ir.Value) {
	const forReading, inEveryCache, data = 0, 3, 1
	i32 := ir.IntType(32)
	pointer = b.Retype(pointer, ir.IntType(8))
	b.External("llvm.prefetch."+Suffix(pointer.Type()), ir.VoidType(), pointer,
		ir.IntConst(i32, forReading), ir.IntConst(i32, inEveryCache), ir.IntConst(i32, data))
}
