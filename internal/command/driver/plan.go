package driver

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/term"
)

// A plan is what a compiler's driver would do for a command line.
type plan struct {
	jobs []job
	// banner is what the driver says about itself, and messages are its diagnostics.
	banner, messages string
}

// askPlan asks the compiler for its plan, with its temporary files in dir. The plan has no jobs
// if the compiler is not clang or flang, or refuses the arguments.
func askPlan(ctx context.Context, argv []string, dir string) plan {
	query := append([]string{argv[0], "-###"}, colourFlags()...)
	out, err := capture(command(ctx, append(query, argv[1:]...), "TMPDIR="+dir))
	p := parsePlan(string(out.stderr))
	if err != nil {
		return plan{banner: p.banner}
	}
	for _, j := range p.jobs {
		j.unrecord(query[1:])
	}
	return p
}

// colourFlags keep the colours that the compiler would use if its stderr were not a pipe. The user's
// own flags follow them, and win.
func colourFlags() []string {
	if stderrHasColour() {
		return []string{"-fcolor-diagnostics"}
	}
	return nil
}

func stderrHasColour() bool {
	return term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == ""
}

var (
	bannerLine = regexp.MustCompile(`^(.*\b(clang|flang|flang-new) version \d|(Target|Thread model|InstalledDir|Build config|` +
		`Configuration file|\w+ configuration file directory|(Found|Selected|Candidate) [\w ]+): | \(in-process\))`)
	errorLine = regexp.MustCompile(`^\S+: (\x1b\[[\d;]*m)*(fatal )?error: `)
)

// parsePlan reads the output of -###.
func parsePlan(text string) plan {
	var p plan
	refused := false
	for text != "" {
		if j, rest := cutJob(text); j != nil {
			p.jobs, text = append(p.jobs, j), rest
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case errorLine.MatchString(line): // older drivers exit with 0 all the same
			refused = true
		case bannerLine.MatchString(line):
			p.banner += line + "\n"
		default:
			p.messages += line + "\n"
		}
	}
	if refused {
		return plan{banner: p.banner}
	}
	return p
}

// cutJob reads the job that text starts with, if any: a line of words that are each preceded by a
// space and quoted, with backslashes for escapes. A word may hold any byte, a newline included.
func cutJob(text string) (j job, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var word []byte
		i := len(` "`)
		for ; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			word = append(word, text[i])
		}
		j, text = append(j, string(word)), text[min(i+1, len(text)):]
	}
	if rest, ok := strings.CutPrefix(text, "\n"); ok {
		return j, rest
	}
	return nil, ""
}

var llvmBanner = regexp.MustCompile(`\b(clang|flang|flang-new) version \d`)

func (p plan) isLLVMs() bool { return llvmBanner.MatchString(p.banner) }

func (p plan) readsStdin() bool {
	return slices.ContainsFunc(p.jobs, func(j job) bool { return len(j) > 1 && j[len(j)-1] == standardStream })
}

// isWorthReplaying reports whether there is something to optimize, and a way back if that fails.
func (p plan) isWorthReplaying() bool {
	return slices.ContainsFunc(p.jobs, job.isOptimizable) && !slices.ContainsFunc(p.jobs, job.readsPipe)
}
