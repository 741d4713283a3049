package driver

import (
	"context"
	"path/filepath"
	"slices"
)

// openMPFlags returns what must be added to a command line for the threads of -parallel: nothing
// unless it links a program or library that has no OpenMP runtime yet. The flag -fopenmp would not
// do, since it changes the meaning of the source.
func (s *session) openMPFlags(ctx context.Context, compiler string, p plan) []string {
	i := slices.IndexFunc(p.jobs, job.isLinker)
	if !s.parallel() || i < 0 {
		return nil
	}
	if slices.ContainsFunc(p.jobs[i], func(arg string) bool {
		return slices.Contains([]string{"-lomp", "-lgomp", "-liomp5", "-r"}, arg)
	}) {
		return nil
	}
	return openMPRuntime(ctx, compiler, slices.Contains(p.jobs[i], "-static"))
}

// openMPRuntime returns the flags that link LLVM's runtime if the compiler has it, else GCC's.
func openMPRuntime(ctx context.Context, compiler string, static bool) []string {
	file := "libomp.so"
	if static {
		file = "libomp.a"
	}
	library := []string{"-lgomp"}
	if resources, err := ask(ctx, compiler, "-print-resource-dir"); err == nil {
		// The resources are in LIB/clang/VERSION.
		if lib := filepath.Join(resources, "..", ".."); isRegularFile(filepath.Join(lib, file)) {
			library = []string{"-L" + lib, "-lomp"}
		}
	}
	return slices.Concat([]string{"-Wl,--push-state,--as-needed"}, library, []string{"-lpthread", "-Wl,--pop-state"})
}
