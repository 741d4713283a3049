// The main program of every kernel.
//
//   usage: program SCALE FIRST_SIZE SECONDS WHICH SHORT_SIZE
//
// Extents are multiplied by SCALE; or, if FIRST_SIZE is not 0, by whatever makes the first one equal
// to it. Unless SHORT_SIZE is 0, it takes the place of extent number WHICH, from 1, or with 0 of all.
// The kernel runs on fresh data until SECONDS have passed, at least once. The output is one line: a hash
// of the results, the shortest time in seconds, the peak resident memory in KiB, and the number of extents.
#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_ARRAYS = 16, SMALLEST_SIZE = 3, ALIGNMENT = 64, MAX_CALLS = 64 };
enum element { DOUBLE, FLOAT, INTEGER };

// Arrays are kept from one repetition to the next, in the order in which run asks for them.
static struct array {
  void *data;
  size_t bytes;
  enum element element;
} arrays[MAX_ARRAYS];
static int array_count, size_count, first_size, which, short_size, calls;
static uint64_t seed;
static double scale, started, spent, shortest = INFINITY;

static void fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

void start(void) { started = now(); }

// Calls that are too short for the clock's steps count by the mean of several.
void stop(void) {
  spent += now() - started;
  if (++calls == MAX_CALLS || spent > 1e-5) shortest = fmin(shortest, spent / calls), spent = 0, calls = 0;
}

int size(int standard) {
  if (first_size) scale = (double)first_size / standard, first_size = 0;
  size_count++;
  if (short_size && (which == 0 || which == size_count)) return short_size;
  return fmax(SMALLEST_SIZE, round(standard * scale));
}

static double uniform(void) {
  seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (int64_t)(seed >> 11) * 0x1p-53;
}

static void *next_array(size_t bytes, enum element element) {
  if (array_count == MAX_ARRAYS) fail("too many arrays");
  struct array *a = &arrays[array_count++];
  if (!a->data && posix_memalign(&a->data, ALIGNMENT, bytes)) fail("out of memory");
  a->bytes = bytes, a->element = element;
  return a->data;
}

void *doubles_below(size_t count, double bound) {
  double *a = next_array(count * sizeof *a, DOUBLE);
  for (size_t i = 0; i < count; i++) a[i] = uniform() * bound;
  return a;
}

void *doubles(size_t count) { return doubles_below(count, 1); }

void *floats(size_t count) {
  float *a = next_array(count * sizeof *a, FLOAT);
  for (size_t i = 0; i < count; i++) a[i] = uniform();
  return a;
}

void *ints_below(size_t count, int bound) {
  int *a = next_array(count * sizeof *a, INTEGER);
  for (size_t i = 0; i < count; i++) a[i] = uniform() * bound;
  return a;
}

void *bytes(size_t count) {
  uint8_t *a = next_array(count, INTEGER);
  for (size_t i = 0; i < count; i++) a[i] = uniform() * 256;
  return a;
}

void *dominant_matrix(size_t n) {
  double *a = doubles(n * n);
  for (size_t i = 0; i < n; i++) {
    a[i * n + i] += n;
    for (size_t j = 0; j < i; j++) a[i * n + j] = a[j * n + i];
  }
  return a;
}

// Infinities and NaNs swallow wrong operands, so a kernel that makes them would check nothing.
static void require_finite(const struct array *a) {
  int finite = 1;
  if (a->element == DOUBLE)
    for (size_t i = 0; i < a->bytes / sizeof(double); i++) finite &= isfinite(((double *)a->data)[i]) != 0;
  if (a->element == FLOAT)
    for (size_t i = 0; i < a->bytes / sizeof(float); i++) finite &= isfinite(((float *)a->data)[i]) != 0;
  if (!finite) fail("a result is not finite");
}

static uint64_t hash_results(void) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325); // FNV-1a
  for (const struct array *a = arrays; a < arrays + array_count; a++) {
    require_finite(a);
    for (size_t i = 0; i < a->bytes; i++) hash = (hash ^ ((uint8_t *)a->data)[i]) * UINT64_C(0x100000001b3);
  }
  return hash;
}

// getrusage would count the memory of the process that started this one.
static long peak_kib(void) {
  long kib = 0;
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) return 0;
  while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &kib);
  fclose(status);
  return kib;
}

int main(int argc, char **argv) {
  if (argc != 6) fail("usage: program SCALE FIRST_SIZE SECONDS WHICH SHORT_SIZE");
  scale = atof(argv[1]), first_size = atoi(argv[2]), which = atoi(argv[4]), short_size = atoi(argv[5]);
  double deadline = now() + atof(argv[3]);
  do {
    array_count = size_count = 0, seed = 1;
    run();
  } while (now() < deadline);
  if (shortest == INFINITY) shortest = spent / calls;
  printf("%016llx %.11f %ld %d\n", (unsigned long long)hash_results(), shortest, peak_kib(), size_count);
  return 0;
}
