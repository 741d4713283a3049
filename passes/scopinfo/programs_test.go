package scopinfo_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/internal/scop"
)

// claims returns the comments of a source file that start with verb, as pairs of a function and a word.
func claims(t *testing.T, source, verb string) [][2]string {
	t.Helper()
	var found [][2]string
	for _, match := range regexp.MustCompile(`(?m)^ *(?://|!) `+verb+` (\w+) (\S+)$`).FindAllStringSubmatch(source, -1) {
		found = append(found, [2]string{match[1], match[2]})
	}
	if found == nil {
		t.Fatalf("no comment starts with %q", verb)
	}
	return found
}

// symbol finds a function among those with generated code. Fortran puts its module's name first.
func symbol(got testkit.Result, function string) string {
	for name := range maps.Keys(got.Runs) {
		if name == function || strings.HasSuffix(name, "P"+function) {
			return name
		}
	}
	return function
}

func flagsFor(k *testkit.Kit, source string) []string {
	return map[string][]string{".cpp": {"-std=c++20"}, ".f90": {"-module-dir", k.Dir, "-ffp-contract=off"}}[filepath.Ext(source)]
}

func requireModelled(t *testing.T, k *testkit.Kit, file string, form testkit.Form, passes string) {
	t.Helper()
	path := filepath.Join("testdata", file)
	k.LinkFlags = []string{"-O0"}
	got := k.Compare(k.IR(path, form, flagsFor(k, path)...), "-passes="+passes)
	for _, claim := range claims(t, k.Read(path), "model") {
		name, depth := symbol(got, claim[0]), 0
		for _, s := range got.Stats.In(name) {
			depth = max(depth, s.Depth)
		}
		if strconv.Itoa(depth) != claim[1] {
			t.Errorf("%s is modelled to depth %d, want %s", name, depth, claim[1])
			continue
		}
		got.RequireOptimized(name)
	}
}

func TestLoopsAsPeopleWriteThem(t *testing.T) {
	tests := []struct {
		file  string
		forms []testkit.Form
	}{
		{"control.c", testkit.Forms()},
		{"memory.c", testkit.Forms()},
		{"styles.cpp", []testkit.Form{testkit.Light, testkit.O2}},
		{"styles.rs", []testkit.Form{testkit.O2}},
		{"styles.f90", []testkit.Form{testkit.O2}},
		{"everyday.c", []testkit.Form{testkit.Light}},
		{"everyday.cpp", []testkit.Form{testkit.Light}},
		{"everyday.rs", []testkit.Form{testkit.O2}},
		{"everyday.f90", []testkit.Form{testkit.Light}},
	}
	for _, test := range tests {
		for _, form := range test.forms {
			t.Run(test.file+"/"+string(form), func(t *testing.T) {
				t.Parallel()
				requireModelled(t, testkit.New(t), test.file, form, "scops,codegen")
			})
		}
	}
}

func TestTheOldestClang(t *testing.T) {
	installed := toolchain.Installed()
	if len(installed) < 2 {
		testkit.Missing(t, "there is only one clang")
	}
	for _, file := range []string{"control.c", "memory.c"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			k.LLVM = installed[len(installed)-1]
			requireModelled(t, k, file, testkit.Raw, "scops,codegen")
		})
	}
}

// A model that leaves out a dependence gives the right result only as long as nothing is reordered.
func TestModelsBearReordering(t *testing.T) {
	for _, file := range []string{"memory.c", "styles.cpp", "everyday.c", "everyday.cpp"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			requireModelled(t, testkit.New(t), file, testkit.Light, "scops,simplify,optree,delicm,schedule<force>,codegen")
		})
	}
}

func TestEachLanguageIsModelledToFullDepth(t *testing.T) {
	forms := map[string]testkit.Form{"c": testkit.Raw, "cpp": testkit.Light, "rs": testkit.O2, "f90": testkit.O2}
	for extension, form := range forms {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			k.LinkFlags = []string{"-O0"}
			path := filepath.Join(testkit.Root(t), "test", "testdata", "frontends", "kernels."+extension)
			got := k.Compare(k.IR(path, form, flagsFor(k, path)...), "-passes=scops,schedule<force>,codegen", "-only=matmul|stencil|colsum")
			for kernel, depth := range map[string]int{"matmul": 3, "stencil": 3, "colsum": 2} {
				if !slices.ContainsFunc(got.Stats.Scops, func(s toolchain.ScopStats) bool {
					return strings.Contains(s.Function, kernel) && s.Depth == depth && got.Runs[s.Function].Optimized > 0
				}) {
					t.Errorf("%s did not run at depth %d: %+v", kernel, depth, got.Stats)
				}
			}
		})
	}
}

// The corpus lists how deep a nest LLVM's Polly models in each of its own tests.
func TestCorpusDepth(t *testing.T) {
	t.Parallel()
	corpus, k := testkit.Shared(t, "corpus"), testkit.New(t)
	var files int
	var shallow []string
	for line := range strings.Lines(k.Read(filepath.Join(corpus, "depth.tsv"))) {
		fields := strings.Fields(line)
		want, _ := strconv.Atoi(fields[1])
		if want == 0 {
			continue
		}
		files++
		if !slices.ContainsFunc(models(t, k.Read(filepath.Join(corpus, fields[0]))), func(s *scop.Scop) bool { return s.Depth >= want }) {
			shallow = append(shallow, fields[0])
		}
	}
	t.Logf("%d of %d files are modelled at least as deep", files-len(shallow), files)
	if 20*len(shallow) > files {
		t.Errorf("over 5%% are modelled less deep: %v", shallow)
	}
}

func TestOutlinedOpenMPLoops(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	k.LinkFlags = append(k.LinkFlags, k.OpenMP())
	got := k.Compare(k.IR("testdata/threads.c", testkit.Light, k.OpenMP()), "-passes=scops,codegen")
	i := slices.IndexFunc(got.Stats.Scops, func(s toolchain.ScopStats) bool { return s.Depth == 3 })
	if i < 0 {
		t.Fatalf("the nest is not modelled: %+v", got.Stats)
	}
	got.RequireOptimized(got.Stats.Scops[i].Function)
}

func TestEachRefusedNestGetsOneRemark(t *testing.T) {
	t.Parallel()
	const path = "testdata/refused.c"
	k := testkit.New(t)
	got := k.Optimize(k.IR(path, testkit.Raw, "-g"), "-passes=scops,codegen")
	manual := k.Read(filepath.Join(testkit.Root(t), "docs", "modelling.md"))
	for _, claim := range claims(t, k.Read(path), "refuse") {
		own := slices.DeleteFunc(slices.Clone(got.Stats.Rejected), func(r toolchain.Rejection) bool { return r.Function != claim[0] })
		if len(own) != 1 || own[0].Reason != claim[1] || !strings.Contains(own[0].Location, "refused.c:") {
			t.Errorf("%s has the rejections %+v, want one for %s with its line", claim[0], own, claim[1])
		}
		if !strings.Contains(manual, "| `"+claim[1]+"` |") {
			t.Errorf("the manual does not list %s", claim[1])
		}
	}
	if len(got.Stats.Scops) > 0 {
		t.Errorf("modelled all the same: %+v", got.Stats.Scops)
	}
}
