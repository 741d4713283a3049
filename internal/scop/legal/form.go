package legal

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// maxLanes bounds the copies of a statement that the marks of its loops may ask for.
const maxLanes = 4096

var islName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// wellFormed checks that names resolve and that every isl text lies in the right space.
func (c *checker) wellFormed() error {
	c.reading = "the assumptions"
	c.context = c.after.Context(c.a)
	if !c.context.IsParams() {
		return errors.New("they must be sets of parameter values")
	}
	if err := c.knownParams(c.context.Space()); err != nil {
		return err
	}
	c.reading = ""
	if err := c.uniqueNames(); err != nil {
		return err
	}
	for _, st := range c.after.Stmts {
		if err := c.stmtForm(st); err != nil {
			return err
		}
	}
	if err := c.treeForm(); err != nil {
		return err
	}
	c.reading = ""
	return nil
}

func (c *checker) uniqueNames() error {
	var names []string
	for _, array := range c.after.Arrays {
		names = append(names, array.Name)
	}
	for _, st := range c.after.Stmts {
		names = append(names, st.Name)
	}
	slices.Sort(names)
	for i, name := range names {
		if !islName.MatchString(name) {
			return fmt.Errorf("%q cannot name a statement or an array: use letters, digits and _", name)
		}
		if i > 0 && name == names[i-1] {
			return fmt.Errorf("the name %s is used twice", name)
		}
	}
	return nil
}

func (c *checker) knownParams(space isl.Space) error {
	for p := range space.Dim(isl.Param) {
		name := space.DimName(isl.Param, p)
		if !slices.ContainsFunc(c.after.Params, func(param *scop.Param) bool { return param.Name == name }) {
			return fmt.Errorf("there is no parameter %s", name)
		}
	}
	return nil
}

func (c *checker) stmtForm(st *scop.Stmt) error {
	old := c.before.Stmt(st.Name)
	sameDomain := old != nil && old.Domain == st.Domain
	if !sameDomain {
		c.reading = "the domain of " + st.Name
		domain := c.a.Set(st.Domain)
		if !domain.HasTupleName() || domain.TupleName() != st.Name {
			return fmt.Errorf("it must be a set { %s[…] }", st.Name)
		}
		if err := c.knownParams(domain.Space()); err != nil {
			return err
		}
	}
	c.reading = st.Name
	if len(st.Inputs) != len(st.Body.Params) {
		return fmt.Errorf("its body has %d parameters, but it has %d inputs", len(st.Body.Params), len(st.Inputs))
	}
	sameArrays := c.sameArrays()
	for i, access := range st.Accesses {
		if sameDomain && sameArrays && i < len(old.Accesses) && sameAccess(old.Accesses[i], access) {
			continue
		}
		c.reading = fmt.Sprintf("access %d of %s", i, st.Name)
		if err := c.accessForm(st, access); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) accessForm(st *scop.Stmt, access *scop.Access) error {
	if access.Exact && access.Instr.Op != ir.Load && access.Instr.Op != ir.Store {
		return errors.New("only a load or a store can be exact")
	}
	for _, cells := range c.a.UnionMap(access.Latest).Maps() {
		if err := c.fromInstances(cells, st); err != nil {
			return err
		}
		if !cells.HasTupleName(isl.Out) {
			return errors.New("it names no array")
		}
		array := c.after.Array(cells.TupleName(isl.Out))
		if array == nil {
			return fmt.Errorf("there is no array %s", cells.TupleName(isl.Out))
		}
		if cells.Dim(isl.Out) != array.Rank() {
			return fmt.Errorf("%s takes %d subscripts, not %d", array.Name, array.Rank(), cells.Dim(isl.Out))
		}
	}
	return nil
}

// fromInstances checks that m is { Stmt[] -> … }.
func (c *checker) fromInstances(m isl.Map, st *scop.Stmt) error {
	dims := c.a.Set(st.Domain).Dim(isl.Out)
	if !m.HasTupleName(isl.In) || m.TupleName(isl.In) != st.Name || m.Dim(isl.In) != dims {
		return fmt.Errorf("it must be a map from %s with %d dimensions", st.Name, dims)
	}
	return c.knownParams(m.Space())
}

func (c *checker) treeForm() error {
	c.reading = "the schedule"
	if err := c.nodeForm(c.after.Schedule, 1); err != nil {
		return err
	}
	for _, leaf := range c.after.Schedule.Leaves() {
		st := c.after.Stmt(leaf.Stmt)
		if c.sameInstances(st) {
			continue
		}
		c.reading = "the time of " + st.Name
		time := c.a.Map(leaf.Time)
		if err := c.fromInstances(time, st); err != nil {
			return err
		}
		if time.HasTupleName(isl.Out) || time.Range().IsWrapping() || time.Dim(isl.Out) != len(leaf.Loops) {
			return fmt.Errorf("its leaf lies in %d loops, so it must be a plain tuple of that length", len(leaf.Loops))
		}
	}
	return nil
}

// nodeForm checks the tree under n, whose outer loops run so many lanes in step.
func (c *checker) nodeForm(n *scop.Node, lanes int) error {
	if n.Leaf != nil && c.after.Stmt(n.Leaf.Stmt) == nil {
		return fmt.Errorf("there is no statement %q", n.Leaf.Stmt)
	}
	if n.Leaf != nil && len(n.Children) > 0 {
		return fmt.Errorf("the leaf of %s has children", n.Leaf.Stmt)
	}
	if loop := n.Loop; loop != nil {
		lanes *= loop.Lanes()
		if min(loop.Vector, loop.Jam, loop.Unroll) < 0 || max(loop.Vector, loop.Jam, loop.Unroll, lanes) > maxLanes {
			return fmt.Errorf("vector, jam and unroll factors must lie between 0 and %d, as must the lanes of a nest", maxLanes)
		}
		for _, ref := range slices.Concat(loop.Pack, loop.Held) {
			if st := c.after.Stmt(ref.Stmt); st == nil || ref.Access < 0 || ref.Access >= len(st.Accesses) {
				return fmt.Errorf("a mark names access %d of %q, which does not exist", ref.Access, ref.Stmt)
			}
		}
	}
	for _, child := range n.Children {
		if err := c.nodeForm(child, lanes); err != nil {
			return err
		}
	}
	return nil
}
