package normalize

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// A helper is a function whose normal paths a model could hold.
type helper struct {
	*flow.Func
	// normal are the blocks from which it can return.
	normal []*ir.Block
	size   int
	// depth counts the loops of run-time length around its deepest block.
	depth int
	// repeatable says that it writes nothing before it fails, so that calling it again fails alike.
	repeatable bool
	// sources are the definitions that its code comes from.
	sources []*ir.Definition
}

const (
	maxHelperText = 1 << 17
	maxHelperSize = 1500
	// maxHelperFrame bounds the bytes by which a helper may enlarge its caller's stack frame.
	maxHelperFrame = 1024
	maxCallDepth   = 4
)

// helperFor returns the helper that a call runs, or nil.
func (n *inliner) helperFor(call *ir.Instr) *helper {
	d := n.m.Definition(call.Callee())
	if d == nil || len(call.Call.Bundles) > 0 || call.Call.Tail == "musttail" {
		return nil
	}
	h, known := n.helpers[d]
	if !known && n.callDepth < maxCallDepth {
		// A function that leads back to itself is no helper.
		n.helpers[d] = nil
		n.callDepth++
		h = n.prepare(d)
		n.callDepth--
		n.helpers[d] = h
	}
	sameType := func(v ir.Value, p *ir.Param) bool { return v.Type().Equal(p.Typ) }
	if h == nil || !call.Typ.Equal(h.IR.Result) || !slices.EqualFunc(call.Args, h.IR.Params, sameType) {
		return nil
	}
	return h
}

func (n *inliner) prepare(d *ir.Definition) *helper {
	if len(d.Source()) > maxHelperText || d.BlockAddressTaken || source.IsExempt(d) {
		return nil
	}
	f, err := d.Parse()
	if err != nil || !n.isFinal(f) || !slices.Equal(n.settings(f), n.settings(n.caller)) {
		return nil
	}
	f.NameValues()
	promote.Slots(f)
	e := newEditor(n.m, n.patch, f)
	sources := n.inlineAll(e, func(fn *flow.Func) [][]*ir.Block { return [][]*ir.Block{normalBlocks(fn)} }, nil)
	e.tidy()
	h := &helper{Func: flow.New(n.m, f), sources: append(sources, d)}
	if h.normal = normalBlocks(h.Func); !h.measure() || !h.checkFailures() {
		return nil
	}
	return h
}

// isFinal reports whether f is the code that a call of it runs, on the very arguments of the call.
func (n *inliner) isFinal(f *ir.Func) bool {
	copies := func(p *ir.Param) bool {
		return len(p.Attrs.Without("byval", "inalloca", "preallocated", "swifterror")) < len(p.Attrs)
	}
	if f.Variadic || slices.ContainsFunc(f.Params, copies) || f.Prefix.Has("weak") || f.Prefix.Has("linkonce") {
		return false
	}
	if slices.ContainsFunc([]string{"dso_local", "internal", "private", "linkonce_odr", "weak_odr"}, f.Prefix.Has) {
		return true
	}
	flags := n.m.Node("!llvm.module.flags")
	return flags == nil || !slices.ContainsFunc(flags.Operands, func(flag string) bool {
		node := n.m.Node(flag)
		return node != nil && slices.Contains(node.Operands, `!"SemanticInterposition"`)
	})
}

// settings returns the attributes that say how a function is to be compiled.
func (n *inliner) settings(f *ir.Func) []string {
	kinds := []string{`"`, "optnone", "naked", "strictfp", "sanitize_", "ssp", "safestack", "null_pointer", "denormal", "presplit", "speculative_", "section", "gc ", "noimplicitfloat"}
	attrs := n.m.Expand(f.Attrs).Without("min-legal-vector-width", "probe-stack", "inline-max-stacksize")
	return slices.Sorted(slices.Values(slices.DeleteFunc(attrs, func(attr string) bool {
		return !slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(attr, kind) })
	})))
}

func normalBlocks(fn *flow.Func) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(fn.Blocks), fn.Doomed)
}

// modellable reports whether an instruction on a normal path is no obstacle to a model.
func modellable(m *ir.Module, in *ir.Instr) bool {
	kind := effect.Of(m, in)
	return (kind.Movable() || effect.ManagesStorage(m, in)) && in.Op != ir.Invoke && in.Metadata("polly-go.done") == ""
}

// measure reports whether the normal paths are small and modellable, and finds their size and depth.
func (h *helper) measure() bool {
	var frame int64
	for _, b := range h.normal {
		for _, in := range b.Instrs {
			if h.size++; in.Op == ir.Alloca && h.usedNormally(in) {
				frame += alias.SlotSize(h.Module.Layout, in)
			}
			if in.Op != ir.Ret && !modellable(h.Module, in) {
				return false
			}
		}
	}
	depths := map[*cfg.Loop]int{}
	for _, l := range h.Loops.All {
		for pragma := range source.Pragmas(h.Module, l) {
			// The copy has no loop metadata, and the user's word must not get lost.
			kind, _, _ := strings.Cut(strings.TrimPrefix(pragma, "llvm.loop."), ".")
			if !slices.Contains([]string{"mustprogress", "unroll", "peeled", "unswitch", "estimated_trip_count"}, kind) {
				return false
			}
		}
		if depths[l] = depths[l.Parent]; h.Preheader(l) == nil || headerRuns(h.Func, l) == 0 {
			depths[l]++
		}
		h.depth = max(h.depth, depths[l])
	}
	return len(h.normal) > 0 && h.size <= maxHelperSize && frame <= maxHelperFrame
}

func (h *helper) usedNormally(slot *ir.Instr) bool {
	return slices.ContainsFunc(h.normal, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return slices.Contains(in.Args, ir.Value(slot)) })
	})
}

// checkFailures reports whether the paths that abort, panic or throw can be repeated or else copied.
func (h *helper) checkFailures() bool {
	var writers []*ir.Block
	for _, b := range h.normal {
		if slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
			return in.Op != ir.Ret && in.Op != ir.Alloca && effect.Of(h.Module, in).Writes()
		}) {
			writers = append(writers, b)
		}
	}
	afterWrite := cfg.ReversePostOrder(nil, func(b *ir.Block) []*ir.Block {
		if b == nil {
			return writers
		}
		return b.Succs()
	})
	if h.repeatable = !slices.ContainsFunc(afterWrite[1:], h.Doomed); h.repeatable {
		return true
	}
	for in := range h.IR.Instrs {
		if in.Opaque != nil || in.Op == ir.Invoke || in.Op == ir.Alloca && !h.usedNormally(in) {
			return false
		}
	}
	return true
}
