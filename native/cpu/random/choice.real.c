#include "cpu/reduce/sums.h"
#include "math/random.h"

CPU_OP(random_choice) {
  accum totals[MAX_PARTIALS];
  block_sums sums;
  ACCEL_TRY(sum_blocks(args->values, args->weights, totals, &sums));
  i64 *indices = accel_array_data(args->indices);
  for (i64 draw = 0; draw < args->draws; draw++)
    indices[draw] = draw_choice(source_of(args->seed, args->stream), draw, sums.values,
                                sums.weights, args->n, totals, sums.block);
  return ACCEL_OK;
}
