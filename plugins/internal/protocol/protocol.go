// Package protocol holds what both ends of a plugin connection must agree on. It needs no cgo.
package protocol

import (
	"context"
	"math"
	"os"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// Version is that of the protobuf package.
const Version = 1

// Name is the key of the one entry of [Set].
const Name = "passes"

// maxMessageBytes is protobuf's own limit. gRPC's default would stop at a function of 4 MiB.
const maxMessageBytes = math.MaxInt32

// Handshake tells a plugin that polly-go started it.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "POLLY_GO_PLUGIN", MagicCookieValue: "passes"}
}

// Set describes the service to go-plugin. The host passes nil.
func Set(service pb.PluginServiceServer) plugin.PluginSet {
	return plugin.PluginSet{Name: &adapter{service: service}}
}

type adapter struct {
	plugin.NetRPCUnsupportedPlugin
	service pb.PluginServiceServer
}

func (a *adapter) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterPluginServiceServer(server, a.service)
	return nil
}

func (*adapter) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginServiceClient(conn), nil
}

// window is a fixed size for flow control, which spares each call the pings that would tune it.
const window = 16 << 20

// DialOptions are those of a client that takes messages of any size.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
	}
}

// NewServer returns a server for messages of any size.
func NewServer(options ...grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(maxMessageBytes),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
		grpc.NumStreamWorkers(uint32(runtime.GOMAXPROCS(0))))...)
}

// Serve offers the service to the polly-go that started this process, until that ends it.
func Serve(service pb.PluginServiceServer) {
	// go-plugin sends output through gRPC, which loses the last words before a crash.
	// By the first call it has done its redirecting, so that can be undone.
	stderr := os.Stderr
	restore := sync.OnceFunc(func() { os.Stdout, os.Stderr = stderr, stderr })
	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		restore()
		return handle(ctx, request)
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake(),
		Plugins:         Set(service),
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return NewServer(append(options, grpc.ChainUnaryInterceptor(intercept))...)
		},
	})
}
