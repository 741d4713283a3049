package pollygo

import (
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/command/report/digest"
)

// A Kind says whether a remark reports a change, a refusal or a finding.
type Kind string

// The kinds, named as in LLVM's remark format.
const (
	Passed   = Kind(remark.Passed)
	Missed   = Kind(remark.Missed)
	Analysis = Kind(remark.Analysis)
)

// A Location is a place in the user's source. Without debug information it has only IRLine.
type Location struct {
	// Dir is the directory that a relative File is relative to.
	Dir, File    string
	Line, Column int
	IRLine       int
}

// A Remark is one message about one loop nest.
type Remark struct {
	Kind Kind
	Pass string
	// Function is the source's name for the function around Location, and Symbol the name in the IR
	// of the one that holds the nest.
	Function, Symbol string
	Location         Location
	// Reason is one of the stable codes that docs/reports.md lists, or empty.
	Reason string
	// Message says what was found or done, and Help, if not empty, what would let the nest be optimized.
	Message, Help string
}

// A Failure is an error or a panic in a pass.
type Failure struct {
	Pass, Function string
	Location       Location
	Message        string
}

func exportLocation(l remark.Location) Location {
	return Location{Dir: l.Dir, File: l.File, Line: l.Line, Column: l.Column, IRLine: l.IRLine}
}

func exportRemark(at digest.Place, r remark.Remark) Remark {
	return Remark{
		Kind: Kind(r.Kind), Pass: r.Pass, Function: at.Function, Symbol: r.Function, Location: exportLocation(at.Location),
		Reason: string(r.Reason), Message: r.Message, Help: r.Help,
	}
}
