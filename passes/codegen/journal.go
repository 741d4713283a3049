package codegen

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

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
	state *ir.Instr
	// functions are those of journal.ll, by the last part of their names.
	functions map[string]*ir.Func
}

var (
	typedPointer = regexp.MustCompile(`\w+\*+`)
	irComment    = regexp.MustCompile(`(?m)^ *;.*\n`)
)

// newJournal adds the functions of journal.ll to the patch, and starts an empty journal.
func (r *region) newJournal(b *emit.Builder) (*journal, error) {
	r.patch.Allocates, r.patch.Synchronizes = true, true
	j := &journal{Builder: b, functions: map[string]*ir.Func{}}
	i8, i32, i64 := ir.IntType(8), ir.IntType(32), ir.IntType(64)
	pointer, size := r.module.PointerTo(i8), ir.IntType(r.module.Layout.PointerBits())
	entry := ir.StructType(pointer, pointer, pointer, i64, i64, i64, i64, i64)
	state := ir.StructType(r.module.PointerTo(entry), r.module.PointerTo(i64), i64, i64)
	declare := func(name string, result *ir.Type, params ...*ir.Type) string {
		var args []ir.Value
		for _, t := range params {
			args = append(args, ir.Zero(t))
		}
		return b.Declare(name, result, name == "dprintf", args...).Name
	}
	declare("dprintf", i32, i32, pointer)
	declare("abort", ir.VoidType())
	declare("realloc", pointer, pointer, size)
	declare("free", ir.VoidType(), pointer)
	text := irComment.ReplaceAllString(journalSource, "")
	if pointer.Elem == nil {
		text = typedPointer.ReplaceAllString(text, "ptr")
	}
	text = strings.NewReplacer(
		"JOURNAL", state.Text, "ENTRY", entry.Text, "ATTRS", r.header(r.platform.Inherited).String(),
		"RESIZE", map[bool]string{true: "trunc", false: "bitcast"}[size.Bits < 64], "SIZE", size.Text,
		"ERRNO", declare(r.platform.Errno, r.module.PointerTo(i32)),
		"MEMCPY", declare(fmt.Sprintf("llvm.memcpy.%s.%[1]s.i64", emit.Suffix(pointer)), ir.VoidType(), pointer, pointer, i64, ir.IntType(1)),
		"MEMSET", declare(fmt.Sprintf("llvm.memset.%s.i64", emit.Suffix(pointer)), ir.VoidType(), pointer, i8, i64, ir.IntType(1)),
		"NOMEMORY", j.text("polly-go: self-check: out of memory\n").Ref(),
	).Replace(text)
	for _, definition := range strings.SplitAfter(text, "\n}\n") {
		if definition = strings.TrimSpace(definition); definition == "" {
			continue
		}
		f, err := r.module.ParseFunc(definition)
		if err != nil {
			return nil, err
		}
		r.patch.Define(f)
		j.functions[strings.TrimPrefix(f.Name, "polly.check.")] = f
	}
	j.state = b.Slot(state)
	b.Store(ir.Zero(state), j.state, 0)
	return j, nil
}

// text returns a constant pointer to a C string.
func (j *journal) text(s string) ir.Value {
	hash := fnv.New64a()
	fmt.Fprint(hash, s)
	name, t := fmt.Sprintf("polly.check.text.%x", hash.Sum64()), ir.ArrayType(int64(len(s)+1), ir.IntType(8))
	j.Patch.Global(name, fmt.Sprintf("private constant %s c%s", t, ir.Quote(s+"\x00")))
	pointer := j.Module.PointerTo(ir.IntType(8))
	return &ir.Const{Typ: pointer, Text: fmt.Sprintf("bitcast (%s @%s to %s)", j.Module.PointerTo(t), name, pointer)}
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
	escape := strings.NewReplacer("%", "%%").Replace
	message := fmt.Sprintf("%s element %%lld of %s is %s, but the original loops give %[3]s\n", escape(where), escape(w.name), value)
	i8 := ir.IntType(8)
	j.Call(j.functions["note"], j.state, j.Retype(w.address, i8), w.bytes, word(max(1, min(j.Module.Layout.SizeOf(w.elem), 8))),
		word(int64(how)), j.Retype(w.object, i8), j.text(message))
}

func (j *journal) undo() { j.Call(j.functions["undo"], j.state) }

// compare stops the program if ran is true and memory is not as the original left it. It ends the journal.
func (j *journal) compare(ran ir.Value) { j.Call(j.functions["compare"], j.state, ran) }
