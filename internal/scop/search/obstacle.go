package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// Obstacle says, in the source's terms, why even the best plan gains too little.
func (s *Schedule) Obstacle() string {
	const lead = "no other order of its loops is expected to be faster: "
	if s.plain.WaitsForMemory(s.source) {
		return lead + "memory bounds it, and it uses little of the data twice"
	}
	busiest := s.whole.heaviest().statement
	if depth := len(busiest.Loops) - 1; depth >= 0 && !busiest.box.Reorderable {
		for _, from := range s.statements {
			if array := s.handedOn(from, busiest); array != nil && s.carried[carrier{busiest.Loops[depth], from.index, busiest.index}] {
				place := busiest.Stmt.Loops[min(depth, len(busiest.Stmt.Loops)-1)].Location
				return lead + fmt.Sprintf("each iteration of the inner loop%s depends on an earlier one through %s", onLine(place), array.Label)
			}
		}
	}
	return lead + "the order is already the best"
}

// handedOn returns an array that one statement writes and the other uses, or nil. One that all
// iterations of the innermost loop share comes first.
func (n *nest) handedOn(from, to *statement) (array *scop.Array) {
	for _, w := range from.box.Refs {
		used := w.Write && slices.ContainsFunc(to.box.Refs, func(r *cost.Ref) bool { return r != w && r.Array == w.Array })
		if used && (array == nil || !w.Uses.Has(len(to.Loops)-1)) {
			array = w.Array
		}
	}
	return array
}
