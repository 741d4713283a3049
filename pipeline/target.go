package pipeline

import (
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// Target returns the processor that new code is planned for: the first level of [Settings.CPUs].
func (u *Unit) Target() cost.Target {
	p := platform.Of(u.Module, u.Func)
	return cost.TargetAt(p, p.Levels(u.Module.Layout, u.Settings.CPUs)[0], u.Settings.CacheBytes)
}

// SourceTarget returns the processor that the original loops are compiled for.
func (u *Unit) SourceTarget() cost.Target {
	return cost.TargetOf(u.Module, u.Func, u.Settings.CacheBytes)
}
