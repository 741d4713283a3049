package wire_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

const source = `@g = global i64 0
define i64 @f(i64 %n) {
entry:
  br label %loop
loop:
  %x = load i64, ptr @g
  br label %exit
exit:
  ret i64 %x
}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fullUnit returns a unit that makes no sense, but gives every field a value of its own.
func fullUnit() *pipeline.Unit {
	module := must(ir.Parse("in.ll", source))
	f := must(module.Definitions()[0].Parse())
	body := must(module.ParseFunc("define void @S(i64 %i) {\nb:\n  store i64 %i, ptr poison\n  ret void\n}"))
	n, x, g := f.Params[0], f.Blocks[1].Instrs[0], must(module.ParseConstant("ptr @g"))
	at := remark.Location{Dir: "dir", File: "file", Line: 1, Column: 2, IRLine: 3}
	remarks := []remark.Remark{{Kind: remark.Missed, Pass: "p", Function: "f", Location: at, Reason: "r", Message: "m", Help: "h", Rejection: true}}
	region := scop.Region{Entry: f.Blocks[0], Exit: f.Blocks[2], Blocks: f.Blocks[1:2]}
	loop := func(keep scop.Hints) *scop.SourceLoop {
		return &scop.SourceLoop{Header: f.Blocks[1], Depth: 4, Location: at, Keep: keep, Hindered: true}
	}
	detection := &scop.DetectionContext{
		Region: region, NonAffine: []scop.Region{region}, RequiredLoads: []*ir.Instr{x}, Rejections: remarks,
		Boxed:        []*scop.SourceLoop{loop(scop.Hints{NoVectorize: true}), loop(scop.Hints{NoUnroll: true})},
		Delinearized: []scop.Delinearized{{Instr: x, Subscripts: []string{"i"}, Strides: []string{"8"}}},
	}
	formula := scop.Apply(scop.OpLE, scop.Address(g), scop.Apply(scop.OpMul, scop.Const(-5), scop.ParamExpr("n")))
	rows := scop.RowTable{Base: g, Offset: formula, Stride: formula, First: formula, Last: formula, Start: formula, End: formula}.Expr()
	apart := scop.Apply(scop.OpApart, rows, scop.Apply(scop.OpBytes, formula, formula))
	s := &scop.Scop{
		Detection: detection, Location: at, Depth: 5, Known: "known", Assumed: "assumed", Worthwhile: formula,
		Trial:    &scop.Trial{Extents: []*scop.Expr{formula}, Gain: 1.5},
		MaxBytes: 1 << 40, Changed: true, Counts: map[string]int{"count": 6},
		Invariants: []*scop.Invariant{{Instr: x, Same: []*ir.Instr{x}, Provided: formula, When: "when", Result: formula}},
		Params:     []*scop.Param{{Name: "n", Label: "size", Value: n, Unsigned: true, Versions: []int64{4, 8}}},
		Checks:     []scop.Check{{Kind: scop.CheckWrap, Text: "text", Cond: apart}},
		Arrays: []*scop.Array{{
			Name: "A", Label: "a", Kind: scop.KindPHI, Class: scop.Original, Elem: n.Typ, Base: g, Offset: scop.Const(7),
			Strides: []*scop.Expr{scop.Const(8)}, Sizes: []*scop.Expr{scop.Const(9)}, Private: 10, Value: x, LiveOut: true,
			Rows: rows,
		}},
		Stmts: []*scop.Stmt{{
			Name: "S", Label: "s", Kind: scop.RegionStmt, Location: at, Domain: "domain", Body: body,
			Loops: []*scop.SourceLoop{loop(scop.Hints{NoJam: true})}, SurroundingLoop: loop(scop.Hints{NoDistribute: true}),
			Inputs: []scop.Input{{Value: n, Index: formula}},
			Accesses: []*scop.Access{{
				Mode: scop.MayWrite, Kind: scop.KindExitPHI, Instr: body.Blocks[0].Instrs[0], Exact: true,
				Original: "original", Latest: "latest", Incoming: []string{"entry"},
			}},
		}},
		Schedule: &scop.Node{
			Loop: &scop.Loop{
				Parallel: true, Threads: true, Vector: 11, Ordered: true, Jam: 12, Unroll: 13,
				Pack: []scop.AccessRef{{Stmt: "S", Access: 14}}, Held: []scop.AccessRef{{Stmt: "S", Access: 15}},
			},
			Children: []*scop.Node{{Leaf: &scop.Leaf{Stmt: "S", Time: "time"}}},
		},
	}
	small := *s
	s.Small = &small
	return &pipeline.Unit{
		Module: module, Func: f, Modified: true,
		Settings: pipeline.Settings{
			Parallel: true, ParallelForce: true, Instrument: true, CacheBytes: [3]int64{16, 17, 18}, Budget: 19, SelfCheck: true, CPUs: "own",
			PlansPerNest: 20, NoTrials: true, ProfileDir: "dir",
		},
		GivenPlans: "given", Plans: []pipeline.NestPlan{{Entry: "entry", Text: "plan"}},
		SealedVariables: []string{"v"}, SealedOwners: []string{"o"}, SourceFile: "in.c", SourcePath: "/src/in.c", Fingerprint: "print",
		Hot:        []pipeline.HotNest{{Number: 21, Sizes: map[string]int64{"p0": 22}}},
		Detections: []*scop.DetectionContext{detection}, Scops: []*scop.Scop{s}, Remarks: remarks,
		Outcomes: []pipeline.Outcome{{Entry: "entry"}},
		Failures: []pipeline.Failure{{Pass: "p", Function: "f", Location: at, Message: "m"}},
		Patch: ir.Patch{
			Definitions: []ir.Symbol{{Name: "d", Text: "definition"}}, Declarations: []ir.Symbol{{Name: "e", Text: "declaration"}},
			Destructors: []string{"d"}, Nodes: []string{"node"}, Groups: []string{"group"}, Allocates: true, Synchronizes: true,
		},
	}
}

// markSet notes for each field of the structs under v whether it is ever set. IR travels as text.
func markSet(v reflect.Value, set map[string]bool) {
	switch t := v.Type(); v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			markSet(v.Elem(), set)
		}
	case reflect.Slice:
		for i := range v.Len() {
			markSet(v.Index(i), set)
		}
	case reflect.Struct:
		if strings.HasSuffix(t.PkgPath(), "/ir") && t != reflect.TypeFor[ir.Patch]() && t != reflect.TypeFor[ir.Symbol]() {
			return
		}
		for i := range t.NumField() {
			name := t.String() + "." + t.Field(i).Name
			set[name] = set[name] || !v.Field(i).IsZero()
			markSet(v.Field(i), set)
		}
	}
}

func TestEveryFieldTravels(t *testing.T) {
	u, set := fullUnit(), map[string]bool{}
	markSet(reflect.ValueOf(u), set)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !set[name] {
			t.Errorf("%s is new: give it a place in proto/, in this package and in fullUnit", name)
		}
	}
	var received pb.Unit
	if err := proto.Unmarshal(must(proto.Marshal(wire.EncodeUnit(u))), &received); err != nil {
		t.Fatal(err)
	}
	decoded := must(wire.DecodeUnit(&received))
	// Modules differ in what they have cached.
	if decoded.Module.Source() == u.Module.Source() {
		decoded.Module = u.Module
	}
	got, want := reflect.ValueOf(*decoded), reflect.ValueOf(*u)
	for i := range want.NumField() {
		if !reflect.DeepEqual(got.Field(i).Interface(), want.Field(i).Interface()) {
			t.Errorf("Unit.%s changed on the way", want.Type().Field(i).Name)
		}
	}
}

func TestBadMessages(t *testing.T) {
	for want, spoil := range map[string]func(*pb.Scop){
		`no block "gone"`:                    func(s *pb.Scop) { s.Detection.Region.Exit = "gone" },
		`"%gone" is neither`:                 func(s *pb.Scop) { s.Parameters[0].Value.Ref = "%gone" },
		"position of an instruction":         func(s *pb.Scop) { s.Invariants[0].Instruction = 99 },
		"statement S: the mode of an access": func(s *pb.Scop) { s.Statements[0].Accesses[0].Mode = 0 },
		"array A: element type":              func(s *pb.Scop) { s.Arrays[0].ElementType = "" },
		`"le" has the wrong operands`:        func(s *pb.Scop) { s.Assumptions.Worthwhile.Args = nil },
		"has no instructions":                func(s *pb.Scop) { s.Statements[0].Body = "declare void @S()" },
	} {
		m := wire.EncodeUnit(fullUnit())
		spoil(m.GetScops()[0])
		if _, err := wire.DecodeUnit(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
