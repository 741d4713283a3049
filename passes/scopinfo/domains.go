package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A level is one loop, or the region's top, with its inner loops taken as single steps.
// Its sets are in the loop's frame, and hold whether the loop is entered or not.
type level struct {
	// reached says in which iterations control gets to a block, if the loop goes on that long.
	// For the header that is the back edge. Blocks outside the loop are in leaves too.
	reached map[*ir.Block]isl.Set
	leaves  []*ir.Block
	// iterations are those in which the header runs, in loops that end.
	iterations isl.Set
	// endless is in the parent's frame.
	endless isl.Set
}

// domains holds when each block runs. The blocks of a subregion count as its entry.
type domains struct {
	levels map[*cfg.Loop]*level
	blocks map[*ir.Block]isl.Set
	// values keeps those that have been asked for: the accesses of a large body share a few subscripts.
	values map[valuesKey]isl.Set
	// tooComplex is a block whose condition has too many pieces. If there is one, the sets are wrong.
	tooComplex *ir.Block
}

type valuesKey struct {
	points isl.Set
	poly   string
}

// maxDomainPieces bounds the disjuncts of the condition under which a block runs.
const maxDomainPieces = 20

func (b *builder) findDomains() error {
	b.domains = &domains{levels: map[*cfg.Loop]*level{}, blocks: map[*ir.Block]isl.Set{}, values: map[valuesKey]isl.Set{}}
	b.walkLevel(b.outer(), b.Region.Entry, b.Region.Blocks)
	if block := b.domains.tooComplex; block != nil {
		return detect.Refuse(detect.TooComplex, block.Terminator(), "the conditions in the nest make more than %d cases", maxDomainPieces)
	}
	return nil
}

// onward returns the blocks that the model lets follow block.
func (b *builder) onward(block *ir.Block) []*ir.Block {
	if sub := b.SubregionAt(block); sub != nil {
		return []*ir.Block{sub.Exit}
	}
	if gate := b.GateAt(block); gate != nil {
		return []*ir.Block{gate.Open}
	}
	return slices.DeleteFunc(slices.Clone(b.Func.Succs(block)), func(s *ir.Block) bool { return b.Avoided[s] })
}

// walkLevel passes the points at which first runs on to the rest of the blocks.
func (b *builder) walkLevel(l *cfg.Loop, first *ir.Block, rest []*ir.Block) {
	lv := &level{reached: map[*ir.Block]isl.Set{}}
	b.domains.levels[l] = lv
	at := frame{loop: l}
	// Where all ways from a block meet again, their points need not be put together.
	rejoins := func(block *ir.Block) bool {
		above := b.Func.Idom(block)
		return block != first && block != b.Region.Exit && b.Func.Loops.Of(block) == l && b.Host(above) == above && b.Func.Follows(block, above)
	}
	pass := func(to *ir.Block, points isl.Set) {
		if rejoins(to) {
			return
		}
		if earlier, ok := lv.reached[to]; ok {
			points = points.Union(earlier)
		} else if !b.Func.Loops.Holds(l, to) {
			lv.leaves = append(lv.leaves, to)
		}
		if lv.reached[to] = points.Coalesce(); lv.reached[to].NBasicSet() > maxDomainPieces {
			b.domains.tooComplex, lv.reached[to] = to, b.affine.space(at).UniverseSet()
		}
	}
	branch := func(from *ir.Block, points isl.Set) {
		targets := b.onward(from)
		for _, to := range targets {
			if len(targets) == 1 {
				pass(to, points)
			} else {
				pass(to, points.Intersect(b.affine.set(b.Edge(from, to).Cond, at)))
			}
		}
	}
	branch(first, b.affine.space(at).UniverseSet())
	for _, block := range rest {
		inner := b.Func.Loops.Headed(block)
		switch {
		case b.Host(block) != block || b.Avoided[block]:
		case inner != nil && inner.Parent == l:
			b.walkLoop(inner)
			for _, to := range b.domains.levels[inner].leaves {
				pass(to, b.reach(l, b.Func.Preheader(inner)).Intersect(b.leaving(inner, to)))
			}
		case b.Func.Loops.Of(block) == l:
			if rejoins(block) {
				lv.reached[block] = b.reach(l, b.Func.Idom(block))
			}
			branch(block, b.reach(l, block))
		}
	}
}

// reach returns the points of l's frame at which a block of that level runs, if its iteration does.
func (b *builder) reach(l *cfg.Loop, block *ir.Block) isl.Set {
	space := b.affine.space(frame{loop: l})
	if block == b.Region.Entry || l != b.outer() && block == l.Header {
		return space.UniverseSet()
	}
	if points, ok := b.domains.levels[l].reached[block]; ok {
		return points
	}
	return space.EmptySet()
}

func (b *builder) walkLoop(l *cfg.Loop) {
	b.walkLevel(l, l.Header, l.Blocks[1:])
	lv, space, last := b.domains.levels[l], b.affine.space(frame{loop: l}), b.affine.depth(l)-1
	counted := space.UniverseSet().LowerBoundInt(isl.Out, last, 0)
	stops := counted
	if goesOn, ok := lv.reached[l.Header]; ok {
		stops = counted.Subtract(goesOn)
	}
	later := space.MapFromSet().UniverseMap().OrderLT(isl.In, last, isl.Out, last) // { [outer, i] -> [outer, i'] : i < i' }
	for dim := range last {
		later = later.Equate(isl.In, dim, isl.Out, dim)
	}
	ends := stops.ProjectOut(isl.Out, last, 1).Coalesce()
	lv.endless = ends.Complement()
	lv.iterations = counted.Subtract(stops.Apply(later)).Intersect(ends.AddDims(isl.Out, 1)).Coalesce()
}

// leaving returns the points of the parent's frame at which l, if it is entered, is left for a block.
func (b *builder) leaving(l *cfg.Loop, to *ir.Block) isl.Set {
	lv := b.domains.levels[l]
	if len(lv.leaves) == 1 {
		return b.affine.space(frame{loop: l.Parent}).UniverseSet()
	}
	return lv.reached[to].Intersect(lv.iterations).ProjectOut(isl.Out, b.affine.depth(l)-1, 1)
}

// domain returns the points at which a block runs.
func (b *builder) domain(block *ir.Block) isl.Set {
	block = b.Host(block)
	points, ok := b.domains.blocks[block]
	if !ok {
		l := b.loopOf(block)
		points = b.reach(l, block)
		if l != b.outer() {
			entered := b.domain(b.Func.Preheader(l)).AddDims(isl.Out, 1)
			points = entered.Intersect(points.Intersect(b.domains.levels[l].iterations)).Coalesce()
		}
		b.domains.blocks[block] = points
	}
	return points
}

// firstRun returns the parameter values for which a block runs in the first iteration of all its loops.
func (b *builder) firstRun(block *ir.Block) isl.Set {
	l := b.loopOf(block)
	points := firstIterations(b.reach(l, b.Host(block)), b.affine.depth(l)).Params()
	if l == b.outer() {
		return points
	}
	return points.Intersect(b.firstRun(b.Func.Preheader(l)))
}

// firstIterations keeps the points whose leading dimensions are 0.
func firstIterations(points isl.Set, dims int) isl.Set {
	for dim := range dims {
		points = points.FixInt(isl.Out, dim, 0)
	}
	return points
}

// assumeControl puts into the guard all that the domains rest on.
func (b *builder) assumeControl() {
	const noCall = "a call with unknown effects is never reached"
	for _, block := range append([]*ir.Block{b.Region.Entry}, b.Live()...) {
		branch, at := block.Terminator(), b.placeOf(block)
		at.control = block
		if l := b.Func.Loops.Headed(block); slices.Contains(b.Loops, l) {
			entry := b.placeOf(b.Func.Preheader(l))
			entry.control, entry.ends = block, l
			b.guard.forbid(entry, b.domains.levels[l].endless, cause{scop.CheckWrap, "the loop ends before its counter wraps around", branch})
		}
		if b.BranchesAffinely(block) {
			for _, to := range b.Func.Succs(block) {
				edge := b.Edge(block, to)
				b.guard.trust(at, edge.Premises, branch)
				if b.Avoided[to] {
					b.guard.require(at, edge.Negate(), cause{scop.CheckError, noCall, branch})
				}
			}
		}
		if next := b.onward(block); b.Host(block) == block && (len(next) == 0 || b.Avoided[next[0]]) {
			b.guard.forbid(at, at.points, cause{scop.CheckError, noCall, branch})
		}
		if survival, ok := b.Survival(block); ok {
			b.guard.trust(at, withoutImplied(survival), branch)
			b.guard.require(at, survival.Cond, cause{scop.CheckError, "the loop does not abort, panic or throw", branch})
		}
	}
}

// A place is a set of points at which something is evaluated.
type place struct {
	frame
	points isl.Set
	// control is set if the branch of that block depends on it; ends if the end of that loop does.
	control *ir.Block
	ends    *cfg.Loop
}

func (b *builder) placeOf(block *ir.Block) place {
	return place{frame: frame{loop: b.loopOf(block)}, points: b.domain(block)}
}

// values returns { [v] }, the values that an affine polynomial takes in a place.
func (b *builder) values(at place, p scev.Poly) isl.Set {
	key := valuesKey{at.points, p.Key()}
	values, known := b.domains.values[key]
	if !known {
		values = at.points.Apply(b.affine.value(p, at.frame).ToMap())
		b.domains.values[key] = values
	}
	return values
}

// extend adds a dimension for an atom that runs from least to below end.
func (b *builder) extend(at place, a *scev.Atom, least, end scev.Poly) place {
	at.extra = append(slices.Clip(at.extra), a)
	at.points = at.points.AddDims(isl.Out, 1).
		Intersect(b.affine.nonNegative(a.Poly().Sub(least), at.frame)).
		Intersect(b.affine.nonNegative(end.Sub(a.Poly()).Plus(-1), at.frame))
	return at
}
