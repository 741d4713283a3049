package main

import "math"

// A figure reads one number off a row. It is NaN where the row lacks what it needs.
type figure func(row) float64

// A quantity is something measured of a cell.
type quantity func(*cell) float64

func runSeconds(c *cell) float64     { return c.seconds }
func compileSeconds(c *cell) float64 { return c.CompileSeconds }
func codeKiB(c *cell) float64        { return float64(c.CodeBytes) / 1024 }
func peakMiB(c *cell) float64        { return float64(c.peakKiB) / 1024 }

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

// geometricMean averages a figure over the rows that have it.
func (f figure) geometricMean(rows []row) float64 {
	var sum, count float64
	for _, r := range rows {
		if v := f(r); !math.IsNaN(v) {
			sum += math.Log(v)
			count++
		}
	}
	return math.Exp(sum / count)
}
