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

func parseRustArgs(args []string) rustArgs {
	withValue := []string{"--codegen", "--crate-name", "--crate-type", "--emit", "--out-dir", "--print", "--target"}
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
	return a.has("--crate-name") && a.has("--out-dir") && !a.has("--print") &&
		(!a.has("--emit") || slices.Contains(a.list("--emit"), "link"))
}

// isOptimizable reports whether the crate is meant to be fast, and is not part of the compiler.
func (a rustArgs) isOptimizable() bool {
	return slices.Contains([]string{"1", "2", "3"}, a.value("-Copt-level")) &&
		!slices.Contains(a.list("--crate-type"), "proc-macro") &&
		!a.has("-Cinstrument-coverage", "-Cprofile-generate", "-Cprofile-use")
}

// outputStem is the name that rustc's output files share.
func (a rustArgs) outputStem() string { return a.value("--crate-name") + a.value("-Cextra-filename") }
