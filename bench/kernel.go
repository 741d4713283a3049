package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A kernel is one source file, bench/kernels/GROUP/NAME.EXT.
type kernel struct {
	group, name string
	path        string
	source      string
}

// groups lists the directories of kernels, in the order of the tables.
func groups() []string { return slices.Concat(suites()[kernelSuite], suites()[everydaySuite]) }

// The suites: functions that the harness calls, and whole programs that are built through the wrapper.
const (
	kernelSuite   = "kernels"
	everydaySuite = "everyday"
)

// suites returns the groups of each suite.
func suites() map[string][]string {
	return map[string][]string{kernelSuite: {"polybench", "other"}, everydaySuite: {"everyday", "further", "slower"}}
}

func harnessDir(root string) string { return filepath.Join(root, "bench", "harness") }

// findKernels returns the kernels of a suite whose "group/name" matches the pattern.
func findKernels(root, suite string, pattern *regexp.Regexp) ([]kernel, error) {
	var kernels []kernel
	for _, group := range suites()[suite] {
		dir := filepath.Join(root, "bench", "kernels", group)
		files, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
			if strings.HasSuffix(name, twinSuffix) || !pattern.MatchString(group+"/"+name) {
				continue
			}
			path := filepath.Join(dir, file.Name())
			source, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			kernels = append(kernels, kernel{group: group, name: name, path: path, source: string(source)})
		}
	}
	if len(kernels) == 0 {
		return nil, fmt.Errorf("no kernel of the suite %q matches %q", suite, pattern)
	}
	return kernels, nil
}

func (k kernel) language() toolchain.Language { return toolchain.LanguageOf(k.path) }

func (k kernel) forClang() bool {
	return slices.Contains([]toolchain.Language{toolchain.C, toolchain.CXX}, k.language())
}

func (k kernel) hasOpenBLASTwin() bool { return strings.Contains(k.source, "#ifdef OPENBLAS") }

// frontEndFlags returns the flags with which the kernel compiles for a cpu, which may be empty.
func (k kernel) frontEndFlags(root, cpu string) []string {
	flags, cpuFlag := []string{"-I" + harnessDir(root)}, "-march="
	if k.language() == toolchain.Rust {
		flags, cpuFlag = []string{"--crate-type=lib", "--crate-name=kernel", "--edition=2021"}, "-Ctarget-cpu="
	}
	if cpu != "" {
		flags = append(flags, cpuFlag+cpu)
	}
	return flags
}
