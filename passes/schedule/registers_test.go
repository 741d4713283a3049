package schedule_test

import (
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

const floatProduct = `
int printf(const char *, ...);
__attribute__((noinline)) void product(int n, float C[n][n], float A[n][n], float B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];
}
enum { N = 277 };
float A[N][N], B[N][N], C[N][N];
int main(void) {
  for (int i = 0; i < N * N; i++) A[i / N][i % N] = i % 13 / 7.f, B[i / N][i % N] = i % 11 / 3.f;
  product(N, C, A, B);
  for (int i = 0; i < N * N; i++) printf("%a\n", C[i / N][i % N]);
}
`

func TestALargeSecondCacheGetsLongPanels(t *testing.T) {
	k := testkit.New(t)
	source := k.File("product.c", floatProduct)
	terms := regexp.MustCompile(`= (\d+) \* c\d+;.*held=`)
	for cpu, want := range map[string]string{"sapphirerapids": "256", "icelake-server": "128"} {
		in := k.IR(source, testkit.Light, "--target=x86_64-linux-gnu", "-march="+cpu)
		ast := k.Optimize(in, "-only=product", "-print-ast").Log
		if got := terms.FindStringSubmatch(ast); got == nil || got[1] != want {
			t.Errorf("%s: the innermost loop is %q, want one of %s terms", cpu, got, want)
		}
	}
	k.Compare(k.IR(source, testkit.Light, "-march=native"), "-only=product", "-cache=49152,2097152,8388608").RequireOptimized("product")
}
