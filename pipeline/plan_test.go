package pipeline

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func planTable() []*Pass {
	model := []string{"scopinfo"}
	return []*Pass{
		{Name: "detect"},
		{Name: "scopinfo", Requires: []string{"detect"}},
		{Name: "mse", Requires: model, Options: []Option{{Name: "max-bytes", Default: "256"}, {Name: "force", Default: "false"}}},
		{Name: "schedule", Requires: model, FollowedBy: "storage"},
		{Name: "storage", Requires: model},
		{Name: "codegen", Requires: model},
		{Name: "rewrite", ReplacesIR: true},
		{Name: "hen", Requires: []string{"egg"}},
		{Name: "egg", Requires: []string{"hen"}},
	}
}

func TestPlansGetWhatTheyNeed(t *testing.T) {
	for list, want := range map[string]string{
		" ":                   "",
		"detect":              "detect",
		"scops":               "detect scopinfo codegen",
		"mse":                 "detect scopinfo mse codegen",
		" scops , mse<> ,mse": "detect scopinfo mse mse codegen",
		"schedule,mse":        "detect scopinfo schedule storage mse codegen",
		"schedule,storage":    "detect scopinfo schedule storage codegen",
		"codegen":             "detect scopinfo codegen",
		"mse,codegen,mse":     "detect scopinfo mse codegen detect scopinfo mse codegen",
		"mse,scops":           "detect scopinfo mse codegen detect scopinfo codegen",
		"rewrite":             "rewrite",
		"mse,rewrite,storage": "detect scopinfo mse codegen rewrite detect scopinfo storage codegen",
		"detect,rewrite,mse":  "detect rewrite detect scopinfo mse codegen",
	} {
		plan, err := NewPlan(planTable(), list)
		if err != nil {
			t.Errorf("%q: %v", list, err)
		} else if got := strings.Join(plan.Passes(), " "); got != want {
			t.Errorf("%q: got %s, want %s", list, got, want)
		}
	}
}

func TestBadListsAreExplained(t *testing.T) {
	for list, want := range map[string]string{
		"tile":               `unknown pass "tile"`,
		"mse,":               "the name of a pass is missing",
		"mse<force":          `lack their closing ">"`,
		"mse<force>x":        `expected a comma after the options of mse, found "x"`,
		"mse<size=1>":        `mse has no option "size"; it takes max-bytes, force`,
		"mse<max-bytes>":     "max-bytes needs a whole number",
		"mse<max-bytes=-1>":  "max-bytes needs a whole number",
		"mse<force=perhaps>": "force is true or false",
		"scops<x>":           "scops takes no options",
		"hen":                "these passes need each other: hen -> egg -> hen",
	} {
		if _, err := NewPlan(planTable(), list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", list, err, want)
		}
	}
}

func TestOptionsBelongToOneMention(t *testing.T) {
	plan, err := NewPlan(planTable(), "mse< max-bytes = 7; force >,mse")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Options{{"max-bytes": 7, "force": 1}, {"max-bytes": 256, "force": 0}} {
		if got := plan.steps[2+i].options; !maps.Equal(got, want) {
			t.Errorf("mention %d has the options %v, want %v", i, got, want)
		}
	}
}

func FuzzPassList(f *testing.F) {
	f.Add("scops,mse<max-bytes=1;force>,rewrite,schedule,codegen")
	f.Add("hen<>, egg")
	f.Fuzz(func(t *testing.T, list string) {
		plan, err := NewPlan(planTable(), list)
		if err != nil {
			return
		}
		var valid []string
		for _, s := range plan.steps {
			for _, needed := range s.pass.Requires {
				if !slices.Contains(valid, needed) {
					t.Fatalf("%s runs without %s in %v", s.pass.Name, needed, plan.Passes())
				}
			}
			if valid = append(valid, s.pass.Name); s.endsModels() {
				valid = nil
			}
		}
		if slices.Contains(valid, modelPass) {
			t.Fatalf("models are left pending by %v", plan.Passes())
		}
	})
}
