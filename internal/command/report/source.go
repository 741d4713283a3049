package report

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/polly-go/polly-go/internal/base/remark"
)

// maxSourceBytes is the size of the largest file that is quoted.
const maxSourceBytes = 64 << 20

// sources holds the lines of the user's files, by path. A file that cannot be read has none.
type sources map[string][]string

func (s sources) lines(at remark.Location) []string {
	if at.File == "" {
		return nil
	}
	path := at.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(at.Dir, path)
	}
	if _, known := s[path]; !known {
		s[path] = readLines(path)
	}
	return s[path]
}

// line returns the line of a location, or "".
func (s sources) line(at remark.Location) string {
	if lines := s.lines(at); 1 <= at.Line && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}

func readLines(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
}

// printable replaces what is not text, so that names and source lines cannot steer a terminal.
func printable(s string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}, s)
}
