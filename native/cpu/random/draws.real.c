#include "cpu/kernel.h"
#include "math/random.h"

static void uniform_chunk(const void *job, accel_chunk chunk) {
  const accel_random_uniform_args *args = job;
  random_source source = source_of(args->seed, args->stream);
  real *target = accel_array_data(args->target), low = (real)args->low, high = (real)args->high;
  for (i64 i = chunk.begin; i < chunk.end; i++) target[i] = draw_uniform(source, i, low, high);
}

CPU_OP(random_uniform) {
  return accel_parallel_for(accel_array_size(args->target), STREAM_CHUNK, 0, uniform_chunk, args);
}

static void normal_chunk(const void *job, accel_chunk chunk) {
  const accel_random_normal_args *args = job;
  random_source source = source_of(args->seed, args->stream);
  real *target = accel_array_data(args->target), mean = (real)args->mean, std = (real)args->std;
  for (i64 i = chunk.begin; i < chunk.end; i++) target[i] = mean + std * draw_normal(source, i);
}

CPU_OP(random_normal) {
  return accel_parallel_for(accel_array_size(args->target), STREAM_CHUNK, 0, normal_chunk, args);
}

static void blobs_chunk(const void *job, accel_chunk chunk) {
  const accel_random_blobs_args *args = job;
  random_source source = source_of(args->seed, args->stream);
  const real *centers = accel_array_data(args->centers), *spreads = accel_array_data(args->spreads);
  real *x = accel_array_data(args->x);
  i64 *labels = accel_array_data(args->labels), d = args->d;
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    labels[i] =
        blob_label(source, i, args->n, args->shuffle, accel_array_data(args->ends), args->k);
    i64 blob = labels[i] - 1;
    for (i64 f = 0; f < d; f++)
      x[i * d + f] = centers[blob * d + f] + spreads[blob] * draw_normal(source, i * d + f);
  }
}

CPU_OP(random_blobs) {
  return accel_parallel_for(args->n, rows_per_chunk(args->d), 0, blobs_chunk, args);
}
