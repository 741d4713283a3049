package report

import (
	"fmt"
	"io"
	"strings"
)

// WriteText writes where the time goes, and then the user's nests in the order of the page, with the one remark on each.
func WriteText(w io.Writer, b Build) error {
	var out strings.Builder
	for i, h := range b.hotNests() {
		if i == 0 {
			out.WriteString("Where the time goes\n\n")
		}
		fmt.Fprintf(&out, "%6s %9s  %s: %s (%s)\n    %s\n", h.Share, h.Time, printable(h.Place), printable(h.Function), printable(h.Calls), printable(h.Outcome))
		if h.Help != "" {
			fmt.Fprintf(&out, "    what would help: %s\n", printable(h.Help))
		}
	}
	if out.Len() > 0 && len(b.Chapters) > 0 {
		out.WriteString("\nAll nests\n\n")
	}
	for _, e := range b.byTime(list(b.Chapters)) {
		if e.Library {
			continue
		}
		fmt.Fprintf(&out, "%s: %s: %s\n", printable(e.Place()), printable(e.Function), e.Verdict)
		if r := e.Headline(); r != nil {
			fmt.Fprintf(&out, "    %s\n", printable(r.Message))
			if r.Help != "" {
				fmt.Fprintf(&out, "    what would help: %s\n", printable(r.Help))
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
