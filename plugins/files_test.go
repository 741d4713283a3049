package plugins_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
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
		got := testkit.New(t).Compare(in, load, "-only=product", "-print-after=import-scops")
		got.RequireOptimized("product")
		matches(t, got.Log, `-> \[i2, i0, i1\]`, "skewed.*json belongs to no SCoP")
	})
	t.Run("other nests", func(t *testing.T) {
		alone := t.TempDir()
		if err := os.Link(skewed, filepath.Join(alone, filepath.Base(skewed))); err != nil {
			t.Fatal(err)
		}
		for flag, want := range map[string]bool{"-strict": true, "-passes=scops": false} {
			stats := testkit.New(t).Optimize(in, "-import-scops="+alone, flag).Stats
			if !stats.In("skewed")[0].Generated || stats.In("product")[0].Generated != want {
				t.Errorf("%s: want code for the imported nest, and for the product %t: %+v", flag, want, stats.Scops)
			}
		}
	})
	t.Run("of another model", func(t *testing.T) {
		rewrite(t, product, `("time": ".*-> )\[(\w+), (\w+), (\w+)\]`, "$1[$4, $2, $3]")
		rewrite(t, product, `ret void`, `%x = add i32 1, 1\n  ret void`)
		pollyGo(t, in, load, "-strict").expect(1, "only a trusted pass")
		rewrite(t, product, `"origin": "\w+"`, `"origin": ""`)
		got := testkit.New(t).Compare(in, load, "-only=product", "-print-after=import-scops")
		got.RequireOptimized("product")
		matches(t, got.Log, `-> \[i2, i0, i1\]`)
	})
	t.Run("illegal", func(t *testing.T) {
		rewrite(t, skewed, `("time": ".*-> )\[(\w+), (\w+)\]`, "$1[$3, $2]")
		if pollyGo(t, in, load, "-only=skewed").expect(0, "warning.*not legal: .* now runs before").stdout != k.Read(in) {
			t.Error("the output changed")
		}
		pollyGo(t, in, load, "-strict").expect(1, "not legal")
	})
	for want, edit := range map[string][2]string{
		"has version 2":        {`"version": 1`, `"version": 2, "new": 1`},
		`line \d+:\d+.*moment`: {`"time"`, `"moment"`},
		"unexpected EOF":       {`}\s*$`, ""},
		`has no block "\w*"`:   {`"exit": "[^"]*"`, `"exit": "gone"`},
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
		testkit.New(t).Compare(in, "-passes=mse,import-scops", "-import-scops="+later).RequireOptimized("row_sums")
	})
	pollyGo(t, in, "-import-scops="+filepath.Join(k.Dir, "none")).expect(1, "no such file")
	pollyGo(t, in, "-export-scops="+in).expect(1, "not a directory")
}

// fromPolly returns the directory of the .jscop files that Polly writes for three of the kernels.
func fromPolly(t *testing.T, k *testkit.Kit, in string, flags ...string) string {
	dir := t.TempDir()
	flags = append(flags, "-polly-process-unprofitable", "-polly-ignore-func=main,row_sums", "-polly-import-jscop-dir="+dir, "-disable-output", in)
	// The spelling changed in LLVM 22.
	for _, passes := range []string{"-passes=polly-custom<export-jscop>", "-passes=function(scop(polly-export-jscop))"} {
		_ = exec.Command(k.LLVM.Opt, append(flags, passes)...).Run()
	}
	if files, _ := os.ReadDir(dir); len(files) == 0 {
		testkit.Missing(t, "needs an opt with Polly")
	}
	return dir
}

func TestImportFromPolly(t *testing.T) {
	k, in := kernels(t)
	numbered, named := fromPolly(t, k, in), fromPolly(t, k, in, "-polly-use-llvm-names")
	const schedule = `("schedule": ".*\[i0, i1, i2\] -> \[)i0, i1, i2`
	for _, dir := range []string{numbered, named} {
		t.Run("tiled", func(t *testing.T) {
			rewrite(t, exported(t, dir, "product___"), schedule, "${1}floor(i2/8), i1, i0, i2")
			got := testkit.New(t).Compare(in, "-import-scops="+dir, "-print-after=import-scops")
			got.RequireOptimized("product", "skewed", "two_loops")
			matches(t, got.Log, `-> \[\w+, i1, i0, i2\]`)
		})
	}
	for want, test := range map[string]struct{ dir, function, pattern, replacement string }{
		"now runs before": {named, "product", schedule, "${1}i0, i1, -i2"},
		`Stmt_\w+ lies in 2 loops there, and in 3 here`:                    {named, "product", `\[i0, i1, i2\]`, "[i0, i1]"},
		`has no statement Stmt_for\w+\nthe SCoP has no statement Stmt_new`: {named, "product", `Stmt_\w+`, "Stmt_new"},
		"starts at %gone, which is in no SCoP":                             {named, "product", `"name": "%`, `"name": "%gone---`},
		"has 2 numbered statements, and the SCoP has 1":                    {numbered, "skewed", `"statements": \[`, `"statements": [{},`},
	} {
		t.Run(want, func(t *testing.T) {
			rewrite(t, exported(t, test.dir, test.function+"___"), test.pattern, test.replacement)
			pollyGo(t, in, "-import-scops="+test.dir, "-strict").expect(1, want)
		})
	}
}
