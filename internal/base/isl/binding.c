#include "binding.h"

#define PG_FREE(name) case pg_##name: isl_##name##_free(objects[i].ptr); break;

void pg_free_all(pg_object *objects, size_t n) {
  for (size_t i = 0; i < n; i++)
    switch (objects[i].kind) {
      PG_KINDS(PG_FREE)
      default: free(objects[i].ptr);
    }
}

// Every allocation counts as an operation, so one fails exactly when the quota is spent.
int pg_quota_spent(isl_ctx *ctx) {
  isl_val *probe = isl_val_zero(ctx);
  int spent = probe == NULL;
  isl_val_free(probe);
  return spent;
}

static isl_stat keep_piece(isl_set *where, isl_aff *value, void *user) {
  pg_piece *piece = user;
  if (piece->skip-- == 0) {
    piece->where = where;
    piece->value = value;
  } else {
    isl_set_free(where);
    isl_aff_free(value);
  }
  return isl_stat_ok;
}

pg_piece pg_pw_aff_piece(isl_pw_aff *f, int index) {
  pg_piece piece = {.skip = index};
  isl_pw_aff_foreach_piece(f, keep_piece, &piece);
  return piece;
}

// Coalescing only simplifies, so where isl 0.27 fails one of its own checks the object stays as it is.
#define PG_TRY_COALESCE(type) \
  isl_##type *pg_##type##_try_coalesce(isl_##type *whole) { \
    isl_ctx *ctx = isl_##type##_get_ctx(whole); \
    isl_##type *simple = isl_##type##_coalesce(isl_##type##_copy(whole)); \
    if (whole && !simple && isl_ctx_last_error(ctx) == isl_error_internal) { \
      isl_ctx_reset_error(ctx); \
      return whole; \
    } \
    isl_##type##_free(whole); \
    return simple; \
  }

PG_TRY_COALESCE(set)
PG_TRY_COALESCE(map)
PG_TRY_COALESCE(union_map)

// Coalescing can crash on a disjunct with local variables that has rational points but no integer
// ones, so those are dropped first. After an error the object is NULL, which isl passes on.
#define PG_COALESCE(type) \
  isl_##type *pg_##type##_coalesce(isl_##type *whole) { \
    isl_basic_##type##_list *parts = isl_##type##_get_basic_##type##_list(whole); \
    isl_##type *kept = isl_##type##_empty(isl_##type##_get_space(whole)); \
    int count = isl_basic_##type##_list_size(parts), dropped = 0; \
    for (int i = 0; count > 1 && i < count; i++) { \
      isl_basic_##type *part = isl_basic_##type##_list_get_at(parts, i); \
      if (isl_basic_##type##_dim(part, isl_dim_div) > 0 && isl_basic_##type##_is_empty(part) == isl_bool_true) { \
        isl_basic_##type##_free(part); \
        dropped = 1; \
      } else { \
        kept = isl_##type##_union(kept, isl_##type##_from_basic_##type(part)); \
      } \
    } \
    isl_basic_##type##_list_free(parts); \
    isl_##type##_free(dropped ? whole : kept); \
    return pg_##type##_try_coalesce(dropped ? kept : whole); \
  }

PG_COALESCE(set)
PG_COALESCE(map)
