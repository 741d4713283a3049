package spmd

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// Halves are the two statements that one is split into. Both have its name, its inputs and its accesses,
// of which each runs only some. One more access for each of Passed follows those.
type Halves struct {
	Lanes, Rest *scop.Stmt
	// Passed are the scalars that Lanes writes and Rest reads. They are private to no loop yet.
	Passed []*scop.Array
}

// Split parts the ordered instructions of st from the others; it must have some of each.
func Split(st *scop.Stmt, ordered Ordered) Halves {
	f := FlowOf(st.Body)
	inRest := func(in *ir.Instr) bool {
		return ordered[in] || in.Op.IsTerminator() && len(in.Targets) > 1 && ordered.needs(f, in.Block)
	}
	lanes, rest := newHalf(st), newHalf(st)
	var h Halves
	for in := range st.Body.Instrs {
		if ordered[in] || !slices.ContainsFunc(st.Users(in), inRest) {
			continue
		}
		array := &scop.Array{Name: st.Name + "." + strconv.Itoa(len(h.Passed)), Class: scop.Register, Elem: in.Typ}
		if in.Typ.Kind == ir.Int && in.Typ.Bits == 1 {
			// Of a few bytes in one word, LLVM makes a vector of bits, which it takes apart one by one.
			array.Elem = ir.IntType(32)
		}
		h.Passed = append(h.Passed, array)
		lanes.send(in, array.Elem)
		rest.receive(in, array.Elem)
	}
	lanes.keep(f, func(in *ir.Instr) bool { return !ordered[in] })
	rest.keep(f, inRest)
	h.Lanes, h.Rest = lanes.Stmt, rest.Stmt
	return h
}

// A half is a copy of a statement.
type half struct {
	*scop.Stmt
	copies map[*ir.Instr]*ir.Instr
	blocks map[*ir.Block]*ir.Block
}

func newHalf(st *scop.Stmt) half {
	c := *st
	c.Body, c.Accesses = st.Body.Clone(), nil
	h := half{&c, map[*ir.Instr]*ir.Instr{}, map[*ir.Block]*ir.Block{}}
	for i, b := range st.Body.Blocks {
		h.blocks[b] = c.Body.Blocks[i]
		for j, in := range b.Instrs {
			h.copies[in] = c.Body.Blocks[i].Instrs[j]
		}
	}
	for _, access := range st.Accesses {
		copied := *access
		copied.Instr = h.copies[access.Instr]
		c.Accesses = append(c.Accesses, &copied)
	}
	return h
}

func insert(b *ir.Block, at int, instrs ...*ir.Instr) {
	for _, in := range instrs {
		in.Block = b
	}
	b.Instrs = slices.Insert(b.Instrs, at, instrs...)
}

func (h half) send(in *ir.Instr, t *ir.Type) {
	v := h.copies[in]
	b := v.Block
	if !v.Typ.Equal(t) {
		v = &ir.Instr{Op: ir.SExt, Typ: t, Args: []ir.Value{v}}
		insert(b, len(b.Instrs)-1, v)
	}
	store := &ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{v, ir.Poison(ir.OpaquePointer())}}
	insert(b, len(b.Instrs)-1, store)
	h.Accesses = append(h.Accesses, &scop.Access{Mode: scop.MustWrite, Instr: store, Exact: true})
}

func (h half) receive(in *ir.Instr, t *ir.Type) {
	v := &ir.Instr{Op: ir.Load, Typ: t, Args: []ir.Value{ir.Poison(ir.OpaquePointer())}}
	insert(h.Body.Blocks[0], 0, v)
	h.Accesses = append(h.Accesses, &scop.Access{Mode: scop.Read, Instr: v, Exact: true})
	if !in.Typ.Equal(t) {
		v = &ir.Instr{Op: ir.ICmp, Pred: "ne", Typ: in.Typ, Args: []ir.Value{v, ir.Zero(t)}}
		insert(h.Body.Blocks[0], 1, v)
	}
	h.ReplaceUses(h.copies[in], v)
}

// keep removes the copies of the instructions that it does not accept. A branch becomes a jump to its join.
func (h half) keep(f *Flow, accepts func(*ir.Instr) bool) {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			switch c := h.copies[in]; {
			case accepts(in) || in.Op.IsTerminator() && len(in.Targets) < 2:
			case in.Op.IsTerminator():
				c.Op, c.Args, c.Targets = ir.Br, nil, []*ir.Block{h.blocks[f.Join(b)]}
			default:
				c.Block.Instrs = slices.DeleteFunc(c.Block.Instrs, func(other *ir.Instr) bool { return other == c })
			}
		}
	}
	reached := cfg.New(h.Body)
	for _, b := range h.Body.Blocks {
		if !reached.Reachable(b) {
			b.Instrs = nil
		}
	}
	h.Body.Blocks = slices.DeleteFunc(h.Body.Blocks, func(b *ir.Block) bool { return !reached.Reachable(b) })
}
