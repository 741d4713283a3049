package driver

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A compile job is split in two around the optimizer, and each half gets the job's own flags:
//
//	clang -cc1 FLAGS -emit-obj -o k.o -x c k.c
//
//	clang -cc1 FLAGS -disable-llvm-passes -emit-llvm -o - -x c k.c    the front end
//	clang -cc1 FLAGS -emit-obj -o k.o -x ir -                         the back end

// frontEnd runs the first half of a job, and returns the IR with the diagnostics.
func (s *session) frontEnd(ctx context.Context, j job, stdin []byte) (output, error) {
	half := j.without(actionFlag)
	// Lines and names, for remarks and models, do not change the code.
	describes := s.explains() && !j.hasFlag("-debug-info-kind=")
	if s.explains() {
		half = half.without(discardNames).with("-Rpass=polly-go")
	}
	if describes {
		half = half.with(j.debugInfoFlags()...)
	}
	if j.isFlang() {
		half = half.with("-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false")
	} else {
		half = half.with("-disable-llvm-passes")
	}
	out, err := runJob(ctx, half.emittingIR(standardStream), stdin)
	if err == nil && j.appliesProfile() {
		out.stdout, err = profiledIR(ctx, j, out.stdout)
	}
	if describes {
		out.stdout = withSilentDebugInfo(out.stdout)
	}
	return out, err
}

var discardNames = regexp.MustCompile(`^-discard-value-names$`)

func (j job) emittingIR(path string) job {
	return slices.Concat(j[:2], j.flags(), job{"-emit-llvm", "-o", path, "-x", j.language(), j.input()})
}

// debugInfoFlags have the front end describe variables and types.
func (j job) debugInfoFlags() []string {
	if j.isFlang() {
		return []string{"-debug-info-kind=standalone"}
	}
	return []string{"-debug-info-kind=limited"}
}

var compileUnit = regexp.MustCompile(`(?m)^(!\d+ = distinct !DICompileUnit\(.* emissionKind: )FullDebug`)

// withSilentDebugInfo keeps the debug information of a module out of the object, as -Rpass does.
func withSilentDebugInfo(code []byte) []byte {
	return compileUnit.ReplaceAll(code, []byte("${1}NoDebug"))
}

// profileFlag matches the flags that name a profile for LLVM's passes or for the front end.
var profileFlag = regexp.MustCompile(`^-fprofile-(instrument-use|instrument-use-path|use|sample-use|remapping-file)=`)

func (j job) appliesProfile() bool { return j.lastMatch(profileFlag) != "" }

// afterProfile lists the passes that turn a profile into metadata and act on it at once.
const afterProfile = "-print-after=pgo-instr-use,sample-profile,pgo-icall-prom"

// profiledIR returns raw IR as it is once LLVM has applied the job's profile. A profile fits only
// the code that LLVM's first passes make of the source, so it cannot wait for the back end.
func profiledIR(ctx context.Context, j job, raw []byte) ([]byte, error) {
	quiet := j.without(actionFlag, remarkFlag, discardNames).with("-w", "-mllvm", afterProfile)
	out, err := runJob(ctx, quiet.readingIR().emittingIR(os.DevNull), raw)
	const heading = "*** IR Dump After "
	if last := bytes.LastIndex(out.stderr, []byte(heading)); last >= 0 {
		_, code, _ := bytes.Cut(out.stderr[last:], []byte("\n"))
		return code, err
	}
	return raw, err // the front end has applied it
}

var (
	remarkFlag = regexp.MustCompile(`^-R`)
	// doneByFrontEnd matches the flags, each followed by a value, whose work must not be done again.
	doneByFrontEnd = regexp.MustCompile(`^-(serialize-diagnostic-file|mlink-bitcode-file|mlink-builtin-bitcode|dependency-file|` +
		`dependency-dot|header-include-file|include|imacros|include-pch|chain-include|add-plugin)$`)
	// languageFlag matches what clang's back end takes from the options of the language, which
	// clang does not read if its input is IR.
	languageFlag = regexp.MustCompile(`^-(ffp-contract=fast$|ffast-math|funsafe-math|menable-|mreassociate|fapprox-func|fno-signed-zeros|` +
		`exception-model|mthread-model|mignore-xcoff-visibility|fsanitize=dataflow|falloc-token)`)
)

// readingIR returns the job with IR on standard input, so that no temporary name can reach the output.
func (j job) readingIR() job { return j.reading("ir") }

func (j job) reading(language string) job {
	var flags []string
	for rest := j.flags(); len(rest) > 0; rest = rest[1:] {
		if doneByFrontEnd.MatchString(rest[0]) && len(rest) > 1 {
			rest = rest[1:]
		} else {
			flags = append(flags, rest[0])
		}
	}
	return slices.Concat(j[:2], flags, job{"-o", j.output(), "-x", language, standardStream})
}

// backEnd runs the second half of a job on IR.
func (s *session) backEnd(ctx context.Context, j job, code []byte) (output, error) {
	half := j.without(profileFlag)
	if j.isFlang() || j.language() == "ir" || j.lastMatch(languageFlag) == "" {
		return runJob(ctx, half.readingIR(), code)
	}
	// To have all of its flags read, clang compiles an empty source of the language and links the IR into it.
	dir, err := s.tempDir()
	if err != nil {
		return output{}, err
	}
	bitcode := filepath.Join(dir, "optimized.bc")
	assemble := job{j[0], "-cc1", "-w", "-disable-llvm-passes", "-emit-llvm-bc", "-o", bitcode, "-x", "ir", standardStream}
	if _, err := runJob(ctx, assemble.forTargetOf(code), code); err != nil {
		return output{}, err
	}
	// The markers name the module after the source, and as a system header the text draws no warning.
	empty := fmt.Sprintf("# 1 %q\n# 1 %[1]q 3\ntypedef int polly_go_empty;\n", j.input())
	half = half.reading(preprocessed(j.language())).with("-mlink-bitcode-file", bitcode, "-Wno-unknown-warning-option", "-Wno-gnu-line-marker")
	return runJob(ctx, half, []byte(empty))
}

// preprocessed returns the name of a language's preprocessed form.
func preprocessed(language string) string {
	switch {
	case strings.HasSuffix(language, "cpp-output"):
		return language
	case language == "c":
		return "cpp-output"
	}
	return language + "-cpp-output"
}
