package codegen

import (
	"fmt"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// counters adds to the patch the two counts of -instrument, and a destructor that prints them.
func (r *region) counters(stem string) (optimized, original ir.Value) {
	i64 := ir.IntType(64)
	global := func(suffix string, t *ir.Type, text string) ir.Value {
		name := suffixed(stem, suffix)
		r.patch.Global(name, text)
		return &ir.Global{Name: name, Typ: r.module.PointerTo(t)}
	}
	optimized, original = global(".optimized", i64, "internal global i64 0, align 8"), global(".original", i64, "internal global i64 0, align 8")
	r.patch.Allocates = true

	text := "polly-go: " + literal(ir.Unquote(r.caller.Name)) + " optimized=%llu original=%llu\n\x00"
	t := ir.ArrayType(int64(len(text)), ir.IntType(8))
	format := global(".format", t, fmt.Sprintf("private constant %s c%s", t, ir.Quote(text)))

	report := &ir.Func{Name: suffixed(stem, ".report"), Prefix: ir.Attrs{"internal"}, Result: ir.VoidType()}
	b := emit.New(r.module, r.patch, report, nil, namePrefix)
	b.Enter(b.NewBlock("entry"))
	stderr := ir.IntConst(ir.IntType(32), 2)
	format = b.Retype(format, ir.IntType(8))
	b.Call(b.Declare("dprintf", ir.IntType(32), true, stderr, format), stderr, format, b.Load(i64, optimized, 0), b.Load(i64, original, 0))
	b.Return()
	r.patch.Define(report)
	r.patch.Destructors = append(r.patch.Destructors, report.Name)
	return optimized, original
}
