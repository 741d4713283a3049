package scop

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// String returns the whole model as text for people.
func (s *Scop) String() string {
	var p printer
	if s.Detection != nil {
		p.line(1, "region: %%%s => %%%s", s.Detection.Region.Entry.Name, s.Detection.Region.Exit.Name)
	}
	p.line(1, "depth: %d", s.Depth)
	for _, v := range s.Invariants {
		p.line(1, "invariant: %s%s", v.Instr, optional(" when ", string(v.When)))
	}
	for _, param := range s.Params {
		p.line(1, "parameter %s: %s", param.Name, param.Label)
	}
	p.line(1, "known: %s", s.Known)
	p.line(1, "assumed: %s", s.Assumed)
	for _, c := range s.Checks {
		p.line(1, "check %s: %s", c.Kind, c.Text)
	}
	if s.Worthwhile != nil {
		p.line(1, "worthwhile: %s", s.Worthwhile)
	}
	for _, a := range s.Arrays {
		p.array(a)
	}
	for _, st := range s.Stmts {
		p.stmt(st)
	}
	if s.Schedule != nil {
		p.line(1, "schedule:")
		p.node(s.Schedule, 2)
	}
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) line(indent int, format string, args ...any) {
	p.WriteString(strings.Repeat("  ", indent) + fmt.Sprintf(format, args...) + "\n")
}

func optional(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func (p *printer) array(a *Array) {
	traits := []string{string(a.Kind), string(a.Class), a.Elem.Text}
	if len(a.Strides) > 0 {
		traits = append(traits, "strides ["+joinExprs(a.Strides, ", ")+"]")
	}
	if a.Offset != nil {
		traits = append(traits, "offset "+a.Offset.String())
	}
	if len(a.Sizes) > 0 {
		traits = append(traits, "sizes ["+joinExprs(a.Sizes, ", ")+"]")
	}
	if a.Private > 0 {
		traits = append(traits, fmt.Sprintf("private to %d loops", a.Private))
	}
	if a.LiveOut {
		traits = append(traits, "live-out")
	}
	p.line(1, "array %s (%s): %s", a.Name, a.Label, strings.Join(traits, ", "))
}

func (p *printer) stmt(st *Stmt) {
	p.line(1, "statement %s (%s %s)%s", st.Name, st.Kind, st.Label, optional(" at ", st.Location.String()))
	p.line(2, "domain: %s", st.Domain)
	if st.SurroundingLoop != nil {
		p.line(2, "surrounding loop: %%%s", st.SurroundingLoop.Header.Name)
	}
	for _, a := range st.Accesses {
		p.line(2, "%s %s: %s", a.Mode, a.Kind, a.Original)
		if a.Latest != a.Original {
			p.line(3, "now: %s", a.Latest)
		}
	}
	for i, input := range st.Inputs {
		var terms []string
		if input.Value != nil {
			terms = append(terms, input.Value.Ref())
		}
		if input.Index != nil {
			terms = append(terms, input.Index.String())
		}
		p.line(2, "input %s: %s", st.Body.Params[i].Ref(), strings.Join(terms, " + "))
	}
	for _, b := range st.Body.Blocks {
		p.line(2, "%s:", b.Name)
		for _, in := range b.Instrs {
			if in.Op != ir.Ret {
				p.line(3, "%s", in)
			}
		}
	}
}

func (p *printer) node(n *Node, indent int) {
	switch {
	case n.Leaf != nil:
		p.line(indent, "%s", n.Leaf.Time)
	case n.Loop != nil:
		p.line(indent, "loop%s", optional(" ", strings.Join(n.Loop.Marks(), ", ")))
		indent++
	}
	for _, child := range n.Children {
		p.node(child, indent)
	}
}

// Marks describes how the loop is to run, such as "parallel" and "vector 4".
func (l *Loop) Marks() []string {
	var marks []string
	add := func(present bool, mark string) {
		if present {
			marks = append(marks, mark)
		}
	}
	add(l.Parallel, "parallel")
	add(l.Threads, "threads")
	add(l.Vector > 1, "vector "+strconv.Itoa(l.Vector))
	add(l.Ordered, "ordered")
	add(l.Jam > 1, "jam "+strconv.Itoa(l.Jam))
	add(l.Unroll > 1, "unroll "+strconv.Itoa(l.Unroll))
	add(len(l.Pack) > 0, fmt.Sprint("pack ", l.Pack))
	add(len(l.Held) > 0, fmt.Sprint("hold ", l.Held))
	return marks
}

func (e *Expr) String() string {
	switch e.Op {
	case OpConst:
		return strconv.FormatInt(e.Const, 10)
	case OpParam, OpAffine, OpHolds:
		return string(e.Text)
	case OpAddress:
		return e.Value.Ref()
	case OpAdd:
		return "(" + joinExprs(e.Args, " + ") + ")"
	case OpMul:
		return joinExprs(e.Args, " * ")
	case OpLE:
		return joinExprs(e.Args, " <= ")
	case OpAnd, OpOr:
		return "(" + joinExprs(e.Args, " "+string(e.Op)+" ") + ")"
	}
	return string(e.Op) + "(" + joinExprs(e.Args, ", ") + ")"
}

func joinExprs(exprs []*Expr, separator string) string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = e.String()
	}
	return strings.Join(texts, separator)
}
