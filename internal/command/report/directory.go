package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const chapterSuffix = ".polly-go.json"

// FileName returns the name under which a report directory keeps the chapter, when it was compiled
// in workDir. Compiling the same file again replaces the chapter, and other files never collide with it.
func (c *Chapter) FileName(workDir string) string {
	sum := sha256.Sum256([]byte(workDir + "\x00" + c.File))
	return fmt.Sprintf("%x%s", sum[:12], chapterSuffix)
}

// Write writes the chapter in the form that [ReadChapters] reads.
func (c *Chapter) Write(w io.Writer) error { return json.NewEncoder(w).Encode(c) }

// ReadChapters returns the chapters in a report directory, sorted by source file.
func ReadChapters(dir string) ([]*Chapter, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var chapters []*Chapter
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), chapterSuffix) {
			continue
		}
		chapter, err := readChapter(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		chapters = append(chapters, chapter)
	}
	slices.SortStableFunc(chapters, func(a, b *Chapter) int { return cmp.Compare(a.File, b.File) })
	return chapters, nil
}

func readChapter(path string) (*Chapter, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var chapter Chapter
	if err := json.Unmarshal(data, &chapter); err != nil || slices.Contains(chapter.Cards, nil) {
		return nil, fmt.Errorf("%s is damaged, or is from another version of polly-go; delete it and build again", path)
	}
	return &chapter, nil
}
