package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

const (
	// minSharedWork is the number of statement instances that repay waking the threads.
	minSharedWork = 1 << 15
	// minThreadedWork is that number for the whole nest. After a loop the threads spin for up to
	// 200 ms, so a program that calls a short nest now and then would keep all cores busy.
	minThreadedWork = 1 << 20
	// chunksPerThread evens out triangular loops and busy cores.
	chunksPerThread = 8
)

// A worker is a function that several threads run to share the iterations of one loop.
type worker struct {
	parent *generator
	// depth is that of the shared loop.
	depth int
	// number tells the threads apart, from 0.
	number emit.Int
}

// owns reports whether each thread has its own copy of array.
func (w *worker) owns(array *scop.Array) bool { return array.Private > w.depth }

// perThread reports whether array is private to a loop that threads share.
func (l *lowering) perThread(array *scop.Array) bool {
	for n := range nest.Walk(l.loops...) {
		if n.Loop != nil && n.Loop.Marks.Threads && array.Private > n.Loop.Depth && l.canShare(n) &&
			touches(n, func(a *scop.Array) bool { return a == array }) {
			return true
		}
	}
	return false
}

// canShare reports whether threads can run n as the caller would. They cannot if it looks for a variable
// that each thread has its own of, or calls a function that might.
func (l *lowering) canShare(n *nest.Node) bool {
	return l.target.Threads && !runsAny([]*nest.Node{n}, func(in *ir.Instr) bool {
		return in.Call != nil && (effect.Of(l.module, in) == effect.ReadsAll || strings.HasPrefix(in.Callee(), "llvm.threadlocal"))
	})
}

// runsAny reports whether a statement under nodes has an instruction that passes test.
func runsAny(nodes []*nest.Node, test func(*ir.Instr) bool) bool {
	return slices.ContainsFunc(nest.Sites(nodes...), func(s *nest.Site) bool {
		return slices.ContainsFunc(slices.Collect(s.Stmt.Body.Instrs), test)
	})
}

// maxThreads also starts the runtime, which may set errno.
func (r *region) maxThreads(b *emit.Builder) (threads emit.Int) {
	r.keepErrno(b, func() { threads = b.Integer(b.External("omp_get_max_threads", ir.IntType(32)), false) })
	return threads
}

// share runs the iterations of n on the threads of the OpenMP runtime, through the entry point
// that libgomp and libomp both have. Each thread takes the next chunk when it is free.
func (g *generator) share(n *nest.Node, at place, first, last emit.Int) {
	g.patch.Allocates, g.patch.Synchronizes = true, true
	i32, i64 := ir.IntType(32), ir.IntType(64)
	threads := g.Value(g.maxThreads(g.Builder))
	unit := ir.IntConst(i64, int64(n.Loop.Marks.Lanes())*n.Loop.Step)
	units := g.Binary(ir.SDiv, g.Value(g.Max(g.Difference(last, first), emit.Number(0))), unit)
	perChunk := g.Binary(ir.SDiv, units, g.Binary(ir.Mul, threads, ir.IntConst(i64, chunksPerThread)))
	chunk := g.Binary(ir.Mul, g.Binary(ir.Add, perChunk, ir.IntConst(i64, 1)), unit)
	next := g.Slot(i64)
	g.Store(g.Value(first), next, 0)
	modes := readFloatModes(g.Builder, g.platform.Arch)
	var failure ir.Value
	if runsAny([]*nest.Node{n}, func(in *ir.Instr) bool { return effect.Of(g.module, in) == effect.Errno }) {
		failure = g.Slot(i32)
		g.Store(ir.Zero(i32), failure, 0)
	}

	g.workers++
	w := g.newFunction(suffixed(g.fn.Name, ".worker"+strconv.Itoa(g.workers)), ir.VoidType())
	w.Rename("pg.w")
	shared := addParam(w.Func, g.module.PointerTo(ir.IntType(8)))
	// A thread that runs the loop alone is number 0, whatever team it belongs to.
	team := g.And(g.Compare("sgt", units, ir.Zero(i64)), g.Test("sge", g.work([]*nest.Node{n}, at.names), emit.Number(minSharedWork)))
	if !g.settings.ParallelForce {
		team = g.And(team, g.Test("sge", g.work(g.loops, g.frame.names), emit.Number(minThreadedWork)))
	}
	number := w.Choose(team, func() ir.Value { return w.External("omp_get_thread_num", i32) }, func() ir.Value { return ir.Zero(i32) })
	w.worker = &worker{parent: g, depth: n.Loop.Depth, number: w.Integer(number, false)}
	own := readFloatModes(w.Builder, g.platform.Arch)
	modes.adopt(w.Builder)
	w.collectErrno(failure, func() { w.takeChunks(n, at, next, chunk, first, last) })
	own.adopt(w.Builder)
	w.Return()
	data := g.capture(w, shared)
	promote.Slots(w.Func)

	g.If(team, func() {
		g.keepErrno(g.Builder, func() {
			g.External("GOMP_parallel", ir.VoidType(), g.Address(w.Func), data, ir.Zero(i32), ir.Zero(i32))
		})
	}, func() { g.Call(w.Func, data) })
	if failure != nil {
		code := g.Load(i32, failure, 0)
		g.If(g.Compare("ne", code, ir.Zero(i32)), func() { g.Store(code, g.errno(g.Builder), 0) }, nil)
	}
}

// collectErrno runs body, and moves what that puts into errno to failure, unless failure is nil.
// Calls in a parallel loop can all set just one value.
func (g *generator) collectErrno(failure ir.Value, body func()) {
	if failure == nil {
		body()
		return
	}
	i32 := ir.IntType(32)
	g.keepErrno(g.Builder, func() {
		errno := g.errno(g.Builder)
		g.Store(ir.Zero(i32), errno, 0)
		body()
		code := g.Load(i32, errno, 0)
		g.If(g.Compare("ne", code, ir.Zero(i32)), func() { emit.Relaxed(g.Store(code, failure, 4)) }, nil)
	})
}

// takeChunks runs chunks of n until the counter in next has passed last.
func (g *generator) takeChunks(n *nest.Node, at place, next, chunk ir.Value, first, last emit.Int) {
	take, run, done := g.NewBlock("take"), g.NewBlock("chunk"), g.NewBlock("done")
	g.Jump(take)
	g.Enter(take)
	start := g.FetchAdd(next, chunk)
	g.Branch(g.Compare("sle", start, g.Value(last)), run, done)
	g.Enter(run)
	g.Scoped(func() {
		end := g.Binary(ir.Add, start, g.Binary(ir.Sub, chunk, ir.IntConst(chunk.Type(), 1)))
		end = g.Select(g.Compare("slt", end, g.Value(last)), end, g.Value(last))
		g.iterate(n, at, emit.Within(start, first, last), emit.Within(end, first, last))
	})
	g.Jump(take)
	g.Enter(done)
}

// work estimates the statement instances of nodes, as if each loop were at its middle iteration.
func (g *generator) work(nodes []*nest.Node, names emit.Names) emit.Int {
	capped := func(x emit.Int) emit.Int {
		return emit.Within(g.Resize(g.Value(g.Min(x, emit.Number(minThreadedWork))), ir.IntType(64)), emit.Number(minThreadedWork))
	}
	total := emit.Number(0)
	for _, n := range nodes {
		part := emit.Number(1)
		if n.Loop != nil {
			first, last := g.Eval(n.Loop.First, names), g.Eval(n.Loop.Last, names)
			trips, _ := g.Divide(g.Max(g.Difference(last, first), emit.Number(0)), emit.Number(n.Loop.Step), true)
			middle, _ := g.Divide(g.Sum(first, last), emit.Number(2), true)
			inner := place{names: names}.bind(n.Loop.Iterator, middle).names
			part = g.Product(capped(g.Sum(trips, emit.Number(1))), g.work(n.Body, inner))
		} else if n.If != nil {
			part = g.work(slices.Concat(n.Body, n.Else), names)
		}
		total = capped(g.Sum(total, part))
	}
	return total
}

// capture passes the values of g that the worker uses through a struct, and returns its address.
func (g *generator) capture(w *generator, shared *ir.Param) ir.Value {
	local := map[ir.Value]bool{shared: true}
	for in := range w.Func.Instrs {
		local[in] = true
	}
	var captured []ir.Value
	var types []*ir.Type
	var uses []*ir.Value
	for in := range w.Func.Instrs {
		for operand := range in.Operands {
			v := *operand
			_, isInstr := v.(*ir.Instr)
			_, isParam := v.(*ir.Param)
			// The name of a thread-local variable means another one in each thread.
			if local[v] || !isInstr && !isParam && !g.mentions(v, "thread_local") {
				continue
			}
			if uses = append(uses, operand); !slices.Contains(captured, v) {
				captured, types = append(captured, v), append(types, v.Type())
			}
		}
	}
	record := ir.StructType(types...)
	data := g.Slot(record)
	entry := w.Func.Blocks[0]
	rest := entry.Instrs
	entry.Instrs, w.Block = nil, entry
	loaded := map[ir.Value]ir.Value{}
	for i, v := range captured {
		offset := emit.Number(g.module.Layout.FieldOffset(record, i))
		g.Store(v, g.Advance(data, offset), 0)
		loaded[v] = w.Load(v.Type(), w.Advance(shared, offset), 0)
	}
	entry.Instrs = append(entry.Instrs, rest...)
	for _, operand := range uses {
		*operand = loaded[*operand]
	}
	return g.Retype(data, ir.IntType(8))
}
