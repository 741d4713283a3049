package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A report is a whole run of the benchmark.
type report struct {
	machine   machine
	args      []string
	compilers []compiler
	rows      []row
}

// A column of a table shows a figure, as a number unless text is set.
type column struct {
	title  string
	figure figure
	text   func(row) string
}

// faults returns what went wrong with polly-go or the baseline. A peer's trouble is only noted.
func (rep report) faults() error {
	var faults []error
	for _, r := range rep.rows {
		for _, c := range rep.compilers {
			if trouble := r.trouble(c.name); trouble != "" && (c.family == pollyGo || c.family == plain) {
				faults = append(faults, fmt.Errorf("%s with %s: %s", r.kernel.name, c.name, trouble))
			}
		}
	}
	return errors.Join(faults...)
}

func (r row) trouble(name string) string {
	switch c, ok := r.cells[name]; {
	case !ok:
		return ""
	case c.otherBits:
		return "the results have other bits than clang's"
	default:
		return c.Failure
	}
}

// speedText shows the baseline's time, or another compiler's speed-up over it.
func (r row) speedText(name string) string {
	c, ok := r.cells[name]
	switch {
	case !ok:
		return ""
	case c.Failure != "":
		return "failed"
	case name == baselineName:
		return fmt.Sprintf("%.3g s", c.seconds)
	case c.otherBits:
		return number(speedUp(name, baselineName)(r)) + " (other bits)"
	}
	return number(speedUp(name, baselineName)(r))
}

func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return fmt.Sprintf("%.2f", v)
}

func (rep report) markdown() string {
	var w strings.Builder
	fmt.Fprintf(&w, "Command: `%s`\n\nMachine: %s.\n", rep.command(), rep.machine)
	w.WriteString("\n### Run time\n\nEach compiler's speed-up over clang -O3 (rustc for Rust, flang for Fortran).\n\n")
	rep.table(&w, rep.speedColumns())
	if slices.ContainsFunc(rep.compilers, func(c compiler) bool { return c.name == pollyGoName }) {
		w.WriteString("\n### Costs\n\nProcessor time from source to object, machine code in the object, and the program's peak memory.\n\n")
		rep.table(&w, costColumns())
	}
	rep.notes(&w)
	return w.String()
}

func (rep report) command() string {
	command := "go run ./bench"
	for _, arg := range rep.args {
		if strings.ContainsAny(arg, " |$*?<>();") {
			arg = "'" + arg + "'"
		}
		command += " " + arg
	}
	return command
}

func (rep report) speedColumns() []column {
	var columns []column
	for _, c := range rep.compilers {
		columns = append(columns, column{c.name, speedUp(c.name, baselineName), func(r row) string { return r.speedText(c.name) }})
	}
	return append(columns,
		column{title: "best Polly", figure: bestPolly},
		column{title: "polly-go / best Polly", figure: speedUp(pollyGoName, baselineName).over(bestPolly)},
		column{title: "polly-go / OpenBLAS", figure: speedUp(pollyGoName, openBLASName)},
		column{title: "polly-go / twin", figure: speedUp(pollyGoName, twinName)},
		column{title: "polly-go / " + otherName, figure: speedUp(pollyGoName, otherName)},
		column{title: "threads / one thread", figure: speedUp(threadedName, pollyGoName)})
}

func costColumns() []column {
	var columns []column
	for _, cost := range []struct {
		title    string
		quantity quantity
	}{{"compile s", compileSeconds}, {"code KiB", codeKiB}, {"memory MiB", peakMiB}} {
		for _, name := range []string{baselineName, tunedPollyName, pollyGoName} {
			columns = append(columns, column{title: cost.title + ": " + name, figure: cost.quantity.of(name)})
		}
	}
	compile := quantity(compileSeconds)
	return append(columns, column{title: "compile: polly-go / " + tunedPollyName, figure: compile.of(pollyGoName).over(compile.of(tunedPollyName))})
}

// table writes a line per kernel and the geometric means and medians. It leaves out empty columns.
func (rep report) table(w *strings.Builder, columns []column) {
	columns = slices.DeleteFunc(columns, func(c column) bool { return math.IsNaN(c.figure.geometricMean(rep.rows)) })
	line := func(first string, text func(column) string) {
		w.WriteString("| " + first + " |")
		for _, c := range columns {
			w.WriteString(" " + text(c) + " |")
		}
		w.WriteString("\n")
	}
	mean := func(label string, rows []row) {
		line(fmt.Sprintf("**geometric mean, %s (%d)**", label, len(rows)), func(c column) string { return number(c.figure.geometricMean(rows)) })
		line(fmt.Sprintf("**median, %s**", label), func(c column) string { return number(c.figure.median(rows)) })
	}

	line("kernel", func(c column) string { return c.title })
	line("---", func(column) string { return "---:" })
	for _, r := range rep.rows {
		line(r.kernel.name, func(c column) string {
			if c.text != nil {
				return c.text(r)
			}
			return number(c.figure(r))
		})
	}
	for _, group := range groups() {
		if rows := rep.rowsOf(group); len(rows) > 0 && len(rows) < len(rep.rows) {
			mean(group, rows)
		}
	}
	mean("all", rep.rows)
}

func (rep report) rowsOf(group string) []row {
	return slices.DeleteFunc(slices.Clone(rep.rows), func(r row) bool { return r.kernel.group != group })
}

// notes lists every failure and every difference in bits, or says that there was none.
func (rep report) notes(w *strings.Builder) {
	w.WriteString("\nA mean covers the kernels that have a figure in its column. GCC, OpenBLAS and -ffast-math round differently, so their bits are not compared.\n")
	var notes []string
	for _, r := range rep.rows {
		for _, c := range rep.compilers {
			if trouble, _, _ := strings.Cut(r.trouble(c.name), "\n"); trouble != "" {
				notes = append(notes, fmt.Sprintf("- %s with %s: %s\n", r.kernel.name, c.name, trouble))
			}
		}
	}
	if len(notes) == 0 {
		w.WriteString("Every other run gave the same bits as clang.\n")
		return
	}
	w.WriteString("\n" + strings.Join(notes, ""))
}
