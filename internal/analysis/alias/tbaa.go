package alias

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// maxTypeDepth bounds a walk through type nodes, which bad input may make circular.
const maxTypeDepth = 32

// DistinctTypes reports whether two !tbaa tags rule out that their accesses overlap.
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
