package tune

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/profile"
)

const (
	// flagsVariable is where the wrapper finds its flags.
	flagsVariable = "POLLY_GO_FLAGS"
	// profileDir is where each run leaves its profile.
	profileDir = "profile"
)

func (t *tuner) path(name string) string { return filepath.Join(t.scratch, name) }

// build builds with probes and some flags, and returns how long that took.
func (t *tuner) build(ctx context.Context, title string, flags ...string) (time.Duration, error) {
	t.builds++
	fmt.Fprintf(t.Progress, "polly-go tune: build %d: %s\n", t.builds, title)
	words, start := os.Getenv(flagsVariable), time.Now()
	for _, flag := range append(flags, "-profile-generate="+t.path(profileDir)) {
		words += " " + strconv.Quote(flag)
	}
	t.environment = append(os.Environ(), flagsVariable+"="+words)
	err := shell(ctx, "build", t.Build, t.environment)
	return time.Since(start), err
}

// run runs one variant of the last build, and returns its profile.
func (t *tuner) run(ctx context.Context, variant int) (*profile.Profile, error) {
	// A build may run some of its own programs.
	if err := os.RemoveAll(profile.Path(t.path(profileDir))); err != nil {
		return nil, err
	}
	choice := fmt.Sprintf("%s=%c", profile.VariantVariable, profile.VariantLetter(variant))
	if err := shell(ctx, "run", t.Run, append(slices.Clip(t.environment), choice)); err != nil {
		return nil, err
	}
	p, err := profile.Read(t.path(profileDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the run made no profile: the build command must build from clean, with optimization, through the wrapper")
	}
	return p, err
}

// shell runs a command, and shows its output only if it fails. When ctx ends, so does all that it started.
func shell(ctx context.Context, role, command string, environment []string) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = environment, &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("the %s command failed (%w): %s\n%s", role, err, command, output)
	}
	return nil
}
