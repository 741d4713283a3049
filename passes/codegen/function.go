package codegen

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// namePrefix starts the names of new values and blocks.
const namePrefix = "pg."

// generatedMark is the attribute that keeps new functions from being optimized again.
const generatedMark = `"polly-go-generated"`

// startFunction returns a builder in the entry block of a new internal function, which the patch
// gets with the others of the region.
func (r *region) startFunction(name string, result *ir.Type, attrs ir.Attrs) (*emit.Builder, *debugScope) {
	// Inlined, the guard would burden the small sizes that run the original.
	f := &ir.Func{Name: name, Prefix: ir.Attrs{"internal"}, Result: result, Attrs: header(r.patch, attrs, "noinline")}
	r.functions = append(r.functions, f)
	b := emit.New(r.module, r.patch, f, nil, namePrefix)
	b.Enter(b.NewBlock("entry"))
	debug := newDebugScope(r, f)
	b.Location = debug.base
	return b, debug
}

// header returns what follows the parameters of a new function with the given attributes.
func header(patch *ir.Patch, attrs ir.Attrs, inlining string) ir.Attrs {
	group := slices.Concat(ir.Attrs{inlining, generatedMark}, attrs.Without("section", "partition"))
	placement := slices.DeleteFunc(slices.Clone(attrs), group.Has)
	return append(ir.Attrs{patch.Group(group)}, placement...)
}

// firstWithoutGathers is the version of LLVM from which x86 code can be asked to have none.
const firstWithoutGathers = 18

// attributes returns those of the functions that hold the loops.
func (l *lowering) attributes() ir.Attrs {
	attrs := l.platform.At(l.level)
	if l.target.Masks && l.module.Version() >= firstWithoutGathers {
		// LLVM would turn jammed rows into gathers, which are slower than the loads that they replace.
		attrs = platform.WithFeatures(attrs, "+prefer-no-gather,+prefer-no-scatter")
	}
	return append(slices.Clip(attrs), `"min-legal-vector-width"="`+strconv.Itoa(8*l.target.VectorBytes)+`"`)
}

func addParam(f *ir.Func, t *ir.Type) *ir.Param {
	p := &ir.Param{Name: namePrefix + "arg" + strconv.Itoa(len(f.Params)), Typ: t}
	f.Params = append(f.Params, p)
	return p
}

// suffixed returns the name of a global with a suffix.
func suffixed(name, suffix string) string { return ir.Spell(ir.Unquote(name) + suffix) }

// define adds the functions of the region to the patch; the caller calls entry.
//
// Of an inline function the linker keeps one copy, and so it should of its new code. That cannot join the
// caller's comdat, since the caller may be inlined elsewhere. It gets its own, named after its text.
func (r *region) define(entry *ir.Func) {
	comdat := ""
	if isMerged(r.caller) && !slices.ContainsFunc(r.functions, r.usesLocalSymbol) {
		entry.Name = suffixed(entry.Name, "."+r.fingerprint())
		entry.Prefix = ir.Attrs{"linkonce_odr", "hidden"}
		if len(r.caller.Attrs.Without("comdat")) < len(r.caller.Attrs) {
			comdat = "$" + entry.Name
		}
	}
	for _, f := range r.functions {
		text := ""
		if comdat != "" {
			f.Attrs = append(f.Attrs, "comdat("+comdat+")")
			if f == entry {
				text = comdat + " = comdat any\n"
			}
		}
		r.patch.Definitions = append(r.patch.Definitions, ir.Symbol{Name: f.Name, Text: text + f.String()})
	}
}

func isMerged(f *ir.Func) bool { return f.Prefix.Has("linkonce_odr") || f.Prefix.Has("weak_odr") }

// usesLocalSymbol reports whether f names something that each file has its own of.
func (r *region) usesLocalSymbol(f *ir.Func) bool {
	for in := range f.Instrs {
		for operand := range in.Operands {
			if r.mentions(*operand, "internal", "private") {
				return true
			}
		}
	}
	return false
}

// mentions reports whether the constant v names a symbol whose definition starts with one of words.
func (r *region) mentions(v ir.Value, words ...string) bool {
	var prefix ir.Attrs
	switch v := v.(type) {
	case *ir.Const:
		return v.Expr != nil && slices.ContainsFunc(v.Expr.Args, func(arg ir.Value) bool { return r.mentions(arg, words...) })
	case *ir.Global:
		if variable := r.module.Variable(v.Name); variable != nil {
			prefix = variable.Prefix
		} else {
			prefix = cmp.Or(r.module.Declaration(v.Name), &ir.Func{}).Prefix
		}
	}
	return len(prefix.Without(words...)) < len(prefix)
}

// fileNumbers matches the references that differ between files which define a function alike.
var fileNumbers = regexp.MustCompile(`[!#]\d+`)

func (r *region) fingerprint() string {
	hash := fnv.New64a()
	fmt.Fprint(hash, r.patch.Groups)
	for _, f := range r.functions {
		fmt.Fprint(hash, fileNumbers.ReplaceAllString(f.String(), ""))
	}
	// Demanglers take a suffix of digits for that of a clone.
	return strconv.FormatUint(hash.Sum64(), 10)
}
