package schedule

import (
	"fmt"
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// An origin is a statement in source order, described in the coordinates that its subscripts use.
// A loop `for (k = i+1; …)` counts k-i-1 in the model, but its coordinate is k.
type origin struct {
	*dataflow.Run
	// index is its place among the origins.
	index int
	// source has the iteration of each source loop, and coords the coordinates; both are { Stmt[] -> [x] }.
	source, coords []isl.Aff
	// falling has the coordinates that are a subscript negated, since their loop counts down.
	falling cost.Coords
	params  isl.Space
	touches []dataflow.Touch
	work    cost.Work
	hints   scop.Hints
}

// newOrigin reports false unless run has one loop for each of its dimensions, as in the source.
func newOrigin(a *isl.Arena, s *scop.Scop, run *dataflow.Run, index int) (*origin, bool) {
	o := &origin{Run: run, index: index, touches: dataflow.Touches(a, s, []*dataflow.Run{run})}
	o.params = parameters(a, s)
	domain := run.Times.Domain().AlignParams(o.params)
	depth := domain.Dim(isl.Out)
	if depth > cost.MaxLoops || len(run.Loops) != depth || !run.Times.IsEqual(domain.Identity().ResetTupleID(isl.Out)) {
		return nil, false
	}
	for d := range depth {
		o.source = append(o.source, domain.Space().Var(isl.Out, d))
	}
	for _, loop := range run.Stmt.Loops {
		o.hints.NoVectorize = o.hints.NoVectorize || loop.Keep.NoVectorize
		o.hints.NoJam = o.hints.NoJam || loop.Keep.NoJam
		o.hints.NoUnroll = o.hints.NoUnroll || loop.Keep.NoUnroll
	}
	return o, true
}

// parameters returns the space of all parameters of s. Functions can be added only if they have the same.
func parameters(a *isl.Arena, s *scop.Scop) isl.Space {
	space := a.Set("{ : }").Space().AddDims(isl.Param, len(s.Params))
	for i, p := range s.Params {
		space = space.SetDimName(isl.Param, i, p.Name)
	}
	return space
}

// A subscript is one of an access, as a function and as the row of a ref.
type subscript struct {
	aff    isl.Aff
	coefs  *[cost.MaxLoops]int64
	offset *int64
}

// describe works out the coordinates and the profile of o.
func (p *planner) describe(o *origin, reductions []dataflow.Reduction) {
	var refs []*cost.Ref
	var subscripts []subscript
	for _, t := range o.touches {
		if slices.ContainsFunc(refs, func(r *cost.Ref) bool { return r.Access == t.Ref.Access }) {
			continue
		}
		r, exact := p.shape(o, t)
		if refs = append(refs, r); r.Write {
			subscripts = append(exact, subscripts...)
		} else {
			subscripts = append(subscripts, exact...)
		}
	}
	o.coords = slices.Clone(o.source)
	for d, counter := range o.source {
		// Skewed, a loop over the channels of a pixel would look as long as the row.
		o.rebase(d, subscripts, width(o.Times.Domain().Apply(counter.ToMap())) > shortLoop)
	}
	for _, r := range refs {
		joinShortRows(r)
		for _, coefs := range r.Coefs {
			for c, coef := range coefs {
				if coef != 0 {
					r.Uses |= 1 << c
				}
			}
		}
	}
	o.work = cost.Work{Profile: cost.NewProfile(o.Stmt, refs), Origin: o.index}
	o.work.Reorderable = slices.ContainsFunc(reductions, func(r dataflow.Reduction) bool { return r.Stmt == o.Stmt && r.Reorderable })
	if o.hints.NoVectorize {
		o.work.LaneBytes = 0
	}
}

// joinShortRows makes one subscript of the last two while the rows are as short as a pixel's
// channels. The next such row is then as near as the next element.
func joinShortRows(r *cost.Ref) {
	const shortRow = 128
	for last := len(r.Coefs) - 1; last > 0 && len(r.Array.Strides) > 0 && r.Array.Rows == nil; last-- {
		stride := r.Array.Strides[last-1]
		if stride.Op != scop.OpConst || stride.Const <= 0 || stride.Const > shortRow {
			return
		}
		length := stride.Const / int64(max(r.Pitch, 1))
		for c, coef := range r.Coefs[last] {
			r.Coefs[last-1][c] = r.Coefs[last-1][c]*length + coef
		}
		r.Offsets[last-1] = r.Offsets[last-1]*length + r.Offsets[last]
		r.Coefs, r.Offsets = r.Coefs[:last], r.Offsets[:last]
	}
}

// shape returns the ref of t and those of its subscripts that are affine. Any other is taken to
// move with every loop.
func (p *planner) shape(o *origin, t dataflow.Touch) (*cost.Ref, []subscript) {
	a, bytes := p.a, float64(p.layout.SizeOf(t.Array.Elem))
	rank := t.Cells.Dim(isl.Out)
	r := &cost.Ref{
		Access: t.Ref.Access, Array: t.Array, Write: t.Access.IsWrite(), Bytes: bytes, Pitch: bytes,
		Coefs: make([][cost.MaxLoops]int64, rank), Offsets: make([]int64, rank),
	}
	if strides := t.Array.Strides; len(strides) > 0 {
		if r.Pitch = 4096; strides[rank-1].Op == scop.OpConst {
			r.Pitch = float64(max(strides[rank-1].Const, -strides[rank-1].Const))
		}
	}
	var affine []subscript
	for d := range rank {
		aff, ok := o.subscriptOf(a, t, d)
		for c := range o.source {
			if r.Coefs[d][c] = 7; ok {
				r.Coefs[d][c], _ = aff.CoefficientVal(isl.In, c).Int64()
			} else if t.Access.Exact && !t.Cells.InvolvesDims(isl.In, c, 1) {
				r.Coefs[d][c] = 0
			}
		}
		if ok {
			if constant, _ := aff.ConstantVal().Int64(); constant > maxDistance {
				aff = aff.Sub(aff.DomainSpace().Constant(a.Int(p.start(t.Array, d))))
			}
			r.Offsets[d], _ = aff.ConstantVal().Int64()
			affine = append(affine, subscript{aff, &r.Coefs[d], &r.Offsets[d]})
		}
	}
	return r, affine
}

// start returns where subscript d of array begins if that is far from 0, as for a member of a
// struct, and else 0.
func (p *planner) start(array *scop.Array, d int) int64 {
	least := int64(math.MaxInt64)
	for _, o := range p.origins {
		for _, t := range o.touches {
			if t.Array != array {
				continue
			}
			low, bounded := t.Cells.Range().DimMinVal(d).Int64()
			if !bounded || low <= maxDistance {
				return 0
			}
			least = min(least, low)
		}
	}
	return least
}

func (o *origin) subscriptOf(a *isl.Arena, t dataflow.Touch, d int) (isl.Aff, bool) {
	if !t.Access.Exact {
		return isl.Aff{}, false
	}
	relation := a.UnionMap(t.Access.Latest).ExtractMap(t.Cells.Space())
	if !relation.IsSingleValued() {
		relation = t.Cells
	}
	pieces := relation.ToPwMultiAff().PwAff(d).Pieces()
	if len(pieces) == 0 {
		return isl.Aff{}, false
	}
	aff := pieces[0].Value.AlignParams(o.params)
	return aff, !aff.InvolvesDims(isl.Div, 0, aff.Dim(isl.Div)) && aff.DenominatorVal().EQ(a.Int(1))
}

// shortLoop is the most iterations of a loop that the compiler unrolls.
const shortLoop = 8

// rebase makes coordinate d the subscript that leaves the fewest terms in all subscripts.
func (o *origin) rebase(d int, subscripts []subscript, maySkew bool) {
	terms := func(shift [cost.MaxLoops]int64) int {
		n := 0
		for _, s := range subscripts {
			for e := range d {
				if s.coefs[e] != s.coefs[d]*shift[e] {
					n++
				}
			}
		}
		return n
	}
	var shift [cost.MaxLoops]int64
	var offset int64
	// A skew must save terms, while a mere offset, which aligns statements, need not.
	fewest := 2*terms(shift) + 1
	for _, s := range subscripts {
		sign := s.coefs[d]
		if sign*sign != 1 || slices.ContainsFunc(s.coefs[d+1:], func(coef int64) bool { return coef != 0 }) {
			continue
		}
		var candidate [cost.MaxLoops]int64
		for e := range d {
			candidate[e] = sign * s.coefs[e]
		}
		n := 2 * terms(candidate)
		skews := candidate != [cost.MaxLoops]int64{}
		if skews {
			n++
		}
		if n < fewest && (maySkew || !skews) {
			fewest, shift, offset = n, candidate, sign**s.offset
			if o.coords[d], o.falling = s.aff, o.falling&^(1<<d); sign < 0 {
				o.coords[d], o.falling = s.aff.Neg(), o.falling|1<<d
			}
		}
	}
	for _, s := range subscripts {
		for e := range d {
			s.coefs[e] -= s.coefs[d] * shift[e]
		}
		*s.offset -= s.coefs[d] * offset
	}
}

// basis returns coordinate d as text that is equal for statements that count it alike.
func (o *origin) basis(d int) string {
	aff := o.coords[d]
	text := string(aff.ConstantVal().Text())
	for e := range d {
		text += " " + string(aff.CoefficientVal(isl.In, e).Text())
	}
	for p := range aff.Dim(isl.Param) {
		if coef := aff.CoefficientVal(isl.Param, p); !coef.IsZero() {
			text += fmt.Sprint(" ", coef.Text(), aff.DimName(isl.Param, p))
		}
	}
	return text
}
