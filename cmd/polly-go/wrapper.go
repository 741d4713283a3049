package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	pollygo "github.com/polly-go/polly-go"
	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/command/driver"
)

// inspectWrapperFlags is the [driver.Inspector] of this program's flags.
func inspectWrapperFlags(flags []string) (inputs []string, err error) {
	opts, err := parseFlags(flags)
	switch {
	case err != nil:
		return nil, err
	case opts.output != standardStream || opts.help || opts.version || opts.listPasses:
		return nil, errors.New("-o, -help, -version and -list-passes are not for the compiler wrapper")
	}
	// Only a running plugin knows its passes, so with one the list goes unchecked.
	if len(opts.pluginPaths()) == 0 {
		checked := opts.Options
		checked.Profile = "" // it may be long, and the optimizer will read it
		optimizer, err := pollygo.New(context.Background(), checked)
		if err != nil {
			return nil, err
		}
		optimizer.Close()
	}
	return opts.inputs()
}

// inputs lists the plugins, the plans, the profile and the imported models.
func (o *options) inputs() ([]string, error) {
	paths := o.pluginPaths()
	if o.Plans != "" {
		plans, err := pollygo.PlanFiles(o.Plans)
		if err != nil {
			return nil, err
		}
		paths = append(paths, plans...)
	}
	if profile.Exists(o.Profile) {
		paths = append(paths, profile.Path(o.Profile))
	}
	if o.ImportScops == "" {
		return paths, nil
	}
	entries, err := os.ReadDir(o.ImportScops)
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, filepath.Join(o.ImportScops, entry.Name()))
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
