package loopgen

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const (
	// maxSteps bounds the work of one call.
	maxSteps = 400_000
	// allocationSteps is what a scope counts for, since the runtime's heap is slow.
	allocationSteps = 1000
	maxRank         = 3
)

// A footprint is the box of subscripts that a call may touch in an array.
type footprint struct {
	touched, read, written bool
	// measured says that some loop runs to the length of a row, and unmeasured that some access is not so bounded.
	measured, unmeasured bool
	low, high            [maxRank]int
}

// A lifetime is the storage of a local array from one allocation.
type lifetime struct {
	array int
	// defined has a bit for each member of an element that is sure to be written, unless all are.
	defined map[[maxRank + 1]int32]uint64
	all     bool
}

// A trace follows a program's control for given sizes. It takes both sides of a branch on data.
type trace struct {
	*Program
	values []int
	// places gives for each name the array that it stands for now. The next three go by place.
	places     []int
	footprints []footprint
	lifetimes  []lifetime
	// apart holds the pairs of arrays that must not overlap.
	apart map[[2]int]bool
	// unset holds the local arrays whose storage may be read before it is written.
	unset set
	// doubt counts the conditions on data around the present statement.
	doubt int
	// within is the element that a loop around the present statement keeps inside its row, if any.
	within *element
	// traits holds those of the loops that were met, by their counters.
	traits   map[int]traits
	steps    int
	unsigned bool
	// undefined says that the program might wrap an index or subscript below zero, or run long.
	undefined bool
}

func (p *Program) trace(sizes [sizeCount]int) *trace {
	t := &trace{
		Program:    p,
		values:     make([]int, len(p.variables)),
		footprints: make([]footprint, len(p.arrays)),
		lifetimes:  make([]lifetime, len(p.arrays)),
		apart:      map[[2]int]bool{},
		unset:      set{},
		traits:     map[int]traits{},
		unsigned:   p.hasUnsignedIndex(),
	}
	for id := range p.arrays {
		t.places = append(t.places, id)
		t.allocate(id)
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
		t.stmt(s)
	}
}

func (t *trace) doubtful(body []stmt) {
	t.doubt++
	t.block(body)
	t.doubt--
}

func (t *trace) stmt(s stmt) {
	switch s := s.(type) {
	case loop:
		t.loop(s)
	case branch:
		t.branch(s)
	case assignment:
		t.value(&s.source)
		if e := s.target.element; e != nil {
			t.touch(e, e.member, 0, true)
		}
	case recordCopy:
		for member := range t.kind(s.to.array).members {
			t.touch(&s.from, member, 0, false)
			t.touch(&s.to, member, 0, true)
		}
	case partialStore:
		t.value(&s.source)
		for shift := range s.bytes {
			t.touch(&s.to, 0, shift, true)
		}
	case fill:
		t.define(s.array)
	case arrayCopy:
		t.footprints[t.places[s.from]].read = true
		if from := t.lifetimes[t.places[s.from]]; !from.all {
			t.unset[from.array] = true
		}
		t.define(s.to)
	case swap:
		t.swap(s.a, s.b)
	case scope:
		t.scope(s)
	case call:
		t.call(s)
	case lookup:
		t.lookup(s)
	}
}

// isTracked says whether an array's storage starts out undefined.
func (t *trace) isTracked(array int) bool {
	return t.kind(array).home.isLocal() && t.language != toolchain.Rust
}

func (t *trace) allocate(array int) {
	t.lifetimes[t.places[array]] = lifetime{array: array, defined: map[[maxRank + 1]int32]uint64{}, all: !t.isTracked(array)}
}

func (t *trace) define(array int) {
	place := t.places[array]
	t.footprints[place].written = true
	t.lifetimes[place].all = t.lifetimes[place].all || t.doubt == 0
}

func (t *trace) swap(a, b int) {
	t.undefined = t.undefined || t.doubt > 0
	t.places[a], t.places[b] = t.places[b], t.places[a]
}

func (t *trace) scope(s scope) {
	if !t.kind(s.array).home.isLocal() {
		t.block(s.body)
		return
	}
	t.steps += allocationSteps
	t.allocate(s.array)
	t.block(s.body)
	if s.heir != nil {
		t.swap(s.array, *s.heir)
	}
}

func (t *trace) call(c call) {
	if c.actuals == nil {
		t.block(c.body)
		return
	}
	outer, passed := t.places, uses(c.body...).arrays
	for _, actuals := range c.actuals {
		t.places = slices.Clone(outer)
		for i, formal := range c.formals {
			t.places[formal] = outer[actuals[i]]
		}
		for a := range passed {
			for b := range passed {
				t.apart[[2]int{t.places[a], t.places[b]}] = true
			}
		}
		t.block(c.body)
	}
	t.places = outer
}

// lookup tries the least and the greatest value, which is enough since the variable is only used in sums.
func (t *trace) lookup(l lookup) {
	t.value(&l.source)
	if l.among != nil {
		for _, t.values[l.variable] = range []int{min(t.index(&l.among[0]), t.index(&l.among[1])), t.index(&l.among[2])} {
			t.doubtful(l.body)
		}
		return
	}
	if l.method >= tabled && l.source.index != nil {
		t.values[l.variable] = table()[t.index(l.source.index)&(tableLength-1)]
		t.block(l.body)
		return
	}
	limit, before := t.index(&l.limit), t.steps
	t.undefined = t.undefined || limit < 1
	for _, t.values[l.variable] = range []int{0, limit - 1} {
		t.doubtful(l.body)
	}
	t.steps = (before + t.steps) / 2
}

func (t *trace) loop(l loop) {
	lower, upper := math.MinInt, math.MaxInt
	for i := range l.lower {
		lower = max(lower, t.index(&l.lower[i]))
	}
	for i := range l.upper {
		upper = min(upper, t.index(&l.upper[i]))
	}
	step := t.stepOf(l)
	first, stride := lower, t.index(&step)
	t.undefined = t.undefined || t.variables[l.counter].typ == "u8" && max(lower, upper)+stride > math.MaxUint8
	count := max(0, upper-lower+stride-1) / stride
	if l.downward {
		first, stride = upper-1, -stride
	}
	traits := t.traitsOf(l)
	if l.style == idiomatic && (count == 0 || traits.readsAhead) {
		// An idiom names its operands even if they are empty, and may read all before it writes any.
		for _, t.values[l.counter] = range []int{lower, max(lower, upper-1)} {
			t.doubtful(l.body)
		}
	}
	if t.isMeasured(l) {
		t.measure(l)
		defer func() { t.within = nil }()
	}
	if l.until != nil || l.row != nil {
		t.doubt++
		defer func() { t.doubt-- }()
	}
	for i := 0; i < count && !t.undefined; i++ {
		before := t.steps
		t.values[l.counter] = first + i*stride
		t.block(l.body)
		if l.until != nil {
			t.value(&l.until.left)
			t.value(&l.until.right)
		}
		if i == 0 && count > 2 && traits.monotone {
			t.steps, i = t.steps+(count-2)*(t.steps-before), count-2
		}
	}
}

// measure enters a loop that reads the length of a row, which must be there even if it is empty.
func (t *trace) measure(l loop) {
	t.values[l.counter], t.within = l.lower[0].offset, l.row
	t.touch(l.row, 0, 0, false)
	t.footprints[t.places[l.row.array]].measured = true
}

// stepOf returns the step that a loop is printed with.
func (p *Program) stepOf(l loop) index {
	if l.downward && p.hasUnsignedIndex() {
		return constant(1)
	}
	return l.step
}

type traits struct {
	// monotone says that the first and the last iteration of a loop tell all about it.
	monotone bool
	// readsAhead says that, written as an array assignment, it reads what the loop would first write.
	readsAhead bool
}

func (t *trace) traitsOf(l loop) traits {
	found, known := t.traits[l.counter]
	if !known {
		u := uses(l)
		s, isStrip := stripOf(l)
		found.readsAhead = isStrip && s.crosses()
		found.monotone = !holds[loop](l.body) && !holds[call](l.body) && len(u.moved) == 0 && !slices.ContainsFunc(u.arrays.sorted(), t.isTracked) &&
			!slices.ContainsFunc(u.data, func(x index) bool { return x.mentions(l.counter) }) &&
			!slices.ContainsFunc(u.indexes, func(x index) bool { return x.remainder || x.period != nil || x.edge != nil })
		t.traits[l.counter] = found
	}
	return found
}

func (t *trace) branch(b branch) {
	switch {
	case !b.isAffine():
		t.value(&b.left)
		t.value(&b.right)
		t.doubtful(b.then)
		t.doubtful(b.other)
	case compare(t.index(b.left.index), b.relation, t.index(b.right.index)):
		t.block(b.then)
	default:
		t.block(b.other)
	}
}

func compare(left int, relation string, right int) bool {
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
		if term.scaled {
			term.factor *= t.values[sizeQ]
		}
		sum += term.factor * t.values[term.variable]
	}
	if x.edge != nil && sum-x.offset == t.index(x.edge) {
		sum -= x.offset
	}
	t.undefined = t.undefined || sum < 0 && t.unsigned
	switch {
	case x.most != nil:
		return max(0, min(sum, t.index(x.most)))
	case x.period != nil:
		period := t.index(x.period)
		t.undefined = t.undefined || period < 1
		return sum % max(period, 1)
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
	switch {
	case v.element != nil:
		t.touch(v.element, v.element.member, 0, false)
	case v.index != nil:
		t.index(v.index)
	}
}

// touch reads or writes a member of an element, or of one that lies further along the row.
func (t *trace) touch(e *element, member, shift int, write bool) {
	f, life := &t.footprints[t.places[e.array]], &t.lifetimes[t.places[e.array]]
	word, at := [maxRank + 1]int32{maxRank: int32(member)}, 0
	for d := range e.subscripts {
		at = t.index(&e.subscripts[d])
		word[d] = int32(at)
		if d == len(e.subscripts)-1 {
			at += shift
			word[d] = int32(at / 64)
		}
		t.undefined = t.undefined || at < 0
		if !f.touched {
			f.low[d] = at
		}
		f.low[d], f.high[d] = min(f.low[d], at), max(f.high[d], at)
	}
	f.touched, f.read, f.written = true, f.read || !write, f.written || write
	f.unmeasured = f.unmeasured || t.within == nil || !t.within.equals(*e)

	switch bit := uint64(1) << (at & 63); {
	case life.all:
	case write && t.doubt == 0:
		life.defined[word] |= bit
	case !write && life.defined[word]&bit == 0:
		t.unset[life.array], life.all = true, true
	}
}
