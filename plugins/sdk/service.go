package sdk

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/polly-go/polly-go/plugins/internal/protocol"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// NewService returns the gRPC service that [Serve] offers, for a server of one's own.
func NewService(passes ...Pass) pb.PluginServiceServer { return &service{passes: passes} }

type service struct {
	pb.UnimplementedPluginServiceServer
	passes []Pass
}

func (s *service) Describe(context.Context, *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	reply := &pb.DescribeResponse{}
	for _, p := range s.passes {
		if (p.Scop == nil) == (p.Func == nil) {
			return nil, fmt.Errorf("the pass %s needs either Scop or Func", p.Name)
		}
		reply.Passes = append(reply.Passes, p.describe())
	}
	return reply, nil
}

func (p Pass) describe() *pb.Pass {
	m := &pb.Pass{
		Name: p.Name, Doc: p.Doc, Requires: p.Requires, DefaultAfter: p.DefaultAfter, Trusted: p.Trusted,
		Produces: pb.Pass_PRODUCT_FUNCTION,
	}
	if p.Scop != nil {
		m.Produces, m.Requires = pb.Pass_PRODUCT_MODELS, append([]string{"scopinfo"}, p.Requires...)
	}
	if p.ReadOnly {
		m.Produces = pb.Pass_PRODUCT_REMARKS
	}
	for _, option := range p.Options {
		m.Options = append(m.Options, option.description)
	}
	return m
}

func (s *service) Run(ctx context.Context, request *pb.RunRequest) (*pb.RunResponse, error) {
	i := slices.IndexFunc(s.passes, func(p Pass) bool { return p.Name == request.GetPassName() })
	if i < 0 {
		return nil, fmt.Errorf("there is no pass %q", request.GetPassName())
	}
	unit, pass := request.GetUnit(), s.passes[i]
	var err error
	if pass.Func != nil {
		err = guard(func() error { return pass.Func(&Func{Unit: unit, Options: request.GetOptions()}) })
	} else {
		err = pass.runOnScops(ctx, request)
		unit.Function, unit.Lines = nil, nil
	}
	unit.Module = nil
	return &pb.RunResponse{Unit: unit}, err
}

// runOnScops leaves out of the unit each SCoP on which the pass fails.
func (p Pass) runOnScops(ctx context.Context, request *pb.RunRequest) error {
	// The connection is made by the first call, if there is one.
	conn, err := grpc.NewClient(request.GetHostAddress(), append(protocol.DialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		return err
	}
	defer conn.Close()
	unit := request.GetUnit()
	unit.Scops = slices.DeleteFunc(unit.Scops, func(m *pb.Scop) bool {
		s := &Scop{Scop: m, Unit: unit, Options: request.GetOptions(), ctx: ctx, host: pb.NewHostServiceClient(conn), run: request.GetRunId()}
		remarks := len(unit.Remarks)
		err := guard(func() error { return p.Scop(s) })
		if err != nil {
			unit.Remarks = unit.Remarks[:remarks]
			unit.Failures = append(unit.Failures, &pb.Failure{Location: m.GetLocation(), Message: err.Error()})
		}
		return err != nil
	})
	return nil
}

// guard turns a panic into an error. It also strips errors of any gRPC status, which polly-go
// would take for a fault of the connection.
func guard(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
		if err != nil {
			err = errors.New(strings.ToValidUTF8(err.Error(), "?"))
		}
	}()
	return work()
}
