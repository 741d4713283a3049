package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A subject is what a hunt can write: programs in a language or, without one, bare nests.
type subject struct {
	name     string
	language toolchain.Language
}

func allSubjects() []subject {
	return []subject{{"nests", ""}, {"c", toolchain.C}, {"c++", toolchain.CXX}, {"fortran", toolchain.Fortran}, {"rust", toolchain.Rust}}
}

func parseSubjects(list string) (subjects []subject, err error) {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(allSubjects(), func(s subject) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("cannot write %q", name)
		}
		subjects = append(subjects, allSubjects()[i])
	}
	return subjects, nil
}

// A tally counts the verdicts on programs.
type tally struct {
	// optimized counts the programs in which generated code ran.
	tried, optimized int
	defects          map[defect]int
	// spent is processor time, with that of the compilers and of shrinking.
	spent time.Duration
}

func (t *tally) count(v verdict) {
	t.tried++
	if v.optimized {
		t.optimized++
	}
	if v.defect != none {
		t.add(v.defect, 1)
	}
}

func (t *tally) add(d defect, count int) {
	if t.defects == nil {
		t.defects = map[defect]int{}
	}
	t.defects[d] += count
}

func sum(tallies []*tally) *tally {
	all := &tally{}
	for _, t := range tallies {
		all.tried, all.optimized, all.spent = all.tried+t.tried, all.optimized+t.optimized, all.spent+t.spent
		for d, count := range t.defects {
			all.add(d, count)
		}
	}
	return all
}

func (t *tally) String() string {
	text := fmt.Sprintf("%d programs, generated code ran in %d (%d%%), %.2f s each",
		t.tried, t.optimized, 100*t.optimized/max(t.tried, 1), t.spent.Seconds()/float64(max(t.tried, 1)))
	for _, d := range slices.Sorted(maps.Keys(t.defects)) {
		text += fmt.Sprintf("; %s: %d", d, t.defects[d])
	}
	return text
}

// processorTime returns what this process and its finished children have used.
func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // fails only for other arguments
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
