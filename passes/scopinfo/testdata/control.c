#include "harness.h"
#include <assert.h>

// model count_down 2
KERNEL void count_down(int n, int m, unsigned *a) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = m; j-- > 1;)
      a[i * m + j] += 3 * a[i * m + j - 1];
}

// model unsigned_down 2
KERNEL void unsigned_down(size_t n, size_t m, unsigned *a) {
  for (size_t i = n; i-- > 0;)
    for (size_t j = m - 1; j < m; j--)
      a[i * m + j] += a[i * m + (m - 1 - j)];
}

// model strides 2
KERNEL void strides(int n, int m, unsigned *a) {
  for (int i = 1; i <= n; i += 3)
    for (int j = m; j > i; j -= 2)
      a[i * LD + j] += a[(i - 1) * LD + j];
}

// model not_equal 2
KERNEL void not_equal(unsigned n, unsigned m, unsigned *a) {
  for (unsigned i = 0; i != n; i++)
    for (unsigned j = 0; j != 2 * m; j += 2)
      a[i * 2 * m + j] ^= a[i * 2 * m + j + 1];
}

// model do_while 2
KERNEL void do_while(int n, int m, unsigned *a) {
  int i = 0;
  do {
    int j = 0;
    do
      a[i * LD + j] += i;
    while (++j < m);
  } while (++i < n);
}

// model walking 2
KERNEL void walking(int n, int m, unsigned *to, const unsigned *from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      *to++ += from[j] + i;
}

// model row_ends 2
KERNEL void row_ends(size_t n, size_t m, unsigned *a) {
  for (size_t i = 0; i < n; i++, a += m)
    for (unsigned *p = a, *end = a + m; p < end; p++)
      *p = 5 * *p + i;
}

// model begin_end 1
KERNEL unsigned begin_end(unsigned *p, unsigned *end) {
  unsigned sum = 0;
  for (; p != end; ++p)
    sum = 3 * sum + *p;
  return sum;
}

// model running_index 2
KERNEL int running_index(int n, int m, unsigned *a) {
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[at++] += i * j;
  return at;
}

// model several_exits 2
KERNEL int several_exits(int n, int m, unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (j > i + 4)
        break;
      if (i + j == 17)
        return i;
      if (j == 2)
        continue;
      a[i * LD + j] += j;
    }
  return -1;
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// model tiled 4
KERNEL void tiled(int n, int m, unsigned *a, const unsigned *b) {
  for (int ii = 0; ii < n; ii += 4)
    for (int jj = 0; jj < m; jj += 8)
      for (int i = ii; i < MIN(ii + 4, n); i++)
        for (int j = jj; j < jj + 8 && j < m; j++)
          a[i * m + j] += b[j * n + i];
}

// model clamped 2
KERNEL void clamped(int n, int m, unsigned *a, const unsigned *b) {
  for (int i = 0; i < n; i++)
    for (int j = MAX(0, i - 3); j < m; j++)
      a[i * m + j] = b[MAX(i - 1, 0) * m + MIN(j + 1, m - 1)];
}

// model divided 2
KERNEL void divided(int n, int m, unsigned *a, const unsigned *b) {
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < m; j++)
      if ((j - 5) % 3 != -1)
        a[i * m + j] += b[(j - 4) / 2 + 2] + b[j % 4] + b[(i + j) >> 1];
}

// model periodic 2
KERNEL void periodic(int n, int m, unsigned *a, const unsigned *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += b[(i + n - 1) % n * m + j] * b[i * m + (j + 3) % m];
}

// model switched 2
KERNEL void switched(int n, int m, unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      switch (j % 4) {
      case 0:
        a[i * m + j] *= 3; /* falls through */
      case 2:
        a[i * m + j] += i;
        break;
      default:
        a[i * m + j] ^= 9;
      }
}

// model padded 2
KERNEL void padded(int n, int m, unsigned *a, const unsigned *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if ((unsigned)(j - 2) < (unsigned)n && (i == 0 || i > j))
        a[i * m + j] += b[j - 2];
}

// model by_data 2
KERNEL unsigned by_data(int n, int m, unsigned *a, const unsigned *b) {
  unsigned last = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      switch (b[i * m + j] % 5) {
      case 0:
      case 1:
        last = a[i * m + j]++;
        break;
      case 2:
        continue;
      default:
        a[i * m + j] = last;
      }
  return last;
}

// model boxed 2
KERNEL void boxed(int n, int m, unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      unsigned steps = 0;
      for (unsigned x = a[i * m + j]; x > 1; x = x % 2 ? x - 1 : x / 2)
        steps++;
      a[i * m + j] = steps;
    }
}

// model search 1
KERNEL void search(int n, int m, unsigned *restrict found, const unsigned *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (b[i * m + j] > 200) {
        found[i] = j;
        break;
      }
}

// model asserted 2
KERNEL void asserted(int n, int m, int size, unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      assert(i * m + j < size);
      a[i * m + j] += i;
    }
}

// model traced 1
KERNEL void traced(int n, int verbose, const int *shift, unsigned *a) {
  for (int i = 0; i < n; i++) {
    if (verbose) {
      printf("%d\n", *shift);
      for (int j = 0; j < 2; j++)
        printf("%u\n", a[i + *shift] + j);
    }
    a[i + *shift] += a[i];
  }
}

// model continued 1
KERNEL int continued(int n, unsigned *a) {
  int i = 0;
  for (; i + 3 < n; i += 4)
    a[i] += a[i + 3];
  for (; i < n; i++)
    a[i] *= 3;
  return i;
}

// model flat_product 1
KERNEL void flat_product(int n, int m, unsigned *a) {
  for (int k = 0; k < n * m; k++)
    a[k] += k;
}

// model stepped 2
KERNEL void stepped(int total, int m, unsigned *a) {
  for (int start = 0; start < total; start += m)
    for (int j = 0; j < m; j++)
      a[start + j] += start;
}

// model stepped_pointer 2
KERNEL void stepped_pointer(unsigned *a, unsigned *end, long m) {
  for (; a != end; a += m)
    for (long j = 1; j < m; j++)
      a[j] += a[j - 1];
}

// model shared_report 1
KERNEL void shared_report(int n, int m, unsigned *a) {
  for (int i = 0; i < n; i++) {
    if (m == 20) {
      a[i] += 7;
      goto report;
    }
    if (m == 1) {
    report:
      printf("%u\n", a[i]);
    }
    a[i + 1] += a[i];
  }
}

int main(void) {
  EACH_SIZE {
    RUN(count_down(n, m, X)), RUN(unsigned_down(n, m, X)), RUN(strides(n, m, X)), RUN(not_equal(n, m, X));
    RUN(do_while(n, m, X)), RUN(walking(n, m, X, Y)), RUN(row_ends(n, m, X)), SHOW(begin_end(X + m, X + m + n));
    SHOW(running_index(n, m, X)), SHOW(several_exits(n, m, X)), RUN(tiled(n, m, X, Y)), RUN(clamped(n, m, X, Y));
    RUN(periodic(n, m, X, Y));
    RUN(divided(n, m, X, Y)), RUN(switched(n, m, X)), RUN(padded(n, m, X, Y)), SHOW(by_data(n, m, X, Y));
    RUN(boxed(n, m, X)), RUN(search(n, m, X, Y)), RUN(asserted(n, m, n * m, X)), RUN(traced(n, m == 20, &m, X));
    RUN(shared_report(n, m, X)), SHOW(continued(n, X)), RUN(flat_product(n, m, X));
    RUN(stepped(n * m, m, X)), RUN(stepped(n, m + 1, X)), RUN(stepped_pointer(X, X + n * m, m));
  }
}
