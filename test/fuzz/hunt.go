package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// A hunt tries the programs of consecutive seeds.
type hunt struct {
	options
	lab *lab
	log io.Writer
	// clean counts the programs that showed no defect, and optimized those in which generated code ran.
	clean, optimized, defects int
}

func (h *hunt) run(ctx context.Context) error {
	step, try := uint64(h.batch), h.tryBatch
	if h.csmith {
		step, try = 1, h.tryCsmith
	}
	for seed := h.seed; h.clean < h.programs && h.defects < h.maxDefects; seed += step {
		s := h.setting(ctx, seed)
		if err := try(ctx, s, seed); err != nil {
			return fmt.Errorf("seed %d (%v): %w", seed, s, err)
		}
		fmt.Fprintf(h.log, "seed %d: %v\n", seed, h)
	}
	return nil
}

func (h *hunt) String() string {
	return fmt.Sprintf("%d programs with the same bits, generated code ran in %d (%d%%); %d defects",
		h.clean, h.optimized, 100*h.optimized/max(h.clean, 1), h.defects)
}

func (h *hunt) setting(ctx context.Context, seed uint64) setting {
	s := randomSetting(seed, h.lab.llvms)
	if h.passes != "" {
		s.Passes = strings.Split(h.passes, ",")
	}
	return h.lab.prepare(ctx, s)
}

func (h *hunt) tryBatch(ctx context.Context, s setting, seed uint64) error {
	programs := make([]*loopgen.Program, h.batch)
	for i := range programs {
		programs[i] = loopgen.Generate(seed + uint64(i))
	}
	optimized, found, err := h.lab.search(ctx, s, programs)
	if together := (errOnlyTogether{}); errors.As(err, &together) {
		if _, err := h.lab.try(ctx, s, loopgen.Source(programs), len(programs)); err != nil {
			return err
		}
		return h.report(seed, s, together.Error())
	}
	if err != nil {
		return err
	}
	if found == nil {
		h.clean, h.optimized = h.clean+len(programs), h.optimized+optimized
		return nil
	}

	fmt.Fprintf(h.log, "seed %d: shrinking a defect\n", seed)
	limited, cancel := context.WithTimeout(ctx, h.shrinkFor)
	defer cancel()
	smallest := h.lab.shrink(limited, *found)
	if _, err := h.lab.replay(ctx, smallest.reproducer()); err != nil {
		return err
	}
	return h.report(seed, smallest.setting, smallest.what)
}

func (h *hunt) tryCsmith(ctx context.Context, s setting, seed uint64) error {
	result, err := h.lab.tryCsmith(ctx, s, seed)
	switch {
	case errors.Is(err, errEndless):
		return ctx.Err()
	case err != nil:
		return err
	case result.defect != nil:
		return h.report(seed, s, result.defect.what)
	}
	h.clean, h.optimized = h.clean+1, h.optimized+result.optimized
	return nil
}

// report counts a defect, and keeps the files of the last trial, which showed it.
func (h *hunt) report(seed uint64, s setting, what string) error {
	const mostShown = 1500
	h.defects++
	dir := filepath.Join(h.out, fmt.Sprint("seed-", seed))
	what = strings.ReplaceAll(what, h.lab.dir, dir)
	fmt.Fprintf(h.log, "DEFECT in %s\n%v\n%.*s\n", filepath.Join(dir, "program.c"), s, mostShown, what)
	return h.lab.keep(dir)
}
