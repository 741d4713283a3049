package codegen

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A loop whose statements all lie behind one gate does not test it in each instance. If the byte stays the same,
// the test moves out. If the loop walks along the bytes, it reads 64 at once and visits those that are set:
//
//	for l                            for each 64 values of l
//	  if (open[l])          ==>        if (bits = open[l : l+64] != 0)
//	    c[0:48] += …                     load c; for each set bit: c += …; store c
//
// That has no branch to mispredict, costs little where most are closed, and touches c only if the original does.

// gateChunk is the bytes that are read at once. New arrays that hold gates have as many to spare.
const gateChunk = 64

// throughGate runs the iterations of n in that way, and reports whether it can.
func (g *generator) throughGate(n *nest.Node, at place, first, last emit.Int) bool {
	gate, shared := g.sharedGate(n, at)
	if !shared || n.Loop.Marks.Ordered {
		return false
	}
	i8 := ir.IntType(8)
	address := func(i emit.Int) ir.Value { return g.laneAddress(g.locate(gate, at.bind(n.Loop.Iterator, i)), 0) }
	switch stride, known := g.strideAlong(n.Loop, gate, at); {
	case known && stride == 0:
		g.If(g.Test("sle", first, last), func() {
			g.If(g.Compare("ne", g.Load(i8, address(first), 1), ir.IntConst(i8, 0)), func() { g.iterate(opened(n), at, first, last) }, nil)
		}, nil)
	case known && stride == 1 && n.Loop.Step == 1 && n.Loop.Marks.Lanes() == 1 && !g.module.Layout.BigEndian:
		g.Loop(first, last, gateChunk, g.settled(0, true), func(from emit.Int) {
			to := g.Min(last, g.Sum(from, emit.Number(gateChunk-1)))
			bytes := g.Freeze(g.Load(ir.VectorType(gateChunk, i8), address(from), 1))
			bits := g.Cast(ir.BitCast, g.Compare("ne", bytes, ir.Zero(bytes.Type())), ir.IntType(gateChunk))
			spare := g.Binary(ir.Sub, word(gateChunk-1), g.Value(g.Difference(to, from)))
			g.eachBit(opened(n), at, from, to, g.Binary(ir.And, bits, g.Binary(ir.LShr, word(-1), spare)))
		})
	default:
		return false
	}
	return true
}

// eachBit runs the iterations of n from first on whose bits are set.
func (g *generator) eachBit(n *nest.Node, at place, first, last emit.Int, bits ir.Value) {
	g.If(g.Compare("ne", bits, word(0)), func() {
		g.holdDuring(n, at, first, last, func(at place) {
			left := newVariable(g.Builder, bits)
			g.Repeat(g.settled(0, true), func() ir.Value {
				now := left.get()
				i := g.Binary(ir.Add, g.Value(first), g.Intrinsic("llvm.cttz.i64", now.Type(), now, emit.Truth(true)))
				left.set(g.Binary(ir.And, now, g.Binary(ir.Sub, now, word(1))))
				g.nodes(n.Body, at.bind(n.Loop.Iterator, emit.Within(i, first, last)))
				return g.Compare("ne", left.get(), word(0))
			})
		})
	}, nil)
}

// sharedGate returns the byte that all statements of n test, in all lanes, if none of them writes it.
func (g *generator) sharedGate(n *nest.Node, at place) (gate nest.Case, shared bool) {
	if slices.ContainsFunc(n.Body, func(inner *nest.Node) bool { return inner.Site == nil || inner.Site.Stmt.Gate() == nil }) {
		return gate, false
	}
	keys := map[cellKey]bool{}
	g.Aside(func() {
		inside := at.bind(n.Loop.Iterator, emit.Within(g.Freeze(ir.Poison(ir.IntType(64))), emit.Number(1)))
		var base ir.Value
		for _, site := range nest.Sites(n) {
			gate, shared = site.Plain(slices.Index(site.Stmt.Accesses, site.Stmt.Gate()))
			if shared = shared && gate.Array.Class != scop.Original && !writes(n.Body, gate.Array); !shared {
				return
			}
			for one := range g.eachCopy(inside) {
				c := g.locate(gate, one)
				stride, regular := c.stride()
				base = cmp.Or(base, c.base)
				if keys[keyOf(gate.Array, c)] = true; !regular || stride != 0 || c.base != base {
					shared = false
					return
				}
			}
		}
	})
	return gate, shared && len(keys) == 1
}

// opened returns the loop n for iterations that pass the gate.
func opened(n *nest.Node) *nest.Node {
	c := &nest.Node{Loop: n.Loop}
	for _, site := range nest.Sites(n) {
		open := *site
		open.Stmt = site.Stmt.Opened()
		c.Body = append(c.Body, &nest.Node{Site: &open})
	}
	return c
}

// holdsGates reports whether a statement finds its gate in array.
func (r *region) holdsGates(array *scop.Array) bool {
	return slices.ContainsFunc(nest.Sites(r.loops...), func(site *nest.Site) bool {
		i := slices.Index(site.Stmt.Accesses, site.Stmt.Gate())
		return i >= 0 && slices.ContainsFunc(site.Accesses[i], func(c nest.Case) bool { return c.Array == array })
	})
}
