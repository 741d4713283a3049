package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// relocateLocals moves the arrays that the region allocates itself into new storage. Each iteration of
// the loops around the allocation gets its own part, which the pass "storage" shrinks to what is needed.
//
//	for (i …) { double t[n]; … t[j] … }     ==>     t[i][j]
func (m *memory) relocateLocals() error {
	for _, touches := range m.objects {
		if !m.IsLocal(touches[0].Address.Base) {
			continue
		}
		allocation := touches[0].Address.Base.Class.Value.(*ir.Instr)
		if i := slices.IndexFunc(touches, func(t *touch) bool { return !m.exact(t) }); i >= 0 {
			return detect.Refuse(detect.Instruction, touches[i].Instr, "the loop allocates %s, and its subscripts depend on data", m.nameOf(touches[i]))
		}
		for _, a := range m.arraysOf(&touch{Reference: touches[0].Reference, anywhere: true}) {
			m.relocate(a, allocation)
		}
	}
	return nil
}

func (m *memory) relocate(a *array, allocation *ir.Instr) {
	var counters []scev.Poly
	for _, l := range m.nest(m.loopOf(allocation.Block)) {
		counters = append(counters, m.Counter(l).Poly())
	}
	for _, t := range a.touches {
		t.subscripts = slices.Concat(counters, t.subscripts)
	}
	a.Class, a.Base, a.Offset, a.Strides = scop.Heap, nil, nil, nil
	for dim := range a.touches[0].subscripts {
		size := scop.Const(1)
		if last := extreme(scop.OpMax, m.subscriptValues(a.touches, dim).IntersectParams(m.guard.context)); last != nil {
			size = scop.Apply(scop.OpAdd, last, size)
		}
		a.Sizes = append(a.Sizes, size)
	}
	m.scop.MaxBytes = scop.DefaultMaxBytes
}

// assumeFromZero assumes that no subscript of an array that will be relocated is negative.
func (m *memory) assumeFromZero(a *array) {
	for _, t := range a.touches {
		for _, subscript := range t.subscripts {
			if subscript.Affine() && t.hidden == 0 {
				m.guard.bound(t.place, subscript, 0, cause{scop.CheckBounds, "the subscripts of " + a.Label + " are not negative", t.Instr})
			}
		}
	}
}
