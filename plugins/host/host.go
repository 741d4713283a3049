// Package host runs passes that live in other processes.
//
// A [Host] starts plugins and adds their passes to a [Table]; the pipeline treats those like its
// own, and checks their results as it does all others. [Serve] is the other end for built-in passes.
// A plugin that breaks gives an error that wraps [pipeline.ErrFatal]. No process and no socket
// outlives the host's process, however that ends.
package host

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/polly-go/polly-go/pipeline"
)

// The limits on a plugin's time, unless the [Config] has others.
const (
	DefaultTimeout      = time.Minute
	defaultStartTimeout = 10 * time.Second
	// builtinTimeout is long: budgets bound those passes, and a busy machine must not change the output.
	builtinTimeout = time.Hour
)

// A Config says how a [Host] treats its plugins.
type Config struct {
	// Timeout limits one pass on one function, and StartTimeout the start of a plugin.
	Timeout, StartTimeout time.Duration
	// Stderr gets notes to the user, and what plugins print. Several goroutines write to it.
	Stderr io.Writer
}

// A Table is the passes that a run can choose from.
type Table struct {
	Passes []*pipeline.Pass
	// Default names the passes of the default pipeline.
	Default []string
}

// A Host owns the plugins of one run.
type Host struct {
	config Config
	// group and services are made for the first plugin.
	group     *group
	services  *services
	processes []*process

	// fault is the first plugin's that broke. It ends them all, so later ones would mislead.
	fault     error
	faultOnce sync.Once
}

// New returns a host without plugins.
func New(config Config) *Host {
	config.StartTimeout = cmp.Or(config.StartTimeout, defaultStartTimeout)
	return &Host{config: config}
}

// Load starts the plugin at path, unless it is running, and adds its passes to the table.
// One that takes the place of another pass gets a note.
func (h *Host) Load(ctx context.Context, table *Table, path string) error {
	info, err := os.Stat(path)
	if err == nil && slices.ContainsFunc(h.processes, func(p *process) bool {
		return os.SameFile(p.file, info) && filepath.Base(p.path) == filepath.Base(path)
	}) {
		return nil
	}
	passes, err := h.start(ctx, cmp.Or(h.config.Timeout, DefaultTimeout), path)
	for _, pass := range passes {
		if table.add(pass) {
			table.dropOptions(pass.GetName())
			fmt.Fprintf(h.config.Stderr, "polly-go: note: the plugin %s stands in for the pass %s\n", path, pass.GetName())
		}
		if after := pass.GetDefaultAfter(); after != "" && !table.place(pass.GetName(), after) {
			return fmt.Errorf("plugin %s: its pass %s asks to run after %s, which is not in the default pipeline", path, pass.GetName(), after)
		}
	}
	return err
}

// LoadBuiltins starts a command that calls [Serve], and puts its passes in the place of the table's own.
func (h *Host) LoadBuiltins(ctx context.Context, table *Table, path string, args ...string) error {
	passes, err := h.start(ctx, cmp.Or(h.config.Timeout, builtinTimeout), path, args...)
	for _, pass := range passes {
		table.add(pass)
	}
	return err
}

// Close ends the plugins and removes their sockets.
func (h *Host) Close() {
	if h.group == nil {
		return
	}
	h.group.end()
	for _, p := range h.processes {
		p.reap()
	}
	if h.services != nil {
		h.services.server.Stop()
	}
}

func (t *Table) find(name string) int {
	return slices.IndexFunc(t.Passes, func(p *pipeline.Pass) bool { return p.Name == name })
}

// defaultNames returns the passes of the default pipeline without their options.
func (t *Table) defaultNames() []string {
	names := make([]string, len(t.Default))
	for i, step := range t.Default {
		names[i], _, _ = strings.Cut(step, "<")
	}
	return names
}

// dropOptions makes the default pipeline run a pass without options, which its stand-in may not have.
func (t *Table) dropOptions(pass string) {
	for i, name := range t.defaultNames() {
		if name == pass {
			t.Default[i] = name
		}
	}
}

// add reports whether the pass replaced another.
func (t *Table) add(r *remote) bool {
	if i := t.find(r.GetName()); i >= 0 {
		t.Passes[i] = r.pass(nil)
		return true
	}
	t.Passes = append(t.Passes, r.pass(nil))
	return false
}

// place puts a pass into the default pipeline, after the last run of another and of what must
// follow that. It reports false if the other is not there.
func (t *Table) place(name, after string) bool {
	names := t.defaultNames()
	if slices.Contains(names, name) {
		return true
	}
	for i, other := range slices.Backward(names) {
		if other != after {
			continue
		}
		for i+1 < len(names) && t.find(names[i]) >= 0 && t.Passes[t.find(names[i])].FollowedBy == names[i+1] {
			i++
		}
		t.Default = slices.Insert(t.Default, i+1, name)
		return true
	}
	return false
}

// Search returns the plugins that a list like $PATH names. Each entry is a plugin, or a directory
// whose executable files are plugins. An empty entry does not stand for the working directory.
func Search(list string) []string {
	var paths []string
	for _, entry := range filepath.SplitList(list) {
		if entry == "" {
			continue
		}
		files, err := os.ReadDir(entry)
		if err != nil {
			paths = append(paths, entry)
		}
		for _, file := range files {
			path := filepath.Join(entry, file.Name())
			if info, err := os.Stat(path); err == nil && isExecutable(info) && !strings.HasPrefix(file.Name(), ".") {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func isExecutable(info os.FileInfo) bool { return info.Mode().IsRegular() && info.Mode()&0o111 != 0 }
