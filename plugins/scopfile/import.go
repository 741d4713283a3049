package scopfile

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// An Importer reads the files of one directory.
type Importer struct {
	dir   string
	files []string

	mutex  sync.Mutex
	unused map[string]bool
}

// NewImporter lists the .json and .jscop files of dir.
func NewImporter(dir string) (*Importer, error) {
	entries, err := os.ReadDir(dir)
	im := &Importer{dir: dir, unused: map[string]bool{}}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext == ".json" || ext == ".jscop" {
			im.files, im.unused[entry.Name()] = append(im.files, entry.Name()), true
		}
	}
	return im, err
}

// Pass returns the pass that replaces each model that has a file, so that its code is generated.
func (im *Importer) Pass() *pipeline.Pass {
	return &pipeline.Pass{
		Name: "import-scops", Doc: "read models from the directory of -import-scops", Requires: []string{"scopinfo"},
		Settles: true,
		Run: func(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
			u.Scops = slices.Clone(u.Scops)
			for _, name := range im.files {
				if err := im.importFile(u, name); err != nil {
					return badFile{fmt.Errorf("%s: %w", filepath.Join(im.dir, name), err)}
				}
			}
			return nil
		},
	}
}

// Unused returns the paths of the files that belonged to no SCoP so far.
func (im *Importer) Unused() []string {
	im.mutex.Lock()
	defer im.mutex.Unlock()
	paths := slices.Sorted(maps.Keys(im.unused))
	for i, name := range paths {
		paths[i] = filepath.Join(im.dir, name)
	}
	return paths
}

// importFile does nothing if the file is for another function.
func (im *Importer) importFile(u *pipeline.Unit, name string) error {
	i := slices.IndexFunc(u.Scops, func(s *scop.Scop) bool { return fileName(u, s) == name })
	if i < 0 && !isPollyFile(u, name) {
		return nil
	}
	im.mutex.Lock()
	delete(im.unused, name)
	im.mutex.Unlock()
	text, err := os.ReadFile(filepath.Join(im.dir, name))
	if err != nil {
		return err
	}
	var s *scop.Scop
	what := "model"
	if i >= 0 {
		s, err = decode(u, u.Scops[i], text)
	} else {
		i, s, err = decodePolly(u, text)
		what = "schedule"
	}
	if err != nil {
		return err
	}
	s.Changed, u.Scops[i] = true, s
	u.Remarks = append(u.Remarks, remark.Remark{Kind: remark.Passed, Location: s.Location, Message: "took the " + what + " from " + name})
	return nil
}

func decode(u *pipeline.Unit, old *scop.Scop, text []byte) (*scop.Scop, error) {
	// Another version may have other fields, so look at the number alone first.
	var head struct{ Version int }
	if json.Unmarshal(text, &head) == nil && head.Version != version {
		return nil, fmt.Errorf("its format has version %d, and this polly-go reads version %d", head.Version, version)
	}
	var file pb.ScopFile
	if err := protojson.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if file.GetOrigin() != origin(u, old) {
		return migrate(u, old, file.GetScop())
	}
	return wire.NewDecoder(u.Module, u.Func).Edited(old, file.GetScop())
}
