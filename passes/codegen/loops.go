package codegen

import (
	"maps"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A generator emits loops and statements into one function.
type generator struct {
	*emit.Builder
	*lowering
	debug *debugScope
	// slots are the scalars and the stack arrays of this function.
	slots map[slotKey]*ir.Instr
	// worker is set in a function that threads run.
	worker *worker
	// laneSets counts the sets of lanes so far, which tells them apart.
	laneSets int
	// sink takes the loads and stores of lanes that are off.
	sink *ir.Instr
	// run is set while statements are emitted in vectors.
	run *transfers
}

// A place is what holds at one point of the generated code. It is passed down, and never changed.
type place struct {
	// names has the parameters, and for each iterator its value in the first lane.
	names emit.Names
	lanes []lanes
	held  holding
	// group is the access group of the innermost loop if that is parallel.
	group string
	// wideInLLVM is set in a loop that is left to LLVM's vectorizer, and whose vectors would have four lanes or more.
	wideInLLVM bool
	// edge marks code for left-over iterations, which is not worth LLVM's unrolling or vectorizing.
	edge bool
	// dryRun is set where stores are only pretended.
	dryRun *dryRun
	// registers is set where the lanes of a wave run in step.
	registers *waveRegisters
}

func (p place) bind(name string, x emit.Int) place {
	p.names = maps.Clone(p.names)
	p.names[name] = x
	return p
}

func (g *generator) nodes(nodes []*nest.Node, at place) {
	for len(nodes) > 0 {
		n, count := nodes[0], 1
		switch {
		case n.Loop != nil:
			g.loop(n, at)
		case n.If != nil:
			g.condition(n, at)
		case !g.staysInStep(n, at):
			vector := slices.IndexFunc(at.lanes, func(l lanes) bool { return l.width > 1 })
			g.takeTurns(at, []int{vector}, anyDepth, func(at place) { g.nodes(nodes[:1], at) })
		default:
			for count < len(nodes) && nodes[count].Site != nil && g.staysInStep(nodes[count], at) {
				count++
			}
			g.debug.startCopy()
			g.joining(at, func() {
				// One copy runs all its statements before the next starts, as a jam of dependent iterations needs.
				for one := range g.eachCopy(at) {
					for _, n := range nodes[:count] {
						g.statement(n.Site, one)
					}
				}
			})
		}
		nodes = nodes[count:]
	}
}

func (g *generator) staysInStep(n *nest.Node, at place) bool {
	return at.width() == 1 || g.fitsLanes(n.Site, at.vector().loop)
}

// iterate runs the iterations of n from first to last, which are the same in all lanes.
func (g *generator) iterate(n *nest.Node, at place, first, last emit.Int) {
	if n.Loop.Marks.Threads && g.worker == nil && len(at.lanes) == 0 && g.canShare(n) {
		g.share(n, at, first, last)
		return
	}
	if w := g.waveOf(n, at); w != nil {
		g.inWaves(w, at, first, last)
		return
	}
	if g.throughGate(n, at, first, last) {
		return
	}
	g.holdDuring(n, at, first, last, func(at place) {
		width, count := g.laneCounts(n, at)
		if width*count > 1 {
			g.inStep(n, at, first, last, width, count)
		} else {
			g.plain(n, at, first, last)
		}
	})
}

// plain runs the iterations of n one at a time.
func (g *generator) plain(n *nest.Node, at place, first, last emit.Int) {
	var hints []string
	switch {
	case at.edge || at.width() > 1 || at.copies() > 1:
		hints = g.settled(n.Loop.Marks.Unroll, at.edge)
	case n.Loop.IsInnermost():
		hints = g.bans(n, at)
		span, known := last.Minus(first)
		at.wideInLLVM = (!known || span >= cost.TinyLoop) && (g.target.VectorBytes > cost.PieceBytes || !touches(n, func(a *scop.Array) bool { return a.Elem.Bits > 32 }))
		if n.Loop.IsParallel() && !hasPrivateArray(n) && g.keepsOrderWithinIteration(n, at) {
			at.group = g.patch.Node("distinct !{}")
			hints = append(hints, g.hint("parallel_accesses", at.group))
		}
		if unroll := n.Loop.Marks.Unroll; unroll > 1 {
			hints = append(hints, g.hint("unroll.count", "i32 "+strconv.Itoa(unroll)))
		}
	}
	g.Loop(first, last, n.Loop.Step, hints, func(i emit.Int) { g.nodes(n.Body, at.bind(n.Loop.Iterator, i)) })
}

// keepsOrderWithinIteration reports whether LLVM can be told that n is parallel. It then looks at no
// dependence at all, not even within one iteration, when it gathers accesses with gaps into groups.
// So an array that is written and touched again must be walked without gaps.
func (g *generator) keepsOrderWithinIteration(n *nest.Node, at place) bool {
	uses, written, gaps := map[*scop.Array]int{}, map[*scop.Array]bool{}, map[*scop.Array]bool{}
	for _, site := range nest.Sites(n) {
		for i, access := range site.Stmt.Accesses {
			if !access.Exact {
				return false
			}
			for _, c := range site.Accesses[i] {
				stride, known := g.strideAlong(n.Loop, c, at)
				size := g.module.Layout.SizeOf(c.Array.Elem)
				uses[c.Array]++
				written[c.Array] = written[c.Array] || access.IsWrite()
				gaps[c.Array] = gaps[c.Array] || !known || stride > size || stride < -size
			}
		}
	}
	return !slices.ContainsFunc(g.s.Arrays, func(a *scop.Array) bool { return uses[a] > 1 && written[a] && gaps[a] })
}

// settled returns the hints for a loop whose shape is final.
func (g *generator) settled(unroll int, edge bool) []string {
	hints := []string{g.hint("isvectorized", "i32 1")}
	if unroll > 1 && !edge {
		return append(hints, g.hint("unroll.count", "i32 "+strconv.Itoa(unroll)))
	}
	return append(hints, g.hint("unroll.runtime.disable", ""))
}

// bans tells LLVM what the user forbade for the innermost loops of the statements in n, and what could trap.
func (g *generator) bans(n *nest.Node, at place) []string {
	forbidden := func(test func(scop.Hints) bool) bool {
		return slices.ContainsFunc(nest.Sites(n), func(s *nest.Site) bool {
			return len(s.Stmt.Loops) > 0 && test(s.Stmt.Loops[len(s.Stmt.Loops)-1].Keep)
		})
	}
	var hints []string
	if forbidden(func(h scop.Hints) bool { return h.NoVectorize }) || g.combinesLoneFields(n, at) {
		hints = append(hints, g.hint("vectorize.width", "i32 1"))
	}
	if forbidden(func(h scop.Hints) bool { return h.NoUnroll }) {
		hints = append(hints, g.hint("unroll.disable", ""))
	}
	return hints
}

func (g *generator) hint(name, value string) string {
	if value != "" {
		value = ", " + value
	}
	return g.patch.Node(`!{!"llvm.loop.` + name + `"` + value + "}")
}

// hasPrivateArray reports whether the iterations of n, though independent, reuse the same memory.
func hasPrivateArray(n *nest.Node) bool {
	return touches(n, func(a *scop.Array) bool { return a.Class != scop.Register && a.Private > n.Loop.Depth })
}

// touches reports whether an exact access under n reaches an array that passes test.
func touches(n *nest.Node, test func(*scop.Array) bool) bool {
	return slices.ContainsFunc(nest.Sites(n), func(s *nest.Site) bool {
		return slices.ContainsFunc(slices.Concat(s.Accesses...), func(c nest.Case) bool { return test(c.Array) })
	})
}
