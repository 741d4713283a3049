package nest

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

// maxSeparated is the most statements for which an innermost loop is split into ranges free of
// conditions; the number of ranges grows fast with more.
const maxSeparated = 4

type builder struct {
	a       *isl.Arena
	s       *scop.Scop
	context isl.Set
	runs    []*dataflow.Run
	touches []dataflow.Touch
	// byName finds a run by its name in the AST. Each leaf is a statement of its own there.
	byName  map[string]*dataflow.Run
	targets map[*dataflow.Run][][]target
	// separate asks for a loop over each range of a domain that has several, at any depth.
	separate bool
	// explain asks for the dependences of every loop, and for what only people need.
	explain    bool
	kinds      map[*scop.Node]loopKind
	remainders map[*scop.Node]spmd.Ordered
	waves      map[*scop.Node]*spmd.Wave
	reductions []dataflow.Reduction
}

// Build returns the loops that run the schedule of s. It takes the marks at their word on which
// loops are parallel.
func Build(a *isl.Arena, s *scop.Scop) []*Node { return build(a, s, false) }

func build(a *isl.Arena, s *scop.Scop, explain bool) []*Node {
	b := &builder{
		a: a, s: s, context: s.Context(a), runs: dataflow.Runs(a, s), explain: explain,
		byName: map[string]*dataflow.Run{}, targets: map[*dataflow.Run][][]target{}, kinds: map[*scop.Node]loopKind{},
		remainders: map[*scop.Node]spmd.Ordered{}, waves: map[*scop.Node]*spmd.Wave{},
	}
	b.runs = slices.DeleteFunc(b.runs, func(r *dataflow.Run) bool { return r.Times.IntersectParams(b.context).IsEmpty() })
	if len(b.runs) == 0 {
		return nil
	}
	if explain {
		b.touches, b.reductions = dataflow.Touches(a, s, b.runs), dataflow.Reductions(a, s)
	}
	// A larger context is always right, and a convex one keeps the loops simple.
	hull := b.context.RemoveDivs().UnshiftedSimpleHull().ToSet()
	generate := func() []*Node { return b.nodes(b.schedule(b.runs, 0, 0, hull).Generate(hull), false) }
	nodes := generate()
	if b.separate = Idles(nodes); b.separate {
		return generate()
	}
	return nodes
}

// Idles reports whether some loop runs to the end of its type, and leaves it to a condition to find the iterations that count.
// That is what isl makes of ranges whose hull has no other bound.
func Idles(nodes []*Node) bool {
	const manyBits = 26
	return slices.ContainsFunc(nodes, func(n *Node) bool {
		return Idles(n.Body) || Idles(n.Else) || n.Loop != nil && n.Loop.Last.Op == isl.OpInt && n.Loop.Last.Int.BitLen() > manyBits &&
			!slices.ContainsFunc(n.Body, func(inner *Node) bool { return inner.If == nil })
	})
}

func leafName(r *dataflow.Run) string { return "L" + strconv.Itoa(r.Index) }

// points returns the times of r, which stand for its instances in the AST. A tile is then a plain
// dimension rather than a division, and that makes isl's generator much faster.
func points(r *dataflow.Run) isl.Set { return r.Times.Range().SetTupleName(leafName(r)) }

// schedule returns isl's tree for runs, which share the node at level of their paths, under depth loops.
func (b *builder) schedule(runs []*dataflow.Run, level, depth int, context isl.Set) isl.Schedule {
	node := runs[0].Path[level]
	if node.Leaf != nil {
		b.byName[leafName(runs[0])] = runs[0]
		return points(runs[0]).GistParams(context).Coalesce().ToUnion().Schedule()
	}
	inner := depth
	if node.Loop != nil {
		inner++
	}
	var tree isl.Schedule
	for start := 0; start < len(runs); {
		end := start + 1
		for end < len(runs) && runs[end].Path[level+1] == runs[start].Path[level+1] {
			end++
		}
		if child := b.schedule(runs[start:end], level+1, inner, context); start == 0 {
			tree = child
		} else {
			tree = tree.Then(child)
		}
		start = end
	}
	if node.Loop == nil {
		return tree
	}
	times, innermost := b.a.UnionMap("{}"), true
	for _, r := range runs {
		times = times.Union(points(r).Space().Var(isl.Out, depth).ToMap().ToUnion())
		innermost = innermost && len(r.Loops) == inner
	}
	// One statement has several ranges if it skips some iterations, as with j ≠ i.
	ranges := len(runs)
	if innermost && ranges == 1 && node.Loop.Lanes() == 1 {
		ranges = points(runs[0]).GistParams(context).Coalesce().NBasicSet()
	}
	return tree.Loop(times, b.separate || innermost && ranges > 1 && ranges <= maxSeparated)
}

func (b *builder) nodes(asts []*isl.AST, insideParallel bool) []*Node {
	var nodes []*Node
	for _, ast := range asts {
		n := &Node{If: ast.If}
		switch {
		case ast.Call != nil:
			n.Site = b.site(ast.Call)
		case ast.For != nil:
			n.Loop = b.loop(ast, insideParallel)
			n.Body = b.nodes(ast.Body, insideParallel || n.Loop.parallel)
			if !b.explain {
				n = unswitched(n)
			}
		default:
			n.Body, n.Else = b.nodes(ast.Body, insideParallel), b.nodes(ast.Else, insideParallel)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// unswitched gives an innermost loop a version for the usual case, in which all conditions that it does not change hold.
// Statements that were fused with a shift have one each, and LLVM takes only a few out of a loop.
func unswitched(n *Node) *Node {
	const leastConditions = 3
	usual, all := &Node{Loop: n.Loop}, &isl.Expr{Op: isl.OpAnd}
	var unwrap func(nodes []*Node)
	unwrap = func(nodes []*Node) {
		for _, inner := range nodes {
			if inner.If != nil && len(inner.Else) == 0 && !Mentions(n.Loop.Iterator, inner.If) {
				all.Args = append(all.Args, inner.If)
				unwrap(inner.Body)
			} else {
				usual.Body = append(usual.Body, inner)
			}
		}
	}
	if unwrap(n.Body); !n.Loop.IsInnermost() || len(all.Args) < leastConditions {
		return n
	}
	return &Node{If: all, Body: []*Node{usual}, Else: []*Node{n}}
}

func (b *builder) site(call *isl.Call) *Site {
	run := b.byName[call.Name]
	site := &Site{Stmt: run.Stmt}
	// { Iterators[] -> Stmt[] }
	instances := run.Times.ApplyRange(call.Build.Schedule().ResetTupleID(isl.In)).Reverse()
	instance := instances.ToPwMultiAff()
	if b.explain {
		site.Instance = values(call.Build, instance)
	}
	for _, input := range run.Stmt.Inputs {
		site.Inputs = append(site.Inputs, lower(input.Index, func(e *scop.Expr) *isl.Expr {
			f := b.a.PwAff(e.Text)
			if f.Domain().IsParams() {
				f = f.AddDims(isl.In, instances.Dim(isl.In))
			} else {
				f = f.PullbackPwMultiAff(instance)
			}
			return value(call.Build, f)
		}))
	}
	for i, targets := range b.targetsOf(run) {
		if twin := firstLike(run.Stmt, i); twin < i {
			site.Accesses = append(site.Accesses, site.Accesses[twin])
		} else {
			site.Accesses = append(site.Accesses, b.cases(targets, call.Build, instance))
		}
	}
	site.Reaches = make([][]*scop.Array, len(run.Stmt.Accesses))
	for i, access := range run.Stmt.Accesses {
		if access.Exact {
			continue
		}
		for _, relation := range b.a.UnionMap(access.Latest).Maps() {
			site.Reaches[i] = append(site.Reaches[i], b.s.Array(relation.TupleName(isl.Out)))
		}
	}
	return site
}

// firstLike returns the first access of st that reaches the elements of access i in the same way.
func firstLike(st *scop.Stmt, i int) int {
	return slices.IndexFunc(st.Accesses, func(a *scop.Access) bool { return a.Latest == st.Accesses[i].Latest && a.Exact == st.Accesses[i].Exact })
}

// A target is an array that an access reaches in one run.
type target struct {
	array *scop.Array
	// element is { Stmt[] -> Array[] }, and total says that it covers the whole run.
	element isl.PwMultiAff
	total   bool
}

// targetsOf returns the targets of each access of run; one that is not exact has none.
func (b *builder) targetsOf(run *dataflow.Run) [][]target {
	if targets, known := b.targets[run]; known {
		return targets
	}
	instances := run.Times.Domain()
	targets := make([][]target, len(run.Stmt.Accesses))
	for i, access := range run.Stmt.Accesses {
		for _, relation := range b.a.UnionMap(access.Latest).Maps() {
			total := relation.Domain().PlainIsUniverse()
			if !total {
				relation = relation.IntersectDomain(instances)
				total = instances.IntersectParams(b.context).IsSubset(relation.Domain())
			}
			if access.Exact && !relation.IsEmpty() {
				targets[i] = append(targets[i], target{b.s.Array(relation.TupleName(isl.Out)), relation.ToPwMultiAff(), total})
			}
		}
	}
	b.targets[run] = targets
	return targets
}

func (b *builder) cases(targets []target, at isl.Build, instance isl.PwMultiAff) []Case {
	if i := slices.IndexFunc(targets, func(t target) bool { return t.total }); i >= 0 {
		return []Case{{Array: targets[i].array, Subscripts: values(at, targets[i].element.PullbackPwMultiAff(instance))}}
	}
	var cases []Case
	left := instance.Domain().IntersectParams(b.context) // { Iterators[] } that no case covers yet
	for _, t := range targets {
		element := t.element.PullbackPwMultiAff(instance) // { Iterators[] -> Array[] }
		covered := element.Domain()
		if left.IsDisjoint(covered) {
			continue
		}
		c := Case{Array: t.array, Subscripts: values(at, element)}
		if !left.IsSubset(covered) {
			c.When = at.Test(covered.Gist(left))
		}
		if cases = append(cases, c); c.When == nil {
			break
		}
		left = left.Subtract(covered)
	}
	return cases
}

func values(at isl.Build, tuple isl.PwMultiAff) []*isl.Expr {
	exprs := make([]*isl.Expr, tuple.Dim(isl.Out))
	for i := range exprs {
		exprs[i] = value(at, tuple.PwAff(i).Coalesce())
	}
	return exprs
}
