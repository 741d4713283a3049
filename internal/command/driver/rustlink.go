package driver

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
)

// linkSettingsVariable carries linkSettings from wrapRustc through rustc to linkRust.
const linkSettingsVariable = "POLLY_GO_RUST_LINK"

type linkSettings struct {
	Tools  rustTools
	Flags  []string
	Linker string // the one that rustc would have run
	// Log is the file for messages, since rustc hides those of a linker that succeeds.
	// It is empty if the crate is not to be optimized.
	Log string
}

// linkRust is the linker that rustc runs: it optimizes the crate's own objects and links with lld.
func linkRust(ctx context.Context, s *session, args []string) error {
	var settings linkSettings
	if err := json.Unmarshal([]byte(os.Getenv(linkSettingsVariable)), &settings); err != nil {
		return usageError{errors.New("rust-link is for polly-go-rustc to run")}
	}
	s.flags = settings.Flags
	argv := slices.Concat([]string{settings.Linker}, args, []string{"-B" + settings.Tools.LinkerDir, "-fuse-ld=lld"})
	if settings.Tools.FatObjects {
		argv = append(argv, "-Wl,--fat-lto-objects")
	}
	if s.parallel() {
		argv = append(argv, openMPRuntime(ctx, settings.Tools.Clang, slices.Contains(args, "-static-pie"))...)
	}
	if settings.Log == "" {
		return s.handOver(ctx, argv)
	}
	log, err := os.Create(settings.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	s.log = log
	return s.linkOptimized(ctx, settings.Tools, argv)
}

// linkOptimized optimizes the crate's objects and links; if that fails, it links them as they were.
func (s *session) linkOptimized(ctx context.Context, tools rustTools, argv []string) error {
	originals := map[string][]byte{}
	for _, path := range quoting(gnuWords).expand(argv) {
		if !strings.HasSuffix(path, ".rcgu.o") {
			continue
		}
		original, err := rewriteBitcode(path, func(name string, bitcode []byte) ([]byte, error) {
			crate, _, _ := strings.Cut(name, "-")
			return s.optimizeBitcode(ctx, tools, crate, bitcode)
		})
		if err != nil {
			return err
		}
		if original != nil {
			originals[path] = original
		}
	}
	if len(originals) == 0 || s.isSet("strict") {
		return s.handOver(ctx, argv)
	}
	out, failure := capture(command(ctx, argv))
	if failure == nil {
		return out.show()
	}
	for path, original := range originals {
		if err := os.WriteFile(path, original, 0o666); err != nil {
			return err
		}
	}
	if err := runAttached(command(ctx, argv)); err != nil {
		return err
	}
	return s.tolerate(failure)
}
