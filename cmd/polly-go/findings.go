package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/command/report"
	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// findings prints what the pipeline reports as it goes, and gathers what goes into files.
type findings struct {
	opts        *options
	std         streams
	diagnostics *report.Diagnostics
	stats       *report.Stats
	times       report.Times
	chapter     *report.Chapter
	remarks     []remark.Remark
	// firstFailed is the first function in which a pass failed.
	firstFailed *pipeline.Result
}

func newFindings(opts *options, module *ir.Module, std streams) *findings {
	return &findings{
		opts: opts, std: std, stats: report.NewStats(), times: report.Times{},
		chapter:     report.NewChapter(module.SourceFile, module.Name),
		diagnostics: report.NewDiagnostics(module.Name, wantsColour(std.err)),
	}
}

func wantsColour(w io.Writer) bool {
	if os.Getenv("CLICOLOR_FORCE") == "1" {
		return true
	}
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (f *findings) add(result *pipeline.Result) {
	f.times.Add(result.Times)
	if f.opts.remarksYAML != "" {
		f.remarks = append(f.remarks, result.Remarks...)
	}
	var d *digest.Digest
	if f.opts.wantsPage() || f.opts.remarks != noRemarks {
		d = digest.New(result, f.opts.SystemDirs)
	}
	if f.opts.wantsPage() {
		start := time.Now()
		result.Failures = append(result.Failures, f.chapter.Add(d, result.Failures)...)
		f.times["report"] += time.Since(start)
	}
	f.stats.Add(result)
	if f.firstFailed == nil && len(result.Failures) > 0 {
		f.firstFailed = result
	}
	if text := result.Log + f.messages(result, d); text != "" {
		fmt.Fprint(f.std.err, text)
	}
}

func (f *findings) messages(result *pipeline.Result, d *digest.Digest) string {
	var out strings.Builder
	if f.opts.remarks != noRemarks {
		out.WriteString(f.remarksOn(result, d))
	}
	severity := "warning"
	if f.opts.strict {
		severity = "error"
	}
	for _, failure := range result.Failures {
		out.WriteString(f.diagnostics.Failure(failure, severity))
	}
	return out.String()
}

func (f *findings) remarksOn(result *pipeline.Result, d *digest.Digest) string {
	var out strings.Builder
	// Whoever names passes or brings them wants to hear from each.
	if f.opts.remarks == allRemarks || f.opts.Passes != nil || len(f.opts.pluginPaths()) > 0 {
		for _, r := range result.Remarks {
			out.WriteString(f.diagnostics.Remark(d.PlaceOf(r.Location), r))
		}
		return out.String()
	}
	for _, finding := range d.Findings() {
		if !finding.Library {
			out.WriteString(f.diagnostics.Finding(finding))
		}
	}
	return out.String()
}

// write writes the files that were asked for. Under -strict it returns an error if a pass failed.
func (f *findings) write() error {
	type file struct {
		path  string
		write func(io.Writer) error
	}
	files := []file{
		{f.opts.stats, f.stats.Write},
		{f.opts.remarksYAML, func(w io.Writer) error { return report.WriteYAML(w, f.remarks) }},
		{f.opts.report, func(w io.Writer) error {
			return report.WritePage(w, report.Build{Chapters: []*report.Chapter{f.chapter}})
		}},
	}
	if f.opts.reportDir != "" {
		path, err := chapterPath(f.opts.reportDir, f.chapter)
		if dir := cmp.Or(f.opts.ProfileDir, f.opts.Profile); dir != "" && err == nil {
			f.chapter.ProfileDir, err = filepath.Abs(dir)
		}
		if err != nil {
			return err
		}
		files = append(files, file{path, f.chapter.Write})
	}
	if f.firstFailed != nil {
		files = append(files, file{f.opts.reproducer, func(w io.Writer) error { return writeReproducer(w, f.firstFailed, f.opts) }})
	}
	for _, file := range files {
		if file.path == "" {
			continue
		}
		if err := writeOutput(file.path, f.std.out, file.write); err != nil {
			return err
		}
	}
	return f.concludeFailures()
}

func (f *findings) concludeFailures() error {
	if f.firstFailed == nil {
		return nil
	}
	advice := "-reproducer=FILE writes what a bug report needs"
	if f.opts.reproducer != "" {
		advice = "please attach " + f.opts.reproducer + " to a bug report"
	}
	if f.opts.strict {
		return fmt.Errorf("a pass failed, so -strict writes no output; %s", advice)
	}
	fmt.Fprintf(f.std.err, "polly-go: note: where a pass failed, the code stays as it was; %s\n", advice)
	return nil
}
