package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

const modulePath = "github.com/polly-go/polly-go/"

// library is the package at the root of the module.
const library = ""

// layers lists the parts of the module from the bottom up.
func layers() [][]string {
	return [][]string{
		{"ir", "internal/base", "proto", "internal/dev/toolchain"},
		{"internal/analysis"},
		{"internal/scop"},
		{"pipeline"},
		{"passes", "plugins", "internal/command"},
		{library, "internal/dev/testkit"},
		{"cmd", "bench", "test", "examples", "scripts", "plugins/internal/sample"},
	}
}

// partOf returns the layer of a package and the part that holds it. Each pass is a part of its own.
func partOf(pkg string) (int, string) {
	for level, parts := range slices.Backward(layers()) {
		for _, part := range parts {
			if !strings.HasPrefix(pkg+"/", part+"/") {
				continue
			}
			if part == "passes" {
				part += "/" + strings.Split(pkg, "/")[1]
			}
			return level, part
		}
	}
	return -1, ""
}

// ownPackages returns, for each package of the module, those of the module in one field of go list.
func ownPackages(t *testing.T, field string) map[string][]string {
	testkit.PollyGo(t) // makes the cached result depend on the sources
	listing := testkit.New(t).Run("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, modulePath+"...").Stdout
	packages := map[string][]string{}
	for line := range strings.Lines(listing) {
		var own []string
		for path := range strings.FieldsSeq(line) {
			if pkg, ok := strings.CutPrefix(path+"/", modulePath); ok {
				own = append(own, strings.TrimSuffix(pkg, "/"))
			}
		}
		packages[own[0]] = own[1:]
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imports := range ownPackages(t, "Imports") {
		level, part := partOf(pkg)
		if level < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range imports {
			if importedLevel, importedPart := partOf(imported); importedLevel >= level && importedPart != part {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
		}
	}
}

func TestWhatMustStayOutOfAProgram(t *testing.T) {
	dependencies := ownPackages(t, "Deps")
	for pkg, banned := range map[string]string{"cmd/polly-go": "internal/dev/toolchain", "plugins/sdk": "internal/base/isl"} {
		if deps := dependencies[pkg]; len(deps) == 0 || slices.Contains(deps, banned) {
			t.Errorf("%s must do without %s; it needs %v", pkg, banned, deps)
		}
	}
}
