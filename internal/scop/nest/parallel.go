package nest

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

// A loopKind says what dependences a loop of the schedule carries.
type loopKind int

const (
	sequential loopKind = iota
	reductionParallel
	parallel
)

func (b *builder) loop(ast *isl.AST, insideParallel bool) *Loop {
	node := b.byName[firstCall(ast).Name].Loops[ast.For.Depth]
	l := &Loop{For: *ast.For, Marks: *node.Loop, innermost: !hasLoop(ast.Body), insideParallel: insideParallel}
	l.parallel = l.Marks.Parallel || l.Marks.Threads || l.Marks.Vector > 1 && !l.Marks.Ordered
	if l.Marks.Ordered && !l.parallel && !b.explain {
		l.Remainder, l.Wave = b.remainder(node), b.wave(node, l.Depth)
	}
	if b.explain && !l.parallel {
		kind := b.kind(node)
		l.parallel, l.reductionParallel = kind == parallel, kind == reductionParallel
	}
	return l
}

func (b *builder) remainder(node *scop.Node) spmd.Ordered {
	if b.remainders[node] == nil {
		inside := slices.DeleteFunc(slices.Clone(b.runs), func(r *dataflow.Run) bool { return r.Depth(node) < 0 })
		b.remainders[node] = spmd.Analyze(dataflow.Touches(b.a, b.s, inside), node, b.context).Ordered()
	}
	return b.remainders[node]
}

func (b *builder) wave(node *scop.Node, depth int) *spmd.Wave {
	if _, known := b.waves[node]; !known && slices.ContainsFunc(b.runs, func(r *dataflow.Run) bool {
		return r.Depth(node) >= 0 && len(r.Loops) > depth+1 && b.remainder(node).Touches(r.Stmt)
	}) {
		b.waves[node] = spmd.FindWave(b.a, b.s, node, func(array *scop.Array) bool { return array.Class == scop.Register && array.Private > depth })
	}
	return b.waves[node]
}

func (b *builder) kind(node *scop.Node) loopKind {
	kind, ok := b.kinds[node]
	if ok {
		return kind
	}
	kind = parallel
	for crossing := range dataflow.Crossings(b.touches, node, b.context) {
		if kind = reductionParallel; !b.reorderable(crossing) {
			kind = sequential
			break
		}
	}
	b.kinds[node] = kind
	return kind
}

func (b *builder) reorderable(c dataflow.Crossing) bool {
	return slices.ContainsFunc(b.reductions, func(r dataflow.Reduction) bool {
		return r.Reorderable && r.Owns(c.From.Access, c.To.Access)
	})
}

func firstCall(ast *isl.AST) *isl.Call {
	for ast.Call == nil {
		ast = ast.Body[0]
	}
	return ast.Call
}

func hasLoop(asts []*isl.AST) bool {
	for _, ast := range asts {
		if ast.For != nil || hasLoop(ast.Body) || hasLoop(ast.Else) {
			return true
		}
	}
	return false
}
