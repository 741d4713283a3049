package host

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A group is the process group that all plugins join, and the private directory of their sockets.
//
// Its leader is a shell that waits for the end of a pipe from the host, then removes the directory
// and kills the group. The pipe ends even if the host is killed, and this asks nothing of a plugin,
// so it holds for one that is frozen, is written in any language, or has children.
type group struct {
	dir      string
	leader   *exec.Cmd
	lifeline io.Closer
}

const (
	shell        = "/bin/sh"
	leaderScript = `trap '' HUP INT TERM; read -r _; command -p rm -rf -- "$1"; kill -s KILL 0`
	// maxTempDir leaves room for a directory and a socket within the 104 bytes of a socket's address.
	maxTempDir = 56
)

func newGroup() (*group, error) {
	parent := os.TempDir()
	if len(parent) > maxTempDir || parent[0] != '/' {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "polly-go-")
	if err != nil {
		return nil, err
	}
	g := &group{dir: dir, leader: exec.Command(shell, "-c", leaderScript, "polly-go-plugins", dir)}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = g.leader.StdinPipe(); err == nil {
		err = g.leader.Start()
	}
	if err != nil {
		os.Remove(dir)
		return nil, err
	}
	return g, nil
}

// command returns the command for a plugin. It goes through the shell because go-plugin would hand
// it the host's stdin, where the IR may be waiting.
func (g *group) command(path string, args []string) *exec.Cmd {
	cmd := exec.Command(shell, append([]string{"-c", `exec "$0" "$@" </dev/null`, path}, args...)...)
	cmd.Env = append(os.Environ(), "PLUGIN_UNIX_SOCKET_DIR="+g.dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	return cmd
}

// kill ends all members. The leader is reaped only by end, so the number still means this group.
func (g *group) kill() {
	os.RemoveAll(g.dir)
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
}

func (g *group) end() {
	g.kill()
	g.lifeline.Close()
	_ = g.leader.Wait() // It was killed.
}
