package ir

import "slices"

// Clone returns a deep copy of f, in which everything keeps its position.
// Operands and targets from outside f stay as they are.
func (f *Func) Clone() *Func {
	c := *f
	c.Prefix, c.Attrs, c.Meta = slices.Clone(f.Prefix), slices.Clone(f.Attrs), slices.Clone(f.Meta)
	c.Params, c.Blocks = nil, nil
	values, blocks := map[Value]Value{}, map[*Block]*Block{}
	for _, p := range f.Params {
		param := &Param{Name: p.Name, Typ: p.Typ, Attrs: slices.Clone(p.Attrs)}
		c.Params, values[p] = append(c.Params, param), param
	}
	for _, b := range f.Blocks {
		block := &Block{Name: b.Name}
		c.Blocks, blocks[b] = append(c.Blocks, block), block
		for _, in := range b.Instrs {
			instr := block.Append(in.Clone())
			instr.Records, values[in] = slices.Clone(in.Records), instr
		}
	}
	for in := range c.Instrs {
		for operand := range in.Operands {
			if v, ok := values[*operand]; ok {
				*operand = v
			}
		}
		for i, target := range in.Targets {
			if b, ok := blocks[target]; ok {
				in.Targets[i] = b
			}
		}
	}
	return &c
}
