// Command bench measures polly-go against clang, Polly, GCC and OpenBLAS.
//
// It builds each kernel under bench/kernels with each compiler, interleaves the runs, compares the
// bits of the results and prints Markdown tables. What it builds stays under build/bench, with the IR
// before and after polly-go. It exits with status 1 if polly-go fails or changes a result.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// options holds the command line.
type options struct {
	suite                      string
	kernels, compilers         string
	march                      string
	form                       string
	pollyGoFlags, against      string
	parallel, sweep, calibrate bool
	workload                   workload
	rounds                     int
	compileLimit               time.Duration
	markdown, chart            string
}

func parseOptions(args []string) options {
	var o options
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&o.suite, "suite", kernelSuite, "the `suite`: kernels, or everyday for whole programs through the wrapper")
	flags.StringVar(&o.kernels, "kernels", "", "run the kernels whose group/name matches this `regexp`, such as polybench/ or /lu$")
	flags.StringVar(&o.compilers, "compilers", "", "compare only this comma-separated `list` with clang (default: all)")
	flags.StringVar(&o.march, "march", "native", "the target `cpu`; empty for the compiler's default")
	flags.StringVar(&o.form, "ir", string(toolchain.Light), "the `form` of IR that polly-go gets: raw, light or O2")
	flags.StringVar(&o.pollyGoFlags, "flags", "", "more `flags` for polly-go")
	flags.StringVar(&o.against, "against", "", "also measure the polly-go at this `path`, such as the last release")
	flags.BoolVar(&o.parallel, "parallel", false, "also measure Polly and polly-go with threads")
	flags.BoolVar(&o.sweep, "sweep", false, "list the small and skinny shapes of the kernels at which polly-go loses")
	flags.BoolVar(&o.calibrate, "calibrate", false, "time several plans of each kernel, and fit the cost model to this processor")
	flags.Float64Var(&o.workload.scale, "scale", 1, "multiply every extent by this `factor`")
	flags.IntVar(&o.workload.firstSize, "size", 0, "scale each kernel so that its first extent is `n`")
	flags.DurationVar(&o.workload.repeatFor, "repeat", 200*time.Millisecond, "repeat a short kernel for this long in each round")
	flags.IntVar(&o.rounds, "rounds", 2, "how often each program runs; the shortest time counts")
	flags.DurationVar(&o.compileLimit, "compile-limit", time.Minute, "give up on a compile after this long")
	flags.StringVar(&o.markdown, "markdown", "", "also write the tables to this `file`")
	flags.StringVar(&o.chart, "chart", "", "draw the speed-ups in this SVG `file`")
	_ = flags.Parse(args) // exits on an error
	return o
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, progress io.Writer) error {
	o := parseOptions(args)
	if !slices.Contains(toolchain.Forms(), toolchain.Form(o.form)) {
		return fmt.Errorf("-ir=%s: want raw, light or O2", o.form)
	}
	if o.rounds < 1 || o.workload.scale <= 0 {
		return errors.New("-rounds and -scale must be positive")
	}
	pattern, err := regexp.Compile(o.kernels)
	if err != nil {
		return err
	}
	compilers, err := chooseCompilers(o.compilers, o.parallel, o.against != "")
	if err != nil {
		return err
	}
	b, err := newBuilder(ctx, o, compilers)
	if err != nil {
		return err
	}
	kernels, err := findKernels(b.root, o.suite, pattern)
	if err != nil {
		return err
	}

	if o.calibrate {
		return calibrate(ctx, b, kernels, stdout, progress)
	}
	if o.sweep {
		return sweep(ctx, b, kernels, stdout, progress)
	}
	results := report{machine: b.machine, args: args, compilers: compilers}
	for i, k := range kernels {
		fmt.Fprintf(progress, "[%2d/%d] %-25s", i+1, len(kernels), k.name)
		if _, err := b.llvm.Compiler(ctx, k.language()); err != nil {
			fmt.Fprintln(progress, "skipped:", err)
			continue
		}
		r := measure(ctx, b, k, compilers)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintln(progress, r.summary(compilers))
		results.rows = append(results.rows, r)
	}
	return errors.Join(publish(results, o, stdout), results.faults())
}

func publish(results report, o options, stdout io.Writer) error {
	text := results.markdown()
	_, err := io.WriteString(stdout, text)
	if o.markdown != "" {
		err = errors.Join(err, os.WriteFile(o.markdown, []byte(text), 0o644))
	}
	if o.chart != "" {
		err = errors.Join(err, os.WriteFile(o.chart, []byte(results.chart()), 0o644))
	}
	return err
}
