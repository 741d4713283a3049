package spmd

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// findRoutes reports whether each access of the inner loops has a route, which is the same in all kinds of row.
func (f *waveFinder) findRoutes() bool {
	for _, st := range f.Rows[0] {
		f.Routes = append(f.Routes, make([]Route, len(st.Accesses)))
	}
	// Twins name their scalars differently, but in the same pattern.
	partners := map[[2]int]*scop.Array{}
	updates := dataflow.Updates(f.Arena, f.Scop)
	for stmt, st := range f.Rows[0] {
		for access := range st.Accesses {
			twins := f.twinsOf(stmt, access)
			if twins == nil {
				return false
			}
			route := &f.Routes[stmt][access]
			switch operator := f.extremeOf(twins, updates); {
			case slices.ContainsFunc(twins, func(t *dataflow.Touch) bool { return f.own(t.Array) }):
				if route.Via = Own; !f.pairUp(twins, partners) {
					return false
				}
			case operator != "":
				route.Via, route.Operator = Extreme, operator
			case slices.ContainsFunc(twins, func(t *dataflow.Touch) bool { return t.Array.Private > f.depth }), !f.follow(twins, route):
				return false
			}
		}
	}
	for stmt, routes := range f.Routes {
		for access, route := range routes {
			if twins := f.twinsOf(stmt, access); route.Via == Memory && twins[0].Access.Instr.Call == nil && slices.ContainsFunc(twins[1:], func(t *dataflow.Touch) bool {
				return t.Array != twins[0].Array || t.Array.Rows != nil
			}) {
				return false
			}
		}
	}
	return true
}

// twinsOf returns the touch of an access in each kind of row, or nil unless there is just one, for all instances.
func (f *waveFinder) twinsOf(stmt, access int) (twins []*dataflow.Touch) {
	for _, runs := range f.inner {
		run := runs[stmt]
		touches := slices.DeleteFunc(f.Of(run.Stmt.Accesses[access]), func(t *dataflow.Touch) bool { return t.Run != run })
		if len(touches) != 1 || !f.Covers(touches[0].Cells.Domain(), run.Times.Domain()) {
			return nil
		}
		twins = append(twins, touches[0])
	}
	return twins
}

// pairUp reports whether the scalars of some twins go together here as they do elsewhere. Partners has them by kind of
// row, and by the number of the first one's array.
func (f *waveFinder) pairUp(twins []*dataflow.Touch, partners map[[2]int]*scop.Array) bool {
	for kind, t := range twins {
		key := [2]int{kind, slices.Index(f.Scop.Arrays, twins[0].Array)}
		for other, array := range partners {
			if other[0] == kind && (other == key) != (array == t.Array) {
				return false
			}
		}
		if partners[key] = t.Array; !f.own(t.Array) || t.Array.Private != twins[0].Array.Private {
			return false
		}
	}
	return true
}

// extremeOf returns the operator if some twins do nothing but lower or raise one number that nothing else in the loop uses.
func (f *waveFinder) extremeOf(twins []*dataflow.Touch, updates dataflow.UpdateList) dataflow.Operator {
	t := twins[0]
	if !IsExtreme(updates, t.Access) {
		return ""
	}
	cells, count := t.Prefix(f.depth).Reverse().ApplyRange(t.Cells), 0
	for _, other := range f.touches {
		if other.Array == t.Array {
			cells, count = cells.Union(other.Prefix(f.depth).Reverse().ApplyRange(other.Cells)), count+1
		}
	}
	if count != 2*len(twins) || !cells.IsSingleValued() || slices.ContainsFunc(twins, func(twin *dataflow.Touch) bool { return twin.Array != t.Array }) {
		return ""
	}
	return updates.Of(t.Access).Operator
}

// IsExtreme reports whether an access belongs to an update that keeps the least or the greatest, in any order.
func IsExtreme(updates dataflow.UpdateList, access *scop.Access) bool {
	r := updates.Of(access)
	return r != nil && r.Store.Mode == scop.MustWrite && r.Reorderable &&
		slices.Contains([]dataflow.Operator{"smin", "smax", "umin", "umax", "minnum", "maxnum"}, r.Operator)
}

// follow finds the write of an inner loop that comes last before some twins touch their cells. It reports false unless
// there is none, or always the same one at the same distance.
func (f *waveFinder) follow(twins []*dataflow.Touch, route *Route) bool {
	var found *Route
	// fed has for each twin the instances that follow such a write.
	fed := make([]isl.Set, len(twins))
	for kind, t := range twins {
		writes := slices.DeleteFunc(slices.Clone(f.touches), func(w *dataflow.Touch) bool { return w.Array != t.Array || !w.Access.IsWrite() })
		fed[kind] = t.Cells.Domain().Space().EmptySet()
		others := fed[kind]
		for _, source := range f.FlowAmong(t, writes).Sources {
			pairs := source.From.Intersect(t.Together(source.Write.Run, f.depth)).IntersectParams(f.Context)
			_, stmt := f.place(source.Write)
			if stmt < 0 || pairs.IsEmpty() {
				others = others.Union(pairs.Domain())
				continue
			}
			rows, columns, uniform := onlyPoint(f.distances(source.Write, t, pairs.Reverse()))
			next := Route{Via: Passed, Stmt: stmt, Access: source.Write.Ref.Access, Rows: rows, Columns: columns}
			if !uniform || !f.Kills(source.Write) || !source.Write.Access.Exact || !t.Access.Exact || found != nil && *found != next {
				return false
			}
			found, fed[kind] = &next, fed[kind].Union(pairs.Domain())
		}
		fed[kind] = fed[kind].Subtract(others)
	}
	if found == nil {
		return true
	}
	if !f.alwaysFeeds(*found, twins, fed) {
		return false
	}
	if !twins[0].Access.IsWrite() {
		*route = *found
		return true
	}
	earlier := &f.Routes[found.Stmt][found.Access]
	fresh := earlier.Via == Memory
	*earlier = Route{Via: Overwritten, Rows: found.Rows, Columns: found.Columns}
	return fresh && f.Kills(twins[0])
}

// alwaysFeeds reports whether fed has each instance of the twins for which the inner loops have one at the route's distance.
func (f *waveFinder) alwaysFeeds(route Route, twins []*dataflow.Touch, fed []isl.Set) bool {
	for _, runs := range f.inner {
		times := runs[0].Times.Range()
		next := times.Apply(moved(times.Space(), f.depth, route.Rows, route.Columns))
		for kind, t := range twins {
			if !f.Covers(fed[kind], next.Apply(t.Times.Reverse())) {
				return false
			}
		}
	}
	return true
}

// onlyPoint returns the one distance in a set, if it is within reach.
func onlyPoint(distances isl.Set) (rows, columns int64, ok bool) {
	var point [2]int64
	for d := range point {
		low, bounded := distances.DimMinVal(d).Int64()
		if point[d] = low; !bounded || !distances.DimMaxVal(d).EQ(distances.DimMinVal(d)) || max(low, -low) > maxReach {
			return 0, 0, false
		}
	}
	return point[0], point[1], true
}
