package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A setting is one way from source to a running program.
type setting struct {
	// Language, if set, says that a program in that language is built through the wrapper. Otherwise a bare
	// nest goes through polly-go as IR of some form.
	Language toolchain.Language `json:",omitempty"`
	// LLVM is a major version. If it is not installed, the default takes its place.
	LLVM     int
	Form     toolchain.Form `json:",omitempty"`
	FrontEnd []string
	// Passes is polly-go's pipeline; none is the default one.
	Passes []string
	Flags  []string
	// BackEnd is the level at which polly-go's output is compiled. The reference is at -O0.
	BackEnd string
}

const (
	openMPFlag  = "-fopenmp=libomp"
	noErrnoFlag = "-fno-math-errno"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomSetting(seed uint64, language toolchain.Language, llvms []toolchain.LLVM) setting {
	r := rand.New(rand.NewPCG(seed, 0x5e771e6))
	if language != "" {
		return randomBuild(r, language, llvms)
	}
	s := setting{
		LLVM:   pick(r, llvms[0], pick(r, llvms...)).Major,
		Form:   pick(r, toolchain.Raw, toolchain.Light, toolchain.Light, toolchain.O2),
		Passes: randomPasses(r),
		// Optimizing costs several times more, but only that shows a false promise in metadata or flags.
		BackEnd: pick(r, "-O0", "-O0", "-O0", "-O2"),
	}
	s.FrontEnd = randomFrontEndFlags(r, s.BackEnd)
	s.Flags = randomFlags(r)
	return s
}

func randomFlags(r *rand.Rand) (flags []string) {
	if cache := pick(r, "", "512,2048,8192", "1024,4096,16384", "2048,16384,65536"); cache != "" {
		flags = append(flags, "-cache="+cache)
	}
	if cpus := pick(r, "", "", "", "own", "x86-64-v2", "x86-64-v3,own"); cpus != "" && runtime.GOARCH == "amd64" {
		flags = append(flags, "-cpus="+cpus)
	}
	// The self-check must see no difference either, and must itself make none.
	return append(flags, pick(r, nil, nil, nil, nil, nil, nil, nil, []string{"-parallel"}, []string{"-parallel-force"}, []string{"-self-check"})...)
}

// randomBuild returns a setting as a user might have it, or now and then one that transforms all it can.
func randomBuild(r *rand.Rand, language toolchain.Language, llvms []toolchain.LLVM) setting {
	s := setting{Language: language, LLVM: llvms[0].Major, BackEnd: pick(r, "-O2", "-O3")}
	if r.IntN(5) < 3 {
		s.Passes = []string{"scops", "simplify<quick>", "optree", "delicm", "simplify<quick>", "schedule<force>", "storage", "codegen"}
		s.Flags = randomFlags(r)
		if r.IntN(4) == 0 {
			s.Passes = withLines(r, s.Passes)
		}
	}
	native := r.IntN(5) < 3
	if language == toolchain.Rust {
		s.Flags = slices.DeleteFunc(s.Flags, asksForThreads)
		if native {
			s.FrontEnd = []string{"-Ctarget-cpu=native"}
		}
		return s
	}
	// Where a product may be fused with a sum, two builds differ even without polly-go. That needs FMA.
	switch {
	case native:
		s.FrontEnd = []string{"-ffp-contract=off", "-march=native"}
	case runtime.GOARCH != "amd64" || r.IntN(2) == 0:
		s.FrontEnd = []string{"-ffp-contract=off"}
	}
	if language != toolchain.Fortran {
		s.LLVM = pick(r, llvms[0], pick(r, llvms...)).Major
		s.FrontEnd = append(s.FrontEnd, randomOptions(r)...)
		if s.LLVM == llvms[0].Major && r.IntN(2) == 0 {
			s.FrontEnd = append(s.FrontEnd, openMPFlag)
		}
	}
	return s
}

func randomFrontEndFlags(r *rand.Rand, backEnd string) []string {
	// LLVM rounds an llvm.fmuladd with constant operands otherwise when it folds it than when it runs
	// it. Only with FMA and no optimization after polly-go is any difference polly-go's.
	flags := []string{"-ffp-contract=off"}
	if runtime.GOARCH == "amd64" {
		flags = append(flags, pick(r, "-march=x86-64", "-march=x86-64-v3", "-march=x86-64-v3", "-march=x86-64-v4"))
	}
	if backEnd == "-O0" && toolchain.HostHas("fma") && !slices.Contains(flags, "-march=x86-64") {
		flags[0] = "-ffp-contract=on"
	}
	return append(flags, randomOptions(r)...)
}

func randomOptions(r *rand.Rand) (flags []string) {
	for _, flag := range []string{"-g", noErrnoFlag, "-fno-strict-aliasing"} {
		if r.IntN(4) == 0 {
			flags = append(flags, flag)
		}
	}
	return flags
}

func randomPasses(r *rand.Rand) []string {
	switch n := r.IntN(20); {
	case n < 2:
		return nil
	case n < 5:
		return []string{"scops", "simplify", "mse", "codegen"}
	case n < 7:
		return []string{"scops", "schedule<force>", "codegen"}
	case n < 10:
		return withLines(r, []string{"scops", "simplify", "schedule<force>", "codegen"})
	case n < 15:
		return []string{"scops", "simplify", "optree", "delicm", "simplify", "schedule<force>", "codegen"}
	}
	passes := []string{"scops"}
	for range 1 + r.IntN(5) {
		passes = append(passes, pick(r, "simplify", "simplify", "optree", "optree", "delicm", "delicm", "mse", "schedule<force>"))
	}
	return append(passes, "codegen")
}

// withLines treats every nest as a large solver, ahead of the other passes.
func withLines(r *rand.Rand, passes []string) []string {
	return slices.Concat([]string{"detect", pick(r, "scopinfo", "scopinfo<coarse>"), "lines<force>"}, passes[1:])
}

// pollyGoArgs returns the flags that the setting gives polly-go.
func (s setting) pollyGoArgs() []string {
	if len(s.Passes) == 0 {
		return s.Flags
	}
	return append([]string{"-passes=" + strings.Join(s.Passes, ",")}, s.Flags...)
}

// sourceFile names the file of the programs.
func (s setting) sourceFile() string { return "program" + string(cmp.Or(s.Language, toolchain.C)) }

func asksForThreads(flag string) bool { return strings.HasPrefix(flag, "-parallel") }

func (s setting) isParallel() bool { return slices.ContainsFunc(s.Flags, asksForThreads) }

func (s setting) String() string {
	if s.Language != "" {
		return fmt.Sprintf("%s by LLVM %d %s %s; polly-go %s",
			s.Language, s.LLVM, s.BackEnd, strings.Join(s.FrontEnd, " "), strings.Join(s.pollyGoArgs(), " "))
	}
	return fmt.Sprintf("clang %d %s, %s IR; polly-go %s; %s",
		s.LLVM, strings.Join(s.FrontEnd, " "), s.Form, strings.Join(s.pollyGoArgs(), " "), s.BackEnd)
}

// simpler returns the settings that do one thing less. What is left after shrinking points at the
// pass that is at fault.
func (s setting) simpler() []setting {
	var all []setting
	edit := func(change func(*setting)) {
		t := s
		change(&t)
		all = append(all, t)
	}
	without := func(list []string, i int) []string { return slices.Concat(list[:i], list[i+1:]) }
	if lowest := map[bool]string{true: "-O0", false: "-O2"}[s.Language == ""]; s.BackEnd != lowest {
		edit(func(t *setting) { t.BackEnd = lowest })
	}
	for i := len(s.Passes) - 2; i > 0 && !strings.HasPrefix(s.Passes[i], "scopinfo"); i-- {
		edit(func(t *setting) { t.Passes = without(s.Passes, i) })
	}
	for i := range slices.Backward(s.Flags) {
		edit(func(t *setting) { t.Flags = without(s.Flags, i) })
	}
	if i := slices.Index(s.FrontEnd, "-g"); i >= 0 {
		edit(func(t *setting) { t.FrontEnd = without(s.FrontEnd, i) })
	}
	if s.Form != toolchain.Light && s.Language == "" {
		edit(func(t *setting) { t.Form = toolchain.Light })
	}
	return all
}
