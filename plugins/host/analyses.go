package host

import (
	"fmt"
	"math"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// dependences returns the memory-based dependences between different instances.
func dependences(a *isl.Arena, s *scop.Scop) []*pb.Dependence {
	var found []*pb.Dependence
	context := s.Context(a)
	touches := dataflow.Touches(a, s, dataflow.Runs(a, s))
	for _, from := range touches {
		for _, to := range touches {
			if !from.MayConflict(to) {
				continue
			}
			pairs := from.SameCell(to).Intersect(from.Before(to.Run)) // { From[] -> To[] }
			possible := pairs.IntersectParams(context)
			if possible.IsEmpty() {
				continue
			}
			found = append(found, &pb.Dependence{
				Kind: dependenceKind(from.Access, to.Access), Source: wire.EncodeRef(from.Ref), Sink: wire.EncodeRef(to.Ref),
				Array: from.Array.Name, Pairs: string(pairs.Coalesce().Text()), Distances: distances(pairs, from.Run, to.Run, context),
			})
		}
	}
	return found
}

func dependenceKind(from, to *scop.Access) pb.Dependence_Kind {
	switch {
	case !to.IsWrite():
		return pb.Dependence_KIND_READ_AFTER_WRITE
	case !from.IsWrite():
		return pb.Dependence_KIND_WRITE_AFTER_READ
	}
	return pb.Dependence_KIND_WRITE_AFTER_WRITE
}

func distances(pairs isl.Map, from, to *dataflow.Run, context isl.Set) []*pb.Distance {
	shared := from.SharedLoops(to.Placed)
	deltas := pairs.IntersectParams(context).ApplyDomain(from.Prefix(shared)).ApplyRange(to.Prefix(shared)).Deltas()
	bound := func(v isl.Val) *int64 {
		if n, finite := v.Int64(); finite {
			return &n
		}
		return nil
	}
	ranges := make([]*pb.Distance, shared)
	for d := range ranges {
		ranges[d] = &pb.Distance{Min: bound(deltas.DimMinVal(d)), Max: bound(deltas.DimMaxVal(d))}
	}
	return ranges
}

// countQuota bounds the count of one domain, whose cost grows with all its extents but one.
const countQuota = 500_000

func countInstances(a *isl.Arena, s *scop.Scop, values map[string]int64) ([]*pb.InstanceCount, error) {
	var counts []*pb.InstanceCount
	for _, st := range s.Stmts {
		domain := a.Set(st.Domain).DropUnusedParams()
		params := domain.Dim(isl.Param)
		for p := range params {
			value, given := values[domain.DimName(isl.Param, p)]
			if !given {
				return nil, fmt.Errorf("the parameter %s has no value", domain.DimName(isl.Param, p))
			}
			domain = domain.FixVal(isl.Param, p, a.Int(value))
		}
		counts = append(counts, count(a, domain.ProjectOut(isl.Param, 0, params)))
	}
	return counts, nil
}

// count returns the size of a set without parameters.
func count(a *isl.Arena, set isl.Set) *pb.InstanceCount {
	if set.IsEmpty() {
		return &pb.InstanceCount{Exact: true}
	}
	box, size := set.Space().UniverseSet(), a.Int(1)
	for d := range set.Dim(isl.Out) {
		low, high := set.DimMinVal(d), set.DimMaxVal(d)
		if !low.IsInt() || !high.IsInt() {
			return &pb.InstanceCount{Instances: math.Inf(1), Exact: true}
		}
		box, size = box.LowerBoundVal(isl.Out, d, low).UpperBoundVal(isl.Out, d, high), size.Mul(high.Sub(low).Add(a.Int(1)))
	}
	exact := box.IsSubset(set) || a.Try(countQuota, func() { size = set.CountVal() })
	return &pb.InstanceCount{Instances: size.Float(), Exact: exact}
}
