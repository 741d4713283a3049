package alias

import (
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
	name := func(node string) string { return m.Node(node).Operands[0] }
	path := ancestry(m, loaded)
	root := name(path[len(path)-1])
	return root == `!"Simple C/C++ TBAA"` || root == `!"Simple C++ TBAA"` ||
		strings.HasPrefix(root, `!"Flang `) && name(path[0]) == `!"descriptor member"`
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
