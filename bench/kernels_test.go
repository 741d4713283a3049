package main

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A target is a processor to shape code for.
type target struct {
	name string
	// arch is the GOARCH that runs the code, and feature what that processor needs for it.
	arch, feature string
	cpu           string
	parallel      bool
}

func targets() []target {
	return []target{
		{name: "sse2", arch: "amd64", feature: "sse2", cpu: "x86-64"},
		{name: "avx2", arch: "amd64", feature: "avx2", cpu: "x86-64-v3"},
		{name: "avx512", arch: "amd64", feature: "avx512f", cpu: "x86-64-v4"},
		{name: "neon", arch: "arm64", feature: "asimd"},
		{name: "threads", arch: runtime.GOARCH, feature: "processor", parallel: true},
	}
}

// Every kernel is transformed whether it pays or not, with tiles small enough that these sizes
// have several, and edges. A run that is not exhaustive gives each kernel one target.
func TestKernelsKeepTheirBitsOnEachTarget(t *testing.T) {
	root := testkit.Root(t)
	kernels, err := findKernels(root, kernelSuite, regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("OMP_NUM_THREADS", "3")
	t.Setenv("OMP_WAIT_POLICY", "passive")
	for i, target := range targets() {
		t.Run(target.name, func(t *testing.T) {
			m := newTestMachine(t, target)
			for j, kernel := range kernels {
				if testkit.Exhaustive() || j%len(targets()) == i {
					t.Run(kernel.name, func(t *testing.T) {
						t.Parallel()
						m.check(t, kernel)
					})
				}
			}
		})
	}
}

// A testMachine builds and runs programs for a target, here or under an emulator.
type testMachine struct {
	target
	clangFlags, linkFlags []string
	emulator              []string
}

func newTestMachine(t *testing.T, target target) testMachine {
	t.Helper()
	k, m := testkit.New(t), testMachine{target: target}
	switch {
	case target.arch == "arm64" && runtime.GOARCH != "arm64":
		testkit.Tool(t, "aarch64-linux-gnu-gcc") // for its C library and linker
		m.clangFlags, m.linkFlags = []string{"--target=aarch64-linux-gnu"}, []string{"-static"}
		m.emulator = []string{testkit.Tool(t, "qemu-aarch64")}
	case target.arch != runtime.GOARCH:
		t.Skip("needs", target.arch)
	case target.parallel:
		m.linkFlags = []string{k.OpenMP()}
	}
	harness := filepath.Join(k.Dir, "harness.o")
	k.Run(k.LLVM.Clang, append([]string{"-O1", "-c", filepath.Join(harnessDir(testkit.Root(t)), "harness.c"), "-o", harness}, m.clangFlags...)...)
	m.linkFlags = slices.Concat(m.linkFlags, m.clangFlags, []string{harness})
	return m
}

func (m testMachine) check(t *testing.T, kernel kernel) {
	t.Helper()
	if m.emulator != nil && kernel.language() != toolchain.C {
		t.Skip("only C is cross-compiled")
	}
	k := testkit.New(t)
	k.LinkFlags = append([]string{"-O0"}, m.linkFlags...)
	flags := append(kernel.frontEndFlags(testkit.Root(t), m.cpu), m.clangFlags...)
	if kernel.language() == toolchain.Fortran {
		flags = append(flags, "-ffp-contract=off") // by default flang lets LLVM fuse as it likes
	}
	in := k.IR(kernel.path, testkit.Light, flags...)

	args := []string{"-passes=scops,simplify,optree,delicm,simplify,schedule<force>,codegen", "-cache=2K,8K,32K", "-only=^kernel$", "-instrument"}
	if m.parallel {
		args = append(args, "-parallel")
	}
	out := k.Optimize(in, args...)
	before, after := m.link(t, k, in), m.link(t, k, out.Path)
	optimized := 0
	for _, size := range []workload{{firstSize: 13}, {scale: 0.053}} {
		want, _ := m.run(t, k, before, size)
		got, runs := m.run(t, k, after, size)
		if got != want {
			t.Errorf("other bits at %+v", size)
		}
		optimized += runs.Optimized
	}
	if optimized == 0 {
		t.Errorf("no generated code ran: %+v", out.Stats)
	}
}

// link builds a program. If this processor lacks the target's instructions, LLVM lowers the same
// vector code to those that it has.
func (m testMachine) link(t *testing.T, k *testkit.Kit, ir string) string {
	t.Helper()
	if m.emulator != nil || toolchain.HostHas(m.feature) {
		return k.Link(ir)
	}
	k.Run(k.LLVM.Clang, "-O0", "-c", ir, "-o", filepath.Join(k.Dir, "unrun.o"))
	if err := toolchain.Retarget(ir, ir); err != nil {
		t.Fatal(err)
	}
	return k.Link(ir, "-march=native")
}

func (m testMachine) run(t *testing.T, k *testkit.Kit, program string, size workload) (hash string, runs toolchain.Runs) {
	t.Helper()
	command := slices.Concat(m.emulator, []string{program}, size.args())
	out := k.Run(command[0], command[1:]...)
	s, err := parseSample(out.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	return s.hash, toolchain.ParseRuns(out.Stderr)["kernel"]
}
