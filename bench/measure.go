package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// runLimit ends a program that hangs.
const runLimit = 10 * time.Minute

// A workload is the command line of a kernel's program; harness.c explains it.
type workload struct {
	scale     float64
	firstSize int
	repeatFor time.Duration
	// shortSize, unless 0, is that of the extent with the number which, or of all.
	which, shortSize int
}

func (w workload) args() []string {
	return []string{fmt.Sprint(w.scale), strconv.Itoa(w.firstSize), fmt.Sprint(w.repeatFor.Seconds()), strconv.Itoa(w.which), strconv.Itoa(w.shortSize)}
}

// A sample is what one run of a program prints.
type sample struct {
	hash    string
	seconds float64
	peakKiB int
	extents int
}

func parseSample(stdout string) (sample, error) {
	var s sample
	if _, err := fmt.Sscan(stdout, &s.hash, &s.seconds, &s.peakKiB, &s.extents); err != nil {
		return s, fmt.Errorf("the program printed %q: %w", stdout, err)
	}
	return s, nil
}

func runProgram(ctx context.Context, k kernel, path string, w workload) (sample, error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	if k.isWhole() {
		return runWhole(ctx, path)
	}
	cmd := exec.CommandContext(ctx, path, w.args()...)
	cmd.Env = append(cmd.Environ(), "OPENBLAS_NUM_THREADS=1")
	out, err := toolchain.Capture(cmd)
	if err != nil {
		return sample{}, err
	}
	return parseSample(out.Stdout)
}

// A cell is the measurement of one kernel with one compiler.
type cell struct {
	program
	// seconds is the shortest time of all runs.
	seconds float64
	peakKiB int
	// otherBits says that some run's results differed from the baseline's.
	otherBits bool
}

// A row holds a kernel's cells by the compiler's name. A compiler that does not apply has none.
type row struct {
	kernel kernel
	cells  map[string]*cell
}

// measure builds a kernel with each compiler, the baseline first, and runs the programs in turn,
// so that a change in the machine's load falls on all alike.
func measure(ctx context.Context, b *builder, k kernel, compilers []compiler) row {
	r := row{kernel: k, cells: map[string]*cell{}}
	for _, c := range compilers {
		if c.appliesTo(k) {
			r.cells[c.name] = &cell{program: b.program(ctx, k, c), seconds: math.Inf(1)}
		}
	}
	var reference string
	for range b.rounds {
		for _, c := range compilers {
			cell, ok := r.working(c.name)
			if !ok {
				continue
			}
			s, err := runProgram(ctx, k, cell.Path, b.workload)
			if err != nil {
				cell.Failure = err.Error()
				continue
			}
			if c.name == baselineName && reference == "" {
				reference = s.hash
			}
			cell.seconds, cell.peakKiB = min(cell.seconds, s.seconds), max(cell.peakKiB, s.peakKiB)
			cell.otherBits = cell.otherBits || c.keepsBits() && s.hash != reference
		}
	}
	return r
}

// working returns a compiler's cell, unless the compiler does not apply or has failed.
func (r row) working(name string) (*cell, bool) {
	c, ok := r.cells[name]
	return c, ok && c.Failure == ""
}

// summary is the row as a line of progress.
func (r row) summary(compilers []compiler) string {
	var parts []string
	for _, c := range compilers {
		if _, ok := r.cells[c.name]; ok {
			parts = append(parts, c.name+" "+r.speedText(c.name))
		}
	}
	return strings.Join(parts, ", ")
}
