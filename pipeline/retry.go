package pipeline

import (
	"context"
	"slices"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A SCoP that is too much for some pass need not cost all of its nests. A tuned plan goes over the
// function again with the parts of that region: its nests one by one, and then the loops inside them.

// takeSteps runs the plan from one step on.
func (j *journey) takeSteps(ctx context.Context, first int) error {
	steps := j.Plan.steps
	for i := first; i < len(steps) && j.unit.Func != nil; i++ {
		if steps[i].pass.Name == codegenPass && j.lacksStorage(steps[:i]) {
			if err := j.take(ctx, j.Plan.storage); err != nil || j.unit.Func == nil {
				return err
			}
		}
		if err := j.take(ctx, steps[i]); err != nil {
			return err
		}
		if steps[i].pass.Name == codegenPass && j.unit.Func != nil && j.detectParts() {
			for steps[i].pass.Name != modelPass {
				i--
			}
			i--
		}
	}
	return nil
}

// lacksStorage reports whether a plugin has marked loops since the models were built, and storage has not seen them.
func (j *journey) lacksStorage(taken []step) bool {
	for _, s := range slices.Backward(taken) {
		if s.pass.Name == storagePass || s.pass.Settles {
			return false
		} else if s.pass.Name == modelPass {
			break
		}
	}
	return j.Plan.storage.pass != nil && slices.ContainsFunc(j.unit.Scops, func(s *scop.Scop) bool { return s.Changed && s.IsTuned() })
}

// noteOverwhelmed records which of the SCoPs that a pass was given were too much for it, as the remarks
// and failures from the given ones on say.
func (j *journey) noteOverwhelmed(given []*scop.Scop, firstRemark, firstFailure int) {
	u := j.unit
	for _, s := range given {
		gaveUp := func(r remark.Remark) bool {
			tooMuch := []remark.Reason{remark.OverQuota, remark.AlreadyScheduled, "bounds-too-large"}
			return r.Rejection && r.Location == s.Location && slices.Contains(tooMuch, r.Reason)
		}
		failed := func(f Failure) bool { return f.Location == s.Location }
		if j.Plan.tuned && (slices.ContainsFunc(u.Remarks[firstRemark:], gaveUp) || slices.ContainsFunc(u.Failures[firstFailure:], failed)) {
			j.overwhelmed = append(j.overwhelmed, j.open[entryName(s)])
		}
	}
}

// detectParts gives the unit the parts of the regions that were too much, and reports whether there are any.
func (j *journey) detectParts() bool {
	u, overwhelmed := j.unit, j.overwhelmed
	if j.overwhelmed = nil; len(overwhelmed) == 0 {
		return false
	}
	finder := detect.NewFinder(u.Module, u.Func)
	for _, nest := range overwhelmed {
		// Two nests may share a place in the source.
		if nest == nil || nest.Generated {
			continue
		}
		whole := nest.Original
		if u.isToBeKept(whole) {
			u.Record(whole, moves.Plan{Keep: true})
			continue
		}
		parts := finder.Parts(whole.Detection.Region)
		if len(parts.Shapes) == 0 {
			continue
		}
		j.result.Nests = slices.DeleteFunc(j.result.Nests, func(n *Nest) bool { return n == nest })
		u.Remarks = slices.DeleteFunc(u.Remarks, func(r remark.Remark) bool {
			return r.Location == whole.Location && (r.Rejection || r.Kind == remark.Passed)
		})
		u.Remarks = append(u.Remarks, parts.Remarks...)
		for _, shape := range parts.Shapes {
			u.Detections = append(u.Detections, shape.Context())
		}
	}
	u.attribute(detectPass)
	return len(u.Detections) > 0
}
