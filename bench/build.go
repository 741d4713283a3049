package main

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A builder turns kernels into programs.
type builder struct {
	options
	llvm      toolchain.LLVM
	machine   machine
	root, dir string
	pollyGo   string
	harness   string // the object with the main program
	// harnessSource is the text of all of the harness, for the cache.
	harnessSource string
}

// A program is a kernel as one compiler built it.
type program struct {
	Path string
	// CompileSeconds is the processor time of all steps from source to object.
	CompileSeconds float64
	CodeBytes      uint64
	// Failure says why there is no program.
	Failure string
}

func newBuilder(ctx context.Context, o options, compilers []compiler) (*builder, error) {
	llvm, err := toolchain.Default()
	if err != nil {
		return nil, err
	}
	root, err := toolchain.Root(ctx)
	if err != nil {
		return nil, err
	}
	b := &builder{options: o, llvm: llvm, root: root, dir: filepath.Join(root, "build", "bench", cmp.Or(o.march, "default"))}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(compilers, func(c compiler) bool { return c.family == pollyGo }) {
		if b.pollyGo, err = toolchain.BuildCommand(ctx, root, "cmd/polly-go"); err != nil {
			return nil, err
		}
	}
	if b.harnessSource, err = readAll(harnessDir(root)); err != nil {
		return nil, err
	}
	b.machine = describeMachine(ctx, llvm, b.dir)
	b.harness = filepath.Join(b.dir, "harness.o")
	_, err = toolchain.Run(ctx, llvm.Clang, "-O2", "-c", filepath.Join(harnessDir(root), "harness.c"), "-o", b.harness)
	return b, err
}

// build compiles and links a kernel.
func (b *builder) build(ctx context.Context, k kernel, c compiler) program {
	p := program{Path: b.programPath(k, c)}
	object := p.Path + ".o"
	if k.isWhole() {
		object = p.Path
	}
	limited, cancel := context.WithTimeout(ctx, b.compileLimit)
	defer cancel()

	before := childSeconds()
	err := cmp.Or(os.MkdirAll(filepath.Dir(object), 0o755), b.compile(limited, k, c, object))
	p.CompileSeconds = childSeconds() - before
	if errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("not compiled after %v", b.compileLimit)
	}
	if err == nil {
		p.CodeBytes, err = codeBytes(object)
	}
	if err == nil && !k.isWhole() {
		err = b.link(ctx, k, c, object, p.Path)
	}
	if err != nil {
		p.Failure = err.Error()
	}
	return p
}

func (b *builder) programPath(k kernel, c compiler) string {
	return filepath.Join(b.dir, k.name, c.name, "program")
}

// optimizerOf returns the polly-go that a compiler uses, if any.
func (b *builder) optimizerOf(c compiler) string {
	return map[family]string{pollyGo: b.pollyGo, otherPollyGo: b.against}[c.family]
}

// compile builds the object, and keeps any IR that it passes through beside it. A whole program is linked too.
func (b *builder) compile(ctx context.Context, k kernel, c compiler, object string) error {
	if k.isWhole() {
		command, err := b.wholeCommand(ctx, k, c, object)
		if err == nil {
			_, err = toolchain.Run(ctx, command[0], command[1:]...)
		}
		return err
	}
	flags := k.frontEndFlags(b.root, b.march)
	in, out := filepath.Join(filepath.Dir(object), "in.ll"), filepath.Join(filepath.Dir(object), "out.ll")
	finish := func(tool string, args ...string) error {
		_, err := toolchain.Run(ctx, tool, append(args, "-o", object)...)
		return err
	}
	frontEnd, err := b.llvm.Compiler(ctx, k.language())
	if err != nil {
		return err
	}

	switch {
	case b.optimizerOf(c) != "":
		if err := b.llvm.EmitIR(ctx, k.path, in, toolchain.Form(b.form), flags...); err != nil {
			return err
		}
		args := slices.Concat([]string{"-strict", "-o", out}, c.flags, strings.Fields(b.pollyGoFlags), []string{in})
		if _, err := toolchain.Run(ctx, b.optimizerOf(c), args...); err != nil {
			return err
		}
		return finish(b.llvm.Clang, "-O3", "-c", out)
	case c.family == polly && !k.forClang():
		if err := b.llvm.EmitIR(ctx, k.path, in, toolchain.O2, flags...); err != nil {
			return err
		}
		return finish(b.llvm.Clang, append([]string{"-O3", "-c", in}, c.flags...)...)
	case k.language() == toolchain.Rust:
		return finish(frontEnd, append(flags, "-Copt-level=3", "-Ccodegen-units=1", "--emit=obj", k.path)...)
	case c.family == gcc:
		frontEnd = "gcc"
	}
	return finish(frontEnd, slices.Concat([]string{"-O3", "-c", k.path}, flags, c.flags)...)
}

func (b *builder) link(ctx context.Context, k kernel, c compiler, object, path string) error {
	args := []string{object, b.harness}
	if c.family == openBLAS {
		args = append(args, "-lopenblas")
	}
	if c.threaded {
		runtime, err := b.llvm.OpenMPFlag(ctx)
		if err != nil {
			return err
		}
		args = append(args, runtime)
	}
	return b.llvm.Link(ctx, k.language(), path, args...)
}

// childSeconds returns the processor time of all the commands that have ended.
func childSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// codeBytes returns the size of the machine code in an object.
func codeBytes(object string) (uint64, error) {
	file, err := elf.Open(object)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var sum uint64
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			sum += section.Size
		}
	}
	return sum, nil
}
