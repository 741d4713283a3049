package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// elsewhere matches the examples that need more than a source file. The tests of internal/command/driver and
// internal/command/report follow those with ccache, distcc and opt-viewer.
var elsewhere = regexp.MustCompile(`make demo|ccache|opt-viewer`)

// The tests of plugins follow docs/plugins.md.
func TestTheManualsCommandsWork(t *testing.T) {
	root := testkit.Root(t)
	for _, page := range []string{"README.md", "docs/cli.md", "docs/reports.md", "docs/tuning.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			k, ran := testkit.New(t), 0
			prepareReader(t, k)
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(k.Read(filepath.Join(root, page)), -1) {
				if elsewhere.MatchString(block[1]) {
					continue
				}
				cmd := exec.Command("sh", "-ec", block[1])
				cmd.Dir, cmd.Env = k.Dir, append(os.Environ(), "PWD="+k.Dir, "PATH="+filepath.Join(k.Dir, "bin")+":"+os.Getenv("PATH"))
				if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "warning") {
					t.Errorf("%s%v\n%s", block[1], err, out)
				}
				ran++
			}
			if ran == 0 {
				t.Error("the page has no example")
			}
		})
	}
}

// prepareReader gives the kit's directory the tools and files that the examples take for granted.
func prepareReader(t *testing.T, k *testkit.Kit) {
	t.Helper()
	example := filepath.Join(testkit.Root(t), "examples", "matmul.c")
	k.File("matmul.c", k.Read(example))
	k.File("k.c", k.Read(example))
	k.File("kernel.c", k.Read(example))
	k.File("in.ll", k.Read(k.IR(example, testkit.Light)))
	k.File("Makefile", "k.o:\n")
	for name, path := range map[string]string{"polly-go": testkit.PollyGo(t), "clang": k.LLVM.Clang, "opt": k.LLVM.Opt} {
		if err := os.Chmod(k.File("bin/"+name, "#!/bin/sh\nexec '"+path+"' \"$@\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	k, root := testkit.New(t), testkit.Root(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(k.Read(page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", "[- ]") + "$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(k.Read(target)) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}
