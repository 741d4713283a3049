package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	pollygo "github.com/polly-go/polly-go"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/pipeline"
)

// options holds the command line of the optimizer.
type options struct {
	pollygo.Options
	input, output string

	remarks                               remarkLevel
	timed, outOfProcess                   bool
	remarksYAML, report, reportDir, stats string
	reproducer                            string
	strict                                bool
	help, version, listPasses             bool
}

// A remarkLevel says how much goes to stderr.
type remarkLevel int

const (
	noRemarks remarkLevel = iota
	oneRemarkPerNest
	allRemarks
)

func (l *remarkLevel) set(text string) error {
	switch on, err := strconv.ParseBool(text); {
	case text == "all":
		*l = allRemarks
	case err != nil:
		return errors.New("need true, false or all")
	case on:
		*l = oneRemarkPerNest
	default:
		*l = noRemarks
	}
	return nil
}

func (o *options) flagSet() *flag.FlagSet {
	f := flag.NewFlagSet("polly-go", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	o.addPipelineFlags(f)
	o.addPlanFlags(f)
	o.addReportFlags(f)
	o.addPluginFlags(f)
	f.StringVar(&o.output, "o", standardStream, "write the IR to `FILE`, whole or not at all (default: stdout)")
	f.BoolVar(&o.help, "help", false, "show this text")
	f.BoolVar(&o.version, "version", false, "show the version")
	f.BoolVar(&o.listPasses, "list-passes", false, "show the passes and their options")
	return f
}

func (o *options) addPipelineFlags(f *flag.FlagSet) {
	f.Func("passes", "run exactly this `LIST`, such as 'scops,simplify,mse<max-bytes=4096>' (default: the tuned pipeline)",
		func(list string) error { o.Passes = &list; return nil })
	f.Func("only", "optimize only the functions whose IR name matches `REGEXP`", regexpFlag(&o.Only))
	f.Func("skip", "leave alone the functions whose IR name matches `REGEXP`", regexpFlag(&o.Skip))
	f.BoolVar(&o.Parallel, "parallel", false, "run outer loops on OpenMP threads; link with -fopenmp")
	f.BoolVar(&o.ParallelForce, "parallel-force", false, "like -parallel, for innermost loops too")
	f.Func("cache", "tile for caches of `L1,L2,L3` bytes, such as 32K,1M,32M (default: the target's)", o.setCaches)
	f.Uint64Var(&o.Budget, "budget", pipeline.DefaultBudget,
		fmt.Sprintf("let a pass spend `N` isl operations on one SCoP (default: %d)", pipeline.DefaultBudget))
	f.Func("cpus", "generate x86-64 code for each level in `LIST`, chosen at run time: own, x86-64-v2, x86-64-v3, x86-64-v4 (default: x86-64-v3)",
		func(list string) error {
			_, err := platform.ParseLevels(list)
			o.CPUs = list
			return err
		})
	f.BoolVar(&o.Instrument, "instrument", false, "make the program print, at exit, how often new and original code ran")
	f.BoolVar(&o.SelfCheck, "self-check", false, "make each new nest run its original too, and stop the program if they differ")
	f.BoolVar(&o.strict, "strict", false, "make the failure of a pass an error instead of a warning")
	f.BoolVar(&o.OptimizedLater, "optimized-later", false, "the compiler that wrote the input will optimize the output, so pow(x, 2) may become x*x")
	f.BoolVar(&o.VerifyEach, "verify-each", false, "check each model in full after every pass, not just what the pass changed")
	f.Func("bisect-limit", "transform only the first `N` SCoPs", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return errors.New("need a whole number from 0 up")
		}
		o.BisectLimit = new(int(n))
		return nil
	})
}

func (o *options) addReportFlags(f *flag.FlagSet) {
	f.BoolVar(&o.PrintScops, "print-scops", false, "print each model as it was built, to stderr")
	f.BoolVar(&o.PrintAST, "print-ast", false, "print the generated loops to stderr")
	f.Func("print-after", "print the models or the function after `PASS` (a list, or \"all\"), to stderr", func(list string) error {
		o.PrintAfter = append(o.PrintAfter, strings.Split(list, ",")...)
		return nil
	})
	f.BoolFunc("remarks", "say on stderr what was done to each loop nest, or why not; =all adds each pass's notes and library code", o.remarks.set)
	f.Func("system-dir", "take the code under `DIR` for a library's, in remarks and reports (repeatable)",
		func(dir string) error { o.SystemDirs = append(o.SystemDirs, dir); return nil })
	f.StringVar(&o.remarksYAML, "remarks-yaml", "", "write the remarks to `FILE` in LLVM's YAML format")
	f.StringVar(&o.report, "report", "", "write a self-contained HTML page to `FILE`")
	f.StringVar(&o.reportDir, "report-dir", "", "add this file's findings to `DIR`, for polly-go report")
	f.StringVar(&o.stats, "stats", "", "write statistics to `FILE` as JSON")
	f.BoolVar(&o.timed, "time-passes", false, "print where the time went, to stderr")
	f.StringVar(&o.reproducer, "reproducer", "", "if a pass fails, write the function and the flags to `FILE`")
}

func parseFlags(args []string) (*options, error) {
	o := &options{input: standardStream}
	files, err := parseInterleaved(o.flagSet(), args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		o.help = true
	case err != nil:
		return nil, err
	case len(files) > 1:
		return nil, fmt.Errorf("expected one input file, got %d: %s", len(files), strings.Join(files, ", "))
	case o.output == "":
		return nil, errors.New("-o needs the name of a file")
	case len(files) == 1:
		o.input = files[0]
	}
	o.Quiet = !o.wantsRemarks()
	return o, nil
}

// parseInterleaved parses flags that may stand before, between and after the operands, which it returns.
func parseInterleaved(f *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := f.Parse(args); err != nil || f.NArg() == 0 {
			return operands, err
		}
		operands, args = append(operands, f.Arg(0)), f.Args()[1:]
	}
}

func (o *options) wantsPage() bool { return o.report != "" || o.reportDir != "" }

// wantsRemarks reports whether anything shows or counts what became of the nests.
func (o *options) wantsRemarks() bool {
	return o.remarks != noRemarks || o.remarksYAML != "" || o.stats != "" || o.wantsPage()
}

func regexpFlag(target **regexp.Regexp) func(string) error {
	return func(text string) (err error) {
		*target, err = regexp.Compile(text)
		return err
	}
}

func (o *options) setCaches(list string) error {
	sizes := strings.Split(list, ",")
	if len(sizes) > len(o.CacheBytes) {
		return errors.New("need at most three sizes")
	}
	for level, size := range sizes {
		digits := strings.TrimRight(size, "KMGkmg")
		shift, known := map[string]int{"": 0, "K": 10, "M": 20, "G": 30}[strings.ToUpper(size[len(digits):])]
		n, err := strconv.ParseUint(digits, 10, 32)
		if err != nil || !known {
			return fmt.Errorf("%q is not a size such as 32768, 32K or 8M", size)
		}
		o.CacheBytes[level] = int64(n) << shift
	}
	return nil
}
