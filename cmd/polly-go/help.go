package main

import (
	"cmp"
	"flag"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/polly-go/polly-go/plugins/host"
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

func passList(table *host.Table) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%-12s %s\n", "scops", "short for detect,scopinfo")
	for _, p := range table.Passes {
		fmt.Fprintf(&out, "%-12s %s\n", p.Name, p.Doc)
		for _, option := range p.Options {
			fmt.Fprintf(&out, "%-12s   <%s=%s> %s\n", "", option.Name, option.Default, option.Doc)
		}
	}
	fmt.Fprintf(&out, "\nWithout -passes: %s\n", strings.Join(table.Default, ","))
	return out.String()
}
