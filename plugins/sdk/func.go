package sdk

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/ir"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A Func is one run of a pass on the IR of one function. To replace the function, change the text
// in Unit.Function, or call [Func.Parse] and [Func.Replace].
type Func struct {
	*pb.Unit
	Options Options
}

// Parse takes the function apart.
func (f *Func) Parse() (*ir.Func, error) { return parse(f.Unit, string(f.GetFunction())) }

// Replace makes edited the function. It must keep its name and its type.
func (f *Func) Replace(edited *ir.Func) { f.Function, f.Lines = []byte(edited.String()), nil }

// Declare adds the declaration of a function to the module, unless that has one of its name.
func (f *Func) Declare(declaration string) error {
	declared, err := parse(f.Unit, declaration)
	if err == nil {
		f.Patch.Declarations = append(f.Patch.Declarations, &pb.Symbol{Name: declared.Name, Text: []byte(declaration)})
	}
	return err
}

// Remark tells the user something about the function, under -remarks.
func (f *Func) Remark(kind Kind, format string, args ...any) {
	at := &pb.Location{}
	if lines := f.GetLines(); len(lines) > 0 {
		at.IrLine = lines[0]
	}
	addRemark(f.Unit, at, kind, fmt.Sprintf(format, args...))
}

// A Kind says what a remark reports.
type Kind = pb.Remark_Kind

// A remark reports a change, a refusal or a finding.
const (
	Passed   = pb.Remark_KIND_PASSED
	Missed   = pb.Remark_KIND_MISSED
	Analysis = pb.Remark_KIND_ANALYSIS
)

func addRemark(u *pb.Unit, at *pb.Location, kind Kind, message string) {
	u.Remarks = append(u.Remarks, &pb.Remark{Kind: kind, Location: at, Message: strings.ToValidUTF8(message, "?")})
}

// parse reads a function that may name the types of the unit's module.
func parse(u *pb.Unit, text string) (*ir.Func, error) {
	module, err := ir.Parse(u.GetFile(), string(u.GetModule()))
	if err != nil {
		return nil, err
	}
	return module.ParseFunc(text)
}
