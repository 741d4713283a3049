package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/command/report"
)

// reportOptions holds the flags of polly-go report.
type reportOptions struct {
	output, profile string
	text            bool
}

func (o *reportOptions) flagSet() *flag.FlagSet {
	f := flag.NewFlagSet("polly-go report", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.StringVar(&o.output, "o", standardStream, "write the report to `FILE` (default: stdout)")
	f.StringVar(&o.profile, "profile", "", "open with where the time goes by the profile in `DIR` (default: one that is found)")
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
	case len(dirs) == 0:
		return usageError{errors.New("expected polly-go report DIR [flags]")}
	}
	build, err := readBuild(dirs, opts.profile, std)
	if err != nil {
		return err
	}
	write := report.WritePage
	if opts.text {
		write = report.WriteText
	}
	return writeOutput(opts.output, std.out, func(w io.Writer) error { return write(w, build) })
}

// readBuild reads the findings in some directories. Unless a profile is named, it takes the first that
// is among them, or that the build made or used.
func readBuild(dirs []string, named string, std streams) (build report.Build, err error) {
	candidates := slices.Clone(dirs)
	for _, dir := range dirs {
		chapters, err := report.ReadChapters(dir)
		if err != nil {
			return build, err
		}
		for _, c := range chapters {
			build.Chapters, candidates = append(build.Chapters, c), append(candidates, c.ProfileDir)
		}
	}
	if i := slices.IndexFunc(candidates, profile.Exists); i >= 0 || named != "" {
		if build.Profile, err = profile.Read(cmp.Or(named, candidates[max(i, 0)])); err != nil {
			return build, err
		}
		for _, warning := range build.Profile.Warnings {
			fmt.Fprintln(std.err, "polly-go: warning:", warning)
		}
	} else if build.Chapters == nil {
		return build, fmt.Errorf("%s holds no findings; build with -fpolly-go-report-dir=%[1]s first", dirs[0])
	}
	return build, nil
}

// chapterPath makes the report directory, and returns the file in it that is the chapter's.
func chapterPath(dir string, chapter *report.Chapter) (string, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, chapter.FileName(workDir)), os.MkdirAll(dir, 0o777)
}
