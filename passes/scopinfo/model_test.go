package scopinfo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/pipeline"
)

// models returns the SCoPs of a module.
func models(t testing.TB, text string) []*scop.Scop {
	t.Helper()
	m, err := ir.Parse("test.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := pipeline.NewPlan([]*pipeline.Pass{scopdetect.New(), scopinfo.New(), codegen.New()}, "scops")
	if err != nil {
		t.Fatal(err)
	}
	var scops []*scop.Scop
	_, err = pipeline.Run(t.Context(), m, pipeline.Config{Plan: plan, VerifyEach: true}, func(r *pipeline.Result) {
		for _, failure := range r.Failures {
			t.Errorf("%+v", failure)
		}
		for _, nest := range r.Nests {
			scops = append(scops, nest.Original)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return scops
}

// model returns the one SCoP of a C function.
func model(t *testing.T, form testkit.Form, source string) *scop.Scop {
	t.Helper()
	k := testkit.New(t)
	scops := models(t, k.Read(k.IR(k.File("f.c", source), form, "-fno-discard-value-names")))
	if len(scops) != 1 {
		t.Fatalf("got %d SCoPs, want 1", len(scops))
	}
	return scops[0]
}

// labelled returns an isl text with the user's names for parameters and arrays, and S for a statement.
func labelled(s *scop.Scop, text isl.Text) isl.Text {
	var pairs []string
	for _, p := range s.Params {
		pairs = append(pairs, p.Name, p.Label)
	}
	for _, a := range s.Arrays {
		pairs = append(pairs, a.Name, a.Label)
	}
	for _, st := range s.Stmts {
		pairs = append(pairs, st.Name, "S")
	}
	return isl.Text(strings.NewReplacer(pairs...).Replace(string(text)))
}

func TestSubscriptsAndAssumptions(t *testing.T) {
	const rectangle = "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) "
	tests := []struct{ name, nest, written, assumed string }{
		{"flat", rectangle + "a[i * m + j]++;", "a[i, j]", "true"},
		{"leading dimension", rectangle + "a[i * ld + j]++;", "a[i, j]", "m <= ld"},
		{"promised", "__builtin_assume(m <= ld);" + rectangle + "a[i * ld + j]++;", "a[i, j]", "true"},
		{"constant rows", rectangle + "a[i * 48 + j]++;", "a[i, j]", "m <= 48"},
		{"overlapping windows", rectangle + "a[i * 2 + j]++;", "a[2i + j]", "true"},
		{"rows with a halo", rectangle + "a[(i + 1) * (m + 2) + j + 1]++;", "a[i + 1, j + 1]", "true"},
		{"mirrored", rectangle + "a[i * m + m - 1 - j]++;", "a[i, m - 1 - j]", "true"},
		{"triangle", "for (int i = 0; i < n; i++) for (int j = i; j < n; j++) a[i * n + j]++;", "a[i, i + j]", "true"},
		{"variable-length rows", rectangle + "((int (*)[ld])a)[j][i]++;", "a[j, i]", "n <= ld"},
	}
	for _, test := range tests {
		for _, form := range []testkit.Form{testkit.Raw, testkit.O2} {
			t.Run(test.name+"/"+string(form), func(t *testing.T) {
				t.Parallel()
				s := model(t, form, "void f(int n, int m, int ld, int *a) {"+test.nest+"}")
				st := s.Stmts[0]
				write := st.Accesses[len(st.Accesses)-1]
				err := isl.With(0, func(a *isl.Arena) error {
					want := a.Map(isl.Text("[m] -> { S[i, j] -> " + test.written + " }"))
					if !write.Exact || write.Mode != scop.MustWrite || !a.Map(labelled(s, write.Original)).IsEqual(want) {
						t.Errorf("the write is not %s", test.written)
					}
					ordinary := a.Set("[n, m, ld] -> { : n > 0 and m > 0 and ld > 0 }")
					assumed := a.Set(labelled(s, s.Assumed))
					if !assumed.Intersect(ordinary).IsEqual(ordinary.Intersect(a.Set(isl.Text("[n, m, ld] -> { : " + test.assumed + " }")))) {
						t.Errorf("the assumption is not %s", test.assumed)
					}
					if a.Set(st.Domain).NBasicSet() != 1 || assumed.NBasicSet() != 1 {
						t.Error("a set has several pieces")
					}
					return nil
				})
				if err != nil || t.Failed() {
					t.Errorf("%v\n%s", err, s)
				}
			})
		}
	}
}

func TestAliasChecksAreOnlyWhereNeeded(t *testing.T) {
	tests := []struct {
		parameters string
		checks     int
	}{
		{"double *c, double *a, double *b", 2},
		{"double *c, float *a, double *b", 2},
		{"double *restrict c, double *restrict a, double *b", 0},
	}
	for _, test := range tests {
		s := model(t, testkit.Raw, "void f(int n, "+test.parameters+") { for (int i = 0; i < n; i++) c[i] = a[i] + b[i]; }")
		if len(s.Checks) != test.checks {
			t.Errorf("with %s the checks are %+v, want %d", test.parameters, s.Checks, test.checks)
		}
	}
}

func TestOneStatementPerStore(t *testing.T) {
	tests := []struct {
		body       string
		statements int
	}{
		{"a[i] = 1; b[i] = a[i + 1];", 2},
		{"int x = c[i]; a[i] = x; b[i] = x;", 2},
		{"int x = a[i]; a[i + 1] = x; b[i] = x;", 1},
		{"int x = a[i]; a[i] = 0; b[i] = x;", 1},
	}
	for _, test := range tests {
		s := model(t, testkit.Raw, "void f(int n, int *a, int *b, int *c) { for (int i = 0; i < n; i++) {"+test.body+"} }")
		if len(s.Stmts) != test.statements {
			t.Errorf("%s gives %d statements, want %d", test.body, len(s.Stmts), test.statements)
		}
	}
}

func TestABoxedLoopIsPartOfARegionStatement(t *testing.T) {
	s := model(t, testkit.Raw, `void f(int n, int *restrict a, const int *restrict length) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < length[i]; j++)
      a[j] = i;
}`)
	d, st := s.Detection, s.Stmts[len(s.Stmts)-1]
	if s.Depth != 1 || len(d.NonAffine) != 1 || len(d.Boxed) != 1 || d.Boxed[0].Depth != 2 {
		t.Errorf("depth %d, %d subregions, boxed loops %+v", s.Depth, len(d.NonAffine), d.Boxed)
	}
	write := st.Accesses[slices.IndexFunc(st.Accesses, (*scop.Access).IsWrite)]
	if st.Kind != scop.RegionStmt || st.SurroundingLoop.Depth != 1 || write.Mode != scop.MayWrite || write.Exact {
		t.Errorf("want a region statement in the outer loop, with an inexact may-write:\n%s", s)
	}
}

func TestARegionInsideAnotherLoopKnowsIt(t *testing.T) {
	s := model(t, testkit.Raw, `void step(void);
struct vector { int n; double *x; };
void f(struct vector *v) {
  for (int t = 0; t < 9; t++) {
    step();
    for (int i = 0; i < v->n; i++)
      v->x[i] *= 2;
    v->x[0] = t;
    for (int i = 0; i < v->n; i++)
      v->x[i] += 1;
  }
}`)
	between := s.Stmts[1]
	if len(between.Loops) != 0 || between.SurroundingLoop == nil || between.SurroundingLoop.Depth != 1 {
		t.Errorf("the statement between the nests is not in the outer loop alone:\n%s", s)
	}
	if d := s.Detection; len(d.RequiredLoads) != 2 || len(d.Rejections) != 1 || d.Rejections[0].Reason != "call" {
		t.Errorf("%d required loads and the rejections %+v, want 2 and one for the call", len(d.RequiredLoads), d.Rejections)
	}
}

func TestExitPHIWritesNameTheirPredecessors(t *testing.T) {
	s := models(t, `define i32 @f(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %stop = icmp eq i64 %i, 7
  br i1 %stop, label %early, label %latch
latch:
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %late
early:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %done
flip:
  br label %done
late:
  br label %done
done:
  %result = phi i32 [ %x, %early ], [ -1, %flip ], [ 5, %late ]
  ret i32 %result
}`)[0]
	stored := map[string]ir.Value{}
	for _, st := range s.Stmts {
		for _, access := range st.Accesses {
			if access.Kind == scop.KindExitPHI {
				stored[strings.Join(access.Incoming, " ")] = access.TryGetValueStored()
			}
		}
	}
	if both, ok := stored["early flip"]; len(stored) != 2 || !ok || both != nil || stored["late"] == nil || stored["late"].Ref() != "5" {
		t.Errorf("the exit PHI is written as %v:\n%s", stored, s)
	}
}
