// Package variants puts several bodies into one function, among which the environment chooses when it runs.
//
// They stay in the function, where its parameters, its attributes and its debug information hold for all.
package variants

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/ir"
)

// chooser returns the first letter of the variable, which it reads only once.
const chooser = `define internal i8 @polly.variant() nounwind {
entry:
  %known = load atomic i8, PTR @polly.variant.letter monotonic, align 1
  %first = icmp eq i8 %known, 0
  br i1 %first, label %read, label %done
read:
  %text = call PTR @getenv(PTR getelementptr (TEXT, TEXTPTR @polly.variant.name, i64 0, i64 0))
  %unset = icmp eq PTR %text, null
  br i1 %unset, label %done, label %note
note:
  %letter = load i8, PTR %text
  store atomic i8 %letter, PTR @polly.variant.letter monotonic, align 1
  br label %done
done:
  %chosen = phi i8 [ %known, %entry ], [ 0, %read ], [ %letter, %note ]
  ret i8 %chosen
}`

// Merge adds to f the bodies of its variants, by their numbers. All were made from one definition, have names for
// their values, and are of no use afterwards.
func Merge(m *ir.Module, patch *ir.Patch, f *ir.Func, bodies map[int]*ir.Func) {
	if len(bodies) == 0 {
		return
	}
	entry, i8 := &ir.Block{Name: "polly.variant.entry"}, ir.IntType(8)
	letter := &ir.Instr{Op: ir.Call, Name: "polly.variant.chosen", Typ: i8, Call: &ir.CallSite{Callee: addChooser(m, patch)}}
	choice := &ir.Instr{Op: ir.Switch, Typ: ir.VoidType(), Args: []ir.Value{letter}, Targets: f.Blocks[:1:1]}
	shared := takeSlots(f)
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		entry.Append(shared[key])
	}
	for _, variant := range slices.Sorted(maps.Keys(bodies)) {
		body, suffix := bodies[variant], fmt.Sprint(".variant", variant)
		slots := takeSlots(body)
		for _, key := range slices.Sorted(maps.Keys(slots)) {
			// A slot that keeps its name stands for f's own, so the frame does not grow with each variant.
			if slot := slots[key]; shared[key] == nil {
				slot.Name = ir.Spell(ir.Unquote(slot.Name) + suffix)
				entry.Append(slot)
			}
		}
		rename(body, suffix)
		choice.Args = append(choice.Args, ir.IntConst(i8, int64(profile.VariantLetter(variant))))
		choice.Targets, f.Blocks = append(choice.Targets, body.Blocks[0]), append(f.Blocks, body.Blocks...)
	}
	entry.Append(letter)
	entry.Append(choice)
	f.Blocks = slices.Insert(f.Blocks, 0, entry)
}

func addChooser(m *ir.Module, patch *ir.Patch) ir.Value {
	i8 := ir.IntType(8)
	text, pointer := ir.ArrayType(int64(len(profile.VariantVariable)+1), i8), m.PointerTo(i8)
	types := strings.NewReplacer("TEXTPTR", m.PointerTo(text).Text, "TEXT", text.Text, "PTR", pointer.Text)
	patch.Global("polly.variant.name", fmt.Sprintf(`private constant %s c"%s\00"`, text, profile.VariantVariable))
	patch.Allocates = true
	patch.Global("polly.variant.letter", "internal global i8 0")
	patch.Definitions = append(patch.Definitions, ir.Symbol{Name: "polly.variant", Text: types.Replace(chooser)})
	patch.Declare(&ir.Func{Name: "getenv", Result: pointer, Params: []*ir.Param{{Typ: pointer}}})
	return &ir.Global{Name: "polly.variant", Typ: m.PointerTo(ir.FunctionType(i8))}
}

// takeSlots removes the slots of fixed size from the entry block. Two bodies can share one that has the same key:
// the same text, and markers of its lifetime in both or in neither.
func takeSlots(f *ir.Func) map[string]*ir.Instr {
	marked := map[ir.Value]bool{}
	for in := range f.Instrs {
		if effect.IsLifetime(in) {
			marked[alias.Object(in.Args[len(in.Args)-1])] = true
		}
	}
	slots := map[string]*ir.Instr{}
	f.Blocks[0].Instrs = slices.DeleteFunc(f.Blocks[0].Instrs, func(in *ir.Instr) bool {
		if in.Op != ir.Alloca || slices.ContainsFunc(in.Args, func(count ir.Value) bool { _, fixed := ir.IntValue(count); return !fixed }) {
			return false
		}
		in.Records = nil
		slots[fmt.Sprint(in, marked[in])] = in
		return true
	})
	return slots
}

func rename(f *ir.Func, suffix string) {
	for _, block := range f.Blocks {
		block.Name = ir.Spell(ir.Unquote(block.Name) + suffix)
		for _, in := range block.Instrs {
			// Records name values by their old text.
			if in.Records = nil; in.Name != "" {
				in.Name = ir.Spell(ir.Unquote(in.Name) + suffix)
			}
		}
	}
}
