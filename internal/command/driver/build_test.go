package driver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func TestBuildSystems(t *testing.T) {
	for name, tc := range map[string]struct{ tools, configure, build, program string }{
		"make": {"make", "true", "make CC=polly-go-cc", "./app"},
		"cmake": {"cmake ninja",
			`CC=$POLLY_GO_CC cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER_LAUNCHER="polly-go;launch;-fpolly-go-cache=32K"`,
			"ninja -C out", "out/app"},
		"meson": {"meson ninja", "CC=polly-go-cc meson setup --buildtype=release out", "ninja -C out", "out/app"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, tool := range words(tc.tools) {
				testkit.Tool(t, tool)
			}
			p := newProject(t, "project").with(instrument)
			p.run("sh", "-c", tc.configure)
			p.run(words(tc.build)...)
			p.requireOptimized(tc.program, p.plainOutput())

			p.edit("size.h", "160", "171")
			if log := p.run(words(tc.build)...).stdout; strings.Contains(log, "kernel.c") {
				t.Errorf("a file that does not include the header was rebuilt:\n%s", log)
			}
			p.requireContains(p.requireOptimized(tc.program, p.plainOutput()).stdout, "size 171")
		})
	}
}

func TestCargo(t *testing.T) {
	p := newRustProject(t, "cargo")
	const program = "target/release/app"
	build := words("cargo build --release --offline --workspace")
	p.run(build...)
	want := p.run(program).stdout

	// No cargo clean comes between the builds: each change of the set-up must be noticed.
	p = p.with("RUSTC_WRAPPER=polly-go-rustc")
	p.run(build...)
	p = p.with(instrument)
	p.run(build...)
	p.requireRan(p.requireOptimized(program, want), "multiply_again")
	if log := p.run(build...).stderr; strings.Contains(log, "Compiling") {
		t.Errorf("nothing changed, but:\n%s", log)
	}

	p.edit("src/size.rs", "160", "171")
	p.run(build...)
	got := p.run(program)
	p.requireContains(got.stdout, "size 171")
	p.requireRan(got, "multiply")

	// A static library is for a linker that knows nothing of bitcode.
	p.write("user.c", `enum { N = 160 }; static double a[N * N], b[N * N], c[N * N];
		void multiply(long, double *, long, double *, long, double *, long);
		int main(void) { multiply(N, a, N * N, b, N * N, c, N * N); }`)
	p.run(words("cc user.c target/release/libkernels.a -lm -o user")...)
	p.requireRan(p.run("./user"), "multiply")
}

func TestPackages(t *testing.T) {
	for _, tool := range words("dpkg-deb dpkg-shlibdeps cmake ninja") {
		testkit.Tool(t, tool)
	}
	p := newProject(t, "project")
	want := p.plainOutput()
	p.run(filepath.Join(testkit.Root(t), "scripts", "dist.sh"), testkit.PollyGo(t), "1.2.3", "dist")
	p.check(os.RemoveAll(p.bin))
	p.run("sh", "-c", `dpkg-deb -x dist/*.deb deb && mkdir "a prefix" && tar -xf dist/*.tar.gz --strip-components=1 -C "a prefix"`)
	p.requireContains(p.run("sh", "-c", "dpkg-deb -f dist/*.deb Depends").stdout, "libisl")
	p.requireContains(p.read("deb/usr/share/doc/polly-go/THIRD-PARTY-NOTICES"), "======== google.golang.org/grpc@")
	p.requireContains(p.run("zcat", "deb/usr/share/man/man1/polly-go.1.gz").stdout, ".SH OPTIONS")
	p.requireContains(p.read("deb/usr/share/bash-completion/completions/polly-go"), "-remarks")
	p.requireContains(p.read("deb/usr/share/polly-go/proto/pollygo/v1/plugin.proto"), "service ")
	p.with("PYTHONPATH=deb/usr/share/polly-go/python").run(testkit.Tool(t, "/usr/bin/python3"), "-Bc", "import pollygo")
	p.run("diff", "-r", "deb/usr", "a prefix")

	p.with(instrument).run(words("deb/usr/bin/polly-go-cc -O2 main.c kernel.c -o app")...)
	p.requireOptimized("./app", want)

	p.with("CC=" + p.llvm.Clang).run(words("cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Release -DUSE_PACKAGE=ON -DCMAKE_PREFIX_PATH=" +
		p.path("a~prefix"))...)
	p.run("ninja", "-C", "out")
	p.requireOptimized("out/app", want)
}
