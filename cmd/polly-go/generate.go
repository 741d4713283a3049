package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// generateCommand prints a file that is made from the tables of commands and flags.
func generateCommand(_ context.Context, args []string, std streams) error {
	generators := map[string]func() string{"man": manualPage, "bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
	if len(args) != 1 || generators[args[0]] == nil {
		return usageError{errors.New("expected polly-go generate man|bash|zsh|fish")}
	}
	_, err := io.WriteString(std.out, generators[args[0]]())
	return err
}

func manualPage() string {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace
	var out strings.Builder
	item := func(term, text string) { fmt.Fprintf(&out, ".TP\n\\fB%s\\fR\n%s\n", roff(term), roff(text)) }
	fmt.Fprintf(&out, `.TH POLLY\-GO 1 "" "polly\-go %s"
.SH NAME
polly\-go \- polyhedral loop optimizer for LLVM IR
.SH SYNOPSIS
\fBpolly\-go\fR [\fIflags\fR] \fIin.ll\fR [\fIflags\fR]
.br
\fBpolly\-go\fR \fIcommand\fR [\fIarguments\fR]
.SH DESCRIPTION
%s
.SH COMMANDS
`, roff(versionText()), roff(purpose))
	for _, c := range commands() {
		item(c.synopsis(), strings.TrimSpace(strings.ToUpper(c.summary[:1])+c.summary[1:]+". "+c.details))
		for _, f := range flagDocs(c.flags) {
			out.WriteString(".RS\n")
			item(f.String(), f.doc)
			out.WriteString(".RE\n")
		}
	}
	out.WriteString(".SH OPTIONS\n")
	for _, f := range flagDocs(new(options).flagSet) {
		item(f.String(), f.doc)
	}
	fmt.Fprintf(&out, ".SH EXIT STATUS\n%s\n.SH SEE ALSO\nThe manual, in share/doc/polly\\-go/docs.\n", roff(exitStatus))
	return out.String()
}

// spellings returns the flags as they are typed, with "=" after those that take a value.
func spellings(flags []flagDoc, prefix string) string {
	var words []string
	for _, f := range flags {
		if f.value != "" {
			f.name += "="
		}
		words = append(words, prefix+f.name)
	}
	return strings.Join(words, " ")
}

// completionCases returns the arms of a shell's case statement on the first argument, which set
// the variable "offers". The syntax suits both bash and zsh.
func completionCases() string {
	var out strings.Builder
	own := flagDocs(new(options).flagSet)
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	for _, c := range commands() {
		offers := spellings(flagDocs(c.flags), "-")
		switch {
		case c.name == "help":
			offers = strings.Join(names, " ")
		case c.name == "generate":
			offers = strings.ReplaceAll(c.arguments, "|", " ")
		case strings.HasSuffix(c.arguments, "ARGS..."):
			offers = spellings(own, "-fpolly-go-") + " -fpolly-go-disable -fpolly-go-identity"
		}
		fmt.Fprintf(&out, "\t%s) offers='%s' ;;\n", c.name, offers)
	}
	fmt.Fprintf(&out, "\t'') offers='%s %s' ;;\n\t*) offers='%[2]s' ;;\n", strings.Join(names, " "), spellings(own, "-"))
	return out.String()
}

func bashCompletion() string {
	return `_polly_go() {
	local offers first=
	((COMP_CWORD > 1)) && first=${COMP_WORDS[1]}
	case $first in
` + completionCases() + `	esac
	[[ ${COMP_WORDS[COMP_CWORD]} == -* || $first == help || $first == generate || ( -z $first && -n ${COMP_WORDS[1]} ) ]] || return 0
	mapfile -t COMPREPLY < <(compgen -W "$offers" -- "${COMP_WORDS[COMP_CWORD]}")
	if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
}
complete -o default -F _polly_go polly-go
`
}

func zshCompletion() string {
	return `#compdef polly-go
local offers first=
((CURRENT > 2)) && first=$words[2]
case $first in
` + completionCases() + `esac
local -a all=(${=offers})
compset -P '-*=' || { compadd -S '' -- ${(M)all:#*=}; compadd -- ${all:#*=} }
_files
`
}

func fishCompletion() string {
	var out strings.Builder
	offer := func(condition, what, doc string) {
		fmt.Fprintf(&out, "complete -c polly-go -n '%s' %s -d '%s'\n", condition, what, strings.ReplaceAll(doc, "'", `\'`))
	}
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
		offer("__fish_use_subcommand; or __fish_seen_subcommand_from help", "-a "+c.name, c.summary)
		for _, f := range flagDocs(c.flags) {
			offer("__fish_seen_subcommand_from "+c.name, "-o "+f.name, f.doc)
		}
	}
	for _, f := range flagDocs(new(options).flagSet) {
		offer("not __fish_seen_subcommand_from "+strings.Join(names, " "), "-o "+f.name, f.doc)
	}
	return out.String()
}
