// Package driver puts polly-go between a build system and its compiler.
//
// For clang and flang it asks the compiler what it would run (-###) and runs those jobs itself,
// splitting each compile job in two around the optimizer; shortcut.go spares the commonest calls
// most of that. For Cargo it has rustc leave bitcode in
// its objects and optimizes that before the link.
//
// The optimizer runs in a process of its own, and whatever goes wrong, the compiler's own command
// has the last word: a build that works without polly-go works with it.
package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A Command is one of the ways in which polly-go stands in for a compiler.
type Command struct {
	run  func(context.Context, *session, []string) error
	args []string
}

// Select returns the command that a whole command line asks for, by the program's name
// (polly-go-cc) or by its first argument (polly-go cc). It reports false if there is none.
func Select(commandLine []string) (Command, bool) {
	commands := map[string]func(context.Context, *session, []string) error{
		"cc":        cCompiler.standIn,
		"c++":       cxxCompiler.standIn,
		"fc":        fortranCompiler.standIn,
		"launch":    launch,
		"rustc":     wrapRustc,
		"rust-link": linkRust,
		"doctor":    doctor,
	}
	if name, ok := strings.CutPrefix(filepath.Base(commandLine[0]), linkPrefix); ok && commands[name] != nil {
		return Command{commands[name], commandLine[1:]}, true
	}
	if len(commandLine) > 1 && commands[commandLine[1]] != nil {
		return Command{commands[commandLine[1]], commandLine[2:]}, true
	}
	return Command{}, false
}

// An Inspector says whether the optimizer takes the given flags, and which files besides the IR,
// such as plugins, its output then depends on.
type Inspector func(flags []string) (inputs []string, err error)

// Run runs the command and returns its exit status.
func (c Command) Run(inspect Inspector) int {
	// A signal that is ignored, as under nohup, must stay so for the compiler.
	interrupts := slices.DeleteFunc([]os.Signal{syscall.SIGINT, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(interrupts, syscall.SIGTERM)...)
	defer stop()
	s, err := newSession(inspect)
	if err == nil {
		defer s.close()
		err = c.run(ctx, s, c.args)
	}

	var status exitStatus
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return int(signalStatus(syscall.SIGINT))
	case errors.As(err, &status):
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "polly-go:", err)
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// An exitStatus is the failure of a program that has already said what is wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// signalStatus is the status that a shell gives a program that a signal ended.
func signalStatus(sig syscall.Signal) exitStatus { return exitStatus(128 + sig) }

// A usageError is a mistake in polly-go's own arguments.
type usageError struct{ error }
