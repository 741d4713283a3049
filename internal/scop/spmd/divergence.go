package spmd

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// A Divergence says what differs among the lanes that run a body. With lanes along c:
//
//	for (p = start[i]; p < start[i+1]; p++)    // p and the branch are uniform: a scalar loop
//	  if (x[p][c] > 0)                         // the branch varies
//	    sum += val[p];                         // a masked block; val[p] is uniform, sum varies
type Divergence struct {
	*Flow
	varying map[ir.Value]bool
	// masked blocks run for only some of the lanes. Lanes may reach a merging block by different edges.
	masked, merging map[*ir.Block]bool
	// staggered loops are left by different lanes in different iterations.
	staggered map[*cfg.Loop]bool
}

// Diverge spreads the variation from the parameters and loads that seed accepts.
func (f *Flow) Diverge(seed func(ir.Value) bool) *Divergence {
	d := &Divergence{f, map[ir.Value]bool{}, map[*ir.Block]bool{}, map[*ir.Block]bool{}, map[*cfg.Loop]bool{}}
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			for _, arg := range in.Args {
				if _, isParam := arg.(*ir.Param); isParam && seed(arg) {
					d.varying[arg] = true
				}
			}
			if in.Op == ir.Load && seed(in) {
				d.varying[in] = true
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, in := range b.Instrs {
				if d.varying[in] || !d.inherits(in) {
					continue
				}
				if d.varying[in], changed = true, true; len(in.Targets) > 1 && in.Op != ir.Phi {
					d.part(b)
				}
			}
		}
	}
	return d
}

func (d *Divergence) inherits(in *ir.Instr) bool {
	return in.Op == ir.Phi && d.merging[in.Block] ||
		slices.ContainsFunc(in.Args, func(v ir.Value) bool { return d.varying[v] || d.Outlives(v, in.Block) })
}

// part records what follows from lanes that part at the branch of b.
func (d *Divergence) part(b *ir.Block) {
	governed, join := d.Governed(b), d.Join(b)
	for _, block := range governed {
		d.masked[block] = true
	}
	reached := append(governed, join)
	for l := d.Loops.Of(b); l != nil && !d.Loops.Holds(l, join); l = l.Parent {
		d.staggered[l] = true
	}
	// Each block is labelled with the last place that all parted lanes which reach it have in common.
	labels := map[*ir.Block]*ir.Block{}
	for _, from := range d.Blocks[slices.Index(d.Blocks, b):] {
		if from != b && (labels[from] == nil || from == join) {
			continue
		}
		for _, to := range from.Succs() {
			label := labels[from]
			if from == b {
				label = to
			}
			if l := d.Loops.Headed(to); l != nil && d.Loops.Holds(l, from) && !d.Loops.Holds(l, b) {
				// Lanes go round a later loop as they entered it.
				continue
			}
			if old := labels[to]; old != nil && old != label {
				d.merging[to], label = true, to
			}
			labels[to] = label
		}
	}
	for _, block := range reached {
		if l := d.Loops.Of(b); d.staggered[l] && !d.Loops.Holds(l, block) {
			d.merging[block] = true
		}
	}
}

// Varies reports whether v may differ among the lanes that compute it. For a branch, whether they may part.
func (d *Divergence) Varies(v ir.Value) bool { return d.varying[v] }

// Masked reports whether b may run for just some of the lanes.
func (d *Divergence) Masked(b *ir.Block) bool { return d.masked[b] }

// Outlives reports whether v is computed in a staggered loop that does not hold user.
// Each lane then needs the value of its own last iteration.
func (d *Divergence) Outlives(v ir.Value, user *ir.Block) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	for l := d.Loops.Of(in.Block); l != nil && !d.Loops.Holds(l, user); l = l.Parent {
		if d.staggered[l] {
			return true
		}
	}
	return false
}

// Rejoin returns the block at which the lanes that enter the masked block b are all together again.
func (d *Divergence) Rejoin(b *ir.Block) *ir.Block {
	for d.masked[b] {
		b = d.Join(b)
	}
	return b
}
