package driver_test

import (
	"os"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const (
	buildWorkload = "polly-go cc -O2 -pthread work.c -o app"
	profileFile   = "seen/polly-go.profile"
)

// profiledWorkload returns a project with a profile of two runs, and what the program prints.
func profiledWorkload(t *testing.T) (p *project, want string) {
	t.Helper()
	p = newProject(t, "workload")
	p.run(p.llvm.Clang, "-O2", "-pthread", "work.c", "-o", "plain")
	want = p.run("./plain").stdout
	p.run(words(buildWorkload + " -fpolly-go-profile-generate=seen")...)
	for range 2 {
		if got := p.run("./app").stdout; got != want {
			t.Fatalf("with probes the program prints %q, want %q", got, want)
		}
	}
	return p, want
}

func TestProfileAddsUpThreadsAndRuns(t *testing.T) {
	p, _ := profiledWorkload(t)
	text := p.run(words("polly-go report seen -text")...).stdout
	for _, want := range []string{"usually with n = 200", "it ran in 6 of 6 calls", "overlapped in 6 of 6 calls"} {
		p.requireContains(text, want)
	}
	p.requireContains(p.run(words("polly-go report seen")...).stdout, "overlapped in 6 of 6 calls")
}

func TestProfileLeavesColdNestsAlone(t *testing.T) {
	p, want := profiledWorkload(t)
	said := p.with(instrument).run(words(buildWorkload + " -fpolly-go-profile-use=seen -fpolly-go-remarks -fpolly-go-export-plans=plans")...).stderr
	p.requireContains(said, "unused: not optimized: the profile shows next to no time")
	if ran := p.requireOptimized("./app", want).stderr; strings.Contains(ran, "unused") {
		t.Errorf("a cold nest got new code:\n%s", ran)
	}
	p.requireContains(p.read("plans/work.multiply.1.plan"), "expect p0 200")
}

func TestOnlyFilesWithHotNestsReachTheOptimizer(t *testing.T) {
	p, _ := profiledWorkload(t)
	reaches := func(source string) bool {
		said := p.run(words("polly-go cc -O2 -c -fpolly-go-profile-use=seen -fpolly-go-time-passes " + source)...).stderr
		return said != ""
	}
	p.write("other.c", p.read("work.c"))
	if !reaches("work.c") || reaches("other.c") {
		t.Error("want work.c to be optimized, and other.c to be left to the compiler")
	}
	if p.check(os.Remove(p.path("work.c"))); !reaches("other.c") {
		t.Error("a hot file that was renamed is taken for cold")
	}
}

func TestFaultyProfileCostsOnlyAWarning(t *testing.T) {
	for name, spoil := range map[string]func(*project){
		"cut off": func(p *project) { p.write(profileFile, p.read(profileFile)[:90]) },
		"another version": func(p *project) {
			p.write(profileFile, strings.ReplaceAll(p.read(profileFile), `"version":1`, `"version":99`))
		},
		"missing": func(p *project) { p.check(os.Remove(p.path(profileFile))) },
		"stale":   func(p *project) { p.edit("work.c", "+= a[i * n + k]", "-= -0.5 * (a[i * n + k] + a[i * n + k])") },
	} {
		t.Run(name, func(t *testing.T) {
			p, want := profiledWorkload(t)
			spoil(p)
			built := p.with(instrument).try(words(buildWorkload + " -fpolly-go-profile-use=seen")...)
			if built.status != 0 || !strings.Contains(built.stderr, "warning") {
				t.Fatalf("want a warning and status 0, got %+v", built)
			}
			p.requireOptimized("./app", want)
		})
	}
}

func TestMakingAStaleProfileAgainHelps(t *testing.T) {
	p, _ := profiledWorkload(t)
	p.edit("work.c", "+= a[i * n + k]", "-= -0.5 * (a[i * n + k] + a[i * n + k])")
	use := words(buildWorkload + " -fpolly-go-profile-use=seen -fpolly-go-remarks")
	p.requireContains(p.try(use...).stderr, "make the profile again")
	p.check(os.RemoveAll(p.path("seen")))
	p.run(words(buildWorkload + " -fpolly-go-profile-generate=seen")...)
	p.run("./app")
	if said := p.run(use...).stderr; strings.Contains(said, "stale-profile") || !strings.Contains(said, "[schedule: scheduled]") {
		t.Errorf("with a new profile:\n%s", said)
	}
}

func TestAWorkloadThatReachesAColdFunctionHelps(t *testing.T) {
	p, _ := profiledWorkload(t)
	use := words(buildWorkload + " -fpolly-go-profile-use=seen -fpolly-go-remarks")
	p.requireContains(p.run(use...).stderr, "unused: not optimized: the profile shows next to no time")
	p.edit("work.c", "multiply(", "unused(")
	p.run(words(buildWorkload + " -fpolly-go-profile-generate=seen")...)
	p.run("./app")
	p.requireContains(p.run(use...).stderr, "unused: reordered")
}

func TestTheEnvironmentChoosesAmongVariants(t *testing.T) {
	p, want := profiledWorkload(t)
	const plan = "polly-go plan 1; function multiply; "
	p.write("plans/many.plan", plan+"keep\n"+plan+"variant 1; order L1 L3 L2\n"+plan+"variant 2; order L9 L1\n"+plan+"variant 3; jam L1 2\n"+plan+"variant 4; nest 2; keep")
	p.run(words(buildWorkload + " -g -fpolly-go-strict -fpolly-go-plans=plans -fpolly-go-profile-generate=timed")...)
	for letter, function := range map[string]string{"": "multiply", "b": "multiply.variant1", "c": "multiply", "d": "multiply.variant3", "e": "multiply"} {
		p.check(os.RemoveAll(p.path("timed")))
		if got := p.with("POLLY_GO_VARIANT=" + letter).run("./app").stdout; got != want {
			t.Errorf("variant %q prints %q, want %q", letter, got, want)
		}
		text := p.run(words("polly-go report timed -text")...).stdout
		if p.requireContains(text, ": "+function+" ("); strings.Contains(text, "keep it as it is") != (function == "multiply") {
			t.Errorf("variant %q:\n%s", letter, text)
		}
	}
}

func TestChangedProfileOrPlanIsACacheMiss(t *testing.T) {
	testkit.Tool(t, "ccache")
	p, _ := profiledWorkload(t)
	const compile = "polly-go launch ccache $POLLY_GO_CC -O2 -c work.c -fpolly-go-profile-use=seen -fpolly-go-plans=plans"
	p.write("plans/one.plan", "polly-go plan 1; function multiply; keep")
	p.requireCache(false, "first build", compile)
	p.requireCache(true, "second build", compile)
	p.run("./app")
	p.requireCache(false, "another run in the profile", compile)
	p.write("plans/one.plan", "polly-go plan 1; function multiply; order L1 L3 L2")
	p.requireCache(false, "another plan", compile)
}

func TestFortranMakesAProfile(t *testing.T) {
	p := newProject(t, ".")
	flang, err := p.llvm.Compiler(t.Context(), toolchain.Fortran)
	if err != nil {
		testkit.Missing(t, err)
	}
	p.with("POLLY_GO_FC=" + flang).run(words("polly-go-fc -O2 main.f90 kernel.f90 -o app -fpolly-go-profile-generate=seen")...)
	p.run("./app")
	p.requireContains(p.run(words("polly-go report seen -text")...).stdout, "it ran in 1 of 1 calls")
	p.requireContains(p.read(profileFile), `/kernel.f90","location"`)
}

func TestCargoMakesAndUsesAProfile(t *testing.T) {
	p := newRustProject(t, "cargo").with("RUSTC_WRAPPER=polly-go-rustc")
	const program = "target/release/app"
	build := words("cargo build --release --offline --workspace")
	p.with("POLLY_GO_FLAGS=-profile-generate=" + p.path("seen")).run(build...)
	want := p.run(program).stdout
	p.with("POLLY_GO_FLAGS=-instrument -profile-use=" + p.path("seen")).run(build...)
	p.requireOptimized(program, want)
}

func TestTuneReportsWhatWentWrong(t *testing.T) {
	for name, tc := range map[string]struct{ build, run, want string }{
		"the build fails":     {"echo no such target; exit 2", "true", "no such target"},
		"the run fails":       {buildWorkload, "echo out of memory >&2; exit 3", "out of memory"},
		"without the wrapper": {"$POLLY_GO_CC -O2 -pthread work.c -o app", "./app", "through the wrapper"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "workload")
			got := p.try("polly-go", "tune", "-plans=plans", "-build="+tc.build, "-run="+tc.run)
			if got.status != 1 {
				t.Errorf("status %d, want 1", got.status)
			}
			p.requireContains(got.stderr, tc.want)
		})
	}
}
