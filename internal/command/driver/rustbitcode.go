package driver

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// rustTools are the programs that work on the bitcode of one rustc.
type rustTools struct {
	Opt, Disassembler, Archiver, Objcopy, Clang string
	LinkerDir                                   string // holds ld.lld
	// FatObjects says that the tools know objects which hold both machine code and bitcode.
	FatObjects bool
}

// firstWithFatObjects is the oldest LLVM whose lld has --fat-lto-objects.
const firstWithFatObjects = 18

// findRustTools returns the tools for a rustc, given what it prints for -vV.
func findRustTools(ctx context.Context, rustc, version string) (rustTools, error) {
	major := llvmMajor(version)
	set := toolsOfVersion(ctx, major)
	var (
		tools rustTools
		errs  [6]error
	)
	tools.Opt, errs[0] = set.find(optTool)
	tools.Disassembler, errs[1] = set.find(disassembler)
	tools.Archiver, errs[2] = set.find(archiver)
	tools.Clang, errs[3] = set.find(rustBackEnd)
	tools.LinkerDir, errs[4] = findLLD(ctx, rustc, set)
	tools.Objcopy, errs[5] = set.find(objectCopier)
	if err := cmp.Or(errs[:]...); err != nil {
		return rustTools{}, fmt.Errorf("rustc uses LLVM %s: %w", major, err)
	}
	number, _ := strconv.Atoi(major)
	tools.FatObjects = number >= firstWithFatObjects
	return tools, nil
}

// findLLD returns the directory of rustc's own ld.lld, or else of the system's of that version.
func findLLD(ctx context.Context, rustc string, set toolSet) (string, error) {
	libraries, err := ask(ctx, rustc, "--print", "target-libdir")
	if err != nil {
		return "", err
	}
	for _, dir := range []string{filepath.Join(libraries, "..", "bin", "gcc-ld"), set.dir} {
		if isRegularFile(filepath.Join(dir, "ld.lld")) {
			return dir, nil
		}
	}
	return "", fmt.Errorf("cannot find ld.lld; install lld-%s", set.major)
}

// compile turns bitcode into an object.
func (t rustTools) compile(ctx context.Context, bitcode []byte, level string) ([]byte, error) {
	out, err := runJob(ctx, job{t.Clang, level, "-fPIC", "-ffunction-sections", "-fdata-sections",
		"-Wno-override-module", "-c", "-o", standardStream, "-x", "ir", standardStream}, bitcode)
	return out.stdout, err
}

// The sections in which lld and rustc look for an object's bitcode.
const lldSection, rustcSection = ".llvm.lto", ".llvmbc"

// fatten wraps bitcode in an object that any linker can take, as rustdoc's must for a doctest. The
// wrapper's own links take the bitcode, so the machine code is made quickly rather than well.
func (s *session) fatten(ctx context.Context, tools rustTools, bitcode []byte) ([]byte, error) {
	dir, err := s.tempDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "bitcode")
	if err := os.WriteFile(path, bitcode, 0o600); err != nil {
		return nil, err
	}
	object, err := tools.compile(ctx, bitcode, "-O0")
	if err != nil {
		return nil, err
	}
	embed := job{tools.Objcopy, standardStream, standardStream}
	for _, section := range []string{lldSection, rustcSection} {
		embed = append(embed, "--add-section="+section+"="+path, "--set-section-flags="+section+"=exclude")
	}
	out, err := runJob(ctx, embed, object)
	return out.stdout, err
}

// bitcodeIn returns the bitcode of an object that is bitcode or fat, or nil.
func bitcodeIn(object []byte) []byte {
	if IsBitcode(string(object)) {
		return object
	}
	if f, err := elf.NewFile(bytes.NewReader(object)); err == nil && f.Section(lldSection) != nil {
		bitcode, _ := f.Section(lldSection).Data()
		return bitcode
	}
	return nil
}

// optimizeBitcode returns the optimized bitcode, or the same if that fails and may.
func (s *session) optimizeBitcode(ctx context.Context, tools rustTools, crate string, bitcode []byte) ([]byte, error) {
	better, err := s.roundTrip(ctx, tools, crate, bitcode)
	if err != nil {
		return bitcode, s.tolerate(fmt.Errorf("%s: %w", crate, err))
	}
	return better, nil
}

func (s *session) roundTrip(ctx context.Context, tools rustTools, crate string, bitcode []byte) ([]byte, error) {
	text, err := runJob(ctx, job{tools.Disassembler}, bitcode)
	if err != nil {
		return bitcode, err
	}
	// The summary describes the old code; opt writes a new one.
	code, _, _ := bytes.Cut(text.stdout, []byte("\n^0 = "))
	result, err := s.optimize(ctx, crate, code)
	fmt.Fprintf(s.log, "%s", result.log)
	if err != nil || !result.changed {
		return bitcode, err
	}
	out, err := runJob(ctx, job{tools.Opt, "-module-summary", "-module-hash"}, result.code)
	return out.stdout, err
}

// A rewriter turns the bitcode in the named object file into its new content.
type rewriter func(name string, bitcode []byte) ([]byte, error)

// rewriteBitcode applies rewrite to a file if it holds bitcode. If that changes the file, it returns
// the old content.
func rewriteBitcode(path string, rewrite rewriter) ([]byte, error) {
	old, err := os.ReadFile(path)
	bitcode := bitcodeIn(old)
	if err != nil || bitcode == nil {
		return nil, err
	}
	content, err := rewrite(filepath.Base(path), bitcode)
	if err != nil || bytes.Equal(content, bitcode) {
		return nil, err
	}
	// The file may be a hard link into rustc's incremental cache.
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	return old, os.WriteFile(path, content, 0o666)
}

// rewriteArchive applies rewrite to the members of an archive that hold bitcode.
func (s *session) rewriteArchive(ctx context.Context, tools rustTools, archive string, rewrite rewriter) error {
	archive, err := filepath.Abs(archive)
	if err != nil {
		return err
	}
	dir, err := s.tempDir()
	if err != nil {
		return err
	}
	extract := command(ctx, []string{tools.Archiver, "x", archive})
	extract.Dir = dir
	if _, err := capture(extract); err != nil {
		return err
	}
	members, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var replaced []string
	for _, member := range members {
		path := filepath.Join(dir, member.Name())
		old, err := rewriteBitcode(path, rewrite)
		if err != nil {
			return err
		}
		if old != nil {
			replaced = append(replaced, path)
		}
	}
	if len(replaced) > 0 {
		_, err = ask(ctx, append([]string{tools.Archiver, "r", archive}, replaced...)...)
	}
	return err
}
