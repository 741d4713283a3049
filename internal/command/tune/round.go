package tune

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/profile"
)

const (
	// flagsVariable is where the wrapper finds its flags.
	flagsVariable = "POLLY_GO_FLAGS"
	// A build is run at least leastRuns times, and short ones up to mostRuns for their share of the time.
	leastRuns, mostRuns = 3, 9
	runsShareOfTime     = 25
)

// A round is one build, with the profile of each of its runs.
type round struct {
	// dir holds the first of those.
	dir  string
	runs []*profile.Profile
}

func (t *tuner) path(name string) string { return filepath.Join(t.scratch, name) }

// round builds with some flags and runs the result several times.
func (t *tuner) round(ctx context.Context, title string, flags ...string) (*round, error) {
	t.builds++
	start, written := time.Now(), t.path("profile")
	defer func() { t.longest = max(t.longest, time.Since(start)) }()
	fmt.Fprintf(t.Progress, "polly-go tune: build %d: %s\n", t.builds, title)
	words := os.Getenv(flagsVariable)
	for _, flag := range append(flags, "-profile-generate="+written) {
		words += " " + strconv.Quote(flag)
	}
	environment := append(os.Environ(), flagsVariable+"="+words)
	if err := shell(ctx, "build", t.Build, environment); err != nil {
		return nil, err
	}
	r, began := &round{dir: t.path(fmt.Sprint("profile.", t.builds))}, time.Now()
	for len(r.runs) < leastRuns || len(r.runs) < mostRuns && time.Since(began) < t.Time/runsShareOfTime {
		// A build may run some of its own programs.
		if err := os.RemoveAll(profile.Path(written)); err != nil {
			return nil, err
		}
		if err := shell(ctx, "run", t.Run, environment); err != nil {
			return nil, err
		}
		p, err := profile.Read(written)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("the run made no profile: the build command must build from clean, with optimization, through the wrapper")
		}
		if err == nil && len(r.runs) == 0 {
			err = os.CopyFS(r.dir, os.DirFS(written))
		}
		if err != nil {
			return nil, err
		}
		r.runs = append(r.runs, p)
	}
	return r, nil
}

// timesOf returns the time of a nest in each run that has it.
func (r *round) timesOf(key profile.Key) []time.Duration {
	var times []time.Duration
	for _, p := range r.runs {
		for _, n := range p.Nests {
			if n.Key == key {
				times = append(times, time.Duration(n.Nanoseconds))
			}
		}
	}
	return times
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
