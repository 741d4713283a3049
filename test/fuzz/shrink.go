package main

import (
	"context"
	"slices"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// candidatesPerCompile is how many simpler programs are tried in one file.
const candidatesPerCompile = 8

// A finding is a program that shows a defect.
type finding struct {
	setting setting
	program *loopgen.Program
	what    string
}

// search runs programs, and returns the first that shows a defect, if any does. Where the file fails
// as a whole, it is halved until one program is left.
func (l *lab) search(ctx context.Context, s setting, programs []*loopgen.Program) (optimized int, found *finding, err error) {
	result, err := l.try(ctx, s, loopgen.Source(programs), len(programs))
	switch {
	case err != nil || result.defect == nil:
		return result.optimized, nil, err
	case result.defect.program != wholeFile || len(programs) == 1:
		return result.optimized, &finding{s, programs[max(result.defect.program, 0)], result.defect.what}, nil
	}
	for half := range slices.Chunk(programs, (len(programs)+1)/2) {
		count, found, err := l.search(ctx, s, half)
		optimized += count
		if found != nil || err != nil {
			return optimized, found, err
		}
	}
	return optimized, nil, errOnlyTogether{result.defect.what}
}

// errOnlyTogether is a defect that no half of a file shows.
type errOnlyTogether struct{ what string }

func (e errOnlyTogether) Error() string { return "only the programs together fail: " + e.what }

// shrink simplifies a finding for as long as it shows a defect, or until the context ends.
func (l *lab) shrink(ctx context.Context, f finding) finding {
	for {
		smaller := l.shrinkProgram(ctx, l.shrinkSetting(ctx, f))
		if smaller.program == f.program {
			return smaller
		}
		f = smaller
	}
}

func (l *lab) shrinkSetting(ctx context.Context, f finding) finding {
	for i := 0; i < len(f.setting.simpler()) && ctx.Err() == nil; {
		if _, found, _ := l.search(ctx, f.setting.simpler()[i], []*loopgen.Program{f.program}); found != nil {
			f = *found
		} else {
			i++
		}
	}
	return f
}

func (l *lab) shrinkProgram(ctx context.Context, f finding) finding {
	for candidates := range slices.Chunk(f.program.Simpler(), candidatesPerCompile) {
		if _, found, _ := l.search(ctx, f.setting, candidates); found != nil {
			return l.shrinkProgram(ctx, *found)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return f
}
