package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

func timedRow(group, name string, seconds map[string]float64) row {
	r := row{kernel: kernel{group: group, name: name}, cells: map[string]*cell{}}
	for compiler, s := range seconds {
		r.cells[compiler] = &cell{seconds: s}
	}
	return r
}

func sampleReport(t *testing.T) report {
	t.Helper()
	compilers, err := chooseCompilers("polly,polly-stripmine,polly-go", false, false)
	if err != nil {
		t.Fatal(err)
	}
	return report{compilers: compilers, rows: []row{
		timedRow("polybench", "a", map[string]float64{"clang": 8, "polly": 4, "polly-stripmine": 16, "polly-go": 1}),
		timedRow("other", "b", map[string]float64{"clang": 2, "polly": 8, "polly-stripmine": 4, "polly-go": 1}),
	}}
}

func TestTableHoldsRatiosAndMeans(t *testing.T) {
	rep := sampleReport(t)
	for _, want := range []string{
		"| kernel | clang | polly | polly-stripmine | polly-go | best Polly | polly-go / best Polly |",
		"| a | 8 s | 2.00 | 0.50 | 8.00 | 2.00 | 4.00 |",
		"| **geometric mean, other (1)** | 1.00 | 0.25 | 0.50 | 2.00 | 0.50 | 4.00 |",
		"| **geometric mean, all (2)** | 1.00 | 0.71 | 0.50 | 4.00 | 1.00 | 4.00 |",
	} {
		if !strings.Contains(rep.markdown(), want) {
			t.Errorf("no line %q in\n%s", want, rep.markdown())
		}
	}
}

func TestOnlyOurOwnTroubleIsAFault(t *testing.T) {
	rep := sampleReport(t)
	rep.rows[0].cells["polly"].Failure = "not compiled after 1m0s"
	if err := rep.faults(); err != nil || !strings.Contains(rep.markdown(), "| a | 8 s | failed | 0.50 | 8.00 | 0.50 |") {
		t.Errorf("a peer's failure: %v\n%s", err, rep.markdown())
	}
	rep.rows[1].cells["polly-go"].otherBits = true
	if rep.faults() == nil || !strings.Contains(rep.markdown(), "2.00 (other bits)") {
		t.Errorf("other bits go unnoticed:\n%s", rep.markdown())
	}
}

func TestChartHasABarForEachFigure(t *testing.T) {
	var chart struct {
		Bars []struct{} `xml:"g>rect"`
	}
	// Two panels, each with a kernel and a mean, in two series.
	if err := xml.Unmarshal([]byte(sampleReport(t).chart()), &chart); err != nil || len(chart.Bars) != 8 {
		t.Errorf("%d bars (%v)", len(chart.Bars), err)
	}
}

func TestRunnerBuildsAndCompares(t *testing.T) {
	var stdout, progress strings.Builder
	err := run(t.Context(), []string{"-kernels=/mvt$", "-compilers=polly-go", "-size=150", "-rounds=1", "-repeat=0"}, &stdout, &progress)
	if err != nil || !strings.Contains(stdout.String(), "| mvt |") || !strings.Contains(stdout.String(), "same bits") {
		t.Errorf("%v\n%s%s", err, &progress, &stdout)
	}
}
