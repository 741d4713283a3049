package alias

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// maxTypeDepth bounds a walk through type nodes, which bad input may make circular.
const maxTypeDepth = 32

// NeverFeeds reports whether two !tbaa tags show that the load never sees what the store wrote.
//
// That is all that tags say between any two instances. C and C++ let a store change the type of memory, so
// a store may well overlap an earlier load or store of another type. Flang names variables and not types,
// and only within one call, but it does keep descriptors apart from data.
func NeverFeeds(m *ir.Module, store, load *ir.Instr) bool {
	stored, loaded := store.Metadata("tbaa"), load.Metadata("tbaa")
	if !DistinctTypes(m, stored, loaded) {
		return false
	}
	return NamesType(m, loaded) || IsDescriptor(m, loaded)
}

// IsDescriptor reports whether a !tbaa tag is flang's for the fields of a descriptor.
func IsDescriptor(m *ir.Module, tag string) bool {
	path := ancestry(m, tag)
	return path != nil && m.Node(path[0]).Operands[0] == `!"descriptor member"`
}

// NamesType reports whether a !tbaa tag is one of C or C++, which says the same in any call.
func NamesType(m *ir.Module, tag string) bool {
	path := ancestry(m, tag)
	return path != nil && slices.Contains([]string{`!"Simple C/C++ TBAA"`, `!"Simple C++ TBAA"`}, m.Node(path[len(path)-1]).Operands[0])
}

// DistinctTypes reports whether two !tbaa tags name unrelated types. That is a hint, and no proof that
// their accesses are apart.
func DistinctTypes(m *ir.Module, tag1, tag2 string) bool {
	a, b := ancestry(m, tag1), ancestry(m, tag2)
	if a == nil || b == nil || a[len(a)-1] != b[len(b)-1] {
		return false
	}
	return !slices.Contains(a, b[0]) && !slices.Contains(b, a[0])
}

// InStruct reports whether a !tbaa tag describes the member of a struct.
func InStruct(m *ir.Module, tag string) bool {
	node := m.Node(tag)
	return node != nil && len(node.Operands) >= 3 && node.Operands[0] != node.Operands[1]
}

// ancestry lists the scalar type of a tag and its parents up to the root. It is nil for other formats.
func ancestry(m *ir.Module, tag string) []string {
	node := m.Node(tag)
	if node == nil || len(node.Operands) < 3 || strings.HasPrefix(node.Operands[0], `!"`) {
		return nil
	}
	path := []string{node.Operands[1]}
	for len(path) < maxTypeDepth {
		node = m.Node(path[len(path)-1])
		switch {
		case node == nil, len(node.Operands) == 0, len(node.Operands) > 3, !strings.HasPrefix(node.Operands[0], `!"`):
			return nil
		case len(node.Operands) == 1:
			return path
		}
		path = append(path, node.Operands[1])
	}
	return nil
}

// SameStruct reports whether two loads from one pointer take it to lead to the same type of struct.
func SameStruct(m *ir.Module, x, y *ir.Instr) bool {
	if p, q := x.Metadata("tbaa"), y.Metadata("tbaa"); InStruct(m, p) && InStruct(m, q) {
		a, b := m.Node(p).Operands, m.Node(q).Operands
		_, atX := Strip(m.Layout, x.Args[0])
		_, atY := Strip(m.Layout, y.Args[0])
		return a[0] == b[0] && a[2] == fmt.Sprint("i64 ", atX) && b[2] == fmt.Sprint("i64 ", atY)
	}
	p, q := outerStruct(m.Layout, x.Args[0]), outerStruct(m.Layout, y.Args[0])
	return p != nil && q != nil && p.Equal(q)
}

// outerStruct returns the struct whose member the first step from an address's base selects, or nil.
func outerStruct(layout *ir.Layout, pointer ir.Value) *ir.Type {
	base, offset := Strip(layout, pointer)
	for in := Operation(pointer); in != nil && (in.Op == ir.GetElementPtr || in.Op == ir.BitCast); in = Operation(in.Args[0]) {
		if in.Op == ir.GetElementPtr && in.Args[0] == base && in.Elem.Kind == ir.Struct && in.Args[1].Ref() == "0" && offset < layout.SizeOf(in.Elem) {
			return in.Elem
		}
	}
	return nil
}

// IsDummyArgument reports whether a tag is flang's for the data of an argument.
func IsDummyArgument(m *ir.Module, tag string) bool {
	return slices.ContainsFunc(ancestry(m, tag), func(node string) bool { return m.Node(node).Operands[0] == `!"dummy arg data"` })
}
