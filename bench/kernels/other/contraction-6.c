// Two tensors of order four, contracted over two indices, as in coupled-cluster chemistry.
#include "harness.h"

KERNEL void kernel(int v, int o, double R[v][v][o][o], double T[v][v][o][o], double W[o][v][v][o]) {
  for (int a = 0; a < v; a++)
    for (int b = 0; b < v; b++)
      for (int i = 0; i < o; i++)
        for (int j = 0; j < o; j++)
          for (int c = 0; c < v; c++)
            for (int k = 0; k < o; k++) R[a][b][i][j] += T[a][c][i][k] * W[k][b][c][j];
}

void run(void) {
  int v = size(31), o = size(23), count = v * v * o * o;
  void *R = doubles(count), *T = doubles(count), *W = doubles(count);
  TIME(kernel(v, o, R, T, W));
}
