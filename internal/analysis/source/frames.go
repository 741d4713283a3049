package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// A Frame is a place in one function of the source.
type Frame struct {
	remark.Location
	// Symbol is the function's name for the linker.
	Symbol string
}

// Frames returns the place that a DILocation names, followed by the calls through which it was
// inlined. It leaves out those without a line.
func Frames(m *ir.Module, ref string) []Frame {
	var frames []Frame
	node := m.Node(ref)
	for i := 0; node != nil && node.Kind == "DILocation" && i < maxScopes; i++ {
		if f := frameOf(m, node); f.File != "" && f.Line > 0 {
			frames = append(frames, f)
		}
		node = m.Node(node.Fields["inlinedAt"])
	}
	return frames
}

func frameOf(m *ir.Module, location *ir.Node) Frame {
	var f Frame
	f.Line, _ = strconv.Atoi(location.Fields["line"])
	f.Column, _ = strconv.Atoi(location.Fields["column"])
	scope := m.Node(location.Fields["scope"])
	for i := 0; scope != nil && i < maxScopes; i++ {
		if f.File == "" {
			f.Dir, f.File = fileOf(m, scope)
		}
		if scope.Kind == "DISubprogram" {
			if f.Symbol = ir.Unquote(scope.Fields["linkageName"]); f.Symbol == "" {
				f.Symbol = ir.Unquote(scope.Fields["name"])
			}
			break
		}
		scope = m.Node(scope.Fields["scope"])
	}
	return f
}

func fileOf(m *ir.Module, node *ir.Node) (dir, name string) {
	if file := m.Node(node.Fields["file"]); file != nil {
		return ir.Unquote(file.Fields["directory"]), ir.Unquote(file.Fields["filename"])
	}
	return "", ""
}

// UnitPath returns the file that was compiled to give f, or "" without debug information. It needs the whole module.
func UnitPath(m *ir.Module, f *ir.Func) string {
	var node *ir.Node
	if i := slices.IndexFunc(f.Meta, func(a ir.Attachment) bool { return a.Kind == "dbg" }); i >= 0 {
		node = m.Node(f.Meta[i].Node)
	}
	if node == nil || m.Node(node.Fields["unit"]) == nil {
		return ""
	}
	dir, name := fileOf(m, m.Node(node.Fields["unit"]))
	return Path(remark.Location{Dir: dir, File: name})
}

// libraryPath matches where systems, compilers and Cargo keep the code that they provide.
var libraryPath = regexp.MustCompile(`^/(rustc|rust/deps|usr/(local/)?(include|lib)|usr/src/rustc[^/]*)/|` +
	`/(include/c\+\+|lib/(clang|gcc|rustlib)|registry/src|git/checkouts)/`)

// IsLibrary reports whether a place lies in code that is not the user's own.
func IsLibrary(at remark.Location) bool { return at.File != "" && libraryPath.MatchString(Path(at)) }

// Path returns the file of a place, with its directory.
func Path(at remark.Location) string {
	if filepath.IsAbs(at.File) {
		return filepath.Clean(at.File)
	}
	return filepath.Join(at.Dir, at.File)
}
