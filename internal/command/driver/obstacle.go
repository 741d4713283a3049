package driver

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
)

// The reasons for which the wrapper leaves a whole file to the compiler.
const (
	reasonLevel         remark.Reason = "optimization-level"
	reasonInstrumented  remark.Reason = "instrumented"
	reasonOtherCompiler remark.Reason = "other-compiler"
	reasonOtherTarget   remark.Reason = "other-target"
	reasonOwnPipeline   remark.Reason = "own-pipeline"
	reasonDriverFlag    remark.Reason = "driver-flag"
	reasonPipe          remark.Reason = "pipe"
)

// An obstacle says why a file is passed through, and what would help.
type obstacle struct {
	reason        remark.Reason
	message, help string
}

// explain tells the user of the obstacle, if remarks are on.
func (s *session) explain(o *obstacle, sources ...string) {
	if !s.isSet("remarks") {
		return
	}
	for _, source := range sources {
		fmt.Fprintf(s.log, "%s: remark: not optimized: %s [wrapper: %s]\n", source, o.message, o.reason)
		if o.help != "" {
			fmt.Fprintf(s.log, "%s: note: %s\n", source, o.help)
		}
	}
}

// hostLanguage leaves out those for accelerators, and assembly.
var hostLanguage = regexp.MustCompile(`^(c|(objective-c|objective-c\+\+|c\+\+)(-cpp-output)?|(objc-)?cpp-output|f95(-cpp-input)?|ir)$`)

// obstacle returns what keeps the optimizer from a job that generates code, or nil.
func (j job) obstacle() *obstacle {
	if !hostLanguage.MatchString(j.language()) ||
		j.hasFlag("-fopenmp-is-device", "-fopenmp-is-target-device", "-fsycl-is-device", "-fembed-offload-object") {
		return &obstacle{reasonOtherTarget, "the file holds code for an accelerator", "move the host's loops to a file of their own"}
	}
	switch level := j.lastMatch(levelFlag); level {
	case "-O", "-O1", "-O2", "-O3", "-O4", "-Ofast":
	case "-Os", "-Oz":
		return &obstacle{reasonLevel, level + " asks for small code, and new loops would add to it", "compile with -O2 or -O3"}
	default:
		return &obstacle{reasonLevel, "the compiler does not optimize at this level", "compile with -O2 or -O3"}
	}
	if j.hasFlag("-fprofile-instrument=", "-fprofile-generate", "-fprofile-arcs", "-ftest-coverage", "-coverage-notes-file",
		"-coverage-data-file", "-fcoverage-mapping", "-fpseudo-probe-for-profiling", "-fmemory-profile", "-finstrument-function") {
		return &obstacle{reasonInstrumented, "the build counts or traces the code as it is written", "build without coverage, probes and instrumentation"}
	}
	if j.hasFlag("-disable-llvm-passes", "-disable-llvm-optzns", "-fthinlto-index=") {
		return &obstacle{reasonOwnPipeline, "LLVM's passes run in another step", "wrap the step that optimizes the source or its unoptimized IR"}
	}
	return nil
}

// driverObstacle returns an obstacle if an argument asks for something that the compiler's driver
// does itself, or can be read only once.
func driverObstacle(words []string) *obstacle {
	for _, arg := range words {
		switch {
		case arg == "-###" || arg == "-fdriver-only" || arg == "-gen-cdb-fragment-path" || strings.HasPrefix(arg, "-MJ"):
			return &obstacle{reasonDriverFlag, "only the compiler's own driver can carry out " + arg, "leave that flag out"}
		case strings.HasPrefix(arg, "@/dev/") || strings.HasPrefix(arg, "@/proc/"):
			return &obstacle{reasonPipe, "the arguments in " + arg[1:] + " can be read only once", "put them in a regular file"}
		}
	}
	return nil
}

var (
	sourceFile = regexp.MustCompile(`^[^-].*\.(?i:c|cc|cpp|cxx|c\+\+|ii?|mm?|f|for|f\d\d|ll|bc)$`)
	stopsEarly = regexp.MustCompile(`^-(E|M|MM|fsyntax-only|###)$`)
)

// sourcesIn guesses which files a command line compiles, where there is no plan to say so.
func sourcesIn(words []string) []string {
	if slices.ContainsFunc(words, stopsEarly.MatchString) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(words), func(arg string) bool { return !sourceFile.MatchString(arg) || !isRegularFile(arg) })
}

// explainPlan says why a plan is not worth replaying.
func (s *session) explainPlan(p plan, compiler string, words []string) {
	if !p.isLLVMs() {
		s.explain(&obstacle{reasonOtherCompiler, filepath.Base(compiler) + " is neither clang nor flang", "compile with one of those"}, sourcesIn(words)...)
	}
	for _, j := range p.jobs {
		switch {
		case !j.generatesCode():
		case j.obstacle() != nil:
			if j.language() != "ir" || slices.Contains(words, j.input()) { // not a later step on the same source
				s.explain(j.obstacle(), j.input())
			}
		case j.readsPipe():
			s.explain(&obstacle{reasonPipe, "the source can be read only once", "name a regular file, or - for standard input"}, j.input())
		}
	}
}
