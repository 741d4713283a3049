// Package report shows what the pipeline did: as diagnostics, as LLVM's YAML remarks, as JSON and as a web page.
//
// Each form is built from [pipeline.Result] values, one function at a time. But for the timings,
// the same results always give the same bytes.
package report

import (
	"encoding/json"
	"io"
	"maps"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/pipeline"
)

// Stats is the content of the -stats file.
type Stats struct {
	Scops    []scopStats     `json:"scops"`
	Rejected []rejectedStats `json:"rejected"`
	Failed   []failedStats   `json:"failed"`
}

type scopStats struct {
	Function   string         `json:"function"`
	Location   string         `json:"location"`
	Depth      int            `json:"depth"`
	Statements int            `json:"statements"`
	Generated  bool           `json:"generated"`
	Counts     map[string]int `json:"counts"`
}

type rejectedStats struct {
	Function string        `json:"function"`
	Location string        `json:"location"`
	Reason   remark.Reason `json:"reason"`
	Pass     string        `json:"pass"`
	Message  string        `json:"message"`
}

type failedStats struct {
	Function string `json:"function"`
	Location string `json:"location"`
	Pass     string `json:"pass"`
	Error    string `json:"error"`
}

// NewStats returns empty statistics, whose lists are written [] rather than null.
func NewStats() *Stats { return &Stats{[]scopStats{}, []rejectedStats{}, []failedStats{}} }

// Add counts one function.
func (s *Stats) Add(result *pipeline.Result) {
	for _, nest := range result.Nests {
		counts := map[string]int{}
		maps.Copy(counts, nest.Latest.Counts)
		built := nest.Original
		s.Scops = append(s.Scops, scopStats{result.Function, built.Location.String(), built.Depth, len(built.Stmts), nest.Generated, counts})
	}
	for _, r := range result.Remarks {
		if r.Rejection {
			s.Rejected = append(s.Rejected, rejectedStats{r.Function, r.Location.String(), r.Reason, r.Pass, r.Message})
		}
	}
	for _, f := range result.Failures {
		s.Failed = append(s.Failed, failedStats{f.Function, f.Location.String(), f.Pass, f.Message})
	}
}

// Write writes the statistics as JSON.
func (s *Stats) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}
