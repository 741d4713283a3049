package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/host"
	"github.com/polly-go/polly-go/plugins/scopfile"
)

const (
	// serveCommand makes polly-go a plugin with all built-in passes.
	serveCommand = "serve-passes"
	// A link to polly-go called servePrefix + NAME is a plugin with that one pass.
	servePrefix = "polly-go-pass-"
	pluginPath  = "POLLY_GO_PLUGIN_PATH"
)

// pluginOptions are the flags that add passes.
type pluginOptions struct {
	load                 []string
	outOfProcess         bool
	timeout              time.Duration
	exportDir, importDir string
}

func (o *pluginOptions) addFlags(f *flag.FlagSet) {
	f.Func("load-plugin", "add the passes of the plugin at `PATH` (repeatable; see also $"+pluginPath+")",
		func(path string) error { o.load = append(o.load, path); return nil })
	f.BoolVar(&o.outOfProcess, "out-of-process", false, "run every built-in pass as a plugin")
	f.Func("plugin-timeout", fmt.Sprintf("give a plugin `TIME`, such as 90s, for one pass on one function (default: %v)", host.DefaultTimeout),
		func(text string) (err error) {
			if o.timeout, err = time.ParseDuration(text); err != nil || o.timeout <= 0 {
				return errors.New("need a time such as 500ms, 90s or 5m")
			}
			return nil
		})
	f.StringVar(&o.exportDir, "export-scops", "", "write each model to `DIR` as JSON")
	f.StringVar(&o.importDir, "import-scops", "", "read models from the JSON and .jscop files in `DIR`")
}

// addsPasses reports whether the table of passes is known only once the run has started.
func (o *pluginOptions) addsPasses() bool {
	return len(o.load) > 0 || os.Getenv(pluginPath) != "" || o.exportDir != "" || o.importDir != ""
}

// passesToServe returns the built-in passes that a command line asks this process to serve, if any.
func passesToServe(args []string) []*pipeline.Pass {
	if name, ok := strings.CutPrefix(filepath.Base(args[0]), servePrefix); ok {
		return slices.DeleteFunc(builtinPasses(), func(p *pipeline.Pass) bool { return p.Name != name })
	}
	if len(args) == 2 && args[1] == serveCommand {
		return builtinPasses()
	}
	return nil
}

func builtinTable() *host.Table {
	return &host.Table{Passes: builtinPasses(), Default: strings.Split(tunedPipeline, ",")}
}

// withPasses calls work with the built-in passes and those that the options add.
func (o *options) withPasses(ctx context.Context, stderr io.Writer, work func(*host.Table) error) error {
	// Plugins print at any time, and only a file is safe for that.
	plugins := host.New(host.Config{Timeout: o.plugins.timeout, Stderr: os.Stderr})
	defer plugins.Close()
	table := builtinTable()
	if err := o.plugins.start(ctx, plugins, table); err != nil {
		return err
	}
	if o.plugins.importDir == "" {
		o.addFilePasses(table, nil)
		return work(table)
	}
	importer, err := scopfile.NewImporter(o.plugins.importDir)
	if err != nil {
		return fileError(o.plugins.importDir, err)
	}
	o.addFilePasses(table, importer)
	if err := work(table); err != nil || o.listPasses {
		return err
	}
	for _, path := range importer.Unused() {
		fmt.Fprintf(stderr, "polly-go: warning: %s belongs to no SCoP of the input\n", path)
	}
	return nil
}

func (o *pluginOptions) start(ctx context.Context, plugins *host.Host, table *host.Table) error {
	if o.outOfProcess {
		self, err := os.Executable()
		if err == nil {
			err = plugins.LoadBuiltins(ctx, table, self, serveCommand)
		}
		if err != nil {
			return err
		}
	}
	for _, path := range append(host.Search(os.Getenv(pluginPath)), o.load...) {
		if err := plugins.Load(ctx, table, path); err != nil {
			return err
		}
	}
	return nil
}

// addFilePasses adds export and import. They run right after scopinfo, unless -passes names them.
func (o *options) addFilePasses(table *host.Table, importer *scopfile.Importer) {
	var passes []*pipeline.Pass
	if o.plugins.exportDir != "" {
		passes = append(passes, scopfile.Export(o.plugins.exportDir))
	}
	if importer != nil {
		passes = append(passes, importer.Pass())
		if o.passes == nil {
			// The tuned pipeline would choose a schedule of its own.
			o.passes = new("scops")
		}
	}
	previous := "scopinfo"
	for _, p := range passes {
		table.Passes = append(table.Passes, p)
		if o.passes == nil || !strings.Contains(*o.passes, p.Name) {
			last := table.Passes[slices.IndexFunc(table.Passes, func(p *pipeline.Pass) bool { return p.Name == previous })]
			p.FollowedBy, last.FollowedBy, previous = last.FollowedBy, p.Name, p.Name
		}
	}
}
