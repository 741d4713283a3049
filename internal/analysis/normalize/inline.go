package normalize

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// Only a helper's normal paths are copied, where that will do. If it fails, it is called after all:
//
//	x = at(i);   ==>   if (i >= n) { at(i); unreachable }
//	                   x = data[i];
//
// So the code that builds and throws an exception stays where it is.

// An inliner serves one function, and the helpers that it leads to.
type inliner struct {
	m         *ir.Module
	patch     *ir.Patch
	caller    *ir.Func
	helpers   map[*ir.Definition]*helper
	callDepth int
}

// maxInlined bounds the instructions that one function gains.
const maxInlined = 16000

// Inline copies into f the functions of m that alone keep one of its loops from being modelled,
// and returns them. Every value of f must have a name.
func Inline(m *ir.Module, patch *ir.Patch, f *ir.Func) []*ir.Definition {
	callsDefinition := false
	for in := range f.Instrs {
		callsDefinition = callsDefinition || in.Call != nil && m.Definition(in.Callee()) != nil
	}
	if !callsDefinition {
		return nil
	}
	n := &inliner{m: m, patch: patch, caller: f, helpers: map[*ir.Definition]*helper{m.Definition(f.Name): nil}}
	return n.inlineAll(newEditor(m, patch, f), func(fn *flow.Func) [][]*ir.Block {
		var bodies [][]*ir.Block
		for _, l := range slices.Backward(fn.Loops.All) {
			bodies = append(bodies, l.Blocks)
		}
		return bodies
	}, worthInlining)
}

// worthInlining tells a step of the caller's nest from a kernel that is just as well optimized on its own.
func worthInlining(fn *flow.Func, call *ir.Instr, h *helper) bool {
	if !effect.Attributes(fn.Module, call).Has("noinline") {
		// The copy of a large nest would lose more, with what the parameters say of overlap, than a loop around it gains.
		const maxStep = 200
		return h.depth < 2 || h.depth == 2 && (h.size <= maxStep || !slices.ContainsFunc(h.IR.Params, func(p *ir.Param) bool { return p.Attrs.Has("noalias") }))
	}
	l := fn.Loops.Of(call.Block)
	return h.depth == 0 || h.depth == 1 && slices.ContainsFunc(call.Args, func(v ir.Value) bool { return definedIn(fn, l, v) })
}

// inlineAll inlines the calls in each of some sets of blocks, if that leaves it without an obstacle.
func (n *inliner) inlineAll(e *editor, bodies func(*flow.Func) [][]*ir.Block, worth func(*flow.Func, *ir.Instr, *helper) bool) []*ir.Definition {
	fn := flow.New(n.m, e.f)
	var calls []*ir.Instr
	size := 0
	for _, body := range bodies(fn) {
		more, obstacle, grown := []*ir.Instr{}, false, size
		rare, hasLoop := false, false
		for _, b := range body {
			for _, in := range b.Instrs {
				if obstacle || slices.Contains(calls, in) || in.Op == ir.Ret {
					continue
				}
				// A call that only reads is no obstacle, but it would hide its subscripts.
				if in.Call != nil {
					if h := n.helperFor(in); h != nil && (worth == nil || worth(fn, in, h)) {
						more, grown, hasLoop = append(more, in), grown+h.size, hasLoop || h.depth > 0
						continue
					}
				}
				if !modellable(n.m, in) {
					rare, obstacle = true, worth == nil || !mayMakeRoom(fn, b)
				}
			}
		}
		if !obstacle && (!rare || hasLoop) && grown <= maxInlined {
			calls, size = append(calls, more...), grown
		}
	}
	var sources []*ir.Definition
	for _, call := range calls {
		h := n.helperFor(call)
		e.inline(call, h)
		for _, d := range h.sources {
			if !slices.Contains(sources, d) {
				sources = append(sources, d)
			}
		}
	}
	return sources
}

// inline replaces a call by the helper's code.
func (e *editor) inline(call *ir.Instr, h *helper) {
	from, place := call.Block, placeOf(call)
	original := call.Clone()
	var failure cursor
	if h.repeatable && len(h.normal) < len(h.Blocks) {
		failure = e.ahead(call).newBlock("failure", from)
		failure.repeat(original, from)
	}
	var pad *ir.Block
	var caught []ir.Value
	if call.Op == ir.Invoke {
		pad = call.Targets[1]
		for _, phi := range cfg.Phis(pad) {
			caught = append(caught, cfg.Incoming(phi, from))
		}
		dropEdge(from, pad)
		jump := &ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: call.Targets[:1:1], Meta: place}
		call.Op, call.Targets = ir.Call, nil
		from.Append(jump)
	}
	rest := e.splitBefore(call)
	values, blocks := map[ir.Value]ir.Value{}, h.Blocks
	for i, p := range h.IR.Params {
		values[p] = call.Args[i]
	}
	if h.repeatable {
		blocks = h.normal
	}
	copies := e.copyHelper(blocks, values, rest, failure.block)
	head := cursor{e: e, block: from, place: place}
	stack := e.adopt(h, blocks, copies, head)
	head.jump(copies[blocks[0]])

	result := &ir.Instr{Op: ir.Phi, Typ: call.Typ}
	for _, b := range blocks {
		if t := copies[b].Terminator(); t.Op == ir.Ret {
			result.Args, result.Targets = append(result.Args, t.Args...), append(result.Targets, copies[b])
			t.Op, t.Args, t.Targets = ir.Br, nil, []*ir.Block{rest}
		}
	}
	replaced := map[ir.Value]ir.Value{call: nil}
	if call.Typ.Kind != ir.Void {
		replaced[call] = e.ahead(call).add(result)
	}
	if stack != nil {
		e.ahead(call).intrinsic(e.stackIntrinsic("stackrestore"), ir.VoidType(), stack)
	}
	e.flushAfter(from)
	for _, b := range blocks {
		if pad != nil && h.Doomed(b) {
			e.unwindTo(copies[b], pad, caught)
		}
	}
	promote.Replace(e.f, replaced)
}

// unwindTo makes the calls in b that may throw lead to a landing pad, whose PHIs then get the given values.
func (e *editor) unwindTo(b, pad *ir.Block, caught []ir.Value) {
	for _, call := range slices.Clone(b.Instrs) {
		if call.Op != ir.Call || effect.Intrinsic(call) != "" || effect.Attributes(e.m, call).Has("nounwind") {
			continue
		}
		from := call.Block
		call.Op, call.Targets = ir.Invoke, []*ir.Block{e.splitBefore(from.Instrs[slices.Index(from.Instrs, call)+1]), pad}
		for i, phi := range cfg.Phis(pad) {
			phi.Args, phi.Targets = append(phi.Args, caught[i]), append(phi.Targets, from)
		}
	}
}

// repeat makes the call or the invoke that stood in a block, which is known not to return.
func (c cursor) repeat(call *ir.Instr, from *ir.Block) {
	if c.add(call); call.Op == ir.Invoke {
		for _, phi := range cfg.Phis(call.Targets[1]) {
			phi.Args, phi.Targets = append(phi.Args, cfg.Incoming(phi, from)), append(phi.Targets, c.block)
		}
		c = c.newBlock("failure", from)
		call.Targets[0] = c.block
	}
	c.add(&ir.Instr{Op: ir.Unreachable, Typ: ir.VoidType()})
}

// flushAfter places the new blocks, those that were made for b after it: it may be the entry.
func (e *editor) flushAfter(b *ir.Block) {
	next := e.f.Blocks[slices.Index(e.f.Blocks, b)+1]
	e.before[next] = append(e.before[next], e.before[b]...)
	delete(e.before, b)
	e.flush()
}

// copyHelper copies blocks of another function. Edges to its other blocks lead to failure.
func (e *editor) copyHelper(blocks []*ir.Block, values map[ir.Value]ir.Value, ahead, failure *ir.Block) map[*ir.Block]*ir.Block {
	copies := e.cloneBlocks(blocks, values, ahead)
	for _, b := range blocks {
		for i, to := range b.Succs() {
			copies[b].Terminator().Targets[i] = cmp.Or(copies[to], failure)
		}
	}
	return copies
}

// adopt makes the copies of a helper's instructions the caller's. If they allocate on the stack as
// they run, it returns the state to which the stack must go back.
func (e *editor) adopt(h *helper, blocks []*ir.Block, copies map[*ir.Block]*ir.Block, head cursor) (stack ir.Value) {
	entry := e.f.Blocks[0]
	for _, b := range blocks {
		var kept []*ir.Instr
		for i, in := range copies[b].Instrs {
			in.Meta = append(e.lasting(in), head.place...)
			if in.Call != nil {
				in.Call.Tail = ""
			}
			switch {
			case effect.IsDebug(in), in.Op == ir.Alloca && !h.usedNormally(b.Instrs[i]):
			case in.Op == ir.Alloca && b == blocks[0] && alias.SlotSize(e.m.Layout, in) > 0:
				in.Block, in.Meta, entry.Instrs = entry, nil, slices.Insert(slices.Clip(entry.Instrs), 0, in)
			case in.Op == ir.Alloca && stack == nil:
				stack = head.intrinsic(e.stackIntrinsic("stacksave"), e.m.PointerTo(ir.IntType(8)))
				fallthrough
			default:
				kept = append(kept, in)
			}
		}
		copies[b].Instrs = kept
	}
	return stack
}

// lasting returns the metadata of an instruction that holds in another function, and across calls.
func (e *editor) lasting(in *ir.Instr) []ir.Attachment {
	return slices.DeleteFunc(in.Meta, func(m ir.Attachment) bool {
		return !slices.Contains([]string{"range", "nonnull", "noundef", "align", "fpmath", "prof"}, m.Kind) && (m.Kind != "tbaa" || !alias.NamesType(e.m, m.Node))
	})
}

func (e *editor) stackIntrinsic(name string) string {
	const firstOverloaded = 18
	if e.m.Version() >= firstOverloaded {
		return "llvm." + name + ".p0"
	}
	return "llvm." + name
}
