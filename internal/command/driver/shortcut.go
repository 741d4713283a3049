package driver

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Starting clang costs about as much as compiling a small file, and most files have nothing to
// optimize. What is here spares them the three starts of a replay. It guesses from the command line,
// but only at whether a shortcut will pay.

var speedFlag = regexp.MustCompile(`^(-O([1-9]?|fast)$|--optimize|--config)`)

// mayOptimize reports whether the arguments could ask for fast code.
func mayOptimize(words []string) bool { return slices.ContainsFunc(words, speedFlag.MatchString) }

// firstDumpingClang is the oldest version that has -ir-dump-directory.
const firstDumpingClang = 19

var clangPath = regexp.MustCompile(`(?:/clang(?:\+\+)?-(\d+)|/llvm-?(\d+)/bin/clang)$`)

// dumpingClang returns the real path of a compiler if that shows it to be a clang which can dump its IR.
func dumpingClang(compiler string) (string, bool) {
	path, err := exec.LookPath(compiler)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	match := clangPath.FindStringSubmatch(path)
	if err != nil || match == nil {
		return "", false
	}
	major, _ := strconv.Atoi(match[1] + match[2])
	return path, major >= firstDumpingClang
}

// showsItsWork matches the arguments with which the compiler prints or embeds its command line, or
// remarks on code that may then be replaced.
var showsItsWork = regexp.MustCompile(`^(-v$|-R|--verbose|-[fg]record-|-fembed-bitcode|-gcodeview)|-windows`)

// forbidsShortcut reports whether an argument would let the shortcut show, or names a stream
// that cannot be used twice.
func forbidsShortcut(arg string) bool {
	return arg == standardStream || showsItsWork.MatchString(arg) || isStream(arg)
}

// compileFirst runs the user's own command, with the IR dumped on the side, and redoes the back end
// only if the optimizer changes that IR. It reports false if the command is still to be replayed.
func (s *session) compileFirst(ctx context.Context, argv, words []string, dir string) (done bool, err error) {
	clang, ok := dumpingClang(argv[0])
	if !ok || s.explains() || s.hot != nil || !mayOptimize(words) || !slices.Contains(words, "-c") || slices.ContainsFunc(words, forbidsShortcut) {
		return false, nil
	}
	plain, raw := compileAndDump(ctx, argv, dir)
	if raw == nil {
		return false, nil
	}
	result, failure := s.optimizeRaw(ctx, clang, sourceName(raw), raw)
	if failure == nil && !result.changed {
		plain.add(output{stderr: result.log})
		return true, plain.show()
	}
	p := askPlan(ctx, argv, dir)
	switch {
	case !p.isWorthReplaying():
		return true, plain.show()
	case len(p.jobs) > 1 || !isRegularFile(p.jobs[0].output()):
		return false, nil
	case failure == nil:
		_, failure = s.backEnd(ctx, p.jobs[0], result.code)
	}
	if failure == nil {
		plain.add(output{stderr: result.log})
		return true, plain.show()
	}
	// An object that outlived a strict failure would look up to date.
	os.Remove(p.jobs[0].output())
	r := replay{session: s, involved: []string{p.jobs[0].input()}}
	return true, r.fallBack(ctx, argv, failure)
}

// compileAndDump returns what the command prints, and its IR before any pass or else with the profile
// applied. That is nil if the command fails, or does not compile exactly one module.
func compileAndDump(ctx context.Context, argv []string, dir string) (output, []byte) {
	dumps := filepath.Join(dir, "dump")
	out, err := capture(command(ctx, slices.Concat(argv[:1], colourFlags(), []string{
		"--start-no-unused-arguments",
		"-mllvm", "-print-before=annotation2metadata", "-mllvm", afterProfile,
		"-mllvm", "-ir-dump-directory=" + dumps,
		"--end-no-unused-arguments",
	}, argv[1:])))
	// The names are NUMBER-MODULE-module-PASS-WHEN.ll, with the passes numbered in their order.
	files, _ := os.ReadDir(dumps)
	modules := slices.DeleteFunc(slices.Clone(files), func(f os.DirEntry) bool { return !strings.HasSuffix(f.Name(), "-before.ll") })
	if err != nil || len(modules) != 1 {
		return out, nil
	}
	number := func(f os.DirEntry) int {
		digits, _, _ := strings.Cut(f.Name(), "-")
		n, _ := strconv.Atoi(digits)
		return n
	}
	last := slices.MaxFunc(files, func(a, b os.DirEntry) int { return number(a) - number(b) })
	raw, err := os.ReadFile(filepath.Join(dumps, last.Name()))
	if err != nil {
		return out, nil
	}
	return out, raw
}

var sourceLine = regexp.MustCompile(`(?m)^source_filename = "(.*)"$`)

// sourceName returns the name of the file that a module came from, for messages.
func sourceName(code []byte) string {
	if match := sourceLine.FindSubmatch(code); match != nil {
		return string(match[1])
	}
	return "module"
}
