package driver_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A project is a directory in which a test runs commands, with polly-go and its links on the PATH.
type project struct {
	t        *testing.T
	llvm     toolchain.LLVM
	dir, bin string
	env      []string
	stdin    string
}

// newProject copies a directory of testdata, and lets the test run in parallel with others.
func newProject(t *testing.T, template string) *project {
	t.Helper()
	t.Parallel()
	k := testkit.New(t)
	p := &project{t: t, llvm: k.LLVM, dir: filepath.Join(k.Dir, "project"), bin: filepath.Join(k.Dir, "bin")}
	p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", template))))
	p.check(os.Mkdir(p.bin, 0o755))
	p.check(os.Symlink(testkit.PollyGo(t), filepath.Join(p.bin, "polly-go")))
	p.env = []string{"PATH=" + p.bin + ":" + os.Getenv("PATH"), "POLLY_GO_FLAGS=", "MAKEFLAGS=",
		"POLLY_GO_CC=" + k.LLVM.Clang, "POLLY_GO_CXX=" + k.LLVM.ClangXX}
	p.run(filepath.Join(testkit.Root(t), "scripts", "links.sh"), p.bin)
	return p
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// with returns the project with more in its environment.
func (p *project) with(env ...string) *project {
	more := *p
	more.env = slices.Concat(p.env, env)
	return &more
}

func (p *project) reading(stdin string) *project {
	more := *p
	more.stdin = stdin
	return &more
}

// installCopy replaces the link to polly-go by a copy that ends in the given bytes, as a new
// release would differ.
func (p *project) installCopy(tail string) {
	p.t.Helper()
	path := filepath.Join(p.bin, "polly-go")
	p.check(os.Remove(path))
	// Written by this process, the file could be busy in a child that another test has just forked.
	p.reading(tail).run("sh", "-c", `cat "$0" - >"$1" && chmod 755 "$1"`, testkit.PollyGo(p.t), path)
}

// script makes a shell script, and returns its path.
func (p *project) script(name, body string) string {
	p.t.Helper()
	p.reading("#!/bin/sh\n"+body+"\n").run("sh", "-c", `cat >"$0" && chmod 755 "$0"`, p.path(name))
	return p.path(name)
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	p.t.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.path(name))
	p.check(err)
	return string(content)
}

// edit replaces text in a file, late enough for a build tool to see it as newer than its products.
func (p *project) edit(name, old, replacement string) {
	p.t.Helper()
	time.Sleep(20 * time.Millisecond)
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

type result struct {
	stdout, stderr string
	status         int
}

func (p *project) command(argv ...string) *exec.Cmd {
	// env looks the program up on the project's PATH.
	cmd := exec.CommandContext(p.t.Context(), "env", argv...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, append(os.Environ(), p.env...), strings.NewReader(p.stdin)
	return cmd
}

// try runs a command that may fail.
func (p *project) try(argv ...string) result {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.command(argv...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		p.check(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs a command that must succeed, and not by falling back.
func (p *project) run(argv ...string) result {
	p.t.Helper()
	r := p.try(argv...)
	if r.status != 0 || strings.Contains(r.stdout+r.stderr, "polly-go: warning") {
		p.t.Fatalf("%q: exit status %d\n%s%s", argv, r.status, r.stdout, r.stderr)
	}
	return r
}

// plainOutput is what the project's C program prints when clang alone builds it.
func (p *project) plainOutput() string {
	p.t.Helper()
	p.run(p.llvm.Clang, "-O2", "main.c", "kernel.c", "-o", "plain")
	return p.run("./plain").stdout
}

// requireOptimized runs an instrumented program, which must print want and run generated code in
// the function multiply.
func (p *project) requireOptimized(program, want string) result {
	p.t.Helper()
	got := p.run(program)
	if got.stdout != want || want == "" {
		p.t.Fatalf("%s printed %q, want %q", program, got.stdout, want)
	}
	p.requireRan(got, "multiply")
	return got
}

func (p *project) requireRan(r result, function string) {
	p.t.Helper()
	if toolchain.ParseRuns(r.stderr)[function].Optimized == 0 {
		p.t.Fatalf("no generated code ran in %s:\n%s", function, r.stderr)
	}
}

// requireFlags skips the test unless clang builds a program that runs with the flags: their
// runtimes and linkers are optional.
func (p *project) requireFlags(flags ...string) {
	p.t.Helper()
	argv := append([]string{p.llvm.Clang, "-O1", "-x", "c", "-", "-o", "probe"}, flags...)
	if r := p.reading("int main(void) {}").try(argv...); r.status != 0 || p.try("./probe").status != 0 {
		testkit.Missing(p.t, "no support for ", flags, ": ", r.stderr)
	}
}

func (p *project) requireContains(text, want string) {
	p.t.Helper()
	if !strings.Contains(text, want) {
		p.t.Fatalf("missing %q in:\n%s", want, text)
	}
}

// words splits a command line at spaces; a tilde stands for a space within a word.
func words(line string) []string {
	list := strings.Fields(line)
	for i := range list {
		list[i] = strings.ReplaceAll(list[i], "~", " ")
	}
	return list
}
