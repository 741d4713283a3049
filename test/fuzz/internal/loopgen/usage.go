package loopgen

import (
	"maps"
	"slices"
)

type set map[int]bool

func (s set) sorted() []int { return slices.Sorted(maps.Keys(s)) }

// A usage is what some statements mention.
type usage struct {
	// variables are read; counters are set by the statements themselves.
	variables, counters set
	scalars             set
	arrays, written     set
	// whole arrays are filled or copied; moved ones are swapped or inherited.
	whole, moved, scoped set
	elements             []element
	// indexes holds every index, and data those that are used as values.
	indexes, data []index
}

func uses(body ...stmt) *usage {
	u := &usage{
		variables: set{}, counters: set{}, scalars: set{}, arrays: set{}, written: set{}, whole: set{}, moved: set{}, scoped: set{},
	}
	u.block(body)
	return u
}

func (u *usage) block(body []stmt) {
	for _, s := range body {
		u.stmt(s)
		for _, b := range blocks(s) {
			u.block(b)
		}
	}
}

func (u *usage) stmt(s stmt) {
	switch s := s.(type) {
	case loop:
		u.counters[s.counter] = true
		u.index(slices.Concat(s.lower, s.upper)...)
		if s.until != nil {
			u.value(s.until.left, s.until.right)
		}
		if s.row != nil {
			u.arrays[s.row.array] = true
			u.index(s.row.subscripts[0])
		}
	case branch:
		u.value(s.left, s.right)
	case assignment:
		u.value(s.target, s.source)
		if e := s.target.element; e != nil {
			u.written[e.array] = true
		}
	case recordCopy:
		u.value(value{element: &s.to}, value{element: &s.from})
		u.written[s.to.array] = true
	case partialStore:
		u.value(value{element: &s.to}, s.source)
		u.written[s.to.array] = true
	case fill:
		u.change(u.whole, s.array)
	case arrayCopy:
		u.change(u.whole, s.to, s.from)
	case swap:
		u.change(u.moved, s.a, s.b)
	case scope:
		u.change(u.scoped, s.array)
		if s.heir != nil {
			u.change(u.moved, s.array, *s.heir)
		}
	case call:
		for _, a := range slices.Concat(s.actuals...) {
			u.arrays[a] = true
		}
	case lookup:
		u.counters[s.variable] = true
		u.value(s.source)
	}
}

func (u *usage) change(how set, arrays ...int) {
	for _, a := range arrays {
		u.arrays[a], u.written[a], how[a] = true, true, true
	}
}

func (u *usage) index(indexes ...index) {
	u.indexes = append(u.indexes, indexes...)
	for _, x := range indexes {
		for _, t := range x.terms {
			u.variables[t.variable] = true
		}
	}
}

func (u *usage) value(values ...value) {
	for _, v := range values {
		switch {
		case v.element != nil:
			u.arrays[v.element.array], u.elements = true, append(u.elements, *v.element)
			u.index(v.element.subscripts...)
		case v.scalar != nil:
			u.scalars[*v.scalar] = true
		case v.index != nil:
			u.data = append(u.data, *v.index)
			u.index(*v.index)
		}
		u.value(v.operands...)
	}
}

// anyOfKind says whether one of the arrays is of a kind.
func (p *Program) anyOfKind(kind int, arrays set) bool {
	return slices.ContainsFunc(arrays.sorted(), func(a int) bool { return p.arrays[a] == kind })
}
