package ir_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/ir"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sampler() string { return string(must(os.ReadFile("testdata/sampler.ll"))) }

func parse(t testing.TB, src string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("in.ll", src)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func written(t testing.TB, m *ir.Module, edits ...ir.Edit) string {
	t.Helper()
	var out strings.Builder
	if err := m.Write(&out, edits); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// printed returns each function of m as the printer writes it, with blanks evened out.
func printed(t testing.TB, m *ir.Module) []string {
	t.Helper()
	var texts []string
	for _, d := range m.Definitions() {
		f, err := d.Parse()
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, strings.Join(strings.Fields(f.String()), " "))
	}
	return texts
}

func TestPrinterGivesBackTheSampler(t *testing.T) {
	m := parse(t, sampler())
	if len(m.Definitions()) != 3 {
		t.Fatalf("found %d definitions, want 3", len(m.Definitions()))
	}
	for _, d := range m.Definitions() {
		if got := must(d.Parse()).Clone().String(); got != d.Source() {
			t.Errorf("got\n%s\nwant\n%s", got, d.Source())
		}
	}
}

func TestSpellingsOfLLVM23(t *testing.T) {
	const src = `define b8 @f(ptr %p) denormal_fpenv(preservesign) align 16 prefalign(64) {
entry:
  store double +nan(0x12), ptr %p, align 8
  store <3 x float> <float -snan(0x1), float +qnan, float f0x3F800001>, ptr %p, align 4
  %x = fadd double -nan(0x7), +inf
  %b = load b8, ptr %p, align 1
  ret b8 %b
}`
	if got := must(parse(t, src).Definitions()[0].Parse()).String(); got != src {
		t.Errorf("got\n%s", got)
	}
}

func TestOrdinaryFilesReadAlike(t *testing.T) {
	src := sampler()
	want := printed(t, parse(t, src))
	for name, variant := range map[string]string{
		"CRLF":             strings.ReplaceAll(src, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(src, "\n", "\r"),
		"byte-order mark":  "\ufeff" + src,
		"tabs":             strings.ReplaceAll(src, "\n  ", "\n\t"),
		"no final newline": strings.TrimSpace(src),
		"indented":         strings.ReplaceAll(src, "\n", "  \n "),
		"wrapped":          strings.NewReplacer(", ", ",\n    ", " = ", " =\n ", ") {", ")\n{", " @numbers", "\n@numbers").Replace(src),
		"Latin-1 comments": strings.NewReplacer("{\n", "{ ; caf\xe9 \" {\n", "ret void", "ret /* } */ void").Replace(src),
		"needless quotes":  strings.Replace(src, "%next = ", `%"n\65xt" = `, 1),
		"implicit numbers": strings.NewReplacer("\n1:", "", "%2 = ", "", "(i32 %0,", "(i32,").Replace(src),
	} {
		t.Run(name, func(t *testing.T) {
			m := parse(t, variant)
			if got := printed(t, m); !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if written(t, m) != variant {
				t.Error("the bytes changed")
			}
		})
	}
}

func TestBadFilesGetALocatedCause(t *testing.T) {
	for src, want := range map[string]string{
		"#include <stdio.h>\nint main(void) {}\n":                "in.ll:1:1: this is not LLVM IR",
		"/* C */\n\nint main(void) {}\n":                         "in.ll:3:1: this is not LLVM IR",
		"\x7fELF\x02\x01\x01\x00":                                "in.ll:1:1: this is binary data",
		"BC\xc0\xde\x35\x14":                                     "in.ll:1:1: this is LLVM bitcode",
		"\xff\xfed\x00e\x00":                                     "in.ll:1:1: the file is encoded as UTF-16",
		"define void @f() {\n  ret void\n":                       "in.ll:3:1: unexpected end of file: the '{' on line 1",
		"define void @f()":                                       "in.ll:1:17: unexpected end of file",
		"@s = global [1 x i8] c\"a":                              "in.ll:1:23: unexpected end of file: this string",
		"@g = global i8 0, !a !7\n":                              "in.ll:1:22: the metadata !7 is never defined",
		"define void @f() {\n  ret void\n}\n}\n":                 "in.ll:4:1: unmatched '}'",
		"!0 = !{}\nint main(void) { return 0; }\n":               "in.ll:2:1: this is not LLVM IR",
		"define void @f() {\n  ret void\n}\nsome more words\n":   "in.ll:4:1: this is not LLVM IR",
		"target datalayout = \"e-i64:x\"\n":                      "in.ll:1:21: the data layout has a malformed part",
		"%t = type " + strings.Repeat("[1 x ", 300):              "in.ll:1:1291: brackets nest deeper than the limit of 256",
		"define void @f() { ret void }\ndeclare void @f()\n":     "in.ll:2:14: @f is defined twice",
		"define void @f() {\n  call void @g()\n  ret void\n}\n":  "in.ll:2:13: @g is never declared",
		"define void @f() #0 {\n  ret void\n}\nattributes #0 = ": "in.ll:4:16: unexpected end of file",
	} {
		if _, err := ir.Parse("in.ll", src); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", src, err, want)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	src := strings.TrimSpace(sampler())
	// What comes before this point is a valid module of its own, if cut between two items.
	for end := strings.Index(src, "define void @memory") + 1; end < len(src); end++ {
		if _, err := ir.Parse("in.ll", src[:end]); err == nil {
			t.Fatalf("accepted a file that ends in %q", src[end-30:end])
		}
	}
}

func TestUnreadableFunctionsAreLocatedErrors(t *testing.T) {
	for body, want := range map[string]string{
		"%x = add i32 %y, 1\nret void":                  "in.ll:3:14: %y is not defined",
		"br label %gone":                                "in.ll:3:10: the label %gone is not defined",
		"%x = add i32 1, 1\n%y = add i64 %x, 1":         "in.ll:4:14: %x has the type i32, not i64",
		"%x = add i32 1, 1":                             "in.ll:4:1: expected an instruction",
		"%x = alloca %missing":                          "in.ll:3:13: the type %missing is not defined",
		"%x = alloca %self":                             "in.ll:3:13: the type %self is past the limit",
		"%x = alloca i8" + strings.Repeat("*", 100_000): "in.ll:3:271: types or constants nest deeper",
	} {
		m := parse(t, "%self = type { %self }\ndefine void @f() {\n"+body+"\n}")
		if _, err := must(m.Definitions()[0].Slice()).Definitions()[0].Parse(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", body, err, want)
		}
	}
}

func TestMayLoop(t *testing.T) {
	for body, want := range map[string]bool{
		"ret void": false,
		"br i1 true, label %a, label %b\na:\nbr label %b\nb:\nret void": false,
		"br label %a\na: ; label\nret void":                             false,
		"br label %a\na:\nbr label %a":                                  true,
		"br label %a a: br label\n%a":                                   true,
		"br label %1\nbr label %1":                                      true,
		"br label %\"a b\"\n\"a b\":\nbr label %\"a b\"":                true,
		"br label %a\na:\nbr label %a\n; a:":                            true,
	} {
		if got := parse(t, "define void @f() {\n"+body+"\n}").Definitions()[0].MayLoop(); got != want {
			t.Errorf("%q: got %v", body, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampler())
	f.Add(debugModule)
	f.Add(callersModule)
	f.Add("%n = type { %n*, i8 }\ndefine i8* @f(%n* %p) {\n  %q = getelementptr %n, %n* %p, i64 0, i32 1\n  ret i8* %q\n}")
	f.Fuzz(func(t *testing.T, src string) {
		m, err := ir.Parse("in.ll", src)
		if err != nil {
			if located, ok := errors.AsType[*ir.Error](err); !ok || located.Line < 1 || located.Column < 1 {
				t.Fatalf("the error has no location: %v", err)
			}
			return
		}
		if written(t, m) != src {
			t.Fatal("the bytes changed")
		}
		for _, d := range m.Definitions() {
			exercise(t, m, d)
		}
	})
}

// exercise takes a definition the whole way from the source to the output.
func exercise(t *testing.T, m *ir.Module, d *ir.Definition) {
	d.MayLoop()
	slice, err := d.Slice()
	if err != nil {
		return
	}
	f, err := slice.Definitions()[0].Parse()
	if err != nil {
		return
	}
	slice.Expand(f.Attrs)
	for in := range f.Instrs {
		slice.Layout.SizeOf(in.Typ)
		slice.Declaration(in.Callee())
		slice.Node(in.Metadata("dbg"))
	}
	f.NameValues()
	written(t, m, ir.Edit{Name: d.Name, Text: f.Clone().String(), Patch: ir.Patch{Synchronizes: true, Destructors: []string{"bye"}}})
}

// BenchmarkScan measures all that is done to a module whose functions have no loops.
func BenchmarkScan(b *testing.B) {
	var src strings.Builder
	src.WriteString(sampler())
	pattern := parse(b, sampler()).Definitions()[1].Source()
	for i := 0; src.Len() < 20<<20; i++ {
		fmt.Fprintln(&src, strings.Replace(pattern, "@memory", fmt.Sprint("@f", i), 1))
	}
	b.SetBytes(int64(src.Len()))
	for b.Loop() {
		m := parse(b, src.String())
		for _, d := range m.Definitions() {
			d.MayLoop()
		}
		if err := m.Write(io.Discard, nil); err != nil {
			b.Fatal(err)
		}
	}
}
