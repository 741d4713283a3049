package scopfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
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
	var file struct {
		Name       string
		Statements []pollyStmt
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return 0, nil, err
	}
	entry, _, _ := strings.Cut(strings.TrimPrefix(file.Name, "%"), "---")
	i := slices.IndexFunc(u.Scops, func(s *scop.Scop) bool { return encloses(s.Detection.Region, entry) })
	if i < 0 {
		return 0, nil, fmt.Errorf("its region starts at %%%s, which is in no SCoP of %s", entry, ir.Unquote(u.Func.Name))
	}
	s := u.Scops[i].Clone()
	counterparts, err := findCounterparts(s, file.Statements)
	if err != nil {
		return 0, nil, err
	}
	err = isl.With(pipeline.DefaultBudget, func(a *isl.Arena) error {
		times, err := pollyTimes(a, s, counterparts)
		if err == nil {
			s.Schedule = &scop.Node{Children: grow(times, 0)}
		}
		return err
	})
	return i, s, err
}

// encloses reports whether the region has the block that the input calls name. The working copy
// puts "bb" before a number, and Polly splits the function's entry block.
func encloses(r scop.Region, name string) bool {
	return slices.ContainsFunc(append([]*ir.Block{r.Entry}, r.Blocks...), func(b *ir.Block) bool {
		return b.Name == name || b.Name == "bb"+name || b.Name+".split" == name
	})
}

var (
	notInName = regexp.MustCompile(`[^A-Za-z0-9_]`)
	// partSuffix marks the further statements that Polly splits a block into, and a region's last block.
	partSuffix = regexp.MustCompile(`^(_[a-z]|_last|__TO__.*)?$`)
	// numbered is how Polly names statements unless it is given -polly-use-llvm-names.
	numbered = regexp.MustCompile(`^Stmt\d`)
)

// findCounterparts returns the file's statement for each statement of s.
func findCounterparts(s *scop.Scop, theirs []pollyStmt) ([]pollyStmt, error) {
	var ours []string
	for _, st := range s.Stmts {
		ours = append(ours, pollyName(st))
	}
	if slices.ContainsFunc(theirs, func(other pollyStmt) bool { return numbered.MatchString(other.Name) }) {
		if len(theirs) != len(ours) {
			return nil, fmt.Errorf("it has %d numbered statements, and the SCoP has %d: %s", len(theirs), len(ours), strings.Join(ours, ", "))
		}
		return theirs, nil
	}
	var found []pollyStmt
	var problems []error
	unused := slices.Clone(theirs)
	for _, st := range s.Stmts {
		parts := partsOf(st, theirs)
		unused = slices.DeleteFunc(unused, func(other pollyStmt) bool { return slices.Contains(parts, other) })
		siblings := slices.DeleteFunc(slices.Clone(s.Stmts), func(x *scop.Stmt) bool { return x.Label != st.Label })
		// Where the two split a block alike, the parts pair up; else all take the time of the first.
		switch len(parts) {
		case 0:
			problems = append(problems, fmt.Errorf("it has no statement %s", pollyName(st)))
		case len(siblings):
			found = append(found, parts[slices.Index(siblings, st)])
		default:
			found = append(found, parts[0])
		}
	}
	for _, other := range unused {
		problems = append(problems, fmt.Errorf("the SCoP has no statement %s, only %s", other.Name, strings.Join(slices.Compact(slices.Clone(ours)), ", ")))
	}
	return found, errors.Join(problems...)
}

// pollyName returns what Polly calls the first statement of the block that st comes from.
func pollyName(st *scop.Stmt) string {
	return "Stmt_" + notInName.ReplaceAllString(ir.Unquote(st.Label), "_")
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
func pollyTimes(a *isl.Arena, s *scop.Scop, counterparts []pollyStmt) ([]timed, error) {
	var all []timed
	for i, st := range s.Stmts {
		times, err := pollyTime(a, s, st, counterparts[i])
		if err != nil {
			return nil, err
		}
		if all = append(all, timed{st.Name, times}); times.Dim(isl.Out) != all[0].times.Dim(isl.Out) {
			return nil, errors.New("its schedules differ in length")
		}
	}
	return all, nil
}

func pollyTime(a *isl.Arena, s *scop.Scop, st *scop.Stmt, other pollyStmt) (isl.Map, error) {
	domain, times := a.Set(st.Domain), a.Map(other.Schedule).DropUnusedParams()
	if times.Dim(isl.In) != domain.Dim(isl.Out) {
		return isl.Map{}, fmt.Errorf("%s lies in %d loops there, and in %d here", other.Name, times.Dim(isl.In), domain.Dim(isl.Out))
	}
	for p := range times.Dim(isl.Param) {
		name := times.DimName(isl.Param, p)
		// Polly numbers its parameters p_0, p_1, … unless it takes their names from the IR.
		i := slices.IndexFunc(s.Params, func(param *scop.Param) bool {
			return param.Label == name || param.Name == strings.Replace(name, "p_", "p", 1)
		})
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
	if len(stmts) == 0 || depth == stmts[0].times.Dim(isl.Out) {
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
