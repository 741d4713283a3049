package driver_test

import (
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func newRustProject(t *testing.T, template string) *project {
	t.Helper()
	testkit.Tool(t, "cargo")
	p := newProject(t, template).with("CARGO_TARGET_DIR=target", "RUSTC_WRAPPER=")
	if _, tools, _ := strings.Cut(p.try("polly-go", "doctor").stdout, "\nrustc"); strings.Contains(tools, "unavailable") {
		testkit.Missing(t, "rustc", tools)
	}
	return p
}

const rustSums = `/// ` + "```" + `
/// let mut s = [0.0; 1000];
/// sums::sum(&mut s, &[[1.0; 1000]; 3]);
/// assert_eq!(s[7], 3.0);
/// ` + "```" + `
#[inline(never)]
pub fn sum(sums: &mut [f64; 1000], a: &[[f64; 1000]]) {
    for j in 0..1000 {
        for i in 0..a.len() {
            sums[j] += a[i][j];
        }
    }
}
`

func TestRustArgumentFile(t *testing.T) {
	p := newRustProject(t, "project")
	p.write("it's a #1.rs", rustSums)
	const arguments = "--crate-name\nsums\n--crate-type\nlib\n--out-dir\n.\n-fpolly-go-remarks\nit's a #1.rs\n"
	p.write("arguments", arguments+"-Copt-level=3\n")
	p.requireContains(p.run(words("polly-go-rustc rustc @arguments")...).stderr, ": scheduled]")
	p.write("arguments", arguments+"-Copt-level=s\n")
	p.requireContains(p.run(words("polly-go-rustc rustc @arguments")...).stderr, "[wrapper: optimization-level]")
}

// rustdoc links without the wrapper.
func TestDoctests(t *testing.T) {
	for name, profile := range map[string]string{"plain": "", "with LTO": "[profile.release]\nlto = true\n"} {
		t.Run(name, func(t *testing.T) {
			p := newRustProject(t, "project").with("RUSTC_WRAPPER=polly-go-rustc", "POLLY_GO_FLAGS=-strict")
			p.write("src/lib.rs", rustSums)
			p.write("Cargo.toml", "[package]\nname = \"sums\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"+profile)
			if p.try(words("rustc -Clinker-features=-lld --print sysroot")...).status == 0 {
				p = p.with("RUSTDOCFLAGS=-Clinker-features=-lld")
			}
			p.requireContains(p.run(words("cargo test --offline --release --doc")...).stdout, "1 passed")
		})
	}
}

func TestRustWithAProfile(t *testing.T) {
	p := newRustProject(t, "project").with("LLVM_PROFILE_FILE=raw")
	p.write("app.rs", rustSums+`fn main() {
    let (mut s, a) = ([0.0; 1000], vec![[0.1; 1000]; 2000 * std::env::args().count()]);
    sum(&mut s, &a);
    println!("{}", s[7]);
}`)
	const build = "rustc --crate-name app --out-dir . -Copt-level=3 app.rs "
	if p.try(words(build+"-Cprofile-generate")...).status != 0 {
		testkit.Missing(t, "this rustc was built without the profiler")
	}
	want := p.run("./app").stdout
	p.run(p.llvmTool("llvm-profdata"), "merge", "raw", "-o", "counts")
	if said := p.with(instrument).run(words("polly-go-rustc " + build + "-Cprofile-use=counts")...).stderr; said != "" {
		t.Errorf("unexpected messages:\n%s", said)
	}
	if got := p.run("./app"); got.stdout != want || !strings.Contains(got.stderr, " optimized=1 ") {
		t.Errorf("want %q from generated code, got %+v", want, got)
	}
}
