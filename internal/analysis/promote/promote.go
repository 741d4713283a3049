// Package promote turns stack slots into SSA values.
package promote

import (
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// A slot is an alloca that is only loaded and stored whole.
type slot struct {
	alloca *ir.Instr
	// stored are the blocks that store to it; exposed those that load it before any store.
	stored, exposed []*ir.Block
	escapes         bool
	// variable is the rest of the debug record that declares the slot, after its address.
	variable string
	// values is the stack of definitions along the path in the dominator tree.
	values []ir.Value
}

type promoter struct {
	graph *cfg.Graph
	slots map[ir.Value]*slot
	// views are the casts through which LLVM 14 marks a slot's lifetime.
	views    map[ir.Value]*slot
	phis     map[*ir.Block][]*ir.Instr
	slotOf   map[*ir.Instr]*slot
	replaced map[ir.Value]ir.Value
}

// Slots replaces each alloca of the entry block that is only loaded and stored whole by the values
// stored, with PHIs where they meet. It removes unreachable blocks first. A #dbg_declare record of a
// slot becomes a #dbg_value of each of its values.
func Slots(f *ir.Func) {
	p := &promoter{
		graph: cfg.New(f), slots: map[ir.Value]*slot{}, views: map[ir.Value]*slot{},
		phis: map[*ir.Block][]*ir.Instr{}, slotOf: map[*ir.Instr]*slot{}, replaced: map[ir.Value]ir.Value{},
	}
	dropUnreachable(f, p.graph)
	slots := p.findSlots(f)
	if len(slots) == 0 {
		return
	}
	findVariables(f, slots)
	frontiers := p.graph.Frontiers()
	names := newNames(f)
	for _, s := range slots {
		p.placePhis(s, frontiers, names)
	}
	children := map[*ir.Block][]*ir.Block{}
	for _, b := range p.graph.Blocks[1:] {
		children[p.graph.Idom(b)] = append(children[p.graph.Idom(b)], b)
	}
	p.rename(f.Blocks[0], children)
	for _, b := range f.Blocks {
		b.Instrs = append(p.phis[b], b.Instrs...)
	}
	Replace(f, p.replaced)
}

func dropUnreachable(f *ir.Func, g *cfg.Graph) {
	if len(g.Blocks) == len(f.Blocks) {
		return
	}
	gone := map[ir.Value]ir.Value{}
	for in := range f.Instrs {
		if !g.Reachable(in.Block) {
			gone[in] = ir.Poison(in.Typ)
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return !g.Reachable(b) })
	for _, b := range f.Blocks {
		for _, phi := range cfg.Phis(b) {
			for i := len(phi.Targets) - 1; i >= 0; i-- {
				if !g.Reachable(phi.Targets[i]) {
					phi.Targets, phi.Args = slices.Delete(phi.Targets, i, i+1), slices.Delete(phi.Args, i, i+1)
				}
			}
		}
	}
	Replace(f, gone)
}

func (p *promoter) findSlots(f *ir.Func) []*slot {
	var slots []*slot
	for _, in := range f.Blocks[0].Instrs {
		if in.Op == ir.Alloca && holdsOne(in) {
			p.slots[in] = &slot{alloca: in}
			slots = append(slots, p.slots[in])
		}
	}
	if slots == nil {
		return nil
	}
	for _, b := range p.graph.Blocks {
		for _, in := range b.Instrs {
			p.noteUses(in, b)
		}
	}
	return slices.DeleteFunc(slots, func(s *slot) bool {
		if s.escapes {
			delete(p.slots, s.alloca)
		}
		return s.escapes
	})
}

func holdsOne(alloca *ir.Instr) bool {
	if len(alloca.Flags) > 0 || len(alloca.Args) == 0 {
		return len(alloca.Flags) == 0
	}
	n, ok := ir.IntValue(alloca.Args[0])
	return ok && n == 1
}

func (p *promoter) noteUses(in *ir.Instr, b *ir.Block) {
	if isMarker(in) {
		return
	}
	for v := range in.Operands {
		if s := p.views[*v]; s != nil {
			s.escapes = true
		}
		s := p.slots[*v]
		if s == nil {
			continue
		}
		plain := len(in.Flags) == 0
		switch {
		case in.Op == ir.BitCast:
			p.views[in] = s
		case in.Op == ir.Load && plain && in.Typ.Equal(s.alloca.Elem):
			if !endsWith(s.stored, b) && !endsWith(s.exposed, b) {
				s.exposed = append(s.exposed, b)
			}
		case in.Op == ir.Store && plain && v == &in.Args[1] && in.Args[0].Type().Equal(s.alloca.Elem):
			if !endsWith(s.stored, b) {
				s.stored = append(s.stored, b)
			}
		default:
			s.escapes = true
		}
	}
}

func endsWith(blocks []*ir.Block, b *ir.Block) bool {
	return len(blocks) > 0 && blocks[len(blocks)-1] == b
}

func isMarker(in *ir.Instr) bool {
	return strings.HasPrefix(in.Callee(), "llvm.lifetime.") || strings.HasPrefix(in.Callee(), "llvm.dbg.")
}

// placePhis puts a PHI on each block of the stores' iterated dominance frontier where s is live.
func (p *promoter) placePhis(s *slot, frontiers map[*ir.Block][]*ir.Block, names names) {
	live := p.liveIn(s)
	placed := map[*ir.Block]bool{}
	for work := slices.Clone(s.stored); len(work) > 0; work = work[1:] {
		for _, join := range frontiers[work[0]] {
			if placed[join] || !live[join] {
				continue
			}
			placed[join] = true
			phi := &ir.Instr{Op: ir.Phi, Name: names.after(s.alloca.Name), Typ: s.alloca.Elem, Block: join}
			p.phis[join] = append(p.phis[join], phi)
			p.slotOf[phi] = s
			work = append(work, join)
		}
	}
}

func (p *promoter) liveIn(s *slot) map[*ir.Block]bool {
	live, stores := map[*ir.Block]bool{}, map[*ir.Block]bool{}
	for _, b := range s.stored {
		stores[b] = true
	}
	for work := slices.Clone(s.exposed); len(work) > 0; work = work[1:] {
		if live[work[0]] {
			continue
		}
		live[work[0]] = true
		for _, pred := range p.graph.Preds(work[0]) {
			if !stores[pred] {
				work = append(work, pred)
			}
		}
	}
	return live
}

func (s *slot) current() ir.Value {
	if len(s.values) == 0 {
		return &ir.Const{Typ: s.alloca.Elem, Text: "undef"}
	}
	return s.values[len(s.values)-1]
}

func (p *promoter) rename(b *ir.Block, children map[*ir.Block][]*ir.Block) {
	var defined []*slot
	define := func(s *slot, v ir.Value) {
		s.values = append(s.values, v)
		defined = append(defined, s)
	}
	for _, phi := range p.phis[b] {
		define(p.slotOf[phi], phi)
		p.describe(b.Instrs[len(cfg.Phis(b))], p.slotOf[phi], phi)
	}
	for _, in := range b.Instrs {
		switch {
		case in.Op == ir.Load && p.slots[in.Args[0]] != nil:
			p.replaced[in] = p.slots[in.Args[0]].current()
		case in.Op == ir.Store && p.slots[in.Args[1]] != nil:
			define(p.slots[in.Args[1]], in.Args[0])
			p.replaced[in] = nil
			p.describe(in, p.slots[in.Args[1]], in.Args[0])
		case p.promoted(in), isMarker(in) && slices.ContainsFunc(in.Args, p.promoted):
			p.replaced[in] = nil
		}
	}
	for _, succ := range b.Succs() {
		for _, phi := range p.phis[succ] {
			phi.Args, phi.Targets = append(phi.Args, p.slotOf[phi].current()), append(phi.Targets, b)
		}
	}
	for _, child := range children[b] {
		p.rename(child, children)
	}
	for _, s := range defined {
		s.values = s.values[:len(s.values)-1]
	}
}

func findVariables(f *ir.Func, slots []*slot) {
	declared := map[string]string{}
	for in := range f.Instrs {
		for _, record := range in.Records {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(record), "#dbg_declare(ptr "); ok {
				address, variable, _ := strings.Cut(rest, ", ")
				declared[address] = variable
			}
		}
	}
	for _, s := range slots {
		if variable := declared[s.alloca.Ref()]; strings.Contains(variable, "!DIExpression()") {
			s.variable = variable
		}
	}
}

// describe tells the debugger that from an instruction on, the variable of s has the value v.
func (p *promoter) describe(from *ir.Instr, s *slot, v ir.Value) {
	if v = resolve(v, p.replaced); s.variable != "" {
		from.Records = append(slices.Clip(from.Records), "#dbg_value("+v.Type().Text+" "+v.Ref()+", "+s.variable)
	}
}

func (p *promoter) promoted(v ir.Value) bool {
	return p.slots[v] != nil || p.views[v] != nil && !p.views[v].escapes
}

// names counts, for each name in use, the new names made from it.
type names map[string]int

func newNames(f *ir.Func) names {
	used := names{}
	for _, param := range f.Params {
		used[param.Name] = 0
	}
	for _, b := range f.Blocks {
		used[b.Name] = 0
		for _, in := range b.Instrs {
			used[in.Name] = 0
		}
	}
	return used
}

func (used names) after(stem string) string {
	if stem == "" || stem[0] == '"' || '0' <= stem[0] && stem[0] <= '9' {
		stem = "slot"
	}
	for {
		name := stem + "." + strconv.Itoa(used[stem])
		used[stem]++
		if _, taken := used[name]; !taken {
			used[name] = 0
			return name
		}
	}
}
