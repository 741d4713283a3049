package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// toolLimit ends a tool that hangs.
const toolLimit = 30 * time.Minute

var refusedPlan = regexp.MustCompile(`.*the plan for nest \d+ is refused.*\n`)

// A lab builds and runs programs in one directory.
type lab struct {
	dir     string
	pollyGo string
	llvms   []toolchain.LLVM
	// openMP holds, by version, the flag that links an OpenMP runtime, once it was needed.
	openMP map[int]string
}

func newLab(ctx context.Context, dir, pollyGo string) (*lab, error) {
	llvm, err := toolchain.Default()
	if err != nil {
		return nil, err
	}
	l := &lab{dir: dir, llvms: append([]toolchain.LLVM{llvm}, toolchain.Installed()...), openMP: map[int]string{}}
	files, err := fs.Sub(loopgen.Runtime, "runtime")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	if l.pollyGo, err = filepath.Abs(pollyGo); err != nil {
		return nil, err
	}
	_, err = toolchain.Run(ctx, llvm.Clang, "-O2", "-fno-builtin", "-fPIC", "-c", l.path("runtime.c"), "-o", l.path("runtime.o"))
	return l, err
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) llvm(s setting) toolchain.LLVM {
	return l.llvms[max(0, slices.IndexFunc(l.llvms, func(v toolchain.LLVM) bool { return v.Major == s.LLVM }))]
}

func (l *lab) write(s setting, source string) error {
	return os.WriteFile(l.path(s.sourceFile()), []byte(source), 0o644)
}

// emit writes a source to program.c, and its IR to in.ll.
func (l *lab) emit(ctx context.Context, s setting, source string, flags ...string) error {
	if err := l.write(s, source); err != nil {
		return err
	}
	return l.llvm(s).EmitIR(ctx, l.path("program.c"), l.path("in.ll"), s.Form, slices.Concat(s.FrontEnd, flags, []string{"-w"})...)
}

// optimize runs polly-go on the functions of an IR file whose names match a pattern.
func (l *lab) optimize(ctx context.Context, s setting, functions, in, out string) verdict {
	args := []string{"-verify-each", "-instrument", "-only=" + functions, l.path(in), "-o", l.path(out)}
	return l.runPollyGo(ctx, slowSeconds, append(s.pollyGoArgs(), args...))
}

// runPollyGo runs the optimizer or the wrapper, which may take so many seconds.
func (l *lab) runPollyGo(ctx context.Context, seconds int, args []string) verdict {
	ctx, cancel := context.WithTimeout(ctx, toolLimit)
	defer cancel()
	// A limit on processor time, unlike a deadline, does not depend on the machine's load.
	limited := []string{"-c", fmt.Sprintf(`ulimit -t %d; exec "$0" "$@"`, seconds+1), l.pollyGo}
	cmd := exec.CommandContext(ctx, "sh", append(limited, args...)...)
	// One thread and a lazy collector spend the least processor time.
	cmd.Dir, cmd.Env = l.dir, append(cmd.Environ(), "GOMAXPROCS=1", "GOGC=400")
	output, err := toolchain.Capture(cmd)
	switch state := cmd.ProcessState; {
	case state != nil && state.UserTime()+state.SystemTime() > time.Duration(seconds)*time.Second:
		return verdict{defect: slow, detail: fmt.Sprintf("polly-go takes over %d s", seconds)}
	case err != nil:
		return verdict{defect: failure, detail: cmp.Or(output.Stderr, err.Error())}
	}
	// -strict would also stop at a plan that is refused, as many random ones must be.
	if warnings := refusedPlan.ReplaceAllString(output.Stderr, ""); warnings != "" {
		return verdict{defect: failure, detail: warnings}
	}
	return verdict{}
}

// buildAfter verifies an output of polly-go, and makes the program "after" of it.
func (l *lab) buildAfter(ctx context.Context, s setting, ir string, objects ...string) verdict {
	if s.isParallel() {
		objects = append(objects, l.openMP[l.llvm(s).Major])
	}
	err := l.llvm(s).Verify(ctx, l.path(ir))
	if err == nil {
		err = l.link(ctx, ir, "after", l.llvm(s), append(objects, s.BackEnd)...)
	}
	if err != nil {
		return verdict{defect: invalid, detail: err.Error()}
	}
	return verdict{}
}

// link builds a program for this machine, whatever processor the IR was shaped for.
func (l *lab) link(ctx context.Context, ir, program string, llvm toolchain.LLVM, args ...string) error {
	if err := toolchain.Retarget(l.path(ir), l.path("native.ll")); err != nil {
		return err
	}
	return llvm.Link(ctx, toolchain.C, l.path(program), append([]string{"-march=native", "-rdynamic", l.path("native.ll")}, args...)...)
}

// prepare finds what the setting needs, and takes -parallel and OpenMP out of it if there are no threads.
func (l *lab) prepare(ctx context.Context, s setting) setting {
	llvm := l.llvm(s)
	if _, known := l.openMP[llvm.Major]; !known && (s.isParallel() || slices.Contains(s.FrontEnd, openMPFlag)) {
		l.openMP[llvm.Major], _ = llvm.OpenMPFlag(ctx) // empty if there is no runtime
	}
	if l.openMP[llvm.Major] == "" {
		s.Flags = slices.DeleteFunc(slices.Clone(s.Flags), asksForThreads)
	}
	if l.openMP[llvm.Major] != openMPFlag {
		s.FrontEnd = slices.DeleteFunc(slices.Clone(s.FrontEnd), func(flag string) bool { return flag == openMPFlag })
	}
	return s
}

// An outcome is what a program did.
type outcome struct {
	toolchain.Output
	err error
}

func (l *lab) run(ctx context.Context, program, input string, env []string, args ...string) outcome {
	ctx, cancel := context.WithTimeout(ctx, toolLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.path(program), args...)
	cmd.Stdin, cmd.Env = strings.NewReader(input), slices.Concat(cmd.Environ(), env, []string{"OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive"})
	output, err := toolchain.Capture(cmd)
	return outcome{output, err}
}

// compare judges a run of the program "after", which should print what is wanted.
func compare(want string, got outcome) verdict {
	difference := testkit.Diff(want, got.Stdout)
	if got.err != nil {
		difference = got.err.Error() + difference
	}
	if difference != "" {
		return verdict{defect: wrong, detail: difference}
	}
	runs := slices.Collect(maps.Values(toolchain.ParseRuns(got.Stderr)))
	return verdict{optimized: slices.ContainsFunc(runs, func(r toolchain.Runs) bool { return r.Optimized > 0 })}
}
