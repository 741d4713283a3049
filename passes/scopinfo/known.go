package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A statement of a coarse model keeps elements in values, as LLVM would if it knew what the guard does:
//
//	a[0] *= p; b[0] -= q * a[0]; a[0] += 1     ==>     t = a[0] * p; b[0] -= q * t; a[0] = t + 1

// A known element has been loaded or stored by the statement so far.
type known struct {
	*touch
	value ir.Value
	// store is the last one to it, until something may have seen that.
	store *ir.Instr
}

// compareElements tells whether two exact touches of one statement are surely of the same element, or surely not.
func compareElements(t, u *touch) (same, apart bool) {
	if t.array != u.array {
		return false, true
	}
	same = true
	others := u.subscriptsWithRow()
	for dim, subscript := range t.subscriptsWithRow() {
		if !subscript.Equal(others[dim]) {
			same, apart = false, apart || subscript.Sub(others[dim]).IsConst()
		}
	}
	return same, apart
}

// recall returns the value that an exact load would give, or nil.
func (b *body) recall(t *touch) ir.Value {
	for _, k := range b.known {
		if same, _ := compareElements(t, k.touch); same {
			return k.value
		}
	}
	return nil
}

// learn notes an exact access that has been added, and drops a store that it overwrites.
func (b *body) learn(in *ir.Instr, t *touch) {
	b.known = slices.DeleteFunc(b.known, func(k *known) bool {
		same, apart := compareElements(t, k.touch)
		switch {
		case apart:
		case !t.Write:
			k.store = nil
		case same && !t.unsure && k.store != nil:
			b.st.Remove(k.store)
		}
		return t.Write && !apart
	})
	switch {
	case !b.coarse || t.unsure:
	case t.Write:
		b.known = append(b.known, &known{t, in.Args[0], in})
	default:
		b.known = append(b.known, &known{touch: t, value: in})
	}
}
