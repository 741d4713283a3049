package codegen

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// inLanes emits the instructions of a block, but for its terminator, for the lanes of mask.
func (x *instance) inLanes(instrs []*ir.Instr, mask laneMask) {
	for _, in := range instrs[:len(instrs)-1] {
		x.locateAt(in)
		x.values[in] = x.inLanesOf(in, mask)
	}
}

func (x *instance) inLanesOf(in *ir.Instr, mask laneMask) ir.Value {
	if access := x.exactAccess(in); access >= 0 {
		return x.access(access, x.site.Accesses[access], mask)
	}
	switch in.Op {
	case ir.Load:
		return x.gather(in, mask)
	case ir.Store:
		x.store(x.cellAt(in, in.Args[1]), x.value(in.Args[0]), mask, nil)
		return nil
	case ir.ExtractValue, ir.ExtractElement:
		if parts := x.parts[in.Args[0]]; parts != nil {
			return parts[spmd.PartOf(in)]
		}
		return x.Add(x.copyOf(in))
	default:
	}
	c := x.copyOf(in)
	switch {
	case spmd.IsPair(in.Typ):
		x.parts[in] = x.pairs(c, mask)
		return nil
	case !slices.ContainsFunc(c.Args, isVector):
		if effect.Intrinsic(c) != "" {
			// Its lanes may all be off, and then an operand can be poison.
			c.Call.ArgAttrs, c.Call.ResultAttrs = nil, nil
		}
		return x.compute(c)
	case cost.IsLibraryRoot(x.site.Stmt, in):
		return x.root(c, mask)
	case cost.RoundingOf(in) != "":
		return x.nearestInteger(c, mask)
	case hasVectorForm(x.site.Stmt, in) && !x.shiftsThroughFloats(c):
		x.widen(c, in, mask)
		v := x.compute(c)
		x.quiet[v] = x.quiet[c]
		return v
	case hasLibraryForm(in) && mask.bits == nil && !x.selfCheck:
		return x.fromLibrary(c)
	}
	return x.oneByOne(c, mask)
}

func (x *instance) oneByOne(c *ir.Instr, mask laneMask) ir.Value {
	return x.laneByLane(c, mask, c.Typ, func(result ir.Value) []ir.Value { return []ir.Value{result} })[0]
}

// nearestInteger rounds all lanes at once if all are small. What becomes of others is up to the library.
func (x *instance) nearestInteger(call *ir.Instr, mask laneMask) ir.Value {
	v, narrow := x.wide(call.Args[0]), ir.IntType(32)
	if mask.bits != nil {
		v = x.Fence(x.Select(mask.bits, v, ir.Zero(v.Type())))
	}
	// A comparison for order would raise "invalid" on a NaN even where the library does not.
	word := ir.IntType(v.Type().Elem.Bits)
	limit := map[int]int64{32: int64(math.Float32bits(1 << 30)), 64: int64(math.Float64bits(1 << 30))}[word.Bits]
	magnitude := x.Cast(ir.BitCast, x.Intrinsic("llvm.fabs."+emit.Suffix(v.Type()), v.Type(), v), emit.Shaped(word, v.Type()))
	large := x.Any(x.Freeze(x.Compare("sge", magnitude, x.wide(ir.IntConst(word, limit)))))
	return x.Choose(large, func() ir.Value { return x.oneByOne(call, mask) }, func() ir.Value {
		rounded := x.Intrinsic("llvm."+cost.RoundingOf(call)+"."+emit.Suffix(v.Type()), v.Type(), x.Fence(v))
		return x.Cast(ir.SExt, x.Cast(ir.FPToSI, rounded, emit.Shaped(narrow, v.Type())), emit.Shaped(call.Typ, v.Type()))
	})
}

// pairs returns the real and the imaginary parts of what a call gives.
func (x *instance) pairs(call *ir.Instr, mask laneMask) []ir.Value {
	elem := call.Typ.Elem
	if call.Typ.Kind == ir.Struct {
		elem = call.Typ.Fields[0]
	}
	split := func(pair ir.Value) (parts []ir.Value) {
		for i := range 2 {
			if isVector(pair) {
				parts = append(parts, x.Extract(pair, i))
			} else {
				parts = append(parts, x.Add(&ir.Instr{Op: ir.ExtractValue, Typ: elem, Args: []ir.Value{pair}, Indices: []int64{int64(i)}}))
			}
		}
		return parts
	}
	if !slices.ContainsFunc(call.Args, isVector) {
		return split(x.Add(call))
	}
	return x.laneByLane(call, mask, elem, split)
}

// libraryBytes is the widest vector that all vector math libraries take.
const libraryBytes = 32

// fromLibrary runs a call on vectors that are as wide as a library takes them.
func (x *instance) fromLibrary(call *ir.Instr) ir.Value {
	width := x.at.width()
	count := min(width, libraryBytes*8/call.Typ.Bits)
	if width%count != 0 {
		count = width
	}
	t := ir.VectorType(int64(count), call.Typ)
	var results []ir.Value
	for first := 0; first < width; first += count {
		var args []ir.Value
		for _, arg := range call.Args {
			args = append(args, x.Pick(x.wide(arg), sequence(count, func(i int) int { return first + i })))
		}
		result := x.External("llvm."+effect.Intrinsic(call)+"."+emit.Suffix(t), t, args...)
		result.Flags, results = call.Flags, append(results, result)
	}
	return x.Pick(x.Concat(results), sequence(width, func(i int) int { return i }))
}

func hasVectorForm(st *scop.Stmt, in *ir.Instr) bool {
	_, elementwise := cost.Elementwise(in)
	// frem is a library call, which a vector library may round otherwise.
	return in.Call == nil && in.Op != ir.FRem || elementwise || cost.IsLibraryRoot(st, in)
}

// hasLibraryForm reports whether LLVM hands the vector form of in to the library that -fveclib names.
// Without one it calls the scalar function for each lane.
func hasLibraryForm(in *ir.Instr) bool {
	return slices.Contains([]string{"exp", "exp2", "log", "log2", "log10", "sin", "cos", "pow"}, effect.Intrinsic(in))
}

func (x *instance) wide(v ir.Value) ir.Value { return x.Splat(v, x.at.width()) }

// widen makes c, the copy of in, work on vectors.
func (x *instance) widen(c, in *ir.Instr, mask laneMask) {
	c.Typ = ir.VectorType(int64(x.at.width()), in.Typ)
	name := effect.Intrinsic(in)
	for i, arg := range c.Args {
		if in.Op != ir.GetElementPtr && (name != "abs" || i == 0) {
			c.Args[i] = x.wide(arg)
		}
	}
	if mask.bits != nil && mayTrap(in) {
		c.Args[1] = x.Select(mask.bits, c.Args[1], x.wide(ir.IntConst(in.Typ, 1)))
	}
	if c.Call != nil {
		c.Call = &ir.CallSite{Callee: x.Address(x.Declare("llvm."+name+"."+emit.Suffix(c.Typ), c.Typ, false, c.Args...))}
	}
	x.silence(c, in, mask)
}

// laneByLane runs c, whose operands may be vectors, once for each lane of mask and in their order.
// It returns a vector for each of the values of type elem that split takes from the result.
func (x *instance) laneByLane(c *ir.Instr, mask laneMask, elem *ir.Type, split func(ir.Value) []ir.Value) []ir.Value {
	vector := ir.VectorType(int64(x.at.width()), elem)
	results := []variable{newVariable(x.Builder, ir.Zero(vector))}
	if spmd.IsPair(c.Typ) {
		results = append(results, newVariable(x.Builder, ir.Zero(vector)))
	}
	hints := []string{x.hint("isvectorized", "i32 1")}
	if mask.bits != nil {
		hints = append(hints, x.hint("unroll.disable", ""))
	}
	x.Loop(emit.Number(0), emit.Number(vector.Len-1), 1, hints, func(lane emit.Int) {
		element := func(v ir.Value) ir.Value {
			return x.Add(&ir.Instr{Op: ir.ExtractElement, Typ: v.Type().Elem, Args: []ir.Value{v, x.Value(lane)}})
		}
		on := emit.Truth(true)
		if mask.bits != nil {
			on = element(mask.bits)
		}
		x.If(on, func() {
			for i, arg := range c.Args {
				if isVector(arg) {
					c.Args[i] = element(arg)
				}
			}
			for i, part := range split(x.Add(c)) {
				results[i].set(x.Add(&ir.Instr{Op: ir.InsertElement, Typ: vector, Args: []ir.Value{results[i].get(), part, x.Value(lane)}}))
			}
		}, nil)
	})
	var vectors []ir.Value
	for _, result := range results {
		vectors = append(vectors, result.get())
	}
	return vectors
}

// root takes the square roots of all lanes at once. If one has none, the library is called to set errno.
func (x *instance) root(call *ir.Instr, mask laneMask) ir.Value {
	v := call.Args[0]
	if mask.bits != nil {
		v = x.Fence(x.Select(mask.bits, v, ir.Zero(v.Type())))
	}
	// The root of a NaN raises nothing, but a comparison for order would. So the sign is read from the bits.
	word := ir.IntType(call.Typ.Bits)
	negativeInfinity := map[int]int64{32: -1 << 23, 64: -1 << 52}[word.Bits]
	bits := x.Binary(ir.Sub, x.Cast(ir.BitCast, v, emit.Shaped(word, v.Type())), x.wide(ir.IntConst(word, 1)))
	x.Rarely(x.Any(x.Freeze(x.Compare("slt", bits, x.wide(ir.IntConst(word, negativeInfinity))))), func() {
		call.Args[0] = &ir.Const{Typ: call.Typ, Text: "-1.0"}
		x.Add(call)
	})
	return x.Intrinsic("llvm.sqrt."+emit.Suffix(v.Type()), v.Type(), v)
}

func mayTrap(in *ir.Instr) bool {
	if in.Op != ir.SDiv && in.Op != ir.UDiv && in.Op != ir.SRem && in.Op != ir.URem {
		return false
	}
	divisor, constant := ir.IntValue(in.Args[1])
	return !constant || divisor == 0 || divisor == -1
}
