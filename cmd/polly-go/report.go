package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"

	"github.com/polly-go/polly-go/internal/report"
)

// reportOptions holds the flags of polly-go report.
type reportOptions struct {
	output string
	text   bool
}

func (o *reportOptions) flagSet() *flag.FlagSet {
	f := flag.NewFlagSet("polly-go report", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.StringVar(&o.output, "o", standardStream, "write the report to `FILE` (default: stdout)")
	f.BoolVar(&o.text, "text", false, "write plain text in place of the page")
	return f
}

func reportCommand(ctx context.Context, args []string, std streams) error {
	var opts reportOptions
	dirs, err := parseInterleaved(opts.flagSet(), args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return helpCommand(ctx, []string{"report"}, std)
	case err != nil:
		return usageError{err}
	case len(dirs) != 1:
		return usageError{errors.New("expected polly-go report DIR [flags]")}
	}
	chapters, err := report.ReadChapters(dirs[0])
	if err != nil {
		return err
	}
	write := report.WritePage
	if opts.text {
		write = report.WriteText
	}
	return writeOutput(opts.output, std.out, func(w io.Writer) error { return write(w, chapters) })
}

// chapterPath makes the report directory, and returns the file in it that is the chapter's.
func chapterPath(dir string, chapter *report.Chapter) (string, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, chapter.FileName(workDir)), os.MkdirAll(dir, 0o777)
}
