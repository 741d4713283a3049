package loopgen

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// Unsigned wrapping is defined, and the programs use it on data; all else that the sanitizer knows traps.
// The guard pages catch a subscript out of bounds or a use of freed storage, and two kinds of rubbish in
// fresh storage a read of what was never written.
func TestProgramsAndTheirShrunkFormsAreDefined(t *testing.T) {
	sanitized := []string{"-w", "-fsanitize=undefined", "-fsanitize-trap=undefined", "-rdynamic", "-lm", "runtime.o", "-o", "programs"}
	for name, c := range map[string]struct {
		language toolchain.Language
		flags    []string
	}{
		"nests":   {"", sanitized},
		"c":       {toolchain.C, sanitized},
		"c++":     {toolchain.CXX, sanitized},
		"fortran": {toolchain.Fortran, sanitized[3:]},
		"rust":    {toolchain.Rust, []string{"--edition=2021", "--cap-lints=allow", "-Clink-args=runtime.o -rdynamic -lm"}},
	} {
		t.Run(name, func(t *testing.T) {
			count := 20
			if testkit.Exhaustive() {
				count = 250
			}
			var programs []*Program
			for seed := range count {
				p := Generate(uint64(seed), c.language)
				simpler := p.Simpler()
				if programs = append(programs, p); simpler[seed%len(simpler)].Inputs() > 0 {
					programs = append(programs, simpler[seed%len(simpler)])
				}
			}
			requireDefined(t, programs, c.flags)
		})
	}
}

func requireDefined(t *testing.T, programs []*Program, flags []string) {
	k, file, language := testkit.New(t), Print(programs), programs[0].language
	compiler, err := k.LLVM.Compiler(t.Context(), language)
	if err != nil {
		testkit.Missing(t, err)
	}
	files, _ := fs.Sub(Runtime, "runtime")
	if err := os.CopyFS(k.Dir, files); err != nil {
		t.Fatal(err)
	}
	run := func(input string, environment []string, argv ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Env = k.Dir, strings.NewReader(input), append(cmd.Environ(), environment...)
		out, err := toolchain.Capture(cmd)
		if err != nil {
			t.Fatal(err)
		}
		return out.Stdout
	}
	run("", nil, k.LLVM.Clang, "-O2", "-fno-builtin", "-fPIC", "-c", "runtime.c")
	run("", nil, append([]string{compiler, k.File("programs"+string(language), file.Source)}, flags...)...)
	for i, inputs := range file.Inputs {
		input, function := strings.Join(inputs, "\n"), "call_"+KernelName(i)
		first, second := run(input, nil, "./programs", function, "0"), run(input, []string{"FUZZ_RUBBISH=7"}, "./programs", function, "0")
		if calls := strings.Count(first, "\n"); calls != len(inputs) || first != second {
			t.Errorf("on %d inputs, program %d printed\n%sand then\n%s\n%s", len(inputs), i, first, second, Print(programs[i:i+1]).Source)
		}
	}
}

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	for seed := range uint64(10) {
		source := func(seed uint64) string { return Print([]*Program{Generate(seed, toolchain.CXX)}).Source }
		if first := source(seed); first != source(seed) || first == source(seed+1) {
			t.Errorf("seed %d does not decide the program", seed)
		}
	}
}

func TestShrinkingEnds(t *testing.T) {
	for seed := range uint64(10) {
		p := Generate(seed, toolchain.C)
		// The longest candidate is the slowest way down.
		for steps := 0; len(p.Simpler()) > 0; steps++ {
			if steps == 1000 {
				t.Fatalf("seed %d still shrinks:\n%s", seed, p.text())
			}
			simpler := p.Simpler()
			p = simpler[len(simpler)-1]
		}
	}
}
