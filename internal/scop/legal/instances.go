package legal

import (
	"fmt"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// runsOnce checks that the leaves of each statement run each of its instances exactly once.
func (c *checker) runsOnce() error {
	for _, st := range c.after.Stmts {
		if c.sameInstances(st) {
			continue
		}
		if err := c.stmtRunsOnce(st); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) stmtRunsOnce(st *scop.Stmt) error {
	domain := c.a.Set(st.Domain)
	run := domain.Space().EmptySet()
	for _, leaf := range leavesOf(c.after, st.Name) {
		time := c.a.Map(leaf.Time) // { Stmt[] -> Time[] }
		instances := time.Domain()
		if err := c.ifAny(instances.Intersect(run).Intersect(domain), "the instance %s runs in two leaves"); err != nil {
			return err
		}
		if err := c.oneToOne(time, domain); err != nil {
			return err
		}
		run = run.Union(instances)
	}
	return c.ifAny(domain.Subtract(run), "the instance %s never runs")
}

// oneToOne checks that time gives each instance of domain one time of its own.
func (c *checker) oneToOne(time isl.Map, domain isl.Set) error {
	// Most times are one-to-one everywhere, which is far cheaper to see.
	if time.IsSingleValued() && time.IsInjective() {
		return nil
	}
	time = time.IntersectDomain(domain)
	if err := c.ifAny(ambiguous(time), "the instance %s runs more than once"); err != nil {
		return err
	}
	together := time.ApplyRange(time.Reverse()).Intersect(domain.Space().LexLT())
	if err := c.ifAnyPair(together, "the instances %[1]s and %[2]s run at the same time"); err != nil {
		return fmt.Errorf("%w: a leaf needs a loop for each dimension that varies", err)
	}
	return nil
}

// ambiguous returns the inputs for which m has more than one output.
func ambiguous(m isl.Map) isl.Set {
	return m.RangeProduct(m).IntersectRange(m.Space().Range().LexLT().Wrap()).Domain()
}
