package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/polly-go/polly-go/internal/remark"
)

//go:embed page.html
var pageTemplate string

//go:embed page.css
var pageStyle string

// maxOpenCards is the most nests that a page shows unfolded.
const maxOpenCards = 12

type page struct {
	Style    template.CSS
	Chapters []*Chapter
	Verdicts []tally
	Reasons  []tally
	Unfolded bool
}

// A tally counts the nests with one verdict, or with one reason; Example is the first such remark.
type tally struct {
	Name    string
	Count   int
	Example *remark.Remark
}

// WritePage writes one self-contained HTML page. It has no scripts and loads nothing.
func WritePage(w io.Writer, chapters []*Chapter) error {
	t, err := template.New("page").Funcs(template.FuncMap{"place": place, "svg": newDrawing}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{Style: template.CSS(pageStyle), Chapters: chapters}
	for _, v := range []verdict{optimized, unchanged, refused, failed} {
		p.Verdicts = append(p.Verdicts, tally{Name: string(v)})
	}
	cards := 0
	for _, chapter := range chapters {
		for _, k := range chapter.Cards {
			cards++
			count(&p.Verdicts, string(k.Verdict), nil)
			if cause := k.Cause(); cause != nil && cause.Reason != "" {
				count(&p.Reasons, string(cause.Reason), cause)
			}
		}
	}
	slices.SortStableFunc(p.Reasons, func(a, b tally) int { return cmp.Compare(b.Count, a.Count) })
	p.Unfolded = cards <= maxOpenCards
	return t.Execute(w, p)
}

func count(tallies *[]tally, name string, example *remark.Remark) {
	i := slices.IndexFunc(*tallies, func(t tally) bool { return t.Name == name })
	if i < 0 {
		i, *tallies = len(*tallies), append(*tallies, tally{Name: name, Example: example})
	}
	(*tallies)[i].Count++
}
