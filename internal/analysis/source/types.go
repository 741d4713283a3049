package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// bare looks through typedefs and qualifiers.
func (names Names) bare(typ *ir.Node) *ir.Node {
	for range maxScopes {
		if !hasTag(typ, "typedef", "const_type", "volatile_type", "restrict_type", "atomic_type") {
			return typ
		}
		typ = names.module.Node(typ.Fields["baseType"])
	}
	return nil
}

func hasTag(node *ir.Node, tags ...string) bool {
	return node != nil && slices.Contains(tags, strings.TrimPrefix(node.Fields["tag"], "DW_TAG_"))
}

// through names what lies at an offset from where the value of t points. It fails without types.
func (names Names) through(t term, offset int64, isPointer bool) (term, bool) {
	typ := names.bare(t.typ)
	switch {
	case t.isPlace && typ != nil:
		return names.part(t, offset, isPointer), true
	case !hasTag(typ, "pointer_type", "reference_type", "rvalue_reference_type"):
		return t, false
	}
	pointer := t.text
	t.typ = names.module.Node(typ.Fields["baseType"])
	t = names.part(t, offset, isPointer)
	// Rust's pointers have names, and like references need no arrow.
	if hasTag(typ, "pointer_type") && typ.Fields["name"] == "" {
		if member, ok := strings.CutPrefix(t.text, pointer+"."); ok {
			t.text = pointer + "->" + member
		} else if t.text == pointer && !hasTag(names.bare(t.typ), "structure_type", "class_type") {
			t.text += "[…]"
		}
	}
	return t, true
}

// element names an element of the array that t is or points to.
func (names Names) element(t term) term {
	return term{text: t.text + "[…]", isBorrowed: t.isBorrowed}
}

// part names the innermost member at an offset within t. A pointer in a library's container, or in
// Fortran's descriptor, goes by the name of the whole.
func (names Names) part(t term, offset int64, isPointer bool) term {
	t.isPlace = false
	for range maxScopes {
		typ := names.bare(t.typ)
		isDescriptor := typ != nil && typ.Fields["dataLocation"] != ""
		switch {
		case isPointer && (isDescriptor || names.isContainer(typ)):
			return term{text: t.text, isBorrowed: t.isBorrowed}
		case hasTag(typ, "array_type") && !isDescriptor:
			return names.element(t)
		}
		member, start := names.memberAt(typ, offset)
		if member == nil {
			break
		}
		if name := ir.Unquote(member.Fields["name"]); name != "" {
			t.text += names.selector(typ) + name
		}
		t.typ, offset = names.module.Node(member.Fields["baseType"]), offset-start
	}
	if offset != 0 {
		return term{text: fmt.Sprintf("%s{byte %d}", t.text, offset), isBorrowed: t.isBorrowed}
	}
	return t
}

// memberAt returns the member or the base class that holds an offset, and where it starts.
func (names Names) memberAt(typ *ir.Node, offset int64) (member *ir.Node, start int64) {
	if !hasTag(typ, "structure_type", "class_type", "union_type") {
		return nil, 0
	}
	elements := names.module.Node(typ.Fields["elements"])
	for i := 0; elements != nil && i < len(elements.Operands); i++ {
		node := names.module.Node(elements.Operands[i])
		if !hasTag(node, "member", "inheritance") || strings.Contains(node.Fields["flags"], "StaticMember") {
			continue
		}
		// Empty members and bases share their offset with what follows them.
		bits, _ := strconv.ParseInt(node.Fields["offset"], 10, 64)
		size, err := strconv.ParseInt(node.Fields["size"], 10, 64)
		if at := bits / 8; at <= offset && (member == nil || at >= start) && (err == nil && offset < at+size/8 || hasTag(node, "inheritance")) {
			member, start = node, at
		}
	}
	return member, start
}

// isContainer reports whether a type is a library's class, or a slice of Rust's.
func (names Names) isContainer(typ *ir.Node) bool {
	if !hasTag(typ, "structure_type", "class_type") {
		return false
	}
	root := typ
	for i := 0; i < maxScopes && names.module.Node(root.Fields["scope"]) != nil; i++ {
		root = names.module.Node(root.Fields["scope"])
	}
	dir, file := fileOf(names.module, typ)
	name := ir.Unquote(root.Fields["name"])
	return root.Kind == "DINamespace" && slices.Contains([]string{"std", "core", "alloc"}, name) || strings.HasPrefix(name, "&") ||
		hasTag(typ, "class_type") && IsLibrary(remark.Location{Dir: dir, File: file})
}

// selector returns what the language of a type puts before a member.
func (names Names) selector(typ *ir.Node) string {
	if _, file := fileOf(names.module, typ); fortranFile.MatchString(file) {
		return "%"
	}
	return "."
}

var fortranFile = regexp.MustCompile(`(?i)\.(f|for|f\d\d)$`)
