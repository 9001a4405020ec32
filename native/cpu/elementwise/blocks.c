// An operand that is not dense and of the working type goes through a block that stays in cache.
#include "cpu/elementwise/blocks.h"

#include "cpu/array/copy.h"

enum { BLOCK_BYTES = 4096, OPERANDS = 3 };

typedef struct {
  enum { ABSENT, DIRECT, CONSTANT, CONVERTED } access;
  copy_job copy; // to or from a block
} stream;

typedef struct {
  map_loop loop;
  i64 size;
  stream target, operands[OPERANDS];
} map_job;

static accel_array dense_like(const accel_array *array) {
  accel_array dense = *array;
  i64 stride = 1;
  for (int axis = array->axes - 1; axis >= 0; stride *= array->shape[axis--])
    dense.strides[axis] = stride;
  return dense;
}

static bool is_direct(const accel_array *array, accel_dtype type) {
  bool both_bytes = element_size(type) == 1 && element_size(array->dtype) == 1;
  return (array->dtype == type || both_bytes) && accel_array_is_contiguous(array);
}

static stream read_stream(const accel_array *operand, accel_dtype type) {
  if (!operand) return (stream){ABSENT};
  accel_array dense = dense_like(operand);
  copy_job copy = {accel_copy_layout(&dense, operand), NULL, accel_array_data(operand), type,
                   operand->dtype};
  if (operand->axes > 0 && (copy.layout.axes > 1 || copy.layout.source[0] != 0))
    return (stream){is_direct(operand, type) ? DIRECT : CONVERTED, copy};
  copy.layout = (copy_layout){.axes = 1, .shape = {BLOCK_BYTES}, .target = {1}};
  return (stream){CONSTANT, copy};
}

static void map_chunk(const void *data, accel_chunk chunk) {
  map_job job = *(const map_job *)data;
  _Alignas(64) u8 blocks[OPERANDS + 1][BLOCK_BYTES];
  i64 step = accel_min(BLOCK_BYTES / job.size, chunk.end - chunk.begin);
  for (int i = 0; i < OPERANDS; i++) {
    job.operands[i].copy.target = blocks[i];
    if (job.operands[i].access == CONSTANT)
      CPU_SHARED(copy_range)(&job.operands[i].copy, 0, step, (copy_position){0, 0});
  }
  job.target.copy.source = blocks[OPERANDS];
  for (i64 begin = chunk.begin; begin < chunk.end; begin += step) {
    i64 end = accel_min(begin + step, chunk.end);
    const u8 *from[OPERANDS] = {blocks[0], blocks[1], blocks[2]};
    for (int i = 0; i < OPERANDS; i++) {
      const stream *operand = &job.operands[i];
      if (operand->access == ABSENT) from[i] = from[0];
      if (operand->access == DIRECT) from[i] = operand->copy.source + begin * job.size;
      if (operand->access == CONVERTED)
        CPU_SHARED(copy_range)(&operand->copy, begin, end, (copy_position){.target = begin});
    }
    bool direct = job.target.access == DIRECT;
    job.loop(direct ? job.target.copy.target + begin * element_size(job.target.copy.source_type)
                    : blocks[OPERANDS],
             from[0], from[1], from[2], end - begin);
    if (!direct)
      CPU_SHARED(copy_range)(&job.target.copy, begin, end, (copy_position){.source = begin});
  }
}

accel_status CPU_SHARED(map_blocks)(map_loop loop, accel_dtype type, accel_dtype result_type,
                                    const accel_array *target,
                                    const accel_array *const operands[3]) {
  if (!loop || !operands[0])
    return accel_fail(ACCEL_INVALID, "map: no such function of %s", accel_dtype_names[type]);
  accel_array dense = dense_like(target);
  map_job job = {loop, element_size(type), {is_direct(target, result_type) ? DIRECT : CONVERTED}};
  job.target.copy = (copy_job){accel_copy_layout(target, &dense), accel_array_data(target), NULL,
                               target->dtype, result_type};
  for (int i = 0; i < OPERANDS; i++) job.operands[i] = read_stream(operands[i], type);
  return accel_parallel_for(accel_array_size(target), STREAM_CHUNK, 0, map_chunk, &job);
}
