package toolchain

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// Root returns the root of the module that holds the working directory.
func Root(ctx context.Context) (string, error) {
	out, err := Run(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	return strings.TrimSpace(out.Stdout), err
}

// BuildCommand builds a main package of the module at root, such as "cmd/polly-go", into build/bin
// and returns the program's path. Several processes may call it at once.
func BuildCommand(ctx context.Context, root, pkg string) (string, error) {
	path := filepath.Join(root, "build", "bin", filepath.Base(pkg))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", path, "./"+pkg)
	cmd.Dir = root
	_, err = Capture(cmd)
	return path, err
}

// Stats is the file that -stats writes.
type Stats struct {
	Scops    []ScopStats
	Rejected []Rejection
	Failed   []Failure
}

// ScopStats describes one SCoP.
type ScopStats struct {
	Function, Location string
	Depth, Statements  int
	Generated          bool
	Counts             map[string]int
}

// A Rejection is a loop that is in no SCoP.
type Rejection struct {
	Function, Location, Reason string
}

// A Failure is a pass that failed on a function.
type Failure struct {
	Function, Pass, Error string
}

// ReadStats reads the file that -stats wrote.
func ReadStats(path string) (Stats, error) {
	var stats Stats
	data, err := os.ReadFile(path)
	if err != nil {
		return stats, err
	}
	if err := json.Unmarshal(data, &stats); err != nil {
		return stats, fmt.Errorf("%s: %w", path, err)
	}
	return stats, nil
}

// In returns the SCoPs of a function.
func (s Stats) In(function string) []ScopStats {
	var scops []ScopStats
	for _, scop := range s.Scops {
		if scop.Function == function {
			scops = append(scops, scop)
		}
	}
	return scops
}

// Runs counts how often generated code and its fallback ran.
type Runs struct {
	Optimized, Original int
}

// ParseRuns reads the stderr of a program built with -instrument, and sums the counts by function.
func ParseRuns(stderr string) map[string]Runs {
	runs := map[string]Runs{}
	line := regexp.MustCompile(`(?m)^polly-go: (.+) optimized=(\d+) original=(\d+)$`)
	for _, match := range line.FindAllStringSubmatch(stderr, -1) {
		optimized, _ := strconv.Atoi(match[2])
		original, _ := strconv.Atoi(match[3])
		sum := runs[match[1]]
		runs[match[1]] = Runs{sum.Optimized + optimized, sum.Original + original}
	}
	return runs
}
