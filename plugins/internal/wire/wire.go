// Package wire converts units and models to the messages of the plugin protocol, and back.
//
// Nothing is lost on the way. Decoding trusts nothing: a message that names what does not exist
// gives an error, and a model that comes out has no nil where the model promises a value. What its
// isl text says is for package legal to check.
package wire

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Text returns s as protobuf's strings must be, in UTF-8. It writes other bytes as \XX, which means
// the same in the only places where IR can hold them: quoted names and strings.
func Text(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, `\%02X`, s[0])
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// each converts a list; an empty one comes out nil.
func each[From, To any](list []From, convert func(From) To) []To {
	var converted []To
	for _, x := range list {
		converted = append(converted, convert(x))
	}
	return converted
}
