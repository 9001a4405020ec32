// The kernels that surround calls of NVIDIA's libraries, compiled as C, with one thread doing the
// whole grid's work. That is right only for kernels with no barrier, so no others are offered.
#include "math/element.h"
#include "math/layout.h"

#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the prelude's names
#define KERNEL __attribute__((unused)) static
#define LOCAL_STORAGE static
#define ARRAY(type, name) type *name, i64 name##_offset
#define SEEK(name) name = name##_offset < 0 ? 0 : name + name##_offset / (i64)sizeof *name
#define FOR_EACH(i, count) for (i64 i = 0; i < (count); i++)
#define thread_id() 0
#define group_x() 0
#define group_barrier()
#define atomic_or(address, bits) (*(address) |= (bits))
// NOLINTEND(bugprone-macro-parentheses)

#include "gpu/fft/convolve.cl"
#include "gpu/fft/lines.cl"
#include "gpu/linalg/matmul.cl"
#include "gpu/linalg/matrices.cl"

static void copy_elements(ARRAY(u8, target), ARRAY(const u8, source), i64 target_type,
                          i64 source_type, i64 count, copy_layout layout) {
  SEEK(target), SEEK(source);
  FOR_EACH(i, count) {
    copy_position at = copy_locate(&layout, i);
    convert_element(target, (int)target_type, at.target, source, (int)source_type, at.source);
  }
}

static void zero_elements(ARRAY(u8, target), i64 type, i64 count) {
  SEEK(target);
  FOR_EACH(i, count) store_zero(target, (int)type, i);
}

// Parameter i as an integer, a struct, or with the next as an array.
#define N(i) *(i64 *)parameters[i]
#define S(type, i) *(type *)parameters[i]
#define A(i) *(void **)parameters[i], N((i) + 1)
#define STACKS(i) S(stack_layout, i), S(stack_layout, (i) + 1)
#define OFFER(kernel, ...)                                                                         \
  if (strcmp(name, #kernel) == 0) return kernel(__VA_ARGS__), true

bool double_run_kernel(const char *name, void **parameters);

bool double_run_kernel(const char *name, void **parameters) {
  OFFER(copy_elements, A(0), A(2), N(4), N(5), N(6), S(copy_layout, 7));
  OFFER(zero_elements, A(0), N(2), N(3));
  OFFER(multiply_cells, A(0), A(2), A(4), N(6), STACKS(7));
  OFFER(add_pieces, A(0), A(2), N(4), N(5), N(6), N(7));
  OFFER(copy_matrices, A(0), A(2), A(4), N(6), STACKS(7));
  OFFER(read_diagonals, A(0), A(2), A(4), A(6), S(stack_layout, 8));
  OFFER(conjugate_columns, A(0), A(2), N(4), N(5), N(6));
  OFFER(move_lines, A(0), A(2), N(4), N(5), N(6), S(line_layout, 7), S(line_layout, 8));
  OFFER(convolve_points, A(0), A(2), A(4), N(6), N(7), N(8), N(9), N(10), N(11), N(12));
  return false;
}
