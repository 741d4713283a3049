package loopgen

import "slices"

// An index is a sum of terms and an offset; with a divisor, its quotient or remainder.
type index struct {
	terms     []term
	offset    int
	divisor   int
	remainder bool
	// most, if set, clamps the result to the range from 0 to that.
	most *index
	// period, if set, takes the result modulo that.
	period *index
	// edge, if set, is the sum of the terms at which the offset is left out.
	edge *index
}

// A term is a variable times a factor and, if it is scaled, times the size Q.
type term struct {
	factor, variable int
	scaled           bool
}

func constant(c int) index  { return index{offset: c} }
func of(variable int) index { return index{terms: []term{{factor: 1, variable: variable}}} }

func (x index) plus(c int) index {
	x.offset += c
	return x
}

func (x index) plusTimes(factor, variable int) index {
	x.terms = append(slices.Clone(x.terms), term{factor: factor, variable: variable})
	return x
}

func (x index) isSum() bool {
	return x.divisor == 0 && x.most == nil && x.period == nil && x.edge == nil
}

func (x index) equals(y index) bool {
	return x.isSum() && y.isSum() && x.offset == y.offset && slices.Equal(x.terms, y.terms)
}

func (x index) mentions(variable int) bool {
	return slices.ContainsFunc(x.terms, func(t term) bool { return t.variable == variable })
}

// A value is an expression of the compute type. One of its fields is set, or operator and operands.
type value struct {
	element  *element
	scalar   *int
	index    *index
	literal  string
	operator operator
	operands []value
}

func number(text string) value { return value{literal: text} }

func apply(o operator, operands ...value) value { return value{operator: o, operands: operands} }

type element struct {
	array, member int
	subscripts    []index
}

func (e element) equals(f element) bool {
	return e.array == f.array && e.member == f.member && slices.EqualFunc(e.subscripts, f.subscripts, index.equals)
}

// A condition compares two indexes or two values.
type condition struct {
	relation    string
	left, right value
}

func (c condition) isAffine() bool { return c.left.index != nil && c.right.index != nil }

type stmt interface{ isStmt() }

// A loop runs its counter over [max of lower, min of upper).
type loop struct {
	counter      int
	lower, upper []index
	// step is a constant or the size Q.
	step     index
	downward bool
	// inclusive writes the test of an upward loop with <=.
	inclusive bool
	style     style
	body      []stmt
	// until, if set, is tested after each iteration, and ends the loop.
	until *condition
	// row, if set, names the row whose length stands for the upper bound, where rows have lengths of their own.
	row *element
}

// A style is a way to write a loop, which is used if the loop allows it.
type style int

const (
	counted style = iota
	// collapsed runs this loop and the next by one counter, and recovers theirs by division.
	collapsed
	// chunked is that in two parts, which meet in the middle of a row.
	chunked
	// workshared has OpenMP collapse the two, for one thread.
	workshared
	// idiomatic is walking pointers, standard algorithms, array sections or iterators.
	idiomatic
)

type branch struct {
	condition
	then, other []stmt
}

type assignment struct {
	target, source value
}

// A recordCopy assigns all members at once.
type recordCopy struct {
	to, from element
}

// A partialStore copies the low bytes of a value to that many elements of an array of bytes.
type partialStore struct {
	to     element
	source value
	bytes  int
}

// A fill sets a whole array to zero.
type fill struct{ array int }

// An arrayCopy assigns a whole array to another of its kind.
type arrayCopy struct{ to, from int }

// A swap exchanges two arrays of one kind.
type swap struct{ a, b int }

// A scope gives a local array fresh storage for its body. A local array without one lives as long as the kernel.
type scope struct {
	array int
	// heir, if set, gives up its own storage at the end, and takes over this.
	heir *int
	// grown asks to append the elements one by one, if the body begins by defining them in order.
	grown bool
	// room is how many halves of the array have been reserved by then.
	room int
	body []stmt
}

// A call puts its body into a helper function.
type call struct {
	body []stmt
	// actuals, if any, lists what stands for the formal arrays in each of several calls. The helper is
	// then isolated: it gets all that it uses as arguments, which must not overlap.
	formals []int
	actuals [][]int
	// outOfLine forbids the compiler to inline the helper.
	outOfLine bool
}

// A lookup sets a variable from data, to a subscript below a limit.
type lookup struct {
	variable int
	method   method
	source   value
	limit    index
	// among, if set, takes the place of the method: data picks the lesser of the first two, or the third.
	among []index
	body  []stmt
}

// A method is how a lookup keeps below its limit.
type method int

const (
	// trusted reads an array that holds nothing else.
	trusted method = iota
	clamped
	// wrapped takes a remainder, tested skips the body if the value is out of range, and selected takes 0 or the greatest.
	wrapped
	tested
	selected
	// These have the limit tableLength. The table is global or local.
	masked
	tabled
	tabledLocally
)

const tableLength = 8

// table is what the runtime's files call offsets.
func table() [tableLength]int { return [...]int{0, 3, 1, 7, 2, 2, 5, 4} }

// A failure throws, panics or stops.
type failure struct{}

func (loop) isStmt()         {}
func (branch) isStmt()       {}
func (assignment) isStmt()   {}
func (recordCopy) isStmt()   {}
func (partialStore) isStmt() {}
func (fill) isStmt()         {}
func (arrayCopy) isStmt()    {}
func (swap) isStmt()         {}
func (scope) isStmt()        {}
func (call) isStmt()         {}
func (lookup) isStmt()       {}
func (failure) isStmt()      {}

// blocks returns the lists of statements that s holds.
func blocks(s stmt) [][]stmt {
	switch s := s.(type) {
	case loop:
		return [][]stmt{s.body}
	case branch:
		return [][]stmt{s.then, s.other}
	case scope:
		return [][]stmt{s.body}
	case call:
		return [][]stmt{s.body}
	case lookup:
		return [][]stmt{s.body}
	}
	return nil
}

// withBlock returns s with another list in place of the i'th of its blocks.
func withBlock(s stmt, i int, body []stmt) stmt {
	switch s := s.(type) {
	case loop:
		s.body = body
		return s
	case branch:
		both := blocks(s)
		both[i] = body
		return branch{s.condition, both[0], both[1]}
	case scope:
		s.body = body
		return s
	case call:
		s.body = body
		return s
	case lookup:
		s.body = body
		return s
	}
	return s
}

// holds says whether a statement of type S is anywhere in body.
func holds[S stmt](body []stmt) bool {
	return slices.ContainsFunc(body, func(s stmt) bool {
		_, is := s.(S)
		return is || slices.ContainsFunc(blocks(s), holds[S])
	})
}

// depth returns how deeply loops nest, not counting those of a few iterations.
func depth(body []stmt) (deepest int) {
	for _, s := range body {
		own := 0
		if l, ok := s.(loop); ok && !slices.ContainsFunc(l.upper, func(x index) bool { return len(x.terms) == 0 || x.equals(of(sizeQ)) }) {
			own = 1
		}
		for _, b := range blocks(s) {
			deepest = max(deepest, own+depth(b))
		}
	}
	return deepest
}
