package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// The corpus is the inputs of LLVM Polly's tests. They are fragments that cannot run, so the
// outputs are only verified. A run that is not exhaustive takes every eighth file.
func TestCorpusIsOptimizedWithoutFailure(t *testing.T) {
	const corpusLLVM, stride = 22, 8
	corpus, k := testkit.Shared(t, "corpus"), testkit.New(t)
	if k.LLVM.Major < corpusLLVM {
		testkit.Missing(t, "the corpus needs LLVM ", corpusLLVM)
	}
	for number, line := range strings.Split(strings.TrimSpace(k.Read(filepath.Join(corpus, "depth.tsv"))), "\n") {
		if number%stride != 0 && !testkit.Exhaustive() {
			continue
		}
		name, _, _ := strings.Cut(line, "\t")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, path := testkit.New(t), filepath.Join(corpus, name)
			if k.Run(testkit.PollyGo(t), "-passes=", path).Stdout != k.Read(path) {
				t.Error("an empty pipeline changes the file")
			}
			for _, p := range pipelinesFor(number/stride, 0) {
				k.Optimize(path, append(p.flags, "-verify-each")...)
			}
		})
	}
}
