package driver

import (
	"reflect"
	"slices"
	"testing"
)

func TestParsePlan(t *testing.T) {
	const banner = "Debian clang version 14.0.6\nTarget: x86_64-pc-linux-gnu\nThread model: posix\nInstalledDir: /usr/bin\n"
	const warning = "clang: warning: -lm: 'linker' input unused\n"
	for text, want := range map[string]plan{
		banner + warning + ` "clang" "-cc1" "-D" "X=\"a \$b\\" "" "two` + "\nlines \xff\"\n" + ` "ld" "a.o"` + "\n": {
			jobs:   []job{{"clang", "-cc1", "-D", `X="a $b\`, "", "two\nlines \xff"}, {"ld", "a.o"}},
			banner: banner, messages: warning,
		},
		banner + "clang: error: no such file\n" + ` "ld"` + "\n":           {banner: banner},
		"clang: \x1b[0;1;31merror: \x1b[0mno such file\n" + ` "ld"` + "\n": {},
		` "cut off`: {messages: ` "cut off` + "\n"},
	} {
		if got := parsePlan(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestRustArgs(t *testing.T) {
	args := parseRustArgs([]string{"--crate-name", "a", "-C", "lto", "--emit=dep-info,link", "-Copt-level=s",
		"--codegen", "opt_level=2", "-C", "link-arg=-Clto", "--out-dir", "x=y"})
	if !args.generatesCode() || !args.isOptimizable() || args.value("--out-dir") != "x=y" {
		t.Errorf("misread: %q", args)
	}
	want := []string{"--emit=dep-info,link", "-C", "link-arg=-Clto"}
	if got := args.without("-Clto", "-Copt-level", "--crate-name", "--out-dir"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
