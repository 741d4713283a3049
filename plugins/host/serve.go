package host

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/protocol"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// Serve makes this process a plugin with the given passes, until its host ends it.
func Serve(passes []*pipeline.Pass) {
	// Nothing lives from one call to the next, so the default would collect every few calls.
	debug.SetGCPercent(400)
	protocol.Serve(&builtins{passes: passes})
}

type builtins struct {
	pb.UnimplementedPluginServiceServer
	passes []*pipeline.Pass
}

func (b *builtins) Describe(context.Context, *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	reply := &pb.DescribeResponse{}
	for _, p := range b.passes {
		m := &pb.Pass{Name: p.Name, Doc: p.Doc, Requires: p.Requires, FollowedBy: p.FollowedBy, Trusted: p.Trusted, Produces: productOf(p)}
		for _, o := range p.Options {
			m.Options = append(m.Options, &pb.Option{Name: o.Name, Doc: o.Doc, Type: typeOf(o), DefaultValue: o.Default})
		}
		reply.Passes = append(reply.Passes, m)
	}
	return reply, nil
}

func productOf(p *pipeline.Pass) pb.Pass_Product {
	switch {
	case p.ReplacesIR:
		return pb.Pass_PRODUCT_FUNCTION
	case p.RunScop != nil && p.Name != codegenPass:
		return pb.Pass_PRODUCT_MODELS
	}
	return pb.Pass_PRODUCT_UNIT
}

func typeOf(o pipeline.Option) pb.Option_Type {
	switch {
	case o.Text:
		return pb.Option_TYPE_TEXT
	case o.Default == "true" || o.Default == "false":
		return pb.Option_TYPE_SWITCH
	}
	return pb.Option_TYPE_NUMBER
}

func (b *builtins) Run(ctx context.Context, request *pb.RunRequest) (*pb.RunResponse, error) {
	i := slices.IndexFunc(b.passes, func(p *pipeline.Pass) bool { return p.Name == request.GetPassName() })
	if i < 0 {
		return nil, fmt.Errorf("there is no pass %q", request.GetPassName())
	}
	pass, options, err := configure(b.passes[i], request.GetOptions())
	if err != nil {
		return nil, err
	}
	u, err := wire.DecodeUnit(request.GetUnit())
	if err != nil {
		return nil, err
	}
	if err := pass.Apply(ctx, u, options); err != nil {
		return nil, err
	}
	if pass.Name == codegenPass {
		// They describe code that may be gone.
		u.Detections, u.Scops = nil, nil
	}
	reply := wire.EncodeUnit(u)
	reply.Module = nil
	if bytes.Equal(reply.GetFunction(), request.GetUnit().GetFunction()) {
		reply.Function, reply.Lines = nil, nil
	}
	return &pb.RunResponse{Unit: reply}, nil
}

func configure(p *pipeline.Pass, texts map[string]string) (*pipeline.Pass, pipeline.Options, error) {
	options := pipeline.Options{}
	for _, o := range p.Options {
		switch text := texts[o.Name]; {
		case o.Text:
		case text == "true":
			options[o.Name] = 1
		case text == "false":
			options[o.Name] = 0
		default:
			n, err := strconv.ParseInt(text, 10, 64)
			if err != nil {
				return nil, nil, fmt.Errorf("the option %s: %w", o.Name, err)
			}
			options[o.Name] = n
		}
	}
	if p.Bind != nil {
		p = p.Bind(texts)
	}
	return p, options, nil
}
