package plugins_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/plugins/host"
	"github.com/polly-go/polly-go/plugins/sdk"
)

const serveVariable = "SERVE_TEST_PASSES"

// TestMain lets the test binary be a plugin too.
func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) == "" {
		os.Exit(m.Run())
	}
	pass := func(name string, work func()) sdk.Pass {
		return sdk.Pass{Name: name, Doc: "a test pass", Func: func(*sdk.Func) error { work(); return nil }}
	}
	sdk.Serve(
		pass("idle", func() {}),
		pass("crash", func() { fmt.Fprintln(os.Stderr, "last words"); os.Exit(3) }),
		pass("freeze", func() {
			fmt.Fprintln(os.Stderr, "freezing")
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
			time.Sleep(time.Hour)
		}),
		pass("hang", func() { fmt.Fprintln(os.Stderr, "hanging"); time.Sleep(time.Hour) }),
	)
}

// testPlugin returns a plugin that runs the shell commands first, and then serves the passes of TestMain.
func testPlugin(t testing.TB, k *testkit.Kit, first string) string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return script(t, k, "plugin", fmt.Sprintf("%s\n%s=1 exec '%s'", first, serveVariable, self))
}

const plainFunction = "define void @f() {\nentry:\n  ret void\n}\n"

func TestBrokenPlugins(t *testing.T) {
	k := testkit.New(t)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	in, good := k.File("in.ll", plainFunction), testPlugin(t, k, "")
	for name, test := range map[string]struct{ plugin, pass, want string }{
		"missing":        {filepath.Join(k.Dir, "none"), "idle", "no such file"},
		"not executable": {in, "idle", "not an executable file"},
		"exits":          {script(t, k, "exits", "echo no licence >&2; exit 7"), "idle", `ended before the handshake \(exit status 7\); it last printed:\n  no licence`},
		"rubbish":        {script(t, k, "rubbish", "echo why >&2; echo hello; sleep 60"), "idle", `(?s)printed "hello" instead of the handshake.*why`},
		"version":        {script(t, k, "version", `echo "1|2|unix|$PLUGIN_UNIX_SOCKET_DIR/s|grpc"; sleep 60`), "idle", "another version"},
		"tcp":            {script(t, k, "tcp", "echo '1|1|tcp|"+listener.Addr().String()+"|grpc'; sleep 60"), "idle", "must listen on a Unix socket"},
		"deaf":           {script(t, k, "deaf", `echo "1|1|unix|$PLUGIN_UNIX_SOCKET_DIR/s|grpc"; sleep 60`), "idle", "no such file"},
		"crash":          {good, "crash", `crashed in the pass crash on f.*it last printed:\n  last words`},
		"hang":           {good, "hang", `no answer within 500ms.*\n  hanging`},
		"freeze":         {good, "freeze", `no answer within 500ms.*\n  freezing`},
	} {
		t.Run(name, func(t *testing.T) {
			out := k.File("out.ll", "as it was")
			flags := []string{"-load-plugin=" + test.plugin, "-passes=" + test.pass, in, "-o", out}
			if test.pass != "crash" {
				flags = append(flags, "-plugin-timeout=500ms")
			}
			pollyGo(t, flags...).expect(1, "polly-go: plugin "+regexp.QuoteMeta(test.plugin)+": ", test.want)
			if got := k.Read(out); got != "as it was" {
				t.Errorf("the output is now %q", got)
			}
		})
	}
	_ = listener.SetDeadline(time.Now().Add(10 * time.Millisecond))
	if conn, err := listener.Accept(); err == nil {
		conn.Close()
		t.Error("polly-go dialled the TCP address")
	}
}

func TestPluginThatNeverStarts(t *testing.T) {
	h := host.New(host.Config{StartTimeout: 500 * time.Millisecond, Stderr: io.Discard})
	defer h.Close()
	err := h.Load(t.Context(), &host.Table{}, script(t, testkit.New(t), "slow", "echo warming up >&2; sleep 60"))
	matches(t, fmt.Sprint(err), `slow: it did not start within 500ms.*\n  warming up`)
}

// The plugin and a child of its own hold a pipe open, so its end shows that both are gone.
func TestNothingOutlivesTheHost(t *testing.T) {
	for pass, signal := range map[string]syscall.Signal{"idle": 0, "hang": syscall.SIGINT, "freeze": syscall.SIGKILL} {
		t.Run(pass, func(t *testing.T) {
			k := testkit.New(t)
			pipe := filepath.Join(k.Dir, "pipe")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			plugin := testPlugin(t, k, "exec 5>'"+pipe+"'; sleep 600 & echo \"$PLUGIN_UNIX_SOCKET_DIR\" >&5")
			cmd := exec.Command(testkit.PollyGo(t), "-load-plugin="+plugin, "-passes="+pass, k.File("in.ll", plainFunction))
			stderr, err := cmd.StderrPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			held, err := os.Open(pipe)
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			if said, _ := bufio.NewReader(stderr).ReadString('\n'); signal != 0 {
				matches(t, said, "hanging|freezing")
				_ = cmd.Process.Signal(signal)
			}
			if err := cmd.Wait(); (err == nil) != (signal == 0) {
				t.Errorf("polly-go ended with %v", err)
			}
			_ = held.SetReadDeadline(time.Now().Add(30 * time.Second))
			sockets, err := io.ReadAll(held)
			if err != nil || len(sockets) < 2 {
				t.Fatalf("a process lives on: %v, %q", err, sockets)
			}
			if _, err := os.Stat(strings.TrimSpace(string(sockets))); !os.IsNotExist(err) {
				t.Errorf("the directory of the sockets is still there: %s", sockets)
			}
		})
	}
}

func TestPluginCannotEatTheInput(t *testing.T) {
	cmd := exec.Command(testkit.PollyGo(t), "-load-plugin="+testPlugin(t, testkit.New(t), "cat >/dev/null"), "-passes=idle")
	cmd.Stdin = strings.NewReader(plainFunction)
	if got := finish(t, cmd).expect(0).stdout; got != plainFunction {
		t.Errorf("the output is %q", got)
	}
}

func TestWherePluginsComeFrom(t *testing.T) {
	k := testkit.New(t)
	starts := k.File("starts", "")
	plugin := testPlugin(t, k, "echo >>'"+starts+"'")
	for _, test := range []struct {
		path   string
		flags  []string
		starts int
	}{
		{path: ""},
		{path: ":"},
		{path: ":" + k.Dir, starts: 1},
		{flags: []string{"-load-plugin=plugin"}, starts: 1},
		{path: plugin, flags: []string{"-load-plugin=" + plugin, "-load-plugin=./plugin"}, starts: 1},
	} {
		k.File("starts", "")
		cmd := exec.Command(testkit.PollyGo(t), append(test.flags, "-list-passes")...)
		cmd.Dir, cmd.Env = k.Dir, append(os.Environ(), "POLLY_GO_PLUGIN_PATH="+test.path)
		listed := strings.Contains(finish(t, cmd).expect(0).stdout, "a test pass")
		if got := len(k.Read(starts)); got != test.starts || listed != (got > 0) {
			t.Errorf("%+v: started %d times, listed %t", test, got, listed)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	path := testkit.PollyGo(b)
	for b.Loop() {
		h := host.New(host.Config{Stderr: io.Discard})
		if err := h.LoadBuiltins(b.Context(), &host.Table{}, path, "serve-passes"); err != nil {
			b.Fatal(err)
		}
		h.Close()
	}
}
