package ir_test

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/ir"
)

const callersModule = `define void @leaf(ptr nocapture readonly %p) #0 {
  ret void
}
define void @caller(ptr nocapture %p) nosync nounwind {
  call void @leaf(ptr nocapture %p) #1 ; a comment
  call void @bystander(ptr nocapture %p) #1
  ret void
}
define void @top(ptr %p) #0 {
  call void @caller(ptr %p) readnone
  ret void
}
define void @bystander(ptr nocapture %p) #0 {
  ret void
}
attributes #0 = { nofree nounwind memory(argmem: read) }
attributes #1 = { nofree }
`

func TestNewEffectsReachCallersAndCalls(t *testing.T) {
	m := parse(t, callersModule)
	want := strings.NewReplacer(
		"%p) #0 {\n  ret void\n}\ndefine void @caller", "%p) #2 {\n  ret void\n}\ndefine void @caller",
		" nosync", "", " #1 ; a", " ; a", "@top(ptr %p) #0", "@top(ptr %p) #2", " readnone", "",
	).Replace(callersModule) + "\nattributes #2 = { nounwind }\n"
	edit := ir.Edit{Name: "leaf", Text: m.Definitions()[0].Source(), Patch: ir.Patch{Allocates: true}}
	if got := written(t, m, edit); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	edit.Patch.Synchronizes = true
	want = strings.NewReplacer("@leaf(ptr nocapture", "@leaf(ptr", "@caller(ptr nocapture", "@caller(ptr").Replace(want)
	if got := written(t, m, edit); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPatchesAreRenumberedAndShared(t *testing.T) {
	m := parse(t, `@taken = global i8 0
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
declare void @free(ptr) #3
define void @f() { ret void }
define void @g() { ret void }
!4 = !{}
`)
	edit := func(name string) ir.Edit {
		var p ir.Patch
		loop := p.Node("distinct !{" + ir.Self + ", " + p.Node(`!{!"hint"}`) + "}")
		p.Global("taken", "internal global i64 0")
		p.Declare(must(m.ParseFunc("declare void @free(ptr)")))
		p.Declare(must(m.ParseFunc("declare ptr @malloc(i64)")))
		p.Define(must(m.ParseFunc("define internal void @bye() { e: ret void }")))
		p.Destructors = []string{"bye"}
		text := "define void @" + name + "() " + p.Group(ir.Attrs{"cold"}) + " { store i64 1, ptr @taken, !x " + loop + " ret void }"
		return ir.Edit{Name: name, Text: text, Patch: p}
	}
	want := `@taken = global i8 0
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }, { i32, ptr, ptr } { i32 65535, ptr @bye, ptr null }]
declare void @free(ptr) #3
define void @f() #4 { store i64 1, ptr @taken.r1, !x !6 ret void }
define void @g() #4 { store i64 1, ptr @taken.r2, !x !7 ret void }
!4 = !{}

@taken.r1 = internal global i64 0

define internal void @bye() {
e:
  ret void
}

declare ptr @malloc(i64)

@taken.r2 = internal global i64 0

attributes #4 = { cold }
!5 = !{!"hint"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !5}
`
	if got := written(t, m, edit("f"), edit("g")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAFilesOwnMallocIsNotTheLibrarys(t *testing.T) {
	for src, admitted := range map[string]bool{
		"": true,
		"declare noalias ptr @malloc(i64 noundef)":             true,
		"declare ptr @malloc(i32)":                             false,
		"define internal ptr @malloc(i64 %n) { ret ptr null }": false,
		"@malloc = global i8 0":                                false,
	} {
		m := parse(t, src)
		var p ir.Patch
		p.Declare(must(m.ParseFunc("declare ptr @malloc(i64)")))
		if err := m.Admits(&p); (err == nil) != admitted {
			t.Errorf("%q: got %v", src, err)
		}
	}
}
