// Usage: PROGRAM FUNCTION TRAPS <INPUTS
//
// Calls the function once for each line of input, and prints a hash of errno and all memory after each
// call. Every buffer touches a page that cannot be read. A line holds these numbers:
//
//   the six sizes, and the flavour of the data;
//   the number of buffers; for each, its contents, its bytes, whether it lies against the guard page
//   above it and whether it is read-only;
//   the number of arrays; for each, a buffer, an offset, and the bytes, extents and oddness of its view.
//
// Bit i of TRAPS turns floating-point traps on for line i. At the end, stderr gets that number for the
// lines that can bear them. FUZZ_RUBBISH sets the byte that fills fresh storage on the heap.
// FUZZ_NO_ERRNO leaves errno out of the hash, for languages whose calls of libm may be dropped though they set it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzz.h"
#include "heap.c"

enum { SIZES = 6, MAX_ARRAYS = 16, CPU_SECONDS = 10, TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
// Contents of -n are subscripts from 0 to n - 1.
enum { INTEGERS, FLOATS, DOUBLES };
// Coarse data has ties and zeros of both signs, and special data also NaNs and infinities.
enum flavour { FINE, COARSE, SPECIAL };

typedef void entry(const i64 *sizes, const struct view *arrays);

struct buffer {
  struct view view;
  char *pages;
  size_t mapped;
};

static u64 seed, hash;
static enum flavour flavour;
static char *input;
static jmp_buf failure;

static long next_number(void) { return strtol(input, &input, 10); }

static u64 next_bits(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return seed ^ seed >> 29;
}

static double next_real(void) {
  static const double coarse[] = {-1, -0.5, -0.0, 0, 0, 0.25, 0.5, 1}, special[] = {NAN, NAN, INFINITY, -INFINITY};
  u64 bits = next_bits();
  if (flavour == FINE) return (i64)bits * 0x1p-63;
  return flavour == SPECIAL && bits >> 58 == 0 ? special[bits >> 40 & 3] : coarse[bits >> 40 & 7];
}

void randomize(const struct view *v, void *data, i64 bytes) {
  u8 mask = flavour == FINE ? 0xff : 0x81;
  for (i64 i = 0; v->contents == INTEGERS && i < bytes; i++) ((u8 *)data)[i] = next_bits() >> 56 & mask;
  for (i64 i = 0; v->contents == FLOATS && i < bytes / 4; i++) ((float *)data)[i] = next_real();
  for (i64 i = 0; v->contents == DOUBLES && i < bytes / 8; i++) ((double *)data)[i] = next_real();
  for (i64 i = 0; v->contents < 0 && i < bytes / 4; i++) ((i32 *)data)[i] = (next_bits() >> 40) % -v->contents;
}

void keep_integer(u64 v) {
  hash = (hash ^ v) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

// The sign and payload of a NaN may change. These look at the bits, so as to raise no exception.
static void keep_double(u64 bits) { keep_integer(bits << 1 > 0xffeul << 52 ? 1 : bits); }
static void keep_float(u32 bits) { keep_integer(bits << 1 > 0xffu << 24 ? 1 : bits); }

void keep_real(double v) {
  u64 bits;
  memcpy(&bits, &v, sizeof bits);
  keep_double(bits);
}

void keep_array(const struct view *v, const void *data, i64 bytes) {
  for (i64 i = 0; v->contents <= INTEGERS && i < bytes; i++) keep_integer(((u8 *)data)[i]);
  for (i64 i = 0; v->contents == FLOATS && i < bytes / 4; i++) keep_float(((u32 *)data)[i]);
  for (i64 i = 0; v->contents == DOUBLES && i < bytes / 8; i++) keep_double(((u64 *)data)[i]);
}

// The rows lie in falling order. In an odd table, the last two are one.
void *row_table(const struct view *v) {
  i64 rows = v->extents[0];
  char **table = malloc(rows * sizeof *table);
  for (i64 i = 0; i < rows; i++) table[i] = (char *)v->data + (rows - 1 - i) * (v->bytes / rows);
  if (v->odd && rows > 1) table[rows - 1] = table[rows - 2];
  return table;
}

void fail(void) { longjmp(failure, 1); }

// The rest of the buffer's pages is filled and hashed too, so that a stray store shows.
static struct buffer next_buffer(void) {
  struct buffer b = {.view.contents = next_number()};
  size_t bytes = next_number();
  int at_top = next_number(), read_only = next_number();
  b.mapped = whole_pages(bytes);
  b.pages = map_guarded(b.mapped);
  b.view.data = at_top ? b.pages + b.mapped - bytes : b.pages;
  randomize(&b.view, b.pages, b.mapped);
  if (read_only) mprotect(b.pages, b.mapped, PROT_READ);
  return b;
}

static struct view next_view(const struct buffer *buffers) {
  struct view v = buffers[next_number()].view;
  v.data = (char *)v.data + next_number();
  v.bytes = next_number();
  for (int d = 0; d < 3; d++) v.extents[d] = next_number();
  v.odd = next_number();
  return v;
}

static int returns(entry *call, const i64 *sizes, const struct view *arrays) {
  if (setjmp(failure)) return 0;
  call(sizes, arrays);
  return 1;
}

// run_input returns whether the call can bear traps. With NaNs it never can: LLVM chooses freely between
// comparisons that signal and those that do not.
static int run_input(entry *call, int traps) {
  i64 sizes[SIZES];
  struct buffer buffers[MAX_ARRAYS];
  struct view arrays[MAX_ARRAYS];
  seed = 1;
  for (int i = 0; i < SIZES; i++) seed += sizes[i] = next_number();
  flavour = next_number();
  int buffer_count = next_number();
  for (int i = 0; i < buffer_count; i++) buffers[i] = next_buffer();
  int array_count = next_number();
  for (int i = 0; i < array_count; i++) arrays[i] = next_view(buffers);

  printf("n=%ld m=%ld p=%ld w=%ld q=%ld", sizes[0], sizes[1], sizes[2], sizes[3], sizes[4]);
  printf(buffer_count < array_count ? " in one buffer:" : ":");
  fflush(stdout);
  hash = errno = 0;
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(traps ? TRAPS : 0);
  int returned = returns(call, sizes, arrays), raised = fetestexcept(TRAPS);
  fedisableexcept(TRAPS);
  keep_integer(getenv("FUZZ_NO_ERRNO") ? 0 : errno);
  for (struct buffer *b = buffers; b < buffers + buffer_count; b++) {
    keep_array(&b->view, b->pages, b->mapped);
    unmap_guarded(b->pages, b->mapped);
  }
  printf(returned ? " %016lx\n" : " failed\n", hash);
  return !raised && flavour != SPECIAL;
}

int main(int argc, char **argv) {
  entry *call = argc == 3 ? (entry *)dlsym(RTLD_DEFAULT, argv[1]) : 0;
  if (!call) return fprintf(stderr, "usage: %s FUNCTION TRAPS <INPUTS\n", argv[0]), 2;
  setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (getenv("FUZZ_RUBBISH")) rubbish = atoi(getenv("FUZZ_RUBBISH"));
  char line[4096];
  int traps = atoi(argv[2]), quiet = 0;
  for (int i = 0; (input = fgets(line, sizeof line, stdin)); i++) quiet |= run_input(call, traps >> i & 1) << i;
  fprintf(stderr, "traps %d\n", quiet);
  return 0;
}
