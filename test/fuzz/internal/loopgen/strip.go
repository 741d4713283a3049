package loopgen

import "slices"

// isPlain says whether a loop counts up by one, between two bounds.
func (l loop) isPlain() bool {
	return len(l.lower) == 1 && len(l.upper) == 1 && l.step.equals(constant(1)) && !l.downward && l.until == nil
}

// only returns the loop that is the whole body of l.
func (l loop) only() (inner loop, ok bool) {
	if len(l.body) == 1 {
		inner, ok = l.body[0].(loop)
	}
	return inner, ok
}

// follows says whether a bound of l depends on a variable.
func (l loop) follows(variable int) bool {
	return slices.ContainsFunc(slices.Concat(l.lower, l.upper), func(x index) bool { return x.mentions(variable) })
}

// A strip is a rectangle of loops around one assignment that goes element by element:
//
//	for i, for j:  a[k][i][j+1] = b[i][j] * c[k]      is     a(k, :, 1:) = b(:, :) * c(k)
//
// A stream is an element whose last subscripts move with the loops, in their order. All else stands still.
type strip struct {
	loops []loop
	assignment
	streams []element
	// reduces says that the target is not a stream.
	reduces bool
}

func stripOf(l loop) (s strip, ok bool) {
	for ok = true; ok; l, ok = l.only() {
		if !l.isPlain() || l.row != nil || len(l.body) != 1 || slices.ContainsFunc(s.loops, func(outer loop) bool { return l.follows(outer.counter) }) {
			return s, false
		}
		s.loops = append(s.loops, l)
	}
	if s.assignment, ok = s.loops[len(s.loops)-1].body[0].(assignment); !ok {
		return s, false
	}
	u := uses(s.assignment)
	for _, e := range u.elements {
		switch {
		case !slices.ContainsFunc(e.subscripts, s.moves):
		case !s.isStream(e):
			return s, false
		case !slices.ContainsFunc(s.streams, e.equals):
			s.streams = append(s.streams, e)
		}
	}
	s.reduces = s.target.element == nil || !s.isStream(*s.target.element)
	return s, len(s.streams) > 0 && !slices.ContainsFunc(u.data, s.moves) && (s.target.scalar == nil || *s.target.scalar != position)
}

func (s strip) moves(x index) bool {
	return slices.ContainsFunc(s.loops, func(l loop) bool { return x.mentions(l.counter) })
}

func (s strip) isStream(e element) bool {
	still := len(e.subscripts) - len(s.loops)
	if still < 0 || slices.ContainsFunc(e.subscripts[:still], func(x index) bool { return s.moves(x) || !x.isSum() }) {
		return false
	}
	for d, l := range s.loops {
		x := e.subscripts[still+d]
		at := slices.Index(x.terms, term{factor: 1, variable: l.counter})
		if at < 0 || !x.isSum() || s.moves(index{terms: slices.Concat(x.terms[:at], x.terms[at+1:])}) {
			return false
		}
	}
	return true
}

// crosses says whether the target's array is also read at another element.
func (s strip) crosses() bool {
	target := s.target.element
	return target != nil && slices.ContainsFunc(uses(s.assignment).elements, func(e element) bool {
		return e.array == target.array && !e.equals(*target)
	})
}

// A growth is the nest with which a scope first defines each element of its array in order.
type growth struct {
	loops []loop
	// steps come before the assignment in each iteration.
	steps []stmt
	assignment
}

func (f *fitted) grownBy(s scope) (g growth, ok bool) {
	k, body := f.kind(s.array), s.body
	if !s.grown || !k.home.isLocal() || k.isRecord() {
		return g, false
	}
	defined := element{array: s.array}
	for _, extent := range f.extents[f.arrays[s.array]] {
		if len(body) == 0 || len(g.loops) > 0 && len(body) > 1 {
			return g, false
		}
		l, ok := body[0].(loop)
		if !ok || !l.isPlain() || !l.lower[0].equals(constant(0)) || !l.upper[0].equals(extent) {
			return g, false
		}
		g.loops, body, defined.subscripts = append(g.loops, l), l.body, append(defined.subscripts, of(l.counter))
	}
	if last := len(body) - 1; last >= 0 {
		g.steps = body[:last]
		g.assignment, ok = body[last].(assignment)
	}
	return g, ok && g.target.element != nil && g.target.element.equals(defined) && !g.uses().arrays[s.array]
}

func (g growth) uses() *usage {
	return uses(append(slices.Clip(g.steps), assignment{source: g.source})...)
}
