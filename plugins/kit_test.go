package plugins_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// kernels returns a kit and the IR of testdata/kernels.c.
func kernels(t testing.TB) (*testkit.Kit, string) {
	k := testkit.New(t)
	return k, k.IR("testdata/kernels.c", testkit.Light, "-fno-discard-value-names")
}

// An outcome is how one run of polly-go ended.
type outcome struct {
	t              testing.TB
	stdout, stderr string
	status         int
	// cpu includes the time of plugins.
	cpu time.Duration
}

func pollyGo(t testing.TB, args ...string) outcome {
	t.Helper()
	return finish(t, exec.Command(testkit.PollyGo(t), args...))
}

func finish(t testing.TB, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{t, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

// expect checks the exit status, and that stderr matches each pattern.
func (o outcome) expect(status int, patterns ...string) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("the exit status is %d, want %d\n%s", o.status, status, o.stderr[max(0, len(o.stderr)-2000):])
	}
	matches(o.t, o.stderr, patterns...)
	return o
}

func matches(t testing.TB, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

// script writes an executable shell script and returns its path.
func script(t testing.TB, k *testkit.Kit, name, body string) string {
	path := k.File(name, "#!/bin/sh\n"+body+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}
