package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pollygo "github.com/polly-go/polly-go"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/host"
)

const (
	// serveCommand makes polly-go a plugin with all built-in passes.
	serveCommand = "serve-passes"
	// A link to polly-go called servePrefix + NAME is a plugin with that one pass.
	servePrefix = "polly-go-pass-"
	pluginPath  = "POLLY_GO_PLUGIN_PATH"
)

func (o *options) addPluginFlags(f *flag.FlagSet) {
	f.Func("load-plugin", "add the passes of the plugin at `PATH` (repeatable; see also $"+pluginPath+")",
		func(path string) error { o.Plugins = append(o.Plugins, path); return nil })
	f.BoolVar(&o.outOfProcess, "out-of-process", false, "run every built-in pass as a plugin")
	f.Func("plugin-timeout", fmt.Sprintf("give a plugin `TIME`, such as 90s, for one pass on one function (default: %v)", host.DefaultTimeout),
		func(text string) (err error) {
			if o.PluginTimeout, err = time.ParseDuration(text); err != nil || o.PluginTimeout <= 0 {
				return errors.New("need a time such as 500ms, 90s or 5m")
			}
			return nil
		})
	f.StringVar(&o.ExportScops, "export-scops", "", "write each model to `DIR` as JSON")
	f.StringVar(&o.ImportScops, "import-scops", "", "read models from the JSON and .jscop files in `DIR`")
}

// passesToServe returns the built-in passes that a command line asks this process to serve, if any.
func passesToServe(args []string) []*pipeline.Pass {
	if name, ok := strings.CutPrefix(filepath.Base(args[0]), servePrefix); ok {
		return slices.DeleteFunc(pollygo.BuiltinPasses(), func(p *pipeline.Pass) bool { return p.Name != name })
	}
	if len(args) == 2 && args[1] == serveCommand {
		return pollygo.BuiltinPasses()
	}
	return nil
}

// pluginPaths returns the plugins that the environment and the flags name.
func (o *options) pluginPaths() []string {
	return append(host.Search(os.Getenv(pluginPath)), o.Plugins...)
}

// newOptimizer starts the plugins and plans the passes.
func (o *options) newOptimizer(ctx context.Context) (*pollygo.Optimizer, error) {
	complete := o.Options
	complete.Plugins = o.pluginPaths()
	if o.outOfProcess {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		complete.PassServer = []string{self, serveCommand}
	}
	optimizer, err := pollygo.New(ctx, complete)
	if errors.As(err, new(pollygo.OptionError)) {
		return nil, usageError{err}
	}
	return optimizer, err
}
