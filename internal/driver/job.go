package driver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A job is one command that the compiler's driver would run. The compiler proper has the form
//
//	clang -cc1 FLAGS... -o OUTPUT -x LANGUAGE INPUT
type job []string

// standardStream is the name of standard input or output among a job's files.
const standardStream = "-"

func (j job) isFlang() bool { return j[1] == "-fc1" }

func (j job) isCompiler() bool {
	return len(j) >= 7 && (j[1] == "-cc1" || j.isFlang()) && j[len(j)-5] == "-o" && j[len(j)-3] == "-x"
}

// The parts of a job for which isCompiler holds.
func (j job) flags() []string  { return j[2 : len(j)-5] }
func (j job) output() string   { return j[len(j)-4] }
func (j job) language() string { return j[len(j)-2] }
func (j job) input() string    { return j[len(j)-1] }

var linkerName = regexp.MustCompile(`(^|-)(ld|lld|ld64|mold)([.-]|$)`)

func (j job) isLinker() bool { return linkerName.MatchString(filepath.Base(j[0])) }

// hasFlag reports whether a flag starts with one of the prefixes.
func (j job) hasFlag(prefixes ...string) bool {
	return slices.ContainsFunc(j.flags(), func(flag string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(flag, p) })
	})
}

// lastMatch returns the last flag that matches, which is the one that counts.
func (j job) lastMatch(pattern *regexp.Regexp) string {
	for _, flag := range slices.Backward(j.flags()) {
		if pattern.MatchString(flag) {
			return flag
		}
	}
	return ""
}

var (
	levelFlag  = regexp.MustCompile(`^-O(\d*|fast|s|z|g)$`)
	actionFlag = regexp.MustCompile(`^-(emit-(obj|llvm|llvm-bc|pch|module-interface|fir|hlfir)|S|E|fsyntax-only)$`)
	// hostLanguage leaves out those for accelerators, and assembly.
	hostLanguage = regexp.MustCompile(`^(c|(objective-c|objective-c\+\+|c\+\+)(-cpp-output)?|(objc-)?cpp-output|f95(-cpp-input)?|ir)$`)
)

// isOptimizable reports whether the job generates code that is meant to be fast.
func (j job) isOptimizable() bool {
	return j.isCompiler() &&
		slices.Contains([]string{"-O", "-O1", "-O2", "-O3", "-O4", "-Ofast"}, j.lastMatch(levelFlag)) &&
		slices.Contains([]string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}, j.lastMatch(actionFlag)) &&
		hostLanguage.MatchString(j.language()) &&
		// Profiles and coverage describe the loops as they are written.
		!j.hasFlag("-fprofile-instrument", "-fprofile-generate", "-fprofile-use", "-fprofile-sample-use",
			"-fprofile-arcs", "-ftest-coverage", "-coverage-notes-file", "-coverage-data-file",
			"-fcoverage-mapping", "-fpseudo-probe-for-profiling", "-fmemory-profile", "-finstrument-function") &&
		// Another job has optimized this code or will, or it is for an accelerator.
		!j.hasFlag("-disable-llvm-passes", "-disable-llvm-optzns", "-fthinlto-index=",
			"-fopenmp-is-device", "-fopenmp-is-target-device", "-fsycl-is-device")
}

// readsPipe reports whether the job's input is gone once it has been read.
func (j job) readsPipe() bool { return j.isCompiler() && isStream(j.input()) }

// isStream reports whether a path names a pipe or a device.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// resumesExactly reports whether the back end writes the same from the front end's IR as the whole
// job does. Text shows the module's name and the names of values, and sanitizers embed the former.
func (j job) resumesExactly() bool {
	action := j.lastMatch(actionFlag)
	return action != "-S" && action != "-emit-llvm" && !j.hasFlag("-fsanitize=")
}

// frontEnd returns the first half of the job, which writes unoptimized IR to standard output.
// With explain, that has source lines and names, neither of which changes the code.
func (j job) frontEnd(explain bool) job {
	flags := slices.DeleteFunc(slices.Clone(j.flags()), func(flag string) bool {
		return actionFlag.MatchString(flag) || explain && flag == "-discard-value-names"
	})
	if j.isFlang() {
		flags = append(flags, "-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false")
	} else {
		// The order of a value's uses can decide between equally good instructions.
		flags = append(flags, "-disable-llvm-passes", "-emit-llvm-uselists")
	}
	if explain {
		flags = append(flags, "-Rpass=polly-go")
	}
	return slices.Concat(j[:2], flags, job{"-emit-llvm", "-o", standardStream, "-x", j.language(), j.input()})
}

// backEnd returns the second half of the job. It reads IR from standard input, so that no
// temporary name can reach the output.
func (j job) backEnd() job {
	flags := slices.Clone(j.flags())
	// The front end's diagnostics must not be overwritten.
	if i := slices.Index(flags, "-serialize-diagnostic-file"); i >= 0 {
		flags = slices.Delete(flags, i, i+2)
	}
	return slices.Concat(j[:2], flags, job{"-o", j.output(), "-x", "ir", standardStream})
}

// unrecord removes arguments that the user did not give from the copies of the command line that
// the job embeds in its output.
func (j job) unrecord(args []string) {
	for i := 1; i < len(j); i++ {
		if j[i-1] == "-record-command-line" || j[i-1] == "-dwarf-debug-flags" {
			j[i] = strings.Replace(j[i], " "+strings.Join(args, " "), "", 1)
		}
	}
}

// String gives the job as the compiler's -v does; build systems read that.
func (j job) String() string {
	escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`, `$`, `\$`)
	var b strings.Builder
	for i, arg := range j {
		if i == 0 || strings.ContainsAny(arg, ` "\$`) {
			arg = `"` + escape.Replace(arg) + `"`
		}
		b.WriteString(" " + arg)
	}
	return b.String()
}
