package tune

import (
	"testing"
	"time"
)

func TestOnlyAGainBeyondTheNoiseWins(t *testing.T) {
	type times = []time.Duration
	for name, tc := range map[string]struct {
		plans []times
		want  int
	}{
		"the fastest of two gains":          {[]times{{80, 82, 81}, {60, 61, 95}}, 1},
		"one lucky run":                     {[]times{{50, 110, 112}}, -1},
		"faster only than the slowest runs": {[]times{{98, 97, 99}}, -1},
		"never run":                         {[]times{nil}, -1},
	} {
		n := &nest{standard: &candidate{times: times{100, 130, 140}}}
		for _, plan := range tc.plans {
			n.candidates = append(n.candidates, &candidate{times: plan})
		}
		var want *candidate
		if tc.want >= 0 {
			want = n.candidates[tc.want]
		}
		if got := n.winner(); got != want {
			t.Errorf("%s: the winner is %v, want %v", name, got, want)
		}
	}
}
