// Package sdk makes a Go program a plugin of polly-go. It needs no LLVM, isl or cgo.
//
//	func main() {
//		sdk.Serve(sdk.Pass{
//			Name: "swap",
//			Doc:  "interchange the two outer loops",
//			Scop: func(s *sdk.Scop) error {
//				return s.Edit(s.Deepest().Interchange(1, 0))
//			},
//		})
//	}
//
// polly-go checks what a pass returns, and refuses a model that would compute something else.
// Package sdktest runs a pass from a test.
package sdk

import (
	"strconv"

	"github.com/polly-go/polly-go/plugins/internal/protocol"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A Pass is one step of the pipeline. It has either Scop or Func, which may run for several
// functions at once. If that returns an error or panics, the SCoP or the function stays as it is
// in the source, with a warning; under -strict polly-go stops.
type Pass struct {
	// Name is what -passes calls it: lower-case letters, digits and hyphens.
	Name string
	// Doc is one line for -list-passes.
	Doc     string
	Options []Option
	// Requires names further passes that must have run before.
	Requires []string
	// DefaultAfter asks for a place in the default pipeline, after the last run of that pass.
	DefaultAfter string
	// ReadOnly declares that the pass gives only remarks and counts.
	ReadOnly bool
	// Trusted declares edits to instructions or domains, which polly-go cannot check.
	// Such a pass may not reorder.
	Trusted bool

	// Scop works on the model of one loop nest.
	Scop func(*Scop) error
	// Func works on the IR of one function.
	Func func(*Func) error
}

// An Option is a setting of a pass, written pass<option=value>.
type Option struct{ description *pb.Option }

// Switch returns an option that is off unless it is named.
func Switch(name, doc string) Option {
	return Option{&pb.Option{Name: name, Doc: doc, Type: pb.Option_TYPE_SWITCH, DefaultValue: "false"}}
}

// Number returns an option whose value is a whole number from 0 up.
func Number(name string, value int64, doc string) Option {
	return Option{&pb.Option{Name: name, Doc: doc, Type: pb.Option_TYPE_NUMBER, DefaultValue: strconv.FormatInt(value, 10)}}
}

// Text returns an option whose value is any text without ; or >.
func Text(name, value, doc string) Option {
	return Option{&pb.Option{Name: name, Doc: doc, Type: pb.Option_TYPE_TEXT, DefaultValue: value}}
}

// Options holds the value of every option of the running pass.
type Options map[string]string

// Switch returns the value of an option that [Switch] made.
func (o Options) Switch(name string) bool { return o[name] == "true" }

// Number returns the value of an option that [Number] made.
func (o Options) Number(name string) int64 {
	n, _ := strconv.ParseInt(o[name], 10, 64) // polly-go has checked it.
	return n
}

// Serve offers the passes to the polly-go that started this program. It is all that main need do.
func Serve(passes ...Pass) { protocol.Serve(NewService(passes...)) }
