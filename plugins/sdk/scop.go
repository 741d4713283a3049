package sdk

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/polly-go/polly-go/ir"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// A Scop is one run of a pass on the model of one loop nest. The pass edits the model in place,
// directly or through the methods, which ask polly-go for all that needs isl.
type Scop struct {
	*pb.Scop
	// Unit is the function that the nest lies in.
	Unit    *pb.Unit
	Options Options

	ctx  context.Context
	host pb.HostServiceClient
	run  uint64
}

// Remark tells the user something about the nest, under -remarks.
func (s *Scop) Remark(kind Kind, format string, args ...any) {
	addRemark(s.Unit, s.GetLocation(), kind, fmt.Sprintf(format, args...))
}

// Count adds n to one of the counts that -stats shows. Keys start with the name of the pass.
func (s *Scop) Count(key string, n int64) {
	if s.Counts == nil {
		s.Counts = map[string]int64{}
	}
	s.Counts[key] += n
}

// Body takes apart what one instance of a statement does.
func (s *Scop) Body(statement *pb.Statement) (*ir.Func, error) {
	return parse(s.Unit, statement.GetBody())
}

// Dependences returns the pairs of instances that touch one cell, at least one of them writing.
func (s *Scop) Dependences() ([]*pb.Dependence, error) {
	reply, err := s.host.Dependences(s.ctx, &pb.DependencesRequest{RunId: s.run, Scop: s.Scop})
	return reply.GetDependences(), plain(err)
}

// Instances returns how often each statement runs, given a value for each parameter by its name.
func (s *Scop) Instances(parameters map[string]int64) ([]*pb.InstanceCount, error) {
	reply, err := s.host.Count(s.ctx, &pb.CountRequest{RunId: s.run, Scop: s.Scop, Parameters: parameters})
	return reply.GetCounts(), plain(err)
}

// ErrIllegal is wrapped by the errors that say why polly-go would refuse a model.
var ErrIllegal = errors.New("not legal")

// Check returns nil if polly-go would accept the model as it is now.
func (s *Scop) Check() error {
	reply, err := s.host.Check(s.ctx, &pb.CheckRequest{RunId: s.run, Scop: s.Scop})
	if err == nil && !reply.GetLegal() {
		return fmt.Errorf("%w: %s", ErrIllegal, reply.GetReason())
	}
	return plain(err)
}

// Edit applies edits to the schedule, each to the result of the one before. If one does not apply,
// or the end result fails [Scop.Check], the schedule stays as it was and the error says why.
func (s *Scop) Edit(edits ...*pb.Edit) error {
	reply, err := s.host.Edit(s.ctx, &pb.EditRequest{RunId: s.run, Scop: s.Scop, Edits: edits})
	if err != nil {
		return plain(err)
	}
	old := s.Schedule
	s.Schedule = reply.GetSchedule()
	if err = s.Check(); err != nil {
		s.Schedule = old
	}
	return err
}

// Plans returns up to count plans of the search, the one that polly-go would choose first. The model must
// still be in the order of the source, as it must for [Scop.Price] and [Scop.Follow].
func (s *Scop) Plans(count int) ([]*pb.Plan, error) {
	reply, err := s.host.Plans(s.ctx, &pb.PlansRequest{RunId: s.run, Scop: s.Scop, Count: int32(count)})
	return reply.GetPlans(), plain(err)
}

// Price returns what the cost model makes of the text of a plan, legal or not.
func (s *Scop) Price(plan string) (*pb.Plan, error) {
	reply, err := s.host.Follow(s.ctx, &pb.FollowRequest{RunId: s.run, Scop: s.Scop, Plan: plan})
	return reply.GetPlan(), plain(err)
}

// Follow carries out a plan. If that does not fit, or fails [Scop.Check], the model stays as it was.
func (s *Scop) Follow(plan string) error {
	reply, err := s.host.Follow(s.ctx, &pb.FollowRequest{RunId: s.run, Scop: s.Scop, Plan: plan})
	if err != nil {
		return plain(err)
	}
	followed := *s
	followed.Scop = reply.GetScop()
	if err = followed.Check(); err == nil {
		proto.Reset(s.Scop)
		proto.Merge(s.Scop, followed.Scop)
	}
	return err
}

func plain(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(status.Convert(err).Message())
}
