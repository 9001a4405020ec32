#include "io/csv/read.h"

#include "core/integers.h"
#include "cpu/parallel.h"
#include "io/csv/grid.h"
#include "io/csv/labels.h"
#include "io/text/powers.h"

#include <inttypes.h>

enum { CHUNK_BYTES = 512 << 10, CHUNK_BYTES_PER_COLUMN = 1024, MANY_ROWS = 1 << 14 };

typedef struct {
  csv_block *block;
  csv_target *targets;
  csv_chunk *chunks;
  int64_t chunk_count;
  csv_findings *findings; // chunks by columns
  _Atomic accel_status *status;
} read_job;

static accel_status new_records(int64_t count, size_t size, accel_array *records) {
  return accel_array_new(accel_cpu(), ACCEL_U8, 2, (int64_t[]){count, (int64_t)size}, records);
}

static int64_t stored_bytes(const csv_column *column) {
  return column->kind == CSV_TEXT ? (int64_t)sizeof(csv_label) : element_size(column->dtype);
}

// Gives each chunk room for its lines, or for as many whole rows as its bytes could hold and one
// malformed row, so that many blank lines under a wide header cost nothing.
static int64_t place_chunks(const read_job *job) {
  int64_t rows = 0;
  for (csv_chunk *chunk = job->chunks; chunk < job->chunks + job->chunk_count; chunk++) {
    int64_t most = (chunk->text.end - chunk->text.begin) / job->block->width + 1;
    chunk->first_row = rows;
    rows += job->block->fill ? chunk->lines : accel_min(chunk->lines, most);
  }
  return rows;
}

static accel_status check_size(const csv_block *block, int64_t rows) {
  double bytes = 0;
  for (int64_t i = 0; i < block->width; i++)
    if (block->columns[i].kind != CSV_SKIP)
      bytes += (double)rows * (double)stored_bytes(&block->columns[i]);
  if (bytes <= (double)accel_cpu()->memory) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "%" PRId64 " rows of %" PRId64 " columns cannot fit in memory",
                    rows, block->width);
}

static accel_status prepare_column(const read_job *job, int64_t index, int64_t rows) {
  csv_column *column = &job->block->columns[index];
  csv_target *target = &job->targets[index];
  *target = (csv_target){PLAIN_NONE, column->format.decimal, NULL, column};
  if (column->kind == CSV_SKIP) return ACCEL_OK;
  // Long columns start on page boundaries. Unless staggered, a row's cells fight for one cache set.
  int64_t stagger = rows < MANY_ROWS ? 0 : index % 64 * 64 / element_size(column->dtype);
  ACCEL_TRY(accel_vector_new(accel_cpu(), column->dtype, rows + stagger, &column->values));
  column->values.offset = stagger;
  target->data = accel_array_data(&column->values);
  if (column->kind == CSV_TEXT) {
    ACCEL_TRY(new_records(rows + stagger, sizeof(csv_label), &column->labels));
    column->labels.offset = stagger * (int64_t)sizeof(csv_label);
    target->data = accel_array_data(&column->labels);
  }
  bool clashes = column->format.decimal == job->block->dialect.separator;
  for (int i = 0; i < job->block->missing_count; i++)
    clashes |= is_digit(job->block->missing_words[i].end[-1]);
  if (clashes) return ACCEL_OK;
  if (column->kind == CSV_REAL) target->plain = column->format.single ? PLAIN_F32 : PLAIN_F64;
  if (column->dtype == ACCEL_I64) target->plain = PLAIN_I64;
  return ACCEL_OK;
}

static void parse_chunk(const void *data, accel_chunk chunk) {
  const read_job *job = data;
  size_t bytes = (size_t)job->block->width * sizeof(csv_findings);
  csv_findings *findings = memset((char *)chunk.scratch + GRID_BYTES, 0, bytes);
  csv_parse_chunk(
      &(csv_parser){job->block, job->targets, findings, &job->chunks[chunk.index], chunk.scratch});
  memcpy(job->findings + chunk.index * job->block->width, findings, bytes);
}

// Closes the gaps that blank rows left, and numbers any labels.
static void finish_columns(const void *data, accel_chunk range) {
  const read_job *job = data;
  for (int64_t index = range.begin; index < range.end; index++) {
    csv_column *column = &job->block->columns[index];
    if (column->kind == CSV_SKIP) continue;
    char *stored = job->targets[index].data;
    int64_t size = stored_bytes(column), rows = 0;
    for (int64_t i = 0; i < job->chunk_count; rows += job->chunks[i++].rows) {
      const csv_chunk *chunk = &job->chunks[i];
      if (chunk->first_row != rows)
        memmove(stored + rows * size, stored + chunk->first_row * size,
                (size_t)(chunk->rows * size));
      csv_merge_findings(&column->findings, &job->findings[i * job->block->width + index],
                         rows - chunk->first_row);
    }
    column->values.shape[0] = rows;
    if (column->kind != CSV_TEXT) continue;
    accel_status status = csv_number_labels(
        job->targets[index].data, rows, accel_array_data(&column->values), &column->label_count);
    if (status != ACCEL_OK) *job->status = status;
  }
}

static accel_status finish_block(read_job *job) {
  csv_block *block = job->block;
  for (csv_chunk *chunk = job->chunks; chunk < job->chunks + job->chunk_count; chunk++) {
    block->rows += chunk->rows;
    block->flaw = chunk->flaw;
    block->flaw_at = chunk->flaw_at;
    block->flaw_column = chunk->flaw_column;
    if (block->flaw) return ACCEL_OK;
  }
  _Atomic accel_status status = ACCEL_OK;
  job->status = &status;
  int64_t together = accel_divide_up(4 * MANY_ROWS, block->rows + 1);
  ACCEL_TRY(accel_parallel_for(block->width, together, 0, finish_columns, job));
  if (status == ACCEL_INVALID) return accel_fail(status, "a column has over 2^31 different texts");
  return status == ACCEL_OK ? ACCEL_OK : accel_fail(status, "out of memory");
}

accel_status csv_read_block(csv_block *block) {
  csv_release_block(block);
  accel_prepare_powers();
  int64_t width = block->width, usual = accel_max(CHUNK_BYTES, width * CHUNK_BYTES_PER_COLUMN);
  ACCEL_SCOPED_ARRAY(chunks);
  ACCEL_SCOPED_ARRAY(targets);
  ACCEL_SCOPED_ARRAY(findings);
  read_job job = {block};
  ACCEL_TRY(csv_cut(block->text, block->dialect.quotes,
                    block->chunk_bytes > 0 ? block->chunk_bytes : usual, &chunks,
                    &job.chunk_count));
  ACCEL_TRY(new_records(width, sizeof(csv_target), &targets));
  ACCEL_TRY(new_records(width * job.chunk_count, sizeof(csv_findings), &findings));
  job.chunks = accel_array_data(&chunks);
  job.targets = accel_array_data(&targets);
  job.findings = accel_array_data(&findings);
  int64_t rows = place_chunks(&job);
  ACCEL_TRY(check_size(block, rows));
  for (int64_t i = 0; i < width; i++) ACCEL_TRY(prepare_column(&job, i, rows));
  ACCEL_TRY(accel_parallel_for(
      job.chunk_count, 1, GRID_BYTES + width * (int64_t)sizeof(csv_findings), parse_chunk, &job));
  return finish_block(&job);
}

void csv_release_block(csv_block *block) {
  block->rows = 0;
  for (csv_column *column = block->columns; column < block->columns + block->width; column++) {
    accel_array_release(&column->values);
    accel_array_release(&column->labels);
    column->findings = (csv_findings){0};
  }
}
