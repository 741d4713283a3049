package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Shape is a region that can be modelled, with all that was learned about it.
type Shape struct {
	*scev.Evolution
	Names source.Names
	Users map[ir.Value][]*ir.Instr
	// Loops are those that are not boxed, outer ones first.
	Loops []*cfg.Loop
	// Subregions are the parts whose control flow depends on data. Their blocks are disjoint.
	Subregions []flow.Region
	// Gates are the other branches on data.
	Gates []*Gate
	// Avoided blocks cannot be modelled, and are assumed not to run.
	Avoided map[*ir.Block]bool
	// References are in the order of their instructions.
	References []*Reference
	// Tables are the arrays of row pointers that references go through.
	Tables []*Table
	// RowLengths says where the lengths of rows are found, of those that are taken to be all the same.
	RowLengths map[*scev.Class]*Table
	// Required are the loads that control flow and addresses take to be invariant.
	Required []*scev.Class
	// Rejections says why the region is no larger.
	Rejections []remark.Remark

	// compromise is the first thing that was boxed or avoided.
	compromise *Refusal
	// strided are the avoided blocks that serve Fortran arrays with gaps.
	strided map[*ir.Block]bool
	locals  map[ir.Value]bool
	// within holds the entry of the subregion that a block lies in.
	within map[*ir.Block]*ir.Block
}

// Analyse decides whether a region can be modelled.
func (f *Finder) Analyse(region flow.Region) (*Shape, *Refusal) {
	s := &Shape{Names: f.Names, Users: f.Users, Avoided: map[*ir.Block]bool{}, locals: map[ir.Value]bool{}, strided: map[*ir.Block]bool{}}
	if refusal := f.screen(s, region); refusal != nil {
		return nil, refusal
	}
	// Boxing a loop or distrusting a load changes what other values are, so start again after either.
	scope := scev.Scope{Func: f.Func, Region: region, Boxed: map[*cfg.Loop]bool{}, Varying: map[*ir.Instr]bool{}, Claimed: f.Claimed, Local: s.locals, Avoided: s.Avoided}
	scope.Lengths = findLengths(scope)
	for {
		before := len(scope.Boxed) + len(scope.Varying)
		s.Evolution, s.Required = scev.New(scope), nil
		refusal := s.findControl()
		if refusal == nil && len(scope.Boxed)+len(scope.Varying) == before {
			refusal = s.findReferences()
		}
		if refusal != nil {
			return nil, refusal
		}
		if len(scope.Boxed)+len(scope.Varying) == before {
			return s, nil
		}
	}
}

// Live returns the blocks of the region that are not avoided.
func (s *Shape) Live() []*ir.Block {
	return slices.DeleteFunc(slices.Clone(s.Region.Blocks), func(b *ir.Block) bool { return s.Avoided[b] })
}

// Host returns the entry of the subregion that holds b, or else b.
func (s *Shape) Host(b *ir.Block) *ir.Block {
	if entry := s.within[b]; entry != nil {
		return entry
	}
	return b
}

// SubregionAt returns the subregion that starts at the terminator of b, or nil.
func (s *Shape) SubregionAt(b *ir.Block) *flow.Region {
	if i := slices.IndexFunc(s.Subregions, func(r flow.Region) bool { return r.Entry == b }); i >= 0 {
		return &s.Subregions[i]
	}
	return nil
}

// BranchesAffinely reports whether b ends in a branch that the domains describe.
func (s *Shape) BranchesAffinely(b *ir.Block) bool {
	return s.within[b] == nil && s.SubregionAt(b) == nil && s.GateAt(b) == nil && len(s.Func.Succs(b)) > 1
}

// Nests returns the loops of the region that no other loop of it encloses.
func (s *Shape) Nests() []*cfg.Loop {
	return slices.DeleteFunc(slices.Clone(s.Loops), func(l *cfg.Loop) bool { return l.Parent != s.Func.Loops.Of(s.Region.Entry) })
}

func (s *Shape) depth() int {
	depth := 0
	for _, l := range s.Loops {
		depth = max(depth, l.Depth-s.Loops[0].Depth+1)
	}
	return depth
}

// givesWayTo reports whether a region inside s is worth more: if it is deeper, or if it is a real nest
// of which s boxes a loop, or that would be lost whenever an avoided block runs.
func (s *Shape) givesWayTo(inner *Shape) bool {
	boxed := func(l *cfg.Loop) bool { return s.Boxed[l] }
	return inner.depth() > s.depth() || inner.depth() > 1 && (s.risks() > 0 || slices.ContainsFunc(inner.Loops, boxed))
}

func (s *Shape) holds(b *ir.Block) bool { return s.Inside(b.Terminator()) }

func (s *Shape) territory() []*ir.Block {
	return append([]*ir.Block{s.Region.Entry}, s.Region.Blocks...)
}

func (s *Shape) covers(other *Shape) bool {
	return !slices.ContainsFunc(other.Region.Blocks, func(b *ir.Block) bool { return !s.holds(b) })
}

// risks counts the avoided blocks that an ordinary run may well reach.
func (s *Shape) risks() int {
	n := 0
	for b := range s.Avoided {
		if !assignsArray(b) && !s.strided[b] {
			n++
		}
	}
	return n
}

// irregular counts the references in loops that have no exact address.
func (s *Shape) irregular() int {
	n := 0
	for _, r := range s.References {
		if !r.Address.Static() && s.Func.Loops.Of(r.Instr.Block) != s.Func.Loops.Of(s.Region.Entry) {
			n++
		}
	}
	return n
}

// SourceLoop describes l for the model.
func SourceLoop(m *ir.Module, l *cfg.Loop) *scop.SourceLoop {
	pragmas := source.Pragmas(m, l)
	is := func(name, value string) bool {
		got, ok := pragmas["llvm.loop."+name]
		return ok && got == value
	}
	return &scop.SourceLoop{
		Header: l.Header, Depth: l.Depth, Location: source.LoopLocation(m, l),
		Keep: scop.Hints{
			NoVectorize:  is("vectorize.enable", "i1 false") || is("vectorize.width", "i32 1"),
			NoUnroll:     is("unroll.disable", "") || is("unroll.count", "i32 1"),
			NoJam:        is("unroll_and_jam.disable", "") || is("unroll_and_jam.count", "i32 1"),
			NoDistribute: is("distribute.enable", "i1 false"),
		},
	}
}

// Context returns what later passes keep of s.
func (s *Shape) Context() *scop.DetectionContext {
	c := &scop.DetectionContext{Region: scop.Region(s.Region), Rejections: s.Rejections}
	for _, r := range s.Subregions {
		c.NonAffine = append(c.NonAffine, scop.Region(r))
	}
	for _, b := range s.Region.Blocks {
		if l := s.Func.Loops.Headed(b); s.Boxed[l] {
			c.Boxed = append(c.Boxed, SourceLoop(s.Func.Module, l))
		}
	}
	for _, class := range s.Required {
		c.RequiredLoads = append(c.RequiredLoads, class.Leader())
	}
	return c
}
