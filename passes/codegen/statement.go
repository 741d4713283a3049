package codegen

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// An instance is one copy of a statement's body while it is being emitted.
type instance struct {
	*generator
	site *nest.Site
	at   place
	// values holds the copy of each value of the body.
	values map[ir.Value]ir.Value
	// quiet gives, for a vector, a mask outside of which all its lanes are quiet NaNs.
	quiet map[ir.Value]ir.Value
	// indices holds, for each parameter that differs among the lanes, its index in each.
	indices map[ir.Value]spread
	// parts holds the two halves of each complex number that a call returns in lanes.
	parts map[ir.Value][]ir.Value
	// masked is set while a body with branches runs in lanes.
	masked *maskedBody
}

func (g *generator) statement(site *nest.Site, at place) {
	x := &instance{
		generator: g, site: site, at: at,
		values: map[ir.Value]ir.Value{}, quiet: map[ir.Value]ir.Value{}, indices: map[ir.Value]spread{},
		parts: map[ir.Value][]ir.Value{},
	}
	defer func() { g.Location = g.debug.base }()
	for i, p := range site.Stmt.Body.Params {
		x.values[p] = x.input(i, p)
	}
	switch body := site.Stmt.Body; {
	case at.width() > 1:
		x.vectorBody()
	case len(body.Blocks) > 1:
		x.branchingBody()
	default:
		for in := range body.Instrs {
			if in.Op != ir.Ret {
				x.scalar(in)
			}
		}
	}
}

func (x *instance) input(i int, p *ir.Param) ir.Value {
	input := x.site.Stmt.Inputs[i]
	if input.Index == nil {
		return x.invariant[input.Value]
	}
	width := x.at.width()
	var indices spread
	for lane := range width {
		indices = append(indices, x.Eval(x.siteIn(lane).Inputs[i], x.inLane(x.at, lane).names))
	}
	inLane := func(lane int) ir.Value {
		if input.Value != nil {
			return x.Cast(ir.BitCast, x.Advance(x.invariant[input.Value], indices[lane]), p.Typ)
		}
		return x.Resize(x.Value(indices[lane]), p.Typ)
	}
	stride, regular := cell{offsets: indices}.stride()
	if regular && stride == 0 {
		return inLane(0)
	}
	x.indices[p] = indices
	v := x.wide(inLane(0))
	var gaps []ir.Value
	for _, index := range indices {
		if gap, constant := index.Minus(indices[0]); constant {
			gaps = append(gaps, word(gap))
		}
	}
	if len(gaps) == width && p.Typ.Bits > 1 {
		return x.Binary(ir.Add, v, x.Resize(emit.Constants(gaps), v.Type()))
	}
	for lane := 1; lane < width; lane++ {
		v = x.Insert(v, inLane(lane), lane)
	}
	return v
}

func (x *instance) value(v ir.Value) ir.Value {
	if x.masked != nil {
		if fetched := x.masked.fetch(v); fetched != nil {
			return fetched
		}
	}
	if copied, ok := x.values[v]; ok {
		return copied
	}
	return v
}

// exactAccess returns the index of the exact access that in is, or -1.
func (x *instance) exactAccess(in *ir.Instr) int {
	return slices.IndexFunc(x.site.Stmt.Accesses, func(a *scop.Access) bool { return a.Instr == in && a.Exact })
}

// scalar emits an instruction that is not a terminator.
func (x *instance) scalar(in *ir.Instr) {
	x.locateAt(in)
	if i := x.exactAccess(in); i >= 0 {
		x.values[in] = x.access(i, x.site.Accesses[i], laneMask{})
		return
	}
	x.values[in] = x.compute(x.copyOf(in))
}

func (x *instance) copyOf(in *ir.Instr) *ir.Instr {
	c := in.Clone()
	c.Meta = slices.Clone(x.scopes[x.arrayOf(in)])
	for operand := range c.Operands {
		*operand = x.value(*operand)
	}
	if c.Call != nil {
		c.Call.Tail = ""
	}
	// Else LLVM would load every element anew after a call that may set errno.
	if in.Call != nil && x.allScopes != "" && effect.Of(x.module, in) == effect.Errno {
		c.Meta = []ir.Attachment{{Kind: "noalias", Node: x.allScopes}}
	}
	return c
}

// locateAt gives the code that follows the source line of in.
func (x *instance) locateAt(in *ir.Instr) {
	x.Location = cmp.Or(x.debug.relocate(in.Metadata("dbg")), x.Location)
}

// arrayOf returns the one array that a load or store which computes its own address can reach, or nil.
func (x *instance) arrayOf(in *ir.Instr) *scop.Array {
	if in.Op != ir.Load && in.Op != ir.Store {
		return nil
	}
	var reached []*scop.Array
	for i, access := range x.site.Stmt.Accesses {
		if access.Instr == in {
			reached = append(reached, x.site.Reaches[i]...)
		}
	}
	if len(reached) != 1 {
		return nil
	}
	return reached[0]
}

// group returns the metadata that puts an access into the parallel loop around it.
func (x *instance) group() []ir.Attachment {
	if x.at.group == "" {
		return nil
	}
	return []ir.Attachment{{Kind: "llvm.access.group", Node: x.at.group}}
}

// access emits the first of cases that applies, and returns the value if the access is a load.
func (x *instance) access(i int, cases []nest.Case, mask laneMask) ir.Value {
	if x.at.registers != nil {
		return x.inWave(i, mask)
	}
	in := x.site.Stmt.Accesses[i].Instr
	if len(cases) == 0 {
		if in.Op == ir.Load {
			return x.inAllLanes(ir.Poison(in.Typ))
		}
		return nil
	}
	run := func() ir.Value {
		c := x.cellOf(scop.AccessRef{Stmt: x.site.Stmt.Name, Access: i}, cases[0], x.at)
		if in.Op == ir.Load && mask.byData && x.isSurrounded(cases[0]) {
			return x.load(c, in.Typ, x.at.mask(), x.group())
		}
		if in.Op == ir.Load {
			return x.load(c, in.Typ, mask, x.group())
		}
		if t := x.at.dryRun; t != nil && cases[0].Array.Private <= t.depth {
			x.pretendStore(x.site.Stmt.Accesses[i], c, mask)
		} else {
			x.store(c, x.stored(in), mask, x.group())
		}
		return nil
	}
	if _, plain := x.site.Plain(i); plain {
		return run()
	}
	first := func() ir.Value { return x.inAllLanes(run()) }
	if cases[0].When == nil {
		return first()
	}
	return x.Choose(x.Holds(cases[0].When, x.at.names), first, func() ir.Value { return x.access(i, cases[1:], mask) })
}

// inAllLanes gives the cases of a load one type, whether or not each differs among the lanes.
func (x *instance) inAllLanes(v ir.Value) ir.Value {
	if v == nil || x.at.width() == 1 {
		return v
	}
	return x.wide(v)
}

// stored returns the value of a store. If that may be the element's old one, LLVM would put the store under a
// condition, and then under a mask, which takes some processors twenty cycles.
func (x *instance) stored(store *ir.Instr) ir.Value {
	v := x.value(store.Args[0])
	if chosen, ok := store.Args[0].(*ir.Instr); ok && x.at.wideInLLVM && x.at.width() == 1 && (chosen.Op == ir.Phi || chosen.Op == ir.Select) {
		return x.Freeze(v)
	}
	return v
}

// branchingBody copies the control flow of a region statement.
func (x *instance) branchingBody() {
	body := x.site.Stmt.Body
	// An access may add blocks, so a block of the body starts in one copy and ends in another.
	starts, ends := map[*ir.Block]*ir.Block{}, map[*ir.Block]*ir.Block{}
	for _, block := range body.Blocks {
		starts[block] = x.NewBlock("stmt")
	}
	x.Jump(starts[body.Blocks[0]])
	var phis []*ir.Instr
	for _, block := range body.Blocks {
		x.Enter(starts[block])
		x.Scoped(func() {
			for _, in := range block.Instrs[:len(block.Instrs)-1] {
				if x.scalar(in); in.Op == ir.Phi {
					phis = append(phis, in)
				}
			}
		})
		ends[block] = x.Block
		if end := block.Terminator(); end.Op != ir.Ret {
			branch := x.Add(x.copyOf(end))
			for i, target := range end.Targets {
				branch.Targets[i] = starts[target]
			}
		}
	}
	for _, phi := range phis {
		copied := x.values[phi].(*ir.Instr)
		for i := range phi.Args {
			copied.Args[i], copied.Targets[i] = x.value(phi.Args[i]), ends[phi.Targets[i]]
		}
	}
}
