package legal

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// changed reports whether access i of st is new, or has another relation than before.
func (c *checker) changed(st *scop.Stmt, i int) bool {
	old := c.before.Stmt(st.Name)
	if old == nil {
		return true
	}
	was, is := old.Accesses[i], st.Accesses[i]
	return was.Latest != is.Latest && !was.Relation(c.a, old).IsEqual(is.Relation(c.a, st))
}

// inBounds checks the type and the bounds of every access that changed, or whose array did.
func (c *checker) inBounds() error {
	sameArrays := c.sameArrays()
	for _, st := range c.after.Stmts {
		for i, access := range st.Accesses {
			changed := c.changed(st, i)
			if changed && !access.Exact {
				return fmt.Errorf("access %d of %s computes its own address, so it cannot be redirected", i, st.Name)
			}
			if !changed && sameArrays {
				continue
			}
			if err := c.accessInBounds(st, i, changed); err != nil {
				return fmt.Errorf("access %d of %s: %w", i, st.Name, err)
			}
		}
	}
	return nil
}

func (c *checker) accessInBounds(st *scop.Stmt, i int, changed bool) error {
	access, served := st.Accesses[i], c.a.Set(st.Domain).Space().EmptySet()
	for _, cells := range access.Relation(c.a, st).Maps() {
		array := c.after.Array(cells.TupleName(isl.Out))
		if old := c.before.Array(array.Name); !changed && old != nil && samePlace(old, array) {
			continue
		}
		if t := access.ValueType(); !t.Equal(array.Elem) && !c.accessedAs(array, t) {
			return fmt.Errorf("its type is %s, but %s holds %s", t, array.Name, array.Elem)
		}
		if err := c.ifAny(ambiguous(cells).Union(served.Intersect(cells.Domain())), "it has more than one cell in %s"); err != nil {
			return err
		}
		served = served.Union(cells.Domain())
		if old := c.before.Stmt(st.Name); old != nil && array.Class == scop.Original {
			cells = cells.Subtract(old.Accesses[i].Relation(c.a, old).ExtractMap(cells.Space()))
		}
		if err := c.cellsInBounds(array, cells, access.IsWrite()); err != nil {
			return err
		}
	}
	return nil
}

// accessedAs reports whether the program itself takes the elements of array for values of type t.
func (c *checker) accessedAs(array *scop.Array, t *ir.Type) bool {
	if array.Class != scop.Original {
		return false
	}
	return slices.ContainsFunc(c.before.Stmts, func(st *scop.Stmt) bool {
		return slices.ContainsFunc(st.Accesses, func(access *scop.Access) bool {
			return access.Exact && access.ValueType().Equal(t) && slices.Contains(c.arraysOf(access), array.Name)
		})
	})
}

func (c *checker) arraysOf(access *scop.Access) []string {
	var names []string
	for _, cells := range c.a.UnionMap(access.Latest).Maps() {
		names = append(names, cells.TupleName(isl.Out))
	}
	return names
}

// cellsInBounds checks cells, { Stmt[] -> Array[] }. Nothing is known of the size of the program's
// own memory, so there an access may move only to cells that the program was sure to touch.
func (c *checker) cellsInBounds(array *scop.Array, cells isl.Map, write bool) error {
	if cells.IsEmpty() {
		return nil
	}
	if array.Class == scop.Original {
		verb := "touch"
		if write {
			verb = "write"
		}
		outside := cells.SubtractRange(c.footprint(cells.Space().Range(), write))
		return c.ifAnyPair(outside, "%[1]s reaches %[2]s, which the program might not "+verb)
	}
	if len(array.Strides) > 0 || array.Class == scop.Register && len(array.Sizes) > 0 || array.Class == scop.Stack && !isSmall(array) {
		return fmt.Errorf("the size of %s does not fit its class of storage", array.Name)
	}
	space := cells.Space().Range()
	for d, size := range array.Sizes {
		extent, ok := c.affine(size, space)
		if !ok {
			return fmt.Errorf("size %d of %s is not affine", d, array.Name)
		}
		subscript, zero := space.Var(isl.Out, d).ToPwAff(), space.Constant(c.a.Int(0)).ToPwAff()
		// An extent under 1 counts as 1; outside its domain it is arbitrary.
		inside := subscript.EQSet(zero).Union(subscript.GTSet(zero).Intersect(subscript.LTSet(extent)))
		if err := c.ifAnyPair(cells.SubtractRange(inside), "%[1]s reaches %[2]s, which is out of bounds"); err != nil {
			return err
		}
	}
	return nil
}

// isSmall reports whether the array has a constant size that is safe on any thread's stack.
func isSmall(array *scop.Array) bool {
	const maxCells = 1 << 15
	cells := int64(1)
	for _, size := range array.Sizes {
		if cells *= min(max(size.Const, 1), maxCells+1); size.Op != scop.OpConst || cells > maxCells {
			return false
		}
	}
	return true
}

// footprint returns the cells in the space of an array that the old model is sure to write, or to touch.
func (c *checker) footprint(array isl.Space, write bool) isl.Set {
	cells := array.EmptySet()
	for _, st := range c.before.Stmts {
		for _, access := range st.Accesses {
			sure := access.Mode == scop.MustWrite || !write && access.Mode == scop.Read && access.Exact && access.Instr.Block == st.Body.Blocks[0]
			if sure {
				cells = cells.Union(access.Relation(c.a, st).Range().ExtractSet(array))
			}
		}
	}
	return cells.Coalesce()
}

// affine returns e as a function on space, if isl can express it.
func (c *checker) affine(e *scop.Expr, space isl.Space) (isl.PwAff, bool) {
	switch e.Op {
	case scop.OpConst:
		return space.Constant(c.a.Int(e.Const)).ToPwAff(), true
	case scop.OpParam:
		return c.affine(&scop.Expr{Op: scop.OpAffine, Text: "[" + e.Text + "] -> { [(" + e.Text + ")] }"}, space)
	case scop.OpAffine:
		value := c.a.PwAff(e.Text).ToSet() // { [value] }
		return space.UniverseSet().Cross(value).ToPwMultiAff().PwAff(0), true
	}
	combine := map[scop.ExprOp]func(isl.PwAff, isl.PwAff) isl.PwAff{
		scop.OpAdd: isl.PwAff.Add, scop.OpMul: isl.PwAff.Mul, scop.OpMin: isl.PwAff.Min, scop.OpMax: isl.PwAff.Max,
	}[e.Op]
	if combine == nil {
		return isl.PwAff{}, false
	}
	result, ok := c.affine(e.Args[0], space)
	for _, arg := range e.Args[1:] {
		next, affine := c.affine(arg, space)
		if !ok || !affine || e.Op == scop.OpMul && !result.IsCst() && !next.IsCst() {
			return isl.PwAff{}, false
		}
		result = combine(result, next)
	}
	return result, ok
}
