package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/constant"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// A short loop is unrolled where that makes subscripts affine:
//
//	for (q = 0; q < 2; q++) s += a[i + dx[q]];   ==>   s += a[i - 1]; s += a[i + 1];
//
// So is one that walks a pointer over a few values on the stack, as std::min({x, y, z}) does, or that goes through
// the components of a local vector in space. Those then become variables. So is a window that skips its centre,
// whose domain would otherwise have many pieces.

const (
	maxTrips        = 32
	maxUnrolledSize = 2000
)

// unrollShortLoop unrolls one such loop, inner ones first, and reports whether there was one.
func (e *editor) unrollShortLoop() bool {
	users := cfg.Users(e.f)
	fn := flow.New(e.m, e.f)
	for _, l := range slices.Backward(fn.Loops.All) {
		if l.Parent == nil && len(l.Children) == 0 || !e.walksSlot(fn, l) && !e.indexesVector(fn, l) && !e.looksUpSubscripts(fn, l, users) &&
			!comparesLetters(fn, l) && !skipsCentre(fn, l, users) {
			continue
		}
		_, forbidden := source.Pragmas(e.m, l)["llvm.loop.unroll.disable"]
		size := copyable(fn, l)
		if forbidden || size == 0 {
			continue
		}
		if runs := headerRuns(fn, l); runs > 0 && runs*size <= maxUnrolledSize {
			e.unroll(fn, l, runs)
			return true
		}
	}
	return false
}

// comparesLetters reports whether l is flang's comparison of two strings of one character, such as a flag.
func comparesLetters(fn *flow.Func, l *cfg.Loop) bool {
	const testedTwice = 2
	return len(l.Children) == 0 && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Op == ir.Load && in.Typ.Equal(ir.ArrayType(1, ir.IntType(8))) })
	}) && copyable(fn, l) > 0 && headerRuns(fn, l) <= testedTwice
}

// skipsCentre reports whether an innermost loop goes over the three neighbours of a point, and tests for the point itself.
func skipsCentre(fn *flow.Func, l *cfg.Loop, users map[ir.Value][]*ir.Instr) bool {
	const side = 3
	var testsZero func(user *ir.Instr) bool
	testsZero = func(user *ir.Instr) bool {
		if user.Op == ir.Or {
			return slices.ContainsFunc(users[user], testsZero)
		}
		return user.Op == ir.ICmp && len(user.Pred) == 2 && user.Args[1].Ref() == "0"
	}
	return len(l.Children) == 0 && fn.Preheader(l) != nil && slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool {
		return cfg.Incoming(phi, fn.Preheader(l)).Ref() == "-1" && slices.ContainsFunc(users[phi], testsZero)
	}) && headerRuns(fn, l) <= side+1
}

func (e *editor) walksSlot(fn *flow.Func, l *cfg.Loop) bool {
	return len(l.Children) == 0 && fn.Preheader(l) != nil && slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool {
		slot := instr(alias.Object(cfg.Incoming(phi, fn.Preheader(l))), ir.Alloca)
		return slot != nil && e.isSmall(slot)
	})
}

// indexesVector reports whether an innermost loop picks from a slot of a few numbers, which the loop around it sets.
func (e *editor) indexesVector(fn *flow.Func, l *cfg.Loop) bool {
	const components = 4
	if l.Parent == nil || len(l.Children) > 0 || fn.Preheader(l) == nil {
		return false
	}
	touches := func(l *cfg.Loop, test func(access, slot *ir.Instr) bool) bool {
		return slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
			return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
				if in.Op != ir.Load && in.Op != ir.Store {
					return false
				}
				slot := instr(alias.Object(in.Args[len(in.Args)-1]), ir.Alloca)
				return slot != nil && test(in, slot)
			})
		})
	}
	return touches(l, func(access, slot *ir.Instr) bool {
		base, _ := alias.Strip(e.m.Layout, access.Args[len(access.Args)-1])
		size := alias.SlotSize(e.m.Layout, slot)
		return base != slot && 0 < size && size <= components*8 &&
			touches(l.Parent, func(other, its *ir.Instr) bool { return other.Op == ir.Store && its == slot })
	}) && copyable(fn, l) > 0 && headerRuns(fn, l) <= components+1
}

// looksUpSubscripts reports whether an address depends on an entry of a constant table that l's counter chooses.
func (e *editor) looksUpSubscripts(fn *flow.Func, l *cfg.Loop, users map[ir.Value][]*ir.Instr) bool {
	// reached returns what is computed from some values inside the loop, by anything but a load or a PHI.
	reached := func(from ...*ir.Instr) []*ir.Instr {
		for i := 0; i < len(from) && len(from) < maxUnrolledSize; i++ {
			for _, user := range users[from[i]] {
				if (i == 0 || from[i].Op != ir.Load) && user.Op != ir.Phi && definedIn(fn, l, user) && !slices.Contains(from, user) {
					from = append(from, user)
				}
			}
		}
		return from
	}
	isLookUp := func(in *ir.Instr) bool {
		return in.Op == ir.Load && in.Typ.Kind == ir.Int && alias.Constant(e.m, in.Args[0])
	}
	if !slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Instrs, isLookUp) }) {
		return false
	}
	return slices.ContainsFunc(reached(slices.Clone(cfg.Phis(l.Header))...), func(in *ir.Instr) bool {
		return isLookUp(in) && constant.TableAt(e.m, in.Args[0]) != nil &&
			slices.ContainsFunc(reached(in), func(user *ir.Instr) bool { return user.Op == ir.GetElementPtr })
	})
}

// headerRuns plays the loop's exit tests, and returns how often its header runs at most. That is 0 unless it is small.
func headerRuns(fn *flow.Func, l *cfg.Loop) int {
	values := map[ir.Value]ir.Value{}
	var evaluate func(v ir.Value) ir.Value
	evaluate = func(v ir.Value) ir.Value {
		if !definedIn(fn, l, v) || instr(v, ir.Phi) != nil && values[v] == nil {
			return v
		}
		if values[v] == nil {
			c := v.(*ir.Instr).Clone()
			for i, arg := range c.Args {
				c.Args[i] = evaluate(arg)
			}
			if values[v] = simplified(fn.Module, c); values[v] == nil {
				values[v] = c
			}
		}
		return values[v]
	}
	for runs, from := 1, fn.Preheader(l); runs <= maxTrips+1; runs, from = runs+1, l.Latches[0] {
		next := map[ir.Value]ir.Value{}
		for _, phi := range cfg.Phis(l.Header) {
			next[phi] = evaluate(cfg.Incoming(phi, from))
		}
		values = next
		for _, b := range []*ir.Block{l.Header, l.Latches[0]} {
			if t := b.Terminator().Clone(); len(t.Args) > 0 {
				t.Args[0] = evaluate(t.Args[0])
				if to := takenEdge(t); to != nil && !fn.Loops.Holds(l, to) {
					return runs
				}
			}
		}
	}
	return 0
}

// unroll puts copies of the body in a row before the loop. Folding then finds that the last one leaves.
func (e *editor) unroll(fn *flow.Func, l *cfg.Loop, runs int) {
	e.spill(fn, l)
	from := fn.Preheader(l)
	for range runs {
		copies := e.copyBlocks(l.Blocks, map[ir.Value]ir.Value{}, l.Header)
		latch := copies[l.Latches[0]]
		redirect(latch, copies[l.Header], l.Header)
		redirect(from, l.Header, copies[l.Header])
		latch.Terminator().Meta, from = placeOf(latch.Terminator()), latch
	}
}
