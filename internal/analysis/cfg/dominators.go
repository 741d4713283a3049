package cfg

// A Tree is the dominator tree of a graph whose nodes are numbered in reverse post-order.
type Tree struct {
	// Parent holds each node's immediate dominator; the root is its own.
	Parent []int
	// The subtree of a node has the pre-order numbers first to first+size-1.
	first, size []int
}

// NewTree finds dominators by iterating to a fixed point, after Cooper, Harvey and Kennedy.
func NewTree(preds [][]int) *Tree {
	const unknown = -1
	t := &Tree{Parent: make([]int, len(preds))}
	for i := 1; i < len(preds); i++ {
		t.Parent[i] = unknown
	}
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(preds); i++ {
			parent := unknown
			// From the last predecessor backward, the common dominator climbs each path only once.
			for k := len(preds[i]) - 1; k >= 0; k-- {
				switch p := preds[i][k]; {
				case t.Parent[p] == unknown:
				case parent == unknown:
					parent = p
				default:
					parent = t.common(parent, p)
				}
			}
			changed = changed || parent != t.Parent[i]
			t.Parent[i] = parent
		}
	}
	t.number()
	return t
}

func (t *Tree) common(a, b int) int {
	for a != b {
		if a > b {
			a = t.Parent[a]
		} else {
			b = t.Parent[b]
		}
	}
	return a
}

func (t *Tree) number() {
	n := len(t.Parent)
	t.first, t.size = make([]int, n), make([]int, n)
	for i := n - 1; i >= 0; i-- {
		t.size[i]++
		if i > 0 {
			t.size[t.Parent[i]] += t.size[i]
		}
	}
	used := make([]int, n)
	for i := 1; i < n; i++ {
		p := t.Parent[i]
		t.first[i] = t.first[p] + 1 + used[p]
		used[p] += t.size[i]
	}
}

// Dominates reports whether a is b or lies above it.
func (t *Tree) Dominates(a, b int) bool {
	return t.first[a] <= t.first[b] && t.first[b] < t.first[a]+t.size[a]
}
