package main

import (
	"context"
	"errors"

	"github.com/polly-go/polly-go/internal/driver"
)

// checkWrapperFlags says whether the compiler wrapper may hand these flags to the optimizer.
func checkWrapperFlags(flags []string) error {
	opts, err := parseFlags(flags)
	switch {
	case err != nil:
		return err
	case opts.output != standardStream || opts.help || opts.version || opts.listPasses:
		return errors.New("-o, -help, -version and -list-passes are not for the compiler wrapper")
	case opts.plugins.addsPasses():
		return nil // only a running plugin knows its passes
	}
	_, err = opts.config(builtinTable())
	return err
}

// asText returns the text of IR that may be bitcode.
func asText(ctx context.Context, source string) (string, error) {
	if !driver.IsBitcode(source) {
		return source, nil
	}
	return driver.Disassemble(ctx, source)
}
