package codegen

import (
	"maps"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A holding is the elements that are in registers, and the accesses that use them there.
type holding struct {
	accesses  map[scop.AccessRef]bool
	registers map[cellKey]*ir.Instr
}

// A cellKey names the elements that the lanes of an access touch, by the first and the last.
type cellKey struct {
	array            *scop.Array
	row, first, last emit.Int
}

func keyOf(array *scop.Array, c cell) cellKey {
	return cellKey{array, c.row.Identity(), c.offsets[0].Identity(), c.offsets[len(c.offsets)-1].Identity()}
}

// A use is an access that a loop is marked to hold, at one site.
type use struct {
	ref    scop.AccessRef
	access *scop.Access
	nest.Case
	// always says that the access runs whenever its statement does.
	always bool
}

// A kept element is in a register for the length of a loop.
type kept struct {
	memory cell
	slot   *ir.Instr
	elem   *ir.Type
	// written says that the loop may write it, and overwritten that it surely does.
	written, overwritten bool
}

// cellOf returns the cell of an access, which is a register if the element is held.
func (g *generator) cellOf(ref scop.AccessRef, c nest.Case, at place) cell {
	memory := g.locate(c, at)
	if !at.held.accesses[ref] {
		return memory
	}
	return g.inRegister(at.held.registers[keyOf(c.Array, memory)], at)
}

func (g *generator) inRegister(slot *ir.Instr, at place) cell {
	c := cell{base: slot, own: true, align: g.module.Layout.AlignOf(emit.Scalar(slot.Elem))}
	stride := int64(0)
	if slot.Elem.Kind == ir.Vector {
		stride = g.module.Layout.SizeOf(slot.Elem.Elem)
	}
	for lane := range int64(at.width()) {
		c.offsets = append(c.offsets, emit.Number(lane*stride))
	}
	return c
}

// holdDuring runs body, the iterations of n, with the elements in registers that n is marked to hold.
// They are loaded and stored only if the innermost loop that uses them runs.
func (g *generator) holdDuring(n *nest.Node, at place, first, last emit.Int, body func(place)) {
	uses, chain := g.holdable(n, at)
	if len(uses) == 0 {
		body(at)
		return
	}
	runs := g.Test("sle", first, last)
	for _, inner := range chain {
		runs = g.And(runs, g.Test("sle", g.Eval(inner.First, at.names), g.Eval(inner.Last, at.names)))
	}
	inside, elements := g.assignRegisters(uses, at)
	mask := at.mask()
	g.If(runs, func() {
		for _, e := range elements {
			g.Store(g.load(e.memory, e.elem, mask, nil), e.slot, 0)
		}
		g.prefetchNext(uses, at)
	}, nil)
	body(inside)
	g.If(runs, func() {
		for _, e := range elements {
			g.writeBack(e, mask)
		}
	}, nil)
}

func (g *generator) assignRegisters(uses []use, at place) (place, []*kept) {
	inside := at
	inside.held = holding{map[scop.AccessRef]bool{}, map[cellKey]*ir.Instr{}}
	maps.Copy(inside.held.accesses, at.held.accesses)
	maps.Copy(inside.held.registers, at.held.registers)
	var elements []*kept
	byKey := map[cellKey]*kept{}
	for one := range g.eachCopy(at) {
		for _, u := range uses {
			inside.held.accesses[u.ref] = true
			memory := g.locate(u.Case, one)
			key := keyOf(u.Array, memory)
			if byKey[key] == nil {
				t := u.Array.Elem
				if stride, regular := memory.stride(); !regular || stride != 0 {
					t = ir.VectorType(int64(at.width()), t)
				}
				byKey[key] = &kept{memory: memory, slot: g.Slot(t), elem: u.Array.Elem}
				inside.held.registers[key] = byKey[key].slot
				elements = append(elements, byKey[key])
			}
			if e := byKey[key]; u.access.IsWrite() {
				e.written, e.overwritten = true, e.overwritten || u.always
			}
		}
	}
	return inside, elements
}

// writeBack stores a register. After conditional writes it stores only the lanes whose bits
// changed: the original wrote those, and for the others no store is needed.
func (g *generator) writeBack(e *kept, mask laneMask) {
	if !e.written {
		return
	}
	v := g.Load(e.slot.Elem, e.slot, 0)
	if e.overwritten {
		g.store(e.memory, v, mask, nil)
		return
	}
	changed := g.differs(v, g.load(e.memory, e.elem, mask, nil))
	if v.Typ.Kind == ir.Vector {
		g.store(e.memory, v, laneMask{g.Both(mask.bits, changed), true, true}, nil)
	} else {
		g.If(changed, func() { g.store(e.memory, v, mask, nil) }, nil)
	}
}

// holdable returns the uses of n's marks that can be honoured at this place. All lie in one loop,
// which is n or the last of chain: loops in n, on this thread, whose bounds are fixed while n runs.
func (g *generator) holdable(n *nest.Node, at place) (uses []use, chain []*nest.Loop) {
	if len(n.Loop.Marks.Held) == 0 || !at.independent() {
		return nil, nil
	}
	within, moving := n, []string{n.Loop.Iterator}
	for len(within.Body) == 1 && within.Body[0].Loop != nil {
		within = within.Body[0]
		l := within.Loop
		if l.Marks.Threads || len(at.differing(l.First, l.Last)) > 0 || slices.ContainsFunc(moving, func(c string) bool { return nest.Mentions(c, l.First, l.Last) }) {
			return nil, nil
		}
		chain, moving = append(chain, l), append(moving, l.Iterator)
	}
	// Lanes that take turns further in would find the registers in the wrong shape.
	if slices.ContainsFunc(within.Body, func(n *nest.Node) bool { return n.Site == nil }) {
		return nil, nil
	}
	for _, array := range g.s.Arrays {
		if found := usesOf(array, n.Loop.Marks.Held, nest.Sites(within), at, moving); g.toldApart(found, at) {
			uses = append(uses, found...)
		}
	}
	return uses, chain
}

// usesOf returns the marked accesses to array, or none if one of them cannot be held.
func usesOf(array *scop.Array, marked []scop.AccessRef, sites []*nest.Site, at place, moving []string) []use {
	if t := array.Elem; array.Class == scop.Register || t.Kind != ir.Int && t.Kind != ir.Float || t.Bits < 8 || t.Bits&(t.Bits-1) != 0 {
		return nil
	}
	var uses []use
	for _, site := range sites {
		for i, access := range site.Stmt.Accesses {
			ref := scop.AccessRef{Stmt: site.Stmt.Name, Access: i}
			if !slices.Contains(marked, ref) || at.held.accesses[ref] ||
				!slices.ContainsFunc(site.Accesses[i], func(c nest.Case) bool { return c.Array == array }) {
				continue
			}
			c, plain := site.Plain(i)
			if !plain || !access.ValueType().Equal(array.Elem) ||
				slices.ContainsFunc(moving, func(name string) bool { return nest.Mentions(name, c.Subscripts...) }) {
				return nil
			}
			blocks := site.Stmt.Body.Blocks
			always := access.Instr.Block == blocks[0] || access.Instr.Block == blocks[len(blocks)-1]
			uses = append(uses, use{ref: ref, access: access, Case: c, always: always})
		}
	}
	return uses
}

// toldApart reports whether the uses of one array are plainly the same element or different ones,
// and whether each element is sure to be touched, so that loading it is safe.
func (g *generator) toldApart(uses []use, at place) bool {
	written := slices.ContainsFunc(uses, func(u use) bool { return u.access.IsWrite() })
	for _, u := range uses {
		touched := false
		for _, other := range uses {
			mine, theirs := g.locate(u.Case, at), g.locate(other.Case, at)
			_, knownRows := mine.row.Minus(theirs.row)
			if _, comparable := mine.offsets[0].Minus(theirs.offsets[0]); written && (!knownRows || !comparable) {
				return false
			}
			touched = touched || other.always && keyOf(u.Array, mine) == keyOf(u.Array, theirs)
		}
		if !touched {
			return false
		}
	}
	return true
}
