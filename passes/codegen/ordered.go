package codegen

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// An orderedBody is the body of a loop that carries dependences, parted by [spmd.Analyze].
type orderedBody struct {
	// lanes run in vectors, and then rest takes the lanes one by one.
	lanes, rest []*nest.Node
}

// orderedBodyOf returns the two parts of the body of n.
func (r *region) orderedBodyOf(n *nest.Node) orderedBody {
	body, known := r.ordered[n]
	if !known {
		body = part(n.Body, n.Loop)
		r.ordered[n] = body
	}
	return body
}

func part(nodes []*nest.Node, loop *nest.Loop) (body orderedBody) {
	for _, n := range nodes {
		sites := nest.Sites(n)
		switch {
		case !slices.ContainsFunc(sites, func(s *nest.Site) bool { return loop.Remainder.Touches(s.Stmt) }):
			body.lanes = append(body.lanes, n)
		case !slices.ContainsFunc(sites, func(s *nest.Site) bool { return !loop.Remainder.Covers(s.Stmt) }):
			body.rest = append(body.rest, n)
		case n.If != nil:
			then, otherwise := part(n.Body, loop), part(n.Else, loop)
			body.lanes = append(body.lanes, &nest.Node{If: n.If, Body: then.lanes, Else: otherwise.lanes})
			body.rest = append(body.rest, &nest.Node{If: n.If, Body: then.rest, Else: otherwise.rest})
		default:
			// Sites of one statement may run in the same iteration, so each passes on its own values.
			h := spmd.Split(n.Site.Stmt, loop.Remainder)
			lanes := *n.Site
			for _, array := range h.Passed {
				array.Private = loop.Depth + 1
				lanes.Accesses, lanes.Reaches = append(slices.Clip(lanes.Accesses), []nest.Case{{Array: array}}), append(slices.Clip(lanes.Reaches), nil)
			}
			rest := lanes
			lanes.Stmt, rest.Stmt = h.Lanes, h.Rest
			body.lanes, body.rest = append(body.lanes, &nest.Node{Site: &lanes}), append(body.rest, &nest.Node{Site: &rest})
		}
	}
	return body
}

// inOrder runs one set of lanes, the last of at, through the body of an ordered loop.
func (g *generator) inOrder(body orderedBody, at place) {
	g.nodes(body.lanes, at)
	if len(body.rest) == 0 {
		return
	}
	last := len(at.lanes) - 1
	l := at.lanes[last]
	changes, selects := emit.Truth(true), l.mask == nil && body.isSelection(l.loop)
	if selects {
		changes = g.try(body.rest, at, l.loop)
	}
	g.If(changes, func() {
		final, unroll := emit.Number(int64(l.size()-1)), "unroll.full"
		if l.mask != nil {
			final, _ = g.Divide(g.Difference(g.finalLane(at, l), at.names[l.loop.Iterator]), emit.Number(l.loop.Step), true)
		}
		if l.mask != nil || selects || slices.ContainsFunc(body.rest, func(n *nest.Node) bool { return n.Loop != nil }) {
			unroll = "unroll.disable"
		}
		g.Loop(emit.Number(0), final, 1, []string{g.hint("isvectorized", "i32 1"), g.hint(unroll, "")}, func(lane emit.Int) {
			g.laneSets++
			alone := at.bind(l.loop.Iterator, g.Sum(at.names[l.loop.Iterator], g.Product(lane, emit.Number(l.loop.Step))))
			alone.lanes = slices.Clone(at.lanes)
			alone.lanes[last].turn = &turn{lane, g.laneSets, anyDepth}
			g.nodes(body.rest, alone)
		})
	}, nil)
}

// isSelection reports whether a remainder only picks among values, as a minimum with its position does.
// That seldom changes anything, and cannot trap whatever state it starts from.
func (body orderedBody) isSelection(loop *nest.Loop) bool {
	for _, n := range body.rest {
		if n.Site == nil || !spmd.Selects(n.Site.Stmt, func(*ir.Instr) bool { return true }) {
			return false
		}
		flow := spmd.FlowOf(n.Site.Stmt.Body)
		for i, access := range running(n.Site) {
			c, plain := n.Site.Plain(i)
			switch {
			case !plain || nest.Mentions(loop.Iterator, c.Subscripts...):
				return false
			case c.Array.Class != scop.Register && !access.IsWrite() && !flow.AlwaysRuns(access.Instr.Block):
				return false
			case c.Array.Private > loop.Depth && access.IsWrite() && writes(body.lanes, c.Array):
				// A dry run would spoil what the lanes have left there.
				return false
			}
		}
	}
	return true
}

// running yields the accesses of a site that its half of the statement has, with their indices.
func running(site *nest.Site) func(yield func(int, *scop.Access) bool) {
	return func(yield func(int, *scop.Access) bool) {
		for i, access := range site.Stmt.Accesses {
			if slices.Contains(access.Instr.Block.Instrs, access.Instr) && !yield(i, access) {
				return
			}
		}
	}
}

func writes(nodes []*nest.Node, array *scop.Array) bool {
	for _, site := range nest.Sites(nodes...) {
		for i, access := range running(site) {
			if access.IsWrite() && slices.ContainsFunc(site.Accesses[i], func(c nest.Case) bool { return c.Array == array }) {
				return true
			}
		}
	}
	return false
}

// A dryRun takes a remainder in all lanes from the present state, and stores nothing. If no lane would
// change the state, then neither would they one after the other.
type dryRun struct {
	// changes collects the lanes that would.
	changes variable
	// depth is that of the ordered loop.
	depth int
}

// try returns whether a dry run of rest finds a change.
func (g *generator) try(rest []*nest.Node, at place, loop *nest.Loop) ir.Value {
	at.dryRun = &dryRun{newVariable(g.Builder, ir.Zero(ir.VectorType(int64(at.width()), ir.IntType(1)))), loop.Depth}
	g.nodes(rest, at)
	return g.Any(at.dryRun.changes.get())
}

// pretendStore notes the lanes in which a store to c might change it.
func (x *instance) pretendStore(store *scop.Access, c cell, mask laneMask) {
	changes, v := mask.bits, x.value(store.Instr.Args[0])
	switch test := replacesIf(x.site.Stmt, store); {
	case mask.byData:
	case test != nil:
		changes = x.Freeze(x.wide(x.value(test)))
	default:
		changes = x.differs(x.wide(v), x.wide(x.load(c, emit.Scalar(v.Type()), mask, nil)))
	}
	x.at.dryRun.changes.set(x.Binary(ir.Or, x.at.dryRun.changes.get(), changes))
}

// replacesIf returns the test without which a store keeps the old value, unless equal values pass it.
func replacesIf(st *scop.Stmt, store *scop.Access) *ir.Instr {
	choice, ok := store.Instr.Args[0].(*ir.Instr)
	if !ok || choice.Op != ir.Select {
		return nil
	}
	test, _ := choice.Args[0].(*ir.Instr)
	if old := st.LoadOf(choice.Args[2]); old == nil || old.Latest != store.Latest || !failsOnTies(test) {
		return nil
	}
	return test
}

func failsOnTies(test *ir.Instr) bool {
	if test != nil && test.Op == ir.And {
		first, _ := test.Args[0].(*ir.Instr)
		return failsOnTies(first)
	}
	return test != nil && strings.HasSuffix(test.Pred, "t")
}

// differs compares the bits of two values.
func (g *generator) differs(x, y ir.Value) ir.Value {
	bits := func(v ir.Value) ir.Value {
		if t := emit.Scalar(v.Type()); t.Kind == ir.Float {
			v = g.Cast(ir.BitCast, v, emit.Shaped(ir.IntType(t.Bits), v.Type()))
		}
		return g.Freeze(v)
	}
	return g.Compare("ne", bits(x), bits(y))
}
