#include "io/csv/write.h"

#include "core/integers.h"
#include "cpu/parallel.h"
#include "io/text/date.h"
#include "io/text/powers.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>

// A round prints this many pieces at once, while one thread writes those of the round before.
enum { PIECES = 32, PIECE_CELLS = 1 << 14, PIECE_BYTES = 2 << 20 };

typedef struct {
  int64_t begin, end, offset, bound;
  text_span text; // NULL if there was no memory to compress it
  gzip_sum sum;
} piece;

typedef struct {
  piece pieces[PIECES];
  int64_t count;
  accel_array *room;
  int error; // errno, if writing them failed
} batch;

typedef struct {
  csv_writer *writer;
  batch *to_print, *to_write;
} round_job;

static accel_status put(const csv_writer *writer, const char *bytes, int64_t count) {
  if (fwrite(bytes, 1, (size_t)count, writer->file) == (size_t)count) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "%s", strerror(errno));
}

static int64_t room_for(const csv_writer *writer, int64_t bound) {
  return bound + (writer->gzip ? accel_gzip_bound(bound) : 0);
}

// The first piece of a file starts with its head.
static void print_piece(const csv_writer *writer, piece *self, char *room) {
  char *begin = room + self->offset, *end = begin;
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

static accel_status plan_batch(const csv_writer *writer, int64_t row, batch *self) {
  int64_t bytes = 0;
  do {
    piece *next = &self->pieces[self->count++];
    *next = plan_piece(writer, row, bytes);
    row = next->end;
    bytes += room_for(writer, next->bound);
  } while (self->count < PIECES && row < writer->rows);
  if (self->room->buffer && self->room->shape[0] >= bytes) return ACCEL_OK;
  accel_array_release(self->room);
  return accel_vector_new(accel_cpu(), ACCEL_U8, bytes + bytes / 4, self->room);
}

static void write_batch(csv_writer *writer, batch *self) {
  for (piece *next = self->pieces; next < self->pieces + self->count; next++) {
    size_t bytes = (size_t)(next->text.end - next->text.begin);
    if (fwrite(next->text.begin, 1, bytes, writer->file) != bytes) {
      self->error = errno ? errno : EIO;
      return;
    }
    if (writer->gzip) accel_gzip_add(&writer->sum, next->sum);
    writer->next_row = next->end;
  }
#ifdef SYNC_FILE_RANGE_WRITE
  // The disk starts now, so that less is left to wait for when the file is committed.
  if (self->count == PIECES) sync_file_range(fileno(writer->file), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

static void do_round(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  if (chunk.index == 0) write_batch(job->writer, job->to_write);
  if (chunk.index < job->to_print->count)
    print_piece(job->writer, &job->to_print->pieces[chunk.index],
                accel_array_data(job->to_print->room));
}

static accel_status write_rows(csv_writer *writer) {
  ACCEL_SCOPED_ARRAY(first_room);
  ACCEL_SCOPED_ARRAY(second_room);
  batch batches[2] = {{.room = &first_room}, {.room = &second_room}};
  for (int64_t round = 0, row = writer->next_row;; round++) {
    batch *printed = &batches[round % 2], *written = &batches[1 - round % 2];
    printed->count = 0;
    if (round == 0 || row < writer->rows) ACCEL_TRY(plan_batch(writer, row, printed));
    round_job job = {writer, printed, written};
    ACCEL_TRY(accel_parallel_for(accel_max(printed->count, 1), 1, 0, do_round, &job));
    if (written->error) return accel_fail(ACCEL_INVALID, "%s", strerror(written->error));
    if (printed->count == 0) return ACCEL_OK;
    for (int64_t i = 0; i < printed->count; i++)
      if (!printed->pieces[i].text.begin) return accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory");
    row = printed->pieces[printed->count - 1].end;
  }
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
  ACCEL_TRY(write_rows(writer));
  char trailer[GZIP_TRAILER_BYTES];
  accel_gzip_trailer(writer->sum, trailer);
  return writer->gzip ? put(writer, trailer, sizeof trailer) : ACCEL_OK;
}
