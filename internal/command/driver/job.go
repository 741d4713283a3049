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
)

// generatesCode tells a compilation from a check, preprocessing or the making of a header.
func (j job) generatesCode() bool {
	return j.isCompiler() && slices.Contains([]string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}, j.lastMatch(actionFlag))
}

// isOptimizable reports whether the job generates code that is meant to be fast.
func (j job) isOptimizable() bool { return j.generatesCode() && j.obstacle() == nil }

// readsPipe reports whether the job's input is gone once it has been read.
func (j job) readsPipe() bool { return j.isCompiler() && isStream(j.input()) }

// isStream reports whether a path names a pipe or a device.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// with returns the job with more flags.
func (j job) with(flags ...string) job { return slices.Concat(j[:len(j)-5], flags, j[len(j)-5:]) }

// without returns the job less the flags that match a pattern.
func (j job) without(patterns ...*regexp.Regexp) job {
	flags := slices.DeleteFunc(slices.Clone(j.flags()), func(flag string) bool {
		return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(flag) })
	})
	return slices.Concat(j[:2], flags, j[len(j)-5:])
}

// values returns the arguments that follow any of the flags.
func (j job) values(flags ...string) []string {
	var found []string
	for i, flag := range j.flags() {
		if slices.Contains(flags, flag) {
			found = append(found, j[2+i+1])
		}
	}
	return found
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
