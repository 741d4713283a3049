package wire

import (
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
)

// Each list holds the values of one enum of the protocol, in the order of its numbers from 1 on.

func remarkKinds() []remark.Kind { return []remark.Kind{remark.Passed, remark.Missed, remark.Analysis} }

func checkKinds() []scop.CheckKind {
	return []scop.CheckKind{scop.CheckAlias, scop.CheckBounds, scop.CheckWrap, scop.CheckError}
}

func exprOps() []scop.ExprOp {
	return []scop.ExprOp{
		scop.OpConst, scop.OpParam, scop.OpAffine, scop.OpAddress, scop.OpAdd, scop.OpMul, scop.OpMin, scop.OpMax,
		scop.OpHolds, scop.OpLE, scop.OpAnd, scop.OpOr, scop.OpApart, scop.OpRows, scop.OpBytes,
		scop.OpQuotient, scop.OpLeast, scop.OpGreatest,
	}
}

func arrayKinds() []scop.Kind {
	return []scop.Kind{scop.KindArray, scop.KindValue, scop.KindPHI, scop.KindExitPHI}
}

func classes() []scop.Class { return []scop.Class{scop.Original, scop.Register, scop.Stack, scop.Heap} }

func stmtKinds() []scop.StmtKind {
	return []scop.StmtKind{scop.BlockStmt, scop.RegionStmt, scop.CopyStmt}
}

func modes() []scop.Mode { return []scop.Mode{scop.Read, scop.MustWrite, scop.MayWrite} }
