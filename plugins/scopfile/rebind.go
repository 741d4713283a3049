package scopfile

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// rebind gives an imported model today's places and annotations. A module numbers its metadata and
// attribute groups from the top, so the file's numbers go stale with an edit to any other function.
func rebind(imported, current *scop.Scop) {
	for _, st := range imported.Stmts {
		own := current.Stmt(st.Name)
		if own == nil {
			continue
		}
		st.Location, st.Loops, st.SurroundingLoop = own.Location, own.Loops, own.SurroundingLoop
		theirs, ours := slices.Collect(st.Body.Instrs), slices.Collect(own.Body.Instrs)
		if !slices.EqualFunc(theirs, ours, func(x, y *ir.Instr) bool { return x.Op == y.Op }) {
			continue // the legality check will say so
		}
		for i, in := range theirs {
			rebindInstr(in, ours[i])
		}
	}
}

// rebindInstr keeps the kinds of metadata that the file has: an edit that redirects an access must
// be able to drop what was known about it.
func rebindInstr(in, own *ir.Instr) {
	in.Line, in.Records = own.Line, own.Records
	in.Meta = slices.DeleteFunc(slices.Clone(own.Meta), func(m ir.Attachment) bool {
		return m.Kind != "dbg" && in.Metadata(m.Kind) == ""
	})
	if in.Call != nil && own.Call != nil {
		in.Call.Attrs = own.Call.Attrs
	}
}
