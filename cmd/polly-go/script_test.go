package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"polly-go": main}) }

// Each script starts with the files of testdata beside it. $CLANG and $OPT are the tools of one LLVM,
// and `status N COMMAND…` is exec for a command that must exit with N.
func TestScripts(t *testing.T) {
	llvm := testkit.New(t).LLVM
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CLANG", llvm.Clang)
			env.Setenv("OPT", llvm.Opt)
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "inputs")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}
