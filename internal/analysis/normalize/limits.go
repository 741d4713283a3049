package normalize

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// A limit is a fork that takes the usual path until a counter has reached a fixed bound.
type limit struct {
	// counter is a PHI of the header or an early load.
	counter, bound ir.Value
	stride
	// order is the comparison that holds while the counter is short of the bound.
	order string
}

// A stride is a fixed amount that is added or subtracted. Its size is nil for none.
type stride struct {
	size ir.Value
	down bool
}

// maxRun keeps the length of a run a small number.
const maxRun = 1 << 30

// limits sorts the forks that can end a run, the loop's last branch among them.
func (p *usualPath) limits() (limits []limit, others []fork) {
	forks := p.forks
	if again := p.loop.Latches[0].Terminator(); len(again.Args) > 0 {
		forks = append(slices.Clip(forks), fork{again, p.loop.Header})
	}
	for _, f := range forks {
		if l, ok := p.limitOf(f); ok {
			limits = append(limits, l)
		} else if f.usual == p.loop.Header || p.varies(f.branch.Args[0]) {
			others = append(others, f)
		}
	}
	return limits, others
}

func (p *usualPath) limitOf(f fork) (limit, bool) {
	test, holds := instr(p.resolve(f.branch.Args[0]), ir.ICmp), f.branch.Targets[0] == f.usual
	for side := 0; test != nil && side < 2; side++ {
		l, ahead := limit{counter: p.resolve(test.Args[side]), bound: test.Args[1-side]}, stride{}
		// The last branch may test the next value, and only bounds from outside are known ahead of it.
		if f.usual == p.loop.Header {
			if l.counter, ahead = p.stepped(l.counter); definedIn(p.fn, p.loop, p.resolve(l.bound)) {
				continue
			}
		}
		l.stride = p.strideOf(l.counter)
		if l.size == nil || p.varies(l.bound) || l.bound.Type().Bits > 64 || ahead.size != nil && (ahead.down != l.down || !ir.SameValue(ahead.size, l.size)) {
			continue
		}
		switch staysBelow := strings.Contains(test.Pred, "l") == (side == 0) == holds; {
		case len(test.Pred) == 2 && (test.Pred == "ne") == holds:
			l.order = "ne"
		case len(test.Pred) == 3 && staysBelow && !l.down:
			l.order = test.Pred[:1] + "lt"
		case len(test.Pred) == 3 && !staysBelow && l.down:
			l.order = test.Pred[:1] + "gt"
		default:
			continue
		}
		return l, true
	}
	return limit{}, false
}

// stepped splits a stride off a sum, a difference or an address.
func (p *usualPath) stepped(v ir.Value) (ir.Value, stride) {
	base, offset := alias.Strip(p.m.Layout, p.resolve(v))
	if sum := instr(base, ir.Add, ir.Sub); sum != nil && !definedIn(p.fn, p.loop, p.resolve(sum.Args[1])) {
		n, constant := ir.IntValue(sum.Args[1])
		if !constant || sum.Op == ir.Sub {
			return p.resolve(sum.Args[0]), stride{p.resolve(sum.Args[1]), sum.Op == ir.Sub}
		}
		base, offset = sum.Args[0], n
	}
	if offset == 0 {
		return p.resolve(base), stride{}
	}
	return p.resolve(base), stride{word(max(offset, -offset)), offset < 0}
}

// strideOf returns what each iteration adds to a PHI of the header, or to the cell of an early load. Anything else has none.
func (p *usualPath) strideOf(v ir.Value) stride {
	in := instr(v, ir.Phi, ir.Load)
	if in == nil {
		return stride{}
	}
	if in.Op == ir.Phi && in.Block == p.loop.Header {
		if base, step := p.stepped(cfg.Incoming(in, p.loop.Latches[0])); base == v {
			return step
		}
	}
	at, _ := p.stateOf(in)
	if !p.early[in] || !slices.Contains(p.watched, at) {
		return stride{}
	}
	accesses := p.accessesOf(at)
	stores := slices.DeleteFunc(slices.Clone(accesses), func(access *ir.Instr) bool { return access.Op == ir.Load })
	if len(stores) == 1 && p.certain[stores[0].Block] {
		if base, step := p.stepped(stores[0].Args[0]); p.early[instr(base, ir.Load)] && slices.Contains(accesses, instr(base, ir.Load)) {
			return step
		}
	}
	return stride{}
}

// varies reports whether a value that is known at the start of an iteration may change within a run.
func (p *usualPath) varies(v ir.Value) bool {
	if v = p.resolve(v); !definedIn(p.fn, p.loop, v) {
		return false
	}
	switch in := v.(*ir.Instr); in.Op {
	case ir.Phi:
		return in.Block != p.loop.Header || p.resolve(cfg.Incoming(in, p.loop.Latches[0])) != v
	case ir.Load:
		at, _ := p.stateOf(in)
		return !p.early[in] || p.stored[at] || !p.isUndisturbed(at)
	default:
		return slices.ContainsFunc(in.Args, p.varies)
	}
}

// count computes how many iterations are sure to stay within the limits. It may be short of the truth.
func (p *usualPath) count(c cursor, limits []limit, atStart func(ir.Value) ir.Value) ir.Value {
	count := word(maxRun)
	for _, l := range limits {
		// The last branch need not run, and so may have poison for operands.
		from, to := ir.Value(c.op(ir.Freeze, atStart(l.counter))), ir.Value(c.op(ir.Freeze, atStart(l.bound)))
		isShort := c.compare(l.order, from, to)
		if from.Type().Kind == ir.Pointer {
			address := ir.IntType(p.m.Layout.PointerBits())
			from, to = c.cast(ir.PtrToInt, from, address), c.cast(ir.PtrToInt, to, address)
		}
		if l.down {
			from, to = to, from
		}
		size := c.cast(ir.ZExt, c.op(ir.Freeze, l.size), count.Type())
		size = c.op(ir.Select, c.compare("eq", size, word(0)), word(1), size)
		steps := c.op(ir.UDiv, c.cast(ir.ZExt, c.op(ir.Sub, to, from), count.Type()), size)
		steps = c.op(ir.Select, isShort, steps, word(0))
		count = c.op(ir.Select, c.compare("ult", steps, count), steps, count)
	}
	// The model is to take it for one number, and not for a choice among several.
	return c.op(ir.Freeze, count)
}
