package moves

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// Order nests loops as they are listed, from the place of the outermost on. Loops between them that
// it does not list go inside, and statements between them get loops of their own.
//
//	for i              order j i      for j
//	  for j  S(i, j)      ==>           for i  S(i, j)
type Order struct{ Loops []string }

func (o Order) String() string { return "order " + strings.Join(o.Loops, " ") }

func (o Order) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	if len(slices.Compact(slices.Sorted(slices.Values(o.Loops)))) < len(o.Loops) {
		return nil, errors.New("a loop is listed twice")
	}
	return atLoops(t, statement, o.Loops, func(p path, levels []int) (*looptree.Tree, error) {
		top, bottom := slices.Min(levels), slices.Max(levels)
		for level := top; level <= bottom; level++ {
			if p[level].Loop == nil {
				return nil, errors.New("some of the loops lie outside a peeled one")
			} else if !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
		loops := make([]*looptree.Loop, len(levels))
		for i, level := range levels {
			if loops[i] = p[level].Loop; loops[i].Source != nil && slices.Min(levels[i:]) < level {
				// Outside a loop that it was in, it no longer orders as in the source.
				moved := *loops[i]
				moved.Source, loops[i] = nil, &moved
			}
		}
		before, after := beside(p[top : bottom+1])
		return p.replace(top, looptree.Sequence(before, looptree.Around(p[bottom].Body(), loops...), after)), nil
	})
}

// beside returns what the first of some nested loops runs ahead of the last, and what after it.
func beside(nested path) (before, after *looptree.Tree) {
	before, after = looptree.Sequence(), looptree.Sequence()
	for level := len(nested) - 2; level >= 0; level-- {
		t := nested[level]
		i := slices.Index(t.Children, nested[level+1])
		before = looptree.Enclose(looptree.Sequence(looptree.Sequence(t.Children[:i]...), before), t.Loop)
		after = looptree.Enclose(looptree.Sequence(after, looptree.Sequence(t.Children[i+1:]...)), t.Loop)
	}
	return before, after
}

// Sink makes a loop the innermost one around each run of statements in it.
//
//	for j              sink j         for j  S(j)
//	  S(j)              ==>           for k
//	  for k  T(j, k)                    for j  T(j, k)
type Sink struct{ Loop string }

func (s Sink) String() string { return "sink " + s.Loop }

func (s Sink) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return atLoop(t, statement, s.Loop, func(t *looptree.Tree) *looptree.Tree { return sink(t.Children, t.Loop) })
}

func sink(items []*looptree.Tree, l *looptree.Loop) *looptree.Tree {
	var sunk []*looptree.Tree
	for len(items) > 0 {
		count := 0
		for count < len(items) && items[count].Loop == nil {
			count++
		}
		if count > 0 {
			sunk = append(sunk, looptree.Around(looptree.Sequence(items[:count]...), l))
		} else {
			sunk = append(sunk, items[0].With(sink(items[0].Children, l)))
		}
		items = items[max(count, 1):]
	}
	return looptree.Sequence(sunk...)
}

// Skew adds a multiple of another loop to a loop, which then runs along diagonals.
//
//	for i            skew j i 2       for i
//	  for j  S(i, j)     ==>            for d  S(i, d - 2*i)
type Skew struct {
	Loop, By string
	Factor   int64
}

func (s Skew) String() string { return fmt.Sprint("skew ", s.Loop, " ", s.By, " ", s.Factor) }

func (s Skew) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return atLoops(t, statement, []string{s.Loop, s.By}, func(p path, levels []int) (*looptree.Tree, error) {
		target, by := p[levels[0]], p[levels[1]]
		if target == by {
			return nil, errors.New("a loop cannot be skewed by itself")
		}
		if levels[0] < levels[1] && len(by.Pieces()) < len(target.Pieces()) {
			return nil, fmt.Errorf("%s holds statements that %s does not", s.Loop, s.By)
		}
		skewed := retimed(target, func(st *looptree.Statement, value *looptree.Expr) *looptree.Expr {
			return value.Plus(s.Factor, by.Loop.Rows[st.Index].Value)
		})
		skewed.Loop.Parallel = skewed.Loop.Parallel && levels[1] < levels[0]
		return p.replace(levels[0], skewed), nil
	})
}

// Shift delays the move's statement by some iterations of a loop.
//
//	for i  { S(i); T(i) }     T: shift i 1  ==>     for i  { S(i); T(i - 1) }
type Shift struct {
	Loop       string
	Iterations int64
}

func (s Shift) String() string { return fmt.Sprint("shift ", s.Loop, " ", s.Iterations) }

func (s Shift) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return atLoop(t, statement, s.Loop, func(t *looptree.Tree) *looptree.Tree {
		shifted := retimed(t, func(st *looptree.Statement, value *looptree.Expr) *looptree.Expr {
			if statement == "" || st.Name == statement {
				return value.Shifted(s.Iterations)
			}
			return value
		})
		shifted.Loop.Parallel = false
		return shifted
	})
}

// retimed returns the loop t with other values for its statements.
func retimed(t *looptree.Tree, change func(*looptree.Statement, *looptree.Expr) *looptree.Expr) *looptree.Tree {
	l := t.Loop.Copy()
	l.Source = nil
	for _, st := range t.Statements() {
		row := &l.Rows[st.Index]
		row.Value, row.Fixed = change(st, row.Value), nil
	}
	return looptree.Around(t.Body(), l)
}
