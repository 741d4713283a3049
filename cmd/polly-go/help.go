package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
)

// version is set by the linker in a release build.
var version string

const (
	purpose    = "polly-go optimizes the loop nests of LLVM IR. The program computes the same bits."
	exitStatus = "0 done, even if nothing was optimized; 1 bad input, I/O or a broken plugin; 2 wrong usage."
)

// A command is one way to call polly-go, as the help, the manual page and the completions show it.
type command struct {
	name, arguments, summary, details string
	// flags and run are nil for the commands of the wrapper, which package driver carries out.
	flags func() *flag.FlagSet
	run   func(ctx context.Context, args []string, std streams) error
}

func commands() []command {
	const wrapperFlags = "Each flag of the optimizer can stand among the compiler's as -fpolly-go-FLAG[=VALUE], or in $POLLY_GO_FLAGS. " +
		"-fpolly-go-disable runs the compiler alone, and -fpolly-go-identity prints what a cache must hash."
	standIn := func(name, compiler, variable string) command {
		return command{name: name, arguments: "ARGS...", summary: "stand in for " + compiler,
			details: fmt.Sprintf("$%s names the compiler, and polly-go-%s is the same command in one word. %s", variable, name, wrapperFlags)}
	}
	return []command{
		standIn("cc", "clang", "POLLY_GO_CC"),
		standIn("c++", "clang++", "POLLY_GO_CXX"),
		standIn("fc", "flang", "POLLY_GO_FC"),
		{name: "launch", arguments: "COMPILER ARGS...", summary: "wrap any compiler, as a launcher",
			details: "COMPILER may be ccache, followed by the compiler. " + wrapperFlags},
		{name: "rustc", arguments: "RUSTC ARGS...", summary: "wrap rustc",
			details: "For Cargo, set RUSTC_WRAPPER=polly-go-rustc and build with --release. Flags of the optimizer go into $POLLY_GO_FLAGS."},
		{name: "report", arguments: "DIR... [flags]", summary: "make one report of what -report-dir and a profile gathered",
			details: "Build with -fpolly-go-report-dir=DIR first, where DIR is an absolute path. The page is one file that loads nothing.",
			flags:   new(reportOptions).flagSet, run: reportCommand},
		{name: "tune", arguments: "-plans=DIR -build=CMD -run=CMD", summary: "time the best few plans of each hot nest, and write the winners",
			details: "The wrapper gets its flags from the environment, and no source is edited. Build with -fpolly-go-plans=DIR afterwards.",
			flags:   new(tuneOptions).flagSet, run: tuneCommand},
		{name: "doctor", summary: "show the tools that were found, and try them",
			details: "It builds a small kernel with and without the optimizer, and fails unless new code runs and gives the same bits."},
		{name: "generate", arguments: "man|bash|zsh|fish", summary: "print the manual page, or completions for a shell",
			details: "The packages hold these files already.", run: generateCommand},
		{name: "help", arguments: "[COMMAND]", summary: "show this text, or a command's", run: helpCommand},
	}
}

func findCommand(name string) (command, bool) {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

func (c command) synopsis() string {
	return strings.TrimSpace("polly-go " + c.name + " " + c.arguments)
}

// A flagDoc describes one flag. Value names its value, and is empty for a switch.
type flagDoc struct{ name, value, doc string }

func (f flagDoc) String() string { return strings.TrimSuffix("-"+f.name+"="+f.value, "=") }

func flagDocs(flags func() *flag.FlagSet) []flagDoc {
	var docs []flagDoc
	if flags != nil {
		flags().VisitAll(func(f *flag.Flag) {
			value, doc := flag.UnquoteUsage(f)
			docs = append(docs, flagDoc{f.Name, value, doc})
		})
	}
	return docs
}

func flagTable(flags func() *flag.FlagSet) string {
	var out strings.Builder
	for _, f := range flagDocs(flags) {
		fmt.Fprintf(&out, "  %-22s %s\n", f, f.doc)
	}
	if out.Len() == 0 {
		return ""
	}
	return "\nFlags:\n" + out.String()
}

func helpText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\nUsage:\n  %-45s %s\n", purpose, "polly-go [flags] in.ll [flags]", `optimize one file; "-" or no file is stdin`)
	for _, c := range commands() {
		fmt.Fprintf(&out, "  %-45s %s\n", c.synopsis(), c.summary)
	}
	fmt.Fprintf(&out, "\nThe compiler wrappers take the flags below as -fpolly-go-FLAG[=VALUE].\nExit status: %s\n", exitStatus)
	return out.String() + flagTable(new(options).flagSet)
}

func helpCommand(_ context.Context, args []string, std streams) error {
	text := helpText()
	if len(args) > 0 {
		c, ok := findCommand(args[0])
		if !ok || len(args) > 1 {
			return usageError{fmt.Errorf("there is no command %q", strings.Join(args, " "))}
		}
		about := strings.ReplaceAll(strings.ToUpper(c.summary[:1])+c.summary[1:]+". "+c.details, ". ", ".\n")
		text = fmt.Sprintf("Usage: %s\n\n%s\n%s", c.synopsis(), strings.TrimSpace(about), flagTable(c.flags))
	}
	_, err := io.WriteString(std.out, text)
	return err
}

func versionText() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(version, built, "(devel)")
}

func listPasses(ctx context.Context, opts *options, w io.Writer) error {
	opts.Passes, opts.PrintAfter = nil, nil // a wrong list is the very reason to ask
	optimizer, err := opts.newOptimizer(ctx)
	if err != nil {
		return err
	}
	defer optimizer.Close()
	table, tuned := optimizer.Passes()
	var out strings.Builder
	fmt.Fprintf(&out, "%-12s %s\n", "scops", "short for detect,scopinfo")
	for _, p := range table {
		fmt.Fprintf(&out, "%-12s %s\n", p.Name, p.Doc)
		for _, option := range p.Options {
			fmt.Fprintf(&out, "%-12s   <%s=%s> %s\n", "", option.Name, option.Default, option.Doc)
		}
	}
	fmt.Fprintf(&out, "\nWithout -passes: %s\n", tuned)
	_, err = io.WriteString(w, out.String())
	return err
}
