package driver_test

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const instrument = "POLLY_GO_FLAGS=-instrument -strict"

// untouchable has a loop, which takes it through every step, but none that can be optimized.
const untouchable = `#include "size.h"
struct node { struct node *next; int value; };
static int weight(struct node *n) { return n->value * SIZE; }
int total(struct node *n) { int sum = 0; for (; n; n = n->next) sum += weight(n); return sum; }
`

// outcome runs a command and returns all that it prints, with the files that it makes, which it removes.
func (p *project) outcome(argv ...string) (result, map[string]string) {
	p.t.Helper()
	list := func() (names []string) {
		p.check(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				names = append(names, name)
			}
			return err
		}))
		return names
	}
	before := list()
	r := p.try(argv...)
	made := map[string]string{}
	for _, name := range list() {
		if !slices.Contains(before, name) {
			made[name] = p.read(name)
			p.check(os.Remove(p.path(name)))
		}
	}
	return r, made
}

// requireAsCompiler checks that nothing tells the wrapper from the compiler, which must end with status.
func (p *project) requireAsCompiler(compiler string, status int, args ...string) {
	p.t.Helper()
	want, wantFiles := p.outcome(append([]string{compiler}, slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return strings.HasPrefix(arg, "-fpolly-go-")
	})...)...)
	if want.status != status {
		p.t.Fatalf("the compiler alone ends with %d, not %d:\n%s", want.status, status, want.stderr)
	}
	got, gotFiles := p.outcome(append([]string{"polly-go", "launch", compiler}, args...)...)
	if got != want {
		p.t.Errorf("%q: status %d, want %d\n%s%s", args, got.status, want.status,
			testkit.Diff(want.stdout, got.stdout), testkit.Diff(want.stderr, got.stderr))
	}
	if !maps.Equal(gotFiles, wantFiles) {
		p.t.Errorf("%q: the files differ: %q, want %q", args, slices.Sorted(maps.Keys(gotFiles)), slices.Sorted(maps.Keys(wantFiles)))
	}
}

// Each line is tried twice: asking for statistics rules out the shortcut.
func TestUnchangedFileIsTheCompilersOwn(t *testing.T) {
	for _, line := range []string{
		"-O2 -c list.c",
		"-O3 -g -fPIC -ffunction-sections -I. -Werror -MD -c list.c",
		"-O2 -g -gsplit-dwarf -MD -MF deps -MT target -MP -c list.c -o out.o",
		"-O2 -g -grecord-command-line -frecord-command-line -c list.c",
		"-O2 -S list.c -o -",
		"-O2 -S -emit-llvm list.c",
		"-O2 -fsanitize=address,undefined -c list.c",
		"-O2 -x c++ -c list.c",
		"-O2 -x c - -c -o out.o",
		"-O2 -c list.c a~dir/my~list.c -I.",
		"@flags -c list.c",
		"-O2 --target=aarch64-linux-gnu -c list.c",
		"-O2 -fno-integrated-as -c list.c",
		"-O2 -shared -fPIC list.c -o list.so",
		"-O2 -c list.c -lm",
		"-O2 -c list.c -MJ entry.json",
		"-O2 -c list.c -Wall -DSIZE=2 --serialize-diagnostics list.dia",
		"-O2 -c list.c -Wframe-larger-than=0 -fno-omit-frame-pointer",
		"-O2 -c list.c -Rpass=inline",
	} {
		t.Run(line, func(t *testing.T) {
			p := newProject(t, "project").reading(untouchable)
			p.write("list.c", untouchable)
			p.write("a dir/my list.c", untouchable)
			p.write("flags", `-O2 "-DTEXT=\"a $b\\n\""`)
			p.requireAsCompiler(p.llvm.Clang, 0, words(line)...)
			p.with("POLLY_GO_FLAGS=-stats=/dev/null").requireAsCompiler(p.llvm.Clang, 0, words(line)...)
		})
	}
}

func TestFindingsForStandardOutputStayOutOfTheCode(t *testing.T) {
	p := newProject(t, "project")
	for flag, want := range map[string]string{"stats=-": `"scops"`, "remarks-yaml=-": "--- !", "report=/dev/stdout": "<html"} {
		got := p.run(words("polly-go cc -O2 -fpolly-go-strict -S -o - kernel.c -fpolly-go-" + flag)...)
		p.requireContains(got.stderr, want)
		p.requireContains(got.stdout, ".polly.")
	}
}

// CMake and libtool read the compiler's libraries from what -v prints.
func TestVerboseShowsTheJobs(t *testing.T) {
	p := newProject(t, "project")
	got := p.run(words("polly-go cc -O2 -v main.c kernel.c")...).stderr
	for _, want := range []string{"clang version", " -cc1 -triple ", "search starts here", " -lc "} {
		p.requireContains(got, want)
	}
}

func TestPassesThrough(t *testing.T) {
	for _, line := range []string{
		"-c kernel.c", "-O2 -O0 -c kernel.c", "-Os -c kernel.c", "-Oz -c kernel.c", "-Og -c kernel.c",
		"-O2 -E kernel.c", "-O2 -M main.c", "-O2 -fsyntax-only kernel.c", "-O2 -c -### kernel.c",
		"-O2 --coverage -c kernel.c", "-O2 -fprofile-generate -c kernel.c", "-O2 -fprofile-instr-generate -c kernel.c",
		"-O2 -finstrument-functions -c kernel.c", "-O2 -c empty.s", "-O2 -c empty.S", "--version", "-v", "-dumpversion", "-print-resource-dir",
	} {
		t.Run(line, func(t *testing.T) {
			p := newProject(t, "project").with(instrument)
			p.write("empty.s", "")
			p.write("empty.S", "")
			p.requireAsCompiler(p.llvm.Clang, 0, words(line)...)
		})
	}
	t.Run("gcc", func(t *testing.T) {
		newProject(t, "project").with(instrument).requireAsCompiler(testkit.Tool(t, "gcc"), 0, "-O2", "-c", "kernel.c")
	})
}

func TestFailsAsTheCompilerDoes(t *testing.T) {
	for _, line := range []string{
		"-O2 -c broken.c",
		"-O2 -c list.c broken.c",
		"-O2 -c missing.c list.c",
		"-O2 -c list.c --no-such-flag",
		"-O2 -c list.c -lm -Werror",
		"-O2 -c list.c -o missing/list.o",
		"-O2 -c asm.c",
		"-O2 -x c - -c",
	} {
		t.Run(line, func(t *testing.T) {
			p := newProject(t, "project").reading("int f(void) { return x; }")
			p.write("list.c", untouchable)
			p.write("broken.c", p.stdin)
			p.write("asm.c", untouchable+`void f(void) { __asm__("no such instruction"); }`)
			p.requireAsCompiler(p.llvm.Clang, 1, words(line)...)
		})
	}
	t.Run("link", func(t *testing.T) {
		p := newProject(t, "project")
		got := p.try(words("polly-go cc -O2 kernel.c")...)
		if got.status != 1 || strings.Count(got.stderr, "linker command failed") != 1 || strings.Contains(got.stderr, "polly-go: ") {
			t.Errorf("status %d:\n%s", got.status, got.stderr)
		}
	})
}

func TestOptimizes(t *testing.T) {
	for name, tc := range map[string]struct{ needs, script string }{
		"one call":     {"", "polly-go cc -O2 main.c kernel.c -o app"},
		"level 1":      {"", "polly-go cc -O1 main.c kernel.c -o app"},
		"objects":      {"", "polly-go-cc -O3 -g -c main.c kernel.c && polly-go-cc main.o kernel.o -o app"},
		"assembly":     {"", "polly-go cc -O2 -S kernel.c -o - >k.s && $POLLY_GO_CC -O2 main.c k.s -o app"},
		"stdin":        {"", "polly-go cc -O2 main.c -x c - -o app <kernel.c"},
		"preprocessed": {"", "polly-go cc -E kernel.c >k.i && polly-go cc -O2 main.c k.i -o app"},
		"response":     {"", "echo '-O2 -fpolly-go-instrument \"kernel.c\"' >r && POLLY_GO_FLAGS= polly-go cc @r main.c -o app"},
		"spaces":       {"", "mkdir 'a b' && cp kernel.c 'a b/c $d.c' && TMPDIR=\"$PWD/a b\" polly-go cc -O2 main.c a*/c*.c -o app"},
		"shared":       {"", "polly-go cc -O2 -fPIC -shared kernel.c -o k.so && polly-go cc -O2 main.c ./k.so -o app"},
		"pch":          {"", "polly-go cc -O2 size.h -o s.pch && polly-go cc -O2 -include-pch s.pch main.c kernel.c -o app"},
		"save temps":   {"", "polly-go cc -O2 -save-temps main.c kernel.c -o app && test -f kernel.s"},
		"bitcode":      {"", "$POLLY_GO_CC -O2 -c -emit-llvm -Xclang -disable-llvm-passes kernel.c && polly-go cc -O2 main.c kernel.bc -o app"},
		"bitcode tool": {"", "$POLLY_GO_CC -O2 -c -emit-llvm -Xclang -disable-llvm-passes kernel.c && polly-go -instrument kernel.bc -o k.ll && $POLLY_GO_CC -O2 main.c k.ll -o app"},
		"lto":          {"-flto", "polly-go cc -O2 -flto main.c kernel.c -o app"},
		"thin lto":     {"-flto=thin", "polly-go cc -O2 -flto=thin main.c kernel.c -o app"},
		"openmp":       {"-fopenmp", "polly-go cc -O2 -fopenmp main.c kernel.c -o app"},
		"asan":         {"-fsanitize=address", "polly-go cc -O2 -fsanitize=address main.c kernel.c -o app"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project").with(instrument)
			if tc.needs != "" {
				p.requireFlags(tc.needs)
			}
			if r := p.run("sh", "-c", tc.script); r.stderr != "" {
				t.Errorf("unexpected messages:\n%s", r.stderr)
			}
			p.requireOptimized("./app", p.plainOutput())
		})
	}
}

// The newest clang comes without opt, and must do the inlining itself.
func TestEveryVersion(t *testing.T) {
	eachClang(t, -1, func(t *testing.T, clang string) {
		p := newProject(t, ".").with(instrument, "POLLY_GO_CXX="+clang)
		p.write("kernel.cpp", p.read("kernel.cpp")+`void fill(int n, double *a) { for (int i = 0; i < n; i++) a[i] = __builtin_nan("0x12"); }`)
		p.run(clang, "-O2", "kernel.cpp", "-o", "plain")
		if said := p.run(words("polly-go-c++ -O2 -g kernel.cpp -o app -fpolly-go-remarks")...).stderr; strings.Contains(said, "unreadable") {
			t.Error(said)
		}
		p.requireOptimized("./app", p.run("./plain").stdout)
		p.with("POLLY_GO_FLAGS=-only=nothing").requireAsCompiler(clang, 0, words("-O2 -g -c kernel.cpp")...)
	})
}

func TestFortran(t *testing.T) {
	p := newProject(t, ".")
	flang, err := p.llvm.Compiler(t.Context(), toolchain.Fortran)
	if err != nil {
		testkit.Missing(t, err)
	}
	p.run(flang, "-O2", "main.f90", "kernel.f90", "-o", "plain")
	p.with(instrument, "POLLY_GO_FC="+flang).run(words("polly-go-fc -O2 main.f90 kernel.f90 -o app")...)
	p.requireOptimized("./app", p.run("./plain").stdout)
	p.with("POLLY_GO_FLAGS=-only=nothing").requireAsCompiler(flang, 0, words("-O3 -c kernel.f90")...)
}

func TestCrossTarget(t *testing.T) {
	p := newProject(t, "project").with(instrument)
	got := p.run(words("polly-go cc -O2 --target=aarch64-linux-gnu -S kernel.c -o -")...).stdout
	p.requireContains(got, "fmla")
	p.requireContains(got, "polly-go: ")
}

func TestParallelLinksItsRuntime(t *testing.T) {
	p := newProject(t, "project").with(instrument+" -parallel", "OMP_NUM_THREADS=2")
	p.edit("size.h", "160", "400")
	p.write("main.c", "#ifdef _OPENMP\n#error the source must not see OpenMP\n#endif\n"+p.read("main.c"))
	p.run(words("polly-go cc -O2 -Werror -c kernel.c")...)
	if p.try(p.llvm.Clang, "main.c", "kernel.o").status == 0 {
		t.Fatal("the kernel needs no OpenMP runtime")
	}
	want := p.plainOutput()
	p.run(words("polly-go cc -O2 -Werror main.c kernel.c -o app")...)
	p.requireOptimized("./app", want)
	p.run(words("polly-go cc -O2 -c main.c")...)
	p.run(words("polly-go cc -Werror main.o kernel.o -o linked")...)
	p.requireOptimized("./linked", want)
}

func TestOutputIsDeterministic(t *testing.T) {
	p := newProject(t, "project")
	compile := func(flags string) string {
		p.run(words("polly-go cc -O2 -c kernel.c " + flags)...)
		return p.read("kernel.o")
	}
	if first, second := compile("-g -fsanitize=address"), compile("-g -fsanitize=address"); first != second {
		t.Error("two runs differ")
	}
	optimized := compile("")
	if optimized == compile("-fpolly-go-disable") {
		t.Error("the kernel was not optimized")
	}
	if optimized != compile("-fpolly-go-remarks") {
		t.Error("asking for remarks changes the object")
	}
}

func TestWarningsAppearOnce(t *testing.T) {
	p := newProject(t, "project")
	p.write("kernel.c", "#warning careful\n"+p.read("kernel.c"))
	args := words("-O2 -c kernel.c -lm")
	want := p.run(append([]string{p.llvm.Clang}, args...)...).stderr
	if got := p.run(append([]string{"polly-go-cc"}, args...)...).stderr; got != want || !strings.Contains(got, "careful") {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestReports(t *testing.T) {
	p := newProject(t, "project")
	p.requireContains(p.run(words("polly-go cc -O2 -c kernel.c -fpolly-go-remarks")...).stderr, "kernel.c:2:3")
	p.run(words("make -j2 CC=polly-go-cc CPPFLAGS=-fpolly-go-report-dir=report -B")...)
	p.run(words("polly-go report report -o all.html")...)
	p.requireContains(p.read("all.html"), "kernel.c")
	p.requireContains(p.read("all.html"), "main.c")
}

func TestFallsBack(t *testing.T) {
	// Each stands in for opt, and spoils one of the later steps.
	for step, filter := range map[string]string{
		"opt":       `exit 3`,
		"optimizer": `echo 'define void @f() {'`,
		"back end":  `"$OPT" "$@"; echo 'module asm "no such instruction"'`,
		"linker":    `"$OPT" "$@" | sed s/@multiply/@renamed/`,
	} {
		t.Run(step, func(t *testing.T) {
			p := newProject(t, "project")
			p.write("kernel.c", "#warning careful\n"+p.read("kernel.c"))
			p.run(p.llvm.Clang, "-O2", "-c", "main.c")
			p = p.with("OPT="+p.llvm.Opt, "POLLY_GO_OPT="+p.script("opt", filter)).reading(p.read("kernel.c"))
			build := words("polly-go cc -O2 main.o -x c - -o app")

			strict := p.try(append(build, "-fpolly-go-strict")...)
			if _, err := os.Stat(p.path("app")); strict.status != 1 || err == nil {
				t.Errorf("strict: status %d, looking for the output: %v\n%s", strict.status, err, strict.stderr)
			}
			got := p.try(build...)
			if got.status != 0 || strings.Count(got.stderr, "polly-go: warning: ") != 1 || strings.Count(got.stderr, "[-W#warnings]") != 1 {
				t.Fatalf("status %d:\n%s", got.status, got.stderr)
			}
			if got, want := p.run("./app").stdout, p.plainOutput(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestFallsBackForOneObject(t *testing.T) {
	for step, filter := range map[string]string{
		"opt":      `exit 3`,
		"back end": `"$OPT" "$@"; echo 'module asm "no such instruction"'`,
	} {
		t.Run(step, func(t *testing.T) {
			p := newProject(t, "project")
			p = p.with("OPT="+p.llvm.Opt, "POLLY_GO_OPT="+p.script("opt", filter))
			_, want := p.outcome(p.llvm.Clang, "-O2", "-c", "kernel.c")
			got, made := p.outcome(words("polly-go cc -O2 -c kernel.c")...)
			if got.status != 0 || !strings.HasPrefix(got.stderr, "polly-go: warning: ") || !maps.Equal(made, want) {
				t.Errorf("status %d, %d files:\n%s", got.status, len(made), got.stderr)
			}
			got, made = p.outcome(words("polly-go cc -O2 -c kernel.c -fpolly-go-strict")...)
			if got.status != 1 || len(made) > 0 {
				t.Errorf("strict: status %d, %d files:\n%s", got.status, len(made), got.stderr)
			}
		})
	}
}

func TestWrongUsage(t *testing.T) {
	p := newProject(t, "project")
	for line, want := range map[string]string{
		"polly-go launch": "usage:",
		"polly-go cc -c kernel.c -fpolly-go-nonsense":        "nonsense",
		"polly-go cc -c kernel.c -fpolly-go-passes=nonsense": "nonsense",
		"POLLY_GO_FLAGS=remarks polly-go cc -c kernel.c":     "POLLY_GO_FLAGS",
	} {
		if got := p.try(words(line)...); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: status %d:\n%s", line, got.status, got.stderr)
		}
	}
}

func TestLeavesNoTemporaryFiles(t *testing.T) {
	p := newProject(t, "project")
	tmp := t.TempDir()
	for _, args := range []string{"-O2 main.c kernel.c", "-O2 main.c", "-c main.c"} {
		p.with("TMPDIR=" + tmp).try(words("polly-go cc " + args)...)
	}
	if left, err := os.ReadDir(tmp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestSourceCanOptOut(t *testing.T) {
	const skip = `__attribute__((annotate("polly-go.skip")))`
	for name, edit := range map[string]func(string) string{
		"annotation": func(kernel string) string { return skip + kernel },
		"annotation, inlined": func(kernel string) string {
			return skip + "static " + strings.Replace(kernel, "multiply", "product", 1) +
				"void multiply(int n, const double *a, const double *b, double *c) { product(n, a, b, c); }"
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project").with(instrument)
			kernel := p.read("kernel.c")
			p.write("kernel.c", edit(kernel)+strings.Replace(kernel, "multiply", "neighbour", 1))
			p.run(words("polly-go cc -O2 main.c kernel.c -o app")...)
			if runs := toolchain.ParseRuns(p.run("./app").stderr); !slices.Equal(slices.Collect(maps.Keys(runs)), []string{"neighbour"}) {
				t.Errorf("want generated code in neighbour alone, got %v", runs)
			}
			if regexp.MustCompile(`call .*@product\(`).MatchString(p.run(words("polly-go cc -O2 -S -emit-llvm kernel.c -o -")...).stdout) {
				t.Error("the exempt function is no longer inlined")
			}
		})
	}
}

func TestLoopPragmas(t *testing.T) {
	for pragma, transformation := range map[string]string{
		"clang loop vectorize(disable)": "vectorized",
		"nounroll_and_jam":              "jammed",
	} {
		t.Run(pragma, func(t *testing.T) {
			p := newProject(t, "project")
			remarks := func() string { return p.run(words("polly-go cc -O2 -w -c kernel.c -fpolly-go-remarks")...).stderr }
			p.requireContains(remarks(), transformation)
			p.write("kernel.c", strings.ReplaceAll(p.read("kernel.c"), "for (", "\n#pragma "+pragma+"\nfor ("))
			if got := remarks(); strings.Contains(got, transformation) {
				t.Errorf("still %s:\n%s", transformation, got)
			}
		})
	}
}

func TestDoctor(t *testing.T) {
	p := newProject(t, "project")
	got := p.run("polly-go", "doctor").stdout
	p.requireContains(got, p.llvm.Clang)
	p.requireContains(got, "gave the same bits")
	for env, want := range map[string]string{
		"POLLY_GO_CC=no-such-compiler":          "POLLY_GO_CC",
		"POLLY_GO_CC=" + testkit.Tool(t, "gcc"): "not optimized",
	} {
		if got := p.with(env).try("polly-go", "doctor"); got.status != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: status %d:\n%s", env, got.status, got.stderr)
		}
	}
}
