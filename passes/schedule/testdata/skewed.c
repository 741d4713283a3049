// The subscript i + j has a wide range even if j has one value.
#include <stdio.h>

__attribute__((noinline)) void spread(int n, int taps, double *out, const double *in, const double *weight) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < taps; j++) out[i + j] += in[i] * weight[j];
}

static double out[5000], in[4000], weight[400];
static volatile int length = 4000, taps[] = {1, 400};

int main(void) {
  for (int i = 0; i < 4000; i++) weight[i % 400] = in[i] = i % 37 / 41.;
  for (int k = 0; k < 2; k++) spread(length, taps[k], out, in, weight);
  printf("%a %a\n", out[399], out[4100]);
}
