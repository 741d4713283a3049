package loopgen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// furnish turns nests into a program: it chooses containers and idioms, and adds helpers and checks.
func (g *generator) furnish() {
	if written := uses(g.body...); g.chance(15) {
		for a := range written.scoped {
			delete(written.written, a)
		}
		for _, a := range shuffled(g.random, written.written.sorted()...)[:min(1, len(written.written))] {
			g.body = slices.Insert(g.body, 0, stmt(fill{a}))
		}
	}
	homes := pick(g.random, []home{argument}, []home{argument}, []home{argument}, []home{field}, []home{global}, []home{static},
		[]home{argument, field, global, static})
	layouts := g.layoutsOfLanguage()
	if g.chance(75) {
		layouts = []layout{pick(g.random, layouts...)}
	}
	for id := range g.kinds {
		k := &g.kinds[id]
		if k.layout, k.checked = pick(g.random, layouts...), g.chance(20) && g.language == toolchain.CXX; !k.home.isLocal() {
			k.home = pick(g.random, homes...)
		}
		if k.row != sizeW && slices.Contains(g.layoutsOfLanguage(), rowTable) {
			k.layout = rowTable
		}
		if k.growable && g.language == toolchain.CXX {
			k.layout = vector
		}
		g.legalize(id)
	}
	if g.sizeHome == argument && g.language != toolchain.Rust && g.chance(10) {
		g.sizeHome = global
	}
	for s := range sizeW {
		if g.chance(6) {
			g.disguises[s] = pick(g.random, complement, quotient, shortened)
		}
	}
	g.body = g.restyle(g.body, pick(g.random, 0, 30, 100))
	if g.chance(20) && !holds[call](g.body) {
		g.body = g.extractHelper(g.body)
	}
}

func (g *generator) layoutsOfLanguage() []layout {
	switch g.language {
	case toolchain.CXX:
		return []layout{flat, flat, fixedRows, vector, vector, vector, rowTable, matrix, matrix}
	case toolchain.Fortran:
		return []layout{flat, variableRows, variableRows, variableRows, fixedRows, vector, vector, vector}
	case toolchain.Rust:
		return []layout{flat, flat, flat, flat, fixedRows, vector, rowTable, matrix}
	}
	return []layout{flat, flat, flat, flat, variableRows, variableRows, fixedRows, rowTable, matrix}
}

// legalize changes what the language cannot declare, or cannot do with the arrays of a kind.
func (g *generator) legalize(id int) {
	k, u := &g.kinds[id], uses(g.body...)
	moved, whole := g.anyOfKind(id, u.moved), g.anyOfKind(id, u.whole)
	if k.home == static && (moved || k.rank > 2) || k.home == argument && moved && g.language == toolchain.Fortran {
		k.home = pick(g.random, field, global)
	}
	if g.language == toolchain.Rust && (k.home == static || k.home == global) {
		k.home = field
	}
	if k.home == static {
		k.layout = fixedRows
	}

	switch inC := g.language == toolchain.C; {
	case k.layout == fixedRows && k.rank > 2,
		k.layout >= rowTable && (k.rank != 2 || k.isRecord()),
		k.layout >= rowTable && inC && (whole || k.home.isLocal()),
		k.layout == variableRows && inC && (k.home == field || k.home == global),
		// Each type of container takes long to compile.
		k.layout >= vector && g.language == toolchain.CXX && (k.isRecord() || k.members[0] != g.compute):
		k.layout = flat
	}
}

// restyle gives loops a style, idiomatic with the given chance, and puts a check into a few.
func (g *generator) restyle(body []stmt, idioms int) []stmt {
	body = slices.Clone(body)
	for i, s := range body {
		for n, b := range blocks(s) {
			s = withBlock(s, n, g.restyle(b, idioms))
		}
		if l, ok := s.(loop); ok {
			if elements := uses(l.body...).elements; len(elements) > 0 && !holds[loop](l.body) && g.chance(2) {
				l.body = append(slices.Clone(l.body), g.check(l, elements[0]))
			}
			if _, nested := l.only(); nested && g.language == toolchain.Rust && !holds[loop](blocks(l.body[0])[0]) && g.chance(25) {
				l.style = collapsed
			} else if _, ok := stripOf(l); (ok || g.language == toolchain.Rust) && g.chance(idioms) {
				l.style = idiomatic
			} else if g.chance(12) {
				l.style = pick(g.random, collapsed, chunked, workshared)
			}
			s = l
		}
		body[i] = s
	}
	return body
}

// check returns a test of data or of the counter that fails now and then.
func (g *generator) check(l loop, e element) stmt {
	rare := condition{">=", value{index: new(of(l.counter))}, value{index: new(pick(g.random, constant(60), constant(1000)))}}
	if g.chance(50) && len(uses(l.body...).counters) == 0 && !holds[branch](l.body) {
		rare = condition{"==", value{element: &e}, number("1")}
	}
	return branch{condition: rare, then: []stmt{failure{}}}
}

// extractHelper moves all of a block, or of one further in, into a function.
func (g *generator) extractHelper(body []stmt) []stmt {
	if len(body) == 0 {
		return body
	}
	u := uses(body...)
	// Only what a helper reaches by itself can it move.
	fixed := slices.ContainsFunc(u.moved.sorted(), func(a int) bool { return g.kind(a).home != field && g.kind(a).home != global })
	i := g.IntN(len(body))
	inner := blocks(body[i])
	switch {
	case len(inner) > 0 && (fixed || g.chance(70)):
		return slices.Concat(body[:i], []stmt{withBlock(body[i], 0, g.extractHelper(inner[0]))}, body[i+1:])
	case fixed:
		return body
	}
	return []stmt{call{body: body, outOfLine: g.chance(30)}}
}

// tileByHand cuts the outer one or two loops of the first nest into tiles.
func (g *generator) tileByHand(body []stmt) []stmt {
	outer, ok := body[0].(loop)
	if !ok || !outer.isPlain() || len(uses(outer).moved) > 0 {
		return body
	}
	size := pick(g.random, constant(4), constant(16), of(sizeQ))
	cut := func(l *loop) loop {
		tiles := loop{counter: g.newVariable(), lower: l.lower, upper: l.upper, step: size}
		end := size.plusTimes(1, tiles.counter)
		l.lower, l.upper = []index{of(tiles.counter)}, []index{end, l.upper[0]}
		return tiles
	}
	tiles := cut(&outer)
	tiles.body = []stmt{outer}
	if inner, ok := outer.only(); ok && inner.isPlain() && !inner.follows(outer.counter) {
		innerTiles := cut(&inner)
		outer.body = []stmt{inner}
		innerTiles.body = []stmt{outer}
		tiles.body = []stmt{innerTiles}
	}
	return append([]stmt{tiles}, body[1:]...)
}
