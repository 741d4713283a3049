package codegen

import (
	"context"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
	"github.com/polly-go/polly-go/pipeline"
)

// Probes returns the pass that ends the plan under -profile-generate. Codegen has probed the nests that it was given.
func Probes() *pipeline.Pass {
	return &pipeline.Pass{
		Name: "probe", Doc: "under -profile-generate, count and time the loops that have no model", ReplacesIR: true, Run: probeLoops,
	}
}

func probeLoops(_ context.Context, u *pipeline.Unit, _ pipeline.Options) error {
	if !canProbe(u) || u.Module.Expand(u.Func.Attrs).Has(generatedMark) {
		return nil
	}
	b := emit.New(u.Module, &u.Patch, u.Func, nil, freePrefix(u.Func)+"probe.")
	for i, l := range cfg.New(u.Func).Loops().All {
		if l.Parent != nil || l.Header.Terminator().Metadata(doneMark) != "" {
			continue
		}
		inside := func(block *ir.Block) bool { return slices.Contains(l.Blocks, block) }
		entries := edgesWhere(u.Func, func(from, to *ir.Block) bool { return to == l.Header && !inside(from) })
		if slices.ContainsFunc(entries, edge.isAbnormal) {
			continue
		}
		p, err := newProbe(b, u, siteOf(u, i+1, source.LoopLocation(u.Module, l)))
		if err != nil {
			return err
		}
		exits := edgesWhere(u.Func, func(from, to *ir.Block) bool { return inside(from) && !inside(to) })
		onEdges(b, entries, p.enter)
		onEdges(b, slices.DeleteFunc(exits, edge.isAbnormal), p.leave)
		u.Modified = true
	}
	return nil
}
