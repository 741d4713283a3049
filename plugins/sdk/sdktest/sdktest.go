// Package sdktest runs a pass from a Go test.
//
// It needs the polly-go command: the one that $POLLY_GO names, or else the one in $PATH. The pass
// runs in the test's own process, so breakpoints, coverage and captured variables work.
package sdktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/plugins/internal/protocol"
	"github.com/polly-go/polly-go/plugins/sdk"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A Result is what polly-go made of a file.
type Result struct {
	// IR is the output.
	IR string
	// Log is what polly-go printed: remarks, and whatever the flags asked for.
	Log string
	// Generated is the number of SCoPs that got new code.
	Generated int
	// Counts holds the counts of all SCoPs, added up.
	Counts map[string]int64
}

// Run runs the pass on an .ll file, and ends the test if the pass fails or its result is refused.
// The flags go to polly-go; give -passes among them to set options or to run other passes too.
func Run(t testing.TB, pass sdk.Pass, file string, flags ...string) Result {
	t.Helper()
	stats := filepath.Join(t.TempDir(), "stats.json")
	args := []string{"-load-plugin=" + Plugin(t, pass), "-passes=" + pass.Name, "-strict", "-remarks", "-stats=" + stats, file}
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("POLLY_GO"), "polly-go"), append(args, flags...)...)
	var out, log strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); err != nil {
		t.Fatalf("polly-go: %v\n%s", err, &log)
	}
	result := Result{IR: out.String(), Log: log.String(), Counts: map[string]int64{}}
	if err := result.readStats(stats); err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) readStats(path string) error {
	var stats struct {
		Scops []struct {
			Generated bool
			Counts    map[string]int64
		}
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &stats)
	}
	for _, scop := range stats.Scops {
		if scop.Generated {
			r.Generated++
		}
		for key, n := range scop.Counts {
			r.Counts[key] += n
		}
	}
	return err
}

// Plugin serves the passes from this process until the test ends, and returns a path for
// -load-plugin that leads to them.
func Plugin(t testing.TB, passes ...sdk.Pass) string {
	t.Helper()
	// The test's own directory may have too long a name for a socket.
	dir, err := os.MkdirTemp("", "sdktest")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	socket, path := filepath.Join(dir, "socket"), filepath.Join(dir, "plugin")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	server := protocol.NewServer()
	pb.RegisterPluginServiceServer(server, sdk.NewService(passes...))
	go func() { _ = server.Serve(listener) }() // It ends with Stop.
	t.Cleanup(server.Stop)
	script := fmt.Sprintf("#!/bin/sh\ncat <<'END'\n1|%d|unix|%s|grpc\nEND\nexec sleep 86400\n", protocol.Version, socket)
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
