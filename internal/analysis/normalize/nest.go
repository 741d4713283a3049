package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// wholeRows is the part of a collapsed loop that its nest runs. The values are computed ahead of the loop.
type wholeRows struct {
	*collapsed
	ahead cursor
	// fits says that no number is negative, that each radix is positive and divides the one above it,
	// and that there is a whole row.
	fits ir.Value
	// The counter goes from start to below stop in the nest, and to below end in all.
	start, stop, end, shift ir.Value
	radices                 map[*digits]ir.Value
	loops                   []digitLoop
}

// A digitLoop is one loop of the nest, which runs a digit from first to below end.
type digitLoop struct {
	digit      *digits
	first, end ir.Value
}

func (c *collapsed) planRows() *wholeRows {
	enter := c.fn.Preheader(c.loop)
	r := &wholeRows{collapsed: c, ahead: c.ahead(enter.Terminator()), fits: ir.IntConst(ir.IntType(1), 1), radices: map[*digits]ir.Value{}}
	r.shift, r.end = r.settled(c.offset), r.settled(c.bound)
	if c.inclusive {
		r.end = r.sum(r.end, r.constant(1))
	}
	start, stop := r.cover(c.number, r.sum(r.settled(cfg.Incoming(c.counter, enter)), r.shift), r.sum(r.end, r.shift))
	r.start, r.stop = r.ahead.op(ir.Sub, start, r.shift), r.ahead.op(ir.Sub, stop, r.shift)
	return r
}

func (r *wholeRows) constant(n int64) ir.Value { return ir.IntConst(r.counter.Typ, n) }

// settled computes an invariant ahead of the loop. The body may not run, so the result promises nothing.
func (r *wholeRows) settled(v ir.Value) ir.Value {
	var hoist func(v ir.Value) ir.Value
	hoist = func(v ir.Value) ir.Value {
		if !definedIn(r.fn, r.loop, v) {
			return v
		}
		in := v.(*ir.Instr).Clone()
		for i, arg := range in.Args {
			in.Args[i] = hoist(arg)
		}
		in.Flags, in.Meta = nil, nil
		return r.ahead.add(in)
	}
	if _, ok := ir.IntValue(v); ok {
		return v
	}
	return r.ahead.op(ir.Freeze, hoist(v))
}

func (r *wholeRows) require(pred string, x, y ir.Value) {
	r.fits = r.ahead.op(ir.And, r.fits, r.ahead.compare(pred, x, y))
}

// sum adds two numbers that must not be negative, and must not overflow.
func (r *wholeRows) sum(x, y ir.Value) ir.Value {
	sum := x
	if y.Ref() != "0" {
		sum = r.ahead.op(ir.Add, x, y)
	}
	for _, v := range []ir.Value{x, y, sum} {
		r.require("sge", v, r.constant(0))
	}
	return sum
}

// cover adds the loops that run d through the whole rows from first to below end, and returns where
// they start and stop.
func (r *wholeRows) cover(d *digits, first, end ir.Value) (start, stop ir.Value) {
	c := r.ahead
	if d.radix == nil {
		r.loops = append(r.loops, digitLoop{d, first, end})
		r.require("slt", first, end)
		return first, end
	}
	radix := r.settled(d.radix)
	r.radices[d] = radix
	r.require("sgt", radix, r.constant(0))
	divisor := c.op(ir.Select, c.compare("sgt", radix, r.constant(0)), radix, r.constant(1))
	if first.Ref() != "0" {
		first = c.op(ir.UDiv, c.op(ir.Add, first, c.op(ir.Sub, divisor, r.constant(1))), divisor)
	}
	start, stop = r.cover(d.high, first, c.op(ir.UDiv, end, divisor))
	_, length := r.cover(d.low, r.constant(0), radix)
	r.require("eq", length, radix)
	return c.op(ir.Mul, start, radix), c.op(ir.Mul, stop, radix)
}

// compose completes known, which has the nest's counters, up to the number d.
func (r *wholeRows) compose(c cursor, d *digits, known map[*digits]ir.Value) ir.Value {
	if d.radix != nil {
		known[d] = c.exact(ir.Add, c.exact(ir.Mul, r.compose(c, d.high, known), r.radices[d]), r.compose(c, d.low, known))
	}
	return known[d]
}

func (c *collapsed) addNest(r *wholeRows) {
	l, exit := c.loop, c.fn.Exits(c.loop)[0]
	testsFirst := c.test.Args[0].(*ir.Instr).Args[0] == c.counter
	slots, loads := c.spill(c.fn, l)
	values := map[ir.Value]ir.Value{}
	copies := c.copyBlocks(l.Blocks, values, exit)
	test := copies[c.test.Block]
	jumpOnly(test, test.Succs()[1-slices.Index(test.Succs(), exit)])

	first := l.Header.Instrs[len(loads)]
	at := c.ahead(c.test).newBlock("rows", copies[l.Header])
	top := c.ahead(first)
	reached := top.op(ir.And, r.fits, top.compare("eq", loads[c.counter], r.start))
	rest := c.splitBefore(first)
	top.next = nil
	top.branch(reached, at.block, rest)

	after := at.newBlock("rows", exit)
	after.store(r.stop, slots[c.counter])
	if testsFirst {
		after.jump(l.Header)
	} else {
		after.branch(after.compare("slt", r.stop, r.end), l.Header, exit)
	}
	known, done := map[*digits]ir.Value{}, after.block
	for _, loop := range r.loops {
		known[loop.digit], at, done = at.loop(loop.first, loop.end, done, copies[l.Header])
	}
	again := done.Terminator()
	again.Meta = append(again.Meta, ir.Attachment{Kind: source.Recovered, Node: c.patch.Node("!{}")})
	latch := copies[l.Latches[0]]
	latch.Terminator().Meta = placeOf(latch.Terminator())
	redirect(latch, copies[l.Header], done)

	replaced := map[ir.Value]ir.Value{values[loads[c.counter]]: at.op(ir.Sub, r.compose(at, c.number, known), r.shift)}
	for d, number := range known {
		for _, v := range d.values {
			if v != c.counter {
				replaced[values[v]] = number
			}
		}
		for test, pred := range d.rowTests {
			copied := values[test].(*ir.Instr)
			copied.Pred, copied.Args, copied.Flags = pred, []ir.Value{known[d.high], r.constant(0)}, nil
		}
	}
	at.jump(copies[l.Header])
	c.flush()
	promote.Replace(c.f, replaced)
}
