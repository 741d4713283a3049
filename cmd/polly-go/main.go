// Command polly-go optimizes the loop nests of an LLVM IR file. Run polly-go -help, or see docs/cli.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/polly-go/polly-go/internal/command/driver"
	"github.com/polly-go/polly-go/plugins/host"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// streams are the standard input, output and error of a run.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// A usageError is a fault in the command line.
type usageError struct{ error }

func main() {
	// A run is short and its heap small, so time matters more than memory.
	debug.SetGCPercent(400)
	if passes := passesToServe(os.Args); passes != nil {
		host.Serve(passes)
		return
	}
	if wrapper, ok := driver.Select(os.Args); ok {
		os.Exit(wrapper.Run(inspectWrapperFlags))
	}
	os.Exit(run(context.Background(), os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

// run carries out one command line and returns the exit status.
func run(ctx context.Context, args []string, std streams) int {
	err := execute(ctx, args, std)
	if err == nil {
		return exitDone
	}
	fmt.Fprintf(std.err, "polly-go: %v\n", err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintln(std.err, "Run polly-go help for the usage.")
		return exitUsage
	}
	return exitFailed
}

func execute(ctx context.Context, args []string, std streams) error {
	if len(args) > 0 {
		if c, ok := findCommand(args[0]); ok && c.run != nil {
			return c.run(ctx, args[1:], std)
		}
	}
	opts, err := parseFlags(args)
	if err != nil {
		return usageError{err}
	}
	switch {
	case opts.help:
		_, err = io.WriteString(std.out, helpText())
	case opts.version:
		_, err = fmt.Fprintln(std.out, "polly-go", versionText())
	case opts.listPasses:
		err = listPasses(ctx, opts, std.out)
	default:
		err = optimize(ctx, opts, std)
	}
	return err
}
