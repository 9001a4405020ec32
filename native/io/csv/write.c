#include "io/csv/write.h"

#include "core/integers.h"
#include "cpu/parallel.h"
#include "io/text/date.h"
#include "io/text/powers.h"

#include <errno.h>
#include <math.h>

// A round prints this many pieces at once, and then writes them in order.
enum { PIECES = 32, PIECE_CELLS = 1 << 14, PIECE_BYTES = 2 << 20 };

typedef struct {
  int64_t begin, end, offset, bound;
  text_span text; // NULL if there was no memory to compress it
  gzip_sum sum;
} piece;

typedef struct {
  const csv_writer *writer;
  piece *pieces;
  char *room;
} print_job;

static accel_status put(const csv_writer *writer, const char *bytes, int64_t count) {
  if (fwrite(bytes, 1, (size_t)count, writer->file) == (size_t)count) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "%s", strerror(errno));
}

static int64_t room_for(const csv_writer *writer, int64_t bound) {
  return bound + (writer->gzip ? accel_gzip_bound(bound) : 0);
}

// The first piece of a file starts with its head.
static void print_piece(const void *data, accel_chunk chunk) {
  const print_job *job = data;
  const csv_writer *writer = job->writer;
  piece *self = &job->pieces[chunk.index];
  char *begin = job->room + self->offset, *end = begin;
  if (self->begin == 0)
    end = mempcpy(end, writer->head.begin, (size_t)(writer->head.end - writer->head.begin));
  end = csv_print_rows(writer, self->begin, self->end, end);
  self->text = (text_span){begin, end};
  if (!writer->gzip) return;
  int64_t packed = accel_gzip_piece(begin, end - begin, end, &self->sum);
  self->text = packed < 0 ? (text_span){NULL, NULL} : (text_span){end, end + packed};
}

static piece plan_piece(const csv_writer *writer, int64_t begin, int64_t offset) {
  int64_t rows = accel_min(accel_divide_up(PIECE_CELLS, writer->width), writer->rows - begin);
  int64_t bound = csv_bound_rows(writer, begin, begin + rows);
  while (rows > 1 && bound > PIECE_BYTES)
    bound = csv_bound_rows(writer, begin, begin + (rows /= 2));
  if (begin == 0) bound += writer->head.end - writer->head.begin;
  return (piece){begin, begin + rows, offset, bound};
}

static accel_status write_round(csv_writer *writer, accel_array *room) {
  piece pieces[PIECES];
  int64_t count = 0, bytes = 0, row = writer->next_row;
  do {
    pieces[count] = plan_piece(writer, row, bytes);
    row = pieces[count].end;
    bytes += room_for(writer, pieces[count++].bound);
  } while (count < PIECES && row < writer->rows);
  if (!room->buffer || room->shape[0] < bytes) {
    accel_array_release(room);
    ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8, bytes + bytes / 4, room));
  }
  print_job job = {writer, pieces, accel_array_data(room)};
  ACCEL_TRY(accel_parallel_for(count, 1, 0, print_piece, &job));
  for (piece *next = pieces; next < pieces + count; next++) {
    if (!next->text.begin) return accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory");
    ACCEL_TRY(put(writer, next->text.begin, next->text.end - next->text.begin));
    if (writer->gzip) accel_gzip_add(&writer->sum, next->sum);
    writer->next_row = next->end;
  }
  return ACCEL_OK;
}

static int64_t first_bad_date(const accel_array *values) {
  for (int64_t row = 0; row < values->shape[0]; row++) {
    double seconds = csv_number_at(values, row);
    if (!isnan(seconds) && !is_printable_date(seconds)) return row + 1;
  }
  return 0;
}

accel_status csv_write(csv_writer *writer) {
  accel_prepare_powers();
  for (int64_t i = 0; i < writer->width && !writer->started; i++) {
    csv_source *column = &writer->columns[i];
    writer->bad_column = i + 1;
    writer->bad_row = column->is_text   ? csv_prepare_labels(writer, column)
                      : column->is_date ? first_bad_date(&column->values)
                                        : 0;
    if (writer->bad_row) return ACCEL_OK;
  }
  if (writer->gzip && !writer->started) ACCEL_TRY(put(writer, GZIP_HEADER, GZIP_HEADER_BYTES));
  writer->started = true;
  ACCEL_SCOPED_ARRAY(room);
  do ACCEL_TRY(write_round(writer, &room));
  while (writer->next_row < writer->rows);
  char trailer[GZIP_TRAILER_BYTES];
  accel_gzip_trailer(writer->sum, trailer);
  return writer->gzip ? put(writer, trailer, sizeof trailer) : ACCEL_OK;
}
