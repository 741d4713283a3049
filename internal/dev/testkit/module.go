package testkit

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// Each of these is worked out once per test binary.
var (
	defaultLLVM = sync.OnceValues(toolchain.Default)
	moduleRoot  = sync.OnceValues(func() (string, error) { return toolchain.Root(context.Background()) })
	pollyGo     = sync.OnceValues(func() (string, error) { return build("cmd/polly-go") })
)

// Root returns the root directory of the repository.
func Root(t testing.TB) string {
	t.Helper()
	root, err := moduleRoot()
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// PollyGo returns the path of polly-go, built from the sources as they are.
func PollyGo(t testing.TB) string {
	t.Helper()
	path, err := pollyGo()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Command builds another main package of the module, named by its directory, and returns its path.
func Command(t testing.TB, pkg string) string {
	t.Helper()
	path, err := build(pkg)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Shared returns a path in the directory "shared" beside the repository, which holds test inputs
// that are not ours to distribute. It skips the test if the path does not exist.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{filepath.Dir(Root(t)), "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

func build(pkg string) (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := touchSources(root); err != nil {
		return "", err
	}
	return toolchain.BuildCommand(context.Background(), root, pkg)
}

// touchSources lists every source directory. The cache of go test watches what a test opens, so a
// change to the program that was built makes the test run again.
func touchSources(root string) error {
	return filepath.WalkDir(root, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{".git", "bin", "build", "dist"}, d.Name()) && d.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

// Exhaustive says whether POLLY_GO_EXHAUSTIVE is set. Tests with a large matrix then run all of
// it, and otherwise a fixed part that covers each row and column.
func Exhaustive() bool { return os.Getenv("POLLY_GO_EXHAUSTIVE") != "" }
