package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// slowSeconds is the most processor time that polly-go may spend on one program.
const slowSeconds = 5

// A defect is a kind of thing that polly-go can do wrong.
type defect string

const (
	none    defect = ""
	wrong   defect = "wrong result"
	invalid defect = "invalid output"
	failure defect = "failed pass"
	slow    defect = "slow"
)

// A verdict is what became of one program.
type verdict struct {
	defect defect
	detail string
	// optimized says that generated code ran.
	optimized bool
}

// try compares each program of a loopgen source before and after polly-go. It may stop at the first
// that shows the defect sought, unless that is none. An error is a fault of the fuzzer or the machine.
func (l *lab) try(ctx context.Context, s setting, source string, programs int, sought defect) ([]verdict, error) {
	verdicts := make([]verdict, programs)
	if err := l.emit(ctx, s, source); err != nil {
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
	if err := l.link(ctx, "in.ll", "before", l.llvm(s), "-O0", l.path("runtime.o")); err != nil {
		return verdicts, err
	}
	for _, i := range steps {
		want, err := l.run(ctx, "before", strconv.Itoa(i))
		if err != nil {
			return verdicts, fmt.Errorf("the generator made a bad program: %w", err)
		}
		verdicts[i] = l.compare(ctx, want.Stdout, strconv.Itoa(i))
	}
	return verdicts, ctx.Err()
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
