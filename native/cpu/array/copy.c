#include "cpu/kernel.h"

typedef struct {
  copy_layout layout;
  u8 *target;
  const u8 *source;
  accel_dtype target_type, source_type;
} copy_job;

// Called with constant types, so that each pair gets a loop of its own.
ALWAYS_INLINE void convert_run(const copy_job *job, int target_type, int source_type,
                               copy_position at, i64 count) {
  u8 *restrict target = job->target + at.target * element_size(target_type);
  const u8 *restrict source = job->source + at.source * element_size(source_type);
  i64 to = job->layout.target[0], from = job->layout.source[0];
  if (to == 1 && from == 1 && target_type == source_type)
    memcpy(target, source, (size_t)(count * element_size(target_type)));
  else if (to == 1 && from == 1)
    for (i64 i = 0; i < count; i++) convert_element(target, target_type, i, source, source_type, i);
  else
    for (i64 i = 0; i < count; i++)
      convert_element(target, target_type, i * to, source, source_type, i * from);
}

ALWAYS_INLINE void convert_from(const copy_job *job, int source_type, copy_position at, i64 count) {
  switch (job->target_type) {
  case ACCEL_F32: convert_run(job, ACCEL_F32, source_type, at, count); break;
  case ACCEL_F64: convert_run(job, ACCEL_F64, source_type, at, count); break;
  case ACCEL_I32: convert_run(job, ACCEL_I32, source_type, at, count); break;
  case ACCEL_I64: convert_run(job, ACCEL_I64, source_type, at, count); break;
  case ACCEL_U8: convert_run(job, ACCEL_U8, source_type, at, count); break;
  case ACCEL_C64: convert_run(job, ACCEL_C64, source_type, at, count); break;
  case ACCEL_C128: convert_run(job, ACCEL_C128, source_type, at, count); break;
  default: convert_run(job, ACCEL_BOOL, source_type, at, count);
  }
}

static void copy_chunk(const void *data, accel_chunk chunk) {
  const copy_job *job = data;
  i64 run = job->layout.shape[0];
  for (i64 element = chunk.begin, count; element < chunk.end; element += count) {
    count = accel_min(run - element % run, chunk.end - element);
    copy_position at = copy_locate(&job->layout, element);
    switch (job->source_type) {
    case ACCEL_F32: convert_from(job, ACCEL_F32, at, count); break;
    case ACCEL_F64: convert_from(job, ACCEL_F64, at, count); break;
    case ACCEL_I32: convert_from(job, ACCEL_I32, at, count); break;
    case ACCEL_I64: convert_from(job, ACCEL_I64, at, count); break;
    case ACCEL_C64: convert_from(job, ACCEL_C64, at, count); break;
    case ACCEL_C128: convert_from(job, ACCEL_C128, at, count); break;
    default: convert_from(job, ACCEL_U8, at, count);
    }
  }
}

CPU_OP(copy) {
  copy_job job = {accel_copy_layout(args->target, args->source), accel_array_data(args->target),
                  accel_array_data(args->source), args->target->dtype, args->source->dtype};
  return accel_parallel_for(accel_array_size(args->target), STREAM_CHUNK, 0, copy_chunk, &job);
}
