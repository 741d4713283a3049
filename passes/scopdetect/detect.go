// Package scopdetect is the pass that normalizes a function and finds its maximal regions.
package scopdetect

import (
	"context"

	"github.com/polly-go/polly-go/internal/analysis/normalize"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/pipeline"
)

// New returns the pass "detect".
func New() *pipeline.Pass {
	return &pipeline.Pass{Name: "detect", Doc: "find the maximal regions of loops that can be modelled", Run: run}
}

func run(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
	u.Detections = nil
	if u.Module.Expand(u.Func.Attrs).Has(`"polly-go-generated"`) {
		return nil
	}
	u.Func.NameValues()
	normalize.Function(u.Module, &u.Patch, u.Func)
	found := detect.NewFinder(u.Module, u.Func).All()
	for _, shape := range found.Shapes {
		u.Detections = append(u.Detections, shape.Context())
	}
	u.Remarks = append(u.Remarks, found.Remarks...)
	return nil
}
