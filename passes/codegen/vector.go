package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A laneMask has the lanes of a vector that run; nil bits stand for all.
type laneMask struct {
	bits ir.Value
	// mayBeEmpty is set where data decides. At the end of a loop at least the first lane runs.
	mayBeEmpty bool
}

func (p place) mask() laneMask {
	if v := p.vector(); v != nil {
		return laneMask{bits: v.mask}
	}
	return laneMask{}
}

type edge struct{ from, to *ir.Block }

// vectorBody emits the body for all lanes at once. Branches become masks, and values that are
// the same in all lanes stay scalars.
func (x *instance) vectorBody() {
	blocks := x.site.Stmt.Body.Blocks
	entering, taken := map[*ir.Block]ir.Value{}, map[edge]ir.Value{}
	for i, block := range blocks {
		mask := x.at.mask()
		if i > 0 && i < len(blocks)-1 {
			mask = laneMask{entering[block], true}
		}
		for _, in := range block.Instrs[:len(block.Instrs)-1] {
			x.locateAt(in)
			switch access := x.exactAccess(in); {
			case access >= 0:
				x.values[in] = x.access(access, x.site.Accesses[access], mask)
			case in.Op == ir.Phi:
				v := x.wide(in.Args[0])
				for j := 1; j < len(in.Args); j++ {
					v = x.Select(taken[edge{in.Targets[j], block}], x.wide(in.Args[j]), v)
				}
				x.values[in] = v
			case cost.IsLibraryRoot(x.site.Stmt, in):
				x.values[in] = x.root(in, mask)
			default:
				c := x.vectorOf(in, mask)
				x.values[in] = x.compute(c)
				x.quiet[x.values[in]] = x.quiet[c]
			}
		}
		branch := block.Terminator()
		for j, next := range branch.Targets {
			lanes := x.lanesTaking(branch, j, mask)
			taken[edge{block, next}] = x.union(taken[edge{block, next}], lanes)
			entering[next] = x.union(entering[next], lanes)
		}
	}
}

func (x *instance) lanesTaking(branch *ir.Instr, target int, mask laneMask) ir.Value {
	cond := x.wide(emit.Truth(true))
	if len(branch.Args) > 0 {
		if cond = x.wide(branch.Args[0]); target == 1 {
			cond = x.Not(cond)
		}
	}
	return x.Both(mask.bits, cond)
}

func (x *instance) union(lanes, more ir.Value) ir.Value {
	if lanes == nil {
		return more
	}
	return x.Binary(ir.Or, lanes, more)
}

func (x *instance) wide(v ir.Value) ir.Value { return x.Splat(x.value(v), x.at.width()) }

// vectorOf returns the copy of a computation, on vectors unless it is the same in all lanes.
func (x *instance) vectorOf(in *ir.Instr, mask laneMask) *ir.Instr {
	c := x.copyOf(in)
	guarded := mask.bits != nil && mayTrap(in)
	if !guarded && (!mask.mayBeEmpty || !needsSilence(in, mask)) && !slices.ContainsFunc(c.Args, func(v ir.Value) bool { return v.Type().Kind == ir.Vector }) {
		if c.Call != nil {
			// Its lanes may all be off, and then an operand can be poison.
			c.Call.ArgAttrs, c.Call.ResultAttrs = nil, nil
		}
		return c
	}
	c.Typ = ir.VectorType(int64(x.at.width()), in.Typ)
	name, _ := cost.Elementwise(in)
	for i, arg := range in.Args {
		if name != "llvm.abs" || i == 0 {
			c.Args[i] = x.wide(arg)
		}
	}
	if guarded {
		c.Args[1] = x.Select(mask.bits, c.Args[1], x.wide(ir.IntConst(in.Typ, 1)))
	}
	if c.Call != nil {
		c.Call = &ir.CallSite{Callee: x.Address(x.Declare(name+"."+emit.Suffix(c.Typ), c.Typ, false, c.Args...))}
	}
	x.silence(c, in, mask)
	return c
}

// root takes the square roots of all lanes at once. If one has none, the library is called to set errno.
func (x *instance) root(call *ir.Instr, mask laneMask) ir.Value {
	v := x.wide(call.Args[0])
	if mask.bits != nil {
		v = x.Fence(x.Select(mask.bits, v, ir.Zero(v.Type())))
	}
	// The root of a NaN raises nothing, but a comparison for order would. So the sign is read from the bits.
	bits := x.Cast(ir.BitCast, v, emit.Shaped(ir.IntType(call.Typ.Bits), v.Type()))
	infinity := map[int]int64{32: -1 << 23, 64: -1 << 52}[call.Typ.Bits]
	negative := x.Compare("slt", x.Binary(ir.Add, bits, x.wide(ir.IntConst(emit.Scalar(bits.Type()), -1))), x.wide(ir.IntConst(emit.Scalar(bits.Type()), infinity)))
	x.If(x.Any(x.Freeze(negative)), func() {
		failing := x.copyOf(call)
		failing.Args[0] = &ir.Const{Typ: call.Typ, Text: "-1.0"}
		x.Add(failing)
	}, nil)
	return x.Intrinsic("llvm.sqrt."+emit.Suffix(v.Type()), v.Type(), v)
}

func mayTrap(in *ir.Instr) bool {
	if in.Op != ir.SDiv && in.Op != ir.UDiv && in.Op != ir.SRem && in.Op != ir.URem {
		return false
	}
	divisor, constant := ir.IntValue(in.Args[1])
	return !constant || divisor == 0 || divisor == -1
}
