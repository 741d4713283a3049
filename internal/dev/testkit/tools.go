package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// requireTools is the environment variable under which a missing tool is a failure. .ci/run sets it.
const requireTools = "POLLY_GO_REQUIRE_TOOLS"

// Missing ends a test for want of a tool that scripts/setup.sh installs: it skips the test, or
// fails it under POLLY_GO_REQUIRE_TOOLS.
func Missing(t testing.TB, what ...any) {
	t.Helper()
	if os.Getenv(requireTools) != "" {
		t.Fatal(fmt.Sprint(what...) + "; " + requireTools + " forbids skipping, so run scripts/setup.sh full")
	}
	t.Skip(what...)
}

// Tool returns the path of a program on the PATH, or of one that scripts/setup.sh has put under
// build/tools. Without it the test is [Missing] it.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	fetched, _ := filepath.Glob(filepath.Join(Root(t), "build", "tools", "*", "bin", name))
	if len(fetched) == 0 {
		Missing(t, err)
	}
	return fetched[0]
}

// ClangVersions lists the versions that the wrapper is tested with: the oldest, the first that can
// dump its IR, Debian's newest and the newest of all.
func ClangVersions() []string { return []string{"14", "19", "22", "23"} }

// NeedRuntime makes sure that clang links a program with flags, such as a sanitizer's. Else the test is [Missing] a library.
func (k *Kit) NeedRuntime(flags ...string) {
	k.t.Helper()
	probe := k.File("probe.c", "int main(void) { return 0; }")
	if _, err := toolchain.Run(k.t.Context(), k.LLVM.Clang, append([]string{probe, "-o", probe + ".exe"}, flags...)...); err != nil {
		Missing(k.t, err)
	}
}
