package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/polly-go/polly-go/internal/testkit"
	"github.com/polly-go/polly-go/internal/toolchain"
	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

const (
	// slowProgram is the most processor time that polly-go may spend on one program. Each further
	// program in the file adds slowBatch.
	slowProgram, slowBatch = 5 * time.Second, 500 * time.Millisecond
	// toolLimit ends a tool that hangs.
	toolLimit = 5 * time.Minute
)

// A lab builds and runs programs in one directory.
type lab struct {
	dir     string
	pollyGo string
	llvms   []toolchain.LLVM
	// openMP holds, by version, the flag that links an OpenMP runtime, once it was needed.
	openMP map[int]string
}

// A defect is something that polly-go did wrong.
type defect struct {
	// program is its number in the file, or wholeFile.
	program int
	what    string
}

const wholeFile = -1

// An outcome is what became of a file of programs.
type outcome struct {
	// optimized counts the programs in which generated code ran.
	optimized int
	// defect is the first, if there is any.
	defect *defect
}

func newLab(ctx context.Context, dir, pollyGo string) (*lab, error) {
	llvm, err := toolchain.Default()
	if err != nil {
		return nil, err
	}
	l := &lab{dir: dir, pollyGo: pollyGo, llvms: append([]toolchain.LLVM{llvm}, toolchain.Installed()...), openMP: map[int]string{}}
	files, err := fs.Sub(loopgen.Runtime, "runtime")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	_, err = toolchain.Run(ctx, llvm.Clang, "-O2", "-c", l.path("runtime.c"), "-o", l.path("runtime.o"))
	return l, err
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) llvm(s setting) toolchain.LLVM {
	return l.llvms[max(0, slices.IndexFunc(l.llvms, func(v toolchain.LLVM) bool { return v.Major == s.LLVM }))]
}

// try compares the programs of a loopgen source before and after polly-go.
// An error is a fault of the fuzzer or the machine, not of polly-go.
func (l *lab) try(ctx context.Context, s setting, source string, programs int) (outcome, error) {
	if err := l.emit(ctx, s, source); err != nil {
		return outcome{}, err
	}
	if err := l.buildOptimized(ctx, s, programs, l.path("runtime.o")); err != nil {
		return outcome{defect: &defect{wholeFile, err.Error()}}, ctx.Err()
	}
	if err := l.link(ctx, s, "in.ll", "before", "-O0", l.path("runtime.o")); err != nil {
		return outcome{}, err
	}
	var result outcome
	for i := range programs {
		want, err := l.run(ctx, "before", fmt.Sprint(i))
		if err != nil {
			return result, fmt.Errorf("the generator made a bad program: %w", err)
		}
		runs, difference := l.compare(ctx, want.Stdout, fmt.Sprint(i))
		if difference != "" {
			result.defect = &defect{i, difference}
			break
		}
		if runs[loopgen.KernelName(i)].Optimized > 0 {
			result.optimized++
		}
	}
	return result, ctx.Err()
}

// emit writes a source to program.c, and its IR to in.ll.
func (l *lab) emit(ctx context.Context, s setting, source string, flags ...string) error {
	if err := os.WriteFile(l.path("program.c"), []byte(source), 0o644); err != nil {
		return err
	}
	return l.llvm(s).EmitIR(ctx, l.path("program.c"), l.path("in.ll"), s.Form, slices.Concat(s.FrontEnd, flags, []string{"-w"})...)
}

// buildOptimized turns in.ll into out.ll, and that into the program "after".
func (l *lab) buildOptimized(ctx context.Context, s setting, programs int, objects ...string) error {
	ctx, cancel := context.WithTimeout(ctx, toolLimit)
	defer cancel()
	args := slices.Concat(s.pollyGoArgs(), []string{"-strict", "-verify-each", "-instrument", l.path("in.ll"), "-o", l.path("out.ll")})
	cmd := exec.CommandContext(ctx, l.pollyGo, args...)
	if _, err := toolchain.Capture(cmd); err != nil {
		return err
	}
	if used := cmd.ProcessState.UserTime(); used > slowProgram+time.Duration(programs-1)*slowBatch {
		return fmt.Errorf("polly-go took %.1f s", used.Seconds())
	}
	if err := l.llvm(s).Verify(ctx, l.path("out.ll")); err != nil {
		return err
	}
	return l.link(ctx, s, "out.ll", "after", s.BackEnd, objects...)
}

// link builds a program for this machine, whatever processor the IR was shaped for.
func (l *lab) link(ctx context.Context, s setting, ir, program, level string, objects ...string) error {
	llvm := l.llvm(s)
	if err := toolchain.Retarget(l.path(ir), l.path("native.ll")); err != nil {
		return err
	}
	args := append([]string{level, "-march=native", l.path("native.ll")}, objects...)
	if s.isParallel() && ir == "out.ll" {
		args = append(args, l.openMP[llvm.Major])
	}
	return llvm.Link(ctx, toolchain.C, l.path(program), args...)
}

// prepare finds what the setting needs, and takes -parallel out of it if there are no threads.
func (l *lab) prepare(ctx context.Context, s setting) setting {
	llvm := l.llvm(s)
	if _, known := l.openMP[llvm.Major]; s.isParallel() && !known {
		l.openMP[llvm.Major], _ = llvm.OpenMPFlag(ctx) // empty if there is no runtime
	}
	if l.openMP[llvm.Major] == "" {
		s.Flags = slices.DeleteFunc(slices.Clone(s.Flags), asksForThreads)
	}
	return s
}

func (l *lab) run(ctx context.Context, program string, args ...string) (toolchain.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, toolLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.path(program), args...)
	// MALLOC_PERTURB_ makes a read of fresh storage show.
	cmd.Env = append(cmd.Environ(), "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", "MALLOC_PERTURB_=165")
	return toolchain.Capture(cmd)
}

// compare runs the program "after", and describes how it differs from what is wanted, if it does.
func (l *lab) compare(ctx context.Context, want string, args ...string) (runs map[string]toolchain.Runs, difference string) {
	got, err := l.run(ctx, "after", args...)
	if err != nil {
		return nil, fmt.Sprintf("%v%s", err, testkit.Diff(want, got.Stdout))
	}
	return toolchain.ParseRuns(got.Stderr), testkit.Diff(want, got.Stdout)
}
