package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/legal"
)

// checkStage is the name under which the time of the checks is reported.
const checkStage = "legality"

// refuseIllegal compares each model that a pass left with the one that it was given. An illegal
// one is a failure of the pass, and its nest stays as it is in the source. So whatever reaches
// codegen has come from the source by legal steps, whoever took them.
//
// The pass's remarks start at firstRemark.
func (j *journey) refuseIllegal(p *Pass, given []*scop.Scop, firstRemark int) {
	u, start := j.unit, time.Now()
	defer func() { j.result.Times[checkStage] += time.Since(start) }()
	u.Scops = slices.DeleteFunc(slices.Clone(u.Scops), func(s *scop.Scop) bool {
		err := guard(func() error { return j.check(p, given, s) })
		if err == nil {
			return false
		}
		// What the pass said it did to this nest has not happened.
		said := slices.DeleteFunc(slices.Clone(u.Remarks[firstRemark:]), func(r remark.Remark) bool {
			return r.Kind == remark.Passed && r.Location == s.Location
		})
		u.Remarks = append(u.Remarks[:firstRemark], said...)
		u.recordError(s.Location, fmt.Errorf("the result is not legal: %w", err))
		return true
	})
}

func (j *journey) check(p *Pass, given []*scop.Scop, s *scop.Scop) error {
	i := slices.IndexFunc(given, func(old *scop.Scop) bool { return entryName(old) == entryName(s) })
	if i >= 0 && given[i] != s {
		if err := legal.Check(given[i], s, legal.Trust(p.Trusted), j.unit.budget()); err != nil {
			return err
		}
		if err := j.checkSmall(p, given[i], s.Small); err != nil {
			return err
		}
		if s.Changed && !p.Trusted {
			dataflow.DropWrapFlags(s)
		}
	}
	if j.VerifyEach {
		return legal.Verify(s, j.unit.budget())
	}
	return nil
}

// checkSmall is check for a model for small sizes, which has come from the old one or from its like.
func (j *journey) checkSmall(p *Pass, old, small *scop.Scop) error {
	switch {
	case small == nil || small == old.Small:
		return nil
	case small.Small != nil || small.Worthwhile == nil || small.HandsOnScalars():
		return errors.New("its model for small sizes must test the sizes, and have neither results nor such a model of its own")
	}
	return legal.Check(cmp.Or(old.Small, old), small, legal.Trust(p.Trusted), j.unit.budget())
}
