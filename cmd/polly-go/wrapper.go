package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/polly-go/polly-go/internal/driver"
	"github.com/polly-go/polly-go/plugins/host"
)

// inspectWrapperFlags is the [driver.Inspector] of this program's flags.
func inspectWrapperFlags(flags []string) (inputs []string, err error) {
	opts, err := parseFlags(flags)
	switch {
	case err != nil:
		return nil, err
	case opts.output != standardStream || opts.help || opts.version || opts.listPasses:
		return nil, errors.New("-o, -help, -version and -list-passes are not for the compiler wrapper")
	case opts.plugins.addsPasses():
		return opts.plugins.inputs() // -passes goes unchecked: only a running plugin knows its passes
	}
	_, err = opts.config(builtinTable())
	return nil, err
}

// inputs lists the plugins and the imported models.
func (o *pluginOptions) inputs() ([]string, error) {
	paths := append(host.Search(os.Getenv(pluginPath)), o.load...)
	if o.importDir == "" {
		return paths, nil
	}
	entries, err := os.ReadDir(o.importDir)
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, filepath.Join(o.importDir, entry.Name()))
		}
	}
	return paths, err
}

// asText returns the text of IR that may be bitcode.
func asText(ctx context.Context, source string) (string, error) {
	if !driver.IsBitcode(source) {
		return source, nil
	}
	return driver.Disassemble(ctx, source)
}
