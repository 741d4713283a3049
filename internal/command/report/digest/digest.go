// Package digest turns what the passes said about a function into what its author wants to know:
// one finding for each loop nest, at its place in the user's own code.
//
// The passes speak of loops in the IR, each for itself:
//
//	for t                   only inner loops are modelled: the call of save may have any effect
//	  for i                 s is not forwarded; reordered, vectorized
//	    for j
//	  for k                 a single loop has no other order
//
// The finding is "reordered, vectorized", at the loop over i. Had no nest been inside, it would be
// the call of save, at the loop over t.
package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/pipeline"
)

// A Finding is what became of one loop nest.
type Finding struct {
	Place
	// Verdict says what was done, or the cause that matters. Unless code was generated it is a rejection.
	Verdict remark.Remark
	// Remarks holds all that was said about the nest, the verdict's original included.
	Remarks []remark.Remark
	// Model is nil unless the nest was modelled.
	Model *pipeline.Nest
	// Joins is the finding whose model also holds this nest, or nil.
	Joins *Finding

	// isNest says that there is more than one loop.
	isNest bool
}

// Optimized reports whether the nest has new code.
func (f *Finding) Optimized() bool { return f.Model != nil && f.Model.Generated }

// Findings returns the findings in the order of the function. A loop that the compiler has copied
// gives one.
func (d *Digest) Findings() []*Finding {
	var all []*Finding
	if refusal, found := lastRefusal(d.remarks[nil]); found {
		all = append(all, d.finding(nil, refusal))
	}
	for _, l := range d.loops.All {
		if l.Parent == nil {
			all = append(all, d.within(l)...)
		}
	}
	var distinct []*Finding
	for _, f := range all {
		i := slices.IndexFunc(distinct, func(other *Finding) bool { return other.samePlace(f.Place) })
		switch {
		case i < 0:
			distinct = append(distinct, f)
		case f.weight() > distinct[i].weight():
			distinct[i] = f
		}
	}
	return distinct
}

// weight orders findings by how much they matter.
func (f *Finding) weight() int {
	weight := 0
	for _, has := range []bool{f.Optimized(), f.isNest, f.Verdict.Help != "", f.Joins == nil} {
		if weight *= 2; has {
			weight++
		}
	}
	return weight
}

// within returns the findings for a loop and all that it holds.
func (d *Digest) within(l *cfg.Loop) []*Finding {
	if f := d.settled(l); f != nil {
		return []*Finding{f}
	}
	var inner []*Finding
	for _, child := range l.Children {
		inner = append(inner, d.within(child)...)
	}
	i := slices.IndexFunc(d.remarks[l], func(r remark.Remark) bool { return r.Kind == remark.Missed })
	if i < 0 {
		return inner
	}
	outer := d.finding(l, d.remarks[l][i])
	// Inner loops that stand alone gain little: what matters is why they are not seen as a nest.
	inner = slices.DeleteFunc(inner, func(f *Finding) bool { return !f.isNest && !f.Optimized() })
	if len(inner) == 0 || len(inner) == 1 && !inner[0].Optimized() && (inner[0].Verdict.Help == "" || inner[0].Verdict.Reason == outer.Verdict.Reason) {
		return []*Finding{outer}
	}
	inner[0].Remarks = slices.Concat(d.remarks[l], inner[0].Remarks)
	return inner
}

// settled returns the finding for a loop that was modelled or refused as a whole, or nil.
func (d *Digest) settled(l *cfg.Loop) *Finding {
	if first := d.joined[l]; first != nil {
		f := *d.settled(first)
		joins := f
		f.Place, f.Joins, f.Remarks, f.isNest = d.placeOfLoop(l), &joins, nil, len(l.Children) > 0
		return &f
	}
	model, own := d.models[l], d.remarks[l]
	var verdict remark.Remark
	if model != nil && model.Generated {
		verdict = whatWasDone(own)
	} else if i := slices.IndexFunc(own, func(r remark.Remark) bool { return r.Rejection }); i >= 0 {
		verdict = own[i]
	} else if refusal, found := lastRefusal(own); found && model != nil {
		verdict = refusal
	} else if model != nil {
		verdict = remark.Remark{Kind: remark.Missed, Message: "its model was built, but no new code came of it"}
	} else {
		return nil
	}
	f := d.finding(l, verdict)
	f.Model = model
	f.Verdict.Rejection = !f.Optimized()
	return f
}

// lastRefusal passes over the notes of the passes that only prepare a nest.
func lastRefusal(remarks []remark.Remark) (remark.Remark, bool) {
	for _, r := range slices.Backward(remarks) {
		if r.Rejection || r.Kind == remark.Missed && !slices.Contains([]string{"optree", "delicm", "storage", "mse"}, r.Pass) {
			return r, true
		}
	}
	return remark.Remark{}, false
}

// whatWasDone prefers the scheduler's account to those of the passes that prepare or finish its work.
func whatWasDone(remarks []remark.Remark) remark.Remark {
	done := remark.Remark{Kind: remark.Passed, Pass: "codegen", Message: "new code was generated"}
	for _, r := range remarks {
		if r.Kind == remark.Passed && done.Pass != "schedule" {
			done = r
		}
	}
	return done
}

func (d *Digest) finding(l *cfg.Loop, verdict remark.Remark) *Finding {
	verdict.Message = strings.TrimPrefix(verdict.Message, remark.OnlyInner)
	verdict.Function, verdict.Rejection = cmp.Or(verdict.Function, d.result.Function), true
	if l == nil {
		return &Finding{Place: d.PlaceOf(verdict.Location), Verdict: verdict, Remarks: d.remarks[nil]}
	}
	f := &Finding{Place: d.placeOfLoop(l), Verdict: verdict, isNest: len(l.Children) > 0}
	for _, inner := range d.loops.All {
		if l.Contains(inner) {
			f.Remarks = append(f.Remarks, d.remarks[inner]...)
		}
	}
	return f
}
