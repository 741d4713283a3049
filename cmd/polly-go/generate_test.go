package main

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func TestTheManualPageIsSound(t *testing.T) {
	k := testkit.New(t)
	out := k.Run(testkit.Tool(t, "groff"), "-man", "-ww", "-Tascii", "-P-cbou", k.File("polly-go.1", manualPage()))
	if out.Stderr != "" || !strings.Contains(out.Stdout, "-passes=LIST") || !strings.Contains(out.Stdout, "polly-go doctor") {
		t.Errorf("%s%s", out.Stderr, out.Stdout)
	}
}

func TestCompletions(t *testing.T) {
	k := testkit.New(t)
	bash, fish := k.File("bash", bashCompletion()), k.File("fish", fishCompletion())
	for line, want := range map[string]string{"doc": "doctor", "in.ll -stri": "-strict", "help la": "launch", "report x -te": "-text"} {
		script := `. "$0"; COMP_WORDS=(polly-go $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _polly_go; echo "${COMPREPLY[@]}"`
		if got := k.Run(testkit.Tool(t, "bash"), "-c", script, bash, line).Stdout; got != want+"\n" {
			t.Errorf("bash completes %q to %q", line, got)
		}
		script = `source $argv[1]; complete -C "polly-go $argv[2]"`
		if got := k.Run(testkit.Tool(t, "fish"), "-c", script, fish, line).Stdout; !strings.HasPrefix(got, want+"\t") {
			t.Errorf("fish completes %q to %q", line, got)
		}
	}
	// zsh has its completion commands only in a terminal, so these stand in for them.
	script := `compset() false; _files() true; compadd() print -- "$@"; words=(polly-go cc -f); CURRENT=3; source $0`
	if got := k.Run(testkit.Tool(t, "zsh"), "-fc", script, k.File("zsh", zshCompletion())).Stdout; !strings.Contains(got, " -fpolly-go-cache= ") {
		t.Errorf("zsh offers %q", got)
	}
}
