package pollygo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// planSuffix ends the name of a plan's file. A runner-up has its rank after that, so it is not read.
const planSuffix = ".plan"

// PlanFiles returns the paths of the plans in a directory.
func PlanFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), planSuffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// readPlans reads the plans in a directory, if one is named.
func readPlans(dir string) ([]*moves.Plan, error) {
	if dir == "" {
		return nil, nil
	}
	paths, err := PlanFiles(dir)
	if err != nil {
		return nil, err
	}
	var all []*moves.Plan
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		plans, err := moves.Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
		if slices.ContainsFunc(plans, func(p *moves.Plan) bool { return p.Function == "" }) {
			return nil, fmt.Errorf("%s:1:1: a plan in a file must name its function", path)
		}
		all = append(all, plans...)
	}
	return all, nil
}

// modulePlans hands the plans for one module to the pipeline, and takes those that it chose.
type modulePlans struct {
	// file is what plans call the module's source.
	file string
	// given is indexed by function. Those of files come first, and so win over annotations.
	given  map[string][]*moves.Plan
	chosen []*moves.Plan
}

func plansFor(module *ir.Module, stored []*moves.Plan) (*modulePlans, error) {
	file := moves.FileOf(module.SourceFile)
	m := &modulePlans{file: file, given: map[string][]*moves.Plan{}}
	for _, p := range stored {
		if p.File == "" || p.File == file {
			m.given[p.Function] = append(m.given[p.Function], p)
		}
	}
	for _, d := range module.Definitions() {
		for _, text := range d.Annotations {
			if !strings.HasPrefix(text, moves.Header) {
				continue
			}
			plans, err := moves.Parse(text)
			if err != nil {
				return nil, fmt.Errorf("%s:%d:1: in the plan that %s of %s is annotated with, at %w", module.Name, d.Line, ir.Unquote(d.Name), module.SourceFile, err)
			}
			m.given[ir.Unquote(d.Name)] = append(m.given[ir.Unquote(d.Name)], plans...)
		}
	}
	return m, nil
}

// texts returns the plans for each function as a unit holds them.
func (m *modulePlans) texts() map[string]string {
	texts := map[string]string{}
	for function, plans := range m.given {
		for _, p := range plans {
			texts[function] += p.String()
		}
	}
	return texts
}

// take notes the plans of a result, and adds a remark for each given one that met no nest.
func (m *modulePlans) take(result *pipeline.Result) {
	first := len(m.chosen)
	for _, chosen := range result.Plans {
		// A pass in a plugin may have written anything.
		if plans, err := moves.Parse(chosen.Text); err == nil {
			plans[0].File, m.chosen = m.file, append(m.chosen, plans[0])
		}
	}
	for _, given := range m.given[result.Function] {
		if given.Variant == 0 && !slices.ContainsFunc(m.chosen[first:], func(p *moves.Plan) bool { return p.Nest == given.Nest }) {
			result.Remarks = append(result.Remarks, remark.Remark{
				Kind: remark.Missed, Pass: "schedule", Function: result.Function, Reason: remark.PlanRefused,
				Message: fmt.Sprintf("the plan for nest %d is refused: no nest that can be scheduled starts at that loop", given.Nest),
			})
		}
	}
}

// write puts each chosen plan into a file FILE.FUNCTION.NEST.plan, and its runners-up into those with
// .2, .3 and so on after that.
func (m *modulePlans) write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var errs []error
	ranks := map[string]int{}
	for _, p := range m.chosen {
		name := fmt.Sprint(shortened(url.QueryEscape(strings.TrimPrefix(p.File+"."+p.Function, "."))), ".", p.Nest, planSuffix)
		if ranks[name]++; ranks[name] > 1 {
			name += fmt.Sprint(".", ranks[name])
		}
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), []byte(p.String()), 0o666))
	}
	return errors.Join(errs...)
}

// shortened puts a digest for the end of a name that is too long for a file.
func shortened(name string) string {
	const longest = 200
	if len(name) <= longest {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s.%x", name[:longest], digest[:8])
}
