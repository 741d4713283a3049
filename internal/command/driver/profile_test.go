package driver_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// A mismatch would be a warning, which -Werror makes an error.
func TestBuildsWithLLVMsProfiles(t *testing.T) {
	for name, tc := range map[string]struct{ generate, use string }{
		"counted in the IR":        {"-fprofile-generate", "-fprofile-use=counts"},
		"counted by the front end": {"-fprofile-instr-generate", "-fprofile-instr-use=counts"},
		"sampled":                  {"", "-gline-tables-only -fprofile-sample-use=counts"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project").with(instrument, "LLVM_PROFILE_FILE=raw")
			p.write("counts", "multiply:900000:10\n 1: 1000\n 2: 20000\n 4: 800000\n 5: 800000\n")
			if tc.generate != "" {
				p.requireFlags(tc.generate)
				p.run(words("polly-go cc -O2 main.c kernel.c -o counting " + tc.generate)...)
				p.run("./counting")
				p.run(p.llvmTool("llvm-profdata"), "merge", "raw", "-o", "counts")
			}
			compile := "polly-go cc -O2 -Werror " + tc.use
			for _, build := range []string{" -c kernel.c && $POLLY_GO_CC -O2 main.c kernel.o", " main.c kernel.c"} {
				if said := p.run("sh", "-c", compile+build+" -o app").stderr; said != "" {
					t.Errorf("unexpected messages:\n%s", said)
				}
				p.requireOptimized("./app", p.plainOutput())
			}
			code := p.run(words(compile + " -S -emit-llvm kernel.c -o -")...).stdout
			if !strings.Contains(code, "function_entry_count") || strings.Contains(code, "hash_mismatch") {
				t.Errorf("the profile has not reached the code:\n%s", code)
			}
		})
	}
}

func (p *project) llvmTool(name string) string {
	p.t.Helper()
	opt, err := filepath.EvalSymlinks(p.llvm.Opt)
	p.check(err)
	return testkit.Tool(p.t, filepath.Join(filepath.Dir(opt), name))
}
