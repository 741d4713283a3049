package scopfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// A pollyStmt is a statement of a .jscop file. Polly numbers arrays and subscripts in its own way,
// so its accesses are not read.
type pollyStmt struct {
	Name     string
	Schedule isl.Text
}

// isPollyFile reports whether name is FUNCTION___%ENTRY---%EXIT.jscop for the unit's function.
func isPollyFile(u *pipeline.Unit, name string) bool {
	return strings.HasPrefix(name, ir.Unquote(u.Func.Name)+"___%") && strings.HasSuffix(name, ".jscop")
}

// decodePolly returns the position of the SCoP that the file is about, and that SCoP with the file's schedule.
func decodePolly(u *pipeline.Unit, text []byte) (int, *scop.Scop, error) {
	var file struct{ Statements []pollyStmt }
	if err := json.Unmarshal(text, &file); err != nil {
		return 0, nil, err
	}
	// The two tools may not draw the same borders, so the statements tell which SCoP is meant.
	i := slices.IndexFunc(u.Scops, func(s *scop.Scop) bool {
		return slices.ContainsFunc(s.Stmts, func(st *scop.Stmt) bool { return len(partsOf(st, file.Statements)) > 0 })
	})
	if i < 0 {
		return 0, nil, fmt.Errorf("none of its statements is in a SCoP of %s, which has %s", ir.Unquote(u.Func.Name), stmtNames(u.Scops))
	}
	s := u.Scops[i].Clone()
	err := isl.With(pipeline.DefaultBudget, func(a *isl.Arena) error {
		times, err := pollyTimes(a, s, file.Statements)
		if err == nil {
			s.Schedule = &scop.Node{Children: grow(times, 0)}
		}
		return err
	})
	return i, s, err
}

var (
	notInName = regexp.MustCompile(`[^A-Za-z0-9_]`)
	// partSuffix marks the further statements that Polly splits a block into, and a region's last block.
	partSuffix = regexp.MustCompile(`^(_[a-z]|_last|__TO__.*)?$`)
)

// pollyName returns what Polly calls the first statement of the block that st comes from.
func pollyName(st *scop.Stmt) string {
	return "Stmt_" + notInName.ReplaceAllString(ir.Unquote(st.Label), "_")
}

func stmtNames(scops []*scop.Scop) string {
	var names []string
	for _, s := range scops {
		for _, st := range s.Stmts {
			names = append(names, pollyName(st))
		}
	}
	return cmp.Or(strings.Join(slices.Compact(names), ", "), "none")
}

// partsOf returns the statements of the file that come from the same block as st.
func partsOf(st *scop.Stmt, theirs []pollyStmt) []pollyStmt {
	return slices.DeleteFunc(slices.Clone(theirs), func(other pollyStmt) bool {
		suffix, ok := strings.CutPrefix(other.Name, pollyName(st))
		return other.Name != st.Name && (!ok || !partSuffix.MatchString(suffix))
	})
}

// A timed statement has a flat schedule, { Stmt[] -> Time[] }, for just its instances.
type timed struct {
	name  string
	times isl.Map
}

// pollyTimes gives each statement of s the time of its counterpart.
func pollyTimes(a *isl.Arena, s *scop.Scop, theirs []pollyStmt) ([]timed, error) {
	var all []timed
	var problems []error
	for _, st := range s.Stmts {
		times, err := pollyTime(a, s, st, partsOf(st, theirs))
		all, problems = append(all, timed{st.Name, times}), append(problems, err)
	}
	for _, other := range theirs {
		if !slices.ContainsFunc(s.Stmts, func(st *scop.Stmt) bool { return slices.Contains(partsOf(st, theirs), other) }) {
			problems = append(problems, fmt.Errorf("the SCoP has no statement %s, only %s", other.Name, stmtNames([]*scop.Scop{s})))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	for _, t := range all {
		if t.times.Dim(isl.Out) != all[0].times.Dim(isl.Out) {
			return nil, errors.New("its schedules differ in length")
		}
	}
	return all, nil
}

// pollyTime returns the time of st, given the file's statements for its block. Where the two split
// a block alike, the parts pair up; else all of ours take the time of the first of theirs.
func pollyTime(a *isl.Arena, s *scop.Scop, st *scop.Stmt, parts []pollyStmt) (isl.Map, error) {
	if len(parts) == 0 {
		return isl.Map{}, fmt.Errorf("it has no statement %s", pollyName(st))
	}
	other := parts[0]
	if ours := slices.DeleteFunc(slices.Clone(s.Stmts), func(x *scop.Stmt) bool { return x.Label != st.Label }); len(ours) == len(parts) {
		other = parts[slices.Index(ours, st)]
	}
	domain, times := a.Set(st.Domain), a.Map(other.Schedule).DropUnusedParams()
	if times.Dim(isl.In) != domain.Dim(isl.Out) {
		return isl.Map{}, fmt.Errorf("%s lies in %d loops there, and in %d here", other.Name, times.Dim(isl.In), domain.Dim(isl.Out))
	}
	for p := range times.Dim(isl.Param) {
		name := times.DimName(isl.Param, p)
		i := slices.IndexFunc(s.Params, func(param *scop.Param) bool { return param.Name == name || param.Label == name })
		if i < 0 {
			return isl.Map{}, fmt.Errorf("the schedule of %s names the parameter %s, which the SCoP does not have", other.Name, name)
		}
		times = times.SetDimName(isl.Param, p, s.Params[i].Name)
	}
	return times.SetTupleName(isl.In, st.Name).ResetTupleID(isl.Out).IntersectDomain(domain), nil
}

// grow returns the trees that run statements whose first depth dimensions have become loops.
// A dimension in which each of them is constant becomes a sequence.
func grow(stmts []timed, depth int) []*scop.Node {
	var nodes []*scop.Node
	if depth == stmts[0].times.Dim(isl.Out) {
		for _, st := range stmts {
			nodes = append(nodes, &scop.Node{Leaf: &scop.Leaf{Stmt: st.name, Time: st.times.Text()}})
		}
		return nodes
	}
	groups := map[int64][]timed{}
	for _, st := range stmts {
		values := st.times.Range()
		low, finite := values.DimMinVal(depth).Int64()
		if !finite || !values.DimMaxVal(depth).EQ(values.DimMinVal(depth)) {
			return []*scop.Node{{Loop: &scop.Loop{}, Children: grow(stmts, depth+1)}}
		}
		groups[low] = append(groups[low], timed{st.name, st.times.ProjectOut(isl.Out, depth, 1)})
	}
	for _, position := range slices.Sorted(maps.Keys(groups)) {
		nodes = append(nodes, grow(groups[position], depth)...)
	}
	return nodes
}
