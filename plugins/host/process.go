package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/protocol"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A process is one running plugin.
type process struct {
	host    *Host
	path    string
	file    os.FileInfo
	cmd     *exec.Cmd
	client  *plugin.Client
	service pb.PluginServiceClient
	stderr  tail
	// timeout limits each run of a pass.
	timeout time.Duration
}

// start runs a plugin and returns its passes.
func (h *Host) start(ctx context.Context, timeout time.Duration, path string, args ...string) ([]*remote, error) {
	p, err := h.newProcess(path, args)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("plugin %s: %w", path, err)
	}
	p.timeout = timeout
	ctx, cancel := context.WithTimeout(ctx, h.config.StartTimeout)
	defer cancel()
	var reply *pb.DescribeResponse
	if err = p.connect(); err == nil {
		reply, err = p.service.Describe(ctx, &pb.DescribeRequest{})
	}
	if err == nil {
		err = validate(reply.GetPasses())
	} else if deadline, _ := ctx.Deadline(); time.Now().After(deadline) {
		err = fmt.Errorf("it did not start within %v", h.config.StartTimeout)
	}
	if err != nil {
		return nil, p.broken(err)
	}
	var passes []*remote
	for _, pass := range reply.GetPasses() {
		passes = append(passes, &remote{pass, p})
	}
	return passes, nil
}

func (h *Host) newProcess(path string, args []string) (*process, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !isExecutable(file) {
		return nil, errors.New("not an executable file")
	}
	// A bare name must not be looked up in $PATH.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if h.group == nil {
		if h.group, err = newGroup(); err != nil {
			return nil, err
		}
		if h.services, err = newServices(filepath.Join(h.group.dir, "host")); err != nil {
			return nil, err
		}
	}
	p := &process{host: h, path: path, file: file, cmd: h.group.command(absolute, args)}
	output := io.MultiWriter(&p.stderr, h.config.Stderr)
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: protocol.Handshake(), Plugins: protocol.Set(nil), AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd: p.cmd, SkipHostEnv: true, StartTimeout: h.config.StartTimeout, GRPCDialOptions: protocol.DialOptions(),
		Logger: hclog.NewNullLogger(), Stderr: output, SyncStdout: output, SyncStderr: output,
	})
	h.processes = append(h.processes, p)
	return p, nil
}

func (p *process) connect() error {
	address, err := p.client.Start()
	if err != nil {
		return explainHandshake(err)
	}
	if address == nil || address.Network() != "unix" {
		return errors.New("it must listen on a Unix socket")
	}
	client, err := p.client.Client()
	if err != nil {
		return err
	}
	service, err := client.Dispense(protocol.Name)
	p.service, _ = service.(pb.PluginServiceClient)
	return err
}

// explainHandshake rewords go-plugin's errors, which are untyped and give advice about other things.
func explainHandshake(err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	line, rubbish := strings.CutPrefix(first, "Unrecognized remote plugin message: ")
	switch {
	case rubbish && line != "":
		return fmt.Errorf("it printed %.100q instead of the handshake", line)
	case rubbish, strings.HasPrefix(first, "plugin exited"):
		return errors.New("it ended before the handshake")
	case strings.Contains(strings.ToLower(first), "incompatible"):
		return fmt.Errorf("it speaks another version of the protocol than %d: %s", protocol.Version, first)
	}
	return errors.New(first)
}

// run makes one call. An error is the pass's own unless it wraps [pipeline.ErrFatal].
func (p *process) run(ctx context.Context, request *pb.RunRequest) (*pb.Unit, error) {
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	reply, err := p.service.Run(limited, request)
	if err == nil || ctx.Err() != nil {
		return reply.GetUnit(), ctx.Err()
	}
	call := fmt.Sprintf("the pass %s on %s", request.GetPassName(), request.GetUnit().GetName())
	deadline, _ := limited.Deadline()
	switch code := status.Code(err); {
	case time.Now().After(deadline):
		return nil, p.broken(fmt.Errorf("%s gave no answer within %v (-plugin-timeout)", call, p.timeout))
	case code == codes.Unavailable, code == codes.Canceled:
		return nil, p.broken(fmt.Errorf("it crashed in %s", call))
	case code == codes.Internal, code == codes.Unimplemented:
		return nil, p.broken(fmt.Errorf("%s broke the protocol: %s", call, status.Convert(err).Message()))
	}
	return nil, errors.New(status.Convert(err).Message())
}

// broken ends all plugins and returns the error that ends the run.
func (p *process) broken(cause error) error {
	h := p.host
	h.faultOnce.Do(func() {
		h.group.kill()
		text := fmt.Sprintf("plugin %s: %v", p.path, cause)
		if p.reap() && p.cmd.ProcessState != nil && p.cmd.ProcessState.Exited() {
			text += fmt.Sprintf(" (%v)", p.cmd.ProcessState)
		}
		if lines := p.stderr.lastLines(); len(lines) > 0 {
			text += "; it last printed:\n  " + strings.Join(lines, "\n  ")
		}
		h.fault = fault(text)
	})
	return h.fault
}

// reap waits for a plugin that was killed, and reports whether it has gone. That includes the end
// of its output, which a child that left the group could put off for ever.
func (p *process) reap() bool {
	for deadline := time.Now().Add(time.Second); !p.client.Exited(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	// Kill closes the connection; without one it would first dial whatever the plugin has named.
	if p.service != nil {
		p.client.Kill()
	}
	return true
}

// A fault is the error of a broken plugin.
type fault string

func (f fault) Error() string { return string(f) }

func (fault) Unwrap() error { return pipeline.ErrFatal }

// A tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	bytes []byte
}

const (
	tailBytes = 4096
	tailLines = 10
)

func (t *tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(0, len(t.bytes)-tailBytes):]
	return len(p), nil
}

func (t *tail) lastLines() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.FieldsFunc(string(t.bytes), func(r rune) bool { return r == '\n' })
	return lines[max(0, len(lines)-tailLines):]
}
