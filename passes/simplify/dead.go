package simplify

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// liveness grows, from the final values backward, what must stay. It is closed over whole
// statement instances, so no instruction that stays is left to compute on garbage.
type liveness struct {
	*simplifier
	writes    map[*scop.Access]bool
	instances map[*scop.Stmt]isl.Set
	// whole marks the statements of which all instances stay.
	whole   map[*scop.Stmt]bool
	pending []*scop.Stmt
}

// removeUnobserved removes the writes and instances on which no final value depends, even where
// they feed each other.
func (s *simplifier) removeUnobserved() {
	live := s.findLive()
	for _, st := range s.Scop.Stmts {
		instances, observed := live.instances[st]
		if !observed {
			for _, access := range st.Accesses {
				if access.IsWrite() {
					s.count(s.deadWrite(access), 1)
				}
			}
			s.Scop.RemoveStmt(st)
			s.count(emptyStatements, 1)
			continue
		}
		for _, access := range slices.Clone(st.Accesses) {
			if access.IsWrite() && access.Exact && !live.writes[access] {
				st.Remove(access.Instr)
				s.count(s.deadWrite(access), 1)
			}
		}
		if !live.whole[st] {
			st.Domain = instances.Text()
			s.count(deadInstances, 1)
		}
	}
}

// deadWrite says how to count a write that nothing sees.
func (s *simplifier) deadWrite(write *scop.Access) edit {
	if slices.ContainsFunc(s.Of(write), func(t *dataflow.Touch) bool { return t.Array.LiveOut }) {
		return overwrittenWrites
	}
	return deadAccesses
}

func (s *simplifier) findLive() *liveness {
	l := &liveness{simplifier: s, writes: map[*scop.Access]bool{}, instances: map[*scop.Stmt]isl.Set{}, whole: map[*scop.Stmt]bool{}}
	for _, st := range s.Scop.Stmts {
		if st.HasLoop() {
			l.keep(st, s.Domain(st))
		}
	}
	for _, array := range s.Scop.Arrays {
		if s.takenAsSeen(array) {
			for _, write := range s.Writes(array) {
				l.writes[write.Access], l.whole[write.Stmt], l.instances[write.Stmt] = true, true, s.Domain(write.Stmt)
				l.revisit(write.Stmt)
			}
		} else if array.LiveOut {
			for _, last := range s.Final(array).Sources {
				l.observe(last.Write, last.From.Range())
			}
		}
	}
	for len(l.pending) > 0 {
		st := l.pending[0]
		l.pending = l.pending[1:]
		l.followReads(st)
	}
	return l
}

func (s *simplifier) takenAsSeen(array *scop.Array) bool {
	return s.quick && array.LiveOut && array.Class == scop.Original
}

func (l *liveness) followReads(st *scop.Stmt) {
	var roots []*ir.Instr
	for _, access := range st.Accesses {
		if l.writes[access] || access.IsWrite() && !access.Exact {
			roots = append(roots, access.Instr)
		}
	}
	needed := st.Needed(roots...)
	for _, read := range st.Accesses {
		if read.IsWrite() || !needed[read.Instr] {
			continue
		}
		for _, t := range l.Of(read) {
			if !slices.ContainsFunc(l.Writes(t.Array), l.mayGrow) {
				continue
			}
			for _, source := range l.Flow(t).Sources {
				if l.mayGrow(source.Write) {
					l.observe(source.Write, l.instances[st].Apply(source.From))
				}
			}
		}
	}
}

func (l *liveness) mayGrow(write *dataflow.Touch) bool {
	return !l.writes[write.Access] || !l.whole[write.Stmt]
}

func (l *liveness) observe(write *dataflow.Touch, instances isl.Set) {
	if instances.IsEmpty() {
		return
	}
	if !l.writes[write.Access] {
		l.writes[write.Access] = true
		l.revisit(write.Stmt)
	}
	l.keep(write.Stmt, instances)
}

// keep adds instances to those of st that stay. It widens them to their affine hull, which keeps
// domains simple and can grow only a few times.
func (l *liveness) keep(st *scop.Stmt, instances isl.Set) {
	if l.whole[st] {
		return
	}
	if old, known := l.instances[st]; known {
		if instances.IsSubset(old) {
			return
		}
		instances = instances.Union(old)
	}
	domain := l.Domain(st)
	instances = domain.Intersect(instances.AffineHull().ToSet().RemoveDivs())
	if l.whole[st] = l.startsScalars(st) || l.Covers(instances, domain); l.whole[st] {
		instances = domain
	}
	l.instances[st] = instances
	l.revisit(st)
}

// startsScalars reports whether st only sets scalars. Such statements stay whole, so that the
// start values of a guarded loop can later become one statement.
func (s *simplifier) startsScalars(st *scop.Stmt) bool {
	return !slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return !a.IsWrite() || !s.isScalar(a) })
}

func (s *simplifier) isScalar(access *scop.Access) bool {
	return slices.ContainsFunc(s.Of(access), func(t *dataflow.Touch) bool { return t.Array.Class == scop.Register })
}

func (l *liveness) revisit(st *scop.Stmt) {
	if !slices.Contains(l.pending, st) {
		l.pending = append(l.pending, st)
	}
}

// removeOverwritten removes the instances of array writes that no read sees, where what is left is
// no harder to schedule. Then it drops the instances of statements that no longer write.
func (s *simplifier) removeOverwritten() {
	seen := s.seenInstances()
	for _, st := range s.Scop.Stmts {
		domain := s.Domain(st)
		writing := domain.Space().EmptySet()
		for _, access := range st.Accesses {
			if !access.IsWrite() {
				continue
			}
			instances := s.instances(st, access)
			if !access.Exact {
				instances = domain
			} else if rest, partly := seen[access]; partly && s.isWorthCutting(st, rest, instances) {
				s.restrict(st, access, rest)
				s.count(overwrittenWrites, 1)
				instances = rest
			}
			writing = writing.Union(instances)
		}
		if !st.HasLoop() && !s.Covers(writing, domain) {
			s.shrink(st, writing.Coalesce())
		}
	}
}

func (s *simplifier) shrink(st *scop.Stmt, domain isl.Set) {
	st.Domain = domain.Text()
	for _, access := range st.Accesses {
		if access.Exact && access.IsWrite() {
			s.restrict(st, access, domain)
		}
	}
	s.count(deadInstances, 1)
}

// isWorthCutting reports whether a write of st is better off with only part of its instances.
func (s *simplifier) isWorthCutting(st *scop.Stmt, part, whole isl.Set) bool {
	if part.NBasicSet() > whole.Coalesce().NBasicSet() || !part.RemoveDivs().Intersect(whole).IsSubset(part) {
		return false
	}
	// Beside other writes it needs a test in the loop, which a mere edge of the domain does not repay.
	return len(st.Effects()) == 1 || s.Covers(whole.Subtract(part).AffineHull().ToSet(), whole)
}

// seenInstances returns, for the array writes that are partly dead, the instances that are not.
func (s *simplifier) seenInstances() map[*scop.Access]isl.Set {
	seen := map[*scop.Access]isl.Set{}
	for _, st := range s.Scop.Stmts {
		for _, write := range st.Accesses {
			touches := s.Of(write)
			if !write.IsWrite() || !write.Exact || len(touches) != 1 || s.isScalar(write) ||
				s.takenAsSeen(touches[0].Array) || s.isShadowed(touches[0].Array) {
				continue
			}
			if unseen, dead := s.unseen(touches[0]); dead {
				seen[write] = touches[0].Cells.Domain().Subtract(unseen).Coalesce()
			}
		}
	}
	return seen
}

// isShadowed reports whether a scalar carries values that are also stored to array. Its stores
// then look dead, but optree needs them to replace the scalar.
func (s *simplifier) isShadowed(array *scop.Array) bool {
	return slices.ContainsFunc(s.Writes(array), func(t *dataflow.Touch) bool {
		value := t.Access.TryGetValueStored()
		_, computed := value.(*ir.Instr)
		return computed && slices.ContainsFunc(t.Stmt.Accesses, func(a *scop.Access) bool {
			return a.IsWrite() && a.Exact && a.Instr.Args[0] == value && s.isScalar(a)
		})
	})
}

// unseen returns the instances of write that neither a read nor later code sees, if there are any.
func (s *simplifier) unseen(write *dataflow.Touch) (isl.Set, bool) {
	unseen := write.Cells.Domain()
	subtract := func(flow *dataflow.Flow) bool {
		for _, source := range flow.Sources {
			if source.Write == write {
				unseen = unseen.Subtract(source.From.Range())
				return s.Never(unseen)
			}
		}
		return false
	}
	if write.Array.LiveOut && subtract(s.Final(write.Array)) {
		return unseen, false
	}
	// A read of the same cell in the same statement is the likeliest to see them all.
	reads := s.Reads(write.Array)
	if i := slices.IndexFunc(reads, func(r *dataflow.Touch) bool { return r.Access.Latest == write.Access.Latest }); i > 0 {
		reads[0], reads[i] = reads[i], reads[0]
	}
	return unseen, !slices.ContainsFunc(reads, func(read *dataflow.Touch) bool { return subtract(s.Flow(read)) })
}
