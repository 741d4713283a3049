package pollygo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	pollygo "github.com/polly-go/polly-go"
	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func ExampleOptimize() {
	source, err := os.ReadFile("kernel.ll")
	if err != nil {
		log.Fatal(err)
	}
	result, err := pollygo.Optimize(context.Background(), string(source), pollygo.Options{Name: "kernel.ll"})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range result.Remarks {
		log.Printf("%s:%d: %s", r.Location.File, r.Location.Line, r.Message)
	}
	fmt.Print(result.IR)
}

const twoNests = `void product(int n, double C[n][n], double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}
void poke(int n, volatile int *port) {
  for (int i = 0; i < n; i++) port[i] = i;
}
`

func TestOneCallDoesWhatTheCommandDoes(t *testing.T) {
	k := testkit.New(t)
	path := k.IR(k.File("nests.c", twoNests), testkit.Light, "-g")
	got, err := pollygo.Optimize(t.Context(), k.Read(path), pollygo.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := testkit.Diff(k.Run(testkit.PollyGo(t), path).Stdout, got.IR); diff != "" || got.Optimized != 1 {
		t.Errorf("%d nests were optimized; against the command's output:\n%s", got.Optimized, diff)
	}
	said := map[string]pollygo.Remark{}
	for _, r := range got.Remarks {
		said[r.Reason] = r
	}
	if r := said["scheduled"]; r.Kind != pollygo.Passed || r.Function != "product" || r.Location.Line != 2 {
		t.Errorf("the remark on the product is %+v", r)
	}
	if r := said["volatile"]; r.Kind != pollygo.Missed || r.Location.Line != 8 || r.Help == "" {
		t.Errorf("the remark on the volatile store is %+v", r)
	}
}

func TestErrorsSayWhoseFaultTheyAre(t *testing.T) {
	_, err := pollygo.Optimize(t.Context(), "", pollygo.Options{Passes: new("nonsense")})
	if !errors.As(err, new(pollygo.OptionError)) {
		t.Errorf("an unknown pass gives %v", err)
	}
	_, err = pollygo.Optimize(t.Context(), "define void @f() {", pollygo.Options{Name: "cut.ll"})
	if err == nil || errors.As(err, new(pollygo.OptionError)) || !strings.HasPrefix(err.Error(), "cut.ll:1:") {
		t.Errorf("a cut file gives %v", err)
	}
}
