package effect_test

import (
	"fmt"
	"testing"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

func TestCallsAreToldByTheirAttributes(t *testing.T) {
	const returns = " nounwind willreturn"
	tests := []struct {
		callee, attrs string
		want          effect.Kind
	}{
		{"g", "readnone" + returns, effect.Pure},
		{"g", "memory(none)" + returns, effect.Pure},
		{"g", "memory(none) nounwind", effect.Unknown},
		{"g", "memory(none) willreturn", effect.Unknown},
		{"g", "readonly" + returns, effect.ReadsAll},
		{"g", "memory(read, inaccessiblemem: none)" + returns, effect.ReadsAll},
		{"g", "argmemonly readonly" + returns, effect.ReadsArgs},
		{"g", "memory(argmem: read)" + returns, effect.ReadsArgs},
		{"g", "argmemonly" + returns, effect.WritesArgs},
		{"g", "memory(argmem: readwrite)" + returns, effect.WritesArgs},
		{"g", "memory(read, argmem: readwrite)" + returns, effect.Unknown},
		{"g", "memory(inaccessiblemem: write)" + returns, effect.Unknown},
		{"g", "memory(none) convergent" + returns, effect.Convergent},
		{"sqrt", "nounwind", effect.Errno},
		{"sqrt", "memory(errnomem: write)" + returns, effect.Errno},
		{"sqrt", "memory(none)", effect.Pure},
		{"sqrt", "nobuiltin", effect.Unknown},
		{"sqrt", "strictfp", effect.StrictFP},
		{"llvm.ctpop.f64", "memory(none)", effect.Pure},
		{"llvm.frameaddress.p0", "memory(none)" + returns, effect.Unknown},
		{"lgamma", "nounwind", effect.Unknown},
	}
	for _, test := range tests {
		m, err := ir.Parse("test.ll", fmt.Sprintf(`define void @f() {
  %%x = call double @%s(double 1.0)
  ret void
}
declare double @%[1]s(double) #0
attributes #0 = { %s }
`, test.callee, test.attrs))
		if err != nil {
			t.Fatal(err)
		}
		f, err := m.Definitions()[0].Parse()
		if err != nil {
			t.Fatal(err)
		}
		if got := effect.Of(m, f.Blocks[0].Instrs[0]); got != test.want {
			t.Errorf("%s with %s has effect %d, want %d", test.callee, test.attrs, got, test.want)
		}
	}
}
