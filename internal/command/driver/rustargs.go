package driver

import (
	"slices"
	"strings"
)

// A rustOption is one argument of rustc's with its value. "-C lto=fat" and "-Clto=fat" both have the
// name "-Clto"; "--emit link" and "--emit=link" both have the name "--emit".
type rustOption struct {
	name, value string
	words       []string // as they were written
}

// rustArgs are the arguments of one call of rustc.
type rustArgs []rustOption

// expandArgumentFiles replaces each @FILE by its lines. To rustc, those know no quotes and name no further files.
func expandArgumentFiles(args []string) []string {
	var words []string
	for _, arg := range args {
		text, ok := readResponseFile(arg)
		if !ok {
			words = append(words, arg)
		}
		for line := range strings.Lines(text) {
			words = append(words, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		}
	}
	return words
}

func parseRustArgs(args []string) rustArgs {
	withValue := []string{"--cap-lints", "--codegen", "--crate-name", "--crate-type", "--emit", "--out-dir", "--print", "--target"}
	var parsed rustArgs
	for len(args) > 0 {
		text, count := args[0], 1
		if len(args) > 1 && text == "-C" {
			text, count = text+args[1], 2
		} else if len(args) > 1 && slices.Contains(withValue, text) {
			text, count = text+"="+args[1], 2
		}
		if setting, ok := strings.CutPrefix(text, "--codegen="); ok {
			text = "-C" + setting
		} else if text == "-O" {
			text = "-Copt-level=3"
		} else if text == "-g" {
			text = "-Cdebuginfo=2"
		}
		name, value, _ := strings.Cut(text, "=")
		parsed, args = append(parsed, rustOption{strings.ReplaceAll(name, "_", "-"), value, args[:count]}), args[count:]
	}
	return parsed
}

func (a rustArgs) has(names ...string) bool {
	return slices.ContainsFunc(a, func(o rustOption) bool { return slices.Contains(names, o.name) })
}

// value returns the last value of an option, which is the one that counts.
func (a rustArgs) value(name string) string {
	for _, o := range slices.Backward(a) {
		if o.name == name {
			return o.value
		}
	}
	return ""
}

// list returns all the values of an option that takes several.
func (a rustArgs) list(name string) []string {
	var values []string
	for _, o := range a {
		if o.name == name {
			values = append(values, strings.Split(o.value, ",")...)
		}
	}
	return values
}

// without returns the words of all options but the named ones.
func (a rustArgs) without(names ...string) []string {
	var words []string
	for _, o := range a {
		if !slices.Contains(names, o.name) {
			words = append(words, o.words...)
		}
	}
	return words
}

// generatesCode tells a build from a check or a question.
func (a rustArgs) generatesCode() bool {
	// A program is optimized on its way to the linker. A library is looked for where Cargo has it put.
	isProgram := slices.ContainsFunc(a, func(o rustOption) bool { return strings.HasSuffix(o.name, ".rs") }) &&
		!slices.ContainsFunc(a.list("--crate-type"), func(kind string) bool { return kind != "bin" })
	return (isProgram || a.has("--crate-name") && a.has("--out-dir")) && !a.has("--print") &&
		(!a.has("--emit") || slices.Contains(a.list("--emit"), "link"))
}

func (a rustArgs) isMacro() bool { return slices.Contains(a.list("--crate-type"), "proc-macro") }

// isDependency reports whether the crate is not the user's own; Cargo caps the lints of those.
func (a rustArgs) isDependency() bool { return a.has("--cap-lints") }

func (a rustArgs) hasDebugInfo() bool {
	return !slices.Contains([]string{"", "0", "none"}, a.value("-Cdebuginfo"))
}

// obstacle returns what keeps the optimizer from the crate, or nil.
func (a rustArgs) obstacle() *obstacle {
	switch {
	case !slices.Contains([]string{"1", "2", "3"}, a.value("-Copt-level")):
		return &obstacle{reasonLevel, "the crate is not optimized for speed", "build with --release, at an opt-level of 1 to 3"}
	case a.has("-Cinstrument-coverage", "-Cprofile-generate"):
		return &obstacle{reasonInstrumented, "the build counts the code as it is written", "build without coverage and instrumentation"}
	}
	return nil
}

// isOptimizable reports whether the crate is meant to be fast, and is not part of the compiler.
func (a rustArgs) isOptimizable() bool { return a.obstacle() == nil && !a.isMacro() }

// outputStem is the name that rustc's output files share.
func (a rustArgs) outputStem() string { return a.value("--crate-name") + a.value("-Cextra-filename") }
