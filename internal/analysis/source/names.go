package source

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// Names spells the values of a function as the source does. With debug information,
//
//	%p = getelementptr i8, ptr %0, i64 304
//	%v = load ptr, ptr %p
//
// is g->next, since a record says that %0 is g, and g's type has the member next at byte 304.
type Names struct {
	module *ir.Module
	// records holds the debug records that speak of each value, by reference. They are read on demand.
	records map[string][]record
}

// A record ties a value to a variable.
type record struct {
	variable string
	// declares says that the value is the variable's address.
	declares bool
	// fragment is the offset in bytes of the part that the value is, or -1 for the whole.
	fragment int64
}

// A term is an expression of the source.
type term struct {
	text string
	// typ is a node of debug information, or nil.
	typ *ir.Node
	// isPlace says that the value is the address of what the text names.
	isPlace bool
	// isBorrowed says that the name is a library's or the IR's, so any of the user's is better.
	isBorrowed bool
}

// NamesOf reads the debug records and intrinsics of f.
func NamesOf(m *ir.Module, f *ir.Func) Names {
	names := Names{m, map[string][]record{}}
	for in := range f.Instrs {
		for _, text := range in.Records {
			names.note(text)
		}
		if strings.HasPrefix(in.Callee(), "llvm.dbg.") {
			names.note(in.String())
		}
	}
	return names
}

// recordText matches "#dbg_value(ptr %a, !12, !DIExpression(), …" and the call that older IR has for it,
// unless the variable is computed from the value.
var recordText = regexp.MustCompile(`dbg[._](value|declare|assign)\([^,]* (%[^,]+), (?:metadata )?(!\d+), (?:metadata )?` +
	`!DIExpression\((DW_OP_deref)?(?:DW_OP_LLVM_fragment, (\d+), \d+)?\)`)

func (names Names) note(text string) {
	match := recordText.FindStringSubmatch(text)
	if match == nil {
		return
	}
	r := record{variable: match[3], declares: match[1] == "declare" || match[4] != "", fragment: -1}
	if bits, err := strconv.ParseInt(match[5], 10, 64); err == nil {
		r.fragment = bits / 8
	}
	names.records[match[2]] = append(names.records[match[2]], r)
}

// Of returns what the user calls v, or failing that what the IR does.
func (names Names) Of(v ir.Value) string { return names.term(v, maxLoads).text }

// maxLoads bounds a chain such as a->b->c, which in unreachable code may be circular.
const maxLoads = 8

func (names Names) term(v ir.Value, loads int) term {
	named, ok := names.variable(v)
	if load, isInstr := v.(*ir.Instr); named.isBorrowed && isInstr && load.Op == ir.Load && loads > 0 {
		if content := names.content(load, loads-1); !content.isBorrowed || !ok {
			return content
		}
	}
	return named
}

// addedByLLVM matches what LLVM appends to a name when it inlines, promotes or copies a value.
var addedByLLVM = regexp.MustCompile(`(\.(i\d*|addr\d*|\d+|lcssa\d*|sroa))+$`)

// variable returns the variable that v is, and whether debug information says so.
func (names Names) variable(v ir.Value) (term, bool) {
	m, own := names.module, ir.Unquote(strings.TrimLeft(v.Ref(), "%@"))
	if global, ok := v.(*ir.Global); ok {
		return names.global(global, own), true
	}
	best, found := term{text: addedByLLVM.ReplaceAllString(own, ""), isBorrowed: true}, false
	for _, r := range names.records[v.Ref()] {
		node := m.Node(r.variable)
		if node == nil || node.Fields["name"] == "" {
			continue
		}
		dir, file := fileOf(m, node)
		t := term{ir.Unquote(node.Fields["name"]), m.Node(node.Fields["type"]), r.declares, IsLibrary(remark.Location{Dir: dir, File: file})}
		if r.fragment >= 0 {
			t = names.part(t, r.fragment, v.Type().Kind == ir.Pointer)
		}
		if !t.isBorrowed {
			return t, true
		} else if !found {
			best, found = t, true
		}
	}
	return best, found
}

func (names Names) global(g *ir.Global, symbol string) term {
	t := term{text: Demangle(symbol), isPlace: true}
	if v := names.module.Variable(g.Name); v != nil {
		for _, attached := range v.Meta {
			if expression := names.module.Node(attached.Node); attached.Kind == "dbg" && expression != nil {
				if node := names.module.Node(expression.Fields["var"]); node != nil {
					t.typ = names.module.Node(node.Fields["type"])
				}
			}
		}
	}
	return t
}

// content names what a load reads.
func (names Names) content(load *ir.Instr, loads int) term {
	base, offset := alias.Strip(names.module.Layout, load.Args[0])
	if object := alias.Object(base); object != base && len(names.records[base.Ref()]) == 0 {
		return names.element(names.term(object, loads))
	}
	holder := names.term(base, loads)
	if t, ok := names.through(holder, offset, load.Typ.Kind == ir.Pointer); ok {
		return t
	}
	// Without types, clang's name for the address of a member is the member's.
	if gep, ok := load.Args[0].(*ir.Instr); ok && gep.Op == ir.GetElementPtr && gep.Elem.Kind == ir.Struct && !unnamed.MatchString(gep.Name) {
		holder.text += "->" + addedByLLVM.ReplaceAllString(ir.Unquote(gep.Name), "")
	} else if !holder.isPlace || offset != 0 {
		holder.text += fmt.Sprintf("->{byte %d}", offset)
	}
	return term{text: holder.text, isBorrowed: holder.isBorrowed}
}

// unnamed matches the names that [ir.Func.NameValues] makes up.
var unnamed = regexp.MustCompile(`^v?\d+$`)
