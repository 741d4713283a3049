// Package scopfile writes models to files and reads them back, so that they can be edited by hand.
//
// A file is the message ScopFile of the plugin protocol in protobuf's JSON form. Import also takes
// the schedules in Polly's .jscop files. Both are passes, so what comes in is checked like the
// result of any other.
package scopfile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// version is that of the format. Fields may be added to it; it changes if a reader would go wrong.
const version = 1

// Export returns the pass that writes each model into dir.
func Export(dir string) *pipeline.Pass {
	return &pipeline.Pass{
		Name: "export-scops", Doc: "write each model as JSON into the directory of -export-scops", Requires: []string{"scopinfo"},
		Run: func(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
			for _, s := range u.Scops {
				if err := export(dir, u, s); err != nil {
					return badFile{err}
				}
			}
			return nil
		},
	}
}

func export(dir string, u *pipeline.Unit, s *scop.Scop) error {
	text, err := encode(u, s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fileName(u, s)), text, 0o666)
}

func message(u *pipeline.Unit, s *scop.Scop) *pb.Scop {
	m := wire.NewEncoder(u.Module, u.Func).Scop(s)
	for _, statement := range m.GetStatements() {
		statement.Lines = nil
	}
	return m
}

func encode(u *pipeline.Unit, s *scop.Scop) ([]byte, error) {
	file := &pb.ScopFile{Version: version, Function: wire.Text(ir.Unquote(u.Func.Name)), Scop: message(u, s), Origin: origin(u, s)}
	compact, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(file)
	if err != nil {
		return nil, err
	}
	// protojson varies its spacing on purpose.
	var text bytes.Buffer
	err = json.Indent(&text, append(compact, '\n'), "", "  ")
	return text.Bytes(), err
}

// fileName returns FUNCTION.ENTRY.json, with a digest for the end of a name that is too long.
func fileName(u *pipeline.Unit, s *scop.Scop) string {
	const longest = 200
	name := url.PathEscape(ir.Unquote(u.Func.Name) + "." + ir.Unquote(s.Detection.Region.Entry.Name))
	if len(name) > longest {
		digest := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s.%x", name[:longest], digest[:8])
	}
	return name + ".json"
}

// A badFile is an error that ends the run: a file cannot be written, read or matched.
type badFile struct{ error }

func (badFile) Is(target error) bool { return target == pipeline.ErrFatal }
