package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
)

// An entry is a card as a report lists it.
type entry struct {
	*card
	// Path is the file in full, and File as it is shown.
	Path, File string
}

// Place returns FILE:LINE.
func (e *entry) Place() string {
	line := cmp.Or(e.Location.Line, e.Location.IRLine)
	if line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d", e.File, line)
}

// list returns the nests of all chapters, those that matter most first. A nest in a header, or in a
// function that was inlined, is listed once for each thing that became of it.
func list(chapters []*Chapter) []*entry {
	type identity struct {
		path, origin string
		line, column int
		verdict      verdict
		reason       remark.Reason
	}
	var entries []*entry
	seen := map[identity]bool{}
	for _, chapter := range chapters {
		for _, k := range chapter.Cards {
			e := &entry{card: k, Path: chapter.IRFile}
			if at := k.Location; at.File != "" {
				e.Path = source.Path(at)
				id := identity{e.Path, k.Origin.String(), at.Line, at.Column, k.Verdict, cmp.Or(k.Headline(), new(remark.Remark)).Reason}
				if seen[id] {
					continue
				}
				seen[id] = true
			}
			if k.Summary == nil { // the first release left these two to the reader
				k.Function, k.Library = source.Demangle(k.Function), source.IsLibrary(k.Location)
			}
			entries = append(entries, e)
		}
	}
	shorten(entries)
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(b.Gain, a.Gain),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Location.Line, b.Location.Line))
	})
	return entries
}

func (e *entry) urgency() int {
	return slices.Index([]verdict{failed, optimized, refused, unchanged}, e.Verdict)
}

// shorten names each file by as few of the last parts of its path as tell it from the others.
func shorten(entries []*entry) {
	const separator = string(filepath.Separator)
	tails := func(path string) (all []string) {
		parts := strings.Split(path, separator)
		for i := range slices.Backward(parts) {
			all = append(all, strings.Join(parts[i:], separator))
		}
		return all
	}
	paths, sharers := map[string]bool{}, map[string]int{}
	for _, e := range entries {
		if !paths[e.Path] {
			paths[e.Path] = true
			for _, tail := range tails(e.Path) {
				sharers[tail]++
			}
		}
	}
	for _, e := range entries {
		all := tails(e.Path)
		if i := slices.IndexFunc(all, func(tail string) bool { return sharers[tail] == 1 }); i >= 0 {
			e.File = all[i]
		} else {
			e.File = e.Path
		}
	}
}
