package scopfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/sample"
)

// FuzzImport holds that any file is either refused, or is something that codegen can work on.
func FuzzImport(f *testing.F) {
	sample.Run(f, func(u *pipeline.Unit) error {
		text, err := encode(u, u.Scops[0])
		f.Add(false, []byte(strings.NewReplacer("\n", "", "  ", "").Replace(string(text))))
		var statements []string
		for i, block := range []string{"rows[i] -> [i, 0, 0]", "cells[i, j] -> [i, 1, j]", "next[i] -> [i, 2, 0]"} {
			name, _, _ := strings.Cut(block, "[")
			statements = append(statements, fmt.Sprintf(`{"name": "Stmt_%s", "schedule": "{ S%d%s }"}`, name, i, block))
		}
		f.Add(true, []byte(`{"name": "%rows---%done", "statements": [`+strings.Join(statements, ",")+`]}`))
		return err
	})
	f.Fuzz(func(t *testing.T, polly bool, text []byte) {
		sample.RequireNoCrash(t, sample.Run(t, func(u *pipeline.Unit) error {
			s, err := decode(u, u.Scops[0], text)
			if polly {
				_, s, err = decodePolly(u, text)
			}
			if err == nil {
				u.Scops = append(u.Scops[:0:0], s)
			}
			return err
		}))
	})
}
