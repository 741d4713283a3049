package ir_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/ir"
)

// reprinted returns the module with each function sliced, parsed, named and printed.
func reprinted(t *testing.T, src string) string {
	t.Helper()
	m := parse(t, src)
	if written(t, m) != src {
		t.Error("the bytes changed without any edit")
	}
	var edits []ir.Edit
	for _, d := range m.Definitions() {
		f, err := must(d.Slice()).Definitions()[0].Parse()
		if err != nil {
			t.Fatal(err)
		}
		f.NameValues()
		edits = append(edits, ir.Edit{Name: d.Name, Text: f.String()})
	}
	return written(t, m, edits...)
}

// LLVM must see the same module in what we print as in what we read, debug information included.
func TestLLVMSeesNoDifference(t *testing.T) {
	for _, llvm := range toolchain.Installed() {
		for _, form := range []testkit.Form{testkit.Raw, testkit.O2} {
			k := testkit.New(t)
			k.LLVM = llvm
			in := k.IR("testdata/varied.cpp", form, "-g", "-fdiscard-value-names")
			canonical := func(src string) string {
				return k.Run(llvm.Opt, "-S", "-passes=strip-nondebug", k.File("module.ll", src), "-o", "-").Stdout
			}
			if diff := testkit.Diff(canonical(k.Read(in)), canonical(reprinted(t, k.Read(in)))); diff != "" {
				t.Errorf("%s, %s:\n%s", llvm.Opt, form, diff)
			}
		}
	}
}

func TestCorpusIsReadable(t *testing.T) {
	k, files := testkit.New(t), 0
	err := filepath.WalkDir(testkit.Shared(t, "corpus"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".ll") {
			files++
			if once := reprinted(t, k.Read(path)); reprinted(t, once) != once {
				t.Errorf("%s changes when it is printed again", path)
			}
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
