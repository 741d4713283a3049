package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/edit"
	"github.com/polly-go/polly-go/internal/scop/legal"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/protocol"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// services answers the calls of plugins. It has a socket of its own rather than go-plugin's
// broker, so that plugins in any language can reach it.
type services struct {
	pb.UnimplementedHostServiceServer
	server  *grpc.Server
	address string

	mutex sync.Mutex
	runs  map[uint64]*run
	last  uint64
}

// A run is a call to a plugin that has not returned.
type run struct {
	// unit is a shallow copy, made before the call.
	unit  pipeline.Unit
	trust legal.Trust
}

func newServices(socket string) (*services, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	s := &services{server: protocol.NewServer(grpc.UnaryInterceptor(withStatus)), address: "unix:" + socket, runs: map[uint64]*run{}}
	pb.RegisterHostServiceServer(s.server, s)
	go func() { _ = s.server.Serve(listener) }() // It ends with Stop.
	return s, nil
}

// withStatus gives errors the codes that the protocol promises, and keeps a panic from ending the run.
func withStatus(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (reply any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = status.Errorf(codes.InvalidArgument, "panic: %v", r)
		}
	}()
	switch reply, err = handle(ctx, request); {
	case errors.Is(err, isl.ErrQuota):
		return nil, status.Error(codes.ResourceExhausted, err.Error())
	case err != nil:
		return nil, status.Error(codes.InvalidArgument, wire.Text(err.Error()))
	}
	return reply, nil
}

func (s *services) open(u *pipeline.Unit, trusted bool) uint64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.last++
	s.runs[s.last] = &run{*u, legal.Trust(trusted)}
	return s.last
}

func (s *services) close(id uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.runs, id)
}

// A request is the argument of any of the calls.
type request interface {
	GetRunId() uint64
	GetScop() *pb.Scop
}

// A subject is the model that a request is about, and the one that the plugin was given for it.
type subject struct {
	given, model *scop.Scop
	trust        legal.Trust
	quota        isl.Quota
	unit         *pipeline.Unit
}

func (s *services) subject(r request) (*subject, error) {
	s.mutex.Lock()
	run := s.runs[r.GetRunId()]
	s.mutex.Unlock()
	if run == nil {
		return nil, fmt.Errorf("no run has the id %d", r.GetRunId())
	}
	u, entry := &run.unit, wire.Entry(r.GetScop())
	i := slices.IndexFunc(u.Scops, func(s *scop.Scop) bool { return wire.Text(s.Detection.Region.Entry.Name) == entry })
	if i < 0 {
		return nil, fmt.Errorf("the function has no SCoP at %%%s", entry)
	}
	model, err := wire.NewDecoder(u.Module, u.Func).Edited(u.Scops[i], r.GetScop())
	return &subject{u.Scops[i], model, run.trust, isl.Quota(cmp.Or(u.Settings.Budget, pipeline.DefaultBudget)), u}, err
}

// with runs work on the model of a request, if that is well formed.
func (s *services) with(r request, work func(*isl.Arena, *subject) error) error {
	subject, err := s.subject(r)
	if err != nil {
		return err
	}
	if err := legal.WellFormed(subject.given, subject.model, subject.quota); err != nil {
		return err
	}
	return isl.With(subject.quota, func(a *isl.Arena) error { return work(a, subject) })
}

func (s *services) Check(_ context.Context, r *pb.CheckRequest) (*pb.CheckResponse, error) {
	subject, err := s.subject(r)
	if err != nil {
		return nil, err
	}
	if err := legal.Check(subject.given, subject.model, subject.trust, subject.quota); err != nil {
		return &pb.CheckResponse{Reason: wire.Text(err.Error())}, nil
	}
	return &pb.CheckResponse{Legal: true}, nil
}

func (s *services) Dependences(_ context.Context, r *pb.DependencesRequest) (*pb.DependencesResponse, error) {
	reply := &pb.DependencesResponse{}
	return reply, s.with(r, func(a *isl.Arena, on *subject) error {
		reply.Dependences = dependences(a, on.model)
		return nil
	})
}

func (s *services) Count(_ context.Context, r *pb.CountRequest) (*pb.CountResponse, error) {
	reply := &pb.CountResponse{}
	return reply, s.with(r, func(a *isl.Arena, on *subject) (err error) {
		reply.Counts, err = countInstances(a, on.model, r.GetParameters())
		return err
	})
}

func (s *services) Edit(_ context.Context, r *pb.EditRequest) (*pb.EditResponse, error) {
	reply := &pb.EditResponse{}
	return reply, s.with(r, func(a *isl.Arena, on *subject) error {
		for _, e := range r.GetEdits() {
			if err := apply(a, on.model, e); err != nil {
				return err
			}
		}
		reply.Schedule = wire.EncodeNode(on.model.Schedule)
		return nil
	})
}

func apply(a *isl.Arena, model *scop.Scop, e *pb.Edit) error {
	at := edit.Loop{Stmt: e.GetStatement(), Depth: int(e.GetDepth())}
	switch kind := e.GetKind().(type) {
	case *pb.Edit_Tile:
		return edit.Tile(a, model, at, ints(kind.Tile.GetSizes()))
	case *pb.Edit_Interchange:
		return edit.Interchange(a, model, at, ints(kind.Interchange.GetOrder()))
	case *pb.Edit_Fuse:
		return edit.Fuse(a, model, at, int(kind.Fuse.GetShift()))
	case *pb.Edit_Distribute:
		return edit.Distribute(a, model, at)
	case *pb.Edit_Skew:
		return edit.Skew(a, model, at, int(kind.Skew.GetLevels()), int(kind.Skew.GetFactor()))
	case *pb.Edit_Shift:
		return edit.Shift(a, model, at, int(kind.Shift.GetIterations()))
	case *pb.Edit_Sink:
		return edit.Sink(a, model, at)
	case *pb.Edit_Unroll:
		return edit.Unroll(model, at, int(kind.Unroll.GetFactor()), kind.Unroll.GetJam())
	case *pb.Edit_Mark:
		return edit.Mark(model, at, wire.DecodeLoop(kind.Mark))
	}
	return errors.New("an edit has no kind")
}

func ints(list []int32) []int {
	converted := make([]int, len(list))
	for i, n := range list {
		converted[i] = int(n)
	}
	return converted
}
