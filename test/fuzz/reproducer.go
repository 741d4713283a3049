package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
	"github.com/polly-go/polly-go/test/fuzz/internal/loopgen"
)

// A reproducer is the source of one program, with comments that hold its setting and its inputs.
const settingLabel, inputLabel = "setting: ", "input: "

func (f finding) reproducer() string {
	comment := "// "
	if f.setting.Language == toolchain.Fortran {
		comment = "! "
	}
	var w strings.Builder
	w.WriteString(comment + settingLabel)
	encoder := json.NewEncoder(&w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f.setting) // plain data always encodes
	file := loopgen.Print([]*loopgen.Program{f.program})
	w.WriteString(file.Source + "\n")
	for _, input := range file.Inputs[0] {
		w.WriteString(comment + inputLabel + input + "\n")
	}
	return w.String()
}

func parseReproducer(source string) (setting, loopgen.File, error) {
	_, rest, _ := strings.Cut(source, settingLabel)
	var s setting
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&s); err != nil {
		return s, loopgen.File{}, fmt.Errorf("no comment holds %q and a setting: %w", settingLabel, err)
	}
	var inputs []string
	for line := range strings.Lines(source) {
		if _, input, ok := strings.Cut(line, " "+inputLabel); ok {
			inputs = append(inputs, strings.TrimSpace(input))
		}
	}
	if inputs == nil {
		return s, loopgen.File{}, fmt.Errorf("no comment holds %q and a line of numbers", inputLabel)
	}
	return s, loopgen.File{Source: source, Inputs: [][]string{inputs}}, nil
}

// replay runs a reproducer.
func (l *lab) replay(ctx context.Context, source string) (verdict, error) {
	s, file, err := parseReproducer(source)
	if err != nil {
		return verdict{}, err
	}
	verdicts, err := l.try(ctx, l.prepare(ctx, s), file, none)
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
