package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/pipeline"
)

func rejectionIn(k *testkit.Kit) remark.Remark {
	k.File("a.c", "void f() {\r\n\t/*é*/ for (;;) {} // \x1b[2J\r\n}\r\n")
	return remark.Remark{
		Kind: remark.Missed, Pass: "detect", Function: "f", Reason: "loop-bound", Rejection: true,
		Location: remark.Location{Dir: k.Dir, File: "a.c", Line: 2, Column: 9},
		Message:  "it: never 'ends'", Help: "give it a bound",
	}
}

func TestRemarksReadLikeClangs(t *testing.T) {
	r := rejectionIn(testkit.New(t))
	got := NewDiagnostics("a.ll", false).Remark(digest.Place{Function: r.Function, Location: r.Location}, r)
	want := "a.c:2:9: remark: f: not optimized: it: never 'ends' [detect: loop-bound]\n" +
		"    2 | \t/*é*/ for (;;) {} // \ufffd[2J\n" +
		"      | \t      ^\n" +
		"a.c:2:9: note: give it a bound\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOptViewerLoadsTheYAML(t *testing.T) {
	viewers, _ := filepath.Glob("/usr/lib/llvm-*/share/opt-viewer/opt-viewer.py")
	python := testkit.Tool(t, "/usr/bin/python3")
	if len(viewers) == 0 || exec.Command(python, "-c", "import yaml, pygments").Run() != nil {
		testkit.Missing(t, "opt-viewer, or a module that it needs, is not installed")
	}
	testkit.Tool(t, "c++filt")
	k := testkit.New(t)
	var yaml strings.Builder
	unlocated := remark.Remark{Kind: remark.Passed, Pass: "mse", Function: "1", Message: "expanded"}
	if err := WriteYAML(&yaml, []remark.Remark{rejectionIn(k), unlocated}); err != nil {
		t.Fatal(err)
	}
	html := filepath.Join(k.Dir, "html")
	k.Run(python, viewers[len(viewers)-1], "-j1", "-s", k.Dir, "-o", html, k.File("remarks.yaml", yaml.String()))
	if page := k.Read(filepath.Join(html, "a.c.html")); !strings.Contains(page, "give it a bound") {
		t.Errorf("the remark is not on the page:\n%s", page)
	}
}

func TestEveryRemarkAndFailureGetsACard(t *testing.T) {
	chapter := NewChapter("a.c", "a.ll")
	chapter.Add(digest.New(&pipeline.Result{Function: "f", Remarks: []remark.Remark{rejectionIn(testkit.New(t))}}, nil),
		[]pipeline.Failure{{Pass: "mse", Location: remark.Location{IRLine: 40}, Message: "bang"}})
	var page strings.Builder
	if err := WritePage(&page, Build{Chapters: []*Chapter{chapter}}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<b>1</b> refused", "<b>1</b> failed", "<b>0</b> optimized", "a.ll:40", "give it a bound", "for (;;)"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestAFaultOfTheReportIsNotSwallowed(t *testing.T) {
	broken := &scop.Scop{Stmts: []*scop.Stmt{{Name: "S0", Domain: "{ S0["}}}
	k := new(card)
	new(Chapter).describeModel(k, &digest.Finding{Model: &pipeline.Nest{Original: broken, Latest: broken}})
	if len(k.faults) == 0 {
		t.Error("a model that cannot be drawn gives no fault")
	}
}

const pageSource = `void product(int n, double C[n][n], double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) // </pre><script>document.title = "taken"</script>
        C[i][j] += A[i][k] * B[k][j];
}
void poke(int n, volatile int *port) __asm__("<img src=x>");
void poke(int n, volatile int *port) {
  for (int i = 0; i < n; i++) port[i] = i;
}
`

func TestPageInABrowser(t *testing.T) {
	browser := testkit.Tool(t, "chromium")
	k := testkit.New(t)
	page := filepath.Join(k.Dir, "page.html")
	k.Optimize(k.IR(k.File("page.c", pageSource), testkit.Light, "-g"), "-report="+page)
	args := []string{"--headless", "--disable-gpu", "--disable-background-networking", "--user-data-dir=" + filepath.Join(k.Dir, "profile")}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with it
	}
	dom := k.Run(browser, append(args, "--dump-dom", "file://"+page)...).Stdout
	for _, want := range []string{
		"<title>polly-go report</title>", `class="card optimized"`, `class="card refused"`,
		"&lt;/pre&gt;&lt;script&gt;", "&lt;img src=x&gt;",
		"Loops before", "Loops after", "do not overlap", "What would help", "<circle", `class="arrow stressed"`, `class="tile"`,
	} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, banned := range []string{"<script", "<img", "<link", "ZgotmplZ"} {
		if strings.Contains(dom, banned) {
			t.Errorf("the page holds %s", banned)
		}
	}
}
