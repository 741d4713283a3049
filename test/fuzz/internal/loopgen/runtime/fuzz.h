// What a generated C or C++ program sees of the runtime. It includes no header, to compile quickly.
#ifdef __cplusplus
extern "C" {
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

// A view describes an array to the function call_kernelN(const i64 *sizes, const struct view *arrays).
struct view {
  // data is the array, unless the program allocates that itself.
  void *data;
  i64 bytes, extents[3];
  // odd asks for an unusual arrangement: two rows that are one, or a stride of -1. Where rows have lengths,
  // 1, 2 and 3 make the first, the middle or the last longer by one, and -1, -2 and -3 make it shorter.
  i64 odd;
  i64 contents;
};

// These fill an array that the program owns, and add it to the results.
void randomize(const struct view *, void *data, i64 bytes);
void keep_array(const struct view *, const void *data, i64 bytes);
// These add a scalar to the results.
void keep_real(double);
void keep_integer(u64);
// row_table returns a pointer to each row.
void *row_table(const struct view *);
// fail ends the call of the kernel. Its results are then not compared.
__attribute__((noreturn)) void fail(void);

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KERNEL __attribute__((noinline))
static const int offsets[8] = {0, 3, 1, 7, 2, 2, 5, 4};

#ifdef __cplusplus
}
#else
typedef _Complex double c64;
// Only with the attribute of <stdlib.h> does a buffer count as a temporary.
__attribute__((malloc)) void *malloc(u64), *calloc(u64, u64);
void free(void *);

#define MATRIX(name, T)                                         \
  typedef struct { i64 rows, columns; T *data; } name;          \
  static T *name##_at(const name *a, i64 i, i64 j) {            \
    if (i < 0 || i >= a->rows || j < 0 || j >= a->columns) fail(); \
    return &a->data[i * a->columns + j];                        \
  }
#endif
