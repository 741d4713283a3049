package scev

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// counted rewrites the exit test of a loop whose step is a parameter, such as i·step < n, as a bound
// on its counter. It takes the step to be positive.
func (e *Evolution) counted(t Test, from *ir.Block) Test {
	gap := t.A
	switch t.Op {
	case Not:
		return e.counted(Test{t.Args[0], t.Premises}, from).negate()
	case Below:
		gap, t.Premises = t.B.Sub(t.A).Plus(-1), t.needing(t.A, Range{0, Huge})
	case NonNegative, Zero:
	default:
		return t
	}
	counter := e.Counter(e.Func.Loops.Of(from))
	slope, first := gap.Coefficient(counter), gap.Substitute(counter, Poly{})
	if slope.IsConst() || !slope.Invariant() || !first.Invariant() {
		return t
	}
	step := slope.Positive()
	rising := step.Equal(slope)
	if rising {
		if first = first.Scale(-1); t.Op != Zero {
			first = first.Plus(-1)
		}
	}
	last, premises, ok := e.quotient(first, step, t.Op == Zero, from)
	switch premises = t.with(premises); {
	case !ok:
		return unknown()
	case t.Op == Zero:
		return Test{equal(counter.Poly(), last), premises}
	case rising:
		return Test{AtLeast(last, counter.Poly()).Negate(), premises}
	}
	return Test{AtLeast(last, counter.Poly()), premises}
}

// quotient returns ⌊p / divisor⌋ for invariants, on the premise that the divisor is positive and,
// if exact, leaves no remainder. The block from has all that they depend on.
func (e *Evolution) quotient(p, divisor Poly, exact bool, from *ir.Block) (Poly, Premises, bool) {
	premises := Premises{}.needing(divisor, Range{1, Huge})
	whole, rest := p.DivMod(divisor)
	if rest.IsZero() || !exact && rest.Equal(Const(-1)) {
		return whole.Add(rest), premises, true
	}
	key := "quotient " + rest.Key() + " by " + divisor.Key()
	if e.numbers[key] == nil {
		r, ok := e.newRecipe(slices.Concat(rest.Factors(), divisor.Factors()), from)
		if !ok {
			return Poly{}, premises, false
		}
		e.numbered(key, r.divide(rest, divisor)).Recipe = r.instrs
		e.enrol(r.instrs, e.numbers[key])
	}
	// The guard checks the result, so the recipe may overflow or round either way.
	q := e.param(e.numbers[key], false).Poly()
	remainder := rest.Sub(q.Mul(divisor))
	if exact {
		return whole.Add(q), premises.needing(remainder, Range{}), true
	}
	return whole.Add(q), premises.needing(remainder, Range{0, Huge}).needing(divisor.Sub(remainder), Range{1, Huge}), true
}

// A recipe is a list of new instructions for the end of a block, as yet without names, that can never trap.
type recipe struct {
	instrs   []*ir.Instr
	block    *ir.Block
	operands map[*Atom]ir.Value
}

// newRecipe starts one on some parameters: at the region's entry if they are known there, else in the given block.
func (e *Evolution) newRecipe(params []*Atom, inner *ir.Block) (*recipe, bool) {
	r := &recipe{block: e.Region.Entry, operands: map[*Atom]ir.Value{}}
	for _, a := range params {
		if a.Kind != Param || a.Class.Recipe != nil {
			return nil, false
		}
		if r.operands[a] = a.Class.Value; a.Class.Outside {
			continue
		}
		i := slices.IndexFunc(a.Class.Members, func(in *ir.Instr) bool { return e.Func.Dominates(in.Block, inner) })
		if i < 0 {
			return nil, false
		}
		r.block, r.operands[a] = inner, a.Class.Members[i]
	}
	return r, true
}

// enrol makes invariants of the instructions of a recipe inside the region. The last gives the result.
func (e *Evolution) enrol(instrs []*ir.Instr, result *Class) {
	for _, in := range instrs {
		if e.Inside(in) {
			if e.classes[in] = result; in != result.Value {
				e.classes[in] = e.numbered(fmt.Sprint("step ", len(e.numbers)), in)
			}
			e.classes[in].Members = []*ir.Instr{in}
		}
	}
}

func (r *recipe) add(op ir.Opcode, args ...ir.Value) *ir.Instr {
	in := &ir.Instr{Op: op, Typ: ir.IntType(64), Args: args, Block: r.block}
	r.instrs = append(r.instrs, in)
	return in
}

func (r *recipe) divide(p, divisor Poly) ir.Value {
	d, one := r.add(ir.Freeze, r.poly(divisor)), ir.IntConst(ir.IntType(64), 1)
	positive := r.add(ir.ICmp, d, one)
	positive.Typ, positive.Pred = ir.IntType(1), "sgt"
	return r.add(ir.SDiv, r.poly(p), r.add(ir.Select, positive, d, one))
}

func (r *recipe) poly(p Poly) ir.Value {
	var sum ir.Value = ir.IntConst(ir.IntType(64), 0)
	for _, t := range p.Terms {
		var product ir.Value = ir.IntConst(ir.IntType(64), t.Coef)
		for _, a := range t.Atoms {
			product = r.add(ir.Mul, product, r.param(a))
		}
		sum = r.add(ir.Add, sum, product)
	}
	return sum
}

func (r *recipe) param(a *Atom) ir.Value {
	switch v := r.operands[a]; {
	case v.Type().Kind == ir.Pointer:
		return r.add(ir.PtrToInt, v)
	case v.Type().Bits == 64:
		return v
	case a.Unsigned:
		return r.add(ir.ZExt, v)
	default:
		return r.add(ir.SExt, v)
	}
}

// chunk recognizes min(size, left) in a loop that takes that much from left each time, as Rust's
// chunks does. The model takes every chunk to be whole.
func (e *Evolution) chunk(v ir.Value) (size ir.Value, left *ir.Instr) {
	call, ok := v.(*ir.Instr)
	if !ok || effect.Intrinsic(call) != "umin" || !e.Inside(call) {
		return nil, nil
	}
	for i, arg := range call.Args {
		phi, ok := arg.(*ir.Instr)
		if !ok || phi.Op != ir.Phi || !e.Inside(phi) || e.Func.Loops.Headed(phi.Block) == nil || e.ClassOf(call.Args[1-i]) == nil {
			continue
		}
		next, ok := cfg.Incoming(phi, e.Func.Loops.Of(phi.Block).Latches[0]).(*ir.Instr)
		if ok && next.Op == ir.Sub && next.Args[0] == phi && next.Args[1] == call {
			return call.Args[1-i], phi
		}
	}
	return nil, nil
}

// wholeChunk describes the same minimum where what is left is computed, as length - i*size. That is no affine
// function, so the model loses nothing by taking it to be the greater.
func (e *Evolution) wholeChunk(a, b Expr) (Expr, bool) {
	size, left := a, b
	if !size.Invariant() {
		size, left = b, a
	}
	takesSize := func(counter *Atom) bool {
		return counter.Kind == Counter && left.Coefficient(counter).Scale(-1).Equal(size.Poly)
	}
	if !size.Invariant() || size.IsConst() || !slices.ContainsFunc(left.Factors(), takesSize) {
		return Expr{}, false
	}
	size.Premises = size.with(left.Premises).needing(left.Sub(size.Poly), Range{0, Huge})
	return size, true
}
