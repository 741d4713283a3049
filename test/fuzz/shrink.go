package main

import (
	"context"
	"slices"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// candidatesPerCompile is how many simpler programs are tried in one file.
const candidatesPerCompile = 6

// A finding is a program that shows a defect.
type finding struct {
	verdict
	setting setting
	program *loopgen.Program
}

// shrink simplifies a finding for as long as it shows the same kind of defect, or until the context ends.
func (l *lab) shrink(ctx context.Context, f finding) finding {
	for {
		f = l.shrinkSetting(ctx, f)
		smaller := l.shrinkProgram(ctx, f)
		if smaller.program == f.program {
			return f
		}
		f = smaller
	}
}

func (l *lab) shrinkSetting(ctx context.Context, f finding) finding {
	for i := 0; i < len(f.setting.simpler()); {
		if found, ok := l.search(ctx, f.setting.simpler()[i], f.defect, f.program); ok {
			f = found
		} else {
			i++
		}
	}
	return f
}

func (l *lab) shrinkProgram(ctx context.Context, f finding) finding {
	for candidates := range slices.Chunk(f.program.Simpler(), candidatesPerCompile) {
		if found, ok := l.search(ctx, f.setting, f.defect, candidates...); ok {
			return l.shrinkProgram(ctx, found)
		}
	}
	return f
}

// search returns the first of the programs that shows a defect.
func (l *lab) search(ctx context.Context, s setting, sought defect, programs ...*loopgen.Program) (finding, bool) {
	if ctx.Err() != nil {
		return finding{}, false
	}
	programs = slices.DeleteFunc(slices.Clone(programs), func(p *loopgen.Program) bool { return p.Inputs() == 0 })
	verdicts, err := l.tryPrograms(ctx, s, programs, sought)
	i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.defect == sought })
	if err != nil || i < 0 {
		return finding{}, false
	}
	return finding{verdicts[i], s, programs[i]}, true
}
