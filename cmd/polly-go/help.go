package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
)

// version is set by the linker in a release build.
var version string

const usage = `polly-go optimizes the loop nests of LLVM IR. The program computes the same bits.

Usage:
  polly-go [flags] in.ll [flags]     optimize one file; "-" or no file is stdin
  polly-go cc|c++|fc ARGS...         stand in for clang, clang++ or flang
  polly-go launch COMPILER ARGS...   the same, as a compiler launcher
  polly-go report DIR [-o FILE]      make one page of what -report-dir gathered
  polly-go doctor                    show the tools that were found, and try them

The compiler wrappers take the flags below as -fpolly-go-FLAG[=VALUE].
Exit status: 0 done, even if nothing was optimized; 1 bad input, I/O or a broken plugin; 2 wrong usage.

Flags:
`

func helpText() string {
	var out strings.Builder
	out.WriteString(usage)
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		value, doc := flag.UnquoteUsage(f)
		fmt.Fprintf(&out, "  %-20s %s\n", strings.TrimSuffix("-"+f.Name+"="+value, "="), doc)
	})
	return out.String()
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
