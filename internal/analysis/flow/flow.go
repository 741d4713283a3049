// Package flow is the control flow of a function when nothing goes wrong.
//
// An error edge leads from code that may go on to code that can only abort, panic or throw.
// Post-dominance and regions leave those edges out.
package flow

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// A Func is a function with its graphs. It goes stale when edges change.
type Func struct {
	*cfg.Graph
	Module *ir.Module
	IR     *ir.Func
	Loops  *cfg.Forest
	// Tangle is a block outside all loops that closes a cycle with several entries, or nil.
	Tangle *ir.Block

	doomed map[*ir.Block]bool
	succs  map[*ir.Block][]*ir.Block
	// escapes remembers whether a path from the first block ends the iteration before the second.
	escapes map[[2]*ir.Block]bool
	// backward lists the blocks in the order of post's nodes; nil stands for the function's end.
	backward  []*ir.Block
	postIndex map[*ir.Block]int
	post      *cfg.Tree
}

// New analyses f.
func New(m *ir.Module, f *ir.Func) *Func {
	g := cfg.New(f)
	fn := &Func{Graph: g, Module: m, IR: f, Loops: g.Loops(), doomed: map[*ir.Block]bool{}, succs: map[*ir.Block][]*ir.Block{}}
	fn.escapes = map[[2]*ir.Block]bool{}
	fn.findDoomed()
	for _, b := range g.Blocks {
		if fn.Loops.Of(b) == nil && fn.ClosesIrreducible(b) {
			fn.Tangle = b
		}
		for _, s := range returning(b) {
			if (fn.doomed[b] || !fn.doomed[s]) && !slices.Contains(fn.succs[b], s) {
				fn.succs[b] = append(fn.succs[b], s)
			}
		}
	}
	fn.findPostDominators()
	return fn
}

// returning lists the successors of b that are not reached by unwinding.
func returning(b *ir.Block) []*ir.Block {
	if b.Terminator().Op == ir.Invoke {
		return b.Succs()[:1]
	}
	return b.Succs()
}

func (f *Func) allDoomed(blocks []*ir.Block) bool {
	return !slices.ContainsFunc(blocks, func(b *ir.Block) bool { return !f.doomed[b] })
}

func (f *Func) findDoomed() {
	for _, b := range slices.Backward(f.Blocks) {
		f.doomed[b] = b.Terminator().Op != ir.Ret && f.allDoomed(returning(b))
	}
	// A program may end in exit(0): the way out of its last loop is then no error.
	for _, l := range f.Loops.All {
		if exits := f.exits(l, returning); len(exits) > 0 && f.allDoomed(exits) {
			f.doomed[f.mainExit(l, exits)] = false
		}
	}
	for _, b := range f.Blocks {
		if !f.doomed[b] && f.allDoomed(returning(b)) {
			for _, s := range returning(b) {
				f.doomed[s] = false
			}
		}
	}
}

func (f *Func) mainExit(l *cfg.Loop, exits []*ir.Block) *ir.Block {
	for _, s := range returning(l.Latches[0]) {
		if slices.Contains(exits, s) {
			return s
		}
	}
	return exits[0]
}

func (f *Func) exits(l *cfg.Loop, succs func(*ir.Block) []*ir.Block) []*ir.Block {
	var exits []*ir.Block
	for _, b := range l.Blocks {
		for _, s := range succs(b) {
			if !f.Loops.Holds(l, s) {
				exits = append(exits, s)
			}
		}
	}
	return exits
}

// Doomed reports whether b can only abort, panic or throw.
func (f *Func) Doomed(b *ir.Block) bool { return f.doomed[b] }

// Exits returns the targets of the normal edges that leave l.
func (f *Func) Exits(l *cfg.Loop) []*ir.Block { return f.exits(l, f.Succs) }

// Succs returns the distinct targets of the normal edges from b.
func (f *Func) Succs(b *ir.Block) []*ir.Block { return f.succs[b] }

// Preheader returns the one block that enters l, or nil unless l has its normal form.
func (f *Func) Preheader(l *cfg.Loop) *ir.Block {
	if preds := f.Preds(l.Header); len(preds) == 2 && len(l.Latches) == 1 && len(preds[0].Succs()) == 1 {
		return preds[0]
	}
	return nil
}

func (f *Func) findPostDominators() {
	out := map[*ir.Block][]*ir.Block{}
	for _, b := range f.Blocks {
		if out[b] = f.Succs(b); len(out[b]) == 0 {
			out[b] = []*ir.Block{nil}
		}
	}
	for _, l := range f.Loops.All {
		if len(f.Exits(l)) == 0 {
			out[l.Latches[0]] = append(slices.Clip(out[l.Latches[0]]), nil)
		}
	}
	in := map[*ir.Block][]*ir.Block{}
	for _, b := range f.Blocks {
		for _, s := range out[b] {
			in[s] = append(in[s], b)
		}
	}
	f.backward = cfg.ReversePostOrder(nil, func(b *ir.Block) []*ir.Block { return in[b] })
	f.postIndex = make(map[*ir.Block]int, len(f.backward))
	preds := make([][]int, len(f.backward))
	for i, b := range f.backward {
		f.postIndex[b] = i
	}
	for i, b := range f.backward {
		for _, s := range out[b] {
			if j, ok := f.postIndex[s]; ok {
				preds[i] = append(preds[i], j)
			}
		}
	}
	f.post = cfg.NewTree(preds)
}

// PostIdom returns the closest other block on every normal path from b, or nil if there is none.
func (f *Func) PostIdom(b *ir.Block) *ir.Block { return f.backward[f.post.Parent[f.postIndex[b]]] }

// PostDominates reports whether every normal path from b passes a.
func (f *Func) PostDominates(a, b *ir.Block) bool {
	i, ok := f.postIndex[a]
	return ok && f.post.Dominates(i, f.postIndex[b])
}

// Follows reports whether b runs whenever a does, in the same iteration of the same loop.
func (f *Func) Follows(b, a *ir.Block) bool {
	l := f.Loops.Of(a)
	if f.Loops.Of(b) != l || !f.PostDominates(b, a) {
		return false
	}
	escapes, known := f.escapes[[2]*ir.Block{a, b}]
	if known {
		return !escapes
	}
	cfg.ReversePostOrder(a, func(at *ir.Block) []*ir.Block {
		if l == nil || at == b || escapes {
			return nil
		}
		escapes = slices.ContainsFunc(f.Succs(at), func(s *ir.Block) bool { return s == l.Header || !f.Loops.Holds(l, s) })
		return f.Succs(at)
	})
	f.escapes[[2]*ir.Block{a, b}] = escapes
	return !escapes
}

// Sanitized reports whether a sanitizer watches the function's loads, and so would report one that the
// source does not make.
func (f *Func) Sanitized() bool {
	return slices.ContainsFunc(f.Module.Expand(f.IR.Attrs), func(attr string) bool { return strings.HasPrefix(attr, "sanitize_") })
}
