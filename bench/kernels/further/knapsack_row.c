// The 0/1 knapsack in one row that is walked backwards.
#include "harness.h"

KERNEL void pack(int items, int capacity, const int *weight, const int *value, int *best) {
  for (int i = 0; i < items; i++)
    for (int c = capacity; c >= weight[i]; c--)
      if (best[c - weight[i]] + value[i] > best[c]) best[c] = best[c - weight[i]] + value[i];
}

int main(void) {
  int items = opaque(3000), capacity = opaque(80000), *weight = ints(items), *value = ints(items), *best = ints(capacity + 1);
  for (int i = 0; i < items; i++) weight[i] += 1;
  TIMED(pack(items, capacity, weight, value, best));
  print_hash(best, capacity * sizeof *best);
}
