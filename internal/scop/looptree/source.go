package looptree

import (
	"slices"
)

// A Source is a loop of the program.
type Source struct {
	// Depth counts the source loops around it.
	Depth int
	// Carries reports whether it carries a dependence between two statements; nil stands for not known.
	Carries func(from, to *Statement) bool
}

// NewLoop returns the loop that s is for the statements, of which the nest has count in all.
func (s *Source) NewLoop(statements []*Statement, count int) *Loop {
	l := &Loop{Rows: make([]Row, count), Source: s}
	for _, st := range statements {
		l.Rows[st.Index] = Row{Name: st.Dims[s.Depth].Loop, Coord: s.Depth}
	}
	return l.resolved(statements)
}

// resolved returns a source loop as it is for some of its statements. It runs over their coordinates
// where that keeps their order, since subscripts are simplest in those, and else over its counter.
func (l *Loop) resolved(statements []*Statement) *Loop {
	depth, resolved := l.Source.Depth, l.Copy()
	first := statements[0].Dims[depth]
	alike := !slices.ContainsFunc(statements, func(st *Statement) bool { return st.Dims[depth].Basis != first.Basis })
	for _, st := range statements {
		if resolved.Rows[st.Index].Value = Counter(depth); alike {
			resolved.Rows[st.Index].Value = Coord(depth).Shifted(first.Offset - st.Dims[depth].Offset)
		}
	}
	if carries := l.Source.Carries; carries != nil {
		resolved.Parallel = !slices.ContainsFunc(statements, func(from *Statement) bool {
			return slices.ContainsFunc(statements, func(to *Statement) bool { return carries(from, to) })
		})
	}
	return resolved
}

// Copy returns a loop like l that may be modified.
func (l *Loop) Copy() *Loop {
	c := *l
	c.Rows, c.Pack = slices.Clone(l.Rows), slices.Clip(l.Pack)
	return &c
}

// Statements returns those that t has pieces of, each once.
func (t *Tree) Statements() []*Statement {
	var statements []*Statement
	for _, p := range t.Pieces() {
		if !slices.Contains(statements, p.Statement) {
			statements = append(statements, p.Statement)
		}
	}
	return statements
}

// Enclose returns body in the loop l, or in the same order without it if one loop further out has
// taken over all its rows.
func Enclose(body *Tree, l *Loop) *Tree {
	statements := body.Statements()
	if len(statements) == 0 {
		return body
	}
	var lags []int64
	first := l.Rows[statements[0].Index].Fixed
	for _, st := range statements {
		fixed := l.Rows[st.Index].Fixed
		if first == nil || fixed == nil || fixed.By != first.By || fixed.Basis != first.Basis {
			if l.Source != nil {
				l = l.resolved(statements)
			}
			return Around(body, l)
		}
		lags = append(lags, fixed.Lag)
	}
	slices.Sort(lags)
	if lags = slices.Compact(lags); len(lags) == 1 {
		return body
	}
	// The statement that lags most is at the earliest iteration of l.
	var turns []*Tree
	for _, lag := range slices.Backward(lags) {
		turns = append(turns, body.Filter(func(p *Piece) bool { return l.Rows[p.Index].Fixed.Lag == lag }))
	}
	return Sequence(turns...)
}
