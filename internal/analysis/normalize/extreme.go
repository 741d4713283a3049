package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// shortenExtremes rewrites the test of Fortran's maxval and minval, so that each comparison is one of the element.
// In vectors, that of the old value alone costs more than all the rest.
//
//	x > m || m != m && x == x     ==>     !(x <= m) && x == x
func (e *editor) shortenExtremes() (found bool) {
	for _, either := range slices.Collect(e.f.Instrs) {
		if either.Op != ir.Or {
			continue
		}
		beats, replaces := operandOf(either, 0, ir.FCmp), operandOf(either, 1, ir.And)
		if beats == nil || replaces == nil || beats.Pred != "ogt" && beats.Pred != "olt" ||
			!testsItself(operandOf(replaces, 0, ir.FCmp), "une", beats.Args[1]) || !testsItself(operandOf(replaces, 1, ir.FCmp), "oeq", beats.Args[0]) {
			continue
		}
		test := e.ahead(either).op(ir.FCmp, beats.Args[0], beats.Args[1])
		test.Typ, test.Pred = either.Typ, "u"+beats.Pred[1:]
		either.Op, either.Flags, either.Args, found = ir.And, nil, []ir.Value{test, replaces.Args[1]}, true
	}
	return found
}

func operandOf(in *ir.Instr, i int, op ir.Opcode) *ir.Instr {
	if operand, ok := in.Args[i].(*ir.Instr); ok && operand.Op == op {
		return operand
	}
	return nil
}

func testsItself(compare *ir.Instr, pred string, v ir.Value) bool {
	return compare != nil && compare.Pred == pred && compare.Args[0] == v && compare.Args[1] == v
}
