package promote

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// Replace removes the instructions that are keys of with, and gives their uses the values, which
// may be keys themselves. The value is nil for an instruction without uses. Debug records and
// intrinsics that name a removed instruction go too.
func Replace(f *ir.Func, with map[ir.Value]ir.Value) {
	if len(with) == 0 {
		return
	}
	refs := make(map[string]bool, len(with))
	for v := range with {
		refs[v.Ref()] = true
	}
	stale := func(text string) bool { return namesAny(text, refs) }
	for _, b := range f.Blocks {
		var records []string
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *ir.Instr) bool {
			records = append(records, slices.DeleteFunc(slices.Clone(in.Records), stale)...)
			if _, removed := with[in]; removed {
				return true
			}
			if strings.HasPrefix(in.Callee(), "llvm.dbg.") && slices.ContainsFunc(in.Args, func(v ir.Value) bool { return stale(v.Ref()) }) {
				return true
			}
			if in.Op != ir.Phi {
				in.Records, records = records, nil
			}
			for v := range in.Operands {
				*v = resolve(*v, with)
			}
			return false
		})
	}
}

func resolve(v ir.Value, with map[ir.Value]ir.Value) ir.Value {
	next := with[v]
	if next == nil {
		return v
	}
	with[v] = resolve(next, with)
	return with[v]
}

// namesAny reports whether text holds one of the local names in refs.
func namesAny(text string, refs map[string]bool) bool {
	for {
		start := strings.IndexByte(text, '%')
		if start < 0 {
			return false
		}
		text = text[start:]
		end := strings.IndexAny(text, ", )")
		if strings.HasPrefix(text, `%"`) {
			end = 3 + strings.IndexByte(text[2:], '"')
		}
		if end < 0 {
			end = len(text)
		}
		if refs[text[:end]] {
			return true
		}
		text = text[end:]
	}
}
