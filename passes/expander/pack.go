package expander

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// A packing copies what one read takes during a loop into a buffer, laid out in the order of use.
type packing struct {
	a    *isl.Arena
	s    *scop.Scop
	read dataflow.Touch
	// depth counts the loops around the marked one; the buffer is filled in each of their iterations.
	depth int
	// inner are the depths of the loops from there on whose iteration the element decides.
	inner []int
	// point is { Stmt[] -> [outer times, inner times] }, which is the domain of the copy.
	point isl.Map
	// factors are the loads of the statement that always give the same value, as that of a Fortran argument does.
	factors map[*ir.Instr]dataflow.Touch
}

// packAll carries out the Pack marks, and drops those that cannot be.
func packAll(job *pipeline.Job) {
	a, s := job.Arena, job.Scop
	for _, leaf := range s.Schedule.Leaves() {
		for depth, loop := range leaf.Loops {
			for _, ref := range loop.Loop.Pack {
				if ref.Stmt != leaf.Stmt || !job.Unit.Target().Hosted {
					continue
				}
				touches := dataflow.Touches(a, s, dataflow.Runs(a, s))
				if p := newPacking(a, s, touches, leaf.Leaf, ref, depth); p != nil && p.apply() {
					s.Count("storage.packed", 1)
				}
			}
		}
	}
	for _, leaf := range s.Schedule.Leaves() {
		for _, loop := range leaf.Loops {
			loop.Loop.Pack = nil
		}
	}
}

// newPacking returns nil unless the read always runs, and sees the values from before the loop.
func newPacking(a *isl.Arena, s *scop.Scop, touches []dataflow.Touch, leaf *scop.Leaf, ref scop.AccessRef, depth int) *packing {
	reads := slices.DeleteFunc(slices.Clone(touches), func(t dataflow.Touch) bool { return t.Leaf != leaf || t.Ref != ref || t.Cells.IsEmpty() })
	if len(reads) != 1 {
		return nil
	}
	read := reads[0]
	inStep := slices.ContainsFunc(read.Loops[:depth], func(n *scop.Node) bool { return n.Loop.Lanes() > 1 })
	if inStep || read.Access.Instr.Block != read.Stmt.Body.Blocks[0] || slices.ContainsFunc(touches, func(w dataflow.Touch) bool {
		return w.MayConflict(read) && w.Depth(read.Loops[depth]) >= 0 && !w.SameCell(read).Intersect(w.Together(read.Run, depth)).IsEmpty()
	}) {
		return nil
	}
	p := &packing{a: a, s: s, read: read, depth: depth, point: read.Prefix(depth), factors: factorsOf(read, touches)}
	for d := depth; d < len(read.Loops); d++ {
		if p.decides(read.Cells, d) {
			p.inner, p.point = append(p.inner, d), p.point.FlatRangeProduct(p.read.Iteration(d))
		}
	}
	p.point = p.point.IntersectDomain(read.Cells.Domain())
	if len(p.inner) == 0 || !p.point.Reverse().ApplyRange(read.Cells).IsSingleValued() {
		return nil
	}
	return p
}

func factorsOf(read dataflow.Touch, touches []dataflow.Touch) map[*ir.Instr]dataflow.Touch {
	factors := map[*ir.Instr]dataflow.Touch{}
	for _, t := range touches {
		if t.Leaf == read.Leaf && t.Access.Exact && t.Access.Instr.Block == read.Access.Instr.Block && t.Array.Class == scop.Original &&
			!slices.ContainsFunc(touches, func(w dataflow.Touch) bool { return w.MayConflict(t) }) &&
			t.Cells.Domain().IsEqual(read.Cells.Domain()) && t.Cells.Range().ToMapRange().IsSingleValued() {
			factors[t.Access.Instr] = t
		}
	}
	return factors
}

// decides reports whether subscripts, { Stmt[] -> [x] }, and the outer loops fix the loop at depth d.
func (p *packing) decides(subscripts isl.Map, d int) bool {
	return p.read.Prefix(p.depth).FlatRangeProduct(subscripts).Reverse().ApplyRange(p.read.Iteration(d)).IsSingleValued()
}

func (p *packing) inStep(d int) bool { return p.read.Loops[d].Loop.Lanes() > 1 }

// order returns the positions in p.inner sorted by key, with the loops that run in step last.
func (p *packing) order(key func(d int) int) []int {
	positions, keys := make([]int, len(p.inner)), make([]int, len(p.inner))
	for i, d := range p.inner {
		if positions[i], keys[i] = i, key(d); p.inStep(d) {
			keys[i] += 1 << 16
		}
	}
	slices.SortStableFunc(positions, func(i, j int) int { return keys[i] - keys[j] })
	return positions
}

// layout returns { Point[] -> [subscripts] } and the sizes of the buffer.
func (p *packing) layout() (isl.Map, []*scop.Expr, bool) {
	points := p.point.Range()
	space := points.Space()
	subscripts, sizes := space.UniverseSet().ToMapDomain(), []*scop.Expr{}
	for _, i := range p.order(func(int) int { return 0 }) {
		at := p.depth + i
		along := dimension(points.ToMapRange(), at) // { [earlier times] -> [t] }
		subscript := space.Var(isl.Out, at).ToPwAff()
		if origin, size, ok := boxOf(along); ok {
			subscript = subscript.Sub(origin.ToPwAff().AddDims(isl.In, points.Dim(isl.Out)-at))
			sizes = append(sizes, scop.Const(size))
		} else if values := along.Range(); values.IsBounded() {
			low := values.DimMin(0).Coalesce()
			subscript = subscript.Sub(low.AddDims(isl.In, points.Dim(isl.Out)))
			sizes = append(sizes, scop.Apply(scop.OpAdd, scop.Affine(values.DimMax(0).Sub(low).Coalesce()), scop.Const(1)))
		} else {
			return isl.Map{}, nil, false
		}
		subscripts = subscripts.FlatRangeProduct(subscript.ToMap())
	}
	return subscripts, sizes, true
}

func (p *packing) apply() bool {
	subscripts, sizes, ok := p.layout()
	if !ok {
		return false
	}
	steps := p.preparation()
	buffer := p.s.NewStorage(&scop.Array{Name: p.read.Array.Name, Label: p.read.Array.Label, Elem: steps[len(steps)-1].Typ}, sizes)
	if slices.ContainsFunc(p.read.Loops[:p.depth], func(n *scop.Node) bool { return n.Loop.Parallel }) {
		buffer.Private = p.depth
	}
	subscripts = subscripts.SetTupleName(isl.Out, buffer.Name)
	st := p.copyStmt(steps, subscripts)
	p.s.Stmts = slices.Insert(slices.Clip(p.s.Stmts), slices.Index(p.s.Stmts, p.read.Stmt), st)
	p.insert(p.copyLoops(st))

	load := steps[0]
	if last := steps[len(steps)-1]; last != load {
		p.read.Stmt.ReplaceUses(last, load)
		load.Typ, load.Args, load.Align = last.Typ, st.Accesses[len(st.Accesses)-1].Instr.Args[1:], 0
		for _, in := range steps[1:] {
			p.read.Stmt.Remove(in)
		}
	}
	p.read.Access.Redirect(p.a, p.read.Stmt, p.point.ApplyRange(subscripts))
	return true
}

// preparation returns the load and the instructions after it that need nothing else that varies, as
// in alpha * a[i][k]. The copy runs them once for all uses of the element.
func (p *packing) preparation() []*ir.Instr {
	st, steps := p.read.Stmt, []*ir.Instr{p.read.Access.Instr}
	whole := p.read.Cells.Domain().IsEqual(p.a.Set(st.Domain))
	for whole {
		last := steps[len(steps)-1]
		users := st.Users(last)
		if len(users) != 1 || !movable(users[0]) || slices.ContainsFunc(users[0].Args, func(v ir.Value) bool {
			def, computed := v.(*ir.Instr)
			param, isParam := v.(*ir.Param)
			return computed && v != last && p.factors[def].Access == nil || isParam && st.InputOf(param).Index != nil
		}) {
			break
		}
		steps = append(steps, users[0])
	}
	// A negation costs the consumer nothing, and a product that may be contracted must stay with its sum.
	contracts := func(product *ir.Instr) bool {
		return product.Flags.Has("fast") || product.Flags.Has("contract") &&
			slices.ContainsFunc(st.Users(product), func(user *ir.Instr) bool { return user.Op != ir.FMul })
	}
	for last := steps[len(steps)-1]; last.Op == ir.FNeg || last.Op == ir.FMul && contracts(last); {
		steps = steps[:len(steps)-1]
		last = steps[len(steps)-1]
	}
	return steps
}

func movable(in *ir.Instr) bool {
	return in.Typ.Kind != ir.Pointer && in.Typ.Bits >= 8 &&
		(in.Op.IsCast() || slices.Contains([]ir.Opcode{ir.FNeg, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.Add, ir.Sub, ir.Mul}, in.Op))
}

// copyStmt returns the statement that fills the buffer; subscripts is { Point[] -> Buffer[] }.
func (p *packing) copyStmt(steps []*ir.Instr, subscripts isl.Map) *scop.Stmt {
	consumer := p.read.Stmt
	name := fmt.Sprintf("%s_pack%d", consumer.Name, len(p.s.Stmts))
	block := &ir.Block{Name: "pack"}
	st := &scop.Stmt{
		Name: name, Label: consumer.Label + ".pack", Kind: scop.CopyStmt, Location: consumer.Location,
		Domain: p.point.Range().Coalesce().SetTupleName(name).Text(),
		Body:   &ir.Func{Name: name, Result: ir.VoidType(), Blocks: []*ir.Block{block}},
	}
	var first, value *ir.Instr
	var loaded []*ir.Instr
	factors := map[*ir.Instr]dataflow.Touch{}
	for i, step := range steps {
		in := step.Clone()
		for operand := range in.Operands {
			if param, ok := (*operand).(*ir.Param); ok {
				*operand = st.AddInput(consumer.InputOf(param), param.Typ)
			} else if i > 0 && *operand == steps[i-1] {
				*operand = value
			} else if def, ok := (*operand).(*ir.Instr); ok {
				load := block.Append(def.Clone())
				load.Name = fmt.Sprint("factor", len(loaded))
				*operand, loaded, factors[load] = load, append(loaded, load), p.factors[def]
			}
		}
		in.Name = fmt.Sprint("step", i)
		value = block.Append(in)
		first = cmp.Or(first, value)
	}
	pointer := ir.Poison(steps[0].Args[0].Type())
	if pointer.Typ.Elem != nil {
		pointer.Typ = ir.TypedPointer(value.Typ)
	}
	store := block.Append(&ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{value, pointer}})
	block.Append(&ir.Instr{Op: ir.Ret, Typ: ir.VoidType()})
	add := func(mode scop.Mode, in *ir.Instr, cells isl.Map) {
		access := &scop.Access{Mode: mode, Kind: scop.KindArray, Instr: in, Exact: true}
		access.SetRelation(p.a, st, cells.SetTupleName(isl.In, name).ToUnion())
		access.Original = access.Latest
		st.Accesses = append(st.Accesses, access)
	}
	add(scop.Read, first, p.point.Reverse().ApplyRange(p.read.Cells))
	for _, load := range loaded {
		add(scop.Read, load, p.point.Reverse().ApplyRange(factors[load].Cells))
	}
	add(scop.MustWrite, store, subscripts)
	return st
}

// copyLoops returns the loops of the copy, which read the source row by row.
func (p *packing) copyLoops(st *scop.Stmt) *scop.Node {
	rank := p.read.Cells.Dim(isl.Out)
	order := p.order(func(d int) int {
		for subscript := range rank {
			if p.decides(p.read.Cells.ProjectOut(isl.Out, subscript+1, rank-subscript-1), d) {
				return subscript
			}
		}
		return rank
	})
	space := p.a.Set(st.Domain).Space()
	time := space.UniverseSet().ToMapDomain()
	for d := range p.depth {
		time = time.FlatRangeProduct(space.Var(isl.Out, d).ToMap())
	}
	for _, i := range order {
		time = time.FlatRangeProduct(space.Var(isl.Out, p.depth+i).ToMap())
	}
	node := &scop.Node{Leaf: &scop.Leaf{Stmt: st.Name, Time: time.Text()}}
	for _, i := range slices.Backward(order) {
		loop := &scop.Loop{}
		if d := p.inner[i]; p.inStep(d) {
			loop.Parallel, loop.Vector, loop.Jam = true, p.read.Loops[d].Loop.Vector, p.read.Loops[d].Loop.Jam
		}
		node = &scop.Node{Loop: loop, Children: []*scop.Node{node}}
	}
	if slices.ContainsFunc(p.read.Loops[p.depth:], func(n *scop.Node) bool { return n.Loop.Threads }) {
		node.Loop.Parallel, node.Loop.Threads = true, true
	}
	return node
}

// insert puts the copy right before the marked loop.
func (p *packing) insert(filling *scop.Node) {
	loop := p.read.Loops[p.depth]
	at := slices.Index(p.read.Path, loop)
	if at == 0 {
		p.s.Schedule = &scop.Node{Children: []*scop.Node{filling, loop}}
		return
	}
	parent := p.read.Path[at-1]
	parent.Children = slices.Insert(parent.Children, slices.Index(parent.Children, loop), filling)
}
