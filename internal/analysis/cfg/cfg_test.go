package cfg_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

func randomFunc(random *rand.Rand) *ir.Func {
	f := &ir.Func{}
	for i := range 2 + random.IntN(12) {
		f.Blocks = append(f.Blocks, &ir.Block{Name: strconv.Itoa(i)})
	}
	for _, b := range f.Blocks {
		branch := b.Append(&ir.Instr{Op: ir.Switch})
		for range 1 + random.IntN(2) {
			branch.Targets = append(branch.Targets, f.Blocks[1+random.IntN(len(f.Blocks)-1)])
		}
	}
	return f
}

// reaches reports whether a path leads from one block to another without going on from barrier.
func reaches(from, to, barrier *ir.Block) bool {
	return slices.Contains(cfg.ReversePostOrder(from, func(b *ir.Block) []*ir.Block {
		if b == barrier {
			return nil
		}
		return b.Succs()
	}), to)
}

func TestDominatorsAndLoopsMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 500 {
		f := randomFunc(random)
		g := cfg.New(f)
		loops := g.Loops()
		for _, a := range g.Blocks {
			for _, b := range g.Blocks {
				if want := a == b || !reaches(f.Blocks[0], b, a); g.Dominates(a, b) != want {
					t.Fatalf("graph %d: Dominates(%s, %s) is not %v", trial, a.Name, b.Name, want)
				}
			}
		}
		for _, l := range loops.All {
			for _, b := range g.Blocks {
				want := b == l.Header || g.Dominates(l.Header, b) &&
					slices.ContainsFunc(l.Latches, func(latch *ir.Block) bool { return latch != l.Header && reaches(b, latch, l.Header) })
				if loops.Holds(l, b) != want || slices.Contains(l.Blocks, b) != want {
					t.Fatalf("graph %d: that the loop at %s holds %s is not %v", trial, l.Header.Name, b.Name, want)
				}
			}
		}
	}
}
