/* What the C programs here share. A comment "model NAME DEPTH" says that generated code of that depth
   runs in the function; "refuse NAME REASON" that its nest stays as it is. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline))

enum { LD = 24, CELLS = 8192 };
static unsigned X[CELLS], Y[CELLS];
static double D[CELLS], E[CELLS];

__attribute__((optnone, noinline)) static void reset(void) {
  for (int i = 0; i < CELLS; i++) {
    X[i] = i * 2654435761u >> 9, Y[i] = i * 40503u % 251;
    D[i] = X[i] % 97 / 7.0, E[i] = Y[i] / 3.0 - 20;
  }
}

__attribute__((optnone, noinline)) static uint64_t hash(uint64_t h, const void *data, size_t size) {
  for (size_t i = 0; i < size; i += 4) {
    uint32_t word;
    memcpy(&word, (const char *)data + i, 4);
    h = h * 1000003 + word;
  }
  return h;
}

__attribute__((optnone, noinline)) static void report(const char *call, long result) {
  uint64_t h = hash(hash(hash(hash(0, X, sizeof X), Y, sizeof Y), D, sizeof D), E, sizeof E);
  printf("%s %ld %llx\n", call, result, (unsigned long long)h);
  reset();
}

#define RUN(call) (call, report(#call, 0))
#define SHOW(call) report(#call, (long)(call))

/* Runs what follows with ordinary sizes, and with none. */
#define EACH_SIZE \
  static volatile int sizes[][2] = {{13, 11}, {8, 20}, {1, 1}, {0, 5}, {5, 0}}; \
  reset(); \
  for (int k = 0, n, m; k < 5 && (n = sizes[k][0], m = sizes[k][1], 1); k++)
