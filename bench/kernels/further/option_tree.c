// An American option on a binomial tree, in place.
#include "harness.h"
#include <math.h>

KERNEL double price(int steps, double spot, double strike, double up, double p, double discount) {
  double *value = malloc((steps + 1) * sizeof *value), *stock = malloc((steps + 1) * sizeof *stock);
  for (int j = 0; j <= steps; j++) {
    stock[j] = spot * pow(up, 2 * j - steps);
    value[j] = fmax(strike - stock[j], 0);
  }
  for (int t = steps - 1; t >= 0; t--)
    for (int j = 0; j <= t; j++) {
      stock[j] *= up;
      value[j] = fmax(discount * (p * value[j + 1] + (1 - p) * value[j]), strike - stock[j]);
    }
  double result = value[0];
  free(value), free(stock);
  return result;
}

int main(void) {
  double prices[100];
  TIMED(for (int i = 0; i < 100; i++) prices[i] = price(opaque(1000), 100, 80 + i * 0.4, 1.006, 0.502, 0.9999));
  print_hash(prices, sizeof prices);
}
