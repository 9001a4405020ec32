// Rows are shifted a block at a time into scratch that stays in cache, and multiplied from there.
#include "core/interrupt.h"
#include "cpu/headroom.h"
#include "cpu/moments/panels.h"
#include "cpu/products.h"

#define REAL_TYPE (REAL_BITS == 32 ? ACCEL_F32 : ACCEL_F64)

// A product is summed in `real` over one block, and in f64 from there on.
enum { GRAM_ROWS = 1024, PROJECTED_BYTES = 1 << 17, MOST_CHUNKS = 32, SPARE_BYTES = 16 << 20 };

// So many products are worth two threads, even if the rows would fill only one block.
enum { LEAST_HALVED = 1 << 24 };

// Beyond this width the product leaves the cache, and BLAS is faster.
enum { WIDEST_IN_PANELS = 600 };

static host_matrix dense(const real *data, i64 rows, i64 columns) {
  return (host_matrix){REAL_TYPE, (u8 *)data, rows, columns, columns, 1};
}

static accel_status check_width(design from) {
  if (from.width == 1 + from.taken + from.t) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "shift must have a value for each column, and one before them");
}

static void design_chunk(const void *job, accel_chunk chunk) {
  const accel_design_rows_args *args = job;
  real *rows = accel_array_data(args->rows);
  fill_rows(DESIGN_OF(args), chunk.begin, chunk.end, rows + chunk.begin * args->width);
}

CPU_OP(design_rows) {
  ACCEL_TRY(check_width(DESIGN_OF(args)));
  return accel_parallel_for(args->n, rows_per_chunk(args->width), 0, design_chunk, args);
}

typedef struct {
  design from;
  accum *partials; // a lower triangle for each chunk
} moments_job;

static void panels_chunk(const void *data, accel_chunk chunk) {
  const moments_job *job = data;
  design from = job->from;
  i64 width = from.width, stride = accel_round_up(width, PANEL_WIDTH);
  accum *total = job->partials + chunk.index * width * width;
  memset(total, 0, (size_t)(width * width) * sizeof(accum));
  panel *panels = chunk.scratch;
  real *product = (real *)(panels + stride / PANEL_WIDTH);
  for (i64 start = chunk.begin; start < chunk.end && !accel_interrupted(); start += GRAM_ROWS) {
    memset(product, 0, (size_t)(stride * stride) * sizeof(real));
    for (i64 first = start; first < accel_min(start + GRAM_ROWS, chunk.end); first += PANEL_DEPTH) {
      i64 end = accel_min(first + PANEL_DEPTH, chunk.end),
          later = accel_min(end + PANEL_DEPTH, chunk.end);
      fill_panels(from, first, end - first, panels);
      add_panels(panels, width, end - first, product,
                 (fetch_range){(const char *)(from.x + end * from.d),
                               (const char *)(from.x + later * from.d)});
    }
    for (i64 i = 1; i < width; i++) {
      total[i * width] += product[(width - 1) * stride + i - 1];
      for (i64 j = 1; j <= i; j++) total[i * width + j] += product[(i - 1) * stride + j - 1];
    }
    total[0] += product[(width - 1) * (stride + 1)];
  }
}

static void blas_chunk(const void *data, accel_chunk chunk) {
  const moments_job *job = data;
  i64 width = job->from.width;
  accum *total = job->partials + chunk.index * width * width;
  memset(total, 0, (size_t)(width * width) * sizeof(accum));
  real *product = chunk.scratch, *rows = product + width * width;
  for (i64 first = chunk.begin; first < chunk.end && !accel_interrupted(); first += GRAM_ROWS) {
    i64 count = accel_min(GRAM_ROWS, chunk.end - first);
    fill_rows(job->from, first, first + count, rows);
    blas_multiply_by_transpose(dense(product, width, width),
                               matrix_transposed(dense(rows, count, width)));
    for (i64 i = 0; i < width; i++)
      for (i64 j = 0; j <= i; j++) total[i * width + j] += product[i * width + j];
  }
}

CPU_OP(moments) {
  ACCEL_TRY(check_width(DESIGN_OF(args)));
  if (args->gram->dtype != ACCEL_F64) return accel_fail(ACCEL_INVALID, "moments: gram must be f64");
  i64 width = args->width, cells = width * width;
  i64 room = accel_max(SPARE_BYTES, args->n * width * (i64)sizeof(real) / 8) /
             (cells * (i64)sizeof(accum));
  i64 size =
      accel_round_up(accel_chunk_size(args->n, 1, accel_clamp(room, 2, MOST_CHUNKS)), GRAM_ROWS);
  if (size >= args->n && args->n * cells > LEAST_HALVED) size = accel_divide_up(args->n, 2);
  i64 chunks = accel_divide_up(args->n, size);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, chunks * cells, &partials));
  moments_job job = {DESIGN_OF(args), accel_array_data(&partials)};
  bool is_wide = width > WIDEST_IN_PANELS;
  i64 stride = accel_round_up(width, PANEL_WIDTH);
  i64 scratch =
      stride * (stride + (is_wide ? accel_min(GRAM_ROWS, args->n) : 2 * (i64)PANEL_DEPTH));
  ACCEL_TRY((is_wide ? accel_parallel_for_blas : accel_parallel_for)(
      args->n, size, scratch * (i64)sizeof(real), is_wide ? blas_chunk : panels_chunk, &job));
  accum *gram = memset(accel_array_data(args->gram), 0, (size_t)cells * sizeof(accum));
  for (i64 i = 0; i < width; i++) {
    for (i64 chunk = 0; chunk < chunks; chunk++)
      for (i64 j = 0; j <= i; j++)
        gram[i * width + j] += job.partials[chunk * cells + i * width + j];
    for (i64 j = 0; j < i; j++) gram[j * width + i] = gram[i * width + j];
  }
  return ACCEL_OK;
}

static void project_chunk(const void *job, accel_chunk chunk) {
  const accel_project_args *args = job;
  const real *shift = accel_optional_data(args->shift),
             *offsets = accel_optional_data(args->offsets);
  i64 d = args->d, k = args->k, count = chunk.end - chunk.begin;
  const real *x = (const real *)accel_array_data(args->x) + chunk.begin * d;
  real *restrict shifted = chunk.scratch;
  real *projected = (real *)accel_array_data(args->projected) + chunk.begin * k;
  for (i64 i = 0; i < count && shift; i++)
    for (i64 f = 0; f < d; f++) shifted[i * d + f] = x[i * d + f] - shift[f];
  blas_multiply(dense(projected, count, k), dense(shift ? shifted : x, count, d),
                matrix_transposed(dense(accel_array_data(args->directions), k, d)));
  for (i64 i = 0; i < count && offsets; i++)
    for (i64 j = 0; j < k; j++) projected[i * k + j] += offsets[j];
}

CPU_OP(project) {
  if (accel_max(args->d, args->k) > INT32_MAX)
    return accel_fail(ACCEL_INVALID, "BLAS takes rows of at most %d elements", INT32_MAX);
  i64 row_bytes = args->d * (i64)sizeof(real);
  i64 rows =
      accel_min(accel_max(PROJECTED_BYTES / row_bytes, accel_min(4 * args->k, 256)), args->n + 1);
  return accel_parallel_for_blas(args->n, rows, args->shift ? rows * row_bytes : 0, project_chunk,
                                 args);
}
