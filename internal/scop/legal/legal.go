// Package legal decides whether an edited model still computes what the model before it did.
//
// [Check] runs after every pass, so the model that reaches code generation is tied, step by step,
// to the one that was built from the source. A step is legal if the model is well formed, every
// instance runs exactly once, every read keeps its source and every live-out cell its last writer
// (looking through copies, and outside reductions that may be reordered), every access stays in
// bounds, and every mark is true. The check does no work on the parts that a step left alone.
package legal

import (
	"errors"
	"fmt"
	"sync"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// Trust says how much of a pass's work is taken on its word.
type Trust bool

const (
	// Checked passes may reorder instances, redirect accesses and add copy statements.
	Checked Trust = false
	// Trusted passes may edit instructions and domains too, so their dataflow cannot be compared.
	// They may not reorder.
	Trusted Trust = true
)

// A checker holds one comparison.
type checker struct {
	a             *isl.Arena
	before, after *scop.Scop
	trust         Trust
	// context is the set of parameter values for which after is generated.
	context isl.Set
	// updates returns those of after.
	updates func() dataflow.UpdateList
	// reading says what is being parsed, for the message if isl refuses it.
	reading string
}

// Check returns an error that says why after may not take the place of before, or nil. It is
// [isl.ErrQuota] if the question was too hard. It changes neither model. Since it lets an integer
// reduction be reordered, after must then go through [dataflow.DropWrapFlags].
func Check(before, after *scop.Scop, trust Trust, quota isl.Quota) error {
	c := &checker{before: before, after: after, trust: trust}
	if c.idle() {
		return nil
	}
	if trust == Trusted {
		return c.run(quota, c.wellFormed, c.runsOnce, c.keepsOrder, c.marksHold)
	}
	return c.run(quota, c.wellFormed, c.sameProgram, c.runsOnce, c.inBounds, c.keepsDataflow, c.marksHold)
}

// Verify checks all that holds of a model on its own: it is well formed, every instance runs once
// and the marks are true.
func Verify(s *scop.Scop, quota isl.Quota) error {
	return Check(&scop.Scop{Schedule: &scop.Node{}}, s, Trusted, quota)
}

// WellFormed is the first part of [Check]: after it, analyses and edits can work on the model.
func WellFormed(before, after *scop.Scop, quota isl.Quota) error {
	c := &checker{before: before, after: after}
	return c.run(quota, c.wellFormed)
}

func (c *checker) run(quota isl.Quota, steps ...func() error) error {
	err := isl.With(quota, func(a *isl.Arena) error {
		c.a = a
		c.updates = sync.OnceValue(func() dataflow.UpdateList { return dataflow.Updates(a, c.after) })
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil && c.reading != "" && !errors.Is(err, isl.ErrQuota) {
		return fmt.Errorf("%s: %w", c.reading, err)
	}
	return err
}
