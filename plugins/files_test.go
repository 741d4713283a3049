package plugins_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/testkit"
)

// exported returns the path of the one file in dir whose name starts with prefix.
func exported(t *testing.T, dir, prefix string) string {
	files, _ := filepath.Glob(filepath.Join(dir, prefix+"*"))
	if len(files) != 1 {
		t.Fatalf("want one file for %s, got %v", prefix, files)
	}
	return files[0]
}

// rewrite replaces what pattern matches in a file, until the test ends.
func rewrite(t *testing.T, path, pattern, replacement string) {
	old, err := os.ReadFile(path)
	edited := regexp.MustCompile(pattern).ReplaceAllString(string(old), replacement)
	if err != nil || edited == string(old) || os.WriteFile(path, []byte(edited), 0o644) != nil {
		t.Fatalf("cannot replace %s in %s:\n%s", pattern, path, old)
	}
	t.Cleanup(func() { _ = os.WriteFile(path, old, 0o644) })
}

func TestExportAndImport(t *testing.T) {
	k, in := kernels(t)
	dir := filepath.Join(k.Dir, "scops")
	pollyGo(t, in, "-passes=scops", "-export-scops="+dir).expect(0)
	load, product, skewed := "-import-scops="+dir, exported(t, dir, "product."), exported(t, dir, "skewed.")
	t.Run("unedited", func(t *testing.T) {
		if got, want := pollyGo(t, in, load, "-strict").expect(0).stdout, pollyGo(t, in, "-passes=codegen").stdout; got != want {
			t.Error(testkit.Diff(want, got))
		}
	})
	t.Run("legal", func(t *testing.T) {
		rewrite(t, product, `("time": ".*-> )\[(\w+), (\w+), (\w+)\]`, "$1[$4, $2, $3]")
		got := k.Compare(in, load, "-only=product", "-print-after=import-scops")
		got.RequireOptimized("product")
		matches(t, got.Log, `-> \[i2, i0, i1\]`, "skewed.*json belongs to no SCoP")
	})
	t.Run("illegal", func(t *testing.T) {
		rewrite(t, skewed, `("time": ".*-> )\[(\w+), (\w+)\]`, "$1[$3, $2]")
		if pollyGo(t, in, load, "-only=skewed").expect(0, "warning.*not legal: .* now runs before").stdout != k.Read(in) {
			t.Error("the output changed")
		}
		pollyGo(t, in, load, "-strict").expect(1, "not legal")
	})
	for want, edit := range map[string][2]string{
		"has version 2":      {`"version": 1`, `"version": 2, "new": 1`},
		`line \d+:\d+.*tiem`: {`"time"`, `"tiem"`},
		"unexpected EOF":     {`}\s*$`, ""},
		`has no block "\w*"`: {`"exit": "[^"]*"`, `"exit": "gone"`},
	} {
		t.Run(want, func(t *testing.T) {
			rewrite(t, skewed, edit[0], edit[1])
			pollyGo(t, in, load).expect(1, regexp.QuoteMeta(skewed)+": .*"+want)
		})
	}
	t.Run("after other passes", func(t *testing.T) {
		later := filepath.Join(k.Dir, "later")
		pollyGo(t, in, "-passes=mse,export-scops", "-export-scops="+later).expect(0)
		matches(t, k.Read(exported(t, later, "row_sums.")), "STORAGE_HEAP")
		k.Compare(in, "-passes=mse,import-scops", "-import-scops="+later).RequireOptimized("row_sums")
	})
	pollyGo(t, in, "-import-scops="+filepath.Join(k.Dir, "none")).expect(1, "no such file")
	pollyGo(t, in, "-export-scops="+in).expect(1, "not a directory")
}

func TestImportFromPolly(t *testing.T) {
	k, in := kernels(t)
	dir := t.TempDir()
	// Up to LLVM 21 the export is a pass of its own.
	for _, passes := range []string{"-passes=polly-custom<export-jscop>", "-passes=function(scop(polly-export-jscop))"} {
		_ = exec.Command(k.LLVM.Opt, passes, "-polly-process-unprofitable", "-polly-ignore-func=main", "-polly-import-jscop-dir="+dir, "-disable-output", in).Run()
	}
	if files, _ := os.ReadDir(dir); len(files) == 0 {
		t.Skip("needs an opt with Polly")
	}
	load, product := "-import-scops="+dir, exported(t, dir, "product___")
	const schedule = `("schedule": ".*\[i0, i1, i2\] -> \[)`
	t.Run("tiled", func(t *testing.T) {
		rewrite(t, product, schedule+`i0, i1, i2`, "${1}floor(i2/8), i1, i0, i2")
		got := k.Compare(in, load, "-remarks")
		got.RequireOptimized("product", "skewed", "two_loops", "row_sums")
		if n := strings.Count(got.Log, "took the schedule from"); n != 4 {
			t.Errorf("took %d schedules:\n%s", n, got.Log)
		}
	})
	t.Run("illegal", func(t *testing.T) {
		rewrite(t, product, schedule+`i0, i1, i2`, "${1}i0, i1, -i2")
		pollyGo(t, in, load, "-strict").expect(1, "now runs before")
	})
	t.Run("another depth", func(t *testing.T) {
		rewrite(t, product, `\[i0, i1, i2\]`, "[i0, i1]")
		pollyGo(t, in, load).expect(1, `Stmt_\w+ lies in 2 loops there, and in 3 here`)
	})
	t.Run("another name", func(t *testing.T) {
		rewrite(t, product, `Stmt_\w+`, "Stmt_other")
		pollyGo(t, in, load).expect(1, `none of its statements is in a SCoP of product, which has Stmt_`)
	})
}
