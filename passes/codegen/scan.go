package codegen

import (
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// defineScans runs the scans that e needs and that have not run yet, and names their results.
func (f *frame) defineScans(e *scop.Expr, context isl.Set) {
	if e == nil {
		return
	}
	if e.Op != scop.OpLeast && e.Op != scop.OpGreatest {
		for _, arg := range e.Args {
			f.defineScans(arg, context)
		}
		return
	}
	if _, done := f.names[e.Key()]; done {
		return
	}
	s := e.Scan()
	t := ir.IntType(s.Bits)
	less, most, fewest := "ult", int64(-1), int64(0)
	if s.Signed {
		less, most, fewest = "slt", 1<<(s.Bits-1)-1, -1<<(s.Bits-1)
	}
	least, greatest := newVariable(f.Builder, ir.IntConst(t, most)), newVariable(f.Builder, ir.IntConst(t, fewest))
	f.eachInteger(s, context, func(v ir.Value) {
		low, high := least.get(), greatest.get()
		least.set(f.Select(f.Compare(less, v, low), v, low))
		greatest.set(f.Select(f.Compare(less, high, v), v, high))
	})
	none := f.Compare(less, greatest.get(), least.get())
	f.names[s.Expr(scop.OpLeast).Key()] = f.Integer(f.Select(none, ir.Zero(t), least.get()), !s.Signed)
	f.names[s.Expr(scop.OpGreatest).Key()] = f.Integer(f.Select(none, ir.Zero(t), greatest.get()), !s.Signed)
}

// eachInteger emits the loops of a scan.
func (f *frame) eachInteger(s scop.Scan, context isl.Set, visit func(ir.Value)) {
	var strides, lasts []emit.Int
	for dim, stride := range s.Strides {
		strides = append(strides, f.eval(stride, context))
		lasts = append(lasts, f.Sum(f.Clamp(f.eval(s.Counts[dim], context), parameterBits), emit.Number(-1)))
	}
	var walk func(dim int, at ir.Value)
	walk = func(dim int, at ir.Value) {
		if dim == len(strides) {
			visit(f.integerAt(s, at))
			return
		}
		f.Loop(emit.Number(0), lasts[dim], 1, nil, func(x emit.Int) { walk(dim+1, f.Advance(at, f.WrappingProduct(x, strides[dim]))) })
	}
	walk(0, f.Advance(f.value(s.Base), f.eval(s.Offset, context)))
}

func (f *frame) integerAt(s scop.Scan, at ir.Value) ir.Value {
	var v ir.Value = f.Load(ir.IntType(s.Bits), at, 1)
	if s.Minus != 0 {
		v = f.Binary(ir.Sub, v, f.Load(v.Type(), f.Advance(at, emit.Number(s.Minus)), 1))
	}
	// A scan may pass over memory that nothing has set.
	return f.Freeze(v)
}

// firstInteger returns what gives an invariant that has a Result: a scan of just one integer.
func (f *frame) firstInteger(result *scop.Expr) func() ir.Value {
	s := result.Scan()
	offset := f.eval(s.Offset, f.anything())
	return func() ir.Value { return f.integerAt(s, f.Advance(f.value(s.Base), offset)) }
}
