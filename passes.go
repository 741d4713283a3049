package pollygo

import (
	"github.com/polly-go/polly-go/passes/codegen"
	"github.com/polly-go/polly-go/passes/delicm"
	"github.com/polly-go/polly-go/passes/expander"
	"github.com/polly-go/polly-go/passes/lines"
	"github.com/polly-go/polly-go/passes/optree"
	"github.com/polly-go/polly-go/passes/prune"
	"github.com/polly-go/polly-go/passes/schedule"
	"github.com/polly-go/polly-go/passes/scopdetect"
	"github.com/polly-go/polly-go/passes/scopinfo"
	"github.com/polly-go/polly-go/passes/simplify"
	"github.com/polly-go/polly-go/pipeline"
)

// tunedPipeline runs unless the options name the passes. It models every nest that it can, for those who look at the models.
const tunedPipeline = "detect,scopinfo," + tunedEdits

// sparingPipeline saves the time for the nests that show no prospect of a gain.
const sparingPipeline = "detect,scopinfo<promising>," + tunedEdits

// quietPipeline gives the same IR as that sooner, by dropping early what prune would drop anyway. It is for
// runs in which nobody reads the remarks.
const quietPipeline = "detect,scopinfo<nests;promising>,prune," + tunedEdits

const tunedEdits = "lines,simplify<quick>,optree,delicm,simplify<quick>,prune,schedule,storage,codegen"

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
		lines.New(),
		schedule.New(),
		expander.Storage(),
		codegen.New(),
		codegen.Probes(),
	}
}
