package codegen

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A controlRegister holds floating-point modes: rounding, and flushing of denormals.
// It is reached by assembly, since fegetenv would make every program link libm.
type controlRegister struct {
	bits     int
	get, set string
}

type controlRegisters []controlRegister

// floatControl returns the registers of the target, if it is known.
func floatControl(triple string) (controlRegisters, bool) {
	switch arch, _, _ := strings.Cut(triple, "-"); arch {
	case "x86_64", "i686":
		return controlRegisters{{32, "stmxcsr ($0)", "ldmxcsr ($0)"}, {16, "fnstcw ($0)", "fldcw ($0)"}}, true
	case "aarch64", "arm64":
		return controlRegisters{{64, `mrs x9, fpcr\0Astr x9, [$0]`, `ldr x9, [$0]\0Amsr fpcr, x9`}}, true
	}
	return nil, false
}

func (registers controlRegisters) read(b *emit.Builder) []ir.Value {
	var values []ir.Value
	for _, r := range registers {
		slot := b.Slot(ir.IntType(r.bits))
		assemble(b, r.get, slot)
		values = append(values, b.Load(slot.Elem, slot, 0))
	}
	return values
}

func (registers controlRegisters) write(b *emit.Builder, values []ir.Value) {
	for i, r := range registers {
		slot := b.Slot(ir.IntType(r.bits))
		b.Store(values[i], slot, 0)
		assemble(b, r.set, slot)
	}
}

func assemble(b *emit.Builder, code string, pointer ir.Value) {
	clobbers := "~{memory}"
	if strings.Contains(code, "x9") {
		clobbers += ",~{x9}"
	}
	asm := &ir.Const{Typ: pointer.Type(), Text: `asm sideeffect "` + code + `", "r,` + clobbers + `"`}
	b.Add(&ir.Instr{Op: ir.Call, Args: []ir.Value{pointer}, Call: &ir.CallSite{Callee: asm}})
}
