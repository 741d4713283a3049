package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
)

const (
	// flagPrefix marks polly-go's own flags among a compiler's.
	flagPrefix = "-fpolly-go-"
	// flagsVariable holds flags for every call.
	flagsVariable = "POLLY_GO_FLAGS"
)

// options are polly-go's own flags, from the environment and then from the command line.
type options struct {
	// flags go to the optimizer, each as one word: -name or -name=value.
	flags []string
	// inputs are the files that the flags and the environment make the optimizer read.
	inputs []string
	// hot is what [options.hotSources] says.
	hot []string
	// systemDirs hold the code that the compiler or Cargo takes for a library's.
	systemDirs []string
	// disabled and identify are the flags that the wrapper keeps to itself.
	disabled, identify bool
}

// takeOptions sets the session's options from the environment and from polly-go's flags among args.
func (s *session) takeOptions(args []string) error {
	words, err := shlex.Split(os.Getenv(flagsVariable))
	if err != nil {
		return usageError{fmt.Errorf("%s: %w", flagsVariable, err)}
	}
	for _, word := range words {
		if !strings.HasPrefix(word, "-") {
			return usageError{fmt.Errorf("%s: %q is not a flag; write -name=value", flagsVariable, word)}
		}
		s.add(word)
	}
	for _, arg := range args {
		if isOwnFlag(arg) {
			s.add(arg)
		}
	}
	if s.inputs, err = s.inspect(s.flags); err != nil {
		return usageError{err}
	}
	return nil
}

// takeCompilerOptions is takeOptions for a command line of clang's kind. It returns what is left
// for the compiler.
func (s *session) takeCompilerOptions(args []string) ([]string, error) {
	q := quotingOf(args)
	if err := s.takeOptions(q.expand(args)); err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(args), isOwnFlag)
	for i, arg := range rest {
		var err error
		if rest[i], err = s.withoutOwnFlags(q, nil, arg); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

func isOwnFlag(arg string) bool { return strings.HasPrefix(arg, flagPrefix) }

// add takes a flag in any of its spellings: -name, --name or -fpolly-go-name.
func (o *options) add(word string) {
	switch flag := "-" + strings.TrimLeft(strings.TrimPrefix(word, flagPrefix), "-"); flag {
	case "-disable":
		o.disabled = true
	case "-identity":
		o.identify = true
	default:
		// The program holds this path in full, so it is a part of what a cache must tell apart.
		if dir, ok := strings.CutPrefix(flag, "-profile-generate="); ok && dir != "" {
			if full, err := filepath.Abs(dir); err == nil {
				flag = "-profile-generate=" + full
			}
		}
		// Standard output carries the IR, and later is the compiler's.
		if name, file, _ := strings.Cut(flag, "="); slices.Contains([]string{"-stats", "-remarks-yaml", "-report"}, name) && (file == "-" || file == "/dev/stdout") {
			flag = name + "=/dev/stderr"
		}
		o.flags = append(o.flags, flag)
	}
}

// values returns every value given to a flag; a flag without one counts as "true".
func (o *options) values(name string) []string {
	var found []string
	for _, flag := range o.flags {
		if flag == "-"+name {
			found = append(found, "true")
		} else if value, ok := strings.CutPrefix(flag, "-"+name+"="); ok {
			found = append(found, value)
		}
	}
	return found
}

// isSet reports whether any of the named flags is given, and not switched off again.
func (o *options) isSet(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		values := o.values(name)
		return len(values) > 0 && !slices.Contains([]string{"", "0", "false"}, values[len(values)-1])
	})
}

// writesFiles reports whether the optimizer has files to write besides the IR.
func (o *options) writesFiles() bool {
	return o.isSet("stats", "remarks-yaml", "report", "report-dir", "export-scops", "export-plans")
}

// explains reports whether the user will read about the loops, and so needs source lines and names.
func (o *options) explains() bool {
	return o.writesFiles() || o.isSet("remarks", "print-scops", "print-ast", "print-after", "import-scops", "profile-generate")
}

// optimizerFlags returns the flags for a run of the optimizer.
func (o *options) optimizerFlags() []string {
	flags := append(slices.Clone(o.flags), "-optimized-later")
	for _, dir := range o.systemDirs {
		flags = append(flags, "-system-dir="+dir)
	}
	return flags
}

func (o *options) parallel() bool { return o.isSet("parallel", "parallel-force") }
