package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// A hunt tries the programs of consecutive seeds.
type hunt struct {
	options
	lab *lab
	log io.Writer
	// optimized counts the programs in which generated code ran.
	tried, optimized int
	defects          map[defect]int
	// failures holds the messages of failed passes, without their numbers. Each is shrunk only once.
	failures map[string]bool
}

func newHunt(o options, l *lab, log io.Writer) *hunt {
	return &hunt{options: o, lab: l, log: log, defects: map[defect]int{}, failures: map[string]bool{}}
}

func (h *hunt) run(ctx context.Context) error {
	step, try := uint64(h.batch), h.tryBatch
	if h.csmith {
		step, try = 1, h.tryCsmith
	}
	for seed := h.seed; h.tried < h.programs && !h.hasEnough(); seed += step {
		s := h.setting(ctx, seed)
		if err := try(ctx, s, seed); err != nil {
			return fmt.Errorf("seed %d (%v): %w", seed, s, err)
		}
		fmt.Fprintf(h.log, "seed %d: %v\n", seed, h)
	}
	return nil
}

// hasEnough does not count slow programs, which do no harm to the rest of the hunt.
func (h *hunt) hasEnough() bool {
	return h.defects[wrong]+h.defects[invalid]+h.defects[failure] >= h.maxDefects
}

func (h *hunt) String() string {
	text := fmt.Sprintf("%d programs, generated code ran in %d (%d%%)", h.tried, h.optimized, 100*h.optimized/max(h.tried, 1))
	for _, d := range slices.Sorted(maps.Keys(h.defects)) {
		text += fmt.Sprintf("; %s: %d", d, h.defects[d])
	}
	return text
}

func (h *hunt) setting(ctx context.Context, seed uint64) setting {
	s := randomSetting(seed, h.lab.llvms)
	if h.passes != "" {
		s.Passes = strings.Split(h.passes, ",")
	}
	return h.lab.prepare(ctx, s)
}

func (h *hunt) count(v verdict) {
	h.tried++
	if v.optimized {
		h.optimized++
	}
	if v.defect != none {
		h.defects[v.defect]++
	}
}

func (h *hunt) tryBatch(ctx context.Context, s setting, seed uint64) error {
	programs := make([]*loopgen.Program, h.batch)
	for i := range programs {
		programs[i] = loopgen.Generate(seed + uint64(i))
	}
	verdicts, err := h.lab.try(ctx, s, loopgen.Source(programs), len(programs), none)
	for i := 0; i < len(verdicts) && err == nil && !h.hasEnough(); i++ {
		h.count(verdicts[i])
		if verdicts[i].defect != none {
			err = h.examine(ctx, seed+uint64(i), finding{verdicts[i], s, programs[i]})
		}
	}
	return err
}

// examine shrinks a finding, if that is worth its time, and reports it.
func (h *hunt) examine(ctx context.Context, seed uint64, f finding) error {
	message := regexp.MustCompile(`\d+`).ReplaceAllString(f.detail, "")
	if f.defect != slow && !h.failures[message] {
		limited, cancel := context.WithTimeout(ctx, h.shrinkFor)
		defer cancel()
		f = h.lab.shrink(limited, f)
	}
	h.failures[message] = f.defect == failure

	if err := h.lab.emit(ctx, f.setting, f.reproducer()); err != nil {
		return err
	}
	files := []string{"program.c", "in.ll", "fuzz.h", "runtime.c"}
	if f.defect != slow && h.lab.optimize(ctx, f.setting, "^kernel", "in.ll", "out.ll").defect == none {
		files = append(files, "out.ll")
	}
	return h.report(seed, f.setting, f.verdict, files...)
}

func (h *hunt) tryCsmith(ctx context.Context, s setting, seed uint64) error {
	v, err := h.lab.tryCsmith(ctx, s, seed)
	switch {
	case errors.Is(err, errEndless):
		return ctx.Err()
	case err != nil:
		return err
	}
	if h.count(v); v.defect == none {
		return nil
	}
	return h.report(seed, s, v, "program.c", "in.ll")
}

// report describes a defect, and keeps the lab's files that show it.
func (h *hunt) report(seed uint64, s setting, v verdict, files ...string) error {
	const mostShown = 800
	dir := filepath.Join(h.out, fmt.Sprint("seed-", seed))
	detail := strings.TrimSpace(strings.ReplaceAll(v.detail, h.lab.dir, dir))
	fmt.Fprintf(h.log, "%s: %s\n%v\n%.*s\n", strings.ToUpper(string(v.defect)), filepath.Join(dir, "program.c"), s, mostShown, detail)
	return h.lab.keep(dir, files)
}
