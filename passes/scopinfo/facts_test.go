package scopinfo_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// Each program would print something else if the model trusted a fact of the IR further than it holds.
func TestFactsAreTrustedOnlyWhereTheyHold(t *testing.T) {
	tests := []struct {
		file string
		// function is where generated code must run. Without one, the guard may decline.
		function string
		flags    []string
	}{
		{file: "previous_step_buffer.c", function: "march"},
		{file: "setjmp_buffer.c", function: "solve"},
		{file: "entered_twice.c", function: "solve"},
		{file: "three_byte_store.c", function: "shade"},
		{file: "long_double_slot.c", function: "tag"},
		{file: "converted_in_place.c", function: "convert"},
		{file: "reused_storage.c"},
		{file: "swapped_arguments.f90"},
		{file: "new_contraction.f90", function: "kernel_", flags: []string{"-march=native"}},
		{file: "speculated_load.c", function: "add", flags: []string{"-fsanitize=thread"}},
	}
	for _, test := range tests {
		t.Run(test.file, func(t *testing.T) {
			t.Parallel()
			if runtime.GOARCH != "amd64" && test.flags != nil {
				t.Skip("the flags are for x86-64")
			}
			k, path := testkit.New(t), filepath.Join("testdata", "facts", test.file)
			k.LinkFlags = append([]string{"-O2"}, test.flags...)
			k.NeedRuntime(test.flags...)
			got := k.Compare(k.IR(path, testkit.Light, slices.Concat(flagsFor(k, path), test.flags)...),
				"-passes=scops,simplify,optree,delicm,simplify,schedule<force>,storage,codegen")
			if test.function != "" {
				got.RequireOptimized(test.function)
			} else if len(got.Runs) == 0 {
				t.Errorf("no guard ran: %+v", got.Stats)
			}
		})
	}
}
