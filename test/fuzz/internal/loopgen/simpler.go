package loopgen

import (
	"cmp"
	"slices"
)

// Simpler returns the programs that one simplification makes of p, the shortest first.
// No chain of simplifications goes on for ever.
func (p *Program) Simpler() []*Program {
	var all []*Program
	edit := func(change func(q *Program)) {
		q := *p
		q.variables, q.scalars, q.arrays = slices.Clone(p.variables), slices.Clone(p.scalars), slices.Clone(p.arrays)
		change(&q)
		all = append(all, &q)
	}
	for _, body := range simplerBlocks(p.body) {
		edit(func(q *Program) { q.body = body })
	}
	p.simplerDeclarations(edit)

	texts := map[*Program]string{}
	seen := map[string]bool{p.text(""): true}
	all = slices.DeleteFunc(all, func(q *Program) bool {
		texts[q] = q.text("")
		repeated := seen[texts[q]]
		seen[texts[q]] = true
		return repeated
	})
	slices.SortStableFunc(all, func(a, b *Program) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	return all
}

func (p *Program) simplerDeclarations(edit func(func(*Program))) {
	edit(func(q *Program) { q.restrict = false })
	edit(func(q *Program) { q.sizesInMemory = false })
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
	for i := range p.arrays {
		edit(func(q *Program) { q.arrays[i].element = q.compute })
		edit(func(q *Program) { q.arrays[i].layout, q.arrays[i].row = variableRows, sizeW })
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
	blocks := replacingOne(body, simplerStmts)
	for i, s := range body {
		replacements := [][]stmt{nil}
		switch s := s.(type) {
		case loop:
			replacements = append(replacements, s.body) // its counter then stays 0
		case branch:
			replacements = append(replacements, s.then, s.other)
		}
		for _, r := range replacements {
			blocks = append(blocks, slices.Concat(body[:i], r, body[i+1:]))
		}
	}
	return blocks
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
	switch s := s.(type) {
	case loop:
		var plain []loop
		if s.step > 1 || s.downward || s.inclusive || s.swapped != nil {
			plain = []loop{{counter: s.counter, lower: s.lower, upper: s.upper, step: 1, body: s.body}}
		}
		return asStmts(plain,
			varying(s, simplerBlocks(s.body), func(l *loop, body []stmt) { l.body = body }),
			varying(s, simplerBounds(s.lower), func(l *loop, bounds []index) { l.lower = bounds }),
			varying(s, simplerBounds(s.upper), func(l *loop, bounds []index) { l.upper = bounds }))
	case branch:
		return asStmts(
			varying(s, simplerBlocks(s.then), func(b *branch, body []stmt) { b.then = body }),
			varying(s, simplerBlocks(s.other), func(b *branch, body []stmt) { b.other = body }),
			varying(s, simplerValues(s.left), func(b *branch, v value) { b.left = v }),
			varying(s, simplerValues(s.right), func(b *branch, v value) { b.right = v }))
	case assignment:
		return asStmts(
			varying(s, simplerElements(s.target), func(a *assignment, v value) { a.target = v }),
			varying(s, simplerValues(s.source), func(a *assignment, v value) { a.source = v }))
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
	if x.divisor != 0 || x.most != nil {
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
	if v.form == "" || len(v.operands) > 0 {
		simpler = append(simpler, apply("(T)3"))
	}
	return simpler
}

func simplerElements(v value) []value {
	if v.element == nil {
		return nil
	}
	e := *v.element
	elements := varying(e, replacingOne(e.subscripts, simplerIndexes), func(e *element, s []index) { e.subscripts = s })
	if e.scatter != nil {
		elements = append(elements, element{array: e.array, subscripts: e.subscripts})
	}
	return varying(v, elements, func(v *value, e element) { v.element = &e })
}
