// Package profile is the stored form of what a program built with -profile-generate saw.
//
// A profile is one file in a directory, with a line of JSON for each nest and each thread that ran it.
// Programs only append lines, so runs and processes add up, and a line that is cut off spoils no other.
package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
)

// Version is that of a line. Fields may be added to it; it changes if a reader would go wrong.
const Version = 1

// MaxSizes is the most parameters of a nest whose values are recorded.
const MaxSizes = 8

// Path returns the file that holds the profile of a directory.
func Path(dir string) string { return filepath.Join(dir, "polly-go.profile") }

// Exists reports whether a directory is named, and holds a profile.
func Exists(dir string) bool {
	_, err := os.Stat(Path(dir))
	return dir != "" && err == nil
}

// A Key tells a nest from all others of a program. The file is no part of it, since the linker keeps
// the copy of an inline function from any one.
type Key struct {
	Function    string `json:"function"`
	Fingerprint string `json:"fingerprint"`
	// Number is that of the nest's first loop among all of the function, from 1.
	Number int `json:"nest"`
}

// A Site is what the compiler knew of a nest.
type Site struct {
	Version int `json:"version"`
	Key
	// Source is the file that was compiled, as the IR calls it, and Unit its path by the debug information.
	Source   string          `json:"source"`
	Unit     string          `json:"unit,omitempty"`
	Location remark.Location `json:"location,omitzero"`
	// Reason, Message and Help are those of the remark on it.
	Reason  remark.Reason `json:"reason,omitempty"`
	Message string        `json:"message,omitempty"`
	Help    string        `json:"help,omitempty"`
	// Gain is how many times as fast its new code was expected to be; 0 if it has none.
	Gain   float64 `json:"gain,omitempty"`
	Params []Param `json:"params,omitempty"`
}

// Place returns FILE:LINE, or without debug information the file and the number of the nest.
func (s Site) Place() string {
	if s.Location.File == "" {
		return fmt.Sprintf("%s, nest %d", filepath.Base(s.Source), s.Number)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(s.Location.File), s.Location.Line)
}

// A Param is a size of a nest, by its isl name and as the source calls it.
type Param struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// Counts are what the program saw of a nest.
type Counts struct {
	Calls int64 `json:"calls"`
	// Nanoseconds leaves out the time of the nests that this one calls.
	Nanoseconds int64 `json:"nanoseconds"`
	// Optimized counts the calls that ran new code, and Refused those in which the guard failed. The others were too small.
	Optimized int64 `json:"optimized"`
	Refused   int64 `json:"refused"`
	// Cause is a condition of the guard that did not hold.
	Cause string `json:"cause"`
	// Sizes has the usual value of each parameter. Lead is by how much calls with those took longer than all others.
	Lead  int64   `json:"lead"`
	Sizes []int64 `json:"sizes"`
}

// A Nest is one line of a profile, or the sum of several.
type Nest struct {
	Site
	Counts
	// sources has that of each line, since several files may hold copies of a function from a header.
	sources []string
}

// Format returns the nest's line for printf, which takes the counts in their order, with a cause from [Escaped].
// It starts a new line, in case the one before was cut off.
func (s Site) Format() string {
	s.Version = Version
	text, _ := json.Marshal(s) // fails only on a gain that is not a number
	return "\n" + strings.ReplaceAll(string(text[:len(text)-1]), "%", "%%") +
		`,"calls":%lld,"nanoseconds":%lld,"optimized":%lld,"refused":%lld,"cause":"%s","lead":%lld,"sizes":[` +
		strings.TrimPrefix(strings.Repeat(",%lld", len(s.Params)), ",") + "]}\n"
}

// Escaped returns a cause as it stands in a line.
func Escaped(cause string) string {
	text, _ := json.Marshal(cause) // never fails on a string
	return string(text[1 : len(text)-1])
}

// A Profile is the sum of the lines of a file.
type Profile struct {
	// Nests has those that took longest first.
	Nests []*Nest
	// Warnings say which lines were left out.
	Warnings []string
	// Nanoseconds is the time of all nests.
	Nanoseconds int64
}

// Read returns the profile in a directory.
func Read(dir string) (*Profile, error) {
	data, err := os.ReadFile(Path(dir))
	if err != nil {
		return nil, err
	}
	p, sums := &Profile{}, map[Key]*Nest{}
	number, said := 0, map[string]bool{}
	for text := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		line, fault := parse(text)
		switch {
		case fault != "" && !said[fault]:
			said[fault], p.Warnings = true, append(p.Warnings, fmt.Sprintf("%s:%d:1: %s; such lines are left out", Path(dir), number, fault))
		case fault != "":
		case sums[line.Key] == nil:
			sums[line.Key], p.Nests = line, append(p.Nests, line)
		default:
			sums[line.Key].add(line)
		}
	}
	for _, n := range p.Nests {
		// The time of short calls is an estimate, and so is what is left of their caller's.
		n.Nanoseconds = max(n.Nanoseconds, 0)
		p.Nanoseconds += n.Nanoseconds
	}
	slices.SortStableFunc(p.Nests, func(x, y *Nest) int { return cmp.Compare(y.Nanoseconds, x.Nanoseconds) })
	return p, nil
}

func parse(text []byte) (line *Nest, fault string) {
	line = &Nest{}
	err := json.Unmarshal(text, line)
	switch {
	case line.Version != Version && line.Version != 0:
		return nil, fmt.Sprintf("the line is of version %d, and this polly-go reads version %d", line.Version, Version)
	case err != nil || line.Version == 0 || len(line.Sizes) != len(line.Params):
		return nil, "the line is cut off or damaged"
	}
	line.sources = []string{cmp.Or(line.Unit, line.Source)}
	return line, ""
}

// add goes on with the vote on the sizes as the program began it.
func (n *Nest) add(line *Nest) {
	if !slices.Equal(n.Params, line.Params) {
		n.Site, n.Sizes, n.Lead = line.Site, line.Sizes, 0
	}
	if !slices.Contains(n.sources, line.sources[0]) {
		n.sources = append(n.sources, line.sources[0])
	}
	if n.Cause == "" || line.Refused > n.Refused {
		n.Cause = line.Cause
	}
	n.Calls, n.Nanoseconds = n.Calls+line.Calls, n.Nanoseconds+line.Nanoseconds
	n.Optimized, n.Refused = n.Optimized+line.Optimized, n.Refused+line.Refused
	switch {
	case slices.Equal(n.Sizes, line.Sizes):
		n.Lead += line.Lead
	case n.Lead >= line.Lead:
		n.Lead -= line.Lead
	default:
		n.Sizes, n.Lead = line.Sizes, line.Lead-n.Lead
	}
}
