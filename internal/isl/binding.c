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
