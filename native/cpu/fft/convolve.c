// Convolution by its definition. The last two axes are read as one, in which taps lie `inner`
// apart. A tile of sums stays in registers while the taps that cover all of it go by.
#include "cpu/kernel.h"

enum { TILE_BYTES = 256 };

typedef struct {
  float re, im;
} pair32;

typedef struct {
  double re, im;
} pair64;

#define ADD_PRODUCT(total, x, y) ((total) += (x) * (y))
#define ADD_EITHER(total, x, y) ((total) |= (x) & (y))
#define ADD_COMPLEX(total, x, y)                                                                   \
  ((total).re += (x).re * (y).re - (x).im * (y).im, (total).im += (x).re * (y).im + (x).im * (y).re)

// Tap t reads a tile of x from `start - t * inner`. Those from `first` to `end` reach some of x,
// and those from `whole` to `whole_end` nothing else.
typedef struct {
  i64 start, first, whole, whole_end, end;
} tap_range;

// The number of taps that read from `position` or later.
static i64 taps_from(const accel_convolve_args *args, i64 start, i64 position) {
  if (start < position) return 0;
  i64 reach = args->inner == 1 ? start - position : (start - position) / args->inner;
  return accel_min(reach + 1, args->taps);
}

static tap_range taps_for(const accel_convolve_args *args, i64 at, i64 width) {
  i64 size = args->n * args->inner, start = args->skipped * args->inner + at;
  i64 whole = taps_from(args, start, size - width + 1);
  return (tap_range){start, taps_from(args, start, size), whole,
                     accel_max(whole, taps_from(args, start, 0)),
                     taps_from(args, start, 1 - width)};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define DEFINE_TILES(name, type, ADD)                                                              \
  static void name(const void *data, accel_chunk chunk) {                                          \
    enum { WIDTH = TILE_BYTES / sizeof(type) };                                                    \
    const accel_convolve_args *args = data;                                                        \
    const type *weights = accel_array_data(args->weights);                                         \
    i64 inner = args->inner, size = args->n * inner, length = args->length * inner;                \
    i64 across = accel_divide_up(length, WIDTH);                                                   \
    for (i64 tile = chunk.begin; tile < chunk.end; tile++) {                                       \
      i64 outer = tile / across, at = tile % across * WIDTH;                                       \
      i64 count = accel_min(WIDTH, length - at);                                                   \
      const type *x = (type *)accel_array_data(args->x) + outer * size;                            \
      type *y = (type *)accel_array_data(args->y) + outer * length + at, sums[WIDTH] = {0};        \
      tap_range taps = taps_for(args, at, WIDTH);                                                  \
      for (i64 t = taps.whole; t < taps.whole_end; t++) {                                          \
        const type *from = x + (taps.start - t * inner);                                           \
        for (int i = 0; i < WIDTH; i++) ADD(sums[i], weights[t], from[i]);                         \
      }                                                                                            \
      if (count == WIDTH)                                                                          \
        memcpy(y, sums, sizeof sums);                                                              \
      else                                                                                         \
        for (i64 i = 0; i < count; i++) y[i] = sums[i];                                            \
      for (i64 t = taps.first; t < taps.end; t++) {                                                \
        if (t == taps.whole) t = taps.whole_end;                                                   \
        i64 from = taps.start - t * inner,                                                         \
            last = t < taps.end ? accel_min(count, size - from) : 0;                               \
        for (i64 i = accel_max(0, -from); i < last; i++) ADD(y[i], weights[t], x[from + i]);       \
      }                                                                                            \
    }                                                                                              \
  }

// Integers are worked on unsigned, so that they wrap.
DEFINE_TILES(f32_tiles, float, ADD_PRODUCT)
DEFINE_TILES(f64_tiles, double, ADD_PRODUCT)
DEFINE_TILES(i32_tiles, u32, ADD_PRODUCT)
DEFINE_TILES(i64_tiles, u64, ADD_PRODUCT)
DEFINE_TILES(u8_tiles, u8, ADD_PRODUCT)
DEFINE_TILES(bool_tiles, u8, ADD_EITHER)
DEFINE_TILES(c64_tiles, pair32, ADD_COMPLEX)
DEFINE_TILES(c128_tiles, pair64, ADD_COMPLEX)
// NOLINTEND(bugprone-macro-parentheses)

CPU_OP(convolve) {
  static const accel_task tasks[ACCEL_DTYPE_COUNT] = {
      [ACCEL_F32] = f32_tiles, [ACCEL_F64] = f64_tiles,  [ACCEL_I32] = i32_tiles,
      [ACCEL_I64] = i64_tiles, [ACCEL_U8] = u8_tiles,    [ACCEL_BOOL] = bool_tiles,
      [ACCEL_C64] = c64_tiles, [ACCEL_C128] = c128_tiles};
  if (args->skipped > args->n + args->taps)
    return accel_fail(ACCEL_INVALID, "convolve: skipped is past the end");
  i64 width = TILE_BYTES / element_size(args->x->dtype);
  i64 tiles = args->outer * accel_divide_up(args->length * args->inner, width);
  i64 work = width * (accel_min(args->taps, args->n) + 4);
  bool shared = tiles == 0 || accel_threads_would_pay(2 * (double)tiles * (double)work);
  return accel_parallel_for(tiles, shared ? rows_per_chunk(work / 8) : tiles, 0,
                            tasks[args->x->dtype], args);
}
