package driver_test

import (
	"debug/elf"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// bystanders have no loop. Each shows in its code what some flags do.
const bystanders = `
extern "C" {
void may_throw(char *);
extern int shared;
thread_local int own;
int zero;
double fused(double x, double y) { return __builtin_powi(x, 3) + y; }
double divided(double x, double y) { return x / 3 + y * x - x; }
float root(float x) { return __builtin_sqrtf(x) + __builtin_sinf(x); }
int guarded(int i) { char buffer[40000]; may_throw(buffer); return buffer[i] + shared + own + zero; }
int attempt() { try { may_throw(0); } catch (...) { return 1; } return 0; }
int indirect(int (*f)(int), int i) { return f(i) + (i + 1 > i); }
int ordered(int *p) { return __atomic_add_fetch(p, 1, __ATOMIC_SEQ_CST); }
void cleared(char *p) { __builtin_memset(p, 0, 200); }
}
`

const columnSums = `
extern "C" void nest(long n, double *__restrict sums, double (*__restrict a)[1000]) {
  for (long j = 0; j < 1000; j++)
    for (long i = 0; i < n; i++)
      sums[j] += a[i][j];
}
`

// flagLines are grouped only to save time.
var flagLines = []string{
	"-O2 -mfma -ffp-contract=fast -include forced.h -MD -Wall -pedantic -Werror",
	"-O3 -march=haswell -ffast-math -g",
	"-O2 -mfma -ffp-contract=off -fno-math-errno -freciprocal-math -fdenormal-fp-math=preserve-sign",
	"-O2 -frounding-math -ftrapping-math -fno-builtin -fwrapv -fno-strict-aliasing",
	"-O2 -fsjlj-exceptions -fno-omit-frame-pointer -mno-red-zone",
	"-O2 -fPIC -fno-plt -ftls-model=initial-exec -fvisibility=hidden -fno-semantic-interposition",
	"-O2 -fno-pic -mcmodel=large -femulated-tls -fno-zero-initialized-in-bss -fdata-sections",
	"-O2 -fstack-protector-all -fstack-clash-protection -fcf-protection=full -ftrivial-auto-var-init=pattern",
	"-O2 -mretpoline -ftrapv -fno-optimize-sibling-calls -fno-jump-tables -fno-addrsig",
	"-O1 -fpatchable-function-entry=4 -falign-functions=64 -fstack-size-section -fno-asynchronous-unwind-tables",
	"-O2 -pg -mfentry -mstackrealign -mllvm -x86-use-vzeroupper=0 -mavx",
	"-O2 -fxray-instrument -fxray-instruction-threshold=1 -fbasic-block-sections=all",
	"-O2 -fsanitize=undefined -fsanitize-coverage=trace-pc",
	"-O2 -gdwarf-4 -gsplit-dwarf -ffile-prefix-map=/=/elsewhere/ -fdebug-types-section",
	"-O2 -m32 -mno-sse -mregparm=3 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops",
	"-O2 --target=aarch64-linux-gnu -mbranch-protection=standard -ffixed-x18 -moutline-atomics -ffp-contract=fast",
	"-O2 --target=armv7a-linux-gnueabihf -mthumb -mthread-model single -ffinite-math-only -funwind-tables",
	"-O2 --target=riscv64-linux-gnu -mcmodel=medany -mno-relax -msave-restore",
}

// eachClang runs a test with the versions in turn, or with all of them if the tests are exhaustive.
func eachClang(t *testing.T, turn int, test func(t *testing.T, clang string)) {
	t.Parallel()
	versions := testkit.ClangVersions()
	for i, version := range versions {
		if testkit.Exhaustive() || turn < 0 || i == turn%len(versions) {
			t.Run(version, func(t *testing.T) { test(t, testkit.Tool(t, "clang++-"+version)) })
		}
	}
}

func TestFlagsKeepTheirMeaning(t *testing.T) {
	for i, line := range flagLines {
		t.Run(line, func(t *testing.T) {
			eachClang(t, i, func(t *testing.T, clang string) {
				p := newProject(t, "project")
				p.write("forced.h", "int defined_once = 1;\n")
				p.write("alone.cpp", bystanders)
				p.write("beside.cpp", bystanders+columnSums)
				// These choose the shortcut, the replay, and the replay with debug information.
				for _, mode := range []string{"", "-Rpass=nothing", "-fpolly-go-remarks"} {
					p.requireAsCompiler(clang, 0, words(line+" -c alone.cpp "+mode)...)
				}
				p.requireSameBystanders(clang, words(line+" -ffunction-sections -c beside.cpp"))
			})
		})
	}
}

// requireSameBystanders compares what the compiler and the wrapper make of the functions beside a
// nest that is optimized.
func (p *project) requireSameBystanders(compiler string, args []string) {
	p.t.Helper()
	_, want := p.outcome(append([]string{compiler}, args...)...)
	r, got := p.outcome(slices.Concat([]string{"polly-go", "launch", compiler, "-fpolly-go-strict", "-fpolly-go-passes=codegen"}, args)...)
	if r.status != 0 || r.stderr != "" || !slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		p.t.Fatalf("status %d, and %d files for %d:\n%s", r.status, len(got), len(want), r.stderr)
	}
	if got["beside.d"] != want["beside.d"] {
		p.t.Errorf("the dependencies are %q, want %q", got["beside.d"], want["beside.d"])
	}
	wrapped := p.contents(got["beside.o"])
	for name, content := range p.contents(want["beside.o"]) {
		if own, ok := wrapped[name]; !strings.Contains(name, "nest") && (!ok || own != content) {
			p.t.Errorf("%s is missing or differs", name)
		}
	}
	// Some flags rightly keep the nest as it is.
	if got["beside.o"] == want["beside.o"] && slices.Contains(args, "-ffp-contract=fast") {
		p.t.Error("the nest was not optimized")
	}
}

// contents returns the names of an object's sections, files and global symbols, with the bytes of
// its code and build attributes.
func (p *project) contents(object string) map[string]string {
	p.t.Helper()
	f, err := elf.NewFile(strings.NewReader(object))
	p.check(err)
	found := map[string]string{}
	for _, section := range f.Sections {
		found[section.Name] += ""
		if strings.HasPrefix(section.Name, ".text.") || strings.HasSuffix(section.Name, ".attributes") {
			data, err := section.Data()
			p.check(err)
			found[section.Name] += string(data)
		}
	}
	symbols, err := f.Symbols()
	p.check(err)
	for _, s := range symbols {
		if elf.ST_BIND(s.Info) != elf.STB_LOCAL || elf.ST_TYPE(s.Info) == elf.STT_FILE {
			found[s.Name] = elf.ST_VISIBILITY(s.Other).String()
		}
	}
	return found
}

func TestExceptionModelSurvives(t *testing.T) {
	eachClang(t, -1, func(t *testing.T, clang string) {
		p := newProject(t, "project")
		p.write("beside.cpp", bystanders+columnSums)
		p.requireSameBystanders(clang, words("-O2 -fsjlj-exceptions -ffunction-sections -c beside.cpp"))
	})
}

func TestResponseFiles(t *testing.T) {
	const utf16 = "\xff\xfe-\x00O\x002\x00"
	for name, tc := range map[string]struct{ args, file, inner string }{
		"no comments":          {"@r", `-I #include -O2 -DTEXT='"a"'`, ""},
		"escapes in quotes":    {"@r", `-fpolly-go-strict -O2 '-DTEXT=\"a\"'`, ""},
		"an open quote":        {"@r", "-fpolly-go-strict\r\n-O2 '-DTEXT=\"a\"", ""},
		"nested":               {"@r", `@inner -O2`, `-DTEXT=\"a\" "-fpolly-go-skip=a b"`},
		"byte order marks":     {`@r @inner -DTEXT="a"`, utf16, "\xef\xbb\xbf-fpolly-go-strict"},
		"the rules of Windows": {"--rsp-quoting=windows @r", `-Iit's -Idir\ -fpolly-go-strict -O2 -DTEXT=\"a\"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project")
			p.write("r", tc.file)
			p.write("inner", tc.inner)
			p.write("k.cpp", "const char *text = TEXT;"+columnSums)
			p.run(words(`polly-go c++ -O2 -DTEXT="a" -c k.cpp -o direct.o`)...)
			p.run(words("polly-go c++ -c k.cpp " + tc.args)...)
			if p.read("k.o") != p.read("direct.o") {
				t.Error("the file gives another object than its words do")
			}
		})
	}
	t.Run("passed through", func(t *testing.T) {
		p := newProject(t, "project")
		p.write("r", `-fpolly-go-strict -DTEXT=a\ b -E -P -x c -`)
		p.requireContains(p.reading("TEXT").run("polly-go", "launch", testkit.Tool(t, "gcc"), "@r").stdout, "a b")
	})
}

// Each line is a call that is passed through, and the same call with the advice followed.
func TestSaysWhyAFileIsPassedThrough(t *testing.T) {
	for _, tc := range []struct{ reason, refused, advised string }{
		{"optimization-level", "polly-go cc -Os", "polly-go cc -O2"},
		{"optimization-level", "polly-go cc", "polly-go cc -O3"},
		{"instrumented", "polly-go cc -O2 --coverage", "polly-go cc -O2"},
		{"other-compiler", "polly-go launch gcc -O2", "polly-go launch $POLLY_GO_CC -O2"},
		{"other-target", "polly-go cc -O2 -x cl", "polly-go cc -O2 -x c"},
		{"driver-flag", "polly-go cc -O2 -MJ entry.json", "polly-go cc -O2"},
		{"own-pipeline", "polly-go cc -O2 -Xclang -disable-llvm-passes -emit-llvm", "polly-go cc -O2 -emit-llvm"},
		{"pipe", "echo -O2 | polly-go cc @/dev/stdin", "echo -O2 >r; polly-go cc @r"},
	} {
		t.Run(tc.refused, func(t *testing.T) {
			p := newProject(t, "project")
			got := p.run("sh", "-c", tc.refused+" -fpolly-go-remarks -c kernel.c").stderr
			if !strings.HasPrefix(got, "kernel.c: remark: not optimized: ") || strings.Count(got, "[wrapper: "+tc.reason+"]") != 1 {
				t.Errorf("want one remark for %s, got:\n%s", tc.reason, got)
			}
			p.requireContains(p.run("sh", "-c", tc.advised+" -fpolly-go-remarks -c kernel.c").stderr, ": scheduled]")
		})
	}
	t.Run("nothing is compiled", func(t *testing.T) {
		p := newProject(t, "project").with("POLLY_GO_FLAGS=-remarks")
		script := "gcc -c main.c kernel.c && polly-go cc main.o kernel.o && polly-go cc -E main.c && polly-go launch gcc -M main.c"
		if got := p.run("sh", "-c", script).stderr; got != "" {
			t.Errorf("unexpected messages:\n%s", got)
		}
	})
}

func TestExportedModelsComeBack(t *testing.T) {
	p := newProject(t, "project")
	p.run(words("polly-go cc -O2 -c kernel.c -fpolly-go-export-scops=scops")...)
	p.write("kernel.c", "int unrelated(int *p, float *q) { return *p + __builtin_fabsf(*q); }\n"+p.read("kernel.c"))
	for _, flags := range []string{"", "-g", "-fpolly-go-remarks"} {
		p.with(instrument + " -import-scops=scops -passes=scops").run(words("polly-go cc -O2 -c kernel.c " + flags)...)
		p.run(p.llvm.Clang, "-O2", "main.c", "kernel.o", "-o", "app")
		p.requireOptimized("./app", p.plainOutput())
	}
}
