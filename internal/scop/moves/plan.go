package moves

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Version is that of the text form. Moves may be added to it; it changes if a reader would go wrong.
const Version = 1

// Header starts each plan in a text, ahead of its version.
const Header = "polly-go plan"

// MaxVariants is how many a function can have beside its usual code.
const MaxVariants = 25

// A Plan says how to schedule one loop nest.
type Plan struct {
	// File is the name of the source up to its first dot; if it is empty, any file will do.
	File, Function string
	// Nest is the number of the nest's first loop, counting all loops of the function from 1.
	Nest int
	// Variant, unless 0, says that the plan is only to be timed, in that one of the function's variants.
	Variant int
	// Shape is that of the source's loop tree when the plan was made, or empty.
	Shape string
	// Expect has the values of parameters, by their isl names, that the plan was made for. The test of the sizes follows them.
	Expect map[string]int64
	// Legend is comments that tell a reader what the names stand for.
	Legend []string

	// Keep leaves the nest to the compiler.
	Keep bool
	// Privatize lists the scratch arrays that get a copy for each iteration, and Relocate the
	// temporaries that move to storage which can be contracted. Both come before the moves.
	Privatize, Relocate []string
	Moves               []Move
	// Specialize names a parameter, by its isl name, and Versions are the values of it that get code of their own.
	Specialize string
	Versions   []int64
	// SourceVersions says that those run in the order of the source, and the moves are for all other values.
	SourceVersions bool
}

// FileOf returns what a plan calls the source at a path.
func FileOf(path string) string {
	file, _, _ := strings.Cut(filepath.Base(path), ".")
	return file
}

// String returns the plan as [Parse] reads it.
func (p *Plan) String() string {
	var b strings.Builder
	line := func(keyword string, words ...string) {
		if text := strings.TrimSpace(strings.Join(words, " ")); text != "" {
			fmt.Fprintln(&b, keyword, text)
		}
	}
	fmt.Fprintln(&b, Header, Version)
	line("file", escape(p.File))
	line("function", escape(p.Function))
	line("nest", fmt.Sprint(max(p.Nest, 1)))
	if p.Variant > 0 {
		line("variant", fmt.Sprint(p.Variant))
	}
	line("shape", p.Shape)
	for _, comment := range p.Legend {
		line("#", strings.Fields(comment)...)
	}
	var sizes []string
	for _, name := range slices.Sorted(maps.Keys(p.Expect)) {
		sizes = append(sizes, fmt.Sprint(name, " ", p.Expect[name]))
	}
	line("expect", strings.Join(sizes, ", "))
	if p.Keep {
		b.WriteString("keep\n")
	}
	line("privatize", p.Privatize...)
	line("relocate", p.Relocate...)
	b.WriteString(p.movesText())
	line(map[bool]string{false: "specialize", true: "small"}[p.SourceVersions], p.Specialize, strings.Trim(fmt.Sprint(p.Versions), "[]"))
	return b.String()
}

// movesText puts a run of like moves on one line, as in "tile L1 8, L2 4".
func (p *Plan) movesText() string {
	var lines []string
	previous := ""
	for _, m := range p.Moves {
		verb, arguments, _ := strings.Cut(m.Action.String(), " ")
		kind := m.Statement + " " + verb
		if kind == previous && !strings.ContainsAny(arguments, "(|") && verb != "order" {
			lines[len(lines)-1] += ", " + arguments
		} else {
			lines = append(lines, m.String())
		}
		previous = kind
	}
	return strings.Join(append(lines, ""), "\n")
}
