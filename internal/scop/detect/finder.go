// Package detect finds the regions of a function that can be modelled, and says why the others cannot.
//
// It uses no isl: a region that passes here may still prove to have a guard that never holds.
package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Finder searches one normalized function.
type Finder struct {
	Func  *flow.Func
	Names source.Names
	// Claimed are the blocks of the regions that have been modelled.
	Claimed map[*ir.Block]bool
	// Users lists the instructions that use each instruction or parameter.
	Users map[ir.Value][]*ir.Instr
}

// NewFinder returns a finder for f, which must have been normalized.
func NewFinder(m *ir.Module, f *ir.Func) *Finder {
	return &Finder{Func: flow.New(m, f), Names: source.NamesOf(m, f), Claimed: map[*ir.Block]bool{}, Users: cfg.Users(f)}
}

// Findings are disjoint regions in the order of the function, and remarks on the loops outside them.
type Findings struct {
	Shapes  []*Shape
	Remarks []remark.Remark
}

// All searches the whole function.
func (f *Finder) All() Findings {
	outermost := slices.DeleteFunc(slices.Clone(f.Func.Loops.All), func(l *cfg.Loop) bool { return l.Parent != nil })
	found := f.Maximal(outermost)
	if b := f.Func.Tangle; b != nil {
		found.Remarks = append(found.Remarks, irreducible(b).Remark(f.Func.Module, nil, true))
	}
	return found
}

// maxNests bounds the nests in sequence that share a region, since the cost of scheduling grows
// much faster than their number.
const maxNests = 8

// Maximal is [Finder.Minimal], but joins nests that follow each other.
func (f *Finder) Maximal(siblings []*cfg.Loop) Findings {
	found := f.Minimal(siblings)
	owner := owners{}
	for _, s := range found.Shapes {
		owner.claim(s)
	}
	var joined []*Shape
	settled := map[*Shape]bool{}
	for _, next := range found.Shapes {
		if owner[next.Region.Entry] != next {
			continue
		}
		if n := len(joined) - 1; n >= 0 {
			both := f.join(joined[n], next)
			if both != nil && all(owner.within(both), func(s *Shape) bool { return both.covers(s) && !settled[s] }) {
				joined[n] = both
				owner.claim(both)
				continue
			}
			settled[joined[n]] = true
		}
		joined = append(joined, next)
	}
	found.Shapes = joined
	return found
}

// Parts searches a region, which may be of an earlier copy of the function, for smaller ones: around each
// of its nests, or else inside them.
func (f *Finder) Parts(region scop.Region) Findings {
	holds := func(l *cfg.Loop) bool {
		return l != nil && slices.ContainsFunc(region.Blocks, func(b *ir.Block) bool { return b.Name == l.Header.Name })
	}
	nests := slices.DeleteFunc(slices.Clone(f.Func.Loops.All), func(l *cfg.Loop) bool { return !holds(l) || holds(l.Parent) })
	found := f.Minimal(nests)
	if !slices.ContainsFunc(found.Shapes, func(s *Shape) bool {
		return len(s.Nests()) == len(nests) && holds(s.Loops[0]) && !holds(s.Loops[0].Parent)
	}) {
		return found
	}
	found = Findings{}
	for _, l := range nests {
		// A loop around nests fails more often for their number than for itself.
		inner := f.Minimal(l.Children)
		found.Shapes, found.Remarks = append(found.Shapes, inner.Shapes...), append(found.Remarks, inner.Remarks...)
	}
	return found
}

// owners says which shape each block belongs to, as its entry or as a part.
type owners map[*ir.Block]*Shape

func (o owners) claim(s *Shape) {
	for _, b := range s.territory() {
		o[b] = s
	}
}

// within lists the shapes that s overlaps.
func (o owners) within(s *Shape) []*Shape {
	var shapes []*Shape
	for _, b := range s.territory() {
		if o[b] != nil && !slices.Contains(shapes, o[b]) {
			shapes = append(shapes, o[b])
		}
	}
	return shapes
}

// join returns a region that holds both, if it loses nothing of either.
func (f *Finder) join(first, second *Shape) *Shape {
	a, b := first.Region, second.Region
	if f.Func.Loops.Of(a.Entry) != f.Func.Loops.Of(b.Entry) || len(first.Nests())+len(second.Nests()) > maxNests {
		return nil
	}
	region, ok := f.Func.Enclose(a.Entry, slices.Concat(a.Blocks, b.Blocks)...)
	if !ok || f.Func.Loops.Of(region.Entry) != f.Func.Loops.Of(a.Entry) || !f.leadsTo(a.Exit, b.Entry) {
		return nil
	}
	both, refusal := f.Analyse(region)
	if refusal != nil || len(both.Nests()) > maxNests || len(both.Boxed) != len(first.Boxed)+len(second.Boxed) ||
		both.risks() != first.risks()+second.risks() || both.irregular() != first.irregular()+second.irregular() {
		return nil
	}
	// Nests on different arms of a branch have nothing to gain from each other.
	for i, nests := 1, both.Nests(); i < len(nests); i++ {
		if !f.leadsTo(nests[i-1].Header, nests[i].Header) {
			return nil
		}
	}
	both.Rejections = slices.Concat(first.Rejections, second.Rejections)
	return both
}

// leadsTo reports whether forward edges lead from one block to the other.
func (f *Finder) leadsTo(from, to *ir.Block) bool {
	onward := func(b *ir.Block) []*ir.Block {
		next := f.Func.Succs(b)
		if l := f.Func.Loops.Headed(b); l != nil && !f.Func.Loops.Holds(l, to) {
			next = f.Func.Exits(l)
		}
		return slices.DeleteFunc(slices.Clone(next), func(s *ir.Block) bool {
			return f.Func.Index(s) <= f.Func.Index(b) || f.Func.Index(s) > f.Func.Index(to)
		})
	}
	return slices.Contains(cfg.ReversePostOrder(from, onward), to)
}

// Minimal returns the smallest region around each of the loops, which have one parent.
// Where there is none, it searches inside the loop.
func (f *Finder) Minimal(siblings []*cfg.Loop) Findings {
	var found Findings
	owner := owners{}
	for _, l := range siblings {
		if Done(l.Header) || owner[l.Header] != nil || f.isStridedVersion(f.Func.Preheader(l)) {
			continue
		}
		shape, refusal := f.around(l)
		if refusal == nil && len(owner.within(shape)) > 0 {
			refusal = noRegion(l)
		}
		var inner Findings
		if refusal != nil || shape.compromise != nil {
			inner = f.Maximal(l.Children)
		}
		if refusal == nil && slices.ContainsFunc(inner.Shapes, shape.givesWayTo) {
			refusal = shape.compromise
		}
		if refusal == nil {
			found.Shapes = append(found.Shapes, shape)
			owner.claim(shape)
			continue
		}
		why := refusal.Remark(f.Func.Module, l, len(inner.Shapes) == 0)
		found.Remarks = append(found.Remarks, why)
		for _, s := range inner.Shapes {
			s.Rejections = append(s.Rejections, why)
			owner.claim(s)
		}
		if len(inner.Shapes) > 0 {
			found.Shapes, found.Remarks = append(found.Shapes, inner.Shapes...), append(found.Remarks, inner.Remarks...)
		}
	}
	return found
}

// Done reports whether b belongs to code that has been optimized, or kept as its fallback.
func Done(b *ir.Block) bool { return b.Terminator().Metadata("polly-go.done") != "" }

func noRegion(l *cfg.Loop) *Refusal {
	return Refuse(NoRegion, l.Header.Terminator(), "the paths out of the loop do not meet again soon after it, or it has over %d blocks", flow.MaxBlocks)
}

// around analyses the smallest region that holds l.
func (f *Finder) around(l *cfg.Loop) (*Shape, *Refusal) {
	attrs := f.Func.Module.Expand(f.Func.IR.Attrs)
	switch {
	case attrs.Has("optnone"):
		return nil, Refuse(OptNone, nil, "the function is not to be optimized")
	case attrs.Has("strictfp"):
		return nil, Refuse(StrictFP, nil, "the function uses strict floating point")
	case attrs.Has("convergent"):
		return nil, Refuse(Convergent, nil, "the function is convergent")
	case len(f.Func.Exits(l)) == 0:
		return nil, endless(l)
	case f.Func.Preheader(l) == nil:
		return nil, noRegion(l)
	}
	region, ok := f.Func.Enclose(f.Func.Preheader(l), l.Blocks...)
	if !ok || f.Func.Loops.Of(region.Entry) != l.Parent {
		return nil, noRegion(l)
	}
	shape, refusal := f.Analyse(region)
	if refusal == nil && shape.Boxed[l] {
		refusal = Refuse(LoopBound, shape.compromise.At, "the number of iterations depends on data")
	}
	return shape, refusal
}
