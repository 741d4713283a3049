package loopgen

import "math"

const (
	// maxSteps bounds the work of one call.
	maxSteps = 400_000
	// maxCounter leaves room for a step in the narrowest counter, a byte.
	maxCounter = 250
	maxRank    = 3
)

// A footprint is the box of subscripts that a call may touch in an array.
type footprint struct {
	touched, written bool
	low, high        [maxRank]int
}

// A trace follows a program's control for given sizes. It takes both sides of a branch on data.
type trace struct {
	*Program
	values     []int
	footprints []footprint
	// places gives for each name the array that it stands for now.
	places   []int
	steps    int
	unsigned bool
	// undefined says that the C program might wrap an index or subscript below zero, or run long.
	undefined bool
}

func (p *Program) trace(sizes [sizeCount]int) *trace {
	t := &trace{
		Program:    p,
		values:     make([]int, len(p.variables)),
		footprints: make([]footprint, len(p.arrays)),
		unsigned:   p.hasUnsignedIndex(),
	}
	for id := range p.arrays {
		t.places = append(t.places, id)
	}
	copy(t.values, sizes[:])
	t.block(p.body)
	return t
}

func (t *trace) block(body []stmt) {
	for _, s := range body {
		t.steps++
		if t.undefined = t.undefined || t.steps > maxSteps; t.undefined {
			return
		}
		switch s := s.(type) {
		case loop:
			t.loop(s)
		case branch:
			t.branch(s)
		case assignment:
			t.value(&s.source)
			t.value(&s.target)
			if e := s.target.element; e != nil {
				t.footprints[t.places[e.array]].written = true
			}
		}
	}
}

func (t *trace) loop(l loop) {
	lower, upper := math.MinInt, math.MaxInt
	for i := range l.lower {
		lower = max(lower, t.index(&l.lower[i]))
	}
	for i := range l.upper {
		upper = min(upper, t.index(&l.upper[i]))
	}
	t.undefined = t.undefined || t.variables[l.counter].typ.bytes() == 1 && max(lower, upper) > maxCounter
	first, step := lower, l.step
	if l.downward {
		first, step = upper-1, -l.step
	}
	if l.downward && t.unsigned {
		step = -1
	}
	for i := first; lower <= i && i < upper && !t.undefined; i += step {
		t.values[l.counter] = i
		t.block(l.body)
		for n := 1; n < len(l.swapped); n++ {
			a, b := l.swapped[n-1], l.swapped[n]
			t.places[a], t.places[b] = t.places[b], t.places[a]
			t.undefined = t.undefined || t.arrays[a] != t.arrays[b]
		}
	}
}

func (t *trace) branch(b branch) {
	switch {
	case !b.isAffine():
		t.value(&b.left)
		t.value(&b.right)
		t.block(b.then)
		t.block(b.other)
	case holds(t.index(b.left.index), b.relation, t.index(b.right.index)):
		t.block(b.then)
	default:
		t.block(b.other)
	}
}

func holds(left int, relation string, right int) bool {
	switch relation {
	case "<":
		return left < right
	case ">=":
		return left >= right
	case "==":
		return left == right
	}
	return left != right
}

func (t *trace) index(x *index) int {
	sum := x.offset
	for _, term := range x.terms {
		sum += term.factor * t.values[term.variable]
	}
	t.undefined = t.undefined || sum < 0 && t.unsigned
	switch {
	case x.most != nil:
		return max(0, min(sum, t.index(x.most)))
	case x.divisor == 0:
		return sum
	case x.remainder:
		return sum % x.divisor
	}
	return sum / x.divisor
}

func (t *trace) value(v *value) {
	for i := range v.operands {
		t.value(&v.operands[i])
	}
	if v.element != nil {
		t.element(v.element)
	}
}

func (t *trace) element(e *element) {
	f := &t.footprints[t.places[e.array]]
	for d := range e.subscripts {
		low := t.index(&e.subscripts[d])
		high := low
		if e.scatter != nil && d == len(e.subscripts)-1 {
			high += scatterMask
		}
		t.undefined = t.undefined || low < 0
		if !f.touched {
			f.low[d] = low
		}
		f.low[d], f.high[d] = min(f.low[d], low), max(f.high[d], high)
	}
	f.touched = true
	if e.scatter != nil {
		t.value(e.scatter)
	}
}
