package toolchain

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Output is what a command printed.
type Output struct {
	Stdout, Stderr string
}

// Run runs a command to its end. An error holds the command line and what it wrote to stderr.
func Run(ctx context.Context, name string, args ...string) (Output, error) {
	return Capture(exec.CommandContext(ctx, name, args...))
}

// Capture is [Run] for a command that the caller has set up.
func Capture(cmd *exec.Cmd) (Output, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // a child of a killed command may hold the pipes open
	err := cmd.Run()
	out := Output{Stdout: stdout.String(), Stderr: stderr.String()}
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%s", cmd, err, out.Stderr)
	}
	return out, nil
}
