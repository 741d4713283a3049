package ir

import "slices"

// An Opcode is an instruction's keyword. An instruction with any other keyword is opaque.
type Opcode string

// The instructions that the reader takes apart. The comments give the order of Args and Targets.
const (
	Ret         Opcode = "ret"    // [value]
	Br          Opcode = "br"     // [condition]; targets: the one, or then and else
	Switch      Opcode = "switch" // value, cases; targets: default, then one per case
	Invoke      Opcode = "invoke" // arguments; targets: normal, unwind
	Unreachable Opcode = "unreachable"

	FNeg Opcode = "fneg"
	Add  Opcode = "add"
	Sub  Opcode = "sub"
	Mul  Opcode = "mul"
	UDiv Opcode = "udiv"
	SDiv Opcode = "sdiv"
	URem Opcode = "urem"
	SRem Opcode = "srem"
	Shl  Opcode = "shl"
	LShr Opcode = "lshr"
	AShr Opcode = "ashr"
	And  Opcode = "and"
	Or   Opcode = "or"
	Xor  Opcode = "xor"
	FAdd Opcode = "fadd"
	FSub Opcode = "fsub"
	FMul Opcode = "fmul"
	FDiv Opcode = "fdiv"
	FRem Opcode = "frem"

	Trunc         Opcode = "trunc"
	ZExt          Opcode = "zext"
	SExt          Opcode = "sext"
	FPTrunc       Opcode = "fptrunc"
	FPExt         Opcode = "fpext"
	FPToUI        Opcode = "fptoui"
	FPToSI        Opcode = "fptosi"
	UIToFP        Opcode = "uitofp"
	SIToFP        Opcode = "sitofp"
	PtrToInt      Opcode = "ptrtoint"
	IntToPtr      Opcode = "inttoptr"
	BitCast       Opcode = "bitcast"
	AddrSpaceCast Opcode = "addrspacecast"

	Alloca        Opcode = "alloca"        // [count]
	Load          Opcode = "load"          // pointer
	Store         Opcode = "store"         // value, pointer
	GetElementPtr Opcode = "getelementptr" // pointer, indices

	ICmp           Opcode = "icmp"
	FCmp           Opcode = "fcmp"
	Phi            Opcode = "phi" // one value per target, which is its predecessor
	Select         Opcode = "select"
	Freeze         Opcode = "freeze"
	Call           Opcode = "call" // arguments
	ExtractElement Opcode = "extractelement"
	InsertElement  Opcode = "insertelement"
	ShuffleVector  Opcode = "shufflevector"
	ExtractValue   Opcode = "extractvalue"
	InsertValue    Opcode = "insertvalue"
)

// IsBinary reports whether op takes two operands of its result's type.
func (op Opcode) IsBinary() bool {
	switch op {
	case Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul, FDiv, FRem:
		return true
	}
	return false
}

// IsCast reports whether op converts its operand to another type.
func (op Opcode) IsCast() bool {
	switch op {
	case Trunc, ZExt, SExt, FPTrunc, FPExt, FPToUI, FPToSI, UIToFP, SIToFP, PtrToInt, IntToPtr, BitCast, AddrSpaceCast:
		return true
	}
	return false
}

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool {
	switch op {
	case Ret, Br, Switch, Invoke, Unreachable, "indirectbr", "callbr", "resume", "catchswitch", "catchret", "cleanupret":
		return true
	}
	return false
}

func (op Opcode) isKnown() bool {
	switch op {
	case Ret, Br, Switch, Invoke, Unreachable, FNeg, Alloca, Load, Store, GetElementPtr, ICmp, FCmp, Phi, Select,
		Freeze, Call, ExtractElement, InsertElement, ShuffleVector, ExtractValue, InsertValue:
		return true
	}
	return op.IsBinary() || op.IsCast()
}

// An Instr is one instruction.
type Instr struct {
	Op Opcode
	// Name is spelled as in the source without the %; it is empty if Typ is void.
	Name string
	Typ  *Type
	// Flags are the words after the opcode: nsw, inbounds, fast, volatile, atomic.
	Flags Attrs
	// Pred is the condition of a comparison, such as "slt".
	Pred    string
	Args    []Value
	Targets []*Block
	// Elem is the type that an alloca holds or a getelementptr steps over.
	Elem *Type
	// Align is the alignment of a load, store or alloca; 0 if it states none.
	Align int64
	// Ordering is the scope and the ordering of an atomic load or store.
	Ordering string
	// Indices are those of extractvalue and insertvalue.
	Indices []int64
	// Call holds the rest of a call or an invoke.
	Call *CallSite
	// Opaque is the text of an instruction that is not taken apart. Args and Targets still list
	// the local values and blocks that it names, and changes to them are printed.
	Opaque *Template
	Meta   []Attachment
	// Records are the #dbg_ lines that stand before the instruction. They name values by text, as
	// metadata arguments do; a value that has left the function is printed as undefined.
	Records []string
	// Line is the instruction's line in the file that was read; 0 for new instructions.
	Line  int
	Block *Block
}

// A CallSite is what a call has besides its arguments.
type CallSite struct {
	Callee Value
	// Signature is the function type if the call spells it out, else nil.
	Signature *Type
	// Tail is "tail", "musttail", "notail" or empty.
	Tail string
	// ResultAttrs also holds the calling convention.
	ResultAttrs Attrs
	// ArgAttrs has one entry per argument, or is nil.
	ArgAttrs []Attrs
	Attrs    Attrs
	Bundles  []Bundle
}

// A Bundle is an operand bundle of a call.
type Bundle struct {
	// Tag has no quotes.
	Tag  string
	Args []Value
}

// An Attachment is metadata on an instruction or a function: Kind "tbaa" and Node "!5".
type Attachment struct{ Kind, Node string }

// Type implements [Value].
func (in *Instr) Type() *Type { return in.Typ }

// Ref implements [Value].
func (in *Instr) Ref() string { return "%" + in.Name }

// Callee returns the name of the function that in calls directly, or "".
func (in *Instr) Callee() string {
	if in.Call != nil {
		if g, ok := in.Call.Callee.(*Global); ok {
			return g.Name
		}
	}
	return ""
}

// Metadata returns the node attached under kind, or "".
func (in *Instr) Metadata(kind string) string {
	for _, m := range in.Meta {
		if m.Kind == kind {
			return m.Node
		}
	}
	return ""
}

// Operands yields the place of each value that in uses, so that it can be read or replaced.
// That includes the callee and the operand bundles.
func (in *Instr) Operands(yield func(*Value) bool) {
	for i := range in.Args {
		if !yield(&in.Args[i]) {
			return
		}
	}
	if in.Call == nil || !yield(&in.Call.Callee) {
		return
	}
	for _, b := range in.Call.Bundles {
		for i := range b.Args {
			if !yield(&b.Args[i]) {
				return
			}
		}
	}
}

// Clone returns a copy of in that has the same operands, no debug records and no block.
func (in *Instr) Clone() *Instr {
	c := *in
	c.Flags, c.Args, c.Targets, c.Meta = slices.Clone(in.Flags), slices.Clone(in.Args), slices.Clone(in.Targets), slices.Clone(in.Meta)
	c.Records, c.Block = nil, nil
	if in.Call != nil {
		site := *in.Call
		site.ArgAttrs, site.Bundles = slices.Clone(site.ArgAttrs), slices.Clone(site.Bundles)
		for i := range site.Bundles {
			site.Bundles[i].Args = slices.Clone(site.Bundles[i].Args)
		}
		c.Call = &site
	}
	return &c
}
