// Command fuzz looks for programs that polly-go changes the results of, or fails on.
//
// It generates programs from seeds, runs each with and without polly-go under a random setting, and
// shrinks what differs to one small source file, which -replay runs again. It exits with status 1 if it
// found a defect.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// options holds the command line.
type options struct {
	seed            uint64
	programs, batch int
	maxDefects      int
	subjects        []subject
	shapes          []string
	duration        time.Duration
	csmith, print   bool
	passes          string
	shrinkFor       time.Duration
	replay          string
	pollyGo, out    string
}

func parseOptions(args []string) options {
	var o options
	flags := flag.NewFlagSet("fuzz", flag.ExitOnError)
	flags.Uint64Var(&o.seed, "seed", 1, "the first `seed`")
	flags.IntVar(&o.programs, "n", 1000, "stop after this many `programs`")
	flags.DurationVar(&o.duration, "time", 0, "start no batch after this much `time`")
	o.subjects = allSubjects()
	flags.Func("write", "take turns among this `list` (default nests,c,c++,fortran,rust)", func(list string) (err error) {
		o.subjects, err = parseSubjects(list)
		return err
	})
	flags.Func("shapes", "write only this `list` of shapes: "+strings.Join(loopgen.ShapeNames(), ","), func(list string) error {
		o.shapes = strings.Split(list, ",")
		if i := slices.IndexFunc(o.shapes, func(name string) bool { return !slices.Contains(loopgen.ShapeNames(), name) }); i >= 0 {
			return fmt.Errorf("no shape is called %q", o.shapes[i])
		}
		return nil
	})
	flags.IntVar(&o.batch, "batch", 32, "compile this many `programs` in one file, under one setting")
	flags.IntVar(&o.maxDefects, "defects", 1, "stop after this `many` defects")
	flags.BoolVar(&o.csmith, "csmith", false, "take the programs from Csmith; they are not shrunk")
	flags.BoolVar(&o.print, "print", false, "print the first batch of programs, and run nothing")
	flags.StringVar(&o.passes, "passes", "", "always use this `pipeline`, or with \"default\" no flags at all")
	flags.DurationVar(&o.shrinkFor, "shrink", 2*time.Minute, "the most `time` to spend on shrinking a defect")
	flags.StringVar(&o.replay, "replay", "", "run just this shrunk `file`")
	flags.StringVar(&o.pollyGo, "polly-go", "", "the `program` to test (default: built from this checkout)")
	flags.StringVar(&o.out, "out", "build/fuzz", "keep the files of each defect under this `directory`")
	_ = flags.Parse(args) // exits on an error
	return o
}

// generate returns the batch of programs that starts at a seed.
func (o options) generate(seed uint64, language toolchain.Language) (programs []*loopgen.Program) {
	for i := range uint64(o.batch) {
		programs = append(programs, loopgen.Generate(seed+i, language, o.shapes...))
	}
	return programs
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, parseOptions(os.Args[1:]), os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "fuzz:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, log io.Writer) error {
	if o.batch < 1 {
		return errors.New("-batch must be positive")
	}
	if o.print {
		_, err := io.WriteString(log, loopgen.Print(o.generate(o.seed, o.subjects[0].language)).Source)
		return err
	}
	if o.pollyGo == "" {
		root, err := toolchain.Root(ctx)
		if err != nil {
			return err
		}
		if o.pollyGo, err = toolchain.BuildCommand(ctx, root, "cmd/polly-go"); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "polly-go-fuzz")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	l, err := newLab(ctx, dir, o.pollyGo)
	if err != nil {
		return err
	}
	if o.replay != "" {
		return replayFile(ctx, l, o.replay, log)
	}

	h := newHunt(o, l, log)
	if err := h.run(ctx); err != nil {
		return err
	}
	if all := h.total(); len(all.defects) > 0 {
		return errors.New(all.String())
	}
	return nil
}

func replayFile(ctx context.Context, l *lab, path string, log io.Writer) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	result, err := l.replay(ctx, string(source))
	if err != nil {
		return err
	}
	if result.defect != none {
		return errors.New(result.detail)
	}
	_, err = fmt.Fprintf(log, "same bits; generated code ran: %v\n", result.optimized)
	return err
}
