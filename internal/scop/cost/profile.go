package cost

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
)

// MaxLoops is the deepest nest that can be priced.
const MaxLoops = 8

// A Ref is the shape of one access.
type Ref struct {
	// Access is its index in the statement.
	Access int
	Array  *scop.Array
	Write  bool
	// Subscript d is Coefs[d] · coordinates + Offsets[d], plus terms in the parameters.
	Coefs   [][MaxLoops]int64
	Offsets []int64
	// Uses are the coordinates that the address depends on.
	Uses looptree.Coords
	// Uneven are those along which it moves in steps of several sizes, as with i/2, and Clamped those
	// along which it stops at the edges, or is skipped there.
	Uneven, Clamped looptree.Coords
	// Data decides the address along Gathered, and along Selected picks among a few dense ones.
	Gathered, Selected looptree.Coords
	// Bytes is the size of an element, and Pitch the distance between two in the last subscript.
	Bytes, Pitch float64

	instr *ir.Instr
	// repeats is how often one instance runs it, and masked are the coordinates along which only some lanes do.
	repeats float64
	masked  looptree.Coords
	// latency is the longest way, in cycles, from a read to a store.
	latency float64
	// spread says how far apart the accesses that move in parallel with this one lie in each
	// subscript, and stored that one of them writes.
	spread []float64
	stored bool
}

// Step returns how many bytes the access moves for one step of coordinate c, or far if it leaves the row.
func (r *Ref) Step(c int) float64 {
	if !r.Uses.Has(c) {
		return 0
	}
	last := len(r.Coefs) - 1
	for d := range last {
		if r.Coefs[d][c] != 0 {
			return far * float64(last-d)
		}
	}
	return float64(max(r.Coefs[last][c], -r.Coefs[last][c])) * r.Pitch
}

// far stands for the length of a row.
const far = 4096

// A Profile is what one instance of a statement does.
type Profile struct {
	Refs []*Ref
	// LaneBytes is the size of its widest value, or 0 if it cannot be vectorized.
	LaneBytes int
	// Plain says that LLVM can vectorize it too.
	Plain bool
	// Reorderable says that it is a reduction which LLVM may vectorize.
	Reorderable bool
	// Updates has the loads of such reductions.
	Updates []*ir.Instr
	// SetsErrno says that it takes a square root from the C library, which keeps LLVM from vectorizing it.
	SetsErrno bool
	// Reloads are loads of sizes and pointers, which only the source has.
	Reloads float64

	// Skips says that it divides under a branch, which codegen then tests for each vector, however long that is.
	Skips bool
	// Gate is the read of [scop.Stmt.Gate], or nil. Its branch is not counted, since codegen spares it.
	Gate *Ref

	// streams has one of each set of accesses to an array that move in parallel.
	streams  []*Ref
	ops      []op
	branches int
	// branching is what they cost in scalar code.
	branching   float64
	entry, exit *ir.Block
	// boxedChain is the cycles for which a loop inside the statement waits for its own results, and
	// staggered are the coordinates along which lanes leave it at different times.
	boxedChain float64
	staggered  looptree.Coords
	// boxedVectors says that LLVM vectorizes those loops on its own.
	boxedVectors bool
}

// An op is one computation.
type op struct {
	uses looptree.Coords
	// cycles is for how long it keeps one of the two arithmetic units from the next.
	cycles, latency float64
	instr           *ir.Instr
	// scalar says that it runs lane by lane, and divides that it needs the divider.
	scalar, divides bool
}

// NewProfile describes st, whose accesses have the shapes in refs. For a statement that only codegen can
// put into lanes, along says what differs among them for each coordinate.
func NewProfile(st *scop.Stmt, refs []*Ref, along []*spmd.Divergence) *Profile {
	p := &Profile{Refs: refs, Plain: Vectorizable(st), entry: st.Body.Blocks[0], exit: st.Body.Blocks[len(st.Body.Blocks)-1]}
	uses := map[ir.Value]looptree.Coords{}
	for i, input := range st.Inputs {
		if input.Index != nil {
			uses[st.Body.Params[i]] = 1<<MaxLoops - 1
		}
	}
	for _, r := range refs {
		r.instr, r.repeats = st.Accesses[r.Access].Instr, 1
		uses[r.instr] |= r.Uses
	}
	for in := range st.Body.Instrs {
		for _, arg := range in.Args {
			uses[in] |= uses[arg]
		}
		p.SetsErrno = p.SetsErrno || IsLibraryRoot(st, in)
		switch in.Op {
		case ir.Br, ir.Switch:
			p.branches += len(in.Targets) - 1
		case ir.Load, ir.Store, ir.Ret:
		default:
			cycles, latency := timing(in)
			p.Skips = p.Skips || Divides(in) && in.Block != p.entry && in.Block != p.exit && st.Gate() == nil && !st.HasLoop()
			p.ops = append(p.ops, op{uses[in], cycles, latency, in, runsLaneByLane(st, in), Divides(in)})
		}
	}
	if i := slices.IndexFunc(refs, func(r *Ref) bool { return st.Accesses[r.Access] == st.Gate() }); i >= 0 {
		p.Gate, p.branches = refs[i], p.branches-1
	}
	if p.branching = branchCycles * float64(p.branches); len(along) > 0 {
		p.weighBlocks(st, along)
	}
	if p.Plain || len(along) > 0 {
		p.LaneBytes = LaneBytes(st.Body)
	}
	for _, r := range refs {
		r.latency = latencyFrom(st.Body, st.Accesses[r.Access].Instr)
		r.joinParallel(refs)
		if len(r.Coefs) > 0 && !slices.ContainsFunc(p.streams, r.isNear) {
			p.streams = append(p.streams, r)
		}
	}
	return p
}

func (r *Ref) joinParallel(refs []*Ref) {
	low, high := slices.Clone(r.Offsets), slices.Clone(r.Offsets)
	for _, other := range refs {
		if other.isNear(r) {
			r.stored = r.stored || other.Write
			for d, offset := range other.Offsets {
				low[d], high[d] = min(low[d], offset), max(high[d], offset)
			}
		}
	}
	for d := range low {
		r.spread = append(r.spread, float64(min(high[d]-low[d], Streams)))
	}
}

// HasNeighbours reports whether other accesses move in parallel with r, as in a stencil.
func (r *Ref) HasNeighbours() bool {
	return slices.ContainsFunc(r.spread, func(distance float64) bool { return distance > 0 })
}

// Size returns the number of instructions, as a measure of what a copy of the statement adds to the code.
func (p *Profile) Size() int { return len(p.ops) + len(p.Refs) + 4*p.branches }

// timing gives round figures that hold within a factor of two on current x86 and Arm cores.
func timing(in *ir.Instr) (cycles, latency float64) {
	switch in.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FCmp, ir.SIToFP, ir.UIToFP, ir.FPToSI, ir.FPToUI, ir.FPExt, ir.FPTrunc, ir.Mul:
		return 1, 3
	case ir.FDiv:
		return 9, 13
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		if _, constant := ir.IntValue(in.Args[1]); constant {
			return 4, 6
		}
		return 14, 20
	case ir.Freeze, ir.BitCast:
		return 0, 0
	case ir.Call:
		switch name, elementwise := Elementwise(in); {
		case strings.Contains(in.Callee(), "sqrt"):
			return 16, 20
		case name == "llvm.fmuladd" || name == "llvm.fma":
			return 1, 4
		case (name == "llvm.minnum" || name == "llvm.maxnum") && !in.Flags.Has("nnan") && !in.Flags.Has("fast"):
			// x86 tests for a NaN, and blends.
			return 3, 4
		case RoundingOf(in) != "":
			return 8, 12
		case !elementwise:
			return 60, 40
		}
	}
	return 0.6, 1
}

func latencyFrom(body *ir.Func, source *ir.Instr) float64 {
	ready, longest := map[ir.Value]float64{source: 0}, 0.0
	for in := range body.Instrs {
		for _, arg := range in.Args {
			if at, depends := ready[arg]; depends && in.Op == ir.Store {
				longest = max(longest, at)
			} else if depends && in.Op == ir.Br {
				// In vectors a conditional store is a blend that waits for its condition.
				longest = max(longest, at+2)
			} else if depends {
				_, latency := timing(in)
				ready[in] = max(ready[in], at+latency)
			}
		}
	}
	return longest
}

// Lag returns the fewest steps of coordinate c after which r reads what another access reads now, as the rows of
// a stencil do, or 0 if it never does. Copies in step then share the load.
func (p *Profile) Lag(r *Ref, c int) int64 {
	if r.stored || !r.Uses.Has(c) {
		return 0
	}
	for lag := int64(1); lag <= TinyLoop; lag++ {
		if slices.ContainsFunc(p.Refs, func(other *Ref) bool { return r.reaches(other, c, lag) }) {
			return lag
		}
	}
	return 0
}

func (r *Ref) reaches(other *Ref, c int, steps int64) bool {
	if !r.parallelTo(other) {
		return false
	}
	for d, coefs := range r.Coefs {
		if r.Offsets[d]+steps*coefs[c] != other.Offsets[d] {
			return false
		}
	}
	return true
}

// isNear reports whether two refs move alike, and so close together that they are one stream.
func (r *Ref) isNear(other *Ref) bool {
	return r.parallelTo(other) && slices.EqualFunc(r.Offsets, other.Offsets, func(x, y int64) bool { return max(x-y, y-x) <= Streams })
}

// parallelTo reports whether two refs move through one array alike.
func (r *Ref) parallelTo(other *Ref) bool {
	return r.Array == other.Array && slices.Equal(r.Coefs, other.Coefs)
}
