// Shifts and scales each column to mean 0 and variance 1, one column at a time.
#include <math.h>

#include "harness.h"

KERNEL void kernel(int rows, int cols, double *x) {
  for (int j = 0; j < cols; j++) {
    double mean = 0, variance = 0;
    for (int i = 0; i < rows; i++) mean += x[i * cols + j];
    mean /= rows;
    for (int i = 0; i < rows; i++) variance += (x[i * cols + j] - mean) * (x[i * cols + j] - mean);
    double deviation = sqrt(variance / rows);
    for (int i = 0; i < rows; i++) x[i * cols + j] = (x[i * cols + j] - mean) / deviation;
  }
}

void run(void) {
  int rows = size(3001), cols = size(1503);
  void *x = doubles(rows * cols);
  TIME(kernel(rows, cols, x));
}
