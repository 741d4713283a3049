package wire

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A Decoder turns messages into models of one function. It serves one goroutine.
type Decoder struct {
	module *ir.Module
	instrs []*ir.Instr
	values map[string]ir.Value
	blocks map[string]*ir.Block
	// loops makes equal messages one pointer, since passes compare loops by identity.
	loops map[scop.SourceLoop]*scop.SourceLoop
	// err is the first thing that was wrong.
	err error
}

// NewDecoder returns a decoder for models of f, a function of m.
func NewDecoder(m *ir.Module, f *ir.Func) *Decoder {
	d := &Decoder{
		module: m, instrs: slices.Collect(f.Instrs),
		values: map[string]ir.Value{}, blocks: map[string]*ir.Block{},
		loops: map[scop.SourceLoop]*scop.SourceLoop{},
	}
	for _, p := range f.Params {
		d.values[Text(p.Ref())] = p
	}
	for _, in := range d.instrs {
		if in.Name != "" {
			d.values[Text(in.Ref())] = in
		}
	}
	for _, b := range f.Blocks {
		d.blocks[Text(b.Name)] = b
	}
	return d
}

func (d *Decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// within runs decode, and says where it was if it fails.
func (d *Decoder) within(place string, decode func()) {
	sound := d.err == nil
	decode()
	if sound && d.err != nil {
		d.err = fmt.Errorf("%s: %w", place, d.err)
	}
}

// member returns the member of list at a position that a message gave.
func member[T any, N ~int32](d *Decoder, list []T, position N, what string) (value T) {
	if position < 0 || int(position) >= len(list) {
		d.fail("%s is missing or out of range", what)
		return value
	}
	return list[position]
}

// Scop returns the model in m.
func (d *Decoder) Scop(m *pb.Scop) (*scop.Scop, error) {
	d.err = nil
	if m.GetSchedule() == nil {
		d.fail("the SCoP has no schedule")
	}
	s := &scop.Scop{
		Detection:  d.detection(m.GetDetection()),
		Location:   decodeLocation(m.GetLocation()),
		Depth:      int(m.GetDepth()),
		Invariants: each(m.GetInvariants(), d.invariant),
		Params:     each(m.GetParameters(), d.param),
		Arrays:     each(m.GetArrays(), d.array),
		Stmts:      each(m.GetStatements(), d.stmt),
		Schedule:   decodeNode(m.GetSchedule()),
		Known:      isl.Text(m.GetAssumptions().GetKnown()),
		Assumed:    isl.Text(m.GetAssumptions().GetAssumed()),
		Checks:     each(m.GetAssumptions().GetChecks(), d.check),
		Worthwhile: d.optionalExpr(m.GetAssumptions().GetWorthwhile()),
		MaxBytes:   m.GetMaxBytes(),
		Changed:    m.GetChanged(),
	}
	if t := m.GetAssumptions().GetTrial(); t != nil {
		s.Trial = &scop.Trial{Extents: each(t.GetExtents(), d.expr), Gain: t.GetGain()}
	}
	for key, n := range m.GetCounts() {
		s.Count(key, int(n))
	}
	if m.GetSmall() != nil && d.err == nil {
		s.Small, d.err = d.Scop(m.GetSmall())
	}
	return s, d.err
}

func (d *Decoder) detection(m *pb.Detection) *scop.DetectionContext {
	return &scop.DetectionContext{
		Region:        d.region(m.GetRegion()),
		NonAffine:     each(m.GetNonAffine(), d.region),
		Boxed:         each(m.GetBoxed(), d.sourceLoop),
		RequiredLoads: each(m.GetRequiredLoads(), d.instr),
		Delinearized: each(m.GetDelinearized(), func(x *pb.Delinearized) scop.Delinearized {
			return scop.Delinearized{Instr: d.instr(x.GetInstruction()), Subscripts: x.GetSubscripts(), Strides: x.GetStrides()}
		}),
		Rejections: each(m.GetRejections(), decodeRemark),
	}
}

func (d *Decoder) instr(position int32) *ir.Instr {
	return member(d, d.instrs, position, "the position of an instruction")
}

func (d *Decoder) block(name string) *ir.Block {
	b := d.blocks[name]
	if b == nil {
		d.fail("the function has no block %q", name)
	}
	return b
}

func (d *Decoder) region(m *pb.Region) scop.Region {
	return scop.Region{Entry: d.block(m.GetEntry()), Exit: d.block(m.GetExit()), Blocks: each(m.GetBlocks(), d.block)}
}

func (d *Decoder) sourceLoop(m *pb.SourceLoop) *scop.SourceLoop {
	loop := scop.SourceLoop{
		Header: d.block(m.GetHeader()), Depth: int(m.GetDepth()), Location: decodeLocation(m.GetLocation()), Hindered: m.GetHindered(),
		Keep: scop.Hints{NoVectorize: m.GetNoVectorize(), NoUnroll: m.GetNoUnroll(), NoJam: m.GetNoJam(), NoDistribute: m.GetNoDistribute()},
	}
	if d.loops[loop] == nil {
		d.loops[loop] = &loop
	}
	return d.loops[loop]
}

func decodeLocation(m *pb.Location) remark.Location {
	return remark.Location{Dir: m.GetDirectory(), File: m.GetFile(), Line: int(m.GetLine()), Column: int(m.GetColumn()), IRLine: int(m.GetIrLine())}
}

func decodeRemark(m *pb.Remark) remark.Remark {
	kind := remark.Analysis
	if kinds := remarkKinds(); m.GetKind() > 0 && int(m.GetKind()) <= len(kinds) {
		kind = kinds[m.GetKind()-1]
	}
	return remark.Remark{
		Kind: kind, Pass: m.GetPassName(), Function: m.GetFunction(), Location: decodeLocation(m.GetLocation()),
		Reason: remark.Reason(m.GetReason()), Message: m.GetMessage(), Help: m.GetHelp(), Rejection: m.GetRejection(),
	}
}

func (d *Decoder) value(m *pb.Value) ir.Value {
	key := m.GetRef()
	if !strings.HasPrefix(key, "%") {
		key = m.GetType() + " " + key
		if d.values[key] == nil {
			if constant, err := d.module.ParseConstant(key); err == nil {
				d.values[key] = constant
			}
		}
	}
	if d.values[key] == nil {
		d.fail("%q is neither a constant nor a value of the function", key)
	}
	return d.values[key]
}

func (d *Decoder) optionalValue(m *pb.Value) ir.Value {
	if m == nil {
		return nil
	}
	return d.value(m)
}

func (d *Decoder) param(m *pb.Parameter) *scop.Param {
	return &scop.Param{Name: m.GetName(), Label: m.GetLabel(), Value: d.value(m.GetValue()), Unsigned: m.GetIsUnsigned(), Versions: m.GetVersions()}
}

func (d *Decoder) invariant(m *pb.Invariant) *scop.Invariant {
	return &scop.Invariant{
		Instr: d.instr(m.GetInstruction()), Same: each(m.GetSame(), d.instr),
		Provided: d.optionalExpr(m.GetProvided()), When: isl.Text(m.GetWhen()), Result: d.optionalExpr(m.GetResult()),
	}
}

func (d *Decoder) check(m *pb.Check) scop.Check {
	return scop.Check{Kind: member(d, checkKinds(), m.GetKind()-1, "the kind of a check"), Text: m.GetText(), Cond: d.expr(m.GetCondition())}
}

func (d *Decoder) expr(m *pb.Expr) *scop.Expr {
	x := &scop.Expr{
		Op: member(d, exprOps(), m.GetOp()-1, "the operation of an expression"), Const: m.GetConstant(),
		Text: isl.Text(m.GetText()), Value: d.optionalValue(m.GetValue()), Args: each(m.GetArgs(), d.expr),
	}
	var fits bool
	switch x.Op {
	case scop.OpConst, scop.OpParam, scop.OpAffine, scop.OpHolds, scop.OpAddress:
		fits = len(x.Args) == 0 && (x.Value != nil) == (x.Op == scop.OpAddress)
	case scop.OpLE, scop.OpBytes, scop.OpQuotient:
		fits = len(x.Args) == 2
	case scop.OpLeast, scop.OpGreatest:
		fits = len(x.Args) >= 3 && len(x.Args)%2 == 1 && x.Args[2].Op == scop.OpConst && x.Args[0].Op == scop.OpAddress && x.Const != 0 && max(x.Const, -x.Const) <= 64
	case scop.OpRows:
		fits = len(x.Args) == 7 && x.Args[0].Op == scop.OpAddress
	default:
		fits = len(x.Args) > 0
	}
	if !fits {
		d.fail("an expression %q has the wrong operands", x.Op)
	}
	return x
}

func (d *Decoder) optionalExpr(m *pb.Expr) *scop.Expr {
	if m == nil {
		return nil
	}
	return d.expr(m)
}

func (d *Decoder) array(m *pb.Array) (a *scop.Array) {
	d.within("array "+m.GetName(), func() {
		elem, err := d.module.ParseType(m.GetElementType())
		if err != nil {
			d.fail("element type: %w", err)
		}
		a = &scop.Array{
			Name: m.GetName(), Label: m.GetLabel(), Elem: elem,
			Kind: member(d, arrayKinds(), m.GetKind()-1, "the kind"), Class: member(d, classes(), m.GetStorage()-1, "the storage"),
			Base: d.optionalValue(m.GetBase()), Offset: d.optionalExpr(m.GetOffset()), Strides: each(m.GetStrides(), d.expr),
			Sizes: each(m.GetSizes(), d.expr), Private: int(m.GetPrivateDepth()), LiveOut: m.GetLiveOut(),
			Rows: d.optionalExpr(m.GetRows()),
		}
		if v := d.optionalValue(m.GetValue()); v != nil {
			if a.Value, _ = v.(*ir.Instr); a.Value == nil {
				d.fail("%s is no instruction", v.Ref())
			}
		}
		if a.Rows != nil && (a.Rows.Op != scop.OpRows || a.Base == nil) {
			d.fail("its rows must be a table in the program's own memory")
		}
		if (a.Class == scop.Original) != (a.Base != nil) {
			d.fail("just the program's own memory has a base")
		}
	})
	return a
}

func (d *Decoder) stmt(m *pb.Statement) (st *scop.Stmt) {
	d.within("statement "+m.GetName(), func() {
		body, err := parseFunc(d.module, m.GetBody(), m.GetLines())
		if err != nil {
			d.fail("body: %w", err)
			return
		}
		instrs := slices.Collect(body.Instrs)
		st = &scop.Stmt{
			Name: m.GetName(), Label: m.GetLabel(), Kind: member(d, stmtKinds(), m.GetKind()-1, "the kind"),
			Location: decodeLocation(m.GetLocation()), Domain: isl.Text(m.GetDomain()),
			Loops: each(m.GetLoops(), d.sourceLoop), Body: body, Inputs: each(m.GetInputs(), d.input),
			Accesses: each(m.GetAccesses(), func(a *pb.Access) *scop.Access { return d.access(a, instrs) }),
		}
		if m.GetSurroundingLoop() != nil {
			st.SurroundingLoop = d.sourceLoop(m.GetSurroundingLoop())
		}
	})
	return st
}

func (d *Decoder) input(m *pb.Input) scop.Input {
	if m.GetValue() == nil && m.GetIndex() == nil {
		d.fail("an input has neither a value nor an index")
	}
	return scop.Input{Value: d.optionalValue(m.GetValue()), Index: d.optionalExpr(m.GetIndex())}
}

func (d *Decoder) access(m *pb.Access, instrs []*ir.Instr) *scop.Access {
	return &scop.Access{
		Mode: member(d, modes(), m.GetMode()-1, "the mode of an access"), Kind: member(d, arrayKinds(), m.GetKind()-1, "the kind of an access"),
		Instr: member(d, instrs, m.GetInstruction(), "the instruction of an access"), Exact: m.GetExact(),
		Original: isl.Text(m.GetOriginal()), Latest: isl.Text(m.GetLatest()), Incoming: m.GetIncoming(),
	}
}

// parseFunc reads a definition. If lines has one entry per instruction they get those, else none.
func parseFunc(m *ir.Module, text string, lines []int32) (*ir.Func, error) {
	f, err := m.ParseFunc(text)
	if located, ok := errors.AsType[*ir.Error](err); ok {
		located.File = "<text>" // The place is not one in the input file.
	}
	if err != nil {
		return nil, err
	}
	if len(f.Blocks) == 0 {
		return nil, fmt.Errorf("@%s has no instructions", f.Name)
	}
	instrs := slices.Collect(f.Instrs)
	for i, in := range instrs {
		in.Line = 0
		if len(lines) == len(instrs) {
			in.Line = int(lines[i])
		}
	}
	return f, nil
}

func decodeNode(m *pb.Node) *scop.Node {
	n := &scop.Node{Children: each(m.GetChildren(), decodeNode)}
	if m.GetLoop() != nil {
		loop := DecodeLoop(m.GetLoop())
		n.Loop = &loop
	}
	if leaf := m.GetLeaf(); leaf != nil {
		n.Leaf = &scop.Leaf{Stmt: leaf.GetStatement(), Time: isl.Text(leaf.GetTime())}
	}
	return n
}

// DecodeLoop returns the marks in m.
func DecodeLoop(m *pb.Loop) scop.Loop {
	ref := func(r *pb.AccessRef) scop.AccessRef {
		return scop.AccessRef{Stmt: r.GetStatement(), Access: int(r.GetAccess())}
	}
	return scop.Loop{
		Parallel: m.GetParallel(), Threads: m.GetThreads(), Vector: int(m.GetVector()), Jam: int(m.GetJam()), Unroll: int(m.GetUnroll()),
		Ordered: m.GetOrdered(), Pack: each(m.GetPack(), ref), Held: each(m.GetHeld(), ref),
	}
}

// Edited returns the model in m, which stands for an edit of old. What the detector found and
// where the nest lies are not for an edit to change, so those are old's.
func (d *Decoder) Edited(old *scop.Scop, m *pb.Scop) (*scop.Scop, error) {
	s, err := d.Scop(m)
	s.Detection, s.Location, s.Depth = old.Detection, old.Location, old.Depth
	if s.Small != nil {
		s.Small.Detection, s.Small.Location = old.Detection, old.Location
	}
	return s, err
}
