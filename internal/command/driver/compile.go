package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// launch runs the command line COMPILER ARGS..., which may start with ccache.
func launch(ctx context.Context, s *session, args []string) error {
	argv, err := s.takeCompilerOptions(args)
	switch {
	case err != nil:
		return err
	case len(argv) == 0:
		return usageError{errors.New("usage: polly-go launch COMPILER [its arguments]")}
	case s.identify:
		return s.printIdentity(ctx, argv[0])
	case s.disabled:
		return s.handOver(ctx, argv)
	case filepath.Base(argv[0]) == "ccache" && len(argv) > 1:
		if !s.writesFiles() {
			return s.compileCached(ctx, argv)
		}
		argv = argv[1:] // a hit would write no report
	}
	return s.compile(ctx, argv)
}

// compile does what the command line of a compiler asks for, optimizing where it can.
func (s *session) compile(ctx context.Context, argv []string) error {
	words := quotingOf(argv).expand(argv[1:])
	if o := driverObstacle(words); o != nil {
		s.explain(o, sourcesIn(words)...)
		return s.handOver(ctx, argv)
	}
	s.hot = s.hotSources()
	if (!mayOptimize(words) || s.compilesOnlyCold(words)) && !s.parallel() && !s.isSet("remarks") {
		return s.handOver(ctx, argv)
	}
	dir, err := s.tempDir()
	if err != nil {
		if err := s.tolerate(err); err != nil {
			return err
		}
		return s.handOver(ctx, argv)
	}
	if done, err := s.compileFirst(ctx, argv, words, dir); done {
		return err
	}
	return s.compileByPlan(ctx, argv, words, dir)
}

// compileByPlan runs the compiler's jobs in place of its driver. The words are the arguments with
// their response files expanded.
func (s *session) compileByPlan(ctx context.Context, argv, words []string, dir string) (err error) {
	p := askPlan(ctx, argv, dir)
	if runtime := s.openMPFlags(ctx, argv[0], p); runtime != nil {
		argv = slices.Concat(argv, runtime)
		p = askPlan(ctx, argv, dir)
	}
	if !p.isWorthReplaying() {
		s.explainPlan(p, argv[0], words)
		return s.handOver(ctx, argv)
	}

	r := replay{session: s, verbose: slices.Contains(words, "-v") || slices.Contains(words, "--verbose")}
	if p.readsStdin() {
		if r.stdin, err = readStdin(ctx); err != nil {
			return err
		}
	}
	if err := r.run(ctx, p); err != nil {
		return r.fallBack(ctx, argv, err)
	}
	return r.held.show()
}

// A replay runs the jobs of a plan in place of the compiler's driver.
type replay struct {
	*session
	verbose bool
	stdin   []byte
	// held is shown only if every job succeeds, so that nothing is said twice.
	held output
	// involved names the sources that polly-go changed or failed on. Without any, a failure is the user's.
	involved []string
}

func (r *replay) run(ctx context.Context, p plan) error {
	r.sayIfVerbose(p.banner)
	r.held.add(output{stderr: []byte(p.messages)})
	for _, j := range p.jobs {
		r.sayIfVerbose(j.String() + "\n")
		run := r.runWhole
		if j.isOptimizable() && !r.isCold(j.input()) {
			run = r.runSplit
		}
		if err := run(ctx, j); err != nil {
			return err
		}
	}
	return nil
}

func (r *replay) sayIfVerbose(text string) {
	if r.verbose {
		r.held.add(output{stderr: []byte(text)})
	}
}

func (r *replay) runWhole(ctx context.Context, j job) error {
	out, err := runJob(ctx, j, r.stdin)
	r.held.add(out)
	return err
}

// runSplit runs a compile job with the optimizer between its front end and its back end.
func (r *replay) runSplit(ctx context.Context, j job) error {
	front, err := r.frontEnd(ctx, j, r.stdin)
	if err != nil {
		return r.runWhole(ctx, j)
	}
	r.systemDirs = j.values("-isystem", "-internal-isystem", "-internal-externc-isystem", "-idirafter", "-c-isystem", "-cxx-isystem")
	result, err := r.optimizeRaw(ctx, j[0], j.input(), front.stdout)
	if err != nil || result.changed {
		r.involved = append(r.involved, j.input())
	}
	if err != nil {
		return err
	}
	r.held.add(output{stderr: result.log})
	if !result.changed {
		return r.runWhole(ctx, j) // nothing else is sure to give the compiler's own bytes
	}
	back, err := r.backEnd(ctx, j, result.code)
	r.held.add(output{stderr: front.stderr})
	r.held.add(back)
	return err
}

func runJob(ctx context.Context, j job, stdin []byte) (output, error) {
	cmd := command(ctx, j)
	cmd.Stdin = bytes.NewReader(stdin)
	return capture(cmd)
}

// fallBack runs the compiler's own command after the replay has failed. The compiler then reports a
// fault of the user's in its own words, and cleans up after it.
func (r *replay) fallBack(ctx context.Context, argv []string, failure error) error {
	if len(r.involved) > 0 {
		failure = fmt.Errorf("%s: %w", strings.Join(r.involved, ", "), failure)
		if r.isSet("strict") {
			return failure
		}
	}
	cmd := command(ctx, argv)
	if r.stdin != nil {
		cmd.Stdin = bytes.NewReader(r.stdin)
	}
	if err := runAttached(cmd); err != nil || len(r.involved) == 0 {
		return err
	}
	return r.tolerate(failure)
}
