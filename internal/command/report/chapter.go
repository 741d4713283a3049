package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/internal/command/report/picture"
	"github.com/polly-go/polly-go/pipeline"
)

// A Chapter is the part of the page that is about one compiled file. It is plain data, and holds
// the source lines that it shows.
type Chapter struct {
	// File is the source file; IRFile stands in for it where there is no debug information.
	File, IRFile string
	Cards        []*card
	// ProfileDir is where the profile is that the build made or used, or empty.
	ProfileDir string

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
	// Origin is the place in a header that Location calls, and Library says that the code is not the user's.
	Origin  remark.Location
	Library bool
	Verdict verdict
	// Summary says what was done, or why nothing was. Entries of the first release have none.
	Summary *remark.Remark
	// Gain is how many times as fast the new code is expected to be; 0 if that is not known.
	Gain float64
	// Plan is the text of the plan, if there is one.
	Plan    string
	Source  []sourceLine
	Remarks []remark.Remark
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
func (c *Chapter) Add(d *digest.Digest, failures []pipeline.Failure) (faults []pipeline.Failure) {
	for _, f := range d.Findings() {
		k := c.cardAt(f.Place, refused)
		k.Summary, k.Remarks = new(verdictOf(f)), f.Remarks
		if f.Model != nil {
			c.describeModel(k, f)
		}
		for _, fault := range k.faults {
			faults = append(faults, pipeline.Failure{Pass: "report", Function: f.Verdict.Function, Location: k.Location, Message: fault})
		}
	}
	for _, f := range failures {
		c.cardAt(d.PlaceOf(f.Location), failed).Summary = &remark.Remark{
			Kind: remark.Missed, Pass: f.Pass, Rejection: true, Message: "the pass failed: " + f.Message,
			Help: "this is a bug; -reproducer=FILE writes what a report of it needs",
		}
	}
	return faults
}

// cardAt adds a card. One for a failure takes the place of what else was said about the nest.
func (c *Chapter) cardAt(at digest.Place, v verdict) *card {
	k := &card{
		Function: functionOf(at), Location: at.Location, Origin: at.Origin, Library: at.Library, Verdict: v,
		Source: c.excerpt(at.Location, at.Location.Line+refusedLines),
	}
	c.Cards = append(slices.DeleteFunc(c.Cards, func(other *card) bool {
		return v == failed && other.Location == k.Location && other.Verdict != optimized
	}), k)
	return k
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

// Headline returns the remark that sums the card up, or nil.
func (k *card) Headline() *remark.Remark {
	if k.Summary != nil {
		return k.Summary
	}
	i := slices.IndexFunc(k.Remarks, func(r remark.Remark) bool {
		return k.Verdict == optimized && r.Reason == "scheduled" || k.Verdict != optimized && r.Rejection
	})
	if i < 0 {
		return nil
	}
	return &k.Remarks[i]
}

// Notes returns the remarks other than the headline.
func (k *card) Notes() []remark.Remark {
	headline := k.Headline()
	return slices.DeleteFunc(slices.Clone(k.Remarks), func(r remark.Remark) bool {
		return headline != nil && strings.HasSuffix(r.Message, headline.Message)
	})
}
