package pollygo

import (
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/delicm"
	"github.com/polly-go/polly-go/passes/expander"
	"github.com/polly-go/polly-go/passes/optree"
	"github.com/polly-go/polly-go/passes/prune"
	"github.com/polly-go/polly-go/passes/schedule"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

// tunedPipeline runs unless the options name the passes.
const tunedPipeline = "detect,scopinfo," + tunedEdits

// quietPipeline gives the same IR sooner, by dropping early what prune would drop anyway. It is for
// runs in which nobody looks at the models.
const quietPipeline = "detect,scopinfo<nests>,prune," + tunedEdits

const tunedEdits = "simplify<quick>,optree,delicm,simplify<quick>,prune,schedule,storage,codegen"

// BuiltinPasses returns the table of passes, in the order of -list-passes.
func BuiltinPasses() []*pipeline.Pass {
	return []*pipeline.Pass{
		// One line per pass.
		scopdetect.New(),
		scopinfo.New(),
		simplify.New(),
		optree.New(),
		delicm.New(),
		expander.MSE(),
		prune.New(),
		schedule.New(),
		expander.Storage(),
		codegen.New(),
		codegen.Probes(),
	}
}
