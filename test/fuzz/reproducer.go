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
func (l *lab) replay(ctx context.Context, source string) (verdict, error) {
	_, rest, _ := strings.Cut(source, settingPrefix)
	var s setting
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&s); err != nil {
		return verdict{}, fmt.Errorf("no line begins with %q and a setting: %w", settingPrefix, err)
	}
	verdicts, err := l.try(ctx, l.prepare(ctx, s), source, 1, none)
	return verdicts[0], err
}

// keep copies files of the lab into a directory.
func (l *lab) keep(dir string, files []string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range files {
		data, err := os.ReadFile(l.path(name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
