package codegen_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

func TestSelfCheckPassesInEveryLanguage(t *testing.T) {
	for source, flags := range map[string][]string{
		"promises.c": {"-lm"}, "traps.c": {"-lm"}, "per_thread.c": {"-lm"}, "members.rs": nil, "product.f90": {"-march=native"},
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			b := newBuild(t, source, flags...)
			program, remarks := b.wrapped("-self-check", "-instrument", "-skip=print", forced)
			if log := b.Run(program).Stderr; timesOptimized(log, "") == 0 || !strings.Contains(b.Read(program), "self-check failed") {
				t.Errorf("no new code ran under a check:\n%s%s", log, remarks)
			}
		})
	}
}

const checkedSource = `#include <stdio.h>
enum { N = 100 };
static double a[N][N], b[N][N];
static long count[N][N];
__attribute__((noinline)) long kernel(int n) {
  long total = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      b[i][j] = a[i][j] / 3;
      total ^= count[i][j];
    }
  return total;
}
int main(int argc, char **argv) {
  a[2][5] = 3, count[7][7] = count[8][8] = 5;
  long total = kernel(N + 1 - argc);
  printf("%g %ld\n", b[2][5], total);
}`

func TestSelfCheckNamesWhatWrongCodeGetsWrong(t *testing.T) {
	for _, llvm := range toolchain.Installed() {
		k := testkit.New(t)
		k.LLVM = llvm
		in := k.IR(k.File("checked.c", checkedSource), testkit.Light, "-g")
		right := k.Compare(in, "-self-check", "-only=kernel", "-passes=scops,codegen")
		right.RequireOptimized("kernel")
		caller, generated, _ := strings.Cut(k.Read(right.Path), "define internal i1 @kernel.polly")
		for _, fault := range []struct{ right, wrong, want string }{
			{"= fdiv ", "= fmul ", `checked.c:9:15: self-check failed in kernel: .* line 7, element 205 of b is 9, but the original loops give 1\n`},
			{"= xor i64", "= or i64", `element 0 of total is 0x5, but the original loops give 0\n`},
		} {
			wrong := k.File("wrong.ll", caller+"define internal i1 @kernel.polly"+strings.ReplaceAll(generated, fault.right, fault.wrong))
			out, err := toolchain.Run(t.Context(), k.Link(wrong))
			if err == nil || out.Stdout != "" || !regexp.MustCompile(fault.want).MatchString(out.Stderr) {
				t.Errorf("LLVM %d with%s: got %v, want %s", llvm.Major, fault.wrong[1:], err, fault.want)
			}
		}
	}
}
