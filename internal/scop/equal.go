package scop

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// Equal reports whether two formulas, which may be nil, are spelled alike. A model that has been
// to another process holds equal copies where it held one pointer, so never compare those.
func (x *Expr) Equal(y *Expr) bool {
	if x == y || x == nil || y == nil {
		return x == y
	}
	return x.Op == y.Op && x.Const == y.Const && x.Text == y.Text && sameValue(x.Value, y.Value) &&
		slices.EqualFunc(x.Args, y.Args, (*Expr).Equal)
}

// Equal reports whether two inputs are spelled alike.
func (x Input) Equal(y Input) bool { return sameValue(x.Value, y.Value) && x.Index.Equal(y.Index) }

func sameValue(x, y ir.Value) bool { return x == y || x != nil && y != nil && ir.SameValue(x, y) }
