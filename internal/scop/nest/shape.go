package nest

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
)

// ExtremeAtEnds reports whether, over any range of name, e is at one end of the range at its
// largest (for op OpMax), at its smallest (OpMin) or false if it is ever false (OpAnd).
func ExtremeAtEnds(e *isl.Expr, name string, op isl.Op) bool {
	switch {
	case e.Op == op:
		return !slices.ContainsFunc(e.Args, func(arg *isl.Expr) bool { return !ExtremeAtEnds(arg, name, op) })
	case op == isl.OpAnd:
		return !Mentions(name, e) || e.Op >= isl.OpEQ && onlyIn(e.Args, name, func(side *isl.Expr) bool { return monotone(side, name) })
	case e.Op == isl.OpSub && !Mentions(name, e.Args[1]):
		return ExtremeAtEnds(e.Args[0], name, op)
	}
	return monotone(e, name)
}

// monotone reports whether e only rises or only falls with name.
func monotone(e *isl.Expr, name string) bool {
	if e.Op == isl.OpName || !Mentions(name, e) {
		return true
	}
	return e.Op != isl.OpRem && e.Op != isl.OpAnd && e.Op != isl.OpOr && e.Op < isl.OpSelect &&
		onlyIn(e.Args, name, func(arg *isl.Expr) bool { return monotone(arg, name) })
}

// onlyIn reports whether just one of args mentions name, and that one passes test.
func onlyIn(args []*isl.Expr, name string, test func(*isl.Expr) bool) bool {
	mentioning := slices.DeleteFunc(slices.Clone(args), func(arg *isl.Expr) bool { return !Mentions(name, arg) })
	return len(mentioning) == 1 && test(mentioning[0])
}

// IsPerfect reports whether nodes are a chain of loops that ends in statements alone.
func IsPerfect(nodes []*Node) bool {
	if len(nodes) == 1 && nodes[0].Loop != nil {
		return IsPerfect(nodes[0].Body)
	}
	return !slices.ContainsFunc(nodes, func(n *Node) bool { return n.Site == nil })
}
