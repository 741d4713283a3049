package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// slowSeconds is the most processor time that polly-go may spend on one program.
const slowSeconds = 5

// noTraps tells the runtime to leave floating-point traps off for every input.
const noTraps = "0"

// A defect is a kind of thing that polly-go can do wrong.
type defect string

const (
	none    defect = ""
	wrong   defect = "wrong result"
	invalid defect = "invalid output"
	// trapped says that the bits agree, but that with traps on only the plain build gets to the end.
	trapped defect = "trap"
	failure defect = "failed pass"
	slow    defect = "slow"
	// unfit is the fault of the generator or the compiler: the program fails without polly-go.
	unfit defect = "bad program"
)

// A verdict is what became of one program.
type verdict struct {
	defect defect
	detail string
	// optimized says that generated code ran.
	optimized bool
}

// try compares each program of a file with and without polly-go. It may stop at the first that shows the
// defect sought, unless that is none. An error is a fault of the fuzzer or the machine.
func (l *lab) try(ctx context.Context, s setting, file loopgen.File, sought defect) ([]verdict, error) {
	if s.Language != "" {
		return l.tryWrapped(ctx, s, file, sought)
	}
	verdicts := make([]verdict, len(file.Inputs))
	if err := l.emit(ctx, s, file.Source); err != nil {
		return verdicts, err
	}
	steps := l.optimizeEach(ctx, s, verdicts, sought)
	if sought == failure || sought == slow {
		return verdicts, ctx.Err()
	}
	steps = l.buildValidSteps(ctx, s, steps, verdicts)
	if len(steps) == 0 || sought == invalid {
		return verdicts, ctx.Err()
	}
	return verdicts, l.judge(ctx, s, file, steps, verdicts, func(program, level string) error {
		return l.link(ctx, "in.ll", program, l.llvm(s), level, l.path("runtime.o"))
	})
}

// judge gives verdicts on some programs of a file, which is already built as "after".
//
// The reference is built at -O0, which is cheap. Only where that differs is the file also built at the level
// of "after", since what the compiler does by itself is no fault of polly-go's.
func (l *lab) judge(ctx context.Context, s setting, file loopgen.File, programs []int, verdicts []verdict, build func(program, level string) error) error {
	if err := build("before", "-O0"); err != nil {
		return err
	}
	env := file.Env
	if slices.Contains(s.FrontEnd, noErrnoFlag) {
		env = append(slices.Clip(env), loopgen.NoErrno)
	}
	buildPlain := sync.OnceValue(func() error { return build("plain", s.BackEnd) })
	for _, i := range programs {
		run := func(program, traps string) outcome {
			return l.run(ctx, program, strings.Join(file.Inputs[i], "\n"), env, "call_"+loopgen.KernelName(i), traps)
		}
		want := run("before", noTraps)
		if want.err != nil {
			verdicts[i] = verdict{defect: unfit, detail: want.err.Error()}
			continue
		}
		traps := regexp.MustCompile(`\d+`).FindString(want.Stderr)
		got := run("after", traps)
		if verdicts[i] = compare(want.Stdout, got); verdicts[i].defect == none {
			continue
		}
		if err := buildPlain(); err != nil {
			return err
		}
		plain, stopped := run("plain", traps), got.err
		if plain.err != nil {
			plain, stopped = run("plain", noTraps), nil
		}
		got = run("after", noTraps)
		if verdicts[i] = compare(want.Stdout, got); verdicts[i].defect != none && plain.Stdout != want.Stdout {
			verdicts[i] = compare(plain.Stdout, got)
			verdicts[i].detail += "\nThe compiler alone differs from -O0 too."
		}
		if verdicts[i].defect == none && stopped != nil {
			verdicts[i].defect, verdicts[i].detail = trapped, stopped.Error()
		}
	}
	return ctx.Err()
}

// stepFile names the IR in which the programs up to this one are optimized.
func stepFile(program int) string { return fmt.Sprintf("out.%d.ll", program) }

// optimizeEach runs polly-go on one program after another, each time on the last output, so that a
// crash or a long wait is charged to the right one. It returns the programs on which it succeeded.
func (l *lab) optimizeEach(ctx context.Context, s setting, verdicts []verdict, sought defect) (steps []int) {
	in := "in.ll"
	for i := range verdicts {
		_ = os.Remove(l.path(stepFile(i))) // an earlier trial's, if any
		verdicts[i] = l.optimize(ctx, s, "^"+loopgen.KernelName(i)+"$", in, stepFile(i))
		switch verdicts[i].defect {
		case none:
			in, steps = stepFile(i), append(steps, i)
		case sought:
			return steps
		}
	}
	return steps
}

// buildValidSteps builds the last output that LLVM accepts, and returns the steps that lead to it.
// The step after it made the output invalid; the later ones cannot be judged.
func (l *lab) buildValidSteps(ctx context.Context, s setting, steps []int, verdicts []verdict) []int {
	for count := len(steps); count > 0; count-- {
		v := l.buildAfter(ctx, s, stepFile(steps[count-1]), l.path("runtime.o"))
		if v.defect == none {
			return steps[:count]
		}
		verdicts[steps[count-1]] = v
		if count < len(steps) {
			verdicts[steps[count]] = verdict{}
		}
	}
	return nil
}
