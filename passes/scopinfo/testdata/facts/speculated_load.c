// The main thread never reads "extra", so ThreadSanitizer must not see a load of it.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define N 200
double a[N][N], b[N][N], c[N][N];
int extra;

__attribute__((noinline)) void add(int n, int more) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i][j] += b[i][j];
      if (more)
        for (int k = 0; k < extra; k++) a[i][j] += c[i][k] * b[k][j];
    }
}

void *set(void *unused) {
  extra = 2;
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, 0, set, 0);
  usleep(100000);
  add(N + 1 - argc, argc > 1);
  pthread_join(thread, 0);
  printf("%g\n", a[1][1]);
}
