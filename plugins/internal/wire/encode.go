package wire

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// An Encoder turns the models of one function into messages.
type Encoder struct {
	layout    *ir.Layout
	positions map[*ir.Instr]int32
}

// NewEncoder returns an encoder for models of f, a function of m.
func NewEncoder(m *ir.Module, f *ir.Func) *Encoder {
	return &Encoder{layout: m.Layout, positions: positionsOf(f)}
}

// positionsOf numbers the instructions of f from 1, so that a missing one comes out as -1.
func positionsOf(f *ir.Func) map[*ir.Instr]int32 {
	positions := map[*ir.Instr]int32{}
	for in := range f.Instrs {
		positions[in] = int32(len(positions) + 1)
	}
	return positions
}

func (e *Encoder) position(in *ir.Instr) int32 { return e.positions[in] - 1 }

func enumOf[E ~int32, T comparable](values []T, value T) E { return E(slices.Index(values, value) + 1) }

// Scop returns the message for s.
func (e *Encoder) Scop(s *scop.Scop) *pb.Scop {
	m := &pb.Scop{
		Detection:  e.detection(s.Detection),
		Location:   encodeLocation(s.Location),
		Depth:      int32(s.Depth),
		Invariants: each(s.Invariants, e.invariant),
		Parameters: each(s.Params, encodeParam),
		Arrays:     each(s.Arrays, e.array),
		Statements: each(s.Stmts, encodeStmt),
		Schedule:   EncodeNode(s.Schedule),
		Assumptions: &pb.Assumptions{
			Known: string(s.Known), Assumed: string(s.Assumed),
			Checks: each(s.Checks, encodeCheck), Worthwhile: encodeExpr(s.Worthwhile),
		},
		MaxBytes: s.MaxBytes,
		Changed:  s.Changed,
		Counts:   map[string]int64{},
	}
	if t := s.Trial; t != nil {
		m.Assumptions.Trial = &pb.Trial{Extents: each(t.Extents, encodeExpr), Gain: t.Gain}
	}
	if s.Small != nil {
		m.Small = e.Scop(s.Small)
	}
	for key, n := range s.Counts {
		m.Counts[key] = int64(n)
	}
	return m
}

func (e *Encoder) detection(d *scop.DetectionContext) *pb.Detection {
	return &pb.Detection{
		Region:        encodeRegion(d.Region),
		NonAffine:     each(d.NonAffine, encodeRegion),
		Boxed:         each(d.Boxed, encodeSourceLoop),
		RequiredLoads: each(d.RequiredLoads, e.position),
		Delinearized: each(d.Delinearized, func(x scop.Delinearized) *pb.Delinearized {
			return &pb.Delinearized{Instruction: e.position(x.Instr), Subscripts: each(x.Subscripts, Text), Strides: each(x.Strides, Text)}
		}),
		Rejections: each(d.Rejections, encodeRemark),
	}
}

func blockName(b *ir.Block) string {
	if b == nil {
		return ""
	}
	return Text(b.Name)
}

func encodeRegion(r scop.Region) *pb.Region {
	return &pb.Region{Entry: blockName(r.Entry), Exit: blockName(r.Exit), Blocks: each(r.Blocks, blockName)}
}

func encodeSourceLoop(l *scop.SourceLoop) *pb.SourceLoop {
	if l == nil {
		return nil
	}
	return &pb.SourceLoop{
		Header: blockName(l.Header), Depth: int32(l.Depth), Location: encodeLocation(l.Location), Hindered: l.Hindered,
		NoVectorize: l.Keep.NoVectorize, NoUnroll: l.Keep.NoUnroll, NoJam: l.Keep.NoJam, NoDistribute: l.Keep.NoDistribute,
	}
}

func encodeLocation(l remark.Location) *pb.Location {
	if l == (remark.Location{}) {
		return nil
	}
	return &pb.Location{Directory: Text(l.Dir), File: Text(l.File), Line: int32(l.Line), Column: int32(l.Column), IrLine: int32(l.IRLine)}
}

func encodeRemark(r remark.Remark) *pb.Remark {
	return &pb.Remark{
		Kind: enumOf[pb.Remark_Kind](remarkKinds(), r.Kind), PassName: r.Pass, Function: Text(r.Function),
		Location: encodeLocation(r.Location), Reason: string(r.Reason), Message: Text(r.Message), Help: Text(r.Help),
		Rejection: r.Rejection,
	}
}

func encodeValue(v ir.Value) *pb.Value {
	if v == nil {
		return nil
	}
	return &pb.Value{Type: Text(v.Type().Text), Ref: Text(v.Ref())}
}

func encodeParam(p *scop.Param) *pb.Parameter {
	return &pb.Parameter{Name: p.Name, Label: Text(p.Label), Value: encodeValue(p.Value), IsUnsigned: p.Unsigned, Versions: p.Versions}
}

func (e *Encoder) invariant(v *scop.Invariant) *pb.Invariant {
	return &pb.Invariant{
		Instruction: e.position(v.Instr), Same: each(v.Same, e.position),
		Provided: encodeExpr(v.Provided), When: string(v.When), Result: encodeExpr(v.Result),
	}
}

func encodeCheck(c scop.Check) *pb.Check {
	return &pb.Check{Kind: enumOf[pb.Check_Kind](checkKinds(), c.Kind), Text: Text(c.Text), Condition: encodeExpr(c.Cond)}
}

func encodeExpr(x *scop.Expr) *pb.Expr {
	if x == nil {
		return nil
	}
	return &pb.Expr{
		Op: enumOf[pb.Expr_Op](exprOps(), x.Op), Constant: x.Const, Text: string(x.Text),
		Value: encodeValue(x.Value), Args: each(x.Args, encodeExpr),
	}
}

func (e *Encoder) array(a *scop.Array) *pb.Array {
	m := &pb.Array{
		Name: a.Name, Label: Text(a.Label),
		Kind: enumOf[pb.ArrayKind](arrayKinds(), a.Kind), Storage: enumOf[pb.Array_Storage](classes(), a.Class),
		ElementType: Text(a.Elem.Text), ElementBytes: e.layout.SizeOf(a.Elem),
		Base: encodeValue(a.Base), Offset: encodeExpr(a.Offset), Strides: each(a.Strides, encodeExpr),
		Sizes: each(a.Sizes, encodeExpr), PrivateDepth: int32(a.Private), LiveOut: a.LiveOut, Rows: encodeExpr(a.Rows),
	}
	if a.Value != nil {
		m.Value = encodeValue(a.Value)
	}
	return m
}

func encodeStmt(st *scop.Stmt) *pb.Statement {
	positions := positionsOf(st.Body)
	return &pb.Statement{
		Name: st.Name, Label: Text(st.Label), Kind: enumOf[pb.Statement_Kind](stmtKinds(), st.Kind),
		Location: encodeLocation(st.Location), Domain: string(st.Domain),
		Loops: each(st.Loops, encodeSourceLoop), SurroundingLoop: encodeSourceLoop(st.SurroundingLoop),
		Body: Text(st.Body.String()), Lines: linesOf(st.Body),
		Inputs: each(st.Inputs, func(in scop.Input) *pb.Input {
			return &pb.Input{Value: encodeValue(in.Value), Index: encodeExpr(in.Index)}
		}),
		Accesses: each(st.Accesses, func(a *scop.Access) *pb.Access {
			return &pb.Access{
				Mode: enumOf[pb.Access_Mode](modes(), a.Mode), Kind: enumOf[pb.ArrayKind](arrayKinds(), a.Kind),
				Instruction: positions[a.Instr] - 1, Exact: a.Exact,
				Original: string(a.Original), Latest: string(a.Latest), Incoming: each(a.Incoming, Text),
			}
		}),
	}
}

func linesOf(f *ir.Func) []int32 {
	var lines []int32
	for in := range f.Instrs {
		lines = append(lines, int32(in.Line))
	}
	return lines
}

// EncodeNode returns the message for a schedule tree.
func EncodeNode(n *scop.Node) *pb.Node {
	m := &pb.Node{Children: each(n.Children, EncodeNode)}
	if l := n.Loop; l != nil {
		m.Kind = &pb.Node_Loop{Loop: &pb.Loop{
			Parallel: l.Parallel, Threads: l.Threads, Vector: int32(l.Vector), Jam: int32(l.Jam), Unroll: int32(l.Unroll),
			Ordered: l.Ordered, Pack: each(l.Pack, EncodeRef), Held: each(l.Held, EncodeRef),
		}}
	}
	if n.Leaf != nil {
		m.Kind = &pb.Node_Leaf{Leaf: &pb.Leaf{Statement: n.Leaf.Stmt, Time: string(n.Leaf.Time)}}
	}
	return m
}

// EncodeRef returns the message that names an access.
func EncodeRef(r scop.AccessRef) *pb.AccessRef {
	return &pb.AccessRef{Statement: r.Stmt, Access: int32(r.Access)}
}
