package driver_test

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// requireCache compiles a file and checks whether ccache had the result.
func (p *project) requireCache(wantHit bool, why, compile string) {
	p.t.Helper()
	p.write("stats", "")
	p.with("CCACHE_DIR="+p.path("cache"), "CCACHE_STATSLOG="+p.path("stats")).run("sh", "-c", compile)
	stats := p.read("stats")
	if hit := strings.Contains(stats, "cache_hit"); hit != wantHit || !hit && !strings.Contains(stats, "\ncache_miss") {
		p.t.Fatalf("%s: want hit=%t, but ccache counted:\n%s", why, wantHit, stats)
	}
}

func TestCcache(t *testing.T) {
	testkit.Tool(t, "ccache")
	for name, compiler := range map[string]string{
		"behind the wrapper":      "polly-go launch ccache $POLLY_GO_CC",
		"in front of the wrapper": `CCACHE_COMPILERCHECK="%compiler% -fpolly-go-identity" ccache polly-go-cc`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project").with(instrument)
			compile := compiler + " -O2 -c kernel.c"
			p.requireCache(false, "clang alone", "ccache $POLLY_GO_CC -O2 -c kernel.c")
			p.requireCache(false, "first build", compile)
			p.check(os.Remove(p.path("kernel.o")))
			p.requireCache(true, "second build", compile)
			p.run(p.llvm.Clang, "-O2", "main.c", "kernel.o", "-o", "app")
			p.requireOptimized("./app", p.plainOutput())

			p.with("POLLY_GO_FLAGS=").requireCache(false, "other flags", compile)
			p.installCopy("a new release")
			p.requireCache(false, "new polly-go", compile)

			// Without a loop the plugin is never started, so any file serves as one.
			p = p.with("POLLY_GO_FLAGS=-load-plugin=" + p.script("plugin", "one"))
			p.write("kernel.c", "int x;")
			p.requireCache(false, "first build with a plugin", compile)
			p.requireCache(true, "same plugin", compile)
			p.script("plugin", "two")
			p.requireCache(false, "new plugin", compile)

			p = p.with("POLLY_GO_FLAGS=", "POLLY_GO_PLUGIN_PATH="+p.dir)
			p.requireCache(false, "first build without it", compile)
			p.script("polly-go-pass-found", "one")
			p.requireCache(false, "a plugin on the search path", compile)
		})
	}
}

func TestCcacheKeepsTheUsersPrefix(t *testing.T) {
	testkit.Tool(t, "ccache")
	p := newProject(t, "project").with(instrument)
	p = p.with("CCACHE_DIR=" + p.path("cache"))
	compile := []string{"polly-go", "launch", "ccache", p.llvm.Clang, "-O2", "-c", "kernel.c"}
	p.with("CCACHE_PREFIX=" + p.script("prefix", `echo ran >log; exec "$@"`)).run(compile...)
	p.requireContains(p.read("log"), "ran")
	p.run(p.llvm.Clang, "-O2", "main.c", "kernel.o", "-o", "app")
	p.requireOptimized("./app", p.plainOutput())
	p.requireContains(p.with("CCACHE_PREFIX=distcc").try(compile...).stderr, "warning: distcc in CCACHE_PREFIX is not used")
}

func TestDistcc(t *testing.T) {
	testkit.Tool(t, "distcc")
	testkit.Tool(t, "distccd")
	p := newProject(t, "project")
	p.installCopy("")
	// Started as root, the server becomes another user.
	for _, dir := range []string{filepath.Dir(p.bin), filepath.Dir(filepath.Dir(p.bin))} {
		p.check(os.Chmod(dir, 0o755))
	}
	host := p.startDistccd()

	flags := " -O2 -fpolly-go-instrument -c kernel.c -o "
	p.with("DISTCC_HOSTS="+host, "DISTCC_FALLBACK=0", "DISTCC_DIR="+p.dir).run(words("distcc polly-go-cc" + flags + "remote.o")...)
	p.run(words("polly-go-cc" + flags + "local.o")...)
	if p.read("remote.o") != p.read("local.o") {
		t.Error("the server's object differs from the local one")
	}
	p.run(p.llvm.Clang, "-O2", "main.c", "remote.o", "-o", "app")
	p.requireOptimized("./app", p.plainOutput())
}

// startDistccd starts a server on loopback that runs polly-go-cc and nothing else, and returns its address.
func (p *project) startDistccd() string {
	p.t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	address := free.Addr().(*net.TCPAddr)
	p.check(free.Close())

	p.write("commands", filepath.Join(p.bin, "polly-go-cc")+"\n")
	server := p.with("DISTCC_CMDLIST=" + p.path("commands")).command(words(
		"distccd --daemon --no-detach --log-stderr --log-level info --jobs 1 --listen 127.0.0.1 --allow 127.0.0.1 --port " +
			strconv.Itoa(address.Port))...)
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	log, err := server.StderrPipe()
	p.check(err)
	p.check(server.Start())
	p.t.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it

	var said string
	for lines := bufio.NewScanner(log); lines.Scan(); said += lines.Text() + "\n" {
		if strings.Contains(lines.Text(), "listening on") {
			return address.String()
		}
	}
	p.t.Fatalf("distccd did not start:\n%s", said)
	return ""
}
