package scop

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/ir"
)

// SetRelation makes relation the access's Latest, in its simplest form for the domain of st.
func (a *Access) SetRelation(ar *isl.Arena, st *Stmt, relation isl.UnionMap) {
	relation = relation.Coalesce()
	// Cases that are apart within the domain must stay apart outside it.
	if simple := relation.GistDomain(ar.Set(st.Domain).ToUnion()); !a.Exact || simple.IsSingleValued() {
		relation = simple
	}
	a.Latest = relation.Text()
}

// Redirect makes the instances in the domain of cells { Stmt[] -> Array[] } reach those cells.
// The access must be exact.
func (a *Access) Redirect(ar *isl.Arena, st *Stmt, cells isl.Map) {
	others := a.Relation(ar, st).SubtractDomain(cells.Domain().ToUnion())
	a.SetRelation(ar, st, others.Union(cells.ToUnion()))
}

// ValueType returns the type that an exact access loads or stores.
func (a *Access) ValueType() *ir.Type {
	if a.IsWrite() {
		return a.Instr.Args[0].Type()
	}
	return a.Instr.Typ
}

// NewStorage adds an array for values of like: on the heap, or with no sizes a register.
func (s *Scop) NewStorage(like *Array, sizes []*Expr) *Array {
	array := &Array{Label: like.Label, Kind: KindArray, Class: Heap, Elem: like.Elem, Sizes: sizes}
	array.Name = unusedName(like.Name+"_x", func(name string) bool { return s.Array(name) != nil })
	if len(sizes) == 0 {
		array.Class = Register
	}
	s.Arrays = append(s.Arrays, array)
	return array
}

// CopyAfter adds a statement that runs right after some instances of the leaf, and moves what the
// exact write stored from one array to another. from and to are { Stmt[] -> Array[] } on those instances.
func (s *Scop) CopyAfter(a *isl.Arena, leaf *Leaf, write *Access, from, to isl.Map) {
	after := s.Stmt(leaf.Stmt)
	st := s.NewCopy(a, after, write, "_out", from, to)
	st.Loops = after.Loops
	s.Schedule.insertAfter(leaf, &Leaf{Stmt: st.Name, Time: a.Map(leaf.Time).SetTupleName(isl.In, st.Name).Text()})
}

// NewCopy adds a statement beside another, which moves an element like that of an exact access for each point
// in the domain of from and to. The caller gives it a place in the schedule.
func (s *Scop) NewCopy(a *isl.Arena, beside *Stmt, like *Access, suffix string, from, to isl.Map) *Stmt {
	name := unusedName(beside.Name+suffix, func(name string) bool { return s.Stmt(name) != nil })
	st := &Stmt{
		Name: name, Label: beside.Label + ".copy", Kind: CopyStmt, Location: beside.Location,
		Domain: to.Domain().Coalesce().SetTupleName(name).Text(),
	}
	block, pointer := &ir.Block{Name: "copy"}, like.Instr.Args[len(like.Instr.Args)-1]
	load := block.Append(&ir.Instr{Op: ir.Load, Name: "value", Typ: like.ValueType(), Args: []ir.Value{pointer}})
	store := block.Append(&ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{load, pointer}})
	block.Append(&ir.Instr{Op: ir.Ret, Typ: ir.VoidType()})
	st.Body = &ir.Func{Name: name, Result: ir.VoidType(), Blocks: []*ir.Block{block}}
	add := func(mode Mode, in *ir.Instr, cells isl.Map) {
		in.Align = like.Instr.Align
		access := &Access{Mode: mode, Kind: KindArray, Instr: in, Exact: true}
		access.SetRelation(a, st, cells.SetTupleName(isl.In, name).ToUnion())
		access.Original = access.Latest
		st.Accesses = append(st.Accesses, access)
	}
	add(Read, load, from)
	add(MustWrite, store, to)
	s.Stmts = slices.Insert(slices.Clip(s.Stmts), slices.Index(s.Stmts, beside)+1, st)
	return st
}

func (n *Node) insertAfter(leaf, next *Leaf) {
	if n.Leaf == leaf {
		*n = Node{Children: []*Node{{Leaf: leaf}}}
	}
	for i, child := range n.Children {
		if child.Leaf == leaf {
			n.Children = slices.Insert(n.Children, i+1, &Node{Leaf: next})
			return
		}
		child.insertAfter(leaf, next)
	}
}

// RemoveStmt takes st out of the model, and with it any loop that held nothing else.
func (s *Scop) RemoveStmt(st *Stmt) {
	s.Stmts = slices.DeleteFunc(slices.Clone(s.Stmts), func(other *Stmt) bool { return other == st })
	if s.Schedule.without(st.Name) {
		s.Schedule = &Node{}
	}
}

// without removes the leaves of a statement, and reports whether n is left empty.
func (n *Node) without(stmt string) bool {
	if n.Leaf != nil {
		return n.Leaf.Stmt == stmt
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.without(stmt) })
	if n.Loop != nil {
		gone := func(ref AccessRef) bool { return ref.Stmt == stmt }
		n.Loop.Pack, n.Loop.Held = slices.DeleteFunc(n.Loop.Pack, gone), slices.DeleteFunc(n.Loop.Held, gone)
	}
	return len(n.Children) == 0
}

// RemoveUnusedStorage drops the scalars and new arrays that nothing touches or sees.
func (s *Scop) RemoveUnusedStorage(a *isl.Arena) {
	used := map[string]bool{}
	for _, st := range s.Stmts {
		for _, access := range st.Accesses {
			for _, cells := range a.UnionMap(access.Latest).Maps() {
				used[cells.TupleName(isl.Out)] = true
			}
		}
	}
	s.Arrays = slices.DeleteFunc(slices.Clone(s.Arrays), func(array *Array) bool {
		return !used[array.Name] && !array.LiveOut && array.Class != Original
	})
}

// IsTuned reports whether the schedule has marks that rest on the accesses staying as they are.
func (s *Scop) IsTuned() bool {
	for _, leaf := range s.Schedule.Leaves() {
		for _, n := range leaf.Loops {
			if l := n.Loop; l.Parallel || l.Lanes() > 1 || len(l.Pack)+len(l.Held) > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.Arrays, func(array *Array) bool { return array.Private > 0 })
}

// AddAfter gives a new statement a name, the instances of another, and a place right after that.
// Its accesses still bear the other's name.
func (s *Scop) AddAfter(leaf *Leaf, st *Stmt, suffix string) {
	st.Name = unusedName(leaf.Stmt+suffix, func(name string) bool { return s.Stmt(name) != nil })
	rename := func(text isl.Text) isl.Text {
		return isl.Text(strings.ReplaceAll(string(text), " "+leaf.Stmt+"[", " "+st.Name+"["))
	}
	st.Body.Name, st.Domain, st.Inputs = st.Name, rename(st.Domain), slices.Clone(st.Inputs)
	for _, access := range st.Accesses {
		access.Original, access.Latest = rename(access.Original), rename(access.Latest)
	}
	for i := range st.Inputs {
		st.Inputs[i].Index = st.Inputs[i].Index.withTexts(rename)
	}
	s.Stmts = slices.Insert(slices.Clip(s.Stmts), slices.Index(s.Stmts, s.Stmt(leaf.Stmt))+1, st)
	s.Schedule.insertAfter(leaf, &Leaf{Stmt: st.Name, Time: rename(leaf.Time)})
}

// withTexts returns a copy of an expression, which may be nil, with other texts for isl.
func (e *Expr) withTexts(edit func(isl.Text) isl.Text) *Expr {
	if e == nil {
		return nil
	}
	edited := *e
	edited.Text, edited.Args = edit(e.Text), nil
	for _, arg := range e.Args {
		edited.Args = append(edited.Args, arg.withTexts(edit))
	}
	return &edited
}
