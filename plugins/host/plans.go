package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/internal/scop/search"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// maxPlans bounds the searches of one request.
const maxPlans = 32

func (s *services) Plans(_ context.Context, r *pb.PlansRequest) (*pb.PlansResponse, error) {
	count := int(r.GetCount())
	if count < 1 || count > maxPlans {
		return nil, fmt.Errorf("ask for 1 to %d plans, not %d", maxPlans, count)
	}
	reply := &pb.PlansResponse{}
	return reply, s.withSearcher(r, func(searcher *search.Searcher, _ *subject) error {
		plans := slices.Collect(searcher.Alternatives(count))
		slices.SortStableFunc(plans[1:], func(x, y *search.Schedule) int { return cmp.Compare(x.Cycles(), y.Cycles()) })
		for _, found := range plans {
			reply.Plans = append(reply.Plans, priced(found))
		}
		return nil
	})
}

func (s *services) Follow(_ context.Context, r *pb.FollowRequest) (*pb.FollowResponse, error) {
	plans, err := moves.Parse(r.GetPlan())
	if err != nil {
		return nil, err
	} else if len(plans) != 1 {
		return nil, errors.New("the text must hold one plan")
	}
	reply := &pb.FollowResponse{}
	return reply, s.withSearcher(r, func(searcher *search.Searcher, on *subject) error {
		followed, err := searcher.Apply(plans[0])
		if err != nil {
			return err
		}
		model := on.model
		if !plans[0].Keep {
			model = followed.Model()
			followed.AddTests(model)
		}
		reply.Plan, reply.Scop = priced(followed), wire.NewEncoder(on.unit.Module, on.unit.Func).Scop(model)
		return nil
	})
}

// withSearcher runs work on the search for the model of a request.
func (s *services) withSearcher(r request, work func(*search.Searcher, *subject) error) error {
	return s.with(r, func(a *isl.Arena, on *subject) error {
		searcher, err := search.New(a, on.model, on.unit.SearchOptions())
		if err != nil {
			return err
		}
		return work(searcher, on)
	})
}

func priced(s *search.Schedule) *pb.Plan {
	return &pb.Plan{Text: wire.Text(s.Plan.String()), Cycles: s.Cycles(), Gain: s.Gain()}
}
