// Package remark holds what a pass tells the user, as data.
//
// It formats nothing; see package report for that.
package remark

import "fmt"

// A Kind says whether a remark reports a change, a refusal or a finding.
type Kind string

// The kinds, named as in LLVM's remark format.
const (
	Passed   Kind = "Passed"
	Missed   Kind = "Missed"
	Analysis Kind = "Analysis"
)

// A Reason is a stable code; tests and reports match on it, not on prose.
// Each pass declares its own, and the manual lists them.
type Reason string

// The reasons that any pass may give.
const (
	OverQuota Reason = "over-quota"
	// AlreadyScheduled says that a pass came too late: marks in the schedule rest on the accesses.
	AlreadyScheduled Reason = "already-scheduled"
	// Scheduled says that a nest runs in a new order, or in vectors.
	Scheduled Reason = "scheduled"
	// NoGain says that no other order of a nest is expected to be faster.
	NoGain Reason = "no-gain"
	// PlanRefused says that a plan which the user gave is not legal, or does not fit.
	PlanRefused Reason = "plan-refused"
	// StaleProfile says that a function has changed since the profile was made.
	StaleProfile Reason = "stale-profile"
)

// OnlyInner starts the message on a loop that was refused, though loops within it were not.
const OnlyInner = "only inner loops are modelled: "

// A Location is a place in the user's source. Without debug info it has only IRLine.
type Location struct {
	// Dir is the directory that a relative File is relative to.
	Dir, File    string
	Line, Column int
	// IRLine is the line in the IR file.
	IRLine int
}

// String returns FILE:LINE:COLUMN, or "" without debug info.
func (l Location) String() string {
	if l.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column)
}

// A Remark is one message about one loop nest.
type Remark struct {
	Kind     Kind
	Pass     string
	Function string
	Location Location
	Reason   Reason
	// Message says what was found or done, in the user's terms.
	Message string
	// Help says what would let the nest be optimized; it may be empty.
	Help string
	// Rejection is set on the one remark that says why a nest stays as it was.
	Rejection bool
}
