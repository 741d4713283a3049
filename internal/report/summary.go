package report

import (
	"fmt"
	"io"
	"strings"
)

// WriteText writes the user's nests in the order of the page, with the one remark on each.
func WriteText(w io.Writer, chapters []*Chapter) error {
	var out strings.Builder
	for _, e := range list(chapters) {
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
