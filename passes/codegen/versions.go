package codegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// versions runs the loops, with a constant for a parameter that has one of its special values.
func (g *generator) versions(at place) {
	i := slices.IndexFunc(g.s.Params, func(p *scop.Param) bool { return len(p.Versions) > 0 && p.Value.Type().Kind == ir.Int })
	if i < 0 {
		g.nodes(g.loops, at)
		return
	}
	g.versionsOf(g.s.Params[i], g.s.Params[i].Versions, at)
}

func (g *generator) versionsOf(p *scop.Param, values []int64, at place) {
	if len(values) == 0 {
		if !g.s.Context(g.a).IsSubset(g.a.Set(withVersion(p))) {
			g.nodes(g.loops, at)
		}
		return
	}
	g.If(g.Test("eq", at.names[p.Name], emit.Number(values[0])), func() {
		general := g.invariant
		defer func() { g.invariant = general }()
		if g.invariant = maps.Clone(general); general[p.Value] != nil {
			g.invariant[p.Value] = g.Resize(word(values[0]), p.Value.Type())
		}
		g.nodes(g.loops, at.bind(p.Name, emit.Number(values[0])))
	}, func() { g.versionsOf(p, values[1:], at) })
}

func withVersion(p *scop.Param) isl.Text {
	var cases []string
	for _, value := range p.Versions {
		cases = append(cases, fmt.Sprint(p.Name, " = ", value))
	}
	return isl.Text(fmt.Sprintf("[%s] -> { : %s }", p.Name, strings.Join(cases, " or ")))
}
