package codegen

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// Self-checks, trials and profiles need some support at run time, and a user's link line must not change.
// So that support is written in IR, and goes into each file that uses it.
//
// Its pointers are typed, as LLVM 14 wants them, and are rewritten for later versions. Words in capitals are replaced.

var (
	typedPointer = regexp.MustCompile(`\w+\*+`)
	irComment    = regexp.MustCompile(`(?m)^ *;.*\n`)
	irSymbol     = regexp.MustCompile(`(?ms)^declare .*?$|^@.*?$|^define .*?^}`)
)

// support holds the functions of such a text, by the last part of their names.
type support map[string]*ir.Func

// addSupport adds a text to the patch. The words come in pairs: one in capitals, and what it stands for.
func addSupport(b *emit.Builder, p platform.Platform, text string, words ...string) (support, error) {
	b.Patch.Allocates = true
	text = irComment.ReplaceAllString(text, "")
	if b.Module.PointerTo(ir.IntType(8)).Elem == nil {
		text = typedPointer.ReplaceAllString(text, "ptr")
	}
	text = strings.NewReplacer(append(words,
		"ATTRS", header(b.Patch, p.Inherited, "noinline").String(), "INLINE", header(b.Patch, p.Inherited, "alwaysinline").String(),
	)...).Replace(text)
	functions := support{}
	for _, symbol := range irSymbol.FindAllString(text, -1) {
		if name, definition, _ := strings.Cut(symbol, " = "); symbol[0] == '@' {
			b.Patch.Global(name[1:], definition)
			continue
		}
		f, err := b.Module.ParseFunc(symbol)
		if err != nil {
			return nil, err
		}
		if functions[f.Name[strings.LastIndexByte(f.Name, '.')+1:]] = f; len(f.Blocks) == 0 {
			b.Patch.Declare(f)
		} else {
			b.Patch.Define(f)
		}
	}
	return functions, nil
}

// cString returns a constant pointer to a text.
func cString(b *emit.Builder, s string) ir.Value {
	hash := fnv.New64a()
	fmt.Fprint(hash, s)
	name, t := fmt.Sprintf("polly.text.%x", hash.Sum64()), ir.ArrayType(int64(len(s)+1), ir.IntType(8))
	b.Patch.Global(name, fmt.Sprintf("private constant %s c%s", t, ir.Quote(s+"\x00")))
	pointer := b.Module.PointerTo(ir.IntType(8))
	return &ir.Const{Typ: pointer, Text: fmt.Sprintf("bitcast (%s @%s to %s)", b.Module.PointerTo(t), name, pointer)}
}

// literal keeps printf from reading anything into a text.
func literal(s string) string { return strings.ReplaceAll(s, "%", "%%") }

// addGlobal defines a variable that starts as zero, and returns its address.
func addGlobal(b *emit.Builder, name, kind string, t *ir.Type) ir.Value {
	b.Patch.Global(name, fmt.Sprintf("%s global %s zeroinitializer, align 8", kind, t))
	return &ir.Global{Name: name, Typ: b.Module.PointerTo(t)}
}
