package pipeline

import (
	"fmt"
	"slices"
	"strings"
)

// The passes that have a fixed part in every plan, and the name that stands for the first two.
const (
	detectPass  = "detect"
	modelPass   = "scopinfo"
	prunePass   = "prune"
	storagePass = "storage"
	codegenPass = "codegen"
	scopsAlias  = "scops"
)

// A Plan is a list of passes with their options and prerequisites, ready to run.
type Plan struct {
	steps []step
	// tuned says that a SCoP is generated only for what is changed from prune on.
	tuned bool
	// storage carries out marks that a pass has left for it, where the steps do not. Its pass may be nil.
	storage step
}

type step struct {
	pass    *Pass
	options Options
	// generatesAll marks a codegen that the user named.
	generatesAll bool
}

// endsModels reports whether the detection contexts and SCoPs are stale after the step.
func (s step) endsModels() bool { return s.pass.Name == codegenPass || s.pass.ReplacesIR }

// NewPlan plans a list such as "scops,mse<max-bytes=4096>" from the passes of table.
// It adds prerequisites, and a final codegen for the SCoPs that were changed.
func NewPlan(table []*Pass, list string) (*Plan, error) { return newPlan(table, list, false) }

// NewTunedPlan is [NewPlan] for a pipeline that changes only what is worth it: the passes before
// prune merely prepare, and codegen generates just the SCoPs that later passes changed.
func NewTunedPlan(table []*Pass, list string) (*Plan, error) { return newPlan(table, list, true) }

// Passes returns the names of the passes in the order in which they run.
func (p *Plan) Passes() []string {
	names := make([]string, len(p.steps))
	for i, s := range p.steps {
		names[i] = s.pass.Name
	}
	return names
}

func newPlan(table []*Pass, list string, tuned bool) (*Plan, error) {
	mentions, err := parseList(list)
	if err != nil {
		return nil, err
	}
	p := planner{table: table, plan: &Plan{tuned: tuned}}
	if i := slices.IndexFunc(table, func(pass *Pass) bool { return pass.Name == storagePass }); i >= 0 {
		if p.plan.storage, err = configure(table[i], nil); err != nil {
			return nil, err
		}
	}
	for i, m := range mentions {
		next := ""
		if i+1 < len(mentions) {
			next = mentions[i+1].name
		}
		if err := p.addMention(m, next); err != nil {
			return nil, err
		}
	}
	return p.plan, p.generatePending()
}

type planner struct {
	table []*Pass
	plan  *Plan
	// valid lists the passes whose results still hold; adding lists those that wait for another.
	valid, adding []string
}

func (p *planner) addMention(m mention, next string) error {
	if m.name == scopsAlias {
		if m.arguments != nil {
			return fmt.Errorf("%s takes no options; give them to %s or %s", scopsAlias, detectPass, modelPass)
		}
		if err := p.addMention(mention{name: detectPass}, modelPass); err != nil {
			return err
		}
		m.name = modelPass
	}
	if m.name == detectPass || m.name == modelPass {
		if err := p.generatePending(); err != nil {
			return err
		}
	}
	if err := p.add(m, next); err != nil {
		return err
	}
	if m.name == codegenPass && !p.plan.tuned {
		p.plan.steps[len(p.plan.steps)-1].generatesAll = true
	}
	return nil
}

// add plans one pass with what must come before and after it. The list goes on with next.
func (p *planner) add(m mention, next string) error {
	if slices.Contains(p.adding, m.name) {
		return fmt.Errorf("these passes need each other: %s", strings.Join(append(p.adding, m.name), " -> "))
	}
	p.adding = append(p.adding, m.name)
	defer func() { p.adding = p.adding[:len(p.adding)-1] }()

	i := slices.IndexFunc(p.table, func(pass *Pass) bool { return pass.Name == m.name })
	if i < 0 {
		return fmt.Errorf("unknown pass %q; -list-passes shows them all", m.name)
	}
	pass := p.table[i]
	s, err := configure(pass, m.arguments)
	if err != nil {
		return err
	}
	if err := p.prepareFor(pass); err != nil {
		return err
	}
	p.plan.steps, p.valid = append(p.plan.steps, s), append(p.valid, pass.Name)
	if s.endsModels() {
		p.valid = nil
	}
	// A follower that asked for this pass comes next anyway.
	asked := len(p.adding) > 1 && p.adding[len(p.adding)-2] == pass.FollowedBy
	if pass.FollowedBy == "" || pass.FollowedBy == next || asked {
		return nil
	}
	return p.add(mention{name: pass.FollowedBy}, next)
}

func (p *planner) prepareFor(pass *Pass) error {
	if pass.ReplacesIR {
		if err := p.generatePending(); err != nil {
			return err
		}
	}
	for _, name := range pass.Requires {
		if slices.Contains(p.valid, name) {
			continue
		}
		if err := p.addMention(mention{name: name}, ""); err != nil {
			return err
		}
	}
	return nil
}

// generatePending adds a codegen if there are models.
func (p *planner) generatePending() error {
	if !slices.Contains(p.valid, modelPass) {
		return nil
	}
	return p.add(mention{name: codegenPass}, "")
}
