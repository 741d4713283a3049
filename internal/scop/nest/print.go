package nest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// labels gives names that people know to parameters; other names are printed as they are.
type labels map[string]string

func labelsOf(s *scop.Scop) labels {
	l := labels{}
	for _, p := range s.Params {
		l[p.Name] = p.Label
	}
	return l
}

// Describe returns the loops of s as C-like text, with what is known of each in a comment.
func Describe(a *isl.Arena, s *scop.Scop) string {
	var out strings.Builder
	labelsOf(s).block(&out, build(a, s, true), "")
	return out.String()
}

// DescribeAssumed returns the first test of the guard, which is on the parameters alone.
func DescribeAssumed(a *isl.Arena, s *scop.Scop) string {
	return labelsOf(s).text(Test(a.Set(s.Assumed), a.Set(s.Known)))
}

// DescribeGuard returns the run-time tests of s, one on a line.
func DescribeGuard(a *isl.Arena, s *scop.Scop) string {
	l, known := labelsOf(s), a.Set(s.Known)
	var lines []string
	if s.Worthwhile != nil {
		lines = append(lines, "large enough: "+l.text(Formula(a, s.Worthwhile, known)))
	}
	if assumed := a.Set(s.Assumed); !known.IsSubset(assumed) {
		lines = append(lines, DescribeAssumed(a, s))
	}
	for _, check := range s.Checks {
		lines = append(lines, check.Text)
	}
	if slices.ContainsFunc(s.Arrays, func(array *scop.Array) bool { return array.Class == scop.Heap }) {
		lines = append(lines, fmt.Sprintf("the new arrays take at most %d bytes and can be allocated", s.MaxBytes))
	}
	return strings.Join(lines, "\n")
}

func (l labels) block(out *strings.Builder, nodes []*Node, indent string) {
	for _, n := range nodes {
		switch {
		case n.Site != nil:
			fmt.Fprintf(out, "%s%s(%s);\n", indent, n.Site.Stmt.Name, l.list(n.Site.Instance, ", ", 0))
			continue
		case n.Loop != nil:
			fmt.Fprintf(out, "%sfor (%[2]s = %s; %[2]s <= %[4]s; %[2]s += %[5]d) {%s\n",
				indent, n.Loop.Iterator, l.text(n.Loop.First), l.text(n.Loop.Last), n.Loop.Step, n.Loop.comment())
		default:
			fmt.Fprintf(out, "%sif (%s) {\n", indent, l.text(n.If))
		}
		l.block(out, n.Body, indent+"  ")
		if len(n.Else) > 0 {
			out.WriteString(indent + "} else {\n")
			l.block(out, n.Else, indent+"  ")
		}
		out.WriteString(indent + "}\n")
	}
}

func (l *Loop) comment() string {
	var words []string
	note := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	note(l.IsInnermost(), "innermost")
	note(l.IsParallel(), "parallel")
	note(l.IsOutermostParallel(), "outermost-parallel")
	note(l.IsInnermostParallel(), "innermost-parallel")
	note(l.IsReductionParallel(), "reduction-parallel")
	note(l.IsExecutedInParallel(), "executed-in-parallel")
	note(l.Marks.Vector > 1, fmt.Sprintf("vector=%d", l.Marks.Vector))
	note(l.Marks.Ordered, "ordered")
	note(l.Marks.Jam > 1, fmt.Sprintf("jam=%d", l.Marks.Jam))
	note(l.Marks.Unroll > 1, fmt.Sprintf("unroll=%d", l.Marks.Unroll))
	note(len(l.Marks.Held) > 0, fmt.Sprintf("held=%d", len(l.Marks.Held)))
	if len(words) == 0 {
		return ""
	}
	return " // " + strings.Join(words, " ")
}

func (l labels) text(e *isl.Expr) string { return l.expr(e, 0) }

// expr adds parentheses if e binds less tightly than its place needs.
func (l labels) expr(e *isl.Expr, needs int) string {
	infix := func(op string, binds int) string {
		text := l.expr(e.Args[0], binds) + op + l.list(e.Args[1:], op, binds+1)
		if binds < needs {
			return "(" + text + ")"
		}
		return text
	}
	switch e.Op {
	case isl.OpInt:
		return e.Int.String()
	case isl.OpName:
		if label := l[e.Name]; label != "" {
			return label
		}
		return e.Name
	case isl.OpNeg:
		return "-" + l.expr(e.Args[0], 6)
	case isl.OpSelect:
		return fmt.Sprintf("(%s ? %s : %s)", l.text(e.Args[0]), l.text(e.Args[1]), l.text(e.Args[2]))
	case isl.OpMin, isl.OpMax, isl.OpFloorDiv:
		return map[isl.Op]string{isl.OpMin: "min", isl.OpMax: "max", isl.OpFloorDiv: "floord"}[e.Op] + "(" + l.list(e.Args, ", ", 0) + ")"
	case isl.OpOr:
		return infix(" || ", 1)
	case isl.OpAnd:
		return infix(" && ", 2)
	case isl.OpAdd, isl.OpSub:
		return infix(map[isl.Op]string{isl.OpAdd: " + ", isl.OpSub: " - "}[e.Op], 4)
	case isl.OpMul, isl.OpDiv, isl.OpRem:
		return infix(map[isl.Op]string{isl.OpMul: " * ", isl.OpDiv: " / ", isl.OpRem: " % "}[e.Op], 5)
	}
	return infix(map[isl.Op]string{isl.OpEQ: " == ", isl.OpLE: " <= ", isl.OpLT: " < ", isl.OpGE: " >= ", isl.OpGT: " > "}[e.Op], 3)
}

func (l labels) list(exprs []*isl.Expr, separator string, needs int) string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = l.expr(e, needs)
	}
	return strings.Join(texts, separator)
}
