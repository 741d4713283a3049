package report

import (
	"cmp"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/polly-go/polly-go/internal/base/remark"
)

// yamlRemark is a document of LLVM's remark format.
type yamlRemark struct {
	Pass     string        `yaml:"Pass"`
	Name     string        `yaml:"Name"`
	DebugLoc *yamlLocation `yaml:"DebugLoc,omitempty,flow"`
	Function string        `yaml:"Function"`
	Args     []yamlArg     `yaml:"Args"`
}

type yamlLocation struct {
	File   string `yaml:"File"`
	Line   int    `yaml:"Line"`
	Column int    `yaml:"Column"`
}

type yamlArg struct {
	String string `yaml:"String"`
}

// WriteYAML writes the remarks in the format of clang's -fsave-optimization-record.
func WriteYAML(w io.Writer, remarks []remark.Remark) error {
	for _, r := range remarks {
		body, err := yaml.Marshal(toYAML(r))
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, "--- !"+string(cmp.Or(r.Kind, remark.Analysis))+"\n"+string(body)+"...\n"); err != nil {
			return err
		}
	}
	return nil
}

func toYAML(r remark.Remark) yamlRemark {
	doc := yamlRemark{
		Pass:     "polly-go-" + r.Pass,
		Name:     cmp.Or(string(r.Reason), r.Pass),
		Function: printable(r.Function),
		Args:     []yamlArg{{printable(r.Message)}},
	}
	if r.Help != "" {
		doc.Args = append(doc.Args, yamlArg{"; " + printable(strings.TrimSpace(r.Help))})
	}
	if at := r.Location; at.File != "" {
		doc.DebugLoc = &yamlLocation{printable(at.File), at.Line, at.Column}
	}
	return doc
}
