package scopinfo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// maxStatements bounds the statements of a model, since dependences are found between each two.
const maxStatements = 512

// addStatements cuts the segments into statements, and schedules them in the order of the source.
func (b *builder) addStatements(c *code, m *memory) error {
	root := &scop.Node{}
	nodes := map[*cfg.Loop]*scop.Node{b.outer(): root}
	for _, s := range c.inOrder() {
		groups := m.partition(s)
		if len(groups) == 0 {
			continue
		}
		domain := b.guard.simplify(s.points)
		if domain.IsEmpty() {
			continue
		}
		parent := b.nodeOf(s.loop, nodes)
		for range s.extra {
			inner := &scop.Node{Loop: &scop.Loop{}}
			parent.Children, parent = append(parent.Children, inner), inner
		}
		for _, items := range groups {
			if len(b.scop.Stmts) == maxStatements {
				return detect.Refuse(detect.TooComplex, nil, "the nest has more than %d statements", maxStatements)
			}
			st := m.newStatement(s, items, "S"+strconv.Itoa(len(b.scop.Stmts)), domain)
			b.scop.Stmts, b.scop.Depth = append(b.scop.Stmts, st), max(b.scop.Depth, len(st.Loops))
			parent.Children = append(parent.Children, &scop.Node{Leaf: &scop.Leaf{Stmt: st.Name, Time: identity(st.Name, domain.Dim(isl.Out))}})
		}
	}
	b.scop.Schedule = root
	if b.scop.Depth == 0 {
		return detect.Refuse(detect.NothingToRun, nil, "the loop has no effect but to count")
	}
	return nil
}

// inOrder returns the segments so that those of each loop are together, and each comes after all that lead to it.
func (c *code) inOrder() []*segment {
	position := func(s *segment) []int {
		if s == c.epilogue {
			return []int{len(c.Func.Blocks)}
		}
		var path []int
		for _, l := range c.nest(s.loop) {
			path = append(path, c.Func.Index(l.Header))
		}
		return append(path, c.Func.Index(s.first))
	}
	return slices.SortedStableFunc(slices.Values(c.segments), func(s, t *segment) int { return slices.Compare(position(s), position(t)) })
}

func (b *builder) nodeOf(l *cfg.Loop, nodes map[*cfg.Loop]*scop.Node) *scop.Node {
	if nodes[l] == nil {
		parent := b.nodeOf(l.Parent, nodes)
		nodes[l] = &scop.Node{Loop: &scop.Loop{}}
		parent.Children = append(parent.Children, nodes[l])
	}
	return nodes[l]
}

func counters(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = "i" + strconv.Itoa(i)
	}
	return strings.Join(names, ", ")
}

func identity(stmt string, dims int) isl.Text {
	return isl.Text(fmt.Sprintf("{ %s[%s] -> [%[2]s] }", stmt, counters(dims)))
}

// partition groups the live items of a segment into statements, in the order in which they run.
// Items stay together if one uses the other's value, or if running them apart would swap two accesses.
func (m *memory) partition(s *segment) [][]*item {
	items := slices.DeleteFunc(slices.Clone(s.items), func(it *item) bool {
		return !it.live || it.instr != nil && m.code.isReloadable(it.instr)
	})
	if m.coarse && len(items) > 0 {
		return [][]*item{items}
	}
	leader := map[*item]*item{}
	find := func(it *item) *item {
		for leader[it] != nil {
			it = leader[it]
		}
		return it
	}
	// A group runs at the place of its leader: its last instruction, or failing that a write.
	position := map[*item]int{}
	unite := func(x, y *item) {
		x, y = find(x), find(y)
		if x.write != nil && y.write == nil || (x.write == nil) == (y.write == nil) && position[x] < position[y] {
			x, y = y, x
		}
		if x != y {
			leader[y] = x
		}
	}
	for i, it := range items {
		position[it] = i
	}
	for _, it := range items {
		for _, needed := range it.needs {
			unite(it, needed)
		}
	}
	constraints := m.constraints(items)
	for settled := false; !settled; {
		settled = true
		for _, pair := range constraints {
			if position[find(pair[0])] > position[find(pair[1])] {
				unite(pair[0], pair[1])
				settled = false
			}
		}
	}
	groups := groupBy(items, find)
	slices.SortFunc(groups, func(g, h []*item) int { return position[find(g[0])] - position[find(h[0])] })
	return groups
}

// constraints lists the pairs of items of which the first must not run after the second.
func (m *memory) constraints(items []*item) [][2]*item {
	var pairs [][2]*item
	var active []*item
	modes := map[*item]map[*scop.Array]bool{}
	for _, it := range items {
		if modes[it] = m.footprint(it); len(modes[it]) == 0 {
			continue
		}
		for _, earlier := range active {
			for array, writes := range modes[it] {
				if wrote, ok := modes[earlier][array]; ok && (writes || wrote) {
					pairs = append(pairs, [2]*item{earlier, it})
					break
				}
			}
		}
		active = append(active, it)
	}
	// A segment reads the value that a PHI had before it writes the next.
	for _, writer := range items {
		for _, reader := range items {
			if writer.write != nil && slices.Contains(reader.scalars, writer.write.array) {
				pairs = append(pairs, [2]*item{reader, writer})
			}
		}
	}
	return pairs
}

// footprint says which arrays an item touches, and whether it writes them. Nil stands for errno.
func (m *memory) footprint(it *item) map[*scop.Array]bool {
	arrays := map[*scop.Array]bool{}
	for _, in := range m.code.instrsOf(it) {
		for _, t := range m.touches[in] {
			for _, a := range m.arraysOf(t) {
				arrays[a.Array] = arrays[a.Array] || t.Write
			}
		}
		switch effect.Of(m.module, in) {
		case effect.Errno:
			arrays[nil] = true
		case effect.ReadsAll:
			arrays[nil] = arrays[nil] || false
			for _, a := range m.arrays {
				arrays[a.Array] = arrays[a.Array] || false
			}
		}
	}
	return arrays
}

// instrsOf returns the live instructions of an item.
func (c *code) instrsOf(it *item) []*ir.Instr {
	if it.instr != nil {
		return []*ir.Instr{it.instr}
	}
	if it.sub == nil {
		return nil
	}
	instrs := []*ir.Instr{it.sub.Entry.Terminator()}
	for _, block := range it.sub.Blocks {
		instrs = append(instrs, block.Instrs...)
	}
	instrs = append(instrs, cfg.Phis(it.sub.Exit)...)
	return slices.DeleteFunc(instrs, func(in *ir.Instr) bool { return !c.live[in] || c.itemOf[in] != it })
}
