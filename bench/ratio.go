package main

import (
	"math"
	"slices"
)

// A figure reads one number off a row. It is NaN where the row lacks what it needs.
type figure func(row) float64

// A quantity is something measured of a cell.
type quantity func(*cell) float64

func runSeconds(c *cell) float64     { return c.seconds }
func compileSeconds(c *cell) float64 { return c.CompileSeconds }
func codeKiB(c *cell) float64        { return float64(c.CodeBytes) / 1024 }

// peakMiB has no figure for a whole program, which does not report its memory.
func peakMiB(c *cell) float64 {
	if c.peakKiB == 0 {
		return math.NaN()
	}
	return float64(c.peakKiB) / 1024
}

// of returns the quantity for one compiler.
func (q quantity) of(name string) figure {
	return func(r row) float64 {
		if c, ok := r.working(name); ok {
			return q(c)
		}
		return math.NaN()
	}
}

func (f figure) over(g figure) figure {
	return func(r row) float64 { return f(r) / g(r) }
}

// speedUp says how many times faster one compiler's program runs than another's.
func speedUp(name, over string) figure {
	return quantity(runSeconds).of(over).over(quantity(runSeconds).of(name))
}

// bestPolly is the speed-up over the baseline of the fastest one-thread setting of Polly.
func bestPolly(r row) float64 {
	best := math.NaN()
	for _, c := range allCompilers() {
		if s := speedUp(c.name, baselineName)(r); c.family == polly && !c.threaded && (math.IsNaN(best) || s > best) {
			best = s
		}
	}
	return best
}

// values returns a figure of each row that has it, in ascending order.
func (f figure) values(rows []row) []float64 {
	var values []float64
	for _, r := range rows {
		if v := f(r); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}

func (f figure) geometricMean(rows []row) float64 {
	values, sum := f.values(rows), 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

func (f figure) median(rows []row) float64 {
	values := f.values(rows)
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
