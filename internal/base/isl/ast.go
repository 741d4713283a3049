package isl

/*
#include "binding.h"

static void free_build(void *build) { isl_ast_build_free(build); }

// Each statement keeps its build, so that expressions can be made for that place afterwards.
static isl_ast_node *keep_build(isl_ast_node *node, isl_ast_build *build, void *user) {
  isl_id *id = isl_id_alloc(isl_ast_build_get_ctx(build), "build", isl_ast_build_copy(build));
  return isl_ast_node_set_annotation(node, isl_id_set_free_user(id, free_build));
}

// isl folds statements that take turns in a loop into one iteration, which adds a dimension and so
// renumbers the loops inside. It leaves a loop alone if anything under it has a guard.
static isl_schedule_node *anchor(isl_schedule_node *node, void *user) {
  int depth = isl_schedule_node_get_schedule_depth(node);
  if (isl_schedule_node_get_type(node) != isl_schedule_node_sequence || depth <= 0) return node;
  isl_space *space = isl_space_set_alloc(isl_schedule_node_get_ctx(node), 0, depth);
  return isl_schedule_node_insert_guard(node, isl_set_universe(space));
}

static isl_ast_node *generate(isl_set *context, isl_schedule *schedule) {
  schedule = isl_schedule_map_schedule_node_bottom_up(schedule, anchor, NULL);
  isl_ast_build *build = isl_ast_build_set_at_each_domain(isl_ast_build_from_context(context), keep_build, NULL);
  isl_ast_node *node = isl_ast_build_node_from_schedule(build, schedule);
  isl_ast_build_free(build);
  return node;
}

static isl_ast_build *kept_build(isl_ast_node *node) {
  isl_id *id = isl_ast_node_get_annotation(node);
  isl_ast_build *build = isl_ast_build_copy(isl_id_get_user(id));
  isl_id_free(id);
  return build;
}
*/
import "C"

import (
	"math/big"
	"strconv"
	"strings"
	"unsafe"
)

// An Op is the operation of an [Expr].
type Op int

// The operations. Division and remainder have a positive constant divisor.
const (
	OpInt Op = iota
	OpName
	OpAnd
	OpOr
	OpMax
	OpMin
	OpNeg
	OpAdd
	OpSub
	OpMul
	OpFloorDiv
	// OpDiv rounds toward zero: isl knows that the division is exact or the dividend not negative.
	OpDiv
	// OpRem is the remainder of OpDiv.
	OpRem
	OpSelect
	OpEQ
	OpLE
	OpLT
	OpGE
	OpGT
)

// An Expr is an expression over unbounded integers. It is plain data and outlives its arena.
type Expr struct {
	Op   Op
	Int  *big.Int
	Name string
	Args []*Expr
}

// Plus returns e + n, with n folded into a constant that e ends in.
func (e *Expr) Plus(n int64) *Expr {
	sum := big.NewInt(n)
	switch {
	case e.Op == OpInt:
		return &Expr{Int: sum.Add(sum, e.Int)}
	case e.Op == OpAdd && len(e.Args) == 2 && e.Args[1].Op == OpInt:
		sum.Add(sum, e.Args[1].Int)
		e = e.Args[0]
	case e.Op == OpSub && e.Args[1].Op == OpInt:
		sum.Sub(sum, e.Args[1].Int)
		e = e.Args[0]
	}
	switch sum.Sign() {
	case 0:
		return e
	case 1:
		return &Expr{Op: OpAdd, Args: []*Expr{e, {Int: sum}}}
	}
	return &Expr{Op: OpSub, Args: []*Expr{e, {Int: sum.Neg(sum)}}}
}

// An AST is a node of generated code: a loop, a condition, a statement, or else a block.
type AST struct {
	// For is set for a loop, If for a condition and Call for a statement.
	For  *For
	If   *Expr
	Call *Call
	// Body is what a loop repeats, a condition guards or a block holds.
	Body, Else []*AST
}

// A For runs Iterator from First up to Last.
type For struct {
	Iterator string
	// Depth is the dimension of the schedule that the loop runs over.
	Depth       int
	First, Last *Expr
	Step        int64
}

// A Call runs one instance of a statement.
type Call struct {
	Name  string
	Build Build
}

// A Build makes expressions that are valid at one place in an AST.
type Build struct {
	a *Arena
	p *C.isl_ast_build
}

func (a *Arena) build(p *C.isl_ast_build) Build {
	a.own(unsafe.Pointer(p), C.pg_ast_build)
	return Build{a, p}
}

// Build returns the place outside all loops, where the parameters lie in s.
func (s Set) Build() Build { return s.a.build(C.isl_ast_build_from_context(s.take())) }

// Schedule returns { Stmt[] -> Iterators[] } for the instances that run at b.
func (b Build) Schedule() Map { return b.a.unionMap(C.isl_ast_build_get_schedule(b.p)).ToMap() }

// Value returns f, a function of the iterators at b, as an expression.
func (b Build) Value(f PwAff) *Expr { return b.a.expr(C.isl_ast_build_expr_from_pw_aff(b.p, f.take())) }

// Test returns the condition that the iterators at b lie in s.
func (b Build) Test(s Set) *Expr { return b.a.expr(C.isl_ast_build_expr_from_set(b.p, s.take())) }

// Generate returns loops that run s for the parameters in context.
func (s Schedule) Generate(context Set) []*AST {
	// Loops over the schedule's own values keep the meaning of a step, which marks rely on.
	C.isl_options_set_ast_build_scale_strides(s.a.ctx, 0)
	// Statements that share an iteration stay in one loop, since they may share private storage there.
	C.isl_options_set_ast_build_group_coscheduled(s.a.ctx, 1)
	return s.a.ast(C.generate(context.take(), s.take()))
}

func (a *Arena) ast(p *C.isl_ast_node) []*AST {
	a.own(unsafe.Pointer(p), C.pg_ast_node)
	switch C.isl_ast_node_get_type(p) {
	case C.isl_ast_node_for:
		return []*AST{{For: a.loop(p), Body: a.ast(C.isl_ast_node_for_get_body(p))}}
	case C.isl_ast_node_if:
		node := &AST{If: a.expr(C.isl_ast_node_if_get_cond(p)), Body: a.ast(C.isl_ast_node_if_get_then_node(p))}
		if a.truth(C.isl_ast_node_if_has_else_node(p)) {
			node.Else = a.ast(C.isl_ast_node_if_get_else_node(p))
		}
		return []*AST{node}
	case C.isl_ast_node_user:
		call := C.isl_ast_node_user_get_expr(p)
		a.own(unsafe.Pointer(call), C.pg_ast_expr)
		name := a.expr(C.isl_ast_expr_op_get_arg(call, 0)).Name
		return []*AST{{Call: &Call{name, a.build(C.kept_build(p))}}}
	}
	children := C.isl_ast_node_block_get_children(p)
	defer C.isl_ast_node_list_free(children)
	var nodes []*AST
	for i := range a.size(C.isl_ast_node_list_size(children)) {
		nodes = append(nodes, a.ast(C.isl_ast_node_list_get_at(children, C.int(i)))...)
	}
	return nodes
}

// loop relies on isl's defaults: iterators are c0, c1, …, and the test has the iterator alone on its left.
func (a *Arena) loop(p *C.isl_ast_node) *For {
	test := a.expr(C.isl_ast_node_for_get_cond(p))
	loop := &For{
		Iterator: a.expr(C.isl_ast_node_for_get_iterator(p)).Name,
		First:    a.expr(C.isl_ast_node_for_get_init(p)),
		Step:     a.expr(C.isl_ast_node_for_get_inc(p)).Int.Int64(),
	}
	depth, err := strconv.Atoi(strings.TrimPrefix(loop.Iterator, "c"))
	if err != nil || test.Op != OpLE && test.Op != OpLT {
		panic("isl generated a loop of an unknown form")
	}
	loop.Depth, loop.Last = depth, test.Args[1]
	if test.Op == OpLT {
		loop.Last = loop.Last.Plus(-1)
	}
	return loop
}

func (a *Arena) expr(p *C.isl_ast_expr) *Expr {
	a.own(unsafe.Pointer(p), C.pg_ast_expr)
	switch C.isl_ast_expr_get_type(p) {
	case C.isl_ast_expr_int:
		n, _ := new(big.Int).SetString(string(a.val(C.isl_ast_expr_int_get_val(p)).Text()), 10)
		return &Expr{Op: OpInt, Int: n}
	case C.isl_ast_expr_id:
		id := C.isl_ast_expr_id_get_id(p)
		defer C.isl_id_free(id)
		return &Expr{Op: OpName, Name: C.GoString(C.isl_id_get_name(id))}
	}
	e := &Expr{Op: operation(C.isl_ast_expr_op_get_type(p))}
	for i := range a.size(C.isl_ast_expr_op_get_n_arg(p)) {
		e.Args = append(e.Args, a.expr(C.isl_ast_expr_op_get_arg(p, C.int(i))))
	}
	return e
}

// operation merges isl's short-circuit forms with the plain ones, since no operation can trap.
func operation(op C.enum_isl_ast_expr_op_type) Op {
	switch op {
	case C.isl_ast_expr_op_and, C.isl_ast_expr_op_and_then:
		return OpAnd
	case C.isl_ast_expr_op_or, C.isl_ast_expr_op_or_else:
		return OpOr
	case C.isl_ast_expr_op_max:
		return OpMax
	case C.isl_ast_expr_op_min:
		return OpMin
	case C.isl_ast_expr_op_minus:
		return OpNeg
	case C.isl_ast_expr_op_add:
		return OpAdd
	case C.isl_ast_expr_op_sub:
		return OpSub
	case C.isl_ast_expr_op_mul:
		return OpMul
	case C.isl_ast_expr_op_fdiv_q:
		return OpFloorDiv
	case C.isl_ast_expr_op_div, C.isl_ast_expr_op_pdiv_q:
		return OpDiv
	case C.isl_ast_expr_op_pdiv_r, C.isl_ast_expr_op_zdiv_r:
		return OpRem
	case C.isl_ast_expr_op_cond, C.isl_ast_expr_op_select:
		return OpSelect
	case C.isl_ast_expr_op_eq:
		return OpEQ
	case C.isl_ast_expr_op_le:
		return OpLE
	case C.isl_ast_expr_op_lt:
		return OpLT
	case C.isl_ast_expr_op_ge:
		return OpGE
	case C.isl_ast_expr_op_gt:
		return OpGT
	}
	panic("isl generated an unknown operation")
}
