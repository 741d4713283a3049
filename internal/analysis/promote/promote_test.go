package promote_test

import (
	"testing"

	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

func parse(t *testing.T, text string) *ir.Func {
	t.Helper()
	m, err := ir.Parse("test.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	f, err := m.Definitions()[0].Parse()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSlots(t *testing.T) {
	const stays = `define i32 @f(ptr %out) {
entry:
  %escapes = alloca i32
  %punned = alloca i64
  %watched = alloca i32
  store ptr %escapes, ptr %out
  store volatile i32 1, ptr %watched
  store i64 2, ptr %punned
  %low = load i32, ptr %punned
  ret i32 %low
}`
	tests := []struct{ name, before, after string }{
		{"slots that are not plain values stay", stays, stays},
		{"a PHI stands only where the slot is live", `define i32 @f(i1 %again) {
entry:
  %sum = alloca i32
  %scratch = alloca i32
  store i32 0, ptr %sum
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %scratch)
  %old = load i32, ptr %sum
  store i32 %old, ptr %scratch
  %copy = load i32, ptr %scratch
  %new = add i32 %copy, 1
  store i32 %new, ptr %sum
  br i1 %again, label %loop, label %done
dead:
  store i32 7, ptr %sum
  br label %done
done:
  %result = load i32, ptr %sum
  ret i32 %result
}`, `define i32 @f(i1 %again) {
entry:
  br label %loop
loop:
  %sum.0 = phi i32 [ 0, %entry ], [ %new, %loop ]
  %new = add i32 %sum.0, 1
  br i1 %again, label %loop, label %done
done:
  ret i32 %new
}`},
		{"a variable keeps its name", `define i32 @f(i32 %n) {
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot
    #dbg_declare(ptr %slot, !1, !DIExpression(), !2)
  %v = load i32, ptr %slot
  ret i32 %v
}
!1 = !{}
!2 = !{}`, `define i32 @f(i32 %n) {
entry:
    #dbg_value(i32 %n, !1, !DIExpression(), !2)
  ret i32 %n
}
!1 = !{}
!2 = !{}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := parse(t, test.before)
			promote.Slots(f)
			if got, want := f.String(), parse(t, test.after).String(); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
