package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/command/tune"
)

// tuneOptions holds the flags of polly-go tune.
type tuneOptions tune.Options

func (o *tuneOptions) flagSet() *flag.FlagSet {
	f := flag.NewFlagSet("polly-go tune", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.StringVar(&o.Plans, "plans", "", "write the winners to `DIR`")
	f.StringVar(&o.Build, "build", "", "the shell command `CMD` that builds from clean, through the wrapper")
	f.StringVar(&o.Run, "run", "", "the shell command `CMD` that runs a typical workload")
	f.DurationVar(&o.Time, "time", 5*time.Minute, "stop after `DURATION` (default: 5m)")
	return f
}

func tuneCommand(ctx context.Context, args []string, std streams) error {
	opts := tuneOptions{Progress: std.err, Table: std.out}
	operands, err := parseInterleaved(opts.flagSet(), args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return helpCommand(ctx, []string{"tune"}, std)
	case err != nil:
		return usageError{err}
	case len(operands) > 0 || opts.Plans == "" || opts.Build == "" || opts.Run == "" || opts.Time <= 0:
		return usageError{errors.New("expected polly-go tune -plans=DIR -build=CMD -run=CMD [-time=DURATION]")}
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return tune.Run(ctx, tune.Options(opts))
}
