package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// wrapRustc serves as Cargo's RUSTC_WRAPPER. It has rustc stop at bitcode that is not yet
// vectorized. A library's is optimized in its archive, and that of any other crate on its way to the
// linker, whose link-time optimization finishes the job for both.
func wrapRustc(ctx context.Context, s *session, args []string) error {
	argv := expandArgumentFiles(args)
	inFile := !slices.Equal(argv, args)
	if err := s.takeOptions(argv); err != nil {
		return err
	}
	argv = slices.DeleteFunc(argv, isOwnFlag)
	if len(argv) == 0 {
		return usageError{errors.New("usage: RUSTC_WRAPPER=polly-go-rustc cargo build --release")}
	}
	if argv[len(argv)-1] == "-vV" {
		return s.printRustVersion(ctx, argv)
	}
	c := crate{session: s, rustc: argv[0], args: parseRustArgs(argv[1:]), inFile: inFile}
	if !c.args.generatesCode() {
		argv, err := c.commandLine(c.args.without())
		if err != nil {
			return err
		}
		return s.handOver(ctx, argv)
	}
	if c.args.isDependency() {
		s.systemDirs = []string{"/"}
	}
	if err := c.build(ctx); err != nil {
		return err
	}
	return c.extendDepInfo()
}

// printRustVersion adds a line to rustc's own. Cargo hashes the text into the names of its
// artifacts, so that it never mixes those built with and without the wrapper.
func (s *session) printRustVersion(ctx context.Context, argv []string) error {
	if err := runAttached(command(ctx, argv)); err != nil {
		return err
	}
	_, err := fmt.Println("wrapper: polly-go")
	return err
}

// A crate is one call of rustc that generates code.
type crate struct {
	*session
	rustc string
	args  rustArgs
	// inFile says that the arguments came in a file, as they do when they are too many for a command line.
	inFile bool
}

func (c crate) commandLine(args []string) ([]string, error) {
	if !c.inFile {
		return append([]string{c.rustc}, args...), nil
	}
	file, err := c.responseFile(strings.Join(args, "\n") + "\n")
	return []string{c.rustc, file}, err
}

// run runs rustc with the given arguments and additions to the environment.
func (c crate) run(ctx context.Context, args []string, env ...string) error {
	argv, err := c.commandLine(args)
	if err != nil {
		return err
	}
	return runAttached(command(ctx, argv, env...))
}

var rustHost = regexp.MustCompile(`(?m)^host: (\S+)$`)

func (c crate) build(ctx context.Context) error {
	version, err := ask(ctx, c.rustc, "-vV")
	if err != nil || c.disabled {
		return c.run(ctx, c.args.without())
	}
	if !c.targetsLinuxHost(version) {
		c.explainCrate(&obstacle{reasonOtherTarget, "only crates for the Linux host are optimized", "build on that target, without --target"})
		return c.run(ctx, c.args.without())
	}
	if o := c.args.obstacle(); o != nil {
		c.explainCrate(o)
	}
	tools, err := findRustTools(ctx, c.rustc, version)
	if err == nil {
		return c.buildThroughBitcode(ctx, tools)
	}
	if c.args.isOptimizable() {
		if err := c.tolerate(err); err != nil {
			return err
		}
	}
	return c.run(ctx, c.args.without())
}

// explainCrate keeps quiet about dependencies, and the crates that serve only the build.
func (c crate) explainCrate(o *obstacle) {
	if name := c.args.value("--crate-name"); !c.args.isMacro() && !c.args.isDependency() && !strings.HasPrefix(name, "build_script_") {
		c.explain(o, name)
	}
}

// targetsLinuxHost reports whether the crate is linked by the system's cc, the one way that is known here.
func (c crate) targetsLinuxHost(version string) bool {
	host := rustHost.FindStringSubmatch(version)
	return host != nil && strings.Contains(host[1], "-linux-") &&
		(!c.args.has("--target") || c.args.value("--target") == host[1])
}

func (c crate) buildThroughBitcode(ctx context.Context, tools rustTools) error {
	linker, err := c.link("rust-link")
	if err != nil {
		return err
	}
	// Even a crate that is not optimized may be linked with libraries that are.
	settings := linkSettings{Tools: tools, Flags: c.optimizerFlags(), Linker: cmp.Or(c.args.value("-Clinker"), "cc")}
	args := c.args.without("-Clinker", "-Clinker-flavor")
	if c.args.isOptimizable() {
		settings.Log = filepath.Join(filepath.Dir(linker), "log")
		// rustc's own link-time optimization would vectorize the loops before polly-go sees them.
		args = append(c.args.without("-Clinker", "-Clinker-flavor", "-Clto"), "-Clinker-plugin-lto")
		// A profile fits only the units that it was taken from.
		if !c.args.has("-Cprofile-use") {
			args = append(args, "-Ccodegen-units=1")
		}
		if c.explains() && !c.args.hasDebugInfo() {
			args = append(args, "-Cdebuginfo=2")
		}
	}
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	err = c.run(ctx, append(args, "-Clinker="+linker, "-Clinker-flavor=gcc"), linkSettingsVariable+"="+string(encoded))
	if text, err := os.ReadFile(settings.Log); err == nil {
		os.Stderr.Write(text)
	}
	if err != nil {
		return err
	}
	return c.finishArchives(ctx, tools)
}

// finishArchives optimizes the libraries that rustc has written, and turns the bitcode in a static
// library into objects, since that is for a linker of the user's choice.
func (c crate) finishArchives(ctx context.Context, tools rustTools) error {
	types := c.args.list("--crate-type")
	stem := filepath.Join(c.args.value("--out-dir"), "lib"+c.args.outputStem())
	optimize := func(name string, bitcode []byte) ([]byte, error) {
		if !c.args.isOptimizable() || !strings.HasPrefix(name, c.args.outputStem()+".") {
			return bitcode, nil
		}
		return c.optimizeBitcode(ctx, tools, c.args.value("--crate-name"), bitcode)
	}
	if c.args.isOptimizable() && (slices.Contains(types, "lib") || slices.Contains(types, "rlib")) {
		finish := func(name string, bitcode []byte) ([]byte, error) {
			bitcode, err := optimize(name, bitcode)
			if err != nil || !tools.FatObjects || c.args.has("-Clinker-plugin-lto") { // then the user's tools expect bitcode
				return bitcode, err
			}
			return c.fatten(ctx, tools, bitcode)
		}
		if err := c.rewriteArchive(ctx, tools, stem+".rlib", finish); err != nil {
			if err := c.tolerate(err); err != nil {
				return err
			}
		}
	}
	if !slices.Contains(types, "staticlib") {
		return nil
	}
	return c.rewriteArchive(ctx, tools, stem+".a", func(name string, bitcode []byte) ([]byte, error) {
		bitcode, err := optimize(name, bitcode)
		if err != nil {
			return nil, err
		}
		return tools.compile(ctx, bitcode, "-O3")
	})
}

// extendDepInfo makes Cargo rebuild the crate when polly-go, a plugin or the flags change.
func (c crate) extendDepInfo() error {
	path := filepath.Join(c.args.value("--out-dir"), c.args.outputStem()+".d")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// Cargo reads the first rule only.
	rule, rest, _ := strings.Cut(string(text), "\n")
	for _, file := range c.ingredients() {
		if file, err = filepath.Abs(file); err != nil {
			return err
		}
		rule += " " + strings.ReplaceAll(file, " ", `\ `)
	}
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)
	for _, variable := range []string{flagsVariable, "POLLY_GO_PLUGIN_PATH"} {
		if value, ok := os.LookupEnv(variable); ok {
			variable += "=" + escape.Replace(value)
		}
		rest += "# env-dep:" + variable + "\n"
	}
	return os.WriteFile(path, []byte(rule+"\n"+rest), 0o666)
}
