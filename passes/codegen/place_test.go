package codegen_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

func TestFitsWhereTheFunctionRuns(t *testing.T) {
	const library, generated = `malloc|\bfree\b|errno|polly\.level`, `polly\.0`
	for _, test := range []struct {
		name, flags string
		// The assembly and the remarks must match want, and must not match never.
		want, never string
	}{
		{"freestanding", "-ffreestanding", generated + `|no-heap`, library},
		{"kernel", "-mno-red-zone", generated + `|no-heap`, library},
		{"bare metal", "--target=aarch64-none-elf", generated + `|no-heap`, library},
		{"real time", "-xc++ -fsanitize=realtime -DPLACE=__attribute__((nonblocking))", generated + `|no-heap`, library},
		{"unknown attribute", "-Xclang -default-function-attr -Xclang new-option", generated + `|no-heap`, library},
		{"section", `-DPLACE=__attribute__((section(".ramfunc")))`, generated, library + `|(?m)^\s\.text\n(\s\.p2align.*\n)?\s\.type`},
		{"interrupt", "-mgeneral-regs-only -DHANDLER -DELEMENT=int", "x86_intrcc.*unsafe-place", generated},
		{"funclet", "-xc++ --target=x86_64-pc-windows-msvc -DCATCH", "handler.*unsafe-place", generated},
		{"x87", "-m32 -mno-sse", "x87.*unsafe-place", generated},
		{"return thunk", "-mfunction-return=thunk-extern", generated, `\sretq?\b`},
		{"OpenBSD", "--target=x86_64-unknown-openbsd", `__errno\b`, "__errno_location"},
		{"NEON of 32-bit ARM", "--target=armv7a-linux-gnueabihf -mfpu=neon -DELEMENT=float", generated, `v(add|mul|mla|fma)\.f32\s+[qd]\d`},
		{"threads on i386", "-m32 -msse2 -fpolly-go-parallel", generated, "threaded|GOMP"},
		{"threads on AArch64", "--target=aarch64-linux-gnu -fpolly-go-parallel", `(?i)msr\s+fpcr`, "unsafe-place"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			source, _ := filepath.Abs("testdata/product.c")
			b := newBuild(t, source, "-S", "-w")
			if flags, isCXX := strings.CutPrefix(test.flags, "-xc++"); isCXX {
				b.source, test.flags = b.File("product.cpp", b.Read(source)), flags
			}
			if test.name == "real time" && b.LLVM.Major < 20 {
				return
			}
			b.flags = append(b.flags, strings.Fields(test.flags)...)
			path, remarks := b.wrapped(forced)
			got := regexp.MustCompile(`(?m)^\s\.(file|ident).*$`).ReplaceAllString(b.Read(path), "") + strings.ReplaceAll(remarks, b.source, "")
			if !regexp.MustCompile(test.want).MatchString(got) {
				t.Errorf("nothing matches %s\n%s", test.want, remarks)
			}
			if found := regexp.MustCompile(test.never).FindString(got); found != "" {
				t.Errorf("found %q\n%s", found, remarks)
			}
		})
	}
}

// One file calls the inline function and two inline it, so its own comdat is gone from those.
func TestLinkerKeepsOneCopyForAnInlineFunction(t *testing.T) {
	var objects []string
	for i, flags := range []string{"__attribute__((noinline))", "", "__attribute__((always_inline))"} {
		b := newBuild(t, "product.c", "-c", "-fPIC", "-DUSER=user"+strconv.Itoa(i), "-DPLACE=inline "+flags)
		b.source = b.File("product.cpp", b.Read(b.source))
		object, _ := b.wrapped("-only=kernel")
		objects = append(objects, object)
	}
	k := testkit.New(t)
	library := filepath.Join(k.Dir, "library.so")
	k.Run(k.LLVM.ClangXX, append(objects, objects[0], "-shared", "-Wl,--allow-multiple-definition", "-o", library)...)
	symbols := regexp.MustCompile(`(?m) t (\S*polly\S*)$`).FindAllStringSubmatch(k.Run(testkit.Tool(t, "nm"), library).Stdout, -1)
	seen := map[string]bool{}
	for _, symbol := range symbols {
		if seen[symbol[1]] {
			t.Errorf("%s is there twice", symbol[1])
		}
		seen[symbol[1]] = true
	}
	if len(symbols) == 0 {
		t.Error("no code was generated")
	}
}

func TestScopedArraysStillShareTheStack(t *testing.T) {
	for between, want := range map[string]string{`puts("")`: "scheduled", "": "stack-growth"} {
		b := newBuild(t, "scoped.c", "-c", "-fstack-usage", "-DSTAGES=STAGE STAGE STAGE", "-DBETWEEN="+between)
		path, remarks := b.wrapped(forced)
		usage := regexp.MustCompile(`:kernel\s+(\d+)`).FindStringSubmatch(b.Read(path + ".su"))
		if bytes, _ := strconv.Atoi(usage[1]); bytes > 1_100_000 || !strings.Contains(remarks, want) {
			t.Errorf("the frame has %d bytes for arrays of 1 MB, or no remark says %s:\n%s", bytes, want, remarks)
		}
	}
}

func TestThreadsSeeTheCallersVariablesAndErrno(t *testing.T) {
	t.Setenv("OMP_NUM_THREADS", "4")
	for _, llvm := range toolchain.Installed() {
		b := newBuild(t, "per_thread.c", "-lm")
		b.LLVM = llvm
		b.agrees([]string{"kernel"}, "-parallel", "-only=kernel", forced)
	}
}

func TestFlangCompilesThreadsAndTheTestOfTheProcessor(t *testing.T) {
	newBuild(t, "product.f90").agrees([]string{""}, "-parallel")
}

func TestMembersKeepTheirOrderWithinAnIteration(t *testing.T) {
	for _, source := range []string{"members.c", "members.f90", "members.rs"} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			newBuild(t, source).agrees([]string{""}, "-cpus=own", forced)
		})
	}
}

func TestLanesThatAreOffRaiseNoException(t *testing.T) {
	newBuild(t, "traps.c", "-march=native", "-lm").agrees([]string{"quotients", "reciprocals", "roots", "rounded"}, "-skip=main", forced)
}

// The plain build is no reference here: once it is vectorized, it traps.
func TestFieldsThatAreNotReadRaiseNoException(t *testing.T) {
	unoptimized := newBuild(t, "lone_fields.c", "-lm", "-O0")
	newBuild(t, "lone_fields.c", "-lm").agreesWith(unoptimized, []string{"products", "widened", "compared"}, "-skip=main", "-passes=scops,codegen")
}

func TestChoosesCodeForTheProcessorAndKeepsTheBits(t *testing.T) {
	qemu := testkit.Tool(t, "qemu-x86_64")
	b := newBuild(t, "product.c", "-DMAIN", "-DPLACE=__attribute__((noinline))")
	want := b.Run(b.plain()).Stdout
	for cpus, runsOn := range map[string]map[string]bool{
		"":                    {"Nehalem": false, "SandyBridge": false, "Haswell": true, "Haswell,-xsave": false},
		"x86-64-v4,x86-64-v2": {"Conroe": false, "Nehalem": true},
		"x86-64-v3,own":       {"Conroe": true},
	} {
		flags := []string{"-instrument", "-only=kernel"}
		if cpus != "" {
			flags = append(flags, "-cpus="+cpus)
		}
		program, _ := b.wrapped(flags...)
		if code := b.Run(testkit.Tool(t, "objdump"), "-d", program).Stdout; strings.Contains(code, "vfmadd") || !strings.Contains(code, "mm1") ||
			strings.Contains(cpus, "v4") != strings.Contains(code, "zmm") {
			t.Errorf("-cpus=%s: the code fuses, or has vectors of another width", cpus)
		}
		for cpu, runs := range runsOn {
			got := b.Run(qemu, "-cpu", cpu, program)
			if ran := timesOptimized(got.Stderr, "kernel") > 0; got.Stdout != want || ran != runs {
				t.Errorf("-cpus=%s on %s: new code ran: %v\n%s", cpus, cpu, ran, testkit.Diff(want, got.Stdout))
			}
		}
	}
}

func TestBreakpointInANestIsHit(t *testing.T) {
	b := newBuild(t, "promises.c", "-g", "-lm")
	program, _ := b.wrapped("-only=product")
	log := b.Run(testkit.Tool(t, "gdb"), "-nx", "-batch", "-iex", "set debuginfod enabled off",
		"-ex", "break promises.c:22", "-ex", "run", "-ex", "backtrace", program).Stdout
	if !regexp.MustCompile(`#0 +product .*promises.c:22\n#1 .*product\.polly`).MatchString(log) {
		t.Errorf("the debugger did not stop in the new code:\n%s", log)
	}
}
