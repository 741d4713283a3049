package loopgen

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/testkit"
)

// Unsigned wrapping is defined, and the programs use it on data; all else that the sanitizer knows
// traps, and the guard pages catch a subscript out of bounds.
func TestProgramsAndTheirShrunkFormsAreDefined(t *testing.T) {
	count := 60
	if testkit.Exhaustive() {
		count = 1000
	}
	var programs []*Program
	for seed := range uint64(count) {
		p := Generate(seed)
		simpler := p.Simpler()
		programs = append(programs, p, simpler[int(seed)%len(simpler)])
	}

	k := testkit.New(t)
	if err := os.CopyFS(k.Dir, Runtime); err != nil {
		t.Fatal(err)
	}
	k.LinkFlags = []string{"-w", filepath.Join(k.Dir, "runtime", "runtime.c"), "-fsanitize=undefined", "-fsanitize-trap=undefined"}
	program := k.Link(k.File("runtime/programs.c", Source(programs)))
	for i, p := range programs {
		if calls := strings.Count(k.Run(program, strconv.Itoa(i)).Stdout, "\n"); calls != len(p.inputs()) {
			t.Errorf("program %d ran %d of its %d inputs", i, calls, len(p.inputs()))
		}
	}
}

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	source := func(seed uint64) string { return Source([]*Program{Generate(seed)}) }
	if first := source(7); first != source(7) || first == source(8) {
		t.Error("the seed does not decide the program")
	}
}

func TestShrinkingEnds(t *testing.T) {
	for seed := range uint64(10) {
		p := Generate(seed)
		// The longest candidate is the slowest way down.
		for steps := 0; len(p.Simpler()) > 0; steps++ {
			if steps == 1000 {
				t.Fatalf("seed %d still shrinks:\n%s", seed, p.text("kernel"))
			}
			simpler := p.Simpler()
			p = simpler[len(simpler)-1]
		}
	}
}
