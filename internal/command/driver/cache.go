package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ingredients returns the files besides the compiler on which the generated code depends.
func (s *session) ingredients() []string {
	return append([]string{s.self}, s.inputs...)
}

// identity returns a digest of all that polly-go adds to a compiler: itself, its plugins and its flags.
func (s *session) identity() (string, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %t %q\n", s.flags, s.disabled, os.Getenv(optTool.variable))
	for _, path := range s.ingredients() {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(digest, f)
		f.Close()
		if err != nil {
			return "", err
		}
		fmt.Fprintln(digest, size, filepath.Base(path))
	}
	return fmt.Sprintf("%x", digest.Sum(nil)), nil
}

// printIdentity prints what a cache in front of the wrapper must take for the compiler's identity.
func (s *session) printIdentity(ctx context.Context, compiler string) error {
	identity, err := s.identity()
	if err != nil {
		return err
	}
	version, err := ask(ctx, compiler, "--version")
	if err != nil {
		return err
	}
	_, err = fmt.Printf("polly-go %s\n%s\n", identity, version)
	return err
}

// compileCached runs "ccache COMPILER ARGS..." so that ccache comes back to polly-go on a miss, and
// counts polly-go's identity among the inputs.
func (s *session) compileCached(ctx context.Context, argv []string) error {
	identity, err := s.identity()
	if err != nil {
		return err
	}
	launcher, err := s.link("launch")
	if err != nil {
		return err
	}
	dir := filepath.Dir(launcher)
	identityFile := filepath.Join(dir, "identity")
	if err := os.WriteFile(identityFile, []byte(identity), 0o600); err != nil {
		return err
	}
	extraFiles, err := ask(ctx, argv[0], "--get-config", "extra_files_to_hash")
	if err != nil {
		return err
	}
	prefix, err := s.usersPrefix(ctx, argv[0])
	if err != nil {
		return err
	}
	return runAttached(command(ctx, argv,
		// ccache splits the prefix at spaces, so its directory goes on the PATH.
		"CCACHE_PREFIX="+strings.Join(append(prefix, filepath.Base(launcher)), " "),
		"PATH="+pathList(dir, os.Getenv("PATH")),
		"CCACHE_EXTRAFILES="+pathList(identityFile, extraFiles),
		flagsVariable+"="+shellWords(s.flags)))
}

// usersPrefix returns the commands that ccache is set to put before the compiler. Those that send
// the work to another machine are left out, since the wrapper and its flags would not go along.
func (s *session) usersPrefix(ctx context.Context, ccache string) ([]string, error) {
	prefix, err := ask(ctx, ccache, "--get-config", "prefix_command")
	return slices.DeleteFunc(strings.Fields(prefix), func(program string) bool {
		remote := slices.Contains([]string{"distcc", "icecc"}, filepath.Base(program))
		if remote {
			fmt.Fprintf(s.log, "polly-go: warning: %s in CCACHE_PREFIX is not used; to distribute the work, "+
				"compile with \"ccache polly-go-cc\" as docs/build-systems.md shows\n", program)
		}
		return remote
	}), err
}

func pathList(paths ...string) string {
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	return strings.Join(paths, string(filepath.ListSeparator))
}

// shellWords quotes words so that takeOptions reads them back.
func shellWords(words []string) string {
	var b strings.Builder
	for _, word := range words {
		b.WriteString("'" + strings.ReplaceAll(word, "'", `'\''`) + "' ")
	}
	return b.String()
}
