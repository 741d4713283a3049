package loopgen

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// Simpler returns the programs that one simplification makes of p, the shortest first.
// No chain of simplifications goes on for ever.
func (p *Program) Simpler() []*Program {
	var all []*Program
	edit := func(change func(q *Program)) {
		q := *p
		q.fitted = nil
		q.variables, q.scalars, q.kinds = slices.Clone(p.variables), slices.Clone(p.scalars), slices.Clone(p.kinds)
		change(&q)
		all = append(all, &q)
	}
	for _, body := range simplerBlocks(p.body) {
		edit(func(q *Program) { q.body = body })
	}
	p.simplerDeclarations(edit)

	texts := map[*Program]string{}
	seen := map[string]bool{p.text(): true}
	all = slices.DeleteFunc(all, func(q *Program) bool {
		texts[q] = q.text()
		repeated := seen[texts[q]]
		seen[texts[q]] = true
		return repeated
	})
	slices.SortStableFunc(all, func(a, b *Program) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	return all
}

// text is a program's source but for its extents, which take long to find.
func (p *Program) text() string { return newPrinter(p.declare(nil), "").program() }

func (p *Program) simplerDeclarations(edit func(func(*Program))) {
	for i := range p.plan {
		edit(func(q *Program) { q.plan = slices.Concat(p.plan[:i], p.plan[i+1:]) })
	}
	edit(func(q *Program) { q.restrict = false })
	edit(func(q *Program) { q.sizeHome = argument })
	edit(func(q *Program) { q.disguises = [sizeCount]disguise{} })
	edit(func(q *Program) {
		for i := range q.variables {
			q.variables[i].typ = "i32"
		}
	})
	for i := range p.variables {
		edit(func(q *Program) { q.variables[i].liveOut = false })
	}
	for i := range p.scalars {
		edit(func(q *Program) { q.scalars[i].liveOut = false })
	}
	moved := uses(p.body...).moved
	for i, k := range p.kinds {
		if !k.isRecord() && k.below == nil && !holds[partialStore](p.body) {
			edit(func(q *Program) { q.kinds[i].members = []ctype{q.compute} })
		}
		if k.home != static {
			edit(func(q *Program) { q.kinds[i].layout, q.kinds[i].row = flat, sizeW })
		}
		if p.language != toolchain.Fortran || !p.anyOfKind(i, moved) {
			edit(func(q *Program) { q.kinds[i].home = argument })
		}
	}
}

// replacingOne returns each list that has one item replaced by one of its simpler forms.
func replacingOne[T any](list []T, simpler func(T) []T) [][]T {
	var lists [][]T
	for i, item := range list {
		for _, s := range simpler(item) {
			lists = append(lists, slices.Concat(list[:i], []T{s}, list[i+1:]))
		}
	}
	return lists
}

func simplerBlocks(body []stmt) [][]stmt {
	simpler := replacingOne(body, simplerStmts)
	for i, s := range body {
		// The counter of a loop that gives way to its body stays 0.
		for _, r := range append([][]stmt{nil}, blocks(s)...) {
			simpler = append(simpler, slices.Concat(body[:i], r, body[i+1:]))
		}
	}
	return simpler
}

// varying returns a copy of whole for each choice, stored by set.
func varying[Whole, Part any](whole Whole, choices []Part, set func(*Whole, Part)) []Whole {
	var copies []Whole
	for _, choice := range choices {
		c := whole
		set(&c, choice)
		copies = append(copies, c)
	}
	return copies
}

func asStmts[T stmt](groups ...[]T) []stmt {
	var stmts []stmt
	for _, s := range slices.Concat(groups...) {
		stmts = append(stmts, s)
	}
	return stmts
}

func simplerStmts(s stmt) []stmt {
	simpler := simplerHeads(s)
	for i, block := range blocks(s) {
		for _, b := range simplerBlocks(block) {
			simpler = append(simpler, withBlock(s, i, b))
		}
	}
	return simpler
}

// simplerHeads simplifies all of a statement but its blocks. It may return some that are no different.
func simplerHeads(s stmt) []stmt {
	switch s := s.(type) {
	case loop:
		return asStmts(
			varying(s, []style{counted}, func(l *loop, style style) { l.style = style }),
			[]loop{{counter: s.counter, lower: s.lower, upper: s.upper, step: constant(1), body: s.body}},
			varying(s, simplerBounds(s.lower), func(l *loop, bounds []index) { l.lower = bounds }),
			varying(s, simplerBounds(s.upper), func(l *loop, bounds []index) { l.upper = bounds }))
	case branch:
		return asStmts(
			varying(s, simplerValues(s.left), func(b *branch, v value) { b.left = v }),
			varying(s, simplerValues(s.right), func(b *branch, v value) { b.right = v }))
	case assignment:
		return asStmts(
			varying(s, simplerElements(s.target), func(a *assignment, v value) { a.target = v }),
			varying(s, simplerValues(s.source), func(a *assignment, v value) { a.source = v }))
	case partialStore:
		return asStmts(varying(s, simplerValues(s.source), func(p *partialStore, v value) { p.source = v }))
	case scope:
		return []stmt{scope{array: s.array, heir: s.heir, body: s.body}, scope{array: s.array, body: s.body}}
	}
	return nil
}

func simplerBounds(bounds []index) [][]index {
	if len(bounds) > 1 {
		return [][]index{bounds[:1], bounds[1:]}
	}
	return replacingOne(bounds, simplerIndexes)
}

func simplerIndexes(x index) []index {
	var simpler []index
	if !x.isSum() {
		simpler = append(simpler, index{terms: x.terms, offset: x.offset})
	}
	if x.offset != 0 {
		simpler = append(simpler, x.plus(-x.offset))
	}
	if len(x.terms) > 1 {
		simpler = append(simpler, index{terms: x.terms[:1]}, index{terms: x.terms[1:]})
	}
	return simpler
}

func simplerValues(v value) []value {
	simpler := slices.Concat(v.operands, simplerElements(v),
		varying(v, replacingOne(v.operands, simplerValues), func(v *value, operands []value) { v.operands = operands }))
	if v.literal == "" {
		simpler = append(simpler, number("3"))
	}
	return simpler
}

func simplerElements(v value) []value {
	if v.element == nil {
		return nil
	}
	e := *v.element
	elements := varying(e, replacingOne(e.subscripts, simplerIndexes), func(e *element, s []index) { e.subscripts = s })
	return varying(v, elements, func(v *value, e element) { v.element = &e })
}
