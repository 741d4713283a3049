package toolchain

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Form says how much LLVM has done to the IR that polly-go gets.
type Form string

const (
	// Raw is the front end's output, before any pass.
	Raw Form = "raw"
	// Light is raw IR after inlining, promotion of stack slots and little else.
	Light Form = "light"
	// O2 is fully optimized IR, but neither vectorized nor unrolled.
	O2 Form = "O2"
)

// Forms lists every form.
func Forms() []Form { return []Form{Raw, Light, O2} }

const lightPasses = "cgscc(inline,function(sroa,early-cse,simplifycfg))"

// A Language is a source language, named by its file extension.
type Language string

// The languages that [LLVM.EmitIR] compiles.
const (
	C       Language = ".c"
	CXX     Language = ".cpp"
	Rust    Language = ".rs"
	Fortran Language = ".f90"
)

// LanguageOf returns the language of a source file.
func LanguageOf(path string) Language { return Language(filepath.Ext(path)) }

// Compiler returns the compiler of a language, or an error if none goes with this LLVM.
func (l LLVM) Compiler(ctx context.Context, lang Language) (string, error) {
	switch lang {
	case C:
		return l.Clang, nil
	case CXX:
		return exec.LookPath(l.ClangXX)
	case Fortran:
		return exec.LookPath(fmt.Sprintf("flang-%d", l.Major))
	case Rust:
		return l.rustc(ctx)
	}
	return "", fmt.Errorf("no compiler for %q files", lang)
}

// rustc returns the Rust compiler, provided that this LLVM can read its IR.
func (l LLVM) rustc(ctx context.Context) (string, error) {
	out, err := Run(ctx, "rustc", "-vV")
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile(`LLVM version: (\d+)`).FindStringSubmatch(out.Stdout)
	if match == nil {
		return "", fmt.Errorf("rustc -vV names no LLVM version")
	}
	if major, _ := strconv.Atoi(match[1]); major > l.Major || l.Major == oldestLLVM {
		return "", fmt.Errorf("rustc writes LLVM %d, which clang %d cannot read", major, l.Major)
	}
	return "rustc", nil
}

// EmitIR compiles the file source to the IR file out. The flags go to the front end.
// Rust has only the form [O2], which it gives whatever is asked.
func (l LLVM) EmitIR(ctx context.Context, source, out string, form Form, flags ...string) error {
	lang := LanguageOf(source)
	compiler, err := l.Compiler(ctx, lang)
	if err != nil {
		return err
	}
	var args []string
	switch {
	case lang == Rust:
		args = []string{"-Copt-level=2", "-Ccodegen-units=1", "-Clinker-plugin-lto", "--emit=llvm-ir"}
	case form == O2:
		args = []string{"-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops", "-S", "-emit-llvm"}
	case lang == Fortran:
		args = []string{"-O3", "-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false", "-S", "-emit-llvm"}
	default:
		args = []string{"-O3", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"}
	}
	if _, err := Run(ctx, compiler, slices.Concat(args, flags, []string{source, "-o", out})...); err != nil {
		return err
	}
	if form == Light && lang != Rust {
		_, err = Run(ctx, l.Opt, "-S", "-passes="+lightPasses, out, "-o", out)
	}
	return err
}

// RuntimeFlags returns the flags with which clang links a program written in lang.
func RuntimeFlags(ctx context.Context, lang Language) ([]string, error) {
	switch lang {
	case CXX:
		return []string{"-lstdc++", "-lm"}, nil
	case Fortran:
		return []string{"-lflang_rt.runtime", "-lm"}, nil
	case Rust:
		out, err := Run(ctx, "rustc", "--print", "target-libdir")
		if err != nil {
			return nil, err
		}
		dir := strings.TrimSpace(out.Stdout)
		std, err := filepath.Glob(filepath.Join(dir, "libstd-*.so"))
		return append(std, "-Wl,-rpath,"+dir, "-lm"), err
	}
	return []string{"-lm"}, nil
}

// Link builds the program out from the sources, IR files, objects and flags in args, with the
// runtime of lang.
func (l LLVM) Link(ctx context.Context, lang Language, out string, args ...string) error {
	runtime, err := RuntimeFlags(ctx, lang)
	if err != nil {
		return err
	}
	_, err = Run(ctx, l.Clang, slices.Concat([]string{"-Wno-override-module", "-o", out}, args, runtime)...)
	return err
}

// OpenMPFlag returns the flag that links an OpenMP runtime: LLVM's if it is installed, else GCC's.
func (l LLVM) OpenMPFlag(ctx context.Context) (string, error) {
	var err error
	for _, flag := range []string{"-fopenmp=libomp", "-fopenmp=libgomp"} {
		if _, err = Run(ctx, l.Clang, flag, "-shared", "-xc", "/dev/null", "-o", "/dev/null"); err == nil {
			return flag, nil
		}
	}
	return "", fmt.Errorf("no OpenMP runtime: %w", err)
}
