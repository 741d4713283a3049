// Package testkit holds what the tests share. Most need only [Kit.Compare]:
//
//	k := testkit.New(t)
//	got := k.Compare(k.IR(k.File("sum.c", source), testkit.Light), "-passes=scops,mse")
//	got.RequireOptimized("sum")
//
// Every method ends the test if a tool fails, or is [Missing].
// POLLY_GO_LLVM=14 in the environment chooses that version of LLVM in place of the newest.
package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A Form says how much LLVM has done to the IR that polly-go gets.
type Form = toolchain.Form

// The forms of IR.
const (
	Raw   = toolchain.Raw
	Light = toolchain.Light
	O2    = toolchain.O2
)

// Forms lists every form.
func Forms() []Form { return toolchain.Forms() }

// A Kit runs tools for one test, in a temporary directory.
type Kit struct {
	// LLVM is the version in use. A test may set it to any of [toolchain.Installed].
	LLVM toolchain.LLVM
	// Dir holds every file that the kit makes.
	Dir string
	// LinkFlags are the flags with which [Kit.Link] and [Kit.Compare] build programs: at first, -O1.
	LinkFlags []string

	t     testing.TB
	files int
	// language is that of the last source that was compiled; it decides the runtime to link.
	language toolchain.Language
}

// New returns a kit for the test t.
func New(t testing.TB) *Kit {
	t.Helper()
	llvm, err := defaultLLVM()
	if err != nil {
		t.Fatal(err)
	}
	return &Kit{LLVM: llvm, Dir: t.TempDir(), LinkFlags: []string{"-O1"}, t: t, language: toolchain.C}
}

// File writes a file into the kit's directory and returns its path.
func (k *Kit) File(name, content string) string {
	k.t.Helper()
	path := filepath.Join(k.Dir, name)
	k.check(os.MkdirAll(filepath.Dir(path), 0o755))
	k.check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Read returns the content of a file.
func (k *Kit) Read(path string) string {
	k.t.Helper()
	data, err := os.ReadFile(path)
	k.check(err)
	return string(data)
}

// IR compiles a C, C++, Rust or Fortran file, and returns the path of the IR.
// The flags, such as -march or -g, go to the front end.
func (k *Kit) IR(source string, form Form, flags ...string) string {
	k.t.Helper()
	k.language = toolchain.LanguageOf(source)
	if _, err := k.LLVM.Compiler(k.t.Context(), k.language); err != nil {
		Missing(k.t, err)
	}
	out := k.fresh(source, "."+string(form)+".ll")
	k.check(k.LLVM.EmitIR(k.t.Context(), source, out, form, flags...))
	return out
}

// Verify runs LLVM's verifier on an IR file.
func (k *Kit) Verify(path string) {
	k.t.Helper()
	k.check(k.LLVM.Verify(k.t.Context(), path))
}

// Link builds a program from a source or IR file, with LinkFlags and more, and returns its path.
func (k *Kit) Link(input string, more ...string) string {
	k.t.Helper()
	out := k.fresh(input, ".exe")
	args := append(append([]string{input}, k.LinkFlags...), more...)
	k.check(k.LLVM.Link(k.t.Context(), k.language, out, args...))
	return out
}

// OpenMP returns the flag that links an OpenMP runtime.
func (k *Kit) OpenMP() string {
	k.t.Helper()
	flag, err := k.LLVM.OpenMPFlag(k.t.Context())
	if err != nil {
		Missing(k.t, err)
	}
	return flag
}

// Run runs a program that must succeed.
func (k *Kit) Run(program string, args ...string) toolchain.Output {
	k.t.Helper()
	out, err := toolchain.Run(k.t.Context(), program, args...)
	k.check(err)
	return out
}

// fresh returns a new path in the kit's directory, named after the file like.
func (k *Kit) fresh(like, suffix string) string {
	k.files++
	stem, _, _ := strings.Cut(filepath.Base(like), ".")
	return filepath.Join(k.Dir, fmt.Sprintf("%s.%d%s", stem, k.files, suffix))
}

func (k *Kit) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}
