package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// linkPrefix starts the name of each link to polly-go; the rest names a command.
const linkPrefix = "polly-go-"

// A session is the state of one call of the wrapper.
type session struct {
	options
	self    string    // polly-go's executable
	dir     string    // for temporary files; empty until one is needed
	log     io.Writer // for remarks and warnings
	inspect Inspector
	// lendsFiles says that the compiler's arguments name files in dir.
	lendsFiles bool
}

func newSession(inspect Inspector) (*session, error) {
	self, err := os.Executable()
	return &session{self: self, log: os.Stderr, inspect: inspect}, err
}

func (s *session) close() {
	if s.dir != "" {
		os.RemoveAll(s.dir)
	}
}

// tolerate turns a failure of polly-go's into a warning, unless the user asked for -strict.
func (s *session) tolerate(err error) error {
	if s.isSet("strict") {
		return err
	}
	fmt.Fprintln(s.log, "polly-go: warning: not optimized:", err)
	return nil
}

// tempDir returns a new directory that lasts as long as the session.
func (s *session) tempDir() (string, error) {
	if s.dir != "" {
		return os.MkdirTemp(s.dir, "")
	}
	dir, err := os.MkdirTemp("", linkPrefix)
	s.dir = dir
	return dir, err
}

// link returns a path under which polly-go runs the named command, for programs that take only one
// word. An installation need not have the links.
func (s *session) link(command string) (string, error) {
	dir, err := s.tempDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, linkPrefix+command)
	return path, os.Symlink(s.self, path)
}

// handOver replaces polly-go with the command, unless there will be files to remove after it.
func (s *session) handOver(ctx context.Context, argv []string) error {
	if s.lendsFiles {
		return runAttached(command(ctx, argv))
	}
	path, err := exec.LookPath(argv[0])
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	s.close()
	return fmt.Errorf("%s: %w", path, syscall.Exec(path, argv, os.Environ()))
}

// readStdin reads standard input to its end, unless a signal comes first.
func readStdin(ctx context.Context) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(os.Stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// command prepares argv to run with the given additions to the environment.
func command(ctx context.Context, argv []string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	// Unlike SIGKILL, this lets a compiler remove what it has half written.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// runAttached runs cmd on polly-go's own streams; its failure is an exitStatus.
func runAttached(cmd *exec.Cmd) error {
	if cmd.Stdin == nil {
		cmd.Stdin = os.Stdin
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	err := cmd.Run()
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalStatus(status.Signal())
	}
	return exitStatus(exit.ExitCode())
}

// An output is what programs wrote, held back until it is known to count.
type output struct{ stdout, stderr []byte }

func (o *output) add(more output) {
	o.stdout = append(o.stdout, more.stdout...)
	o.stderr = append(o.stderr, more.stderr...)
}

func (o output) show() error {
	os.Stderr.Write(o.stderr)
	if len(o.stdout) == 0 {
		return nil
	}
	_, err := os.Stdout.Write(o.stdout)
	return err
}

// capture runs cmd and returns what it wrote. An error quotes the start of its stderr.
func capture(cmd *exec.Cmd) (output, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("%s: %w%s", filepath.Base(cmd.Args[0]), err, excerpt(stderr.String()))
	}
	return output{stdout.Bytes(), stderr.Bytes()}, err
}

// excerpt indents the first lines of text; a stack trace would bury the rest of a build's log.
func excerpt(text string) string {
	const maxLines = 6
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	var b strings.Builder
	for _, line := range lines[:min(len(lines), maxLines)] {
		b.WriteString("\n    " + line)
	}
	return b.String()
}

// ask returns the standard output of a short command.
func ask(ctx context.Context, argv ...string) (string, error) {
	out, err := capture(command(ctx, argv))
	return strings.TrimSpace(string(out.stdout)), err
}
