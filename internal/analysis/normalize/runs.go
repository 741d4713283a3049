package normalize

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// A loop that appends its results to a vector calls a function now and then, to make room. The runs of iterations
// in between get a loop of their own, so the vector grows just as it did:
//
//	for (j = 0; j < n; j++)               for (j = 0; j < n; j++) {
//	  out.push_back(dot(w[j], x));  ==>     for (t = min(n - j, limit - end); t > 0; t--) *end++ = dot(w[j++], x);
//	                                        if (j < n) out.push_back(dot(w[j], x)); }
//
// Rust's flat_map is one loop that now and then starts a new inner iterator. A run ends there too.

// A run is the loop over the iterations that take a usual path.
type run struct {
	*usualPath
	// shadows are variables that hold what the watched cells do.
	shadows map[cell]*ir.Instr
	// values and copies lead from the loop's instructions and blocks to the run's.
	values map[ir.Value]ir.Value
	copies map[*ir.Block]*ir.Block
}

// addRuns gives one such loop its inner loop, and reports whether there was one.
func (e *editor) addRuns() bool {
	instrs := slices.Collect(e.f.Instrs)
	if slices.ContainsFunc(instrs, func(in *ir.Instr) bool { return in.Op == "catchswitch" }) ||
		all(instrs, func(in *ir.Instr) bool { return in.Call == nil || effect.Of(e.m, in).Movable() }) {
		return false
	}
	fn := flow.New(e.m, e.f)
	for _, l := range fn.Loops.All {
		if again := l.Latches[0].Terminator(); !e.expanded[again] && !fn.Sanitized() {
			e.expanded[again] = true
			if p := e.usualPathOf(fn, l); p != nil && p.isWorthCopying() {
				(&run{usualPath: p, shadows: map[cell]*ir.Instr{}, values: map[ir.Value]ir.Value{}}).add()
				return true
			}
		}
	}
	return false
}

// mayMakeRoom reports whether b runs only in the iterations of its loop in which one value has reached another.
func mayMakeRoom(fn *flow.Func, b *ir.Block) bool {
	l := fn.Loops.Of(b)
	for ; !fn.Dominates(b, l.Latches[0]); b = fn.Idom(b) {
		if above := fn.Idom(b); fn.Dominates(above, l.Latches[0]) && len(above.Terminator().Args) == 1 {
			test := instr(above.Terminator().Args[0], ir.ICmp)
			return test != nil && all(test.Args, func(v ir.Value) bool { return instr(v, ir.Load, ir.Phi) != nil })
		}
	}
	return false
}

func (p *usualPath) isWorthCopying() bool {
	size, users := 0, cfg.Users(p.f)
	for _, b := range p.loop.Blocks {
		// No variable can take the result of an invoke in its own block.
		if t := b.Terminator(); !all(users[t], func(user *ir.Instr) bool { return definedIn(p.fn, p.loop, user) }) {
			return false
		}
	}
	for _, b := range p.blocks {
		size += len(b.Instrs)
	}
	return size <= maxUnrolledSize
}

func (r *run) add() {
	header, again := r.loop.Header, r.loop.Latches[0].Terminator()
	limits, others := r.limits()
	_, loads := r.spill(r.fn, r.loop)
	enter, single := r.ahead(again).newBlock("run", header), r.ahead(again).newBlock("single", header)
	start := enter.block
	for _, at := range r.watched {
		r.addShadow(enter, at)
	}
	r.copyPath(single.block)

	known := map[ir.Value]ir.Value{}
	enter = r.test(enter, r.forks, single.block, known)
	count := r.count(enter, limits, func(v ir.Value) ir.Value {
		if phi := instr(v, ir.Phi); loads[phi] != nil {
			v = loads[phi]
		}
		return r.atStart(enter, v, known)
	})
	done := r.slot(count.Type())
	enter.store(word(0), done)
	enter.branch(enter.compare("sgt", count, word(0)), r.copies[header], single.block)

	// The run tests at its end, and leaves through the loop's own last branch.
	latch := cursor{e: r.editor, block: r.copies[again.Block], place: enter.place}
	leave, after := latch.block.Terminator(), enter.newBlock("leave", single.block).block
	latch.block.Instrs = latch.block.Instrs[:len(latch.block.Instrs)-1]
	after.Append(leave)
	renameInputs(latch.block, after)
	redirect(after, r.copies[header], single.block)
	next := latch.exact(ir.Add, latch.load(done.Elem, done), word(1))
	latch.store(next, done)
	latch = latch.onlyIf(latch.compare("slt", next, count), true, after)
	if i := slices.IndexFunc(others, func(f fork) bool { return f.branch == again }); i >= 0 {
		latch, others = latch.onlyIf(leave.Args[0], again.Targets[0] == header, after), slices.Delete(others, i, i+1)
	}
	latch = r.test(latch, others, after, map[ir.Value]ir.Value{})
	latch.jump(r.copies[header])
	latch.block.Terminator().Meta, leave.Meta = leave.Meta, placeOf(leave)

	single.jump(r.splitBefore(header.Instrs[0]))
	cursor{e: r.editor, block: header, place: enter.place}.jump(start)
	r.flushAfter(header)
}

func (r *run) addShadow(c cursor, at cell) {
	if r.shadows[at] != nil {
		return
	}
	accesses := r.accessesOf(at)
	load := accesses[slices.IndexFunc(accesses, func(in *ir.Instr) bool { return in.Op == ir.Load })]
	_, base := r.cellOf(load)
	first := c.load(load.Typ, c.at(base, word(at.offset), load.Typ))
	first.Align, r.shadows[at] = load.Align, r.slot(load.Typ)
	c.store(first, r.shadows[at])
}

// copyPath copies the blocks, without the edges that leave the path.
func (r *run) copyPath(ahead *ir.Block) {
	r.copies = r.copyBlocks(r.blocks, r.values, ahead)
	for _, f := range r.forks {
		jumpOnly(r.copies[f.branch.Block], r.copies[f.usual])
	}
	for _, b := range r.loop.Blocks {
		for _, to := range b.Succs() {
			if r.copies[b] == nil && r.copies[to] != nil {
				dropEdge(b, r.copies[to])
			}
		}
	}
	for at, shadow := range r.shadows {
		for _, access := range r.accessesOf(at) {
			if in := r.values[access].(*ir.Instr); in.Op == ir.Store {
				r.ahead(in).store(in.Args[0], shadow)
			} else {
				in.Args, in.Align, in.Meta = []ir.Value{shadow}, 0, placeOf(in)
			}
		}
	}
	r.copyTemporaries()
}

// copyTemporaries gives the run variables of its own for those that live within an iteration, and are in memory only
// because the call takes their address.
func (r *run) copyTemporaries() {
	users := cfg.Users(r.f)
	for _, slot := range slices.Clone(r.f.Blocks[0].Instrs) {
		if slot.Op != ir.Alloca || !r.isSmall(slot) || len(slot.Args) > 0 && slot.Args[0].Ref() != "1" {
			continue
		}
		uses := slices.DeleteFunc(slices.Clone(users[slot]), func(in *ir.Instr) bool { return r.copies[in.Block] == nil })
		marks := func(in *ir.Instr) bool {
			return effect.IsLifetime(in) || in.Op == ir.BitCast && all(users[in], effect.IsLifetime)
		}
		// The code that fails may print the variable.
		isPlain := func(in *ir.Instr) bool {
			return marks(in) || definedIn(r.fn, r.loop, in) && (!slices.Contains(uses, in) || in.Op == ir.Load || in.Op == ir.Store && in.Args[0] != slot)
		}
		if r.livesWithin(slot) && all(users[slot], isPlain) {
			own := r.slot(slot.Elem)
			own.Align = slot.Align
			for _, user := range uses {
				substitute(r.values[user].(*ir.Instr), map[ir.Value]ir.Value{slot: own})
			}
		}
	}
}

// livesWithin reports whether the life of a slot starts and then ends on the path.
func (r *run) livesWithin(slot *ir.Instr) bool {
	var marks []string
	for _, b := range r.blocks {
		for _, in := range b.Instrs {
			if r.certain[b] && effect.IsLifetime(in) && alias.Object(in.Args[len(in.Args)-1]) == slot {
				marks = append(marks, effect.Intrinsic(in))
			}
		}
	}
	return slices.Equal(marks, []string{"lifetime.start", "lifetime.end"})
}

// test goes on only if the iteration that is about to start takes the usual side of some forks.
func (r *run) test(c cursor, forks []fork, other *ir.Block, known map[ir.Value]ir.Value) cursor {
	for _, f := range forks {
		c = c.onlyIf(r.atStart(c, f.branch.Args[0], known), f.branch.Targets[0] == f.usual, other)
	}
	return c
}

// atStart computes a value of the next iteration ahead of it.
func (r *run) atStart(c cursor, v ir.Value, known map[ir.Value]ir.Value) ir.Value {
	if v = r.resolve(v); !definedIn(r.fn, r.loop, v) || known[v] != nil {
		return cmp.Or(known[v], v)
	}
	original := v.(*ir.Instr)
	if at, _ := r.stateOf(original); r.early[original] && r.shadows[at] != nil {
		known[v] = c.load(original.Typ, r.shadows[at])
		return known[v]
	}
	in := original.Clone()
	for i, arg := range in.Args {
		in.Args[i] = r.atStart(c, arg, known)
	}
	if in.Records = nil; !r.first[original] {
		// What it promises may rest on a check that comes in between.
		in.Flags, in.Meta = nil, nil
	}
	known[v] = c.add(in)
	return in
}
