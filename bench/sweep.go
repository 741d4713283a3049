package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// The sweep looks for sizes at which polly-go loses: all extents small, or one very short among large ones.
const (
	// sweepScale shrinks the large extents, and sweepRepeat is how long each cell runs.
	sweepScale  = 0.3
	sweepRepeat = 8 * time.Millisecond
	// A cell under leastRatio is timed again, up to sweepRounds times.
	leastRatio  = 0.9
	sweepRounds = 6
)

// A sweepCell is the speed-up of polly-go at one shape.
type sweepCell struct {
	kernel string
	workload
	ratio, plainSeconds float64
}

func (c sweepCell) shape() string {
	if c.which == 0 {
		return fmt.Sprint("all extents ", c.shortSize)
	}
	return fmt.Sprintf("extent %d is %d", c.which, c.shortSize)
}

// sweep times the kernels at all those shapes, and lists the cells that lose.
func sweep(ctx context.Context, b *builder, kernels []kernel, stdout, progress io.Writer) error {
	compilers, err := chooseCompilers(pollyGoName, false, false)
	if err != nil {
		return err
	}
	var cells []sweepCell
	for _, k := range kernels {
		plain, optimized := b.program(ctx, k, compilers[0]), b.program(ctx, k, compilers[1])
		if failure := cmp.Or(plain.Failure, optimized.Failure); failure != "" {
			return fmt.Errorf("%s: %s", k.name, failure)
		}
		probe, err := runProgram(ctx, k, plain.Path, workload{scale: sweepScale, shortSize: 8})
		if err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		for _, w := range shapes(probe.extents) {
			cell, defined, err := timeCell(ctx, k, w, plain.Path, optimized.Path)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", k.name, cell.shape(), err)
			}
			if defined {
				cells = append(cells, cell)
			}
		}
		fmt.Fprintln(progress, k.name)
	}
	_, err = io.WriteString(stdout, sweepTable(cells))
	return err
}

func shapes(extents int) []workload {
	var all []workload
	add := func(which int, sizes ...int) {
		for _, size := range sizes {
			all = append(all, workload{scale: sweepScale, repeatFor: sweepRepeat, which: which, shortSize: size})
		}
	}
	add(0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64)
	for which := 1; which <= extents && extents > 1; which++ {
		add(which, 1, 2, 3, 4, 5, 6, 7, 8)
	}
	return all
}

// timeCell reports false for a shape at which the plain build fails, as a stencil without inner points may.
func timeCell(ctx context.Context, k kernel, w workload, plain, optimized string) (cell sweepCell, defined bool, err error) {
	cell = sweepCell{kernel: k.name, workload: w, plainSeconds: math.Inf(1)}
	seconds := math.Inf(1)
	for round := 0; round < sweepRounds && cell.ratio < leastRatio; round++ {
		before, err := runProgram(ctx, k, plain, w)
		if err != nil {
			return cell, false, ctx.Err()
		}
		after, err := runProgram(ctx, k, optimized, w)
		if err != nil {
			return cell, false, err
		} else if after.hash != before.hash {
			return cell, false, errors.New("the results differ")
		}
		cell.plainSeconds, seconds = min(cell.plainSeconds, before.seconds), min(seconds, after.seconds)
		cell.ratio = cell.plainSeconds / seconds
		// A trial needs its calls.
		w.repeatFor = 4 * sweepRepeat
	}
	return cell, true, nil
}

func sweepTable(cells []sweepCell) string {
	losing := slices.DeleteFunc(slices.Clone(cells), func(c sweepCell) bool { return c.ratio >= leastRatio })
	slices.SortStableFunc(losing, func(x, y sweepCell) int { return cmp.Compare(x.ratio, y.ratio) })
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d cells are under %v.\n\n| kernel | shape | clang, µs | polly-go |\n| --- | --- | ---: | ---: |\n", len(losing), len(cells), leastRatio)
	for _, c := range losing {
		fmt.Fprintf(&text, "| %s | %s | %.3f | %.2f |\n", c.kernel, c.shape(), 1e6*c.plainSeconds, c.ratio)
	}
	return text.String()
}
