// The Viterbi recursion with back pointers, on tables of row pointers.
#include "harness.h"

KERNEL void decode(int steps, int states, double **move, double **emit, const int *seen, double **score, int **back) {
  for (int t = 1; t < steps; t++)
    for (int s = 0; s < states; s++) {
      double best = -1e300;
      int from = 0;
      for (int p = 0; p < states; p++) {
        double v = score[t - 1][p] + move[p][s];
        if (v > best) best = v, from = p;
      }
      score[t][s] = best + emit[s][seen[t]];
      back[t][s] = from;
    }
}

static double **table(int rows, int columns) {
  double **t = malloc(rows * sizeof *t);
  for (int i = 0; i < rows; i++) t[i] = doubles(columns);
  return t;
}

int main(void) {
  int steps = opaque(3000), states = opaque(200), *seen = ints(steps), **back = malloc(steps * sizeof *back);
  double **move = table(states, states), **emit = table(states, 1000), **score = table(steps, states);
  for (int t = 0; t < steps; t++) back[t] = ints(states);
  TIMED(decode(steps, states, move, emit, seen, score, back));
  print_hash(score[steps - 1], states * sizeof(double));
  print_hash(back[steps - 1], states * sizeof(int));
}
