package spmd

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// A loop that carries dependences still runs in lanes, all but its remainder:
//
//	for i                          for i in steps of 4
//	  d = a[i] / b[i]                d[0:4] = a[i:i+4] / b[i:i+4]
//	  c[i] = d              ==>      c[i:i+4] = d[0:4]
//	  sum += d                       for lane in 0 .. 3
//	                                   sum += d[lane]
//
// The remainder runs after the lanes, and in the source's order. So it must hold the sink of each carried
// dependence that the lanes would reverse, and all that depends on something it holds.

// An Ordered set holds the instructions of a remainder.
type Ordered map[*ir.Instr]bool

// A dependence says that to must follow from, in the same iteration or a later one.
type dependence struct{ from, to *ir.Instr }

// Analyze finds the instructions under loop that must take its iterations one by one.
func Analyze(touches []dataflow.Touch, loop *scop.Node, context isl.Set) *Closure {
	touches = slices.DeleteFunc(slices.Clone(touches), func(t dataflow.Touch) bool { return t.Depth(loop) < 0 })
	c := &Closure{flows: map[*scop.Stmt]*Flow{}, ordered: Ordered{}}
	// Nothing is passed out of an inner loop but through memory, so it is ordered as a whole or not at all.
	inner := map[*scop.Node][]*scop.Stmt{}
	for _, t := range touches {
		c.add(t.Stmt)
		if depth := t.Depth(loop); depth+1 < len(t.Loops) {
			inner[t.Loops[depth+1]] = append(inner[t.Loops[depth+1]], t.Stmt)
		}
	}
	for _, stmts := range inner {
		c.tie(stmts)
	}
	for crossing := range dataflow.Crossings(touches, loop, context) {
		from, to := crossing.From, crossing.To
		together := from.SharedLoops(to.Placed) > from.Depth(loop)+1
		kept := from.Index < to.Index || from.Run == to.Run && c.inOrder(from.Stmt, from.Access.Instr, to.Access.Instr)
		c.carry(dependence{from.Access.Instr, to.Access.Instr}, kept && !together)
	}
	for _, from := range touches {
		for _, to := range touches {
			if !from.MayConflict(to) || from.Index > to.Index || from.Run == to.Run && from.Ref.Access >= to.Ref.Access {
				continue
			}
			if !from.SameCell(to).Intersect(from.Together(to.Run, from.Depth(loop)+1)).IsEmpty() {
				c.connect(dependence{from.Access.Instr, to.Access.Instr})
			}
		}
	}
	c.close()
	return c
}

// A Closure gathers the statements and the dependences of one loop, and finds its remainder.
type Closure struct {
	flows   map[*scop.Stmt]*Flow
	ties    [][]*scop.Stmt
	edges   []dependence
	ordered Ordered
	grew    bool
	// follow is worked out on demand.
	follow map[*ir.Instr][]*ir.Instr
}

// Ordered returns the remainder.
func (c *Closure) Ordered() Ordered { return c.ordered }

// Recurs reports whether an instruction of the remainder depends on itself.
func (c *Closure) Recurs(start *ir.Instr) bool {
	return slices.ContainsFunc(cfg.ReversePostOrder(start, c.followers), func(in *ir.Instr) bool { return slices.Contains(c.followers(in), start) })
}

// followers returns the instructions that depend directly on in.
func (c *Closure) followers(in *ir.Instr) []*ir.Instr {
	if c.follow == nil {
		c.follow = map[*ir.Instr][]*ir.Instr{}
		for _, d := range c.edges {
			c.follow[d.from] = append(c.follow[d.from], d.to)
		}
		for st, f := range c.flows {
			for user := range st.Body.Instrs {
				for _, arg := range user.Args {
					if def, ok := arg.(*ir.Instr); ok {
						c.follow[def] = append(c.follow[def], user)
					}
				}
				if f != nil && user.Op != ir.Phi && len(user.Targets) > 1 {
					c.follow[user] = append(c.follow[user], controlled(f, user.Block)...)
				}
			}
		}
	}
	return c.follow[in]
}

// controlled returns the instructions whose running or value the branch of b decides.
func controlled(f *Flow, b *ir.Block) []*ir.Instr {
	instrs := slices.Clone(cfg.Phis(f.Join(b)))
	for _, governed := range f.Governed(b) {
		instrs = append(instrs, governed.Instrs...)
	}
	return instrs
}

// add puts a statement into the loop. One that cannot run in lanes is ordered as a whole.
func (c *Closure) add(st *scop.Stmt) {
	if _, known := c.flows[st]; known {
		return
	}
	if c.flows[st] = nil; Fits(st) {
		c.flows[st] = FlowOf(st.Body)
	} else {
		c.mark(slices.Collect(st.Body.Instrs)...)
	}
}

// tie says that if any instruction of the statements is ordered, all are.
func (c *Closure) tie(stmts []*scop.Stmt) { c.ties = append(c.ties, stmts) }

// inOrder reports whether, in lanes, each instance of from runs before that of to in a later lane.
// One instruction that touches a cell from several lanes takes them in order.
func (c *Closure) inOrder(st *scop.Stmt, from, to *ir.Instr) bool {
	f := c.flows[st]
	if f == nil {
		return false
	}
	for l := f.Loops.Of(from.Block); l != nil; l = l.Parent {
		if f.Loops.Holds(l, to.Block) {
			return false
		}
	}
	if from.Block != to.Block {
		return slices.Index(f.Blocks, from.Block) < slices.Index(f.Blocks, to.Block)
	}
	return slices.Index(from.Block.Instrs, from) <= slices.Index(to.Block.Instrs, to)
}

// carry adds a dependence between iterations; kept says that the lanes do not reverse it.
func (c *Closure) carry(d dependence, kept bool) {
	if c.connect(d); !kept {
		c.mark(d.to)
	}
}

// connect adds a dependence within an iteration.
func (c *Closure) connect(d dependence) { c.edges = append(c.edges, d) }

func (c *Closure) mark(instrs ...*ir.Instr) {
	for _, in := range instrs {
		if !c.ordered[in] {
			c.ordered[in], c.grew = true, true
		}
	}
}

// close spreads the remainder to all that depends on it.
func (c *Closure) close() {
	for c.grew {
		c.grew = false
		for _, d := range c.edges {
			if c.ordered[d.from] {
				c.mark(d.to)
			}
		}
		for _, stmts := range c.ties {
			if slices.ContainsFunc(stmts, c.ordered.Touches) {
				for _, st := range stmts {
					c.mark(slices.Collect(st.Body.Instrs)...)
				}
			}
		}
		for _, f := range c.flows {
			if f != nil {
				c.spread(f)
			}
		}
	}
	for st, f := range c.flows {
		if f != nil {
			c.sink(st)
		}
	}
}

// spread follows values and control within one body.
func (c *Closure) spread(f *Flow) {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			if slices.ContainsFunc(in.Args, c.ordered.has) {
				c.mark(in)
			}
		}
		branch := b.Terminator()
		if len(branch.Targets) < 2 {
			continue
		}
		// One bit for each lane can replay a branch, but not a loop.
		if f.Loops.Of(b) != nil && c.ordered.needs(f, b) {
			c.mark(branch)
		}
		if c.ordered[branch] {
			c.mark(controlled(f, b)...)
		}
	}
}

// sink adds what is used only by the remainder and belongs beside its user: an address, or a product
// that the original may fuse with a sum.
func (c *Closure) sink(st *scop.Stmt) {
	for _, in := range slices.Backward(slices.Collect(st.Body.Instrs)) {
		belongs := in.Op == ir.GetElementPtr || in.Op == ir.SExt || in.Op == ir.ZExt || in.Op == ir.FMul && in.Flags.Has("contract")
		if users := st.Users(in); belongs && len(users) > 0 &&
			!slices.ContainsFunc(users, func(user *ir.Instr) bool { return !c.ordered[user] || user.Block != in.Block || user.Op == ir.Phi }) {
			c.ordered[in] = true
		}
	}
}

func (o Ordered) has(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && o[in]
}

// Touches reports whether some instruction of st is ordered.
func (o Ordered) Touches(st *scop.Stmt) bool { return slices.ContainsFunc(st.Body.Blocks, o.reaches) }

// Covers reports whether all that st does is ordered.
func (o Ordered) Covers(st *scop.Stmt) bool {
	return !slices.ContainsFunc(slices.Collect(st.Body.Instrs), func(in *ir.Instr) bool { return !o[in] && !in.Op.IsTerminator() })
}

func (o Ordered) reaches(b *ir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return o[in] })
}

// needs reports whether the remainder must know which way the branch of b went.
func (o Ordered) needs(f *Flow, b *ir.Block) bool {
	return slices.ContainsFunc(f.Governed(b), o.reaches) || slices.ContainsFunc(cfg.Phis(f.Join(b)), func(phi *ir.Instr) bool { return o[phi] })
}

// Selects reports whether the instructions of st that ordered accepts only pick among values, as a
// minimum with its position does.
func Selects(st *scop.Stmt, ordered func(*ir.Instr) bool) bool {
	// state holds the values that come from ordered loads.
	state := map[ir.Value]bool{}
	for in := range st.Body.Instrs {
		if !ordered(in) {
			continue
		}
		state[in] = in.Op == ir.Load || slices.ContainsFunc(in.Args, func(v ir.Value) bool { return state[v] })
		counts := !state[in] && (in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul)
		if !Picks(in) && !counts {
			return false
		}
	}
	return !st.HasLoop()
}

// Picks reports whether in only moves, compares or chooses values.
func Picks(in *ir.Instr) bool {
	return slices.Contains([]ir.Opcode{
		ir.Load, ir.Store, ir.Br, ir.Ret, ir.Phi, ir.Select, ir.ICmp, ir.FCmp, ir.FNeg, ir.Freeze, ir.And, ir.Or, ir.Trunc, ir.SExt, ir.ZExt,
	}, in.Op) || slices.Contains([]string{"fabs", "minnum", "maxnum", "minimum", "maximum", "smin", "smax", "umin", "umax"}, effect.Intrinsic(in))
}

// Following returns what depends on some instructions within one instance of st, which must fit into lanes.
func Following(st *scop.Stmt, starts ...*ir.Instr) Ordered {
	c := &Closure{flows: map[*scop.Stmt]*Flow{}, ordered: Ordered{}}
	c.add(st)
	c.mark(starts...)
	c.close()
	return c.ordered
}
