#include "harness.h"
#include <errno.h>
#include <math.h>
#include <stdatomic.h>

void unknown(int);
__attribute__((convergent, const)) int vote(int);

// refuse with_volatile volatile
void with_volatile(int n, volatile int *port) {
  for (int i = 0; i < n; i++)
    *port = i;
}

// refuse with_atomic atomic
void with_atomic(int n, atomic_int *count) {
  for (int i = 0; i < n; i++)
    atomic_fetch_add(count + i, 1);
}

// refuse unoptimized optnone
__attribute__((optnone, noinline)) void unoptimized(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] += i;
}

// refuse strict strict-fp
void strict(int n, double *a) {
#pragma STDC FENV_ACCESS ON
  for (int i = 0; i < n; i++)
    a[i] /= 3;
}

// refuse voting convergent
void voting(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = vote(i);
}

// refuse tangled irreducible
void tangled(int n, int *a) {
  int i = 0;
  if (n & 1)
    goto middle;
  for (; i < n; i++) {
    a[i] *= 2;
  middle:
    a[i + 1] += a[i];
  }
}

// refuse calling call
void calling(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      unknown(i + j);
}

// refuse testing_errno call
void testing_errno(int n, double *a, int *errors) {
  for (int i = 0; i < n; i++)
    a[i] = log(a[i]), errors[i] = errno;
}

// refuse allocating instruction
void allocating(int n, int **a) {
  for (int i = 0; i < n; i++)
    a[i] = __builtin_alloca(i);
}

struct node { struct node *next; int value; };

// refuse walk loop-bound
void walk(struct node *p) {
  for (; p; p = p->next)
    p->value++;
}

// refuse doubling loop-bound
void doubling(int n, int *a) {
  for (int i = 1; i < n; i *= 2)
    a[i]++;
}

// refuse validating error-exit
void validating(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i]++ < 0)
      abort();
}

// refuse alternating variant-base
void alternating(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) {
    int *t = a;
    a[i]++, a = b, b = t;
  }
}

// refuse scattering unbounded-access
void scattering(int n, int *a, const int *at) {
  for (int i = 0; i < n; i++)
    a[at[i]]++;
}

// refuse two_shapes array-shape
void two_shapes(int n, int p, int q, int *a) {
  for (int i = 0; i < n; i++)
    a[i * p] += a[i * q + 1];
}

// refuse always_aborts guard-never-holds
void always_aborts(int n, int *a) {
  for (int i = 0; i < n; i++) {
    if (i == 1)
      abort();
    a[i]++;
  }
}

// refuse stale_pointer unsafe-load
void stale_pointer(int n, int ***slots, int **fresh, int ***holder, int *restrict a) {
  for (int i = 0; i < n; i++) {
    slots[i] = fresh;
    a[i] = (**holder)[i];
  }
}

// refuse idle no-statements
void idle(int n) {
  for (int i = 0; i < n; i++) {
  }
}
