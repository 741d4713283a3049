package codegen

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// cacheLine is the alignment of new arrays, so that no vector in them straddles two lines.
const cacheLine = 64

// A placement says where the elements of an array lie.
type placement struct {
	// base is nil for a stack array, which each function allocates when it first needs it.
	base    ir.Value
	strides []emit.Int
	// bytes is the size of new storage; where threads each have a copy, of one copy.
	bytes emit.Int
	// laneBytes is the part of that for one of the iterations that run in step.
	laneBytes emit.Int
	align     int64
	// rows takes the place of base for a matrix of row pointers.
	rows *rowTable
}

// placeArrays works out the arrays that the loops touch, and returns those still to be allocated.
func (l *lowering) placeArrays() (heap []*scop.Array) {
	used, reached := map[*scop.Array]bool{}, map[*scop.Array]bool{}
	for _, site := range nest.Sites(l.loops...) {
		for _, array := range slices.Concat(site.Reaches...) {
			reached[array] = array.Class == scop.Original
		}
		for _, c := range slices.Concat(site.Accesses...) {
			used[c.Array] = c.Array.Class != scop.Register
		}
	}
	arrays := slices.DeleteFunc(slices.Clone(l.s.Arrays), func(a *scop.Array) bool { return !used[a] })
	l.arrays = map[*scop.Array]*placement{}
	context, total := l.s.Context(l.a), emit.Number(0)
	for _, array := range arrays {
		if array.Class == scop.Original {
			l.arrays[array] = l.placeOriginal(array, context)
			continue
		}
		l.arrays[array] = l.placeNew(array, context)
		if array.Class == scop.Heap {
			heap = append(heap, array)
			total = l.frame.Sum(total, l.allocation(array))
		}
	}
	addressable := int64(1)<<(l.module.Layout.PointerBits()-2) - 1
	l.frame.Require(l.frame.Test("sle", total, emit.Number(min(l.s.MaxBytes, addressable))))
	l.separate(slices.DeleteFunc(slices.Clone(l.s.Arrays), func(a *scop.Array) bool { return !used[a] && !reached[a] }))
	return heap
}

func (l *lowering) placeOriginal(array *scop.Array, context isl.Set) *placement {
	f := l.frame
	p := &placement{base: f.value(array.Base), align: l.module.Layout.AlignOf(array.Elem), rows: l.placeRows(array, context), laneBytes: emit.Number(0)}
	if array.Offset != nil && p.rows == nil {
		p.base = f.Advance(p.base, f.eval(array.Offset, context))
	}
	for _, stride := range array.Strides {
		p.strides = append(p.strides, f.Wrap(f.eval(stride, context)))
	}
	// A member of a packed struct is aligned only as well as the program's own accesses say.
	for _, st := range l.s.Stmts {
		for _, access := range st.Accesses {
			if align := access.Instr.Align; align > 0 && align < p.align && strings.Contains(string(access.Original+access.Latest), " "+array.Name+"[") {
				p.align = align
			}
		}
	}
	return p
}

func (l *lowering) placeNew(array *scop.Array, context isl.Set) *placement {
	f := l.frame
	p := &placement{strides: make([]emit.Int, len(array.Sizes)), align: l.module.Layout.AlignOf(array.Elem)}
	p.bytes = emit.Number(l.module.Layout.SizeOf(array.Elem))
	for d, size := range slices.Backward(array.Sizes) {
		p.strides[d] = p.bytes
		p.bytes = f.Clamp(f.Product(p.bytes, f.Max(f.eval(size, context), emit.Number(1))), parameterBits)
	}
	p.laneBytes, p.bytes = p.bytes, f.Clamp(f.Product(p.bytes, emit.Number(int64(l.s.LanesOf(array)))), parameterBits)
	if l.holdsGates(array) {
		p.bytes = f.Sum(p.bytes, emit.Number(gateChunk))
	}
	if array.Class == scop.Heap {
		// The next array, or the next thread's copy, starts on a line of its own.
		lines, _ := f.Divide(f.Sum(p.bytes, emit.Number(cacheLine-1)), emit.Number(cacheLine), true)
		p.bytes = f.Product(lines, emit.Number(cacheLine))
	}
	return p
}

// allocation returns the bytes of all copies of a heap array.
func (l *lowering) allocation(array *scop.Array) emit.Int {
	bytes := l.arrays[array].bytes
	if l.perThread(array) {
		return l.frame.Product(bytes, l.maxThreads(l.frame.Builder))
	}
	return bytes
}

// separate gives each array an alias scope of its own.
func (l *lowering) separate(arrays []*scop.Array) {
	if len(arrays) < 2 && !slices.ContainsFunc(arrays, func(a *scop.Array) bool { return a.Rows != nil }) {
		return
	}
	l.scopes = map[*scop.Array][]ir.Attachment{}
	domain := l.patch.Node("distinct !{" + ir.Self + "}")
	scopes := make([]string, len(arrays))
	for i := range arrays {
		scopes[i] = l.patch.Node("distinct !{" + ir.Self + ", " + domain + "}")
	}
	l.allScopes = l.patch.Node("!{" + strings.Join(scopes, ", ") + "}")
	for i, array := range arrays {
		l.scopes[array] = []ir.Attachment{
			{Kind: "alias.scope", Node: l.patch.Node("!{" + scopes[i] + "}")},
			{Kind: "noalias", Node: l.patch.Node("!{" + strings.Join(slices.Concat(scopes[:i], scopes[i+1:]), ", ") + "}")},
		}
	}
}

// withHeap runs body with the arrays allocated. If they cannot be, it goes to refuse instead.
// They share one block: the C library keeps that for the next call, but gives several back to the system.
func (l *lowering) withHeap(arrays []*scop.Array, refuse *ir.Block, body func()) {
	if len(arrays) == 0 {
		body()
		return
	}
	b := l.frame.Builder
	l.patch.Allocates = true
	size, pointer := ir.IntType(l.module.Layout.PointerBits()), l.module.PointerTo(ir.IntType(8))
	offsets, total := make([]emit.Int, len(arrays)), emit.Number(0)
	for i, array := range arrays {
		offsets[i], total = total, b.WrappingSum(total, l.allocation(array))
	}
	var block ir.Value
	l.keepErrno(b, func() {
		block = b.External("malloc", pointer, b.Resize(b.Value(b.WrappingSum(total, emit.Number(cacheLine-1))), size))
	})
	allocated := b.Compare("ne", block, ir.Zero(pointer))
	b.If(allocated, func() {
		padding := b.Binary(ir.And, b.Binary(ir.Sub, ir.Zero(size), b.Cast(ir.PtrToInt, block, size)), ir.IntConst(size, cacheLine-1))
		start := b.Advance(block, b.Integer(padding, true))
		for i, array := range arrays {
			l.arrays[array].base = b.Advance(start, offsets[i])
		}
		body()
		l.keepErrno(b, func() { b.External("free", ir.VoidType(), block) })
	}, nil)
	done := b.NewBlock("ran")
	b.Branch(allocated, done, refuse)
	b.Enter(done)
}

// keepErrno hides from the program what the calls of f do to errno.
func (r *region) keepErrno(b *emit.Builder, f func()) {
	errno := r.errno(b)
	saved := b.Load(ir.IntType(32), errno, 0)
	f()
	// LLVM believes that malloc leaves errno alone, and would drop a plain store.
	b.Store(saved, errno, 0).Flags = ir.Attrs{"volatile"}
}

// errno returns its address on the thread that runs the code.
func (r *region) errno(b *emit.Builder) ir.Value {
	return b.External(r.platform.Errno, r.module.PointerTo(ir.IntType(32)))
}
