package pipeline

import (
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/search"
)

// SearchOptions returns what the plans for the unit's nests are to be made for.
func (u *Unit) SearchOptions() search.Options {
	target, s := u.Target(), u.Settings
	return search.Options{
		Target: target, SourceTarget: u.SourceTarget(), Layout: u.Module.Layout,
		Threads: target.Threads && (s.Parallel || s.ParallelForce), ThreadsInnermost: s.ParallelForce, Trials: !s.NoTrials,
	}
}

// Quota returns the isl operations that a pass may spend on one SCoP.
func (u *Unit) Quota() isl.Quota { return u.budget() }
