package driver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// The range of LLVM versions that are looked for.
const oldestLLVM, newestLLVM = 14, 30

// A tool is a program of LLVM's, with the environment variable that overrides the search for it.
type tool struct{ name, variable string }

var (
	cCompiler       = tool{"clang", "POLLY_GO_CC"}
	cxxCompiler     = tool{"clang++", "POLLY_GO_CXX"}
	fortranCompiler = tool{"flang", "POLLY_GO_FC"}
	optTool         = tool{"opt", "POLLY_GO_OPT"}
	disassembler    = tool{"llvm-dis", "POLLY_GO_LLVM_DIS"}
	archiver        = tool{"llvm-ar", "POLLY_GO_LLVM_AR"}
	objectCopier    = tool{"llvm-objcopy", "POLLY_GO_LLVM_OBJCOPY"}
	rustBackEnd     = tool{"clang", "POLLY_GO_RUST_CLANG"}
)

// standIn runs a command line in place of the compiler t.
func (t tool) standIn(ctx context.Context, s *session, args []string) error {
	compiler, err := t.findDefault()
	if err != nil {
		return err
	}
	return launch(ctx, s, append([]string{compiler}, args...))
}

func (t tool) findDefault() (string, error) { return t.findFirst(t.names()...) }

// names returns the names that distributions give the tool: the plain one, then the newest first.
func (t tool) names() []string {
	names := []string{t.name}
	for major := newestLLVM; major >= oldestLLVM; major-- {
		names = append(names, t.name+"-"+strconv.Itoa(major))
	}
	return names
}

// findFirst returns the path of the first candidate that exists, unless the environment names the tool.
func (t tool) findFirst(candidates ...string) (string, error) {
	if chosen := os.Getenv(t.variable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s: %w", t.variable, err)
		}
		return path, nil
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot find %s; install it or set %s", t.name, t.variable)
}

// A toolSet is one version of LLVM. The tools must match: none reads the IR of a later version.
type toolSet struct {
	dir   string // holds the tools under their plain names; may be empty
	major string // may be empty
}

var versionSuffix = regexp.MustCompile(`-(\d+)$`)

// toolsOf returns the tools that were installed with the given one.
func toolsOf(path string) toolSet {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	set := toolSet{dir: filepath.Dir(path)}
	if match := versionSuffix.FindStringSubmatch(path); match != nil {
		set.major = match[1]
	}
	return set
}

// toolsOfVersion returns the tools of a major version, which have it in their names or are the
// system's only LLVM.
func toolsOfVersion(ctx context.Context, major string) toolSet {
	for _, name := range []string{optTool.name + "-" + major, optTool.name} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if name == optTool.name {
			if version, _ := ask(ctx, path, "--version"); llvmMajor(version) != major {
				continue
			}
		}
		return toolSet{dir: toolsOf(path).dir, major: major}
	}
	return toolSet{major: major}
}

var llvmVersion = regexp.MustCompile(`LLVM version:? (\d+)`)

// llvmMajor returns the version of LLVM that a program's account of itself names, or nothing.
func llvmMajor(text string) string {
	if match := llvmVersion.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func (set toolSet) find(t tool) (string, error) {
	var candidates []string
	if set.dir != "" {
		candidates = append(candidates, filepath.Join(set.dir, t.name))
	}
	if set.major != "" {
		t.name += "-" + set.major
		candidates = slices.Insert(candidates, 0, t.name)
	}
	return t.findFirst(candidates...)
}
