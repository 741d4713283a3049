package scopinfo

import (
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// addGates has the block ahead of each gate write a byte that says whether it is open.
func (c *code) addGates() {
	c.gates = map[*detect.Gate]*scop.Array{}
	for _, gate := range c.Gates {
		c.gates[gate] = c.addArray(&scop.Array{Label: "the test", Kind: scop.KindValue, Class: scop.Register, Elem: ir.IntType(8)}, "Gate")
		cond := gate.Entry.Terminator().Args[0]
		c.use(cond, c.tail[gate.Entry].add(&item{write: &scalarWrite{array: c.gates[gate], value: cond, gate: gate}, live: true}))
	}
}

// gateByte returns what is written for the condition of a gate.
func (b *body) gateByte(gate *detect.Gate, cond ir.Value) ir.Value {
	i8 := ir.IntType(8)
	args := []ir.Value{cond, ir.IntConst(i8, 1), ir.IntConst(i8, 0)}
	if gate.Open != gate.Entry.Terminator().Targets[0] {
		args[1], args[2] = args[2], args[1]
	}
	return b.add(&ir.Instr{Op: ir.Select, Name: "open", Typ: i8, Args: args})
}

// enterGate starts a statement that lies behind a gate, and returns what ends that part of it. Given the
// values for its scalars, that returns those to store. They are written either way, so that their flow stays exact.
func (b *body) enterGate(items []*item) (leave func([]ir.Value) []ir.Value) {
	gate := b.GateOver(b.segment.first)
	if gate == nil {
		return func(values []ir.Value) []ir.Value { return values }
	}
	b.st.Kind = scop.RegionStmt
	flag := b.readScalar(b.code.gates[gate])
	var closed []ir.Value
	for _, it := range items {
		if w := it.write; w != nil && w.array.Kind != scop.KindValue && w.array.Value.Block == gate.Exit {
			closed = append(closed, b.readScalar(w.array))
		} else if w != nil {
			closed = append(closed, ir.Zero(w.array.Elem))
		}
	}
	entry, open, done := b.block, b.newBlock("gate"), b.newBlock("past")
	test := b.add(&ir.Instr{Op: ir.ICmp, Pred: "ne", Name: "passes", Typ: ir.IntType(1), Args: []ir.Value{flag, ir.IntConst(flag.Type(), 0)}})
	b.add(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Args: []ir.Value{test}, Targets: []*ir.Block{open, done}})
	b.start(open)
	return func(values []ir.Value) (merged []ir.Value) {
		last := b.block
		b.add(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: []*ir.Block{done}})
		b.start(done)
		for i, v := range values {
			merged = append(merged, b.add(&ir.Instr{Op: ir.Phi, Name: "gated", Typ: v.Type(), Args: []ir.Value{closed[i], v}, Targets: []*ir.Block{entry, last}}))
		}
		return merged
	}
}
