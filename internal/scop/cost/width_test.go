package cost

import (
	"testing"

	"github.com/polly-go/polly-go/ir"
)

func TestLanesAreAsWideAsTheBitsThatMatter(t *testing.T) {
	for operation, want := range map[string]int{
		"add i32 %x, %y": 1,
		"call i32 @llvm.smax.i32(i32 %x, i32 %y)": 1,
		"lshr i32 %sum, 1":                        4,
		"udiv i32 %sum, 3":                        4,
	} {
		module, err := ir.Parse("test.ll", `
define void @f(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add i32 %x, %y
  %wide = `+operation+`
  %narrow = trunc i32 %wide to i8
  store i8 %narrow, ptr %p
  ret void
}
declare i32 @llvm.smax.i32(i32, i32)
`)
		if err != nil {
			t.Fatal(err)
		}
		body, err := module.Definitions()[0].Parse()
		if err != nil {
			t.Fatal(err)
		}
		if got := LaneBytes(body); got != want {
			t.Errorf("%s: lanes of %d bytes, want %d", operation, got, want)
		}
	}
}
