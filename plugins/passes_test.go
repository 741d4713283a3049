package plugins_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/plugins/sdk"
	"github.com/polly-go/polly-go/plugins/sdk/sdktest"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// onScop returns the flags that run work, as the pass "test", on the SCoPs of one function.
func onScop(t *testing.T, function string, work func(*sdk.Scop) error) []string {
	return []string{"-load-plugin=" + sdktest.Plugin(t, sdk.Pass{Name: "test", Scop: work}), "-passes=test", "-only=^" + function + "$"}
}

func TestEditsKeepTheBits(t *testing.T) {
	k, in := kernels(t)
	edits := map[string]func(sdk.Loop) []*pb.Edit{
		"product": func(l sdk.Loop) []*pb.Edit {
			return []*pb.Edit{
				l.Interchange(0, 2, 1), l.Tile(8, 5, 16), l.Inner(3).Jam(2), l.Inner(4).Unroll(2),
				l.Inner(5).Mark(&pb.Loop{Parallel: true, Vector: 4}),
			}
		},
		"two_loops": func(l sdk.Loop) []*pb.Edit { return []*pb.Edit{l.Fuse(0), l.Distribute(), l.Fuse(1)} },
	}
	pass := sdk.Pass{Name: "test", Scop: func(s *sdk.Scop) error {
		return s.Edit(edits[s.Unit.GetName()](s.Deepest())...)
	}}
	got := k.Compare(in, "-load-plugin="+sdktest.Plugin(t, pass), "-passes=test", "-only=product|two_loops", "-print-after=test")
	got.RequireOptimized("product", "two_loops")
	matches(t, got.Log, `floor|8o\d|8\*`)
}

// leafOf returns the first leaf of the deepest statement, and the loops around it.
func leafOf(s *sdk.Scop) (leaf *pb.Leaf, loops []*pb.Loop) {
	var find func(n *pb.Node) bool
	find = func(n *pb.Node) bool {
		if leaf = n.GetLeaf(); leaf != nil {
			return leaf.GetStatement() == s.Deepest().Statement
		}
		for _, child := range n.GetChildren() {
			if find(child) {
				if n.GetLoop() != nil {
					loops = append([]*pb.Loop{n.GetLoop()}, loops...)
				}
				return true
			}
		}
		return false
	}
	find(s.GetSchedule())
	return leaf, loops
}

func TestBadResultsAreRefused(t *testing.T) {
	k, in := kernels(t)
	retime := func(time string) func(*sdk.Scop) {
		return func(s *sdk.Scop) {
			leaf, _ := leafOf(s)
			leaf.Time = "{ " + leaf.GetStatement() + "[i, j] -> " + time + " }"
		}
	}
	for name, test := range map[string]struct {
		edit func(*sdk.Scop)
		want string
	}{
		"broken dependence": {retime("[j, i]"), `\w+\[\d+, \d+\] now runs before \w+\[\d+, \d+\]`},
		"dropped instance":  {retime("[i, j] : i != 1"), `\[1, \d+\] never runs`},
		"repeated instance": {retime("[i, t] : 2j <= t <= 2j + 1"), "runs more than once"},
		"bad text":          {retime("["), "the time of .*: isl"},
		"falsely parallel": {func(s *sdk.Scop) {
			_, loops := leafOf(s)
			loops[0].Parallel = true
		}, `marked parallel, but \w+\[\d+, \d+\] reads a cell of \w+ that \w+\[\d+, \d+\] writes`},
		"out of bounds": {func(s *sdk.Scop) {
			st := s.GetStatements()[0]
			st.Accesses[0].Latest = fmt.Sprintf("{ %s[i, j] -> %s[i, j + 1000] }", st.GetName(), s.GetArrays()[0].GetName())
		}, "might not touch"},
		"other instructions": {func(s *sdk.Scop) {
			st := s.GetStatements()[0]
			st.Body = strings.Replace(st.GetBody(), "5.000000e-01", "2.500000e-01", 1)
		}, "only a trusted pass"},
		"body that does not parse": {func(s *sdk.Scop) { s.GetStatements()[0].Body = "define" }, "malformed: statement .*: body"},
		"no schedule":              {func(s *sdk.Scop) { s.Schedule = nil }, "has no schedule"},
		"panic":                    {func(*sdk.Scop) { panic("oh no") }, "panic: oh no"},
	} {
		t.Run(name, func(t *testing.T) {
			flags := append(onScop(t, "skewed", func(s *sdk.Scop) error {
				s.Remark(sdk.Passed, "all is well")
				test.edit(s)
				return nil
			}), in, "-remarks")
			got := pollyGo(t, flags...).expect(0, "warning", test.want)
			if got.stdout != k.Read(in) || strings.Contains(got.stderr, "all is well") {
				t.Errorf("the refused result left traces:\n%s", got.stderr)
			}
			pollyGo(t, append(flags, "-strict")...).expect(1, "error", test.want)
		})
	}
}

func TestServices(t *testing.T) {
	_, in := kernels(t)
	var log strings.Builder
	pollyGo(t, append(onScop(t, "skewed", func(s *sdk.Scop) error {
		dependences, err := s.Dependences()
		for _, d := range dependences {
			fmt.Fprint(&log, d.GetKind())
			for _, distance := range d.GetDistances() {
				fmt.Fprintf(&log, " %d..%d", distance.GetMin(), distance.GetMax())
			}
			fmt.Fprintln(&log)
		}
		refusal := s.Edit(s.Deepest().Interchange(1, 0))
		fmt.Fprintln(&log, errors.Is(refusal, sdk.ErrIllegal), refusal)
		fmt.Fprintln(&log, s.Edit(s.Deepest().Tile(2, 2, 2)))
		_, unknown := s.Instances(nil)
		fmt.Fprintln(&log, unknown)
		return errors.Join(err, s.Check())
	}), in, "-strict")...).expect(0)
	matches(t, log.String(), `(?m)^KIND_READ_AFTER_WRITE 1\.\.1 -1\.\.-1$`, "true not legal: .* now runs before", "lies in 2 loops", "has no value")
}

func TestAPluginChoosesAmongPlans(t *testing.T) {
	k, in := kernels(t)
	const packing = "polly-go plan 1; tile L2 8; order L2/8 L1 L2 L3; vectorize L2 4; jam L1 2; pack A1 at L1"
	got := k.Compare(in, append(onScop(t, "product", func(s *sdk.Scop) error {
		best, err := s.Plans(3)
		if err != nil || len(best) != 3 {
			return fmt.Errorf("%d plans: %w", len(best), err)
		}
		again, err := s.Price(best[0].GetText())
		if err != nil || again.GetCycles() != best[0].GetCycles() || again.GetGain() <= 1 {
			return fmt.Errorf("the best plan is %v, and priced again %v: %w", best[0], again, err)
		}
		if err := s.Follow("polly-go plan 1; parallel L3"); !errors.Is(err, sdk.ErrIllegal) {
			return fmt.Errorf("a sum was taken for parallel: %w", err)
		}
		return s.Follow(packing)
	}), "-strict", "-print-ast")...)
	got.RequireOptimized("product")
	matches(t, got.Log, "large enough", "_pack", "vector=4")
}

func TestOptionsAndPlace(t *testing.T) {
	_, in := kernels(t)
	plugin := "-load-plugin=" + sdktest.Plugin(t, sdk.Pass{
		Name: "show", ReadOnly: true, DefaultAfter: "schedule",
		Options: []sdk.Option{sdk.Switch("on", ""), sdk.Number("n", 4, ""), sdk.Text("text", "plain", "")},
		Scop: func(s *sdk.Scop) error {
			s.Remark(sdk.Analysis, "options %t %d %s", s.Options.Switch("on"), s.Options.Number("n"), s.Options["text"])
			return nil
		},
	})
	matches(t, pollyGo(t, plugin, "-list-passes").expect(0).stdout, "<n=4>", "schedule,storage,show,codegen")
	pollyGo(t, plugin, in, "-remarks", "-passes=show,show<on;n=7;text=a b>").expect(0, "options false 4 plain", "options true 7 a b")
	pollyGo(t, plugin, in, "-passes=show<n=x>").expect(2, "whole number")
	pollyGo(t, "-load-plugin="+sdktest.Plugin(t, sdk.Pass{Name: "Bad Name", Scop: (*sdk.Scop).Check}), in).expect(1, "cannot name a pass")
}

func TestModelsAreRebuiltAfterNewIR(t *testing.T) {
	k, in := kernels(t)
	var generated, rebuilt atomic.Bool
	plugin := "-load-plugin=" + sdktest.Plugin(t,
		sdk.Pass{Name: "swap", Scop: func(s *sdk.Scop) error { return s.Edit(s.Deepest().Interchange(1, 0)) }},
		sdk.Pass{Name: "peek", Func: func(f *sdk.Func) error {
			generated.Store(f.GetModified() && len(f.GetScops()) == 0)
			return nil
		}},
		sdk.Pass{Name: "halve", Func: func(f *sdk.Func) error {
			f.Function = bytes.Replace(f.GetFunction(), []byte("5.000000e-01"), []byte("2.500000e-01"), 1)
			return nil
		}},
		sdk.Pass{Name: "look", ReadOnly: true, Scop: func(s *sdk.Scop) error {
			rebuilt.Store(strings.Contains(s.GetStatements()[0].GetBody(), "2.500000e-01"))
			return nil
		}})
	k.Compare(in, plugin, "-only=product", "-passes=swap,peek").RequireOptimized("product")
	got := k.Execute(in, plugin, "-only=skewed", "-passes=look,halve,look,codegen")
	got.RequireOptimized("skewed")
	want := k.File("quarter.c", strings.Replace(k.Read("testdata/kernels.c"), "0.5", "0.25", 1))
	got.RequireStdout(k.Run(k.Link(want)).Stdout)
	if !generated.Load() || !rebuilt.Load() {
		t.Errorf("pending code was generated: %t; the model was rebuilt: %t", generated.Load(), rebuilt.Load())
	}
}

func TestFunctionCanCallSomethingNew(t *testing.T) {
	k, in := kernels(t)
	pass := sdk.Pass{Name: "trace", Func: func(f *sdk.Func) error {
		parsed, err := f.Parse()
		if err != nil {
			return err
		}
		i32, entry := ir.IntType(32), parsed.Blocks[0]
		call := &ir.Instr{
			Op: ir.Call, Name: "traced", Typ: i32, Args: []ir.Value{ir.IntConst(i32, '!')},
			Call: &ir.CallSite{Callee: &ir.Global{Name: "putchar", Typ: ir.OpaquePointer()}},
		}
		entry.Instrs = append([]*ir.Instr{call}, entry.Instrs...)
		f.Replace(parsed)
		f.Patch.Allocates = true
		return f.Declare("declare i32 @putchar(i32)")
	}}
	got := k.Execute(in, "-load-plugin="+sdktest.Plugin(t, pass), "-passes=trace", "-skip=main")
	matches(t, got.Stdout, "^!!!![0-9a-f]")
}

func TestPatchCannotLoseGeneratedCode(t *testing.T) {
	_, in := kernels(t)
	pass := sdk.Pass{Name: "test", Func: func(f *sdk.Func) error {
		f.Function, f.Patch = append(f.Function, '\n'), &pb.Patch{}
		return nil
	}}
	pollyGo(t, "-load-plugin="+sdktest.Plugin(t, pass), "-passes=codegen,test", "-only=skewed", "-strict", in).expect(1, "must only add")
}

func TestBadFunctionsAreRefused(t *testing.T) {
	k, in := kernels(t)
	for want, edit := range map[string][2]string{
		"came back: .*\\d+:\\d+": {"{\n", "{{\n"},
		"must keep the name":     {"@skewed", "@other"},
		"is no instruction":      {"  ret void", "  frobnicate\n  ret void"},
	} {
		pass := sdk.Pass{Name: "test", Func: func(f *sdk.Func) error {
			f.Function = bytes.Replace(f.GetFunction(), []byte(edit[0]), []byte(edit[1]), 1)
			return nil
		}}
		if pollyGo(t, "-load-plugin="+sdktest.Plugin(t, pass), "-passes=test", "-only=skewed", in).expect(0, want).stdout != k.Read(in) {
			t.Errorf("%q changed the output", edit[1])
		}
	}
}
