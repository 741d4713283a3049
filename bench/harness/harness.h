// What a kernel's file sees of the harness. The file defines kernel, which is measured, and run,
// which asks for sizes and arrays and calls kernel inside TIME.
#ifndef HARNESS_H
#define HARNESS_H
#include <stddef.h>
#include <stdint.h>

#ifdef __clang__
#define NOINLINE __attribute__((noinline))
#else
#define NOINLINE __attribute__((noipa))
#endif

#ifdef __cplusplus
#define KERNEL extern "C" NOINLINE
extern "C" {
#else
#define KERNEL NOINLINE
#endif

void run(void);
void start(void);
void stop(void);

#define TIME(statement) do { start(); statement; stop(); } while (0)

// Returns an extent, scaled as the command line asks. It is at least 3.
int size(int standard);

// Each returns an array of pseudo-random elements. All of them are hashed after the run.
void *doubles(size_t count); // in [0, 1)
void *doubles_below(size_t count, double bound);
void *floats(size_t count); // in [0, 1)
void *ints_below(size_t count, int bound);
void *bytes(size_t count);
void *dominant_matrix(size_t n); // n by n doubles, symmetric and diagonally dominant

#ifdef __cplusplus
}
#endif
#endif
