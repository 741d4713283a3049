package optree

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// reloadShadow plans a load for a scalar that mirrors a cell under a conditional update, which is
// what load elimination makes of
//
//	if (x < c[i]) c[i] = x;
//
// namely if (x < s) s = c[i] = x. By induction the two are equal in an instance if the one before
// was the last to touch both, or if they are known to be equal anyway.
func (t *tree) reloadShadow(value dataflow.Value) ir.Value {
	for _, source := range t.an.Flow(t.read).Sources {
		store := t.mirroredStore(source.Write)
		if store == nil {
			continue
		}
		probe := t.read.Redirected(store.Array, store.Cells)
		equal := value.Same(t.an.Probe(probe), t.holders)
		for _, version := range t.an.Versions(probe).Sources {
			if version.Write == store {
				equal = equal.Union(version.From.Intersect(source.From).Domain())
			}
		}
		if t.an.Covers(equal, t.holders) {
			return t.addLoad(place{store, store.Cells})
		}
	}
	return nil
}

// mirroredStore returns the only array write of the reading statement, if it is conditional and
// update sets the scalar to the stored value where it runs, and to the value read where it does not.
func (t *tree) mirroredStore(update *dataflow.Touch) *dataflow.Touch {
	st := t.read.Stmt
	if update.Run != t.read.Run || st.HasLoop() || !t.an.Kills(update) || len(st.Effects()) != 2 {
		return nil
	}
	phi, computed := update.Access.Instr.Args[0].(*ir.Instr)
	if !computed || phi.Op != ir.Phi {
		return nil
	}
	for _, access := range st.Accesses {
		touches := t.an.Of(access)
		if !access.IsWrite() || access == update.Access || !access.Exact || len(touches) != 1 {
			continue
		}
		store := touches[0]
		if store.Ref.Access > t.read.Ref.Access && store.Array.Class != scop.Register && store.Array.Elem.Equal(phi.Typ) &&
			t.an.Covers(store.Cells.Domain(), t.holders) && mirrors(phi, access.Instr, t.read.Access.Instr) {
			return store
		}
	}
	return nil
}

// mirrors reports whether phi is the value of store after the store's block, and old on other paths.
func mirrors(phi, store, old *ir.Instr) bool {
	if !slices.Equal(store.Block.Succs(), []*ir.Block{phi.Block}) {
		return false
	}
	for i, from := range phi.Targets {
		want := ir.Value(old)
		if from == store.Block {
			want = store.Args[0]
		}
		if !ir.SameValue(phi.Args[i], want) {
			return false
		}
	}
	return true
}
