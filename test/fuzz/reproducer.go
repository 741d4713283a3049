package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// A reproducer is the C file of one program. This begins the line that holds its setting.
const settingPrefix = "// setting: "

func (f finding) reproducer() string {
	var w strings.Builder
	w.WriteString(settingPrefix)
	encoder := json.NewEncoder(&w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f.setting) // plain data always encodes
	return w.String() + loopgen.Source([]*loopgen.Program{f.program})
}

// replay runs a reproducer.
func (l *lab) replay(ctx context.Context, source string) (outcome, error) {
	_, rest, _ := strings.Cut(source, settingPrefix)
	var s setting
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&s); err != nil {
		return outcome{}, fmt.Errorf("no line begins with %q and a setting: %w", settingPrefix, err)
	}
	return l.try(ctx, l.prepare(ctx, s), source, 1)
}

// keep copies the files of the last trial into a directory.
func (l *lab) keep(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(l.dir))
}
