package legal

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// sameProgram checks that a pass kept to what can be checked: the order, the accesses, new storage
// and copy statements.
func (c *checker) sameProgram() error {
	if err := c.sameGuard(); err != nil {
		return err
	}
	for _, old := range c.before.Arrays {
		if array := c.after.Array(old.Name); visible(old) && (array == nil || !samePlace(old, array)) {
			return fmt.Errorf("%s belongs to the program, and was changed or removed", old.Name)
		}
	}
	for _, array := range c.after.Arrays {
		if old := c.before.Array(array.Name); visible(array) && (old == nil || !visible(old)) {
			return fmt.Errorf("%s is new, so it can be neither the program's memory nor live-out", array.Name)
		}
	}
	for _, old := range c.before.Stmts {
		if err := c.sameStmt(old, c.after.Stmt(old.Name)); err != nil {
			return err
		}
	}
	for _, st := range c.after.Stmts {
		if c.before.Stmt(st.Name) == nil && !isCopy(st) {
			return fmt.Errorf("%s is new, but does more than load a value and store it", st.Name)
		}
	}
	return nil
}

// sameGuard checks that generated code runs on the same values, and no more often than before.
func (c *checker) sameGuard() error {
	before, after := c.before, c.after
	if !slices.EqualFunc(before.Params, after.Params, sameParam) || !slices.EqualFunc(before.Invariants, after.Invariants, sameInvariant) {
		return errors.New("the parameters or the invariants were changed")
	}
	if before.Known != after.Known && !c.a.Set(before.Known).IsSubset(c.a.Set(after.Known)) {
		return errors.New("the model claims to know more about the parameters than it did")
	}
	if before.Assumed != after.Assumed && !c.a.Set(after.Assumed).Intersect(c.a.Set(before.Known)).IsSubset(c.a.Set(before.Assumed)) {
		return errors.New("an assumption on the parameters was dropped")
	}
	for i, check := range before.Checks {
		if i >= len(after.Checks) || !check.Cond.Equal(after.Checks[i].Cond) {
			return fmt.Errorf("the run-time test %q was dropped or changed", check.Text)
		}
	}
	return nil
}

func (c *checker) sameStmt(old, st *scop.Stmt) error {
	if st == nil {
		return fmt.Errorf("the statement %s was dropped", old.Name)
	}
	if old.Domain != st.Domain {
		was, is := c.a.Set(old.Domain), c.a.Set(st.Domain)
		if err := c.ifAny(was.Subtract(is), "the instance %s was dropped"); err != nil {
			return err
		}
		if err := c.ifAny(is.Subtract(was), "the instance %s was added"); err != nil {
			return err
		}
	}
	if !sameBody(old.Body, st.Body) || !slices.EqualFunc(old.Inputs, st.Inputs, scop.Input.Equal) {
		return fmt.Errorf("the instructions of %s were changed, which only a trusted pass may do", st.Name)
	}
	if len(old.Accesses) != len(st.Accesses) {
		return fmt.Errorf("%s had %d accesses and now has %d", st.Name, len(old.Accesses), len(st.Accesses))
	}
	was, is := slices.Collect(old.Body.Instrs), slices.Collect(st.Body.Instrs)
	for i, access := range st.Accesses {
		prior := old.Accesses[i]
		if access.Mode != prior.Mode || access.Exact != prior.Exact || slices.Index(is, access.Instr) != slices.Index(was, prior.Instr) {
			return fmt.Errorf("access %d of %s was changed in more than its relation", i, st.Name)
		}
	}
	return nil
}

// visible reports whether code outside the region reads or writes the array.
func visible(array *scop.Array) bool { return array.Class == scop.Original || array.LiveOut }

// isCopy reports whether st stores the one value that it loads, and does nothing else.
func isCopy(st *scop.Stmt) bool {
	if len(st.Accesses) != 2 || len(st.Body.Blocks) != 1 || len(st.Body.Blocks[0].Instrs) != 3 {
		return false
	}
	read, write, instrs := st.Accesses[0], st.Accesses[1], st.Body.Blocks[0].Instrs
	return read.Exact && read.Mode == scop.Read && read.Instr == instrs[0] && read.Instr.Op == ir.Load &&
		write.Exact && write.Mode == scop.MustWrite && write.Instr == instrs[1] && write.Instr.Op == ir.Store &&
		write.Instr.Args[0] == ir.Value(read.Instr) && instrs[2].Op == ir.Ret
}

// sameBody compares two bodies, of which the second may promise less: reordering a reduction makes
// some flags and attributes false.
func sameBody(old, body *ir.Func) bool {
	if old == body {
		return true
	}
	was, relaxed := slices.Collect(old.Instrs), body.Clone()
	is := slices.Collect(relaxed.Instrs)
	if len(was) != len(is) {
		return false
	}
	for i, in := range is {
		if subset(in.Flags, was[i].Flags) && subset(in.Meta, was[i].Meta) {
			in.Flags, in.Meta = was[i].Flags, was[i].Meta
		}
		if call, old := in.Call, was[i].Call; call != nil && old != nil && call.ArgAttrs == nil && subset(call.ResultAttrs, old.ResultAttrs) {
			call.ArgAttrs, call.ResultAttrs = old.ArgAttrs, old.ResultAttrs
		}
	}
	return old.String() == relaxed.String()
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(x T) bool { return !slices.Contains(whole, x) })
}

func sameParam(x, y *scop.Param) bool {
	return x.Name == y.Name && x.Unsigned == y.Unsigned && ir.SameValue(x.Value, y.Value)
}

func sameInvariant(x, y *scop.Invariant) bool {
	return x.Instr == y.Instr && slices.Equal(x.Same, y.Same) && x.When == y.When && x.Provided.Equal(y.Provided) && x.Result.Equal(y.Result)
}

func sameAccess(x, y *scop.Access) bool {
	return x.Latest == y.Latest && x.Mode == y.Mode && x.Exact == y.Exact && x.Instr.Op == y.Instr.Op
}

// samePlace reports whether two arrays are the same cells.
func samePlace(x, y *scop.Array) bool {
	return x.Kind == y.Kind && x.Class == y.Class && x.LiveOut == y.LiveOut && x.Value == y.Value && x.Elem.Equal(y.Elem) && x.Rows.Equal(y.Rows) &&
		scop.Input{Value: x.Base, Index: x.Offset}.Equal(scop.Input{Value: y.Base, Index: y.Offset}) &&
		slices.EqualFunc(x.Strides, y.Strides, (*scop.Expr).Equal) && slices.EqualFunc(x.Sizes, y.Sizes, (*scop.Expr).Equal)
}

// sameArrays reports whether every old array is still there, in its old shape.
func (c *checker) sameArrays() bool {
	return !slices.ContainsFunc(c.before.Arrays, func(old *scop.Array) bool {
		array := c.after.Array(old.Name)
		return array == nil || !samePlace(old, array)
	})
}

// sameInstances reports whether st has the domain and the leaves that it had, at the same depths.
func (c *checker) sameInstances(st *scop.Stmt) bool {
	old := c.before.Stmt(st.Name)
	return old != nil && old.Domain == st.Domain &&
		slices.EqualFunc(leavesOf(c.before, st.Name), leavesOf(c.after, st.Name), func(x, y scop.Placed) bool {
			return x.Time == y.Time && len(x.Loops) == len(y.Loops)
		})
}

func leavesOf(s *scop.Scop, stmt string) []scop.Placed {
	return slices.DeleteFunc(s.Schedule.Leaves(), func(leaf scop.Placed) bool { return leaf.Stmt != stmt })
}

// untouched reports whether the step left the instances, their accesses and the marks as they were.
func (c *checker) untouched() bool {
	return reflect.DeepEqual(c.before.Schedule, c.after.Schedule) &&
		slices.EqualFunc(c.before.Stmts, c.after.Stmts, func(x, y *scop.Stmt) bool {
			return x.Name == y.Name && x.Domain == y.Domain && slices.EqualFunc(x.Accesses, y.Accesses, sameAccess)
		}) &&
		slices.EqualFunc(c.before.Arrays, c.after.Arrays, func(x, y *scop.Array) bool {
			return x.Name == y.Name && x.Private == y.Private && samePlace(x, y)
		})
}

// idle reports whether the step changed nothing that the check looks at.
func (c *checker) idle() bool {
	before, after := c.before, c.after
	return before.Known == after.Known && before.Assumed == after.Assumed && c.untouched() && c.sameGuard() == nil &&
		!slices.ContainsFunc(after.Stmts, func(st *scop.Stmt) bool { return c.sameStmt(before.Stmt(st.Name), st) != nil })
}
