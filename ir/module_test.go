package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/ir"
)

const debugModule = `@note = private constant [14 x i8] c"polly-go.skip\00"
@llvm.global.annotations = appending global [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @f, ptr @note }]
@jumps = global ptr blockaddress(@other, %a)
@count = global i32 0, align 4, !dbg !8

define void @other() #0 {
  br label %a
a:
  ret void
}

define i32 @f(i32 %0) !dbg !2 {
    #dbg_value(i32 %0, !3, !DIExpression(), !4)
  %2 = load i32, ptr @count, !dbg !4, !tbaa !6
    #dbg_value(!DIArgList(i32 %0, i32 %2), !3, !DIExpression(), !4)
  call void @other()
  ret i32 %0
}

attributes #0 = { memory(none) "a b"="c" }

!0 = distinct !DICompileUnit(file: !1, globals: !{!8})
!1 = !DIFile(filename: "caf\C3\A9, x.c", directory: "/src")
!2 = distinct !DISubprogram(name: "f", scope: !0, file: !1, unit: !0)
!3 = !DILocalVariable(name: "n", scope: !2, type: !5)
!4 = !DILocation(line: 3, column: 7, scope: !2)
!5 = !DIBasicType(name: "int")
!6 = !{!7, !7, i64 0}
!7 = !{!"int"}
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "count", scope: !0)
`

func TestSliceKeepsWhatPassesNeed(t *testing.T) {
	whole := parse(t, debugModule).Definitions()[1]
	m := parse(t, must(whole.Slice()).Source())
	f := must(m.Definitions()[0].Parse())
	load := f.Blocks[0].Instrs[0]
	location := m.Node(load.Metadata("dbg"))
	file := m.Node(m.Node(location.Fields["scope"]).Fields["file"])
	variable := m.Node(m.Node(m.Variable("count").Meta[0].Node).Fields["var"])
	got := []string{
		location.Fields["line"], ir.Unquote(file.Fields["filename"]), m.Node("!3").Fields["name"], variable.Fields["name"],
		m.Node(m.Node(load.Metadata("tbaa")).Operands[0]).Operands[0], m.Expand(m.Declaration("other").Attrs).String(),
	}
	if want := []string{"3", "café, x.c", `"n"`, `"count"`, `!"int"`, `memory(none) "a b"="c"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if load.Line != 14 || m.Version() != 16 {
		t.Errorf("the load is on line %d of a module of version %d, want 14 and 16", load.Line, m.Version())
	}
	if m.Node("!0") != nil || m.Node("!5") == nil || len(m.Definitions()) != 1 {
		t.Errorf("the slice should hold the types of variables, but not the compile unit or other functions:\n%s", m.Source())
	}
}

func TestSliceDropsLongInitializers(t *testing.T) {
	src := `@big = constant [5000 x i8] c"` + strings.Repeat("x", 5000) + `", align 32` + "\ndefine ptr @f() {\n  ret ptr @big\n}\n"
	m := must(parse(t, src).Definitions()[0].Slice())
	if v := m.Variable("big"); len(m.Source()) > 200 || !v.Constant || v.Elem.Len != 5000 || v.Align != 32 {
		t.Errorf("got %+v from\n%s", v, m.Source())
	}
}

func TestDefinitionsKnowWhatTheModuleSaysOfThem(t *testing.T) {
	defs := parse(t, debugModule).Definitions()
	if other := defs[0]; !other.BlockAddressTaken || other.Annotations != nil {
		t.Errorf("got %+v", other)
	}
	if f := defs[1]; f.BlockAddressTaken || !slices.Equal(f.Annotations, []string{"polly-go.skip"}) {
		t.Errorf("got %+v", f)
	}
}

func TestDebugRecordsFollowTheirValues(t *testing.T) {
	f := must(parse(t, debugModule).Definitions()[1].Parse())
	f.NameValues()
	if want := "!DIArgList(i32 %arg0, i32 %v2)"; !strings.Contains(f.String(), want) {
		t.Errorf("no %s in\n%s", want, f)
	}
	f.Blocks[0].Instrs = f.Blocks[0].Instrs[1:]
	if want := "!DIArgList(i32 %arg0, i32 undef)"; !strings.Contains(f.String(), want) {
		t.Errorf("no %s in\n%s", want, f)
	}
}

func TestOpaqueInstructionsShowTheirOperands(t *testing.T) {
	f := must(parse(t, sampler()).Definitions()[1].Parse())
	update := f.Blocks[0].Instrs[5]
	update.Args[1] = ir.IntConst(ir.IntType(32), 9)
	if want := "%old = atomicrmw add ptr %p, i32 9 seq_cst, align 4"; update.String() != want || update.Typ.Text != "i32" {
		t.Errorf("got %s of type %s, want %s", update, update.Typ, want)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	d := parse(t, sampler()).Definitions()[2]
	f := must(d.Parse())
	c := f.Clone()
	for _, b := range f.Blocks {
		b.Name = "changed"
		for _, in := range b.Instrs {
			in.Name = "changed"
		}
	}
	if c.String() != d.Source() {
		t.Errorf("the clone changed with the original:\n%s", c)
	}
}

func TestLayout(t *testing.T) {
	const x64, x86 = "e-p270:32:32-i64:64-i128:128-f80:128", "e-p:32:32-f64:32:64-f80:32"
	for _, c := range []struct {
		layout, typ string
		size, align int64
	}{
		{x64, "i1", 1, 1}, {x64, "i24", 4, 4}, {x64, "i256", 32, 16}, {x64, "x86_fp80", 16, 16},
		{x64, "<3 x float>", 16, 16}, {x64, "<8 x i1>", 1, 1}, {x64, "ptr addrspace(270)", 4, 4},
		{x64, "{ i8, double, [3 x i16] }", 24, 8}, {x64, "<{ i8, i32 }>", 5, 1}, {x64, "[4 x { i32, i8 }]", 32, 4},
		{x86, "{ i8, double, i64, ptr }", 24, 4}, {x86, "x86_fp80", 12, 4},
		{"", "{ i32, i64 }", 16, 8},
	} {
		m := parse(t, `target datalayout = "`+c.layout+`"`)
		typ := must(m.ParseType(c.typ))
		if size, align := m.Layout.SizeOf(typ), m.Layout.AlignOf(typ); size != c.size || align != c.align {
			t.Errorf("%s in %q: size %d and alignment %d, want %d and %d", c.typ, c.layout, size, align, c.size, c.align)
		}
	}
}

func TestVersion(t *testing.T) {
	ident := func(text string) string { return "\n!llvm.ident = !{!0}\n!0 = !{!\"" + text + "\"}" }
	for src, want := range map[string]int{
		"declare void @f(i8*)":                                             14,
		"declare void @f(ptr) ; a * b":                                     15,
		"declare void @f(ptr)" + ident("Debian clang version 19.1.7"):      19,
		"declare void @f(ptr)" + ident("Apple clang version 21.0.0"):       15,
		"declare void @f(ptr captures(none))" + ident("clang version 3.9"): 21,
	} {
		if m := parse(t, src); m.Version() != want || (m.PointerTo(ir.IntType(8)).Text == "i8*") != (want == 14) {
			t.Errorf("%q: version %d, typed pointers %v; want %d", src, m.Version(), (m.PointerTo(ir.IntType(8)).Text == "i8*"), want)
		}
	}
}

func TestNamesSurviveQuoting(t *testing.T) {
	for name, spelled := range map[string]string{"a.b-c$": "a.b-c$", "1a": `"1a"`, "é \"\\": `"\C3\A9 \22\5C"`, "": `""`} {
		if got := ir.Spell(name); got != spelled || ir.Unquote(got) != name {
			t.Errorf("%q is spelled %s, which reads as %q", name, got, ir.Unquote(got))
		}
	}
}
