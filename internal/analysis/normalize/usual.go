package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// A usualPath is the way of an iteration through a loop that appends to a vector, when the vector has room and
// no iterator is at its end. Whether an iteration takes it can be told at its start.
type usualPath struct {
	*editor
	fn   *flow.Func
	loop *cfg.Loop
	// blocks are those that such an iteration may run, and forks the branches at which others part from it.
	blocks []*ir.Block
	forks  []fork
	// certain are the blocks that run just once in each.
	certain map[*ir.Block]bool
	// started says that the path so far has written memory or may have ended, and stored lists the cells among that.
	started bool
	stored  map[cell]bool
	// first are the instructions that run before that. early are the other loads that see what a cell held at the start.
	first, early map[*ir.Instr]bool
	// watched are the cells that the forks need, or that count. Only their own stores change them.
	watched []cell
}

// A fork is a branch, and the target that the usual path takes.
type fork struct {
	branch *ir.Instr
	usual  *ir.Block
}

// usualPathOf returns nil unless l has inner loops, and calls only to make room.
func (e *editor) usualPathOf(fn *flow.Func, l *cfg.Loop) *usualPath {
	if len(l.Children) == 0 || fn.Preheader(l) == nil || l.Latches[0].Terminator().Op != ir.Br || fn.Loops.Of(l.Latches[0]) != l {
		return nil
	}
	p := &usualPath{
		editor: e, fn: fn, loop: l,
		certain: map[*ir.Block]bool{}, stored: map[cell]bool{}, first: map[*ir.Instr]bool{}, early: map[*ir.Instr]bool{},
	}
	if !slices.ContainsFunc(l.Blocks, p.obstructs) {
		return nil
	}
	var calls []fork
	for b := l.Header; b != l.Latches[0]; {
		p.take(b, fn.Loops.Of(b) == l)
		if fn.Loops.Of(b) == l && len(fn.Succs(b)) == 1 {
			b = fn.Succs(b)[0]
			continue
		}
		between, join := p.detour(b)
		blocked := join == nil || slices.ContainsFunc(between, p.obstructs)
		if usual := p.usualTarget(b); usual != nil && (blocked || slices.ContainsFunc(between, p.changesState)) && p.addFork(b, usual) {
			if join != nil && blocked {
				calls = append(calls, fork{b.Terminator(), usual})
			}
			b = usual
			continue
		}
		if blocked {
			return nil
		}
		for _, inner := range between {
			p.take(inner, false)
		}
		b = join
	}
	p.take(l.Latches[0], true)
	works := slices.ContainsFunc(p.blocks, func(b *ir.Block) bool { return fn.Loops.Of(b) != l })
	if !works || slices.ContainsFunc(p.blocks, p.obstructs) || !all(p.watched, p.isUndisturbed) {
		return nil
	}
	p.watchCounters()
	if !slices.ContainsFunc(calls, func(f fork) bool { _, ok := p.limitOf(f); return ok }) {
		return nil
	}
	return p
}

// watchCounters adds the cells that pass a value from one iteration to the next.
func (p *usualPath) watchCounters() {
	for _, b := range p.blocks {
		for _, in := range b.Instrs {
			if at, _ := p.stateOf(in); p.early[in] && p.stored[at] && p.isUndisturbed(at) {
				p.watched = append(p.watched, at)
			}
		}
	}
}

func (p *usualPath) obstructs(b *ir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return !mayCopy(p.m, in) })
}

// stateOf returns the cell of a load or a store that may be a field of a vector or an iterator.
func (p *usualPath) stateOf(in *ir.Instr) (cell, bool) {
	if in.Op != ir.Load && in.Op != ir.Store {
		return cell{}, false
	}
	at, base := p.cellOf(in)
	t := movedType(in)
	return at, isWord(t) && !definedIn(p.fn, p.loop, base) && alias.Dereferenceable(p.m, in.Args[len(in.Args)-1], p.m.Layout.SizeOf(t))
}

func isWord(t *ir.Type) bool { return t.Kind == ir.Int || t.Kind == ir.Pointer }

func (p *usualPath) changesState(b *ir.Block) bool {
	return p.fn.Loops.Of(b) == p.loop && slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
		_, isState := p.stateOf(in)
		return isState && in.Op == ir.Store
	})
}

// take adds a block to the path.
func (p *usualPath) take(b *ir.Block, certain bool) {
	p.blocks, p.certain[b], p.started = append(p.blocks, b), certain, p.started || !certain
	for _, in := range b.Instrs {
		at, isState := p.stateOf(in)
		p.first[in], p.early[in] = !p.started, certain && isState && in.Op == ir.Load && !p.stored[at]
		p.stored[at] = p.stored[at] || isState && in.Op == ir.Store
		p.started = p.started || effect.Of(p.m, in).Writes() || effect.IsLifetime(in)
	}
	p.started = p.started || len(p.fn.Succs(b)) < len(b.Succs())
}

// detour returns the blocks between b and the next one of the loop itself that every path passes. That is nil if a path leaves the loop first.
func (p *usualPath) detour(b *ir.Block) (between []*ir.Block, join *ir.Block) {
	for join = p.fn.PostIdom(b); join != nil && p.fn.Loops.Of(join) != p.loop && p.fn.Loops.Holds(p.loop, join); {
		join = p.fn.PostIdom(join)
	}
	leaves := false
	between = cfg.ReversePostOrder(b, func(at *ir.Block) []*ir.Block {
		return slices.DeleteFunc(slices.Clone(p.fn.Succs(at)), func(to *ir.Block) bool {
			ends := to == p.loop.Header || !p.fn.Loops.Holds(p.loop, to)
			leaves = leaves || ends
			return ends || to == join
		})
	})[1:]
	if leaves {
		return between, nil
	}
	return between, join
}

// A toll says how unusual the rest of an iteration is at least: on any path, and on one through an inner loop.
type toll struct{ least, working int }

func (t toll) plus(n int) toll { return toll{t.least + n, t.working + n} }

const (
	impassable = 1 << 20
	// A block costs 1, and more if it stores to the state. So does an edge that finds an iterator used up.
	stateToll, nullToll = 3, 12
)

// usualTarget guesses where a branch of the loop itself mostly goes, or returns nil.
func (p *usualPath) usualTarget(b *ir.Block) *ir.Block {
	if t := b.Terminator(); t.Op != ir.Br || p.fn.Loops.Of(b) != p.loop {
		return nil
	}
	tolls := map[*ir.Block]toll{}
	along := func(from, to *ir.Block) toll {
		rest, known := tolls[to]
		if !known {
			return toll{impassable, impassable}
		}
		if findsNull(from.Terminator(), to) {
			return rest.plus(nullToll)
		}
		return rest
	}
	for _, at := range slices.Backward(p.fn.Blocks[p.fn.Index(b)+1:]) {
		if !p.fn.Loops.Holds(p.loop, at) || p.obstructs(at) {
			continue
		}
		best := toll{impassable, impassable}
		if at == p.loop.Latches[0] {
			best.least = 0
		}
		for _, to := range p.onward(at) {
			best = toll{min(best.least, along(at, to).least), min(best.working, along(at, to).working)}
		}
		if p.fn.Loops.Of(at) != p.loop {
			best.working = best.least
		} else if p.changesState(at) {
			best = best.plus(stateToll)
		}
		tolls[at] = best.plus(1)
	}
	return slices.MinFunc(b.Succs(), func(x, y *ir.Block) int {
		if !slices.ContainsFunc(p.blocks, func(b *ir.Block) bool { return p.fn.Loops.Of(b) != p.loop }) {
			return along(b, x).working - along(b, y).working
		}
		return along(b, x).least - along(b, y).least
	})
}

// onward returns the successors of b, and for the header of an inner loop the exits of that.
func (p *usualPath) onward(b *ir.Block) []*ir.Block {
	if inner := p.fn.Loops.Headed(b); inner != nil {
		return p.fn.Exits(inner)
	}
	return p.fn.Succs(b)
}

func findsNull(branch *ir.Instr, to *ir.Block) bool {
	if branch.Op != ir.Br || len(branch.Args) == 0 {
		return false
	}
	test := instr(branch.Args[0], ir.ICmp)
	return test != nil && test.Args[1].Ref() == "null" && (test.Pred == "eq") == (branch.Targets[0] == to)
}

// addFork reports whether the branch that ends b can be decided at the start of an iteration, and if so notes it.
func (p *usualPath) addFork(b, usual *ir.Block) bool {
	before := len(p.watched)
	if !p.fn.Loops.Holds(p.loop, usual) || p.fn.Index(usual) <= p.fn.Index(b) || !p.isKnownAtStart(b.Terminator().Args[0], maxForkDepth) {
		p.watched = p.watched[:before]
		return false
	}
	p.forks = append(p.forks, fork{b.Terminator(), usual})
	return true
}

// maxForkDepth bounds the operations from a branch back to the state that it tests.
const maxForkDepth = 12

func (p *usualPath) isKnownAtStart(v ir.Value, depth int) bool {
	if v = p.resolve(v); !definedIn(p.fn, p.loop, v) {
		return true
	}
	in := v.(*ir.Instr)
	switch {
	case in.Op == ir.Phi:
		return in.Block == p.loop.Header
	case depth == 0, !isWord(in.Typ), in.Op == ir.FCmp, effect.MayRaise(in):
		return false
	case p.early[in] && !p.first[in]:
		at, _ := p.cellOf(in)
		p.watched = append(p.watched, at)
	case !p.first[in] && !effect.Speculatable(in), in.Op != ir.Load && effect.Of(p.m, in) != effect.Pure:
		return false
	}
	return all(in.Args, func(arg ir.Value) bool { return p.isKnownAtStart(arg, depth-1) })
}

// resolve returns what v is on the usual path.
func (p *usualPath) resolve(v ir.Value) ir.Value {
	in := instr(v, ir.Phi, ir.ExtractValue)
	if in == nil || !definedIn(p.fn, p.loop, in) {
		return v
	}
	var only ir.Value
	if in.Op == ir.ExtractValue {
		only = member(p.m, p.resolve(in.Args[0]), in.Indices)
	} else if p.fn.Loops.Headed(in.Block) == nil {
		reached := &ir.Instr{}
		for i, from := range in.Targets {
			if p.passes(from, in.Block) {
				reached.Args = append(reached.Args, p.resolve(in.Args[i]))
			}
		}
		only = onlyValue(reached, nil)
	}
	if only == nil {
		return v
	}
	return p.resolve(only)
}

func (p *usualPath) passes(from, to *ir.Block) bool {
	return slices.Contains(p.blocks, from) && !slices.ContainsFunc(p.forks, func(f fork) bool { return f.branch.Block == from && f.usual != to })
}

// accessesOf returns the loads and the stores of a cell on the path.
func (p *usualPath) accessesOf(at cell) (accesses []*ir.Instr) {
	for _, b := range p.blocks {
		for _, in := range b.Instrs {
			if other, isState := p.stateOf(in); isState && other == at {
				accesses = append(accesses, in)
			}
		}
	}
	return accesses
}

// isUndisturbed reports whether only plain stores of one type change a cell on the path.
func (p *usualPath) isUndisturbed(at cell) bool {
	own := p.accessesOf(at)
	_, base := p.cellOf(own[0])
	spares := p.sparing(own)
	return all(own, func(in *ir.Instr) bool { return movedType(in).Equal(movedType(own[0])) }) && all(p.blocks, func(b *ir.Block) bool {
		return all(b.Instrs, func(in *ir.Instr) bool {
			return spares(in) && (!effect.IsLifetime(in) || alias.Object(in.Args[len(in.Args)-1]) != base)
		})
	})
}
