package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A hunt tries the programs of consecutive seeds.
type hunt struct {
	options
	lab *lab
	log io.Writer
	// tallies holds one for each subject, by its name.
	tallies map[string]*tally
	// failures holds the messages of failed passes, without their numbers. Each is shrunk only once.
	failures map[string]bool
}

func newHunt(o options, l *lab, log io.Writer) *hunt {
	return &hunt{options: o, lab: l, log: log, tallies: map[string]*tally{}, failures: map[string]bool{}}
}

func (h *hunt) run(ctx context.Context) error {
	step, try, subjects := uint64(h.batch), h.tryBatch, h.subjects
	if h.csmith {
		step, try, subjects = 1, h.tryCsmith, []subject{{name: "csmith"}}
	}
	seed, start := h.seed, time.Now()
	defer func() { h.summarize(seed) }()
	for ; h.total().tried < h.programs && !h.hasEnough() && (h.duration == 0 || time.Since(start) < h.duration); seed += step {
		subject := subjects[seed/step%uint64(len(subjects))]
		if h.tallies[subject.name] == nil {
			h.tallies[subject.name] = &tally{}
		}
		s, t, before := h.setting(ctx, seed, subject.language), h.tallies[subject.name], processorTime()
		if err := try(ctx, s, seed, t); err != nil {
			return fmt.Errorf("seed %d (%v): %w", seed, s, err)
		}
		t.spent += processorTime() - before
		fmt.Fprintf(h.log, "seed %d: %s: %v\n", seed, subject.name, t)
	}
	return nil
}

func (h *hunt) total() *tally { return sum(slices.Collect(maps.Values(h.tallies))) }

func (h *hunt) summarize(next uint64) {
	for _, name := range slices.Sorted(maps.Keys(h.tallies)) {
		fmt.Fprintf(h.log, "total of %s: %v\n", name, h.tallies[name])
	}
	fmt.Fprintf(h.log, "total: %v\nto go on: -seed %d\n", h.total(), next)
}

// hasEnough does not count slow programs, which do no harm to the rest of the hunt.
func (h *hunt) hasEnough() bool {
	defects := h.total().defects
	return defects[wrong]+defects[trapped]+defects[invalid]+defects[failure] >= h.maxDefects
}

func (h *hunt) setting(ctx context.Context, seed uint64, language toolchain.Language) setting {
	s := randomSetting(seed, language, h.lab.llvms)
	switch h.passes {
	case "":
	case "default":
		s.Passes, s.Flags = nil, nil
	default:
		s.Passes = strings.Split(h.passes, ",")
	}
	return h.lab.prepare(ctx, s)
}

func (h *hunt) tryBatch(ctx context.Context, s setting, seed uint64, t *tally) error {
	programs := h.generate(seed, s.Language)
	verdicts, err := h.lab.tryPrograms(ctx, s, programs, none)
	for i := 0; i < len(verdicts) && err == nil && !h.hasEnough(); i++ {
		t.count(verdicts[i])
		if verdicts[i].defect != none {
			err = h.examine(ctx, programs[i].Seed(), finding{verdicts[i], s, programs[i]})
		}
	}
	return err
}

// examine shrinks a finding, if that is worth its time, and reports it.
func (h *hunt) examine(ctx context.Context, seed uint64, f finding) error {
	message := regexp.MustCompile(`\d+`).ReplaceAllString(f.detail, "")
	if f.defect != slow && f.defect != unfit && !h.failures[message] {
		limited, cancel := context.WithTimeout(ctx, h.shrinkFor)
		defer cancel()
		f = h.lab.shrink(limited, f)
	}
	h.failures[message] = f.defect == failure

	if f.setting.Language != "" {
		return cmp.Or(h.lab.write(f.setting, f.reproducer()), h.report(seed, f.setting, f.verdict, f.setting.sourceFile()))
	}
	if err := h.lab.emit(ctx, f.setting, f.reproducer()); err != nil {
		return err
	}
	files := []string{"program.c", "in.ll"}
	if f.defect != slow && h.lab.optimize(ctx, f.setting, "^kernel", "in.ll", "out.ll").defect == none {
		files = append(files, "out.ll")
	}
	return h.report(seed, f.setting, f.verdict, files...)
}

func (h *hunt) tryCsmith(ctx context.Context, s setting, seed uint64, t *tally) error {
	v, err := h.lab.tryCsmith(ctx, s, seed)
	switch {
	case errors.Is(err, errEndless):
		return ctx.Err()
	case err != nil:
		return err
	}
	if t.count(v); v.defect == none {
		return nil
	}
	return h.report(seed, s, v, "program.c", "in.ll")
}

// report describes a defect, and keeps the lab's files that show it.
func (h *hunt) report(seed uint64, s setting, v verdict, files ...string) error {
	const mostShown = 800
	dir := filepath.Join(h.out, fmt.Sprint("seed-", seed))
	detail := strings.TrimSpace(strings.ReplaceAll(v.detail, h.lab.dir, dir))
	fmt.Fprintf(h.log, "%s: %s\n%v\n%.*s\n", strings.ToUpper(string(v.defect)), filepath.Join(dir, s.sourceFile()), s, mostShown, detail)
	return h.lab.keep(dir, files)
}
