package codegen

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/ir"
)

// Where the lanes of an access lie apart, neighbouring accesses often fill the gaps: the fields of a record, or
// the next columns of a row. Each lane then moves one piece of memory, and the pieces are transposed in registers:
//
//	x = p[i].x                   piece[lane] = p[i + lane].{x, y}
//	y = p[i].y         ==>       x, y = transpose(piece)
//
// So such accesses leave only a marker while a run of statements is emitted. Then they are joined: loads at
// the first marker of their group, and stores at the last. No element is touched that the original leaves alone.

// A transfer is one load or store of a run of statements.
type transfer struct {
	cell
	elem *ir.Type
	mask laneMask
	// stored is nil for a load.
	stored ir.Value
	// marker stands for it in the code; it is nil if the transfer is emitted already.
	marker *ir.Instr
	// time is its place in the run, which for a store may move on.
	time int
}

// A transfers collects those of one run.
type transfers struct {
	all []*transfer
	// separate says that no lane of a vector depends on another.
	separate bool
	// inWave says that no load sees a store of the run, and that no two stores meet.
	inWave bool
}

// joining runs body, and then emits the transfers that it has put off.
func (g *generator) joining(at place, body func()) {
	if at.width() == 1 {
		body()
		return
	}
	vector := slices.IndexFunc(at.lanes, func(l lanes) bool { return l.width > 1 })
	run := &transfers{inWave: at.registers != nil, separate: !slices.ContainsFunc(at.lanes[:vector+1], func(l lanes) bool { return !l.loop.IsParallel() })}
	g.run = run
	body()
	g.run = nil
	// Stores go first, so that loads know where they have ended up.
	for _, stores := range []bool{true, false} {
		for _, group := range run.groups(stores, g.module.Layout) {
			where := group[0]
			if stores {
				where = group[len(group)-1]
			}
			g.Before(where.marker, func() { g.moveGroup(group) })
		}
	}
	for _, t := range run.all {
		if t.marker != nil && t.stored != nil {
			t.marker.Block.Instrs = slices.DeleteFunc(t.marker.Block.Instrs, func(in *ir.Instr) bool { return in == t.marker })
		}
	}
}

// putOff notes a transfer. If its lanes lie apart, it returns the marker that takes its place for now.
func (g *generator) putOff(t *transfer) *ir.Instr {
	if !g.noteTransfer(t) {
		return nil
	}
	if stride, regular := t.stride(); regular && (stride == 0 || g.isDense(stride, t.elem) || g.isDense(-stride, t.elem)) {
		return nil
	}
	vector := ir.VectorType(int64(len(t.offsets)), t.elem)
	t.marker = g.Add(&ir.Instr{Op: ir.BitCast, Typ: vector, Args: []ir.Value{ir.Poison(vector)}})
	return t.marker
}

// distance returns the bytes by which t lies past other, if that is one constant in all lanes.
func (t *transfer) distance(other *transfer) (int64, bool) {
	d, _ := t.offsets[0].Minus(other.offsets[0])
	for lane := range t.offsets {
		if here, known := t.offsets[lane].Minus(other.offsets[lane]); !known || here != d {
			return 0, false
		}
	}
	return d, t.base == other.base && t.bases == other.bases
}

// conflict reports whether two transfers must keep their order.
func (r *transfers) conflict(x, y *transfer, layout *ir.Layout) bool {
	if r.inWave || x.stored == nil && y.stored == nil || x.array != nil && y.array != nil && x.array != y.array {
		return false
	}
	d, known := x.distance(y)
	return !r.separate || !known || -layout.SizeOf(x.elem) < d && d < layout.SizeOf(y.elem)
}

// groups parts the loads or the stores that are put off into sets that can be made at one place.
func (r *transfers) groups(stores bool, layout *ir.Layout) [][]*transfer {
	passes := func(t *transfer, from, to int) bool {
		return !slices.ContainsFunc(r.all, func(other *transfer) bool {
			return other != t && from <= other.time && other.time <= to && r.conflict(t, other, layout)
		})
	}
	var groups [][]*transfer
	for _, t := range r.all {
		if t.marker == nil || t.stored != nil != stores {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*transfer) bool {
			first := group[0]
			if _, near := t.distance(first); !near || first.marker.Block != t.marker.Block || first.mask != t.mask || !first.elem.Equal(t.elem) {
				return false
			}
			if stores {
				return !slices.ContainsFunc(group, func(member *transfer) bool { return !passes(member, member.time, t.time) })
			}
			return passes(t, first.time, t.time)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], t)
		for _, member := range groups[i] {
			if stores {
				member.time = t.time
			}
		}
	}
	return groups
}

// moveGroup emits transfers that lie at constant distances, each run of neighbours together.
func (g *generator) moveGroup(group []*transfer) {
	past := func(x, y *transfer) int64 { d, _ := x.distance(y); return d }
	group = slices.SortedStableFunc(slices.Values(group), func(x, y *transfer) int { return cmp.Compare(past(x, y), 0) })
	var run []*transfer
	for i, t := range group {
		if i > 0 && past(t, group[i-1]) == 0 {
			t.marker.Args[0] = nil
			continue
		}
		if len(run) > 0 && !g.isDense(past(t, run[len(run)-1]), t.elem) {
			g.moveNeighbours(run)
			run = nil
		}
		run = append(run, t)
	}
	g.moveNeighbours(run)
	for i, t := range group {
		// A load of the same element again has the same value.
		if t.marker.Args[0] == nil {
			t.marker.Args[0] = group[i-1].marker.Args[0]
		}
	}
}

func (g *generator) moveNeighbours(run []*transfer) {
	first, size := run[0], g.module.Layout.SizeOf(run[0].elem)
	width := len(first.offsets)
	stride, regular := first.stride()
	count := min(1<<(bits.Len(uint(len(run)))-1), int(cost.PieceBytes/size), width)
	switch {
	case len(run) > 1 && len(run) <= cost.MaxInterleaved && regular && stride == int64(len(run))*size && (first.mask.bits == nil || g.masksLanesOf(first.elem)):
		g.moveRecords(run)
	case count > 1 && width&(width-1) == 0 && first.elem.Kind != ir.Pointer:
		for from := 0; from < len(run); from += count {
			// The last piece overlaps the one before.
			g.movePieces(run[min(from, len(run)-count):][:count])
		}
	default:
		for _, t := range run {
			if t.stored == nil {
				t.marker.Args[0] = g.loadApart(t.cell, t.elem, t.mask, nil)
			} else {
				g.storeApart(t.cell, t.stored, t.mask, nil)
			}
		}
	}
}

func sequence(count int, element func(int) int) []int {
	s := make([]int, count)
	for i := range s {
		s[i] = element(i)
	}
	return s
}

// moveRecords moves all fields of adjacent records as one long vector.
func (g *generator) moveRecords(fields []*transfer) {
	first, n, width := fields[0], len(fields), len(fields[0].offsets)
	var mask ir.Value
	if bits := first.mask.bits; bits != nil {
		mask = g.Pick(bits, sequence(n*width, func(i int) int { return i / n }))
	}
	if first.stored == nil {
		all := g.LoadMasked(ir.VectorType(int64(n*width), first.elem), g.laneAddress(first.cell, 0), first.align, mask, first.meta...)
		for f, t := range fields {
			t.marker.Args[0] = g.Pick(all, sequence(width, func(lane int) int { return lane*n + f }))
		}
		return
	}
	var vectors []ir.Value
	for _, t := range fields {
		vectors = append(vectors, t.stored)
	}
	all := g.Pick(g.Concat(vectors), sequence(n*width, func(i int) int { return i%n*width + i/n }))
	tagged(g.StoreMasked(all, g.laneAddress(first.cell, 0), first.align, mask), first.cell, nil)
}

// movePieces moves a power of two of neighbours with one load or store in each lane.
func (g *generator) movePieces(run []*transfer) {
	first, n, width := run[0], len(run), len(run[0].offsets)
	vectors := make([]ir.Value, n)
	if first.stored != nil {
		for i, t := range run {
			vectors[i] = t.stored
		}
		vectors = g.Transpose(vectors)
		for lane := range width {
			piece := g.Pick(vectors[lane%n], sequence(n, func(i int) int { return lane/n*n + i }))
			tagged(g.Store(piece, g.addressOrSink(first.cell, lane, first.mask), first.align), first.cell, nil)
		}
		return
	}
	for i := range vectors {
		var pieces []ir.Value
		for lane := i; lane < width; lane += n {
			piece := g.Load(ir.VectorType(int64(n), first.elem), g.addressOrSink(first.cell, lane, first.mask), first.align)
			pieces = append(pieces, tagged(piece, first.cell, nil))
		}
		vectors[i] = g.Concat(pieces)
	}
	for i, v := range g.Transpose(vectors) {
		run[i].marker.Args[0] = v
	}
}

// noteTransfer keeps other transfers from moving past t, and reports whether any are being joined.
func (g *generator) noteTransfer(t *transfer) bool {
	if g.run == nil || t.own {
		return false
	}
	t.time, g.run.all = len(g.run.all), append(g.run.all, t)
	return true
}
