package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A machine is the hardware and the tools that figures were measured with. What is absent is empty.
type machine struct {
	cpu, vectors      string
	cores             int
	clang, gcc, rustc string
	openBLAS          string
}

func describeMachine(ctx context.Context, llvm toolchain.LLVM, scratch string) machine {
	data, _ := os.ReadFile("/proc/cpuinfo") // without it the processor is described less well
	m := machine{
		cpu:      runtime.GOARCH,
		cores:    runtime.NumCPU(),
		clang:    firstLine(ctx, llvm.Clang, "-dumpversion"),
		gcc:      firstLine(ctx, "gcc", "-dumpfullversion"),
		rustc:    firstLine(ctx, "rustc", "--version"),
		openBLAS: describeOpenBLAS(ctx, llvm, scratch),
	}
	if match := regexp.MustCompile(`(?m)^model name\s*: (.*)$`).FindSubmatch(data); match != nil {
		m.cpu = string(match[1])
	}
	words := strings.Fields(string(data))
	for _, v := range [][2]string{{"sse2", "SSE2"}, {"avx2", "AVX2"}, {"avx512f", "AVX-512"}, {"asimd", "NEON"}} {
		if slices.Contains(words, v[0]) {
			m.vectors = v[1]
		}
	}
	return m
}

// describeOpenBLAS asks the library for its version and for the core whose kernels it chose.
func describeOpenBLAS(ctx context.Context, llvm toolchain.LLVM, scratch string) string {
	const source = `#include <cblas.h>
#include <stdio.h>
int main(void) {
  char version[32] = "";
  sscanf(openblas_get_config(), "OpenBLAS %31s", version);
  printf("%s, core %s\n", version, openblas_get_corename());
}`
	probe := filepath.Join(scratch, "openblas-core")
	cmd := exec.CommandContext(ctx, llvm.Clang, "-xc", "-", "-lopenblas", "-o", probe)
	cmd.Stdin = strings.NewReader(source)
	if cmd.Run() != nil {
		return ""
	}
	return firstLine(ctx, probe)
}

func firstLine(ctx context.Context, name string, args ...string) string {
	out, _ := toolchain.Run(ctx, name, args...) // a missing tool prints nothing
	line, _, _ := strings.Cut(out.Stdout, "\n")
	return line
}

func (m machine) String() string {
	return fmt.Sprintf("%s (%s), %d cores; clang %s; GCC %s; %s; OpenBLAS %s", m.cpu, m.vectors, m.cores,
		m.clang, cmp.Or(m.gcc, "absent"), cmp.Or(m.rustc, "rustc absent"), cmp.Or(m.openBLAS, "absent"))
}
