// Package edit makes the moves of package moves on a schedule of any form, for plugins. Its loops are
// named by a statement and a depth, since earlier passes may have left none of the source's.
//
// An edit keeps every instance and changes only the order; whether the new order is legal is for
// package legal to say. Loops that an edit moves, splits or joins lose their marks. After an error
// the schedule is as it was.
package edit

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A Loop names a loop of the schedule: the one around the first leaf of Stmt that Depth others enclose.
type Loop struct {
	Stmt  string
	Depth int
}

// Tile cuts the loop and the next ones around its statement into tiles, one loop per size.
// Code that stands between those loops gets loops of its own.
func Tile(a *isl.Arena, s *scop.Scop, at Loop, sizes []int) error {
	if len(sizes) == 0 || slices.Min(sizes) < 1 {
		return fmt.Errorf("tile sizes must be 1 or more, not %v", sizes)
	}
	var points, tiles []string
	var cuts []moves.Action
	for i, size := range sizes {
		loop := name(at.Depth + i)
		points, tiles = append(points, loop), append(tiles, moves.TileName(loop, int64(size)))
		cuts = append(cuts, moves.Tile{Loops: moves.Alignment{{Loop: loop}}, Size: int64(size)})
	}
	return rewrite(a, s, at, len(sizes), append(cuts, moves.Order{Loops: append(tiles, points...)})...)
}

// Interchange permutes the loop and the next ones around its statement, distributing as [Tile]
// does. The order lists them as they shall be, counted from the loop: {1, 0} swaps two.
func Interchange(a *isl.Arena, s *scop.Scop, at Loop, order []int) error {
	sorted := slices.Compact(slices.Sorted(slices.Values(order)))
	if len(order) == 0 || len(sorted) != len(order) || sorted[0] != 0 || sorted[len(sorted)-1] != len(order)-1 {
		return fmt.Errorf("the order %v is not a permutation of 0, 1, …", order)
	}
	var loops []string
	for _, from := range order {
		loops = append(loops, name(at.Depth+from))
	}
	return rewrite(a, s, at, len(order), moves.Order{Loops: loops})
}

// Skew adds to the loop factor times the one that lies so many levels further out.
func Skew(a *isl.Arena, s *scop.Scop, at Loop, levels, factor int) error {
	if levels < 1 || levels > at.Depth {
		return fmt.Errorf("no loop lies %d levels outside the loop at depth %d", levels, at.Depth)
	}
	return rewrite(a, s, at, 1, moves.Skew{Loop: name(at.Depth), By: name(at.Depth - levels), Factor: int64(factor)})
}

// Shift delays the statement's first leaf by some iterations of the loop.
func Shift(a *isl.Arena, s *scop.Scop, at Loop, iterations int) error {
	return rewrite(a, s, at, 1, moves.Shift{Loop: name(at.Depth), Iterations: int64(iterations)})
}

// Sink makes the loop the innermost one around each run of statements in it.
func Sink(a *isl.Arena, s *scop.Scop, at Loop) error {
	return rewrite(a, s, at, 1, moves.Sink{Loop: name(at.Depth)})
}

// Fuse joins the loop with the loop that follows it, which it delays by shift iterations.
func Fuse(a *isl.Arena, s *scop.Scop, at Loop, shift int) error {
	leaf, loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	leaves := s.Schedule.Leaves()
	in := func(loop *scop.Node) (labels []string, end int) {
		for _, leaf := range leaves {
			if leaf.Depth(loop) >= 0 {
				labels, end = append(labels, label(leaf)), leaf.Index+1
			}
		}
		return labels, end
	}
	first, end := in(loops[0])
	if end == len(leaves) || leaves[end].SharedLoops(leaf) < at.Depth || len(leaves[end].Loops) == at.Depth {
		return fmt.Errorf("no loop directly follows the loop at depth %d around %s", at.Depth, at.Stmt)
	}
	second, _ := in(leaves[end].Loops[at.Depth])
	return rewrite(a, s, at, 1, moves.Fuse{Loops: moves.Alignment{
		{Statements: first, Loop: name(at.Depth)}, {Statements: second, Loop: name(at.Depth), Shift: int64(shift)},
	}})
}

// Distribute gives each child of the loop a loop of its own.
func Distribute(a *isl.Arena, s *scop.Scop, at Loop) error {
	return rewrite(a, s, at, 1, moves.Distribute{Loop: name(at.Depth)})
}

// Unroll unrolls the loop; with jam, the copies run in step through the inner loops.
func Unroll(s *scop.Scop, at Loop, factor int, jam bool) error {
	if factor < 1 {
		return fmt.Errorf("the unroll factor must be 1 or more, not %d", factor)
	}
	_, loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	if jam {
		loops[0].Loop.Jam = factor
	} else {
		loops[0].Loop.Unroll = factor
	}
	return nil
}

// Mark replaces the marks of the loop.
func Mark(s *scop.Scop, at Loop, marks scop.Loop) error {
	_, loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	loops[0].Loop = &marks
	return nil
}
