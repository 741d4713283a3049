package host

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/sample"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// FuzzReply holds that any reply is either refused, or is something that codegen can work on.
func FuzzReply(f *testing.F) {
	sample.Run(f, func(u *pipeline.Unit) error {
		whole := wire.EncodeUnit(u)
		for product, reply := range map[pb.Pass_Product]*pb.Unit{
			pb.Pass_PRODUCT_REMARKS:  {Scops: whole.GetScops(), Remarks: []*pb.Remark{{Message: "seen"}}},
			pb.Pass_PRODUCT_MODELS:   {Scops: whole.GetScops()},
			pb.Pass_PRODUCT_FUNCTION: {Function: whole.GetFunction(), Patch: &pb.Patch{Declarations: []*pb.Symbol{{Name: "g", Text: []byte("declare void @g()")}}}},
		} {
			data, err := proto.Marshal(reply)
			if err != nil {
				return err
			}
			f.Add(uint8(product-1), data)
		}
		return nil
	})
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		reply, product := &pb.Unit{}, pb.Pass_Product(kind%3+1)
		if proto.Unmarshal(data, reply) != nil {
			return
		}
		reply.Failures = nil
		sample.RequireNoCrash(t, sample.Run(t, func(u *pipeline.Unit) error {
			err := accept(u, product, wire.EncodeUnit(u), reply)
			if product == pb.Pass_PRODUCT_FUNCTION {
				u.Scops = nil
			}
			return err
		}))
	})
}
