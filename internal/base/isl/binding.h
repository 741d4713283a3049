// The parts of the binding that cgo cannot express in Go.
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/fixed_box.h>
#include <isl/flow.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

#define PG_KINDS(X) \
  X(val) X(space) X(set) X(basic_set) X(map) \
  X(basic_map) X(union_set) X(union_map) X(aff) X(pw_aff) \
  X(multi_aff) X(pw_multi_aff) X(constraint) X(point) X(ast_build) \
  X(ast_node) X(ast_expr) X(schedule)

#define PG_ENUM(name) pg_##name,
enum { PG_KINDS(PG_ENUM) pg_string };

typedef struct { void *ptr; int kind; } pg_object;
typedef struct { isl_set *where; isl_aff *value; int skip; } pg_piece;

void pg_free_all(pg_object *objects, size_t n);
int pg_quota_spent(isl_ctx *ctx);
isl_set *pg_set_coalesce(isl_set *whole);
isl_map *pg_map_coalesce(isl_map *whole);
isl_union_map *pg_union_map_try_coalesce(isl_union_map *whole);
pg_piece pg_pw_aff_piece(isl_pw_aff *f, int index);
