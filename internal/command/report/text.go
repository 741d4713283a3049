package report

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/pipeline"
)

// The colours are clang's.
const (
	bold    = "1"
	green   = "1;32"
	blue    = "1;34"
	magenta = "1;35"
	cyan    = "1;36"
)

// Diagnostics formats remarks as clang does.
type Diagnostics struct {
	irFile  string
	colour  bool
	sources sources
	said    map[said]bool
}

// A said is what tells one finding from another.
type said struct {
	location, origin string
	reason           remark.Reason
}

// NewDiagnostics returns a formatter for the remarks on one IR file, whose lines stand in for missing source locations.
func NewDiagnostics(irFile string, colour bool) *Diagnostics {
	return &Diagnostics{irFile, colour, sources{}, map[said]bool{}}
}

// Finding returns the one remark on a nest, unless a copy of the nest has had the same.
func (d *Diagnostics) Finding(f *digest.Finding) string {
	key := said{f.Location.String(), f.Origin.String(), f.Verdict.Reason}
	if d.said[key] && f.Location.File != "" {
		return ""
	}
	d.said[key] = true
	return d.Remark(f.Place, verdictOf(f))
}

// verdictOf returns a finding's verdict, with the nest that it shares it with.
func verdictOf(f *digest.Finding) remark.Remark {
	r := f.Verdict
	if f.Joins != nil && f.Joins.Location.File != "" {
		r.Message += fmt.Sprintf(" (together with the nest at line %d)", f.Joins.Location.Line)
	}
	return r
}

// Remark returns the lines of one remark: the message, the source with a caret, and what would help.
func (d *Diagnostics) Remark(at digest.Place, r remark.Remark) string {
	message := r.Message
	if r.Rejection {
		message = "not optimized: " + message
	}
	if r.Pass != "" {
		message += " [" + strings.TrimSuffix(r.Pass+": "+string(r.Reason), ": ") + "]"
	}
	text := d.heading(at.Location, "remark", blue, functionOf(at)+": "+message) + d.quote(at.Location)
	if at.Origin.File != "" {
		text += d.heading(at.Origin, "note", cyan, "the loop is inlined from here")
	}
	if r.Help != "" {
		text += d.heading(at.Location, "note", cyan, r.Help)
	}
	return text
}

func functionOf(at digest.Place) string {
	if at.Caller != "" {
		return at.Function + " (in " + at.Caller + ")"
	}
	return at.Function
}

// Failure returns the warning, or the error, that a pass failed.
func (d *Diagnostics) Failure(f pipeline.Failure, severity string) string {
	message := fmt.Sprintf("pass %s failed in %s: %s", f.Pass, source.Demangle(f.Function), strings.ReplaceAll(f.Message, "\n", " "))
	return "polly-go: " + d.heading(f.Location, severity, magenta, message)
}

func (d *Diagnostics) heading(at remark.Location, severity, colour, message string) string {
	return d.paint(bold, printable(place(at, d.irFile))+": ") + d.paint(colour, severity+": ") + d.paint(bold, printable(message)) + "\n"
}

// place names a location in the source or else, without debug information, in the IR file.
func place(at remark.Location, irFile string) string {
	switch {
	case at.File != "":
		return at.String()
	case at.IRLine > 0:
		return fmt.Sprintf("%s:%d", irFile, at.IRLine)
	}
	return irFile
}

func (d *Diagnostics) quote(at remark.Location) string {
	line := d.sources.line(at)
	if line == "" {
		return ""
	}
	number := fmt.Sprintf("%5d", at.Line)
	text := number + " | " + printable(line) + "\n"
	if at.Column < 1 || at.Column > len(line) {
		return text
	}
	// Columns count bytes. Tabs are kept, so that the caret lines up at any tab width.
	indent := strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, line[:at.Column-1])
	return text + strings.Repeat(" ", len(number)) + " | " + indent + d.paint(green, "^") + "\n"
}

func (d *Diagnostics) paint(colour, text string) string {
	if !d.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}
