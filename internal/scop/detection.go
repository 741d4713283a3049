package scop

import (
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// A Region is a part of the working copy that control enters at the terminator of Entry and leaves
// for Exit, or for an error block. The other instructions of Entry, and all of Exit, lie outside.
type Region struct {
	Entry, Exit *ir.Block
	// Blocks are those in between, without error blocks, in reverse post-order.
	Blocks []*ir.Block
}

// A SourceLoop is a loop of the working copy.
type SourceLoop struct {
	Header *ir.Block
	// Depth counts from 1 for a loop that no other loop of the function encloses.
	Depth    int
	Location remark.Location
	// Keep lists what the loop's metadata forbids.
	Keep Hints
	// Hindered says that LLVM leaves it scalar for want of facts that the guard has.
	Hindered bool
}

// Hints are the transformations that a pragma has switched off.
type Hints struct {
	NoVectorize, NoUnroll, NoJam, NoDistribute bool
}

// A DetectionContext is what the detector learned about one region.
type DetectionContext struct {
	Region Region
	// NonAffine are the subregions whose control flow depends on data.
	NonAffine []Region
	// Boxed are the loops inside those subregions.
	Boxed []*SourceLoop
	// RequiredLoads must be invariant, since bounds, subscripts or base pointers depend on them.
	RequiredLoads []*ir.Instr
	// Delinearized are the accesses whose address was split into subscripts.
	Delinearized []Delinearized
	// Rejections says why the region is no larger.
	Rejections []remark.Remark
}

// A Delinearized access has one subscript per stride, outermost first; both are text for people.
type Delinearized struct {
	Instr               *ir.Instr
	Subscripts, Strides []string
}
