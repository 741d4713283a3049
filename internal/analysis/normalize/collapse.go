package normalize

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// A loop that recovers several counters from its own by division, as OpenMP's collapse makes one do,
// gets a nest for the rows that it runs whole. It runs those at either end itself:
//
//	for (k = lo; k < hi; k++)           for (k = lo; k < hi; k++) {
//	  body(k / n, k % n);        ==>      if (k == first * n) {
//	                                        for (i = first; i < last; i++)
//	                                          for (j = 0; j < n; j++) body(i, j);
//	                                        k = last * n - 1;
//	                                      } else body(k / n, k % n);
//	                                    }

// A digits is a number that the body takes apart: the loop's counter, or a quotient or remainder of such.
type digits struct {
	// values all equal it.
	values []ir.Value
	// It is high·radix + low, unless radix is nil.
	radix     ir.Value
	high, low *digits
	// rowTests compare it with the radix, as LLVM does in place of comparing high with 0 by these predicates.
	rowTests map[*ir.Instr]string
}

// A collapsed is such a loop. Its counter plus offset is the number that it takes apart.
type collapsed struct {
	*editor
	fn      *flow.Func
	loop    *cfg.Loop
	users   map[ir.Value][]*ir.Instr
	counter *ir.Instr
	offset  ir.Value
	number  *digits
	// The loop goes on while the counter is below bound, or if inclusive, equal to it.
	test      *ir.Instr
	bound     ir.Value
	inclusive bool
}

// minRadix is the least constant divisor that suggests rows. Smaller ones pick colours or channels.
const minRadix = 8

// uncollapse gives one such loop its nest, and reports whether there was one.
func (e *editor) uncollapse() bool {
	divides := func(in *ir.Instr) bool {
		return slices.Contains([]ir.Opcode{ir.SDiv, ir.UDiv, ir.LShr, ir.URem}, in.Op)
	}
	if !slices.ContainsFunc(slices.Collect(e.f.Instrs), divides) {
		return false
	}
	fn, users := flow.New(e.m, e.f), cfg.Users(e.f)
	for _, l := range fn.Loops.All {
		c := &collapsed{editor: e, fn: fn, loop: l, users: users}
		if fn.Preheader(l) == nil {
			continue
		}
		if c.countElements(); !c.findCounter() || !c.findNumber() {
			continue
		}
		if size := copyable(fn, l); 0 < size && size <= maxUnrolledSize {
			c.addNest(c.planRows())
			return true
		}
	}
	return false
}

// countElements makes a loop that walks a slice, and divides the number of the element, end by that number.
func (c *collapsed) countElements() {
	enter, latch := c.fn.Preheader(c.loop), c.loop.Latches[0]
	branch := latch.Terminator()
	if branch.Op != ir.Br || len(branch.Args) == 0 {
		return
	}
	test := instr(branch.Args[0], ir.ICmp)
	if test == nil || len(test.Pred) != 2 || len(c.users[test]) > 1 {
		return
	}
	walker, size := alias.Strip(c.m.Layout, test.Args[0])
	phis := cfg.Phis(c.loop.Header)
	if !slices.Contains(phis, instr(walker, ir.Phi)) || cfg.Incoming(walker.(*ir.Instr), latch) != test.Args[0] {
		return
	}
	length := c.elementsTo(test.Args[1], cfg.Incoming(walker.(*ir.Instr), enter), size)
	for _, phi := range phis {
		next := instr(cfg.Incoming(phi, latch), ir.Add)
		counts := next != nil && next.Args[0] == phi && next.Args[1].Ref() == "1" && cfg.Incoming(phi, enter).Ref() == "0"
		if length != nil && counts && phi.Typ.Equal(length.Type()) && follows(c.fn, test, next) && c.takeApart(phi).radix != nil {
			test.Args, test.Flags = []ir.Value{next, length}, nil
			return
		}
	}
}

// elementsTo returns how many elements of a size lie from start to end, if end is computed from that, or else nil.
func (c *collapsed) elementsTo(end, start ir.Value, size int64) ir.Value {
	gep := instr(end, ir.GetElementPtr)
	if gep == nil || gep.Args[0] != start || len(gep.Args) != 2 || !gep.Flags.Has("inbounds") || definedIn(c.fn, c.loop, gep) || size <= 0 {
		return nil
	}
	length, unit := gep.Args[1], c.m.Layout.SizeOf(gep.Elem)
	if scaled := instr(length, ir.Shl, ir.Mul); scaled != nil && unit == 1 && size > 1 && scaled.Flags.Has("nuw") {
		length = scaled.Args[0]
		if unit, _ = ir.IntValue(scaled.Args[1]); scaled.Op == ir.Shl {
			unit = 1 << min(uint64(unit), 32)
		}
	}
	if unit != size || length.Type().Bits != c.m.Layout.PointerBits() {
		return nil
	}
	return length
}

// findCounter reports whether the loop counts up by one to a fixed bound, and has no other way out.
func (c *collapsed) findCounter() bool {
	exits, l := c.fn.Exits(c.loop), c.loop
	for _, b := range []*ir.Block{l.Header, l.Latches[0]} {
		t := b.Terminator()
		if len(exits) != 1 || t.Op != ir.Br || !slices.Contains(t.Targets, exits[0]) || instr(t.Args[0], ir.ICmp) == nil {
			continue
		}
		test := t.Args[0].(*ir.Instr)
		goesOn := []string{"slt", "ult", "ne", "sle", "ule"}
		if t.Targets[0] == exits[0] {
			goesOn = []string{"sge", "uge", "eq", "sgt", "ugt"}
		}
		form := slices.Index(goesOn, test.Pred)
		for _, phi := range cfg.Phis(l.Header) {
			next := instr(cfg.Incoming(phi, l.Latches[0]), ir.Add)
			if form < 0 || next == nil || next.Args[0] != phi || next.Args[1].Ref() != "1" || phi.Typ.Bits < 32 || phi.Typ.Bits > 64 {
				continue
			}
			if test.Args[0] == phi && b == l.Header && b != l.Latches[0] || test.Args[0] == next && b == l.Latches[0] {
				c.counter, c.test, c.bound, c.inclusive = phi, t, test.Args[1], form > 2
				return c.invariant(c.bound)
			}
		}
	}
	return false
}

// invariant reports whether v can be computed ahead of the loop.
func (c *collapsed) invariant(v ir.Value) bool {
	if !definedIn(c.fn, c.loop, v) {
		return true
	}
	in := v.(*ir.Instr)
	if effect.Of(c.m, in) == effect.Load {
		return c.holdsChunk(in.Args[0])
	}
	return in.Typ.Kind == ir.Int && effect.Of(c.m, in) == effect.Pure && effect.Speculatable(in) && !effect.MayRaise(in) && all(in.Args, c.invariant)
}

// holdsChunk reports whether a pointer is a variable that only the OpenMP runtime sets, before the loop.
func (c *collapsed) holdsChunk(pointer ir.Value) bool {
	return instr(pointer, ir.Alloca) != nil && !definedIn(c.fn, c.loop, pointer) && all(c.users[pointer], func(user *ir.Instr) bool {
		sets := user.Op == ir.Store && user.Args[0] != pointer || effect.IsLifetime(user) ||
			strings.HasPrefix(user.Callee(), "__kmpc_for_static_init") || strings.HasPrefix(user.Callee(), "__kmpc_dispatch_next")
		return user.Op == ir.Load || sets && !definedIn(c.fn, c.loop, user)
	})
}

// findNumber reports whether the body takes the counter apart, perhaps after adding something to it.
func (c *collapsed) findNumber() bool {
	c.offset = ir.IntConst(c.counter.Typ, 0)
	if c.number = c.takeApart(c.counter); c.number.radix != nil {
		return true
	}
	for _, sum := range c.users[c.counter] {
		if sum.Op == ir.Add && sum.Args[0] == c.counter && definedIn(c.fn, c.loop, sum) && c.invariant(sum.Args[1]) {
			if c.offset, c.number = sum.Args[1], c.takeApart(sum); c.number.radix != nil {
				return true
			}
		}
	}
	return false
}

func (c *collapsed) takeApart(values ...ir.Value) *digits {
	d := &digits{values: values}
	var uses, quotients, remainders []ir.Value
	for _, v := range values {
		for _, user := range c.users[v] {
			if len(user.Args) == 2 && user.Args[0] == v && definedIn(c.fn, c.loop, user) {
				uses = append(uses, user)
			}
		}
	}
	for _, use := range uses {
		if radix := divisorOf(use); radix != nil && c.invariant(radix) && (d.radix == nil || equivalent(radix, d.radix)) {
			d.radix, quotients = radix, append(quotients, use)
		}
	}
	for _, use := range uses {
		// LLVM turns k / n * n into k - k % n.
		if start := instr(use, ir.Sub); d.radix == nil && start != nil && slices.Contains(uses, start.Args[1]) {
			if rest := instr(start.Args[1], ir.URem); rest != nil && c.invariant(rest.Args[1]) {
				d.radix = rest.Args[1]
			}
		}
	}
	if d.radix == nil {
		return d
	}
	for _, use := range uses {
		if isRemainder(use.(*ir.Instr), d.radix, quotients) {
			remainders = append(remainders, use)
		}
	}
	if n, constant := ir.IntValue(d.radix); constant && n < minRadix || remainders == nil {
		return &digits{values: values}
	}
	d.high, d.low, d.rowTests = c.takeApart(quotients...), c.takeApart(remainders...), c.rowTestsOf(d)
	return d
}

func (c *collapsed) rowTestsOf(d *digits) map[*ir.Instr]string {
	tests, meanings := map[*ir.Instr]string{}, [2]map[string]string{{"ult": "eq", "uge": "ne"}, {"ugt": "eq", "ule": "ne"}}
	for _, v := range d.values {
		for _, test := range c.users[v] {
			if test.Op != ir.ICmp || !definedIn(c.fn, c.loop, test) {
				continue
			}
			if side := slices.Index(test.Args, v); meanings[side][test.Pred] != "" && equivalent(test.Args[1-side], d.radix) {
				tests[test] = meanings[side][test.Pred]
			}
		}
	}
	return tests
}

// divisorOf returns by what v divides its first operand, or nil.
func divisorOf(v ir.Value) ir.Value {
	if in := instr(v, ir.SDiv, ir.UDiv); in != nil {
		return in.Args[1]
	}
	if in := instr(v, ir.LShr); in != nil {
		if n, ok := ir.IntValue(in.Args[1]); ok && 0 < n && n < 30 {
			return ir.IntConst(in.Typ, 1<<n)
		}
	}
	return nil
}

func isRemainder(in *ir.Instr, radix ir.Value, quotients []ir.Value) bool {
	switch n, constant := ir.IntValue(radix); in.Op {
	case ir.SRem, ir.URem:
		return equivalent(in.Args[1], radix)
	case ir.And:
		mask, ok := ir.IntValue(in.Args[1])
		return ok && constant && mask == n-1 && n&mask == 0
	case ir.Sub:
		product := instr(in.Args[1], ir.Mul)
		return product != nil && (slices.Contains(quotients, product.Args[0]) && equivalent(product.Args[1], radix) ||
			slices.Contains(quotients, product.Args[1]) && equivalent(product.Args[0], radix))
	}
	return false
}

// equivalent reports whether two values are the same arithmetic on the same operands.
func equivalent(x, y ir.Value) bool {
	p, q := instr(x, ir.Add, ir.Sub, ir.Mul, ir.SExt, ir.ZExt, ir.Trunc), instr(y, ir.Add, ir.Sub, ir.Mul, ir.SExt, ir.ZExt, ir.Trunc)
	return ir.SameValue(x, y) || p != nil && q != nil && p.Op == q.Op && p.Typ.Equal(q.Typ) && slices.EqualFunc(p.Args, q.Args, equivalent)
}
