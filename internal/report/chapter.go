package report

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/remark"
	"github.com/polly-go/polly-go/internal/report/picture"
	"github.com/polly-go/polly-go/pipeline"
)

// A Chapter is the part of the page that is about one compiled file. It is plain data, and holds
// the source lines that it shows.
type Chapter struct {
	// File is the source file; IRFile stands in for it where there is no debug information.
	File, IRFile string
	Cards        []*card

	sources sources
}

// refusedLines is how far the source of a nest is taken to reach if no model says so.
const refusedLines = 3

// A verdict sums up what became of a loop nest.
type verdict string

const (
	optimized verdict = "optimized"
	unchanged verdict = "unchanged"
	refused   verdict = "refused"
	failed    verdict = "failed"
)

// A card is about one loop nest.
type card struct {
	Function string
	Location remark.Location
	Verdict  verdict
	Source   []sourceLine
	Remarks  []remark.Remark
	// Before and After are the loops, and Statements says what the names in them stand for.
	Before, After string
	Statements    []string
	// Guard lists what is tested before the new code runs.
	Guard    []string
	Pictures []picture.Picture

	// faults says which parts could not be made, and why.
	faults []string
}

type sourceLine struct {
	Number int
	Text   string
	Marked bool
}

// NewChapter returns an empty chapter.
func NewChapter(file, irFile string) *Chapter {
	return &Chapter{File: cmp.Or(file, irFile), IRFile: irFile, sources: sources{}}
}

// Add adds the loop nests of one function. It returns the faults of the report itself.
func (c *Chapter) Add(result *pipeline.Result) (faults []pipeline.Failure) {
	var cards []*card
	for _, nest := range result.Nests {
		k := c.nestCard(result.Function, nest)
		cards = append(cards, k)
		for _, fault := range k.faults {
			faults = append(faults, pipeline.Failure{Pass: "report", Function: k.Function, Location: k.Location, Message: fault})
		}
	}
	modelled := slices.Clone(cards)
	// cardAt returns the card of the nest at a location, which is a refused one unless it was modelled.
	cardAt := func(at remark.Location) *card {
		if i := slices.IndexFunc(cards, func(k *card) bool { return k.Location == at }); i >= 0 {
			return cards[i]
		}
		cards = append(cards, &card{Function: result.Function, Location: at, Verdict: refused, Source: c.excerpt(at, at.Line+refusedLines)})
		return cards[len(cards)-1]
	}
	for _, r := range result.Remarks {
		k := nearest(modelled, r.Location)
		if r.Rejection || k == nil {
			k = cardAt(r.Location)
		}
		k.Remarks = append(k.Remarks, r)
	}
	for _, f := range result.Failures {
		k := cardAt(f.Location)
		k.Verdict = failed
		k.Remarks = append(k.Remarks, remark.Remark{
			Kind: remark.Missed, Pass: f.Pass, Rejection: true, Message: "the pass failed: " + f.Message,
			Help: "this is a bug; -reproducer=FILE writes what a report of it needs",
		})
	}
	slices.SortStableFunc(cards, func(a, b *card) int {
		return cmp.Or(cmp.Compare(a.Location.Line, b.Location.Line), cmp.Compare(a.Location.IRLine, b.Location.IRLine))
	})
	c.Cards = append(c.Cards, cards...)
	return faults
}

// nearest returns the card whose nest is the last to start at or before a location, else the first; nil if there is none.
func nearest(cards []*card, at remark.Location) *card {
	var best *card
	for _, k := range cards {
		if best == nil || k.Location.IRLine <= at.IRLine && (best.Location.IRLine > at.IRLine || k.Location.IRLine > best.Location.IRLine) {
			best = k
		}
	}
	return best
}

// excerpt returns the source from a location to the line last, with a little around it.
func (c *Chapter) excerpt(at remark.Location, last int) []sourceLine {
	const before, after, most, longest = 1, 1, 40, 400
	lines := c.sources.lines(at)
	var shown []sourceLine
	for n := max(at.Line-before, 1); at.Line > 0 && n <= min(last+after, at.Line+most, len(lines)); n++ {
		text := lines[n-1]
		shown = append(shown, sourceLine{n, printable(text[:min(len(text), longest)]), n == at.Line})
	}
	return shown
}

// Cause returns the remark that says why the nest stays as it was, or nil.
func (k *card) Cause() *remark.Remark {
	if i := slices.IndexFunc(k.Remarks, func(r remark.Remark) bool { return r.Rejection }); i >= 0 && k.Verdict != optimized {
		return &k.Remarks[i]
	}
	return nil
}
