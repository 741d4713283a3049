package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A word is an argument in a response file, with the bytes that spell it.
type word struct {
	text       string
	start, end int
}

// A quoting is a compiler's way of cutting a response file into words.
type quoting func(text string) []word

// quotingOf returns the rules by which the compiler of a command line reads response files.
func quotingOf(argv []string) quoting {
	windows := slices.ContainsFunc(argv, func(arg string) bool {
		return arg == "--driver-mode=cl" || strings.HasPrefix(filepath.Base(arg), "clang-cl")
	})
	for _, arg := range argv {
		if style, ok := strings.CutPrefix(arg, "--rsp-quoting="); ok {
			windows = style == "windows"
		}
	}
	if windows {
		return windowsWords
	}
	return gnuWords
}

// cutWords splits text at blanks. Step reads from within a word: it returns what the first bytes of
// rest stand for and how many they are, and keeps track of the open quote.
func cutWords(text string, step func(rest string, quote *byte) (string, int)) []word {
	isBlank := func(i int) bool { return strings.IndexByte(" \t\r\n", text[i]) >= 0 }
	var words []word
	for i := 0; i < len(text); i++ {
		var meaning strings.Builder
		start, quote := i, byte(0)
		for i < len(text) && (quote != 0 || !isBlank(i)) {
			part, n := step(text[i:], &quote)
			meaning.WriteString(part)
			i += n
		}
		if i > start {
			words = append(words, word{meaning.String(), start, i})
		}
	}
	return words
}

// gnuWords has the rules of clang, flang and GCC. Unlike a shell's, they know no comments, and a
// backslash escapes within single quotes too.
func gnuWords(text string) []word {
	return cutWords(text, func(rest string, quote *byte) (string, int) {
		switch c := rest[0]; {
		case c == '\\' && len(rest) > 1:
			return rest[1:2], 2
		case (c == '"' || c == '\'') && (*quote == 0 || *quote == c):
			*quote ^= c
			return "", 1
		}
		return rest[:1], 1
	})
}

// windowsWords has the rules of clang-cl: backslashes are special only before a double quote.
func windowsWords(text string) []word {
	return cutWords(text, func(rest string, quote *byte) (string, int) {
		slashes := len(rest) - len(strings.TrimLeft(rest, `\`))
		switch {
		case !strings.HasPrefix(rest[slashes:], `"`):
			return rest[:max(slashes, 1)], max(slashes, 1)
		case slashes%2 == 1:
			return rest[:slashes/2] + `"`, slashes + 1
		case slashes > 0:
			return rest[:slashes/2], slashes
		case *quote != 0 && strings.HasPrefix(rest, `""`):
			return `"`, 2
		}
		*quote ^= '"'
		return "", 1
	})
}

// readResponseFile returns the text that an argument @FILE stands for. A file that cannot be read
// is left for the compiler to complain about.
func readResponseFile(arg string) (string, bool) {
	path, ok := strings.CutPrefix(arg, "@")
	if !ok || !isRegularFile(path) {
		return "", false
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data), err == nil
}

// expand replaces each @FILE by the words in it.
func (q quoting) expand(args []string) []string { return q.expandUnless(nil, args) }

func (q quoting) expandUnless(open, args []string) []string {
	var words []string
	for _, arg := range args {
		text, ok := readResponseFile(arg)
		if !ok || slices.Contains(open, arg) {
			words = append(words, arg)
			continue
		}
		for _, w := range q(text) {
			words = append(words, q.expandUnless(append(open, arg), []string{w.text})...)
		}
	}
	return words
}

// withoutOwnFlags returns an argument that stands for the same words as arg, less polly-go's flags.
// A response file that holds some is copied with the rest of its bytes, so that the compiler reads
// those by its own rules.
func (s *session) withoutOwnFlags(q quoting, open []string, arg string) (string, error) {
	text, ok := readResponseFile(arg)
	if !ok || slices.Contains(open, arg) || !slices.ContainsFunc(q.expand([]string{arg}), isOwnFlag) {
		return arg, nil
	}
	for _, w := range slices.Backward(q(text)) {
		inner, err := s.withoutOwnFlags(q, append(open, arg), w.text)
		switch {
		case err != nil:
			return "", err
		case isOwnFlag(w.text):
			text = text[:w.start] + text[w.end:]
		case inner != w.text:
			text = text[:w.start] + `"` + inner + `"` + text[w.end:]
		}
	}
	return s.responseFile(text)
}

// responseFile returns an argument @FILE for the text.
func (s *session) responseFile(text string) (string, error) {
	dir, err := s.tempDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "arguments")
	s.lendsFiles = true
	return "@" + path, os.WriteFile(path, []byte(text), 0o600)
}

// isRegularFile tells a file that can be read twice from a pipe or a terminal.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
