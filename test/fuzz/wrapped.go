package main

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// buildSeconds is the processor time that the wrapper and the compiler may spend on each program of a file,
// beyond twice what is slow for one.
const buildSeconds = 2

// tryPrograms is try for programs that are not yet printed. The wrapper builds a file whole or not at all, so
// where it fails the file is split, until the failure is charged to the right program.
func (l *lab) tryPrograms(ctx context.Context, s setting, programs []*loopgen.Program, sought defect) ([]verdict, error) {
	if len(programs) == 0 {
		return nil, nil
	}
	verdicts, err := l.try(ctx, s, loopgen.Print(programs), sought)
	first := verdicts[0]
	if err != nil || s.Language == "" || len(programs) == 1 || first.defect != failure && first.defect != slow {
		return verdicts, err
	}
	parts := [][]*loopgen.Program{programs[:len(programs)/2], programs[len(programs)/2:]}
	if named := regexp.MustCompile(`kernel(\d+)`).FindStringSubmatch(first.detail); named != nil {
		if i, _ := strconv.Atoi(named[1]); i < len(programs) {
			parts = [][]*loopgen.Program{programs[:i], programs[i : i+1], programs[i+1:]}
		}
	}
	verdicts = nil
	for _, part := range parts {
		more, err := l.tryPrograms(ctx, s, part, sought)
		if verdicts = append(verdicts, more...); err != nil {
			return verdicts, err
		}
	}
	return verdicts, nil
}

// tryWrapped builds a file as a user would. If that fails, the first verdict says so for all.
func (l *lab) tryWrapped(ctx context.Context, s setting, file loopgen.File, sought defect) ([]verdict, error) {
	verdicts := make([]verdict, len(file.Inputs))
	compiler, err := l.llvm(s).Compiler(ctx, s.Language)
	if err != nil {
		return verdicts, err
	}
	if err := l.write(s, file.Source); err != nil {
		return verdicts, err
	}
	build := func(program, level string) error {
		cmd := exec.CommandContext(ctx, compiler, l.compilerArgs(s, program, level)...)
		cmd.Dir = l.dir
		_, err := toolchain.Capture(cmd)
		return err
	}

	args := []string{"launch", compiler}
	if s.Language == toolchain.Rust {
		args[0] = "rustc"
	}
	for _, flag := range slices.Concat(s.pollyGoArgs(), []string{"-instrument", "-only=kernel"}) {
		args = append(args, "-fpolly-go"+flag)
	}
	verdicts[0] = l.runPollyGo(ctx, 2*slowSeconds+buildSeconds*len(verdicts), append(args, l.compilerArgs(s, "after", s.BackEnd)...))
	switch {
	case verdicts[0].defect == failure:
		return verdicts, build("before", "-O0") // which fails too if the source is at fault
	case verdicts[0].defect == slow, sought == failure:
		return verdicts, ctx.Err()
	}
	all := make([]int, len(verdicts))
	for i := range all {
		all[i] = i
	}
	return verdicts, l.judge(ctx, s, file, all, verdicts, build)
}

// compilerArgs builds a program from the source and the runtime, which finds the kernels by their names.
func (l *lab) compilerArgs(s setting, program, level string) []string {
	if s.Language == toolchain.Rust {
		return slices.Concat(s.FrontEnd, []string{
			"-Copt-level=" + strings.TrimPrefix(level, "-O"), "-Coverflow-checks=off", "-Cdebug-assertions=off", "--edition=2021",
			"--cap-lints=allow", "-Cprefer-dynamic", "-Crpath", "-Clink-args=runtime.o -rdynamic -lm", "-Ccodegen-units=1",
			"--crate-name", program, "--out-dir", l.dir, s.sourceFile(),
		})
	}
	return slices.Concat(s.FrontEnd, []string{level, "-w", s.sourceFile(), "runtime.o", "-rdynamic", "-lm", "-o", program})
}
