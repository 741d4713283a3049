package scopinfo

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A body is a statement whose code is being copied from the working copy.
type body struct {
	*memory
	st      *scop.Stmt
	segment *segment
	// instances is the statement's domain where generated code runs.
	instances isl.Set
	// block is where instructions go.
	block  *ir.Block
	values map[ir.Value]ir.Value
	loaded map[*scop.Array]ir.Value
	// merged holds what a subregion passes to the PHI of an array.
	merged map[*scop.Array]ir.Value
	names  map[string]bool
	known  []*known
}

func (m *memory) newStatement(s *segment, items []*item, name string, domain isl.Set) *scop.Stmt {
	domain = domain.SetTupleName(name)
	st := &scop.Stmt{
		Name: name, Label: ir.Unquote(s.first.Name), Kind: scop.BlockStmt, Domain: domain.Text(), SurroundingLoop: m.sourceLoop(s.loop),
		Body: &ir.Func{Name: name, Result: ir.VoidType()}, Location: m.scop.Location,
	}
	for _, l := range m.nest(s.loop) {
		st.Loops, st.Location = append(st.Loops, m.sourceLoop(l)), m.sourceLoop(l).Location
	}
	b := &body{
		memory: m, st: st, segment: s, instances: domain.IntersectParams(m.guard.context), names: map[string]bool{},
		values: map[ir.Value]ir.Value{}, loaded: map[*scop.Array]ir.Value{}, merged: map[*scop.Array]ir.Value{},
	}
	b.start(b.newBlock("entry"))
	leaveGate := b.enterGate(items)
	var writes []*item
	for _, it := range items {
		switch {
		case s.sweep != nil:
			b.copySweep(it.instr, s.sweep)
		case it.instr != nil:
			b.copy(it.instr, it)
		case it.sub != nil:
			st.Kind = scop.RegionStmt
			b.copySubregion(it, items)
		default:
			writes = append(writes, it)
		}
	}
	b.writeScalars(writes, leaveGate(b.scalarValues(writes)))
	b.add(&ir.Instr{Op: ir.Ret, Typ: ir.VoidType()})
	return st
}

func (b *body) fresh(name string) string {
	for stem, n := ir.Unquote(name), 1; b.names[name]; n++ {
		name = ir.Spell(stem + "." + strconv.Itoa(n))
	}
	b.names[name] = true
	return name
}

func (b *body) newBlock(name string) *ir.Block { return &ir.Block{Name: b.fresh(name)} }

func (b *body) start(block *ir.Block) {
	b.block, b.st.Body.Blocks = block, append(b.st.Body.Blocks, block)
}

func (b *body) add(in *ir.Instr) *ir.Instr {
	if in.Typ.Kind != ir.Void {
		in.Name = b.fresh(in.Name)
	}
	return b.block.Append(in)
}

// clone returns a copy of in without the metadata that a new position could make false.
func clone(in *ir.Instr) *ir.Instr {
	c := in.Clone()
	c.Meta = slices.DeleteFunc(c.Meta, func(m ir.Attachment) bool { return m.Kind != "dbg" && m.Kind != "fpmath" })
	if c.Call != nil {
		c.Call.Tail = ""
	}
	return c
}

// copy adds a copy of in, which belongs to an item or is computed again for it.
func (b *body) copy(in *ir.Instr, by *item) {
	c := clone(in)
	c.Flags = b.code.flagsOf(in)
	for i := range in.Args {
		if b.code.addressed(in, &in.Args[i]) == nil {
			c.Args[i] = b.value(in.Args[i], by)
		}
	}
	b.values[in] = b.addWithAccesses(c, in, b.touches[in])
	if len(b.touches[in]) > 0 && b.touches[in][len(b.touches[in])-1].Write {
		if at := source.Location(b.module, in); at.File != "" || b.st.Location.File == "" {
			b.st.Location = at
		}
	}
}

// value returns what stands for v in the body.
func (b *body) value(v ir.Value, by *item) ir.Value {
	switch v.(type) {
	case *ir.Const, *ir.Global:
		return v
	}
	if b.values[v] != nil {
		return b.values[v]
	}
	in, _ := v.(*ir.Instr)
	switch {
	case !b.Inside(v), b.code.isHoisted(in):
		b.values[v] = b.input(v.Ref()[1:], v.Type(), scop.Input{Value: v})
	case b.code.isInduction(in):
		x := b.Of(in)
		b.values[v] = b.computed(in.Name, in.Typ, x.Base, x.Poly)
	case b.code.isFree(in):
		b.copy(in, by)
	default:
		if array := b.code.carrier(in, by); array != nil {
			return b.readScalar(array)
		}
		b.copy(in, by)
	}
	return b.values[v]
}

func (b *body) input(name string, t *ir.Type, input scop.Input) ir.Value {
	param := &ir.Param{Name: b.fresh(name), Typ: t}
	b.st.Body.Params, b.st.Inputs = append(b.st.Body.Params, param), append(b.st.Inputs, input)
	return param
}

// computed returns an input whose value is p: an integer, or an address in the object of base.
func (b *body) computed(name string, t *ir.Type, base *scev.Atom, p scev.Poly) ir.Value {
	var input scop.Input
	if base != nil {
		input.Value, p = base.Class.Value, p.Sub(base.Poly())
	}
	input.Index = formula(p, func(part scev.Poly) *scop.Expr {
		f := b.function([]scev.Poly{part}, b.segment.place, 0).ToPwMultiAff().PwAff(0)
		if f.IsEmpty() {
			return scop.Const(0)
		}
		return scop.Affine(f)
	})
	return b.input(name, t, input)
}

func (b *body) readScalar(array *scop.Array) ir.Value {
	if b.loaded[array] == nil {
		load := b.add(&ir.Instr{Op: ir.Load, Name: cmp.Or(array.Value, &ir.Instr{Name: "byte"}).Name, Typ: array.Elem, Args: []ir.Value{b.noPointer(array.Elem)}})
		b.access(load, scop.Read, array, b.everything(array)).Exact = true
		b.loaded[array] = load
	}
	return b.loaded[array]
}

func (b *body) noPointer(elem *ir.Type) ir.Value { return ir.Poison(b.module.PointerTo(elem)) }

// scalarValues reads all before any is written, as PHIs do.
func (b *body) scalarValues(writes []*item) []ir.Value {
	values := make([]ir.Value, len(writes))
	for i, it := range writes {
		if values[i] = b.merged[it.write.array]; it.write.value != nil {
			values[i] = b.value(it.write.value, it)
		}
		if gate := it.write.gate; gate != nil {
			values[i] = b.gateByte(gate, values[i])
		}
	}
	return values
}

// writeScalars ends the statement.
func (b *body) writeScalars(writes []*item, values []ir.Value) {
	for i, it := range writes {
		array := it.write.array
		store := b.add(&ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{values[i], b.noPointer(array.Elem)}})
		access := b.access(store, scop.MustWrite, array, b.everything(array))
		access.Exact = true
		for _, pred := range it.write.from {
			access.Incoming = append(access.Incoming, pred.Name)
		}
	}
}

// copySweep adds what a memory intrinsic does to one element.
func (b *body) copySweep(call *ir.Instr, sw *sweep) {
	place := slices.DeleteFunc(slices.Clone(call.Meta), func(m ir.Attachment) bool { return m.Kind != "dbg" })
	v := sw.fill
	for _, t := range b.touches[call] {
		in := &ir.Instr{Op: ir.Load, Name: "element", Typ: sw.elem, Args: []ir.Value{nil}}
		if t.Write {
			in = &ir.Instr{Op: ir.Store, Typ: ir.VoidType(), Args: []ir.Value{b.convert(v, sw.elem), nil}}
		}
		in.Meta, in.Line, in.Align = slices.Clone(place), call.Line, b.code.alignment(t.Reference, sw.elem)
		v = b.addWithAccesses(in, call, []*touch{t})
	}
	b.st.Location = source.Location(b.module, call)
}

func (b *body) convert(v ir.Value, to *ir.Type) ir.Value {
	if v.Type().Equal(to) {
		return v
	}
	return b.add(&ir.Instr{Op: ir.BitCast, Name: "bits", Typ: to, Args: []ir.Value{v}})
}

// A subregionCopy maps the blocks of a subregion to those of a body.
type subregionCopy struct {
	// sources lists each new block that has a branch, with its original.
	sources [][2]*ir.Block
	targets map[*ir.Block]*ir.Block
}

// copySubregion adds the blocks of a subregion, and goes on in a block that stands for its exit.
func (b *body) copySubregion(it *item, statement []*item) {
	instrs, passed := b.code.instrsOf(it), b.passedOn(it, statement)
	b.prepareOperands(it, instrs, passed)
	blocks := &subregionCopy{sources: [][2]*ir.Block{{b.block, it.sub.Entry}}, targets: map[*ir.Block]*ir.Block{}}
	for _, block := range append(slices.Clip(it.sub.Blocks), it.sub.Exit) {
		blocks.targets[block] = b.newBlock(block.Name)
	}
	var phis [][2]*ir.Instr
	addPhi := func(phi *ir.Instr) ir.Value {
		c := clone(phi)
		phis = append(phis, [2]*ir.Instr{c, phi})
		return b.add(c)
	}
	next := slices.Concat(it.sub.Blocks, []*ir.Block{it.sub.Exit})
	for _, in := range instrs {
		switch {
		case in.Op == ir.Phi:
			b.values[in] = addPhi(in)
		case in.Op.IsTerminator():
			b.copyBranch(in, it, blocks)
			b.start(blocks.targets[next[0]])
			if len(next) > 1 {
				blocks.sources, next = append(blocks.sources, [2]*ir.Block{b.block, next[0]}), next[1:]
			}
		default:
			b.copy(in, it)
		}
	}
	for _, w := range passed {
		b.merged[w.array] = addPhi(w.array.Value)
	}
	for _, pair := range phis {
		b.connect(pair[0], pair[1], it, blocks)
	}
}

// passedOn returns the writes of a statement whose values depend on the path through a subregion.
func (b *body) passedOn(sub *item, statement []*item) []*scalarWrite {
	var writes []*scalarWrite
	for _, it := range statement {
		if it.write != nil && it.write.value == nil && slices.Contains(it.needs, sub) {
			writes = append(writes, it.write)
		}
	}
	return writes
}

// prepareOperands gets, ahead of a subregion, all the values that it takes from outside.
func (b *body) prepareOperands(it *item, instrs []*ir.Instr, passed []*scalarWrite) {
	prepare := func(v ir.Value) {
		if def, ok := v.(*ir.Instr); !ok || b.code.itemOf[def] != it || b.code.isFree(def) {
			b.value(v, it)
		}
	}
	for _, in := range instrs {
		for i := range in.Args {
			if b.code.addressed(in, &in.Args[i]) == nil && (!in.Op.IsTerminator() || len(b.Func.Succs(in.Block)) > 1) {
				prepare(in.Args[i])
			}
		}
	}
	for _, w := range passed {
		for _, pred := range w.from {
			prepare(cfg.Incoming(w.array.Value, pred))
		}
	}
}

// copyBranch adds a terminator without its error edges, which the guard rules out.
func (b *body) copyBranch(branch *ir.Instr, it *item, blocks *subregionCopy) {
	c, normal := clone(branch), b.Func.Succs(branch.Block)
	if len(normal) == 1 {
		c.Op, c.Args, c.Targets = ir.Br, nil, slices.Clone(normal)
	}
	for i, v := range c.Args {
		c.Args[i] = b.value(v, it)
	}
	for i, to := range c.Targets {
		if !slices.Contains(normal, to) {
			to = normal[0]
		}
		c.Targets[i] = blocks.targets[to]
	}
	b.add(c)
}

// connect gives the copy of a PHI one input for each edge to its block.
func (b *body) connect(copied, phi *ir.Instr, it *item, blocks *subregionCopy) {
	copied.Args, copied.Targets = nil, nil
	for _, from := range blocks.sources {
		for _, to := range from[0].Succs() {
			if to == copied.Block {
				copied.Args, copied.Targets = append(copied.Args, b.value(cfg.Incoming(phi, from[1]), it)), append(copied.Targets, from[0])
			}
		}
	}
}
