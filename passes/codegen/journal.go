package codegen

import (
	_ "embed"
	"fmt"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

//go:embed journal.ll
var journalSource string

// A comparison says how the journal compares an element.
type comparison int64

const (
	asBits comparison = iota
	asFloat
	asDouble
	// notAtAll is for temporaries, whose last values new code need not store.
	notAtAll
)

// A journal records the stores of the original while it runs, so that they can be undone and compared.
type journal struct {
	*emit.Builder
	state     *ir.Instr
	functions support
}

// newJournal adds journal.ll to the patch, and starts an empty journal.
func (r *region) newJournal(b *emit.Builder) (*journal, error) {
	r.patch.Synchronizes = true
	i64 := ir.IntType(64)
	pointer, size := r.module.PointerTo(ir.IntType(8)), ir.IntType(r.module.Layout.PointerBits())
	entry := ir.StructType(pointer, pointer, pointer, i64, i64, i64, i64, i64)
	state := ir.StructType(r.module.PointerTo(entry), r.module.PointerTo(i64), i64, i64)
	functions, err := addSupport(b, r.platform, journalSource,
		"JOURNAL", state.Text, "ENTRY", entry.Text, "ERRNO", r.platform.Errno,
		"RESIZE", map[bool]string{true: "trunc", false: "bitcast"}[size.Bits < 64], "SIZE", size.Text,
		"MEMCPY", fmt.Sprintf("llvm.memcpy.%s.%[1]s.i64", emit.Suffix(pointer)), "MEMSET", "llvm.memset."+emit.Suffix(pointer)+".i64",
		"NOMEMORY", cString(b, "polly-go: self-check: out of memory\n").Ref(),
	)
	j := &journal{Builder: b, state: b.Slot(state), functions: functions}
	b.Store(ir.Zero(state), j.state, 0)
	return j, err
}

// A written thing is what the journal is told of before a store.
type written struct {
	// object is what elements are counted from, and name what the user calls it.
	address, object ir.Value
	name            string
	bytes           ir.Value
	// elem is the type of the elements.
	elem      *ir.Type
	temporary bool
}

// note records what is about to be written; where starts the message about a difference.
func (j *journal) note(w written, where string) {
	how, value := map[string]comparison{"float": asFloat, "double": asDouble}[w.elem.Text], "%#llx"
	if how != asBits {
		value = "%.17g"
	}
	if w.temporary {
		how = notAtAll
	}
	message := fmt.Sprintf("%s element %%lld of %s is %s, but the original loops give %[3]s\n", literal(where), literal(w.name), value)
	i8 := ir.IntType(8)
	j.Call(j.functions["note"], j.state, j.Retype(w.address, i8), w.bytes, word(max(1, min(j.Module.Layout.SizeOf(w.elem), 8))),
		word(int64(how)), j.Retype(w.object, i8), cString(j.Builder, message))
}

func (j *journal) undo() { j.Call(j.functions["undo"], j.state) }

// compare stops the program if ran is true and memory is not as the original left it. It ends the journal.
func (j *journal) compare(ran ir.Value) { j.Call(j.functions["compare"], j.state, ran) }
