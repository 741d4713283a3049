package main

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"

	"github.com/polly-go/polly-go/internal/report"
)

// reportCommand carries out polly-go report DIR [-o FILE].
func reportCommand(args []string, std streams) error {
	flags := flag.NewFlagSet("polly-go report", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	output := flags.String("o", standardStream, "")
	dirs, err := parseInterleaved(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, err = io.WriteString(std.out, helpText())
		return err
	case err != nil:
		return usageError{err}
	case len(dirs) != 1:
		return usageError{errors.New("expected polly-go report DIR [-o FILE]")}
	}
	chapters, err := report.ReadChapters(dirs[0])
	if err != nil {
		return err
	}
	return writeOutput(*output, std.out, func(w io.Writer) error { return report.WritePage(w, chapters) })
}

// chapterPath makes the report directory, and returns the file in it that is the chapter's.
func chapterPath(dir string, chapter *report.Chapter) (string, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, chapter.FileName(workDir)), os.MkdirAll(dir, 0o777)
}
