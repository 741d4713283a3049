package host

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// accept takes from a reply what the pass said it produces. Whether the models are legal is the
// pipeline's question.
func accept(u *pipeline.Unit, product pb.Pass_Product, sent, reply *pb.Unit) error {
	if reply == nil {
		return errors.New("the reply holds no unit")
	}
	remarks, failures := wire.DecodeFindings(reply)
	// A pass may add findings, but not take back those of others.
	u.Remarks = append(u.Remarks, remarks[echoed(sent.GetRemarks(), reply.GetRemarks()):]...)
	u.Failures = append(u.Failures, failures[echoed(sent.GetFailures(), reply.GetFailures()):]...)
	if reply.GetAbandoned() {
		u.Abandon()
		return nil
	}
	switch product {
	case pb.Pass_PRODUCT_REMARKS:
		acceptCounts(u, sent, reply)
		return nil
	case pb.Pass_PRODUCT_MODELS:
		return acceptModels(u, sent, reply)
	}
	replaced := len(reply.GetFunction()) > 0 && !bytes.Equal(reply.GetFunction(), sent.GetFunction())
	if replaced {
		if err := acceptFunction(u, reply); err != nil {
			return fmt.Errorf("the function that came back: %w", err)
		}
	}
	if product == pb.Pass_PRODUCT_UNIT {
		return wire.DecodeWork(u, reply)
	}
	if replaced {
		u.Modified = true
		u.Func.NameValues()
		return acceptPatch(u, sent.GetPatch(), reply.GetPatch())
	}
	return nil
}

// echoed returns how many of the first messages of reply just repeat those that were sent.
func echoed[M proto.Message](sent, reply []M) int {
	n := 0
	for n < min(len(sent), len(reply)) && proto.Equal(sent[n], reply[n]) {
		n++
	}
	return n
}

// indexOf returns the position in the request of the SCoP that m stands for, or -1.
func indexOf(sent *pb.Unit, m *pb.Scop) int {
	return slices.IndexFunc(sent.GetScops(), func(s *pb.Scop) bool { return wire.Entry(s) == wire.Entry(m) })
}

func acceptCounts(u *pipeline.Unit, sent, reply *pb.Unit) {
	u.Scops = slices.Clone(u.Scops)
	for _, m := range reply.GetScops() {
		if i := indexOf(sent, m); i >= 0 {
			counted := *u.Scops[i]
			counted.Counts = nil
			for key, n := range m.GetCounts() {
				counted.Count(key, int(n))
			}
			u.Scops[i] = &counted
		}
	}
}

func acceptModels(u *pipeline.Unit, sent, reply *pb.Unit) error {
	var models []*scop.Scop
	decoder, last := wire.NewDecoder(u.Module, u.Func), -1
	for _, m := range reply.GetScops() {
		i := indexOf(sent, m)
		if i <= last {
			return fmt.Errorf("the reply has a SCoP at %%%s that is unknown, repeated or out of order", wire.Entry(m))
		}
		old, oldMessage := u.Scops[i], sent.GetScops()[i]
		if last = i; proto.Equal(m, oldMessage) {
			models = append(models, old)
			continue
		}
		s, err := decoder.Edited(old, m)
		if err != nil {
			u.Remarks = slices.DeleteFunc(u.Remarks, func(r remark.Remark) bool {
				return r.Kind == remark.Passed && r.Pass == "" && r.Location == old.Location
			})
			u.Failures = append(u.Failures, pipeline.Failure{Location: old.Location, Message: "the result is malformed: " + err.Error()})
			continue
		}
		s.Changed = s.Changed || !proto.Equal(m.GetSchedule(), oldMessage.GetSchedule()) ||
			!slices.EqualFunc(m.GetStatements(), oldMessage.GetStatements(), func(x, y *pb.Statement) bool { return proto.Equal(x, y) })
		models = append(models, s)
	}
	u.Scops = models
	return nil
}

func acceptFunction(u *pipeline.Unit, reply *pb.Unit) error {
	f, err := wire.DecodeFunction(u.Module, reply)
	if err != nil {
		return err
	}
	if f.Name != u.Func.Name || !f.Result.Equal(u.Func.Result) || f.Variadic != u.Func.Variadic ||
		!slices.EqualFunc(f.Params, u.Func.Params, func(p, q *ir.Param) bool { return p.Typ.Equal(q.Typ) }) {
		return fmt.Errorf("it must keep the name and the type of @%s", u.Func.Name)
	}
	if err := knownInstructions(f, u.Func); err != nil {
		return err
	}
	u.Func = f
	return nil
}

// knownInstructions checks that f has no keyword that is new both to LLVM and to old. The reader
// would carry any such word along.
func knownInstructions(f, old *ir.Func) error {
	known := []ir.Opcode{
		"atomicrmw", "callbr", "catchpad", "catchret", "catchswitch", "cleanuppad", "cleanupret", "cmpxchg",
		"fence", "indirectbr", "landingpad", "ptrtoaddr", "resume", "va_arg",
	}
	for in := range old.Instrs {
		if in.Opaque != nil && !slices.Contains(known, in.Op) {
			known = append(known, in.Op)
		}
	}
	for in := range f.Instrs {
		if in.Opaque != nil && !slices.Contains(known, in.Op) {
			return fmt.Errorf("%.80q is no instruction", in)
		}
	}
	return nil
}

func acceptPatch(u *pipeline.Unit, sent, reply *pb.Patch) error {
	if reply == nil {
		return nil
	}
	old := wire.DecodePatch(sent)
	u.Patch = wire.DecodePatch(reply)
	if p := u.Patch; !extends(p.Definitions, old.Definitions) || !extends(p.Declarations, old.Declarations) ||
		!extends(p.Destructors, old.Destructors) || !extends(p.Nodes, old.Nodes) || !extends(p.Groups, old.Groups) ||
		old.Allocates && !p.Allocates || old.Synchronizes && !p.Synchronizes {
		return errors.New("the patch that came back must only add to the one that was sent")
	}
	for _, symbol := range slices.Concat(u.Patch.Definitions, u.Patch.Declarations) {
		if err := readSymbol(u.Module, symbol); err != nil {
			return fmt.Errorf("the new symbol @%s: %w", symbol.Name, err)
		}
	}
	return nil
}

func extends[T comparable](list, start []T) bool {
	return len(list) >= len(start) && slices.Equal(list[:len(start)], start)
}

func readSymbol(module *ir.Module, symbol ir.Symbol) error {
	alone, err := ir.Parse("patch", symbol.Text)
	if err != nil || alone.Variable(symbol.Name) != nil {
		return err
	}
	f, err := module.ParseFunc(symbol.Text)
	if err == nil && f.Name != symbol.Name {
		return fmt.Errorf("its text is that of @%s", f.Name)
	}
	return err
}
