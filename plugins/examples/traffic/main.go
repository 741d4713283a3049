// Traffic is a plugin that reports, for each loop nest, the bytes that it loads and stores and the
// arithmetic that it does: the two sides of a roofline, before caches and registers save anything.
//
//	polly-go -load-plugin=./traffic -passes='traffic<size=1000>' -remarks in.ll -o /dev/null
package main

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/plugins/sdk"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

var pass = sdk.Pass{
	Name:     "traffic",
	Doc:      "report the bytes moved and the operations of each loop nest",
	Options:  []sdk.Option{sdk.Number("size", 100, "the value of every parameter")},
	ReadOnly: true,
	Scop:     report,
}

func main() { sdk.Serve(pass) }

func report(s *sdk.Scop) error {
	values := map[string]int64{}
	for _, parameter := range s.GetParameters() {
		values[parameter.GetName()] = s.Options.Number("size")
	}
	counts, err := s.Instances(values)
	if err != nil {
		return err
	}
	var bytes, operations float64
	bound := ""
	for i, statement := range s.GetStatements() {
		body, err := s.Body(statement)
		if err != nil {
			return err
		}
		bytes += counts[i].GetInstances() * float64(bytesMoved(s, statement))
		operations += counts[i].GetInstances() * float64(arithmetic(body))
		if !counts[i].GetExact() {
			bound = "at most "
		}
	}
	s.Remark(sdk.Analysis, "%s%.0f bytes and %.0f operations", bound, bytes, operations)
	s.Count("traffic.bytes", int64(bytes))
	s.Count("traffic.operations", int64(operations))
	return nil
}

// bytesMoved counts one element for each access that is not to a scalar.
func bytesMoved(s *sdk.Scop, statement *pb.Statement) (bytes int64) {
	for _, access := range statement.GetAccesses() {
		for _, array := range s.GetArrays() {
			if array.GetStorage() != pb.Array_STORAGE_REGISTER && strings.Contains(access.GetLatest(), "-> "+array.GetName()+"[") {
				bytes += array.GetElementBytes()
				break
			}
		}
	}
	return bytes
}

// arithmetic counts the operations of a body. Addresses and loop counters are not part of it.
func arithmetic(body *ir.Func) (operations int) {
	for in := range body.Instrs {
		switch callee := in.Callee(); {
		case strings.HasPrefix(callee, "llvm.fmuladd."), strings.HasPrefix(callee, "llvm.fma."):
			operations += 2
		case in.Op.IsBinary(), in.Op == ir.FNeg, callee != "":
			operations++
		}
	}
	return operations
}
