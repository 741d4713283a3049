package scopinfo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// addWithAccesses adds in, which stands for original, with the accesses of the given touches.
// It returns the value that in gives.
func (b *body) addWithAccesses(in, original *ir.Instr, touches []*touch) ir.Value {
	if len(touches) == 1 && b.exact(touches[0]) {
		return b.addExact(in, touches[0])
	}
	if len(touches) > 0 || effect.Of(b.module, original) == effect.ReadsAll {
		b.known = nil
	}
	for _, t := range touches {
		arg, pointer := t.Arg, t.Pointer().Type()
		address := t.Address.Poly
		if sw := b.segment.sweep; sw != nil {
			arg, pointer, address = len(in.Args)-1, b.module.PointerTo(sw.elem), address.Add(sw.offset)
		}
		if address.Computable() {
			in.Args[arg] = b.computed("address", pointer, t.Address.Base, address)
		}
	}
	b.add(in)
	for _, t := range touches {
		for _, a := range b.arraysOf(t) {
			relation := b.everything(a.Array)
			if !t.anywhere {
				relation = b.function(t.subscripts, t.place, t.hidden).SetTupleName(isl.Out, a.Name).Text()
			}
			b.access(in, t.mode(), a.Array, relation)
		}
	}
	b.addHiddenEffects(in, effect.Of(b.module, original))
	return in
}

func (t *touch) mode() scop.Mode {
	switch {
	case !t.Write:
		return scop.Read
	case t.unsure:
		return scop.MayWrite
	}
	return scop.MustWrite
}

// addExact adds a load or a store of one element, in the type of the array.
func (b *body) addExact(in *ir.Instr, t *touch) ir.Value {
	elem := t.array.Elem
	if in.Op == ir.Load {
		// In a subregion, a loop may come back to the load after a store.
		if v := b.recall(t); v != nil && !t.unsure {
			return b.convert(v, t.elem)
		}
		in.Typ = elem
	} else {
		in.Args[0] = b.convert(in.Args[0], elem)
	}
	in.Args[len(in.Args)-1] = b.noPointer(elem)
	b.add(in)
	relation := b.function(t.subscriptsWithRow(), t.place, 0).SetTupleName(isl.Out, t.array.Name)
	b.access(in, t.mode(), t.array.Array, relation.Text()).Exact = true
	b.learn(in, t)
	if in.Op == ir.Load {
		return b.convert(in, t.elem)
	}
	return in
}

func (b *body) access(in *ir.Instr, mode scop.Mode, array *scop.Array, relation isl.Text) *scop.Access {
	access := &scop.Access{Mode: mode, Kind: array.Kind, Instr: in, Original: relation, Latest: relation}
	b.st.Accesses = append(b.st.Accesses, access)
	return access
}

// everything returns { Stmt[] -> Array[] } with no constraints.
func (b *body) everything(array *scop.Array) isl.Text {
	subscripts := strings.ReplaceAll(counters(array.Rank()), "i", "o")
	return isl.Text(fmt.Sprintf("{ %s[%s] -> %s[%s] }", b.st.Name, counters(b.instances.Dim(isl.Out)), array.Name, subscripts))
}

// function returns { Stmt[] -> [values] } for a place whose last dimensions are hidden.
// It has constraints on the statement only if it has several pieces.
func (b *body) function(values []scev.Poly, at place, hidden int) isl.Map {
	relation := b.affine.space(at.frame).UniverseSet().ToMapDomain()
	for _, p := range values {
		relation = relation.FlatRangeProduct(b.affine.value(p, at.frame).ToMap())
	}
	if hidden > 0 {
		relation = relation.IntersectDomain(at.points).ProjectOut(isl.In, relation.Dim(isl.In)-hidden, hidden)
	}
	relation = relation.SetTupleName(isl.In, b.st.Name)
	if relation.NBasicMap() == 1 && relation.Domain().PlainIsUniverse() {
		return relation
	}
	relation = relation.IntersectDomain(b.instances).Coalesce()
	// Without their constraints, the pieces of a function may overlap.
	if simple := relation.GistDomain(b.instances); hidden > 0 || simple.IsSingleValued() {
		return simple
	}
	return relation
}

// addHiddenEffects adds the accesses of a call that do not go through its arguments.
func (b *body) addHiddenEffects(call *ir.Instr, kind effect.Kind) {
	switch {
	case kind == effect.ReadsAll:
		for _, a := range b.arrays {
			if a.Class == scop.Original {
				b.access(call, scop.Read, a.Array, b.everything(a.Array))
			}
		}
		if b.calls(func(in *ir.Instr) bool { return effect.Of(b.module, in) == effect.Errno }) {
			b.access(call, scop.Read, b.errnoCell(), b.everything(b.errnoCell()))
		}
	case kind == effect.Errno && b.errnoCommutes():
		dims := b.instances.Dim(isl.Out)
		own := b.newErrno(dims)
		b.access(call, scop.MayWrite, own, isl.Text(fmt.Sprintf("{ %s[%s] -> %s[%[2]s] }", b.st.Name, counters(dims), own.Name)))
	case kind == effect.Errno:
		b.access(call, scop.MayWrite, b.errnoCell(), b.everything(b.errnoCell()))
	}
}

// calls reports whether test accepts a live instruction.
func (m *memory) calls(test func(*ir.Instr) bool) bool {
	return slices.ContainsFunc(m.Live(), func(block *ir.Block) bool {
		return slices.ContainsFunc(block.Instrs, func(in *ir.Instr) bool { return in.Call != nil && m.code.live[in] && test(in) })
	})
}

// errnoCommutes reports whether the calls that set errno may run in any order: on one thread, if all
// can only set it to the same value and nothing reads it. Each call then gets a cell of its own in the model.
func (m *memory) errnoCommutes() bool {
	onlyAmong := func(functions ...string) bool {
		return !m.calls(func(in *ir.Instr) bool {
			kind := effect.Of(m.module, in)
			return kind == effect.ReadsAll || kind == effect.Errno && !slices.Contains(functions, in.Callee())
		})
	}
	onlyDomainErrors := onlyAmong("sqrt", "sqrtf", "sqrtl", "cos", "cosf", "acos", "acosf")
	return !m.threads && (onlyDomainErrors || onlyAmong("exp", "expf", "exp2", "exp2f", "expm1", "expm1f", "cosh", "coshf", "sinh", "sinhf", "tanh", "tanhf", "hypot", "hypotf"))
}

func (m *memory) errnoCell() *scop.Array {
	if m.errno == nil {
		m.errno = m.newErrno(0)
	}
	return m.errno
}

// newErrno adds an array that stands for errno. No access to it is exact, so it needs no address.
func (m *memory) newErrno(rank int) *scop.Array {
	elem := ir.IntType(32)
	return m.addArray(&scop.Array{
		Label: "errno", Kind: scop.KindArray, Class: scop.Original, Elem: elem, LiveOut: true,
		Base: &ir.Const{Typ: m.module.PointerTo(elem), Text: "null"}, Strides: slices.Repeat([]*scop.Expr{scop.Const(m.sizeOf(elem))}, rank),
	}, "Errno")
}
