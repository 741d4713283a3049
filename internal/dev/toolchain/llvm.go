// Package toolchain drives the compilers around polly-go for the tests, the fuzzer and the
// benchmark: it finds an LLVM, turns source into IR, links IR, and reads what polly-go reports.
//
// The product does not use it.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The range of LLVM versions that are looked for.
const oldestLLVM, newestLLVM = 14, 30

// An LLVM is a clang with the opt of the same version.
type LLVM struct {
	Major               int
	Clang, ClangXX, Opt string
}

// Installed returns one LLVM of each version on the PATH, the newest first.
func Installed() []LLVM {
	var found []LLVM
	for major := newestLLVM; major >= oldestLLVM; major-- {
		if l, ok := withSuffix("-" + strconv.Itoa(major)); ok {
			l.Major = major
			found = append(found, l)
		}
	}
	if l, ok := unversioned(); ok && !slices.ContainsFunc(found, func(o LLVM) bool { return o.Major == l.Major }) {
		found = append(found, l)
		slices.SortFunc(found, func(a, b LLVM) int { return b.Major - a.Major })
	}
	return found
}

// Default returns the version that the environment variable POLLY_GO_LLVM names, else the newest.
func Default() (LLVM, error) {
	want := os.Getenv("POLLY_GO_LLVM")
	for _, l := range Installed() {
		if want == "" || want == strconv.Itoa(l.Major) {
			return l, nil
		}
	}
	if want != "" {
		return LLVM{}, fmt.Errorf("POLLY_GO_LLVM=%s: no clang and opt of that version on the PATH", want)
	}
	return LLVM{}, errors.New("no clang and opt of version 14 or later on the PATH")
}

func withSuffix(suffix string) (LLVM, bool) {
	clang, clangErr := exec.LookPath("clang" + suffix)
	opt, optErr := exec.LookPath("opt" + suffix)
	return LLVM{Clang: clang, ClangXX: filepath.Join(filepath.Dir(clang), "clang++"+suffix), Opt: opt},
		clangErr == nil && optErr == nil
}

func unversioned() (LLVM, bool) {
	l, ok := withSuffix("")
	if !ok {
		return l, false
	}
	out, err := Run(context.Background(), l.Clang, "-dumpversion")
	if err != nil {
		return l, false
	}
	major, _, _ := strings.Cut(out.Stdout, ".")
	l.Major, err = strconv.Atoi(major)
	return l, err == nil && l.Major >= oldestLLVM
}

// Verify runs LLVM's verifier on an IR file.
func (l LLVM) Verify(ctx context.Context, path string) error {
	_, err := Run(ctx, l.Opt, "-passes=verify", "-disable-output", path)
	return err
}
