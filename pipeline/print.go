package pipeline

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
)

func (j *journey) title(s *scop.Scop) string {
	if at := s.Location.String(); at != "" {
		return j.result.Function + " at " + at
	}
	return j.result.Function + " at %" + entryName(s)
}

// print logs what a pass works on: the models, the regions or the function.
func (j *journey) print(pass string) {
	u := j.unit
	for _, s := range u.Scops {
		fmt.Fprintf(&j.log, "SCoP of %s after %s:\n%s", j.title(s), pass, s)
	}
	if len(j.open) > 0 || pass == modelPass {
		return
	}
	fmt.Fprintf(&j.log, "; %s after %s\n", j.result.Function, pass)
	for _, d := range u.Detections {
		fmt.Fprintf(&j.log, "; region: %%%s => %%%s\n", d.Region.Entry.Name, d.Region.Exit.Name)
	}
	fmt.Fprintln(&j.log, u.Func)
}

// printAST logs the loops that were generated, or else those of the model as it was built.
// It has an arena of its own, so that asking for the text cannot change the code.
func (j *journey) printAST(n *Nest) {
	if n.Generated {
		fmt.Fprintf(&j.log, "AST of %s:\n", j.title(n.Latest))
	} else {
		fmt.Fprintf(&j.log, "AST of %s, which stays as it was:\n", j.title(n.Original))
	}
	err := guard(func() error {
		return isl.With(j.unit.budget(), func(a *isl.Arena) error {
			s := n.Original
			if n.Generated {
				s = n.Latest
				for test := range strings.Lines(nest.DescribeGuard(a, s)) {
					fmt.Fprintln(&j.log, "// guard:", strings.TrimSpace(test))
				}
			}
			j.log.WriteString(nest.Describe(a, s))
			return nil
		})
	})
	if err != nil {
		fmt.Fprintf(&j.log, "// not shown: %v\n", err)
	}
}
