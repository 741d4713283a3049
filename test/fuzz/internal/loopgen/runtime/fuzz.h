// What a generated program sees of the runtime. It includes no header, to compile quickly.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

double fabs(double), sqrt(double), floor(double);
float fabsf(float), sqrtf(float), floorf(float);
#define ABS(x) _Generic((x), float: fabsf, default: fabs)(x)
#define SQRT(x) _Generic((x), float: sqrtf, default: sqrt)(x)
#define FLOOR(x) _Generic((x), float: floorf, default: floor)(x)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KERNEL __attribute__((noinline))

// These add a scalar to the results.
void keep_real(double);
void keep_integer(u64);

// The inputs of a program are lines of numbers, one line per call:
//
//   four sizes; the number of buffers; for each, its kind, bytes, whether it lies against the guard
//   page above it and whether it is read-only; the number of arrays; for each, a buffer and an offset.
struct program {
  void (*call)(const i64 *sizes, void *const *arrays);
  const char *inputs;
};
extern const struct program programs[];
