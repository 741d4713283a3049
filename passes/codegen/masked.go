package codegen

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A body with branches runs in lanes block after block. A block that all lanes enter or skip together has a flag,
// and is skipped by a real branch. Any other has a mask, and a loop repeats while a lane enters its header:
//
//	while (x[i] > tol)              on = all
//	  x[i] = f(x[i])        ==>     do { on &= x > tol; x = on ? f(x) : x; } while (any(on))
//
// Flags, masks, PHIs and the values that leave their block are stack slots, whose promotion makes SSA of it.

// A laneMask has the lanes of a vector that run; nil bits stand for all.
type laneMask struct {
	bits ir.Value
	// byData is set where data decides, and else the first lanes run, as at the end of a loop.
	byData bool
	// mayBeEmpty says that it is not known that some lane runs.
	mayBeEmpty bool
}

func (p place) mask() laneMask {
	if v := p.vector(); v != nil {
		return laneMask{bits: v.mask}
	}
	return laneMask{}
}

// A maskedBody is an instance whose blocks are being emitted for all lanes.
type maskedBody struct {
	*instance
	*spmd.Divergence
	// current is the block of the body that is being emitted.
	current *ir.Block
	// signs is its mask if that is kept as wide numbers, and else nil.
	signs ir.Value
	// Its code starts in top, after topLength instructions; fetched holds the values of other blocks that it has loaded.
	top       *ir.Block
	topLength int
	fetched   map[ir.Value]ir.Value
	// entering holds the flag or the mask of each block, and incoming the next value of each PHI.
	entering map[*ir.Block]*ir.Instr
	incoming map[*ir.Instr]*ir.Instr
	// latest holds the values that other blocks use, and kept each lane's last value of those that outlive a loop.
	latest, kept map[ir.Value]*ir.Instr
	// assigned says for a block whether an edge from outside its loop, or from inside, has been emitted.
	assigned map[arrival]bool
}

type arrival struct {
	to   *ir.Block
	back bool
}

// vectorBody emits the body for all lanes at once. Values that are the same in all lanes stay scalars.
func (x *instance) vectorBody() {
	body := x.site.Stmt.Body
	if len(body.Blocks) == 1 {
		x.inLanes(body.Blocks[0].Instrs, x.at.mask())
		return
	}
	m := &maskedBody{
		instance: x, Divergence: spmd.FlowOf(body).Diverge(x.startsVarying),
		entering: map[*ir.Block]*ir.Instr{}, incoming: map[*ir.Instr]*ir.Instr{},
		latest: map[ir.Value]*ir.Instr{}, kept: map[ir.Value]*ir.Instr{}, assigned: map[arrival]bool{},
	}
	x.masked = m
	m.makeSlots()
	m.run(m.Blocks, nil)
}

// startsVarying reports whether a parameter or an exact load differs among the lanes.
func (x *instance) startsVarying(v ir.Value) (varies bool) {
	in, isLoad := v.(*ir.Instr)
	if !isLoad {
		return !isVector(v) && isVector(x.values[v])
	}
	if i := x.exactAccess(in); i >= 0 {
		c, plain := x.site.Plain(i)
		if !plain || x.at.registers != nil {
			return true
		}
		x.Aside(func() {
			stride, regular := x.cellOf(scop.AccessRef{Stmt: x.site.Stmt.Name, Access: i}, c, x.at).stride()
			varies = !regular || stride != 0
		})
	}
	return varies
}

func isVector(v ir.Value) bool { return v.Type().Kind == ir.Vector }

func (m *maskedBody) slotFor(t *ir.Type, varies bool) *ir.Instr {
	if varies {
		t = ir.VectorType(int64(m.at.width()), t)
	}
	slot := m.Slot(t)
	m.Store(ir.Zero(t), slot, 0)
	return slot
}

func (m *maskedBody) makeSlots() {
	var share func(v ir.Value)
	share = func(v ir.Value) {
		def, ok := v.(*ir.Instr)
		if !ok || m.latest[v] != nil || m.AlwaysRuns(def.Block) {
			return
		}
		m.latest[v] = m.slotFor(def.Typ, m.Varies(v))
		if spmd.IsAddressArithmetic(def) {
			for _, arg := range def.Args {
				share(arg)
			}
		}
	}
	for _, b := range m.Blocks {
		if !m.AlwaysRuns(b) {
			m.entering[b] = m.slotFor(m.flagType(b), m.Masked(b))
		}
		for _, in := range b.Instrs {
			if in.Op == ir.Phi {
				m.incoming[in] = m.slotFor(in.Typ, m.Varies(in))
			}
			for i, arg := range in.Args {
				user := b
				if in.Op == ir.Phi {
					user = in.Targets[i]
				}
				if def, ok := arg.(*ir.Instr); ok && def.Block != user {
					share(arg)
				}
				if m.Outlives(arg, user) && m.kept[arg] == nil {
					m.kept[arg] = m.slotFor(arg.Type(), true)
				}
			}
		}
	}
}

// flagType returns how a lane of the mask of b is kept. Without mask registers, LLVM packs and unpacks a vector of
// bits each time that it goes round a loop. So in a body with one a mask is the signs of numbers as wide as the data.
func (m *maskedBody) flagType(b *ir.Block) *ir.Type {
	if !m.Masked(b) || len(m.Loops.All) == 0 || m.platform.Arch != platform.AMD64 || m.target.VectorBytes >= cacheLine {
		return ir.IntType(1)
	}
	for in := range m.site.Stmt.Body.Instrs {
		if in.Typ.Text == "double" {
			return in.Typ
		}
	}
	return &ir.Type{Kind: ir.Float, Text: "float", Bits: 32}
}

// lanesOf returns the mask that a slot of a masked block holds.
func (m *maskedBody) lanesOf(kept ir.Value) ir.Value {
	if words := m.asWords(kept); words != kept {
		return m.Compare("slt", words, ir.Zero(words.Type()))
	}
	return kept
}

func (m *maskedBody) asWords(kept ir.Value) ir.Value {
	return m.Cast(ir.BitCast, kept, emit.Shaped(ir.IntType(kept.Type().Elem.Bits), kept.Type()))
}

// send adds to the mask of b those of the lanes that run the current block and take an edge.
func (m *maskedBody) send(b *ir.Block, running laneMask, taken ir.Value) {
	slot := m.entering[b]
	before := m.asWords(m.get(slot))
	var lanes ir.Value
	switch branch := m.current.Terminator(); {
	case m.signs == nil:
		lanes = m.Cast(ir.SExt, m.Both(running.bits, m.wide(taken)), before.Type())
	case branch.Op == ir.Br && len(branch.Args) == 1 && branch.Targets[0] != branch.Targets[1]:
		lanes = m.Binary(ir.And, m.signs, m.signsOf(branch.Args[0], b == branch.Targets[0], slot.Elem))
	default:
		// Where a lane is off, taken may be poison.
		lanes = m.Binary(ir.And, m.signs, m.Cast(ir.SExt, m.Freeze(m.wide(taken)), before.Type()))
	}
	v := m.Cast(ir.BitCast, m.Binary(ir.Or, before, lanes), slot.Elem)
	if slot.Elem.Elem.Kind == ir.Float {
		v = m.Fence(v)
	}
	m.Store(v, slot, 0)
}

// signsOf returns the lanes in which a condition is as wanted, as words as wide as the numbers in flags. The two
// sides of an && are widened each on its own, since LLVM would join them as packed bits.
func (m *maskedBody) signsOf(cond ir.Value, wanted bool, flags *ir.Type) ir.Value {
	words := emit.Shaped(ir.IntType(flags.Elem.Bits), flags)
	in, _ := cond.(*ir.Instr)
	if in == nil || in.Block != m.current || in.Op != ir.And && (in.Op != ir.Select || in.Args[2].Ref() != "false") {
		v := m.Freeze(m.value(cond))
		if !wanted {
			v = m.Not(v)
		}
		if !isVector(v) {
			return m.wide(m.Cast(ir.SExt, v, words.Elem))
		}
		return m.Cast(ir.SExt, v, words)
	}
	side := func(v ir.Value) ir.Value {
		return m.asWords(m.Fence(m.Cast(ir.BitCast, m.signsOf(v, wanted, flags), flags)))
	}
	return m.Binary(map[bool]ir.Opcode{true: ir.And, false: ir.Or}[wanted], side(in.Args[0]), side(in.Args[1]))
}

func (m *maskedBody) get(slot *ir.Instr) ir.Value { return m.Load(slot.Elem, slot, 0) }

// put assigns v to the lanes of slot that are in when: a mask, a flag, or nil for all.
func (m *maskedBody) put(slot *ir.Instr, v, when ir.Value) {
	if slot.Elem.Kind == ir.Vector {
		v = m.wide(v)
	} else if when != nil && isVector(when) {
		when = m.Any(when)
	}
	if when != nil {
		v = m.Select(when, v, m.get(slot))
	}
	m.Store(v, slot, 0)
}

// fetch returns a value of another block as the current one sees it, or nil if it is at hand.
func (m *maskedBody) fetch(v ir.Value) ir.Value {
	switch def, ok := v.(*ir.Instr); {
	case !ok || def.Block == m.current || m.AlwaysRuns(def.Block):
		return nil
	case m.fetched[v] != nil:
	case m.Outlives(v, m.current):
		m.fetched[v] = m.atTop(m.kept[v])
	default:
		m.fetched[v] = m.atTop(m.latest[v])
	}
	return m.fetched[v]
}

// atTop loads a slot at the start of the code for the current block, which dominates the rest of that code.
func (m *maskedBody) atTop(slot *ir.Instr) ir.Value {
	load := &ir.Instr{Op: ir.Load, Name: m.Name(), Typ: slot.Elem, Args: []ir.Value{slot}, Block: m.top}
	m.top.Instrs = slices.Insert(m.top.Instrs, m.topLength, load)
	return load
}

// entered reports whether some lane is waiting to run b.
func (m *maskedBody) entered(b *ir.Block) ir.Value {
	if m.Masked(b) {
		return m.Any(m.lanesOf(m.get(m.entering[b])))
	}
	return m.get(m.entering[b])
}

// run emits blocks, which are those of the loop within or of the whole body.
func (m *maskedBody) run(blocks []*ir.Block, within *cfg.Loop) {
	for len(blocks) > 0 {
		b, count := blocks[0], 1
		switch l := m.Loops.Of(b); {
		case l != within:
			count = len(l.Blocks)
			m.If(m.entered(b), func() {
				m.Repeat(m.settled(0, true), func() ir.Value {
					m.run(blocks[:count], l)
					return m.entered(b)
				})
			}, nil)
		case m.AlwaysRuns(b) || l != nil && l.Header == b:
			m.block(b, false)
		case spmd.IsSlowPath(b):
			m.Rarely(m.entered(b), func() { m.block(b, false) })
		case !m.Masked(b) || m.isWorthSkipping(b):
			m.If(m.entered(b), func() { m.block(b, false) }, nil)
		default:
			m.block(b, true)
		}
		blocks = blocks[count:]
	}
}

// maxUnskipped is the most instructions of a block that cost less than a branch on its mask, which is hard to predict.
const maxUnskipped = 40

// isWorthSkipping reports whether b is tested for lanes. That is needed if it has a scalar operation that may trap.
func (m *maskedBody) isWorthSkipping(b *ir.Block) bool {
	size, divisionSize := len(b.Instrs), 8
	// A load that all lanes share waits for that test anyway, and a division would wait for the load.
	if slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Op == ir.Load && !m.Varies(in) }) {
		divisionSize = maxUnskipped
	}
	for _, in := range b.Instrs {
		if cost.Divides(in) {
			size += divisionSize
		}
	}
	return size > maxUnskipped || slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
		if m.Varies(in) || in.Op == ir.Load || in.Op == ir.Store {
			return !hasVectorForm(m.site.Stmt, in)
		}
		// LLVM computes what is invariant ahead of the loop, in the original too.
		return mayTrap(in) || !hasVectorForm(m.site.Stmt, in) || m.site.Stmt.HasAccess(in) || mayRaise(in) && !m.isInvariant(in)
	})
}

func (m *maskedBody) isInvariant(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Param:
		return m.site.Stmt.InputOf(v).Index == nil
	case *ir.Instr:
		return v.Op != ir.Load && v.Op != ir.Phi && !slices.ContainsFunc(v.Args, func(arg ir.Value) bool { return !m.isInvariant(arg) })
	}
	return true
}

func (m *maskedBody) block(b *ir.Block, mayBeEmpty bool) {
	m.current, m.top, m.topLength, m.fetched = b, m.Block, len(m.Block.Instrs), map[ir.Value]ir.Value{}
	mask := m.at.mask()
	m.signs = nil
	if slot := m.entering[b]; slot != nil {
		if m.Masked(b) {
			kept := m.get(slot)
			if mask = (laneMask{m.lanesOf(kept), true, mayBeEmpty}); mask.bits != kept {
				m.signs = m.asWords(kept)
			}
		}
		m.Store(ir.Zero(slot.Elem), slot, 0)
	}
	phis := cfg.Phis(b)
	for _, phi := range phis {
		m.values[phi] = m.get(m.incoming[phi])
	}
	m.inLanes(b.Instrs[len(phis):], mask)
	for _, in := range b.Instrs {
		if slot := m.latest[in]; slot != nil {
			m.put(slot, m.values[in], nil)
		}
		if slot := m.kept[in]; slot != nil {
			m.put(slot, m.values[in], mask.bits)
		}
	}
	for i := range b.Succs() {
		m.pass(b, i, mask)
	}
}

// pass sends on the lanes that take one edge of a block.
func (m *maskedBody) pass(from *ir.Block, edge int, mask laneMask) {
	to, taken := from.Succs()[edge], m.takes(from.Terminator(), edge)
	lanes := m.Both(mask.bits, m.wide(taken))
	if m.Masked(to) {
		m.send(to, mask, taken)
	}
	together := !m.Masked(from) && !m.Varies(from.Terminator())
	// Lanes that part meet again, so the flag of that block can be set at once.
	if flag := m.entering[m.Rejoin(to)]; flag != nil && together {
		m.put(flag, m.Or(m.get(flag), taken), nil)
	} else if flag != nil && !m.Masked(from) {
		m.put(flag, emit.Truth(true), nil)
	}
	if together {
		lanes = taken
	}
	// The first edge into a block overwrites nothing, unless it runs again before the block does.
	l := m.Loops.Headed(to)
	way := arrival{to, l != nil && m.Loops.Holds(l, from)}
	if !m.assigned[way] && m.Loops.Holds(m.Loops.Of(from), to) {
		lanes = nil
	}
	m.assigned[way] = true
	for _, phi := range cfg.Phis(to) {
		m.put(m.incoming[phi], m.value(cfg.Incoming(phi, from)), lanes)
	}
}

// isSurrounded reports whether every instance touches the object at or below an element, and at or above it.
// The element is then there for all lanes to read, which saves a branch for each. A sanitizer would object.
func (x *instance) isSurrounded(element nest.Case) (surrounded bool) {
	if x.masked == nil || element.Array.Class != scop.Original || element.Array.Rows != nil || x.platform.Inherited.Has("sanitize_thread") {
		return false
	}
	x.Aside(func() {
		below, above := false, false
		mine, from := x.locate(element, x.at), constantOffset(element.Array)
		for i, access := range running(x.site) {
			other, plain := x.site.Plain(i)
			if !plain || other.Array.Base != element.Array.Base || other.Array.Rows != nil || !x.masked.AlwaysRuns(access.Instr.Block) {
				continue
			}
			to := constantOffset(other.Array)
			distance, known := (&transfer{cell: cell{offsets: x.locate(other, x.at).offsets}}).distance(&transfer{cell: cell{offsets: mine.offsets}})
			if other.Array != element.Array && known && from != nil && to != nil {
				distance += to.Const - from.Const
			} else if other.Array != element.Array || !known {
				continue
			}
			size, otherSize := x.module.Layout.SizeOf(element.Array.Elem), x.module.Layout.SizeOf(other.Array.Elem)
			below, above = below || distance <= 0, above || distance+otherSize >= size
		}
		surrounded = below && above
	})
	return surrounded
}

// constantOffset returns that of an array from its base, or nil if it is no constant.
func constantOffset(array *scop.Array) *scop.Expr {
	if offset := cmp.Or(array.Offset, scop.Const(0)); offset.Op == scop.OpConst {
		return offset
	}
	return nil
}

// takes returns whether a branch takes one of its edges: a scalar, or one answer for each lane.
func (x *instance) takes(branch *ir.Instr, edge int) ir.Value {
	if len(branch.Args) == 0 {
		return emit.Truth(true)
	}
	v := x.value(branch.Args[0])
	is := func(pred string, constant ir.Value) ir.Value {
		if isVector(v) {
			constant = x.wide(constant)
		}
		return x.Compare(pred, v, constant)
	}
	switch {
	case branch.Op == ir.Br && edge == 0:
		return v
	case branch.Op == ir.Br:
		return x.Not(v)
	case edge > 0:
		return is("eq", branch.Args[edge])
	}
	none := emit.Truth(true)
	for _, label := range branch.Args[1:] {
		none = x.And(none, is("ne", label))
	}
	return none
}
