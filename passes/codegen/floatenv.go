package codegen

import (
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// floatModes are a thread's rounding mode, its flushing of denormals and its traps. They are reached by
// intrinsics: fegetenv would make every program link libm, and flang cannot assemble inline assembly.
type floatModes struct {
	control ir.Value
	// rounding is that of the x87 unit, which long double uses; it is nil on AArch64.
	rounding ir.Value
}

func readFloatModes(b *emit.Builder, arch platform.Arch) floatModes {
	if arch == platform.AArch64 {
		return floatModes{control: b.External("llvm.read_volatile_register.i64", ir.IntType(64), fpcr(b))}
	}
	slot := b.Slot(ir.IntType(32))
	b.External("llvm.x86.sse.stmxcsr", ir.VoidType(), b.Retype(slot, ir.IntType(8)))
	const firstWithGetRounding = 16
	name := "llvm.get.rounding"
	if b.Module.Version() < firstWithGetRounding {
		name = "llvm.flt.rounds"
	}
	return floatModes{b.Load(slot.Elem, slot, 0), b.External(name, ir.IntType(32))}
}

func (m floatModes) adopt(b *emit.Builder) {
	if m.rounding == nil {
		b.External("llvm.write_register.i64", ir.VoidType(), fpcr(b), m.control)
		return
	}
	b.External("llvm.set.rounding", ir.VoidType(), m.rounding)
	slot := b.Slot(ir.IntType(32))
	b.Store(m.control, slot, 0)
	b.External("llvm.x86.sse.ldmxcsr", ir.VoidType(), b.Retype(slot, ir.IntType(8)))
}

func fpcr(b *emit.Builder) ir.Value {
	return &ir.Const{Typ: &ir.Type{Kind: ir.Other, Text: "metadata"}, Text: b.Patch.Node(`!{!"fpcr"}`)}
}
