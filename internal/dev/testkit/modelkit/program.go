// Package modelkit serves the tests of the passes that edit the model: it wraps small kernels in a
// program, makes random ones, and gives the models that a list of passes leaves.
package modelkit

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// A Kernel is the body of the C function
//
//	T name(int n, int m, T a[][64], T b[][64], T c[][64], T *x, T *y)
//
// which returns 0 if the body does not return. T is unsigned unless the flags define it.
// Both sizes run from -1 to 13, and all subscripts may run from -16 to 47.
type Kernel struct{ Name, Body string }

const prelude = `#include <stdio.h>
#include <string.h>
#ifndef T
#define T unsigned
#endif
typedef T Kernel(int, int, T (*)[64], T (*)[64], T (*)[64], T *, T *);
static T memory[5][66][64];

__attribute__((noinline, optnone)) static void check(const char *name, Kernel *kernel) {
  static const int sizes[][2] = {{13, 9}, {6, 13}, {2, 2}, {1, 5}, {5, 1}, {1, 1}, {0, 4}, {4, 0}, {-1, -1}};
  for (unsigned k = 0; k < sizeof sizes / sizeof *sizes; k++) {
    unsigned state = k, hash = 0;
    for (unsigned i = 0; i < sizeof memory / sizeof(T); i++)
      ((T *)memory)[i] = (T)((state = state * 1664525 + 1013904223) >> 12) / 3;
    T (*a)[64] = (T(*)[64]) & memory[0][16][16], (*b)[64] = a + 66, (*c)[64] = b + 66;
    T result = kernel(sizes[k][0], sizes[k][1], a, b, c, memory[3][16], memory[4][16]);
    for (unsigned i = 0; i < sizeof memory; i++) hash = hash * 31 + ((unsigned char *)memory)[i];
    printf("%s n=%d m=%d %a %x\n", name, sizes[k][0], sizes[k][1], (double)result, hash);
  }
}
`

// Program writes a C program that runs each kernel at several sizes and prints hashes of all that
// they can change. It returns the path.
func Program(k *testkit.Kit, kernels []Kernel) string {
	var functions, calls strings.Builder
	for _, kernel := range kernels {
		fmt.Fprintf(&functions, "\n__attribute__((noinline)) T %s(int n, int m, T a[restrict][64], T b[restrict][64],\n"+
			"    T c[restrict][64], T *restrict x, T *restrict y) {\n%s\nreturn 0;\n}\n", kernel.Name, kernel.Body)
		fmt.Fprintf(&calls, "  check(%q, %s);\n", kernel.Name, kernel.Name)
	}
	return k.File("kernels.c", prelude+functions.String()+"\nint main(void) {\n"+calls.String()+"}\n")
}
