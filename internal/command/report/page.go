package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/polly-go/polly-go/internal/base/remark"
)

//go:embed page.html
var pageTemplate string

//go:embed page.css
var pageStyle string

const (
	// maxOpenCards is the most nests that a page shows unfolded.
	maxOpenCards = 12
	// maxPictured is the most nests with pictures, which are hundreds of elements each.
	maxPictured = 100
)

type page struct {
	Style template.CSS
	Hot   []hotNest
	// Own and Library are the nests of the user's code and the others.
	Own, Library []pageEntry
	// The tallies count the user's own nests.
	Files, Verdicts, Reasons []tally
}

type pageEntry struct {
	*entry
	// FileNumber is the file's place in the page's Files; -1 for a library's.
	FileNumber     int
	Open, Pictured bool
}

// A tally counts the nests with one verdict, or with one reason; Example is the first such remark.
type tally struct {
	Name    string
	Count   int
	Example *remark.Remark
}

// WritePage writes one self-contained HTML page. It has no scripts and loads nothing.
func WritePage(w io.Writer, b Build) error {
	t, err := template.New("page").Funcs(template.FuncMap{"svg": newDrawing}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := newPage(b.byTime(list(b.Chapters)))
	p.Hot = b.hotNests()
	return t.Execute(w, p)
}

func newPage(entries []*entry) *page {
	p := &page{Style: template.CSS(pageStyle)}
	for _, v := range []verdict{optimized, unchanged, refused, failed} {
		p.Verdicts = append(p.Verdicts, tally{Name: string(v)})
	}
	var own []*entry
	for _, e := range entries {
		if e.Library {
			p.Library = append(p.Library, pageEntry{entry: e, FileNumber: -1})
			continue
		}
		own = append(own, e)
		count(&p.Files, e.File, nil)
		count(&p.Verdicts, string(e.Verdict), nil)
		if cause := e.Headline(); cause != nil && cause.Reason != "" && e.Verdict != optimized {
			count(&p.Reasons, string(cause.Reason), cause)
		}
	}
	slices.SortFunc(p.Files, func(a, b tally) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortStableFunc(p.Reasons, func(a, b tally) int { return cmp.Compare(b.Count, a.Count) })
	for i, e := range own {
		number := slices.IndexFunc(p.Files, func(t tally) bool { return t.Name == e.File })
		p.Own = append(p.Own, pageEntry{e, number, len(own) <= maxOpenCards, i < maxPictured})
	}
	// Without scripts, choosing a file sets a property that shows its cards, and one that hides the rest.
	for i := range p.Files {
		p.Style += template.CSS(fmt.Sprintf(".f%d{display:var(--f%[1]d,var(--others))}header:has(#f%[1]d:checked)+main{--f%[1]d:block;--others:none}\n", i))
	}
	return p
}

func count(tallies *[]tally, name string, example *remark.Remark) {
	i := slices.IndexFunc(*tallies, func(t tally) bool { return t.Name == name })
	if i < 0 {
		i, *tallies = len(*tallies), append(*tallies, tally{Name: name, Example: example})
	}
	(*tallies)[i].Count++
}
