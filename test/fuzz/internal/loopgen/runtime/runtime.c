// Runs the program whose number is the argument (default 0) on each of its inputs, and prints a hash
// of errno and all memory after each call. Every buffer touches a page that cannot be read.
#define _DEFAULT_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzz.h"

enum { SIZES = 4, MAX_ARRAYS = 8, CPU_SECONDS = 10 };
enum kind { INTEGERS, FLOATS, DOUBLES };

struct buffer {
  enum kind kind;
  char *pages, *data;
  size_t mapped;
};

static u64 seed = 1, hash;
static size_t page;
static char *input;

static long next_number(void) { return strtol(input, &input, 10); }

static u64 next_bits(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return seed ^ seed >> 29;
}

static double next_real(void) { return (i64)next_bits() * 0x1p-63; }

void keep_integer(u64 v) {
  hash = (hash ^ v) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

// The sign and payload of a NaN may change.
void keep_real(double v) {
  u64 bits = 1;
  if (v == v) memcpy(&bits, &v, sizeof bits);
  keep_integer(bits);
}

// The rest of the buffer's pages is filled and hashed too, so that a stray store shows.
static struct buffer next_buffer(void) {
  struct buffer b = {.kind = next_number()};
  size_t bytes = next_number();
  int at_top = next_number(), read_only = next_number();
  b.mapped = (bytes + page - 1) / page * page;
  b.pages = (char *)mmap(0, b.mapped + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  b.data = at_top ? b.pages + b.mapped - bytes : b.pages;
  if (mprotect(b.pages, b.mapped, PROT_READ | PROT_WRITE)) perror("mprotect"), exit(1);
  for (size_t i = 0; b.kind == INTEGERS && i < b.mapped / 8; i++) ((u64 *)b.pages)[i] = next_bits();
  for (size_t i = 0; b.kind == FLOATS && i < b.mapped / 4; i++) ((float *)b.pages)[i] = next_real();
  for (size_t i = 0; b.kind == DOUBLES && i < b.mapped / 8; i++) ((double *)b.pages)[i] = next_real();
  if (read_only) mprotect(b.pages, b.mapped, PROT_READ);
  return b;
}

static void keep_and_release(struct buffer b) {
  for (size_t i = 0; b.kind == INTEGERS && i < b.mapped / 8; i++) keep_integer(((u64 *)b.pages)[i]);
  for (size_t i = 0; b.kind == FLOATS && i < b.mapped / 4; i++) keep_real(((float *)b.pages)[i]);
  for (size_t i = 0; b.kind == DOUBLES && i < b.mapped / 8; i++) keep_real(((double *)b.pages)[i]);
  munmap(b.pages - page, b.mapped + 2 * page);
}

static void run_next_input(const struct program *p) {
  i64 sizes[SIZES];
  struct buffer buffers[MAX_ARRAYS];
  void *arrays[MAX_ARRAYS];
  for (int i = 0; i < SIZES; i++) sizes[i] = next_number();
  int buffer_count = next_number();
  for (int i = 0; i < buffer_count; i++) buffers[i] = next_buffer();
  int array_count = next_number();
  for (int i = 0; i < array_count; i++) {
    char *data = buffers[next_number()].data;
    arrays[i] = data + next_number();
  }

  printf("n=%ld m=%ld p=%ld w=%ld", sizes[0], sizes[1], sizes[2], sizes[3]);
  printf(buffer_count < array_count ? " overlapping:" : ":");
  fflush(stdout);
  hash = errno = 0;
  p->call(sizes, arrays);
  keep_integer(errno);
  for (int i = 0; i < buffer_count; i++) keep_and_release(buffers[i]);
  printf(" %016lx\n", hash);
}

int main(int argc, char **argv) {
  const struct program *p = &programs[argc > 1 ? atoi(argv[1]) : 0];
  setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  page = sysconf(_SC_PAGESIZE);
  for (input = (char *)p->inputs; *input; input++) run_next_input(p);
  return 0;
}
