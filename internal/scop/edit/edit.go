// Package edit holds the usual edits of a schedule tree: tile, interchange, fuse, distribute,
// unroll and mark.
//
// An edit keeps every instance and changes only the order; whether the new order is legal is for
// package legal to say. Loops that an edit moves, splits or joins lose their marks. After an error
// the schedule is as it was.
package edit

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A Loop names a loop of the schedule: the one around the first leaf of Stmt that Depth others enclose.
type Loop struct {
	Stmt  string
	Depth int
}

// Tile cuts the loop and the next ones around its statement into tiles, one loop per size.
// Code that stands between those loops is first distributed into loops of its own.
func Tile(a *isl.Arena, s *scop.Scop, at Loop, sizes []int) error {
	if len(sizes) == 0 || slices.Min(sizes) < 1 {
		return fmt.Errorf("tile sizes must be 1 or more, not %v", sizes)
	}
	band, err := perfectNest(s, at, len(sizes))
	if err != nil {
		return err
	}
	for range sizes {
		*band = *loopAround(&scop.Node{Loop: band.Loop, Children: band.Children})
	}
	retime(a, band, func(time []isl.Aff) []isl.Aff {
		tiles := make([]isl.Aff, len(sizes))
		for i, size := range sizes {
			tiles[i] = time[at.Depth+i].ScaleDownVal(a.Int(int64(size))).Floor()
		}
		return slices.Insert(time, at.Depth, tiles...)
	})
	return nil
}

// Interchange permutes the loop and the next ones around its statement, distributing as [Tile]
// does. The order lists them as they shall be, counted from the loop: {1, 0} swaps two.
func Interchange(a *isl.Arena, s *scop.Scop, at Loop, order []int) error {
	sorted := slices.Compact(slices.Sorted(slices.Values(order)))
	if len(order) == 0 || len(sorted) != len(order) || sorted[0] != 0 || sorted[len(sorted)-1] != len(order)-1 {
		return fmt.Errorf("the order %v is not a permutation of 0, 1, …", order)
	}
	band, err := perfectNest(s, at, len(order))
	if err != nil {
		return err
	}
	retime(a, band, func(time []isl.Aff) []isl.Aff {
		permuted := slices.Clone(time)
		for i, from := range order {
			permuted[at.Depth+i] = time[at.Depth+from]
		}
		return permuted
	})
	return nil
}

// Fuse joins the loop with the loop that follows it, which it delays by shift iterations.
func Fuse(a *isl.Arena, s *scop.Scop, at Loop, shift int) error {
	loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	parent, first := loops[0], loops[1]
	next := slices.Index(parent.Children, first) + 1
	if next == len(parent.Children) || parent.Children[next].Loop == nil {
		return fmt.Errorf("no loop directly follows the loop at depth %d around %s", at.Depth, at.Stmt)
	}
	second := parent.Children[next]
	retime(a, second, func(time []isl.Aff) []isl.Aff {
		time[at.Depth] = time[at.Depth].AddConstantInt(shift)
		return time
	})
	*first = *loopAround(slices.Concat(first.Children, second.Children)...)
	parent.Children = slices.Delete(parent.Children, next, next+1)
	return nil
}

// Distribute gives each child of the loop a loop of its own.
func Distribute(s *scop.Scop, at Loop) error {
	loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	var parts []*scop.Node
	for _, child := range loops[1].Children {
		parts = append(parts, loopAround(child))
	}
	replace(loops[0], loops[1], parts)
	return nil
}

// Unroll unrolls the loop; with jam, the copies run in step through the inner loops.
func Unroll(s *scop.Scop, at Loop, factor int, jam bool) error {
	if factor < 1 {
		return fmt.Errorf("the unroll factor must be 1 or more, not %d", factor)
	}
	loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	if jam {
		loops[1].Loop.Jam = factor
	} else {
		loops[1].Loop.Unroll = factor
	}
	return nil
}

// Mark replaces the marks of the loop.
func Mark(s *scop.Scop, at Loop, marks scop.Loop) error {
	loops, err := find(s, at, 1)
	if err != nil {
		return err
	}
	loops[1].Loop = &marks
	return nil
}
