package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// csmithLimit is how long one of Csmith's programs may run. Some never end.
const csmithLimit = time.Second

var errEndless = errors.New("the program does not end")

// csmithHeaders returns the directory of csmith.h, beside the installed program.
func csmithHeaders() (string, error) {
	program, err := exec.LookPath("csmith")
	if err != nil {
		return "", err
	}
	prefix := filepath.Dir(filepath.Dir(program))
	for _, dir := range []string{filepath.Join(prefix, "include", "csmith"), filepath.Join(prefix, "include"), "/usr/include/csmith"} {
		if _, err := os.Stat(filepath.Join(dir, "csmith.h")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no csmith.h under %s/include", prefix)
}

// tryCsmith compares Csmith's program of a seed before and after polly-go.
func (l *lab) tryCsmith(ctx context.Context, s setting, seed uint64) (verdict, error) {
	headers, err := csmithHeaders()
	if err != nil {
		return verdict{}, err
	}
	// Volatile objects, jumps and counters in globals keep loops out of SCoPs, and small programs compile quickly.
	cmd := exec.CommandContext(ctx, "csmith", "--seed", fmt.Sprint(seed), "--no-volatiles", "--no-jumps", "--no-global-variables",
		"--no-argc", "--max-funcs", "2", "--max-block-depth", "4", "--max-expr-complexity", "4", "--concise")
	cmd.Dir = l.dir // it writes platform.info
	source, err := toolchain.Capture(cmd)
	if err != nil {
		return verdict{}, err
	}
	// Inlined into main, the random functions could not be told from Csmith's own loops.
	apart := regexp.MustCompile(`(?m)^static .* func_\d+\(`).ReplaceAllString(source.Stdout, "__attribute__((noinline)) $0")
	if err := l.emit(ctx, s, apart, "-I"+headers); err != nil {
		return verdict{}, err
	}
	if err := l.link(ctx, "in.ll", "before", l.llvm(s), "-O0"); err != nil {
		return verdict{}, err
	}
	limited, cancel := context.WithTimeout(ctx, csmithLimit)
	defer cancel()
	want := l.run(limited, "before", "", nil)
	if want.err != nil {
		return verdict{}, errEndless
	}

	v := l.optimize(ctx, s, "^func_", "in.ll", "out.ll")
	if v.defect == none {
		v = l.buildAfter(ctx, s, "out.ll")
	}
	if v.defect == none {
		v = compare(want.Stdout, l.run(ctx, "after", "", nil))
	}
	return v, ctx.Err()
}
