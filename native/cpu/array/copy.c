#include "cpu/array/copy.h"

enum { SHORT_RUN = 16 };

// Some runs along the fastest axis, one step of the next axis apart.
typedef struct {
  copy_position at;
  i64 length, runs;
} patch;

// Called with constant types, so that each pair gets loops of its own.
ALWAYS_INLINE void convert_patch(const copy_job *job, int target_type, int source_type,
                                 patch part) {
  i64 to = job->layout.target[0], from = job->layout.source[0], length = part.length;
  i64 size = element_size(target_type), source_size = element_size(source_type);
  copy_position step = {job->layout.target[1], job->layout.source[1]};
  for (i64 run = 0; run < part.runs; run++) {
    u8 *restrict target = job->target + (part.at.target + run * step.target) * size;
    const u8 *restrict source = job->source + (part.at.source + run * step.source) * source_size;
    bool same = target_type == source_type, dense = to == 1 && length >= SHORT_RUN;
    if (same && dense && from == 1)
      memcpy(target, source, (size_t)(length * size));
    else if (same && dense && from == 0)
      for (i64 i = 0; i < length; i++) memcpy(target + i * size, source, (size_t)size);
    else if (same)
      for (i64 i = 0; i < length; i++)
        memcpy(target + i * to * size, source + i * from * size, (size_t)size);
    else if (dense && from == 1)
      for (i64 i = 0; i < length; i++)
        convert_element(target, target_type, i, source, source_type, i);
    else
      for (i64 i = 0; i < length; i++)
        convert_element(target, target_type, i * to, source, source_type, i * from);
  }
}

ALWAYS_INLINE void convert_from(const copy_job *job, int source_type, patch part) {
  switch (job->target_type) {
  case ACCEL_F32: convert_patch(job, ACCEL_F32, source_type, part); break;
  case ACCEL_F64: convert_patch(job, ACCEL_F64, source_type, part); break;
  case ACCEL_I32: convert_patch(job, ACCEL_I32, source_type, part); break;
  case ACCEL_I64: convert_patch(job, ACCEL_I64, source_type, part); break;
  case ACCEL_U8: convert_patch(job, ACCEL_U8, source_type, part); break;
  case ACCEL_C64: convert_patch(job, ACCEL_C64, source_type, part); break;
  case ACCEL_C128: convert_patch(job, ACCEL_C128, source_type, part); break;
  default: convert_patch(job, ACCEL_BOOL, source_type, part);
  }
}

void CPU_SHARED(copy_range)(const copy_job *job, i64 begin, i64 end, copy_position origin) {
  const i64 *shape = job->layout.shape;
  patch part;
  for (i64 element = begin; element < end; element += part.length * part.runs) {
    part = (patch){copy_locate(&job->layout, element),
                   accel_min(shape[0] - element % shape[0], end - element), 1};
    if (part.length == shape[0] && job->layout.axes > 1)
      part.runs = accel_min(shape[1] - element / shape[0] % shape[1], (end - element) / shape[0]);
    part.at.target -= origin.target;
    part.at.source -= origin.source;
    switch (job->source_type) {
    case ACCEL_F32: convert_from(job, ACCEL_F32, part); break;
    case ACCEL_F64: convert_from(job, ACCEL_F64, part); break;
    case ACCEL_I32: convert_from(job, ACCEL_I32, part); break;
    case ACCEL_I64: convert_from(job, ACCEL_I64, part); break;
    case ACCEL_C64: convert_from(job, ACCEL_C64, part); break;
    case ACCEL_C128: convert_from(job, ACCEL_C128, part); break;
    default: convert_from(job, ACCEL_U8, part);
    }
  }
}

static void copy_chunk(const void *job, accel_chunk chunk) {
  CPU_SHARED(copy_range)(job, chunk.begin, chunk.end, (copy_position){0, 0});
}

CPU_OP(copy) {
  copy_job job = {accel_copy_layout(args->target, args->source), accel_array_data(args->target),
                  accel_array_data(args->source), args->target->dtype, args->source->dtype};
  return accel_parallel_for(accel_array_size(args->target), STREAM_CHUNK, 0, copy_chunk, &job);
}
