// Needs no headers, and makes clang emit many kinds of instruction, type and attribute.
typedef float Four __attribute__((vector_size(16)));
struct Node { Node *next; int bits : 3; long double weight; virtual ~Node(); };
struct Pair { double first; long second; };
struct Big { int cells[20]; };
extern "C" int printf(const char *, ...);
void mayThrow(Big);
static thread_local int counter;
int grid[8][8];

Pair make(int n) { return {n * 0.1, -n}; }
Four mix(Four a, Four b) { return __builtin_shufflevector(a, -b, 0, 5, 2, 7) / a[1]; }

long double walk(Node *n, long double (*weigh)(Node &)) {
  long double sum = 0;
  for (; n; n = n->next) sum += n->bits ? weigh(*n) : n->weight;
  return sum;
}

int choose(int n, ...) {
  __builtin_va_list more;
  __builtin_va_start(more, n);
  char row[n];
  switch (n) {
  case 1: row[0] = __builtin_va_arg(more, int); break;
  case 7: asm volatile("" : "+r"(n)); break;
  case 9: return printf("%s %d\n", row, grid[2][3]);
  }
  __builtin_va_end(more);
  return make(n).second + ++counter;
}

int guarded(int *shared) {
  Node local;
  try {
    mayThrow(Big{{1, 2}});
  } catch (int code) {
    __atomic_compare_exchange_n(shared, &code, 2, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
    return __atomic_fetch_add(shared, code, __ATOMIC_ACQ_REL);
  }
  return __atomic_load_n(shared, __ATOMIC_ACQUIRE);
}
