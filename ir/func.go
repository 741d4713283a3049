package ir

// A Func is a function that has been parsed or built.
type Func struct {
	// Name is spelled as in the source without the @.
	Name string
	// Prefix is what stands between "define" and the result type: linkage, result attributes.
	Prefix   Attrs
	Result   *Type
	Params   []*Param
	Variadic bool
	// Attrs is what follows the parameters: attributes, groups such as #0, section, personality.
	Attrs Attrs
	Meta  []Attachment
	// Blocks starts with the entry block. A declaration has none.
	Blocks []*Block
}

// A Block is a basic block; its last instruction is the terminator.
type Block struct {
	// Name is spelled as in the source without the %.
	Name   string
	Instrs []*Instr
}

// Instrs yields every instruction of f in the order of the text.
func (f *Func) Instrs(yield func(*Instr) bool) {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			if !yield(in) {
				return
			}
		}
	}
}

// Terminator returns the last instruction of b.
func (b *Block) Terminator() *Instr { return b.Instrs[len(b.Instrs)-1] }

// Succs returns the blocks that b branches to, once per edge.
func (b *Block) Succs() []*Block { return b.Terminator().Targets }

// Append adds in to the end of b and returns it.
func (b *Block) Append(in *Instr) *Instr {
	in.Block = b
	b.Instrs = append(b.Instrs, in)
	return in
}
