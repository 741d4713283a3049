package ir

import (
	"slices"
	"strings"
)

// Attrs lists attributes or flags, each as written: nsw, align 8, memory(read), "target-cpu"="x86-64", #0.
type Attrs []string

// Has reports whether the list holds exactly word.
func (a Attrs) Has(word string) bool { return slices.Contains(a, word) }

// Arg returns the x of name(x), of name x or of "name"="x".
func (a Attrs) Arg(name string) (string, bool) {
	for _, attr := range a {
		if x, ok := strings.CutPrefix(attr, name+"("); ok {
			return strings.TrimSuffix(x, ")"), true
		}
		if x, ok := strings.CutPrefix(attr, name+" "); ok {
			return x, true
		}
		if x, ok := strings.CutPrefix(attr, `"`+name+`"="`); ok {
			return strings.TrimSuffix(x, `"`), true
		}
	}
	return "", false
}

// Without returns a copy that lacks the named attributes, whatever their arguments.
func (a Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(a), func(attr string) bool {
		name := strings.TrimPrefix(attr, `"`)
		if end := strings.IndexAny(name, `( "`); end >= 0 {
			name = name[:end]
		}
		return slices.Contains(names, name)
	})
}
