package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
)

// Legend returns lines that say what the names in the plan stand for in the source.
func (s *Schedule) Legend() []string {
	var loops, statements, arrays []string
	for i, st := range s.statements {
		for d, dim := range s.named[i].Dims {
			if d >= len(st.Stmt.Loops) || st.Stmt.Loops[d].Location.Line == 0 {
				continue
			}
			if text := dim.Loop + onLine(st.Stmt.Loops[d].Location); !slices.Contains(loops, text) {
				loops = append(loops, text)
			}
		}
		var written []string
		for _, r := range st.box.Refs {
			if r.Write && !slices.Contains(written, r.Array.Label) {
				written = append(written, r.Array.Label)
			}
		}
		statements = append(statements, st.Stmt.Name+onLine(st.Stmt.Location)+" writes "+strings.Join(written, ", "))
	}
	for _, array := range s.model.Arrays {
		if array.Class == scop.Original {
			arrays = append(arrays, array.Name+" is "+array.Label)
		}
	}
	for _, p := range s.model.Params {
		if _, expected := s.Expected[p.Name]; expected || p.Name == s.Plan.Specialize {
			arrays = append(arrays, p.Name+" is "+p.Label)
		}
	}
	return slices.Concat([]string{strings.Join(loops, ", ")}, statements, []string{strings.Join(arrays, ", ")})
}

func onLine(at remark.Location) string {
	if at.Line == 0 {
		return ""
	}
	return fmt.Sprint(" on line ", at.Line)
}
