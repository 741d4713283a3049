// Package emit builds LLVM functions from structured pieces: conditions, counted loops, exact
// integer arithmetic and vectors. It writes in the dialect of the module and knows nothing of SCoPs.
package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// A Builder appends instructions to one function.
type Builder struct {
	Module *ir.Module
	Patch  *ir.Patch
	Func   *ir.Func
	// Block is where the next instruction goes.
	Block *ir.Block
	// Fail is where [Builder.Require] branches; it is nil once there is no way back.
	Fail *ir.Block
	// Location is the debug location for instructions that have none, or "".
	Location string

	prefix string
	names  int
	// known holds the pure values that dominate the current block, and recent their keys in order.
	known  map[string]ir.Value
	recent []string
}

// New returns a builder that continues block of f, and starts each new name with prefix.
func New(m *ir.Module, patch *ir.Patch, f *ir.Func, block *ir.Block, prefix string) *Builder {
	return &Builder{Module: m, Patch: patch, Func: f, Block: block, prefix: prefix, known: map[string]ir.Value{}}
}

// Name returns a new local name.
func (b *Builder) Name() string {
	b.names++
	return b.prefix + strconv.Itoa(b.names)
}

// NewBlock returns an empty block, which joins the function when it is entered.
func (b *Builder) NewBlock(purpose string) *ir.Block {
	return &ir.Block{Name: b.Name() + "." + purpose}
}

// Enter makes block the current one.
func (b *Builder) Enter(block *ir.Block) {
	b.Func.Blocks = append(b.Func.Blocks, block)
	b.Block = block
}

// Add names in and appends it.
func (b *Builder) Add(in *ir.Instr) *ir.Instr {
	if in.Typ == nil {
		in.Typ = ir.VoidType()
	}
	if in.Typ.Kind != ir.Void {
		in.Name = b.Name()
	}
	if in.Op != ir.Phi && b.Location != "" && in.Metadata("dbg") == "" {
		in.Meta = append(in.Meta, ir.Attachment{Kind: "dbg", Node: b.Location})
	}
	return b.Block.Append(in)
}

// Pure adds an instruction that neither reads memory nor traps, unless its value is at hand.
// So equal computations give the identical value.
func (b *Builder) Pure(in *ir.Instr) ir.Value {
	var key strings.Builder
	fmt.Fprint(&key, in.Op, in.Pred, in.Flags, in.Typ.Text, in.Callee())
	for _, arg := range in.Args {
		key.WriteString("," + arg.Type().Text + arg.Ref())
	}
	v, ok := b.known[key.String()]
	if !ok {
		v = b.Add(in)
		b.known[key.String()] = v
		b.recent = append(b.recent, key.String())
	}
	return v
}

// Scoped runs f for code that does not dominate what follows.
func (b *Builder) Scoped(f func()) {
	mark := len(b.recent)
	f()
	for _, key := range b.recent[mark:] {
		delete(b.known, key)
	}
	b.recent = b.recent[:mark]
}

// Aside runs f and throws away its code, to learn what that would compute.
func (b *Builder) Aside(f func()) {
	block, blocks := b.Block, len(b.Func.Blocks)
	b.Block = &ir.Block{}
	b.Scoped(f)
	b.Block, b.Func.Blocks = block, b.Func.Blocks[:blocks]
}

// Before puts the code of f, which has no branch, ahead of an instruction that is already there.
func (b *Builder) Before(next *ir.Instr, f func()) {
	block, known, recent, location := b.Block, b.known, b.recent, b.Location
	b.Block, b.known, b.recent, b.Location = &ir.Block{}, map[string]ir.Value{}, nil, next.Metadata("dbg")
	f()
	for _, in := range b.Block.Instrs {
		in.Block = next.Block
	}
	next.Block.Instrs = slices.Insert(next.Block.Instrs, slices.Index(next.Block.Instrs, next), b.Block.Instrs...)
	b.Block, b.known, b.recent, b.Location = block, known, recent, location
}

// Binary returns x op y.
func (b *Builder) Binary(op ir.Opcode, x, y ir.Value, flags ...string) ir.Value {
	return b.Pure(&ir.Instr{Op: op, Typ: x.Type(), Flags: flags, Args: []ir.Value{x, y}})
}

// Compare returns icmp pred x, y.
func (b *Builder) Compare(pred string, x, y ir.Value) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.ICmp, Pred: pred, Typ: Shaped(ir.IntType(1), x.Type()), Args: []ir.Value{x, y}})
}

// Select returns cond ? x : y.
func (b *Builder) Select(cond, x, y ir.Value) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.Select, Typ: x.Type(), Args: []ir.Value{cond, x, y}})
}

// Blend is Select on a condition that data decides, which LLVM is not to turn into a branch.
func (b *Builder) Blend(cond, x, y ir.Value) ir.Value {
	unpredictable := ir.Attachment{Kind: "unpredictable", Node: b.Patch.Node("!{}")}
	return b.Pure(&ir.Instr{Op: ir.Select, Typ: x.Type(), Args: []ir.Value{cond, x, y}, Meta: []ir.Attachment{unpredictable}})
}

// Cast converts v with op, unless it has the type already.
func (b *Builder) Cast(op ir.Opcode, v ir.Value, to *ir.Type) ir.Value {
	if v.Type().Equal(to) {
		return v
	}
	return b.Pure(&ir.Instr{Op: op, Typ: to, Args: []ir.Value{v}})
}

// Resize truncates or sign-extends the integer v.
func (b *Builder) Resize(v ir.Value, to *ir.Type) ir.Value {
	if Scalar(v.Type()).Bits > Scalar(to).Bits {
		return b.Cast(ir.Trunc, v, to)
	}
	return b.Cast(ir.SExt, v, to)
}

// Freeze returns v, or some fixed value if v is poison.
func (b *Builder) Freeze(v ir.Value) ir.Value {
	return b.Pure(&ir.Instr{Op: ir.Freeze, Typ: v.Type(), Args: []ir.Value{v}})
}

// Call calls a function that is defined in the module or in the patch.
func (b *Builder) Call(callee *ir.Func, args ...ir.Value) *ir.Instr {
	site := &ir.CallSite{Callee: b.Address(callee)}
	if callee.Variadic {
		site.Signature = signature(callee)
	}
	return b.Add(&ir.Instr{Op: ir.Call, Typ: callee.Result, Args: args, Call: site})
}

// Address returns the pointer to f.
func (b *Builder) Address(f *ir.Func) ir.Value {
	return &ir.Global{Name: f.Name, Typ: b.Module.PointerTo(signature(f))}
}

// Declare returns an external function or intrinsic, declared in the patch.
func (b *Builder) Declare(name string, result *ir.Type, variadic bool, args ...ir.Value) *ir.Func {
	f := &ir.Func{Name: name, Result: result, Variadic: variadic}
	for _, arg := range args {
		f.Params = append(f.Params, &ir.Param{Typ: arg.Type()})
	}
	b.Patch.Declare(f)
	return f
}

// External calls an external function or an intrinsic.
func (b *Builder) External(name string, result *ir.Type, args ...ir.Value) *ir.Instr {
	return b.Call(b.Declare(name, result, false, args...), args...)
}

// Intrinsic calls one that is pure, unless its value is at hand.
func (b *Builder) Intrinsic(name string, result *ir.Type, args ...ir.Value) ir.Value {
	site := &ir.CallSite{Callee: b.Address(b.Declare(name, result, false, args...))}
	return b.Pure(&ir.Instr{Op: ir.Call, Typ: result, Args: args, Call: site})
}

// Fence keeps LLVM from folding the operation that makes v into the one that uses it.
func (b *Builder) Fence(v ir.Value) ir.Value {
	return b.Intrinsic("llvm.arithmetic.fence."+Suffix(v.Type()), v.Type(), v)
}

func signature(f *ir.Func) *ir.Type {
	var params []*ir.Type
	for _, p := range f.Params {
		params = append(params, p.Typ)
	}
	if f.Variadic {
		params = append(slices.Clip(params), &ir.Type{Kind: ir.Other, Text: "..."})
	}
	return ir.FunctionType(f.Result, params...)
}

// Rename starts the names that follow with prefix.
func (b *Builder) Rename(prefix string) { b.prefix = prefix }
